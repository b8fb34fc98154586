"""Cutting a list file into blocks: bullets, paragraphs, and headings with their fields.

Hooks read these files, and a full markdown parser takes longer to import than a hook may run.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.store import fields, header
from recall_md.typed import NamedTuple

BULLET = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])(?:[ \t\xa0]+|$)")
HEADING = re.compile(r"(#{1,6})(?:[ \t\xa0]+|$)")
LABELLED = re.compile(  # `- key: `, `- **Key**: ` or `- **Key:** `
    r"(\s*+)[-*+][ \t]++\*{0,2}([A-Za-z][\w -]{0,30}?)\*{0,2}:\*{0,2}(?:[ \t]|$)"
)
TIME = re.compile(r"(?i)\[?([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)?(?:\s?([ap])m)?\]?(?:\s+|$)")
ID = re.compile(r"(?:^|[ \t\xa0])\^([A-Za-z0-9][A-Za-z0-9-]{5,79})[ \t]*$")
_RULE = re.compile(r" {0,3}(?:-{3,}|={3,}|\*{3,}|_{3,})\s*$")
_LONGEST_TITLE = 50


class Heading(NamedTuple):
    level: int
    title: str
    line: int


class Block(NamedTuple):
    start: int  # indexes into the file's lines
    end: int
    lines: list[str]  # without the bullet and its indentation
    section: str
    headings: tuple[Heading, ...] = ()  # those that it stands under, the outermost first
    is_heading: bool = False  # with the fields below it
    is_bullet: bool = False
    number: int | None = None  # of a bullet that has one


class Field(NamedTuple):
    """A bullet that names a key which we know."""

    key: str
    raw: str

    @property
    def is_valid(self) -> bool:
        return self.key in fields.tidy({self.key: self.raw}).values

    @property
    def may_be_prose(self) -> bool:
        """`- contains: nuts` is a key only beside others of a rule, or written as we write it."""
        return self.key in fields.EVERYDAY_WORDS and not self.raw.startswith(('["', "finish"))


def field_in(line: str) -> Field | None:
    match = LABELLED.match(line)
    if not match:
        return None
    key = header.spell(match[2])
    return Field(key, line[match.end() :]) if key in fields.KEYS else None


def _is_surely_a_field(line: str) -> bool:
    field = field_in(line)
    return bool(field and not field.may_be_prose)


def dashed(line: str) -> str:
    """A bullet typed in any style, in ours. In a note that we wrote, only ours marks a field."""
    line = line.replace("\xa0", " ")
    if bullet := BULLET.match(line):
        return f"{bullet[1]}- {line[bullet.end() :]}"
    return line


def depth(line: str) -> int:
    margin = line[: len(line) - len(line.lstrip(" \t"))]
    return len(margin.expandtabs(4))


def split(lines: list[str], start: int, *, log: bool) -> Iterator[Block]:
    """The blocks from the line `start` on."""
    return _Splitter(lines, log).blocks(start)


class _Splitter:
    def __init__(self, lines: list[str], log: bool) -> None:
        self.lines = lines
        self.log = log
        self.section = ""
        self.headings: tuple[Heading, ...] = ()
        self.last_comment_end = max((n for n, ln in enumerate(lines) if "-->" in ln), default=-1)

    def blocks(self, position: int) -> Iterator[Block]:
        while position < len(self.lines):
            block = self._block_at(position)
            if block.lines:
                headings = self.headings[:-1] if block.is_heading else self.headings
                yield block._replace(headings=headings)
            position = block.end

    def _block_at(self, start: int) -> Block:
        """What starts on this line. A block that says nothing has no lines."""
        line = self.lines[start]
        if not line.strip() or _RULE.match(line) or _is_conflict_marker(line):
            return Block(start, start + 1, [], "")
        if line.lstrip().startswith("<!--") and start <= self.last_comment_end:
            return self._after_comment(start)
        if heading := HEADING.match(line):
            return self._heading(start, line[heading.end() :].strip(), level=len(heading[1]))
        if bullet := BULLET.match(line):
            return self._bullet(start, bullet)
        if self._is_underlined_title(start):
            self.section = line.strip()
            self._enter(Heading(1 if "=" in self.lines[start + 1] else 2, self.section, start))
            return Block(start, start + 1, [], "")
        end = self._end_of_paragraph(start)
        return Block(start, end, [line.strip(), *self.lines[start + 1 : end]], self.section)

    def _after_comment(self, start: int) -> Block:
        last = start
        while "-->" not in self.lines[last]:
            last += 1
        end = last + 1
        text = self.lines[last].partition("-->")[2].strip()
        if not text:
            return Block(start, end, [], "")
        while end < len(self.lines) and _is_nested_field(self.lines[end], 0):
            end += 1
        return Block(last, end, [text, *self.lines[last + 1 : end]], self.section)

    def _heading(self, start: int, title: str, level: int) -> Block:
        """A heading over field bullets is an entry. Any other names a section."""
        end = self._end_of_heading(start + 1, has_id=bool(ID.search(title)), level=level)
        body = [line for line in self.lines[start + 1 : end] if line.strip()]
        self._enter(Heading(level, ID.sub("", title).rstrip(" #"), start))
        if body:
            return Block(start, end, [title, *body], "", is_heading=True)
        self.section = title if level > 1 else ""
        return Block(start, end, [], "")

    def _enter(self, heading: Heading) -> None:
        outer = [above for above in self.headings if above.level < heading.level]
        self.headings = (*outer, heading)

    def _end_of_heading(self, first: int, has_id: bool, level: int) -> int:
        end = first
        for number in range(first, len(self.lines)):
            line = self.lines[number]
            if not line.strip():
                continue
            if ID.search(line) or _ends_a_block(line):
                break
            is_a_field = field_in(line) if end > first else _is_surely_a_field(line)
            labelled = level > 1 and LABELLED.match(line) and (_is_bold(line) or is_a_field)
            continues = end > first and line[0] in " \t"
            if not (has_id or labelled or continues):
                break
            end = number + 1
        return end

    def _bullet(self, start: int, bullet: re.Match[str]) -> Block:
        line = self.lines[start]
        end = self._end_of_bullet(start, len(bullet[1].expandtabs(4)))
        width = bullet.end() if bullet[1] or line[0].isdigit() else 2
        body = [_dedent(below, width) for below in self.lines[start + 1 : end]]
        digits = bullet[0].strip().rstrip(".)")
        number = int(digits) if digits.isdecimal() else None
        lines = [line[bullet.end() :], *body]
        return Block(start, end, lines, self.section, is_bullet=True, number=number)

    def _end_of_bullet(self, start: int, own_depth: int) -> int:
        end = start + 1
        for number in range(end, len(self.lines)):
            line = self.lines[number]
            if not line.strip():
                continue
            nested = depth(line) >= own_depth + 2 or _is_nested_field(line, own_depth)
            after_a_gap = number > end
            if not nested and (after_a_gap or not self._carries_on(self.lines[start], line)):
                break
            end = number + 1
        return end

    def _carries_on(self, first: str, line: str) -> bool:
        """Whether a line that is not indented belongs to the bullet whose first line is `first`."""
        if _is_bold(line) and _is_bold(first) and field_in(line):
            return True
        return not (BULLET.match(line) or ID.search(first) or self._starts_a_block(line))

    def _end_of_paragraph(self, start: int) -> int:
        fence = ""
        for number in range(start, len(self.lines)):
            line = self.lines[number]
            if fence:
                if self.log and BULLET.match(line) and ID.search(line):
                    return number  # a fence left open must not swallow the notes added later
                if line.strip().startswith(fence):
                    fence = ""
            elif line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2:
                fence = line.lstrip()[:3]
            elif number > start and self._ends_a_paragraph(line):
                return number
        return len(self.lines)

    def _ends_a_paragraph(self, line: str) -> bool:
        if bullet := BULLET.match(line):
            is_its_field = bullet[1] and field_in(line)
            if not is_its_field:
                return True
        return not line.strip() or self._starts_a_block(line)

    def _starts_a_block(self, line: str) -> bool:
        timed = self.log and TIME.match(line)
        return _ends_a_block(line) or line.startswith("<!--") or bool(timed)

    def _is_underlined_title(self, number: int) -> bool:
        line = self.lines[number]
        if number + 1 == len(self.lines) or not _RULE.match(self.lines[number + 1]):
            return False
        return len(line) < _LONGEST_TITLE and not line.rstrip().endswith((".", "!", "?"))


def _is_bold(bullet: str) -> bool:
    return "**" in bullet[:6]


def _is_nested_field(line: str, own_depth: int) -> bool:
    """A field belongs to the entry above it, even if it is indented by only one space."""
    return depth(line) > own_depth and bool(field_in(dashed(line)))


def _is_conflict_marker(line: str) -> bool:
    return line.startswith(("<<<<<<< ", ">>>>>>> ", "||||||| "))


def _ends_a_block(line: str) -> bool:
    return bool(HEADING.match(line) or _RULE.match(line) or _is_conflict_marker(line))


def _dedent(line: str, width: int) -> str:
    if line.startswith("\t"):
        return line[1:]
    spaces = len(line) - len(line.lstrip(" "))
    return line[min(width, spaces) :]
