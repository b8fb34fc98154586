"""Printing, and the one place where a failure becomes a message."""

from __future__ import annotations

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Evidence, Scope, Status
from recall_md.model.instruction import Instruction
from recall_md.model.message import AS_A_PROMPT, MessageKind
from recall_md.text import prose

_WRITTEN_BY: dict[str, str] = {
    MessageKind.PLAN: "by the agent",
    MessageKind.QUESTION: "by the agent",
    MessageKind.TEAMMATE: "another agent",
    MessageKind.CONTEXT: "by the host",
    MessageKind.PASTE: "author unknown",
}


@contextmanager
def boundary() -> Iterator[None]:
    """Run a command. What a user can cause gets one line and exit code 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # `| head`
        os._exit(0)
    except KeyboardInterrupt:
        sys.exit(130)
    except RecallError as error:
        _fail(error)
    except OSError as error:
        from recall_md.api import refusals

        _fail(refusals.explained(error))


def say(*lines: str) -> None:
    """Print lines. Stored text may hold escape codes, of which only our colours get through."""
    for line in filter(None, lines):
        print(re.sub(r"(?!\x1b\[(?:0|2|36)m)[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", line))


def remark(text: str) -> None:
    """Beside a command's own output, which may be JSON."""
    print(text, file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, ensure_ascii=False))


def bright(text: str) -> str:
    return _styled(text, 36)


def dim(text: str) -> str:
    return _styled(text, 2)


def entry_line(entry: Entry, length: int = 100) -> str:
    return f"{bright(entry.id)}  {entry.in_context(prose.clip(entry.text, length))}"


def instruction_line(found: Instruction, short_path: Callable[[str], str]) -> str:
    return f"{short_path(found.path)}:{found.line}  {found.brief}"


def rule_line(entry: Entry, margin: str = "  ") -> str:
    """What its trigger does; nothing if it has none."""
    if not entry.has_triggers:
        return ""
    return f"{margin}{'Once promoted: ' if entry.unreviewed else ''}{entry.trigger.sentence}"


def quote_line(evidence: Evidence) -> str:
    """The person's words, with the day and the id of their message as far as those are known."""
    where = " ".join(filter(None, [str(evidence.day or ""), evidence.message]))
    quote = prose.clip(evidence.quote, 200)
    return f"{quote} {dim(f'({where})')}" if where else quote


def titled(id: str, *labels: str) -> str:
    """The id to act on, and whichever labels are not empty."""
    return f"{bright(id)}  {dim(' · '.join(filter(None, labels)))}"


def entry_remarks(entry: Entry) -> list[str]:
    """What sets an entry apart from one that is shared, current and only found when it fits."""
    remarks = [] if entry.active else [entry.status.upper()]
    if entry.dismissed:
        remarks.append("dismissed")
    if entry.scope is Scope.USER:
        remarks.append("all projects")
    elif not entry.shared and not entry.unreviewed:
        remarks.append("private")
    if entry.elsewhere:
        remarks.append(f"from {entry.elsewhere}")
    if entry.pinned and entry.active:
        remarks.append("pinned")
    if entry.sessions_said > 1:
        remarks.append(f"said in {entry.sessions_said} sessions")
    if entry.due:
        remarks.append(f"due {entry.due}")
    if entry.expires:
        remarks.append(f"{'expired' if entry.expired else 'expires'} {entry.expires}")
    if entry.stale:
        remarks.append("stale")
    return remarks


def entry_flags(entry: Entry) -> list[str]:
    """The short labels beside an entry's id, in a search and in `show`."""
    flags = []
    if entry.pinned and entry.active:
        flags.append("pinned")
    if entry.unreviewed:
        flags.append("dismissed" if entry.dismissed else "unreviewed")
    if entry.stale:
        flags.append("stale")
    if entry.expired:
        flags.append("expired")
    if entry.scope is Scope.USER:
        flags.append("all projects")
    return flags


def entry_status(status: Status, corrected_by: str) -> str:
    """A warning for what is not current; nothing for what is."""
    if corrected_by:
        return f"{status.upper()}, corrected by {corrected_by}"
    return "" if status is Status.ACTIVE else status.upper()


def speaker(kind: str, detail: str) -> str:
    """The kind of a message, with who wrote it or how it came about if that is not plain."""
    if kind == MessageKind.ASSISTANT:  # its detail is bookkeeping
        return kind
    if not detail or detail == AS_A_PROMPT:
        detail = _WRITTEN_BY.get(kind, "")
    return f"{kind} ({detail})" if detail else kind


def footer(more: bool, limit: int) -> str:
    """What to run after a list."""
    return dim("Open one: recall show ID" + (f". More: --limit {limit * 3}" if more else ""))


def _fail(error: RecallError) -> None:
    print("recall: " + " ".join(str(error).splitlines()), file=sys.stderr)
    sys.exit(1)


def _styled(text: str, code: int) -> str:
    in_colour = text and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{code}m{text}\x1b[0m" if in_colour else text
