"""Search results as text, and a way to the commonest search that does not load typer."""

from __future__ import annotations

import gc

from recall_md.cli.output import boundary, bright, dim, print_json, say
from recall_md.search import find
from recall_md.search.hit import Hit, Scope
from recall_md.store import clock, encoding, ids, usage
from recall_md.store.project import Project, locate

LIMIT = 10


def quick_search(arguments: list[str]) -> bool:
    """Answer `search WORDS [--json] [--limit N]`. Returns False, having done nothing, for all else.

    Importing typer takes longer than searching 100,000 messages, and a model searches often.
    """
    words, limit = [word for word in arguments if word != "--json"], LIMIT
    if (
        "--limit" in words[:-1]
        and (given := words[words.index("--limit") + 1]).isdecimal()
        and len(given) < 6
    ):
        limit = int(given)
        del words[words.index("--limit") : words.index("--limit") + 2]
    if not words or any(word.startswith("-") for word in words):
        return False
    gc.disable()
    with boundary():
        project = locate()
        usage.record(project, "recall search")
        results = find.ranked(encoding.mend(" ".join(words)), Scope([project]), limit)
        present(results, project, limit, everywhere=False, as_json="--json" in arguments)
    return True


def present(
    results: find.Results, project: Project, limit: int, *, everywhere: bool, as_json: bool
) -> None:
    if as_json:
        return print_json(results.as_json())
    say(
        *(
            f'Nothing has "{word}"; also looked for "{", ".join(near)}".'
            for word, near in results.respelt.items()
        )
    )
    say(results.notice)
    for hit in results.hits:
        say(f"{bright(hit.id)}  {dim(_labels(hit, project))}", f"  {hit.snippet}")
    if not results.hits:
        say("No hits." + " Try other words, or --global for other projects." * (not everywhere))
    else:
        say(dim(f"Open one: recall show ID{f'. More: --limit {limit * 3}' * results.more}"))


def _labels(hit: Hit, project: Project) -> str:
    entry = hit.entry
    if entry:
        labels = [
            entry.register or hit.tier,
            entry.kind * entry.is_record,
            "pinned" * (entry.pinned and entry.active),
        ]
        labels += [
            "unreviewed" * (entry.unreviewed and not entry.fields.get("promoted")),
            "stale" * hit.stale,
            "expired" * entry.expired,
        ]
        labels += [clock.day(hit.time), "all projects" * (entry.scope == "user")]
    elif hit.session:
        labels = [hit.kind, clock.minute(hit.time), f"session {ids.short(hit.session)}"]
    else:
        labels = [f"{project.show(hit.path)}:{hit.line}"]
    if hit.status != "active":
        labels.insert(
            0, hit.status.upper() + f", corrected by {hit.corrected_by}" * bool(hit.corrected_by)
        )
    labels += [
        f"{hit.copies} copies" * (hit.copies > 1),
        f"in {hit.project.name}" * (hit.project is not project),
    ]
    return " · ".join(filter(None, labels))
