"""Reading a list file: a daily log, `WORKING.md`, or a register kept as one page."""

from __future__ import annotations

import os
import re

from recall_md.model.entry import UNGATED, Entry, Form, Gate, Kind, Status
from recall_md.model.log import LogEvent, Mark
from recall_md.model.problem import Fault, Problem
from recall_md.store import blocks, entryfile, fields, markdown, surroundings, verdicts
from recall_md.store.blocks import Block, Field
from recall_md.store.fields import Values
from recall_md.store.markdown import Parsed
from recall_md.typed import NamedTuple

_CHECKBOX = re.compile(r"\[([ \xa0xX])\](?:\s+|$)")
_TAG = re.compile(r"\\?\[(\w+)\\?\](?:\s|$)")  # markdown formatters escape the brackets
# All in brackets, which a release that knows no undo skips as a placeholder.
_UNDONE = r"\\?\[undone: (\w+) \^([^\s\]\\]+)\\?\]"
# One of our own ids, or Total Recall's, after which someone has typed on.
_ID_THEN_MORE = r"(.*) \^([a-z][a-z0-9]{7}|tr-?[0-9a-f]{10})(?![\w-])(.+)"
_GATES = {gate.value: gate for gate in Gate}
_KINDS = {kind.value: kind for kind in Kind if kind is not Kind.CLAIM}
_MARKS = {mark.value: mark for mark in Mark if mark is not Mark.UNDONE and not mark.is_from_git}
_TAGS = {UNGATED, *_GATES, *_KINDS, *_MARKS}
# On a hand-written page these are part of what the person is saying, so they stay in the text.
_DESCRIPTIVE = {"commands", "paths", "was", "tags", "quote", "evidence", "title", "branch", "scope"}
_DESCRIPTIVE |= {"session", "message", "origin", "register", "replaces", "gate", "id", "until"}
_DESCRIPTIVE |= {"branches", "contains"}
# A bad value of any other key may well be prose.
_WORTH_A_WARNING = ("due", "expires", "pinned", "guard", "last_verified")


class Lead(NamedTuple):
    """A block's first line, `[ ] 14:32 [decision] text ^id`, in which every part is optional."""

    text: str
    id: str
    tag: str
    seconds: int  # since midnight
    ticked: bool | None

    @property
    def is_ours(self) -> bool:
        """Whether we wrote it, so that it can be taken to the letter."""
        return bool(self.id and self.tag)


def parse(text: str, *, log: bool, blank: Entry = entryfile.BLANK) -> Parsed:
    """What `text` holds. In a log, each `time` is in seconds since midnight.

    `blank` has what is true of an entry unless the file says otherwise.
    """
    lines = text.split("\n")
    head = entryfile.read_header(lines)
    blank = fields.applied(blank, head.values)._replace(id="", form=Form.NOTE if log else Form.ITEM)
    parsed = Parsed([], [], head.problems)
    conflicts = markdown.conflicts(lines)
    if conflicts:
        parsed.problems.append(markdown.conflict_problem(conflicts))
    pieces = list(blocks.split(lines, head.end, log=log))
    retired = _retired_by_their_status(pieces, lines, blank) if not log else {}
    for block, around in zip(pieces, surroundings.of(pieces, blank.title, log=log), strict=True):
        inherited = retired[block.start].passed_on(blank) if block.start in retired else blank
        found = _read_block(block, around, inherited, parsed.problems)
        if isinstance(found, LogEvent):
            parsed.events.append(found)
        elif found and conflicts.isdisjoint(range(block.start, block.end)):
            parsed.entries.append(found)
        elif found:
            parsed.entries.append(found._replace(status=Status.CONFLICT))
    return parsed


def with_id_last(line: str) -> str:
    """A log's line with its id at the end, where it was before a remark was typed after it."""
    if "^" not in line or blocks.ID.search(line) or not (found := re.match(_ID_THEN_MORE, line)):
        return line
    before, id, remark = found.groups()
    tag = _TAG.search(before)
    if not tag or tag[1].lower() not in _TAGS:
        return line
    is_an_event = tag[1].lower() in _MARKS and tag.end() == len(before)
    return f"{before} ^{id}" if is_an_event else f"{before}{remark.rstrip()} ^{id}"


def read_lead(line: str, *, log: bool) -> Lead:
    id, tag, seconds, ticked = "", "", 0, None
    if log:
        line = with_id_last(line)
    if match := blocks.ID.search(line):
        line, id = line[: match.start()], match[1].lower()
    if match := _CHECKBOX.match(line):
        line, ticked = line[match.end() :], match[1] in "xX"
    if log and (match := blocks.TIME.match(line)):
        line, seconds = line[match.end() :], _seconds(match)
        if match := _CHECKBOX.match(line):
            line, ticked = line[match.end() :], match[1] in "xX"
    if log and (match := _TAG.match(line)) and match[1].lower() in _TAGS:
        line, tag = line[match.end() :], match[1].lower()
    return Lead(line, id, tag, seconds, ticked)


def _seconds(time: re.Match[str]) -> int:
    hour, minute, half = int(time[1]), int(time[2]), time[3]
    if half:
        hour %= 12
        if half.lower() == "p":
            hour += 12
    return hour * 3600 + minute * 60


