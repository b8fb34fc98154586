"""What a block on one of Total Recall's pages says: its claim, id, status, dates and register."""

from __future__ import annotations

import re
from datetime import date
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.importers import dating, marks
from recall_md.importers.dating import ISO_DAY
from recall_md.importers.pages import Block
from recall_md.importers.record import Record
from recall_md.memory import registers
from recall_md.model.entry import OPEN_LOOPS, Entry, Gate, Status
from recall_md.store import fields, header
from recall_md.text import clock

WORKING = "CLAUDE.local.md"
RETIRED_AS = {
    "superseded": Status.SUPERSEDED,
    "archived": Status.ARCHIVED,
    "forgotten": Status.FORGOTTEN,
}

_CLOSED = ("done", "closed", "resolved", "completed")
_CHECKBOX = re.compile(r"\[([ xX])\][ \t]+")
_STATUS = re.compile(r"(?im)^\W*status\W+(\w+)(?= *(?:$|[^\w |])| by | on | \d)")
_BARE_SUPERSEDED = re.compile(r"(?i) ?\[superseded[: \d-]*\]")  # one that gives no reason
_DAY_AT_EITHER_END = re.compile(rf"^\W?{ISO_DAY}|[—–(-] ?{ISO_DAY}\)?$")

# The labels that become fields, with the longest value of each. A date or a confidence with more
# words after it would lose them, and so stays in the text.
_LIFTED = {"confidence": 10, "last_verified": 10, "created": 10, "due": 10, "evidence": 300}

_DEFAULT_REGISTER = "facts"
_REGISTER_BY_WORD = {
    "preference": "preferences",
    "decision": "decisions",
    "people": "people",
    "loop": OPEN_LOOPS,
    "project": "projects",
}
_GATE_BY_SECTION = {"decisions": Gate.DECISION, "corrections": Gate.BEHAVIOR}
_GATE_BY_REGISTER = {
    "preferences": Gate.BEHAVIOR,
    "decisions": Gate.DECISION,
    OPEN_LOOPS: Gate.COMMITMENT,
}


def note(block: Block, name: str, path: Path) -> Record:
    """A block of a daily log."""
    record = _record(block, name, path)
    if timed := marks.timed(record.text):
        record = record._replace(time=dating.time_of(path, timed.minute))
        if not timed.is_bare:  # a bare time may be the subject: "10:30 is the new standup"
            record = record._replace(text=timed.text)
    record = record._replace(gate=_GATE_BY_SECTION.get(block.section.lower()))
    return _with_marks_read(record, block)


def entry(block: Block, name: str, path: Path) -> Record:
    """A block of a register, of the archive or of working memory."""
    register = _register_by_section(block) if name == WORKING else _register_by_file(name)
    record = _record(block, name, path)._replace(
        register=register,
        gate=_GATE_BY_REGISTER.get(register, Gate.FACT),
        pinned=name == WORKING,
    )
    record = _with_marks_read(record, block)
    if record.active and name.startswith("archive/"):
        record = record._replace(status=Status.ARCHIVED)
    stated = _with_fields_lifted(record.text)
    record = record._replace(
        text=stated.text,
        confidence=stated.confidence,
        evidence=stated.evidence,
        last_verified=stated.last_verified,
        due=stated.due or _day_after("due", stated.text),
    )
    return _dated(record, stated.created or _day_created(stated.text, block))


def _record(block: Block, name: str, path: Path) -> Record:
    id = marks.ID.search(block.text)
    return Record(
        marks.ID.sub("", block.text, count=1).strip(),
        name,
        dating.time_of(path),
        _subject(block, path),
        id=id[1].lower() if id else "",
    )


def _subject(block: Block, path: Path) -> str:
    """A register's own title only repeats its name."""
    is_titled_register = path.parent.name == "registers" and block.headings
    if is_titled_register and header.spell(block.headings[0]) == header.spell(path.stem):
        block = block._replace(headings=block.headings[1:])
    return block.subject


