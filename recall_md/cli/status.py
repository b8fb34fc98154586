"""Commands that show how things stand."""

from collections.abc import Iterator
from typing import Annotated

import typer

from recall_md.api import health
from recall_md.cli.common import AsJson, SessionId, project_for
from recall_md.cli.output import bright, dim, print_json, say
from recall_md.context import start
from recall_md.errors import RecallError
from recall_md.memory.catalog import Catalog
from recall_md.store import live
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, prose

Check = Annotated[
    bool, typer.Option("--check", help="For CI: fail on faults or secrets in tracked memory.")
]
_SHOWN = 20


def context(session: SessionId = None, as_json: AsJson = False) -> None:
    """Show what sessions are told.

    First exactly what a start injects, with its size and what was left out; then what the running
    or latest session has been given since, and why.

    Example: recall context
    """
    project = project_for("context")
    catalog = Catalog.open(project)
    found = start.Opening(catalog).as_json()
    found["injected"] = _injected(catalog, session)
    if as_json:
        return print_json(found)
    page = project.show(project.memory.local / "WORKING.md")
    say(found["text"] or f"Nothing yet. Pin an entry, or write in {page}.")
    briefing = f"{found['briefing_characters']:,} of {found['briefing_budget']:,} characters"
    sizes = f"Working memory: {_words(found)}. Briefing: {briefing}."
    say(dim(f"\n{found['characters']:,} characters. {sizes}"))
    for item in found["left_out"][:_SHOWN]:
        say(f"Left out: {bright(item['id'])}  {item['text']}")
    if (more := len(found["left_out"]) - _SHOWN) > 0:
        say(f"Left out: {more} more; --json lists all.")
    for item in found["injected"][-_SHOWN:]:
        why = dim(f"({item['why']})")
        say(f"Injected at {item['time'][11:16]}: {bright(item['id'])}  {item['text']} {why}")


def status(check: Check = False, as_json: AsJson = False) -> None:
    """Check the wiring, the files and the budgets. Each problem comes with its remedy.

    Example: recall status --check
    """
    project = project_for("status")
    found = health.check(project) if check else health.report(project)
    if as_json:
        print_json(found)
    else:
        for label, text in () if check else _overview(found, project):
            say(f"{dim(label.ljust(9))} {text}")
        say(*(_problem(problem, project) for problem in found["problems"]))
        if not found["problems"]:
            say("No problems.")
    if check and found["problems"]:
        raise RecallError(f"Tracked memory has {prose.count(len(found['problems']), 'problem')}.")


def _injected(catalog: Catalog, session: str | None) -> list[Json]:
    """What the named session, or the running one, or the latest, was told after its start."""
    wanted = live.current_session() if session in (None, "current") else session or ""
    records = live.of_project(catalog.project.data.name, wanted)
    if session and not records:
        raise RecallError(f"There is no record of a session {session!r}. See `recall sessions`.")
    injected = records[0].get("injected", []) if records else []
    entries = catalog.by_ids([item["id"] for item in injected])
    texts = {entry.id: prose.clip(entry.text, 80) for entry in entries}
    return [i | {"time": clock.iso(i["time"]), "text": texts.get(i["id"], "")} for i in injected]


def _overview(found: Json, project: Project) -> Iterator[tuple[str, str]]:
    yield "Project", f"{found['project']}, with its memory in {project.show(found['memory'])}/"
    if not found["initialised"]:
        yield "", "`recall init` moves it into the project, for git to share"
    waiting = prose.count(found["pending"], "note awaits", "notes await")
    yield "Memory", f"{prose.count(found['entries'], 'entry', 'entries')}; {waiting} review"
    yield "Working", _words(found)
    capture = "on" if found["capture"] else "off"
    yield "History", f"{prose.count(found['sessions'], 'session')}; capture is {capture}"
    yield "Index", "up to date" if found["index"]["on_disk"] else "in memory only"
    places = sorted({place for hook in found["hooks"].values() for place in hook["wired"]})
    yield "Hooks", f"wired by {', '.join(places)}" if places else "not in any settings file"
    for event, hook in found["hooks"].items():
        if hook["last_success"]:
            yield "", f"{event} last worked {clock.age(clock.parse(hook['last_success']))}"
    yield "Built-in", f"Claude Code's own memory is {'also on' if found['own_memory'] else 'off'}"


def _problem(problem: Json, project: Project) -> str:
    place = project.show(problem["path"]) if problem["path"] else "Problem"
    if problem["line"]:
        place += f":{problem['line']}"
    return f"\n{place}: {problem['message']}\n  → {problem['remedy']}"


def _words(found: Json) -> str:
    return f"{found['working_words']:,} of {found['working_budget']:,} words"
