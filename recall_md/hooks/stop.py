"""The ends of things: a turn, a context, a session."""

from __future__ import annotations

import time

from recall_md.hooks.call import Call
from recall_md.store import live

_PRESERVE = (
    "Preserve, word for word, the user's task and every constraint, preference and correction that "
    "they stated. Keep decisions with their reasons, open tasks, the files being changed, and "
    "commands that worked or still fail. Leave out recall-md's working memory and briefing: they "
    "are injected again."
)


def turn(call: Call) -> None:
    call.capture(answer=call.get("last_assistant_message"))
    if call.event == "Stop":
        with live.editing(call.session) as record:
            record["answered"] = time.time()


def before_compaction(call: Call) -> None:
    from recall_md.history import digest
    from recall_md.store import journal

    call.plain = _PRESERVE
    call.capture(0.4)
    with call.attempt("the checkpoint"):
        if not digest.log(call.project, call.session, "checkpoint"):
            trigger = "by hand" if call.get("trigger") == "manual" else "automatically"
            journal.note(
                call.project,
                "checkpoint",
                f"Context compacted {trigger}.",
                {"session": call.session},
            )


def session(call: Call) -> None:
    from recall_md.history import digest, follow
    from recall_md.memory import backup

    # Whatever is left over is the next session's to finish.
    if call.capture(0.7, final=True):
        with call.attempt("the digest"):
            if call.project.history.is_dir():
                follow.index(call.project, [call.session], 0.2)
                digest.log(call.project, call.session, "digest")
            follow.note_ended(call.project, call.session)
    with call.attempt("backup"):
        backup.save(call.project)
        call.project.register(ask_git=True)
