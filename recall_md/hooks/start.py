"""SessionStart and SubagentStart.

One hook's output is capped, so several entries run side by side: `--part briefing` does the
housekeeping and gives the protocol and the briefing; `--part memory-N` gives a page of working
memory.
"""

from __future__ import annotations

import os
import time
from pathlib import Path

from recall_md.context import lines, prompt
from recall_md.context.start import Opening, for_subagent
from recall_md.history import digest, follow
from recall_md.hooks import notices
from recall_md.hooks.call import Call
from recall_md.hosts import shim
from recall_md.memory import backup
from recall_md.store import hooklog, journal, live, usage
from recall_md.store.files import Json

_RECOVERY_SECONDS = 0.5


def session(call: Call) -> None:
    source = call.get("source")
    leads = not call.part.startswith("memory-")
    if leads:
        _keep_house(call, source)
    earlier = _earlier_record(call, source)
    with call.attempt("injecting memory"):
        opening = Opening(
            call.catalog,
            call.session,
            compacted=source == "compact",
            attended=call.attended,
            host=call.host,
        )
        if call.part not in earlier.get("parts", []):
            call.context.append(_part(opening, call.part))
            if leads:
                _begin_context(call, opening)
        elif leads:
            text, told = opening.changes(earlier.get("shown", {}))
            call.context.append(text)
            _note_start(call, shown=told)
        with live.editing(call.session) as record:
            record["parts"] = sorted({*record.get("parts", []), call.part})
        if characters := len("".join(call.context)):
            usage.record(call.project, "start", characters=characters)
    if leads:
        with call.attempt("telling the user"):
            if call.attended:
                notices.add(call)
        call.notices += dict.fromkeys(hooklog.untold() + call.failures)


def subagent(call: Call) -> None:
    pages = for_subagent(call.catalog) if call.part else for_subagent(call.catalog, 1)
    call.context += _page(pages.texts, call.part or "memory-1")
    if call.context:
        usage.record(call.project, "subagent", characters=len(call.context[0]))


def _part(opening: Opening, part: str) -> str:
    if part.startswith("memory-"):
        return "".join(_page(opening.pages.texts, part))
    return opening.first_part() if part else opening.in_one_part()


def _page(texts: list[str], part: str) -> list[str]:
    number = int(part.removeprefix("memory-"))
    return texts[number - 1 : number]


def _keep_house(call: Call, source: str) -> None:
    project = call.project
    with call.attempt("putting recall on PATH"):
        if env_file := os.environ.get("CLAUDE_ENV_FILE"):
            shim.export_path(Path(env_file))
    with call.attempt("preparing the store"):
        project.register()
        if project.settings.capture and call.get("transcript_path"):
            follow.note_running(
                project, call.session, Path(call.path("transcript_path")), restart=True
            )
    with call.attempt("backup"):
        backup.save(project)
    if source == "compact":
        call.capture(0.3)
    else:
        with call.attempt("finishing earlier sessions"):
            _finish_others(call, cleared=source == "clear")


def _finish_others(call: Call, *, cleared: bool) -> None:
    """Capture the sessions that never reported their end, and give the dead ones their digest."""
    project, deadline = call.project, time.monotonic() + _RECOVERY_SECONDS
    for other, marker in follow.running(project).items():
        if other == call.session or time.monotonic() > deadline:
            continue
        # After /clear, the old session's own SessionEnd is running beside us.
        ours = bool(marker.get("pid")) and marker["pid"] == os.environ.get("CLAUDE_PID")
        dead = not cleared if ours else not follow.is_alive(marker)
        with call.attempt("capture"):
            try:
                finished = follow.catch_up(
                    project, other, Path(marker["transcript"]), seconds=0.2 * dead, final=dead
                )
            except follow.Misread:
                follow.note_ended(project, other)  # told once; `import` tries again
                raise
            if dead and finished:
                digest.log(project, other, "digest", use_model=False)
                follow.index(project, [other])
                follow.note_ended(project, other)


def _earlier_record(call: Call, source: str) -> Json:
    """What this context was already told, if it carries on an earlier one."""
    if source != "fork":
        return call.record if source == "resume" else {}
    # The host does not name a fork's parent, but it says when the parent last answered.
    idle = call.payload.get("seconds_since_last_response")
    answered = time.time() - (idle if isinstance(idle, int | float) and abs(idle) < 1e10 else 0)
    records = [record for record in live.of_project(call.project.data.name) if "answered" in record]
    near = [record for record in records if abs(record["answered"] - answered) < 30]
    return min(near, key=lambda record: abs(record["answered"] - answered), default={})


def _begin_context(call: Call, opening: Opening) -> None:
    if call.catalog.behind:
        call.context.append("(Memory is still being indexed, so this may be incomplete.)")
    _note_start(call, shown={e.id: lines.version(e) for e in opening.shown()}, reminded=[])
    for item in opening.briefing.shown:
        if item.entry and item.entry.kind == "handoff":
            journal.mark(call.project, "delivered", item.id, session=call.session)


def _note_start(call: Call, **held: object) -> None:
    """Note what the context now holds, so that it is not told again."""
    if call.get("source") != "compact":  # news that has not been delivered yet is still news
        held |= {"source": call.get("source")} | prompt.baseline(call.catalog)
    with live.editing(call.session) as record:
        record |= held | {"project": call.project.data.name, "attended": call.attended}