def _retired_by_their_status(
    pieces: list[Block], lines: list[str], blank: Entry
) -> dict[int, verdicts.Verdict]:
    """The blocks of decision records that no longer hold, by their first lines."""
    stated = verdicts.stated(lines, os.path.basename(blank.path))
    retiring = {each.line: each for each in stated if each.status is not Status.ACTIVE}
    by_block: dict[int, verdicts.Verdict] = {}
    by_heading: dict[int | None, verdicts.Verdict] = {}  # by its line; None for the whole page
    for block in pieces if retiring else ():
        for line in [n for n in range(block.start, block.end) if n in retiring]:
            is_a_bullets_own = block.is_bullet and (line > block.start or not block.headings)
            by_block[block.start] = retiring[line]
            if not is_a_bullets_own:
                by_heading[_title_of_record(block)] = retiring[line]
    for block in pieces if by_heading else ():
        for above in [None, *(heading.line for heading in block.headings)]:
            if above in by_heading:
                by_block.setdefault(block.start, by_heading[above])
    return by_block


def _title_of_record(block: Block) -> int | None:
    """The line of the heading whose section the status in `block` is about."""
    if block.is_heading:
        return block.start
    titles = [each for each in block.headings if not each.title.lower().startswith("status")]
    return titles[-1].line if titles else None


def _read_block(
    block: Block, around: surroundings.Surroundings, blank: Entry, problems: list[Problem]
) -> Entry | LogEvent | None:
    lead = read_lead(block.lines[0], log=blank.is_note)
    below = _Body(block, lead.is_ours)
    problems += below.problems
    text, id = "\n".join([lead.text, *below.text]).strip(), lead.id
    if not id and (match := blocks.ID.search(text[-100:])):
        text, id = text[: -len(match[0])].strip(), match[1].lower()
    if not lead.is_ours:
        text = markdown.without_comments(text).strip()

    first_line = block.start + 1
    if id and not text and lead.tag in _MARKS:
        event = LogEvent(id, _MARKS[lead.tag], lead.seconds, line=first_line, end=block.end)
        return fields.applied_to_event(event, below.values)._replace(id=id)
    if blank.is_note and not id and (undone := re.fullmatch(_UNDONE, text)):
        event = LogEvent(undone[2], Mark.UNDONE, lead.seconds, line=first_line, end=block.end)
        return event._replace(undoes=undone[1])
    if not text or (not id and markdown.is_placeholder(text)):
        return None

    entry = fields.applied(blank, below.values) if below.values else blank
    if not lead.is_ours:
        is_a_step = around.step and lead.ticked is None  # a task is closed by itself
        entry = entry._replace(
            context=around.context,
            leads_in=around.leads_in and not id,
            step=around.step if is_a_step else 0,
            first_step=around.first_step if is_a_step else 0,
        )
    return entry._replace(
        id=id,
        text=text,
        kind=_KINDS.get(lead.tag, Kind.CLAIM),
        gate=_GATES.get(lead.tag, entry.gate),
        status=_status(entry.status, lead, text, block.section),
        time=lead.seconds,
        line=first_line,
        end=block.end,
        section="" if lead.is_ours else block.section,
        ticked=lead.ticked,
    )


def _status(stated: Status, lead: Lead, text: str, section: str) -> Status:
    for label in () if lead.is_ours else (text, section):
        if label.lower().startswith("[superseded"):
            return Status.SUPERSEDED
    if lead.ticked and stated is Status.ACTIVE:
        return Status.DONE
    return stated


class _Body:
    """The lines below a block's first, sorted into text and fields."""

    def __init__(self, block: Block, is_ours: bool) -> None:
        self.is_ours = is_ours
        self.text: list[str] = []
        self.values: Values = {}
        self.problems: list[Problem] = []
        found = map(blocks.field_in, map(blocks.dashed, block.lines[1:]))
        self.is_a_rule = any(field and field.key in fields.OF_RULES for field in found)
        position = 1
        while position < len(block.lines):
            line = block.lines[position]
            if field := blocks.field_in(line if is_ours else blocks.dashed(line)):
                end = self._end_of_field(block.lines, position)
                self._take(field, block.lines[position:end], block.start + position + 1)
                position = end
            else:
                escaped = line.startswith("\\") and blocks.field_in(line.lstrip("\\"))
                self.text.append(line[1:] if escaped else line)
                position += 1

    def _end_of_field(self, lines: list[str], start: int) -> int:
        margin = _margin_below(lines[start])
        for number in range(start + 1, len(lines)):
            line = lines[number]
            if line and not line.startswith(margin):
                return number
            if not self.is_ours and blocks.field_in(line):  # by hand, indentation is no sure sign
                return number
        return len(lines)

    def _take(self, field: Field, lines: list[str], line_number: int) -> None:
        if field.may_be_prose and not self.is_a_rule:
            self.text += lines
            return
        width = len(_margin_below(lines[0]))
        raw = "\n".join([field.raw, *(line[width:] for line in lines[1:])]).strip()
        values, faults = fields.tidy({field.key: raw})
        self.values.update(values)
        if faults and field.key in _WORTH_A_WARNING:
            self.problems.append(Problem(Fault.FIELD, line_number, faults[field.key]))
        set_by_us = self.is_ours or field.raw.startswith('["')
        if not values or (field.key in _DESCRIPTIVE and not set_by_us):
            self.text += lines


def _margin_below(bullet: str) -> str:
    return " " * (len(bullet) - len(bullet.lstrip()) + 2)
