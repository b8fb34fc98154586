"""Entries, messages and sessions as text. Long output is cut, and says how to get the rest."""

from collections.abc import Iterator

from recall_md.cli.output import dim, entry_status, titled
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, ids, prose

# The host cuts a command's output at about 30,000 characters.
PAGE = 24_000
_FACTS = (
    "source confidence evidence quote last_verified due expires commands paths guard was".split()
)


def shown(found: Json, project: Project) -> Iterator[str]:
    """What `recall show` has found."""
    view = {"entry": _entry, "message": _exchange, "session": _conversation}[found["type"]]
    return view(found, project)


def message(said: Json, length: int) -> str:
    """One message word for word, up to `length` characters if that is not 0."""
    kind, text = said["kind"], said["text"]
    if said["detail"] and kind != "assistant":
        kind += f" ({said['detail']})"
    if 0 < length < len(text):
        text = f"{text[:length]} […{len(text) - length:,} more: recall show {said['id']}]"
    status = entry_status(said["status"], said.get("corrected_by", ""))
    return f"\n{titled(said['id'], status, kind, _minute(said['time']))}\n{text}"


def session(about: Json, asked: int = 3) -> str:
    """A session's summary, and the first few things that the person went on to say."""
    labels = [_minute(about["started_at"]), about["git_branch"]]
    labels += [prose.count(about["message_count"], "message"), about["project"]]
    lines = [titled(ids.short(about["id"]), *labels), *about["summary"].splitlines()]
    later = about["user_messages"][1:]
    lines += [f"> {prose.clip(text, 160)}" for text in later[:asked]]
    if 0 < asked < len(later):
        lines.append(dim(f"> and {len(later) - asked} more"))
    lines += [f"Partly OUTDATED, corrected by {id}" for id in about["corrected_by"]]
    return "\n  ".join(lines)


def stats(found: Json) -> Iterator[str]:
    sessions, messages = found["session_count"], found["total_messages"]
    yield f"{prose.count(sessions, 'session')}, {prose.count(messages, 'message')}"
    if sessions:
        yield f"From {found['earliest_session'][:10]} to {found['latest_session'][:10]}"
        titles = ("input", "output", "cache written", "cache read")
        yield dim("\n" + "tokens".ljust(28) + "".join(f"{title:>15}" for title in titles))
    for model, *counts in (row.values() for row in found["by_model"]):
        yield f"{model:<28}" + "".join(f"{count:>15,}" for count in counts)
    injected = [
        f"{event} {prose.count(n['times'], 'time')}, {n['characters']:,} characters"
        for event, n in found["injected"].items()
    ]
    used = [f"{name.removeprefix('recall ')} {times}" for name, times in found["commands"].items()]
    yield f"\nInjected: {'; '.join(injected) or 'nothing yet'}"
    yield f"Commands: {', '.join(used) or 'none yet'}"


def _entry(found: Json, project: Project) -> Iterator[str]:
    status = entry_status(found["status"], found.get("corrected_by", ""))
    flags = [] if status else [f for f in ("pinned", "unreviewed", "stale", "expired") if found[f]]
    place = found["register"] or found["tier"]
    yield titled(found["id"], status, place, found["kind"], *flags, found["time"][:10])
    yield found["text"][:PAGE]
    if found.get("why"):
        yield f"Why: {found['why']}"
    yield dim(f"\n{project.show(found['path'])}:{found['line']}")
    for key in (*_FACTS, "retired", "reason"):
        if value := found.get(key):
            yield dim(f"{key}: {', '.join(value) if isinstance(value, list) else value}")
    if found["lineage"]:
        yield "\nLineage:"
    for entry in found["lineage"]:
        yield f"  {titled(entry['id'], entry['status'])}  {prose.clip(entry['text'], 100)}"
    if found["exchange"]:
        yield "\nSaid in this exchange:"
    for said in found["exchange"]:
        yield message(said, 1000)


def _exchange(found: Json, project: Project) -> Iterator[str]:
    yield dim(f"session {found['session']}")
    for said in found["messages"]:
        yield message(said, PAGE // 2 if said["id"] == found["id"] else 1000)
    if len(found["text"]) > PAGE // 2:
        yield dim(f"All of it: {project.show(found['path'])}:{found['line']}")


def _conversation(found: Json, _: Project) -> Iterator[str]:
    yield session(found, asked=0)
    talk = [said for said in found["messages"] if said["role"] != "tool"]
    for said in talk[-20:]:
        yield message(said, 600)
    yield dim(f"\nAll of it: recall history --session {ids.short(found['id'])} --last 0")


def _minute(time: str) -> str:
    return clock.minute(clock.parse(time))