def _register_by_section(block: Block) -> str:
    below_the_title = block.headings[1:] or block.headings
    headings = " ".join(below_the_title).lower()
    for word, register in _REGISTER_BY_WORD.items():
        if word in headings:
            return register
    return _DEFAULT_REGISTER


def _register_by_file(name: str) -> str:
    within = name.lower().removeprefix("archive/").removeprefix("registers/")
    page_or_folder = Path(within.split("/")[0]).stem
    try:
        return registers.checked_name(re.sub(r"\W+", "-", page_or_folder))
    except RecallError:
        return _DEFAULT_REGISTER


def _with_marks_read(record: Record, block: Block) -> Record:
    """Read the marks that say whether something still holds. Each overrules those before it."""
    claim = marks.field(record.text)
    if claim and claim.label == "claim":
        record = record._replace(text=claim.value)
    if box := _CHECKBOX.match(record.text):
        status = Status.ACTIVE if box[1] == " " else Status.DONE
        record = record._replace(text=record.text[box.end() :], gate=Gate.COMMITMENT, status=status)
    elif block.section.lower() == "recently closed":
        record = record._replace(status=Status.DONE)
    if stated := _stated_status(record, block):
        record = record._replace(status=stated)
    if mark := _superseded_mark(record.text, block):
        text = _BARE_SUPERSEDED.sub("", record.text).strip()
        record = record._replace(text=text, status=Status.SUPERSEDED, retired=dating.day_in(mark))
    return record


def _stated_status(record: Record, block: Block) -> Status | None:
    stated = _STATUS.search(record.text)
    if not stated:
        return None
    word = stated[1].lower()
    # A project whose status is "closed beta" or "completed" is still a true fact.
    is_loop = "loop" in " ".join([record.origin, *block.headings]).lower()
    if is_loop and word in _CLOSED:
        return Status.DONE
    return RETIRED_AS.get(word)


def _superseded_mark(text: str, block: Block) -> str:
    # A mark within a later line is about that line, as in a list of an entry's earlier values.
    first, *rest = text.split("\n")
    alone = [line for line in rest if marks.SUPERSEDED.fullmatch(line.strip("-* "))]
    mark = marks.SUPERSEDED.search("\n".join([first, *alone, *block.headings]))
    return mark[0] if mark else ""


def _with_fields_lifted(text: str) -> Entry:
    """Move lines such as `**confidence**: high | **last_verified**: ...` out of the text."""
    first, *rest = text.split("\n")
    kept = [first]
    found: fields.Values = {}
    for line in rest:
        parts = line.split(" | ")
        values = _values_in(parts)
        says_more = len(values) < len(parts)
        is_a_repeat = any(key in found for key in values)
        if says_more or is_a_repeat:
            kept.append(line)
        found = values | found  # the first of two counts
    return fields.applied(Entry("", "\n".join(kept).strip()), found)


def _values_in(parts: list[str]) -> fields.Values:
    typed = {}
    for part in parts:
        if field := marks.field(part.strip()):
            typed[header.spell(field.label)] = field.value
    fitting = {}
    for key, value in typed.items():
        if key in _LIFTED and len(value) <= _LIFTED[key]:
            fitting[key] = value
    return fields.tidy(fitting).values


def _day_after(words: str, text: str) -> date | None:
    found = re.search(rf"(?i)\b(?:{words})\W{{1,6}}({ISO_DAY})", text)
    return dating.day_in(found[1]) if found else None


def _day_created(text: str, block: Block) -> date | None:
    """By the text, and failing that by its first line or the nearest heading that has a date."""
    if day := _day_after("created|added|date", text):
        return day
    if in_title := _DAY_AT_EITHER_END.search(text.partition("\n")[0]):
        return dating.day_in(in_title[0])
    return dating.day_in(marks.SUPERSEDED.sub("", " ".join(reversed(block.headings))))


def _dated(record: Record, created: date | None) -> Record:
    if created and created > date.today():  # a deadline, then
        return record
    time = clock.parse(created or record.retired)  # it is no newer than its end
    return record._replace(time=time or record.time)
