"""Entries, messages and sessions as text. Long output is cut, and says how to get the rest."""

from collections.abc import Iterator

from recall_md.cli.output import bright, dim
from recall_md.store import clock, ids, prose
from recall_md.store.files import Json
from recall_md.store.project import Project

# The host cuts a command's output at about 30,000 characters.
PAGE = 24_000
_FACTS = (
    "source confidence evidence quote last_verified due expires commands paths guard was "
    "retired reason"
).split()


def shown(found: Json, project: Project) -> Iterator[str]:
    if found["type"] == "entry":
        yield from _entry(found, project)
    elif found["type"] == "message":
        yield dim(f"session {found['session']}")
        yield from (
            message(m, PAGE // 2 if m["id"] == found["id"] else 1000) for m in found["messages"]
        )
        if len(found["text"]) > PAGE // 2:
            yield dim(f"All of it: {project.show(found['path'])}:{found['line']}")
    else:
        yield session(found, asked=0)
        talk = [m for m in found["messages"] if m["role"] != "tool"]
        yield from (message(m, 600) for m in talk[-20:])
        yield dim(
            f"\nAll {len(found['messages'])} messages: "
            f"recall history --session {ids.short(found['id'])} --last 0"
        )


def message(said: Json, length: int) -> str:
    """One message word for word, up to `length` characters."""
    outcome = f" ({said['detail']})" if said["detail"] and said["kind"] != "assistant" else ""
    labels = [said["kind"] + outcome, clock.minute(clock.parse(said["time"]))]
    labels += [f"OUTDATED, corrected by {said['corrected_by']}"] if "corrected_by" in said else []
    text = said["text"]
    if length and len(text) > length:
        text = (
            f"{text[:length]} […{len(text) - length:,} more characters: recall show {said['id']}]"
        )
    return f"\n{bright(said['id'])}  {dim(' · '.join(labels))}\n{text}"


def session(about: Json, asked: int = 3) -> str:
    """A session's summary, and the first few things that the person said."""
    when = clock.minute(clock.parse(about["started_at"]))
    labels = [
        when,
        about["git_branch"],
        prose.count(about["message_count"], "message"),
        about["project"],
    ]
    lines = [
        f"{bright(ids.short(about['id']))}  {dim(' · '.join(filter(None, labels)))}",
        *about["summary"].splitlines(),
    ]
    later = about["user_messages"][1:]
    lines += [f"> {prose.clip(text, 160)}" for text in later[:asked]]
    lines += [dim(f"> and {len(later) - asked} more")] * (0 < asked < len(later))
    lines += [f"Partly OUTDATED, corrected by {id}" for id in about.get("corrected_by", [])]
    return "\n  ".join(lines)


def _entry(found: Json, project: Project) -> Iterator[str]:
    flags = [flag for flag in ("pinned", "unreviewed", "stale", "expired") if found.get(flag)]
    status = found["status"] + f", corrected by {found.get('corrected_by')}" * (
        "corrected_by" in found
    )
    labels = [status, found["register"] or found["tier"], found["kind"], *flags, found["time"][:10]]
    yield f"{bright(found['id'])}  {dim(' · '.join(filter(None, labels)))}"
    yield found["text"][:PAGE] + f"\nWhy: {found.get('why')}" * bool(found.get("why"))
    yield dim(f"\n{project.show(found['path'])}:{found['line']}")
    for key in _FACTS:
        if value := found.get(key):
            yield dim(f"{key}: {', '.join(value) if isinstance(value, list) else value}")
    if found["lineage"]:
        yield "\nLineage:"
        yield from (
            f"  {bright(e['id'])}  {e['status']:<10}  {prose.clip(e['text'], 100)}"
            for e in found["lineage"]
        )
    if found["exchange"]:
        yield "\nSaid in this exchange:"
        yield from (message(said, 1000) for said in found["exchange"])
