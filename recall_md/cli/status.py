"""Commands that show how things stand."""

from typing import Annotated

import typer

from recall_md import health
from recall_md.cli.common import AsJson, SessionId, progress, project_for
from recall_md.cli.output import bright, dim, print_json, say
from recall_md.context import start
from recall_md.errors import MissingExtra, RecallError
from recall_md.search import model, semantic
from recall_md.search.catalog import Catalog
from recall_md.search.historyindex import HistoryIndex
from recall_md.store import clock, live, prose
from recall_md.store.files import Json
from recall_md.store.project import Project


def context(session: SessionId = None, as_json: AsJson = False) -> None:
    """Show exactly what a session start injects, and what a session has been told since, and why.

    Example: recall context
    """
    project = project_for("context")
    catalog = Catalog.open(project)
    found = start.Opening(catalog).as_json()
    found["injected"] = _injected(catalog, session)
    if as_json:
        return print_json(found)
    say(found["text"] or "Nothing yet. Pin an entry, or write in WORKING.md.")
    size = (
        f"{found['characters']:,} characters. Working memory: "
        f"{found['working_words']:,} of {found['working_budget']:,} words."
    )
    say(
        dim(
            f"\n{size} Briefing: {found['briefing_characters']:,} of "
            f"{found['briefing_budget']:,} characters."
        )
    )
    say(*(f"Left out: {bright(item['id'])}  {item['text']}" for item in found["left_out"][:20]))
    if len(found["left_out"]) > 20:
        say(f"Left out: {len(found['left_out']) - 20} more; --json lists all.")
    for item in found["injected"][-20:]:
        say(
            f"Injected at {item['time'][11:16]}: "
            f"{bright(item['id'])}  {item['text']} {dim('(' + item['why'] + ')')}"
        )


def status(
    check: Annotated[
        bool, typer.Option("--check", help="For CI: fail on faults or secrets in tracked memory.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the wiring, the files and the budgets. Each problem comes with its remedy.

    Example: recall status --check
    """
    project = project_for("status")
    found = (
        {"problems": [p._asdict() for p in health.faults_in_tracked_memory(project)]}
        if check
        else health.report(project)
    )
    if as_json:
        print_json(found)
    else:
        say(*([] if check else _overview(found, project)))
        for problem in found["problems"]:
            place = (
                project.show(problem["path"]) + f":{problem['line']}" * bool(problem["line"]) + ": "
            )
            say(
                f"\n{place * bool(problem['path'])}{problem['message']}", f"  → {problem['remedy']}"
            )
        say("No problems." * (not found["problems"]))
    if check and found["problems"]:
        raise RecallError(f"Tracked memory has {prose.count(len(found['problems']), 'problem')}.")


def reindex(
    by_meaning: Annotated[
        bool, typer.Option("--semantic", help="Fail unless search by meaning can be set up.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Build the indexes again. With the semantic extra, fetch its models and embed what is new.

    Example: recall reindex
    """
    project = project_for("reindex")
    if by_meaning and not model.is_installed():
        raise MissingExtra("semantic")
    catalog, history = Catalog(project), HistoryIndex(project)
    for index in (catalog, history):
        index.discard()
        index.refresh()
    for role in model.FILES:
        if model.is_wanted(project.settings, role) and not model.on_disk(project.settings, role):
            try:
                model.download(project.settings, role)
            except RecallError as error:  # search by words is as good as ever
                if by_meaning:
                    raise
                typer.echo(f"recall: {error}", err=True)
    found = {
        "embedded": embed(project),
        "entries": len(catalog.all()),
        "sessions": len(history.extents()),
        "messages": history.size(),
    }
    if as_json:
        return print_json(found)
    say(
        f"Indexed {prose.count(found['entries'], 'entry', 'entries')} and "
        f"{prose.count(found['sessions'], 'session')}."
    )


def embed(project: Project) -> int:
    """Make the vectors that are missing, if search by meaning is set up. Returns how many."""
    if not (folder := model.on_disk(project.settings, "embedding_model")):
        return 0
    stores = [semantic.Vectors(kind.open(project), folder) for kind in (Catalog, HistoryIndex)]
    total = sum(len(vectors.missing()) for vectors in stores)
    with progress("Embedding", total) as advance:
        for vectors in stores:
            vectors.build(vectors.missing(), advance)
    return total


def _injected(catalog: Catalog, session: str | None) -> list[Json]:
    """What the named session, or the running one, or the latest, was told after its start."""
    wanted = live.current_session() if session in (None, "current") else session or ""
    records = live.of_project(catalog.project.data.name, wanted)
    if session and not records:
        raise RecallError(
            f"Nothing is recorded of a session {session!r}. `recall sessions` lists them."
        )
    injected = records[0].get("injected", []) if records else []
    texts = {
        entry.id: prose.clip(entry.text, 80)
        for entry in catalog.by_ids([i["id"] for i in injected])
    }
    return [
        item | {"time": clock.iso(item["time"]), "text": texts.get(item["id"], "")}
        for item in injected
    ]


def _overview(found: Json, project: Project) -> list[str]:
    where = project.show(found["memory"]) + " (`recall init` moves it into the project)" * (
        not found["initialised"]
    )
    places = sorted({place for hook in found["hooks"].values() for place in hook["wired"]})
    ran = [
        f"{event} {clock.age(clock.parse(hook['last_success']))}"
        for event, hook in found["hooks"].items()
        if hook["last_success"]
    ]
    rows = {
        "Project": f"{found['project']}, with its memory in {where}",
        "Memory": (
            f"{prose.count(found['entries'], 'entry', 'entries')}; "
            f"{prose.count(found['pending'], 'note awaits', 'notes await')} review"
        ),
        "Working": f"{found['working_words']:,} of {found['working_budget']:,} words",
        "History": (
            f"{prose.count(found['sessions'], 'session')}; "
            f"capture is {'on' if found['capture'] else 'off'}"
        ),
        "Index": "up to date" if found["index"]["on_disk"] else "in memory only",
        "Hooks": f"wired by {', '.join(places)}" if places else "not in any settings file",
        "Last ran": ", ".join(ran) or "no hook yet",
        "Built-in": f"Claude Code's own memory is {'also on' if found['own_memory'] else 'off'}",
    }
    return [f"{dim(f'{label:<9}')} {text}" for label, text in rows.items()]
