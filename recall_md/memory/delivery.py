"""Upkeep of how a rule is delivered: one that is not heeded, and one that is told twice over."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator

from recall_md.memory.finding import Concern, Finding, about
from recall_md.model.entry import LASTING_GATES, Entry, Source, Tier
from recall_md.text import prose

SaidAgain = Callable[[Entry], int]  # in how many sessions, since it was written

_KEEPS_BEING_SAID = 2  # sessions
_A_PATH = r"[\w.*-]*[/*][\w./*-]*"
_A_COMMAND = r"\b(?:git|gh) (?:commit|push|merge|rebase|reset|pr create|pr merge)\b"


def findings(entries: list[Entry], said_again: SaidAgain) -> Iterator[Finding]:
    for entry in entries:
        if not entry.current:
            continue
        sessions = said_again(entry)
        if sessions >= _KEEPS_BEING_SAID:
            yield _unheeded(entry, sessions)
        elif entry.pinned and entry.has_triggers and entry.tier is Tier.REGISTER:
            message = "is pinned, though its trigger now brings it up where it matters"
            yield about(entry, Concern.COVERED, message, f"recall pin --off {entry.id}")


def beside_an_instruction(note: Entry) -> str:
    """The person has had to say what the agent is told at every start. Telling is not enough."""
    is_the_persons_rule = note.gate in LASTING_GATES and note.source is not Source.AGENT
    if not is_the_persons_rule or note.has_triggers:
        return ""
    return (
        "If that says it already, being told was not enough, and it needs a trigger. "
        f"Try one: recall replay {note.id} {_a_trigger_for(note.text)}"
    )


def _unheeded(entry: Entry, sessions: int) -> Finding:
    message = f"was said again in {prose.count(sessions, 'session')} after it was written"
    if entry.has_triggers and entry.unreviewed:
        remedy = f"its trigger holds once you promote it: recall promote {entry.id}"
    elif entry.has_triggers:
        remedy = f"its trigger may miss the moment. See when it fires: recall replay {entry.id}"
    else:
        setting = "promote" if entry.unreviewed else "edit"
        remedy = (
            f"give it a trigger. Try one: recall replay {entry.id} {_a_trigger_for(entry.text)}; "
            f"then set it with `recall {setting} {entry.id}`"
        )
    return about(entry, Concern.SAID_AGAIN, message, remedy)


def _a_trigger_for(text: str) -> str:
    """A first guess from its words, for a person or a model to improve on."""
    if command := re.search(_A_COMMAND, text):
        return f"--command {shlex.quote(command[0])}"
    for code in re.findall(r"`([^`\n]+)`", text):
        option = "--path" if re.fullmatch(_A_PATH, code) else "--command"
        return f"{option} {shlex.quote(code)}"
    if verb := re.search(r"\b(commit|push)(?:s|es|t?ing)?\b", text.lower()):
        branch = re.search(r"\b(?:on|to) (main|master)\b", text)
        return f"--command 'git {verb[1]}'" + (f" --branch {branch[1]}" if branch else "")
    return "--command COMMAND, or --path GLOB --at finish"
