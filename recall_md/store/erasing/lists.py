"""The person's text in a log or a page: all but bullets, times, tags, ids and our fields."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from recall_md.model.entry import Entry, Kind
from recall_md.model.log import LogEvent
from recall_md.store import blocks, header, listfile
from recall_md.store.erasing import values
from recall_md.store.erasing.passage import Passage

_SUPERSEDED = r"^\W*\[(?i:superseded)"
_UNDONE = r"\[undone: [^\]]*\]"
_DIGEST_LABELS = r"(?m:^) *[A-Z][a-z]+(?: [a-z]+)?: |(?<= )\^\w+"
_LOG_TITLE = r"# \d{4}-\d\d-\d\d\s*"
_JSON_STRING = r'"(?:[^"\\]|\\.)*"'
_PROVENANCE = ("session", "message")  # ids, where we wrote them
_PROSE_BY_HAND = ("id", "replaces")


def passages(text: str, body: int, found: list[Entry | LogEvent], *, log: bool) -> list[Passage]:
    """Those from the place `body` on. `found` is what the file holds, with every id filled in."""
    return list(_Page(text, log).passages(text.count("\n", 0, body), found))


def with_ids(text: str, entries: list[Entry], wanted: set[str]) -> str:
    """`text` with the `wanted` ids written down. `entries` are those of it that have none yet."""
    lines = text.split("\n")
    below_a_heading = False
    for entry in entries:
        first = lines[entry.line - 1]
        is_a_heading = bool(blocks.HEADING.match(first))
        # A heading with an id takes in all that follows, up to the next heading or id.
        gets_its_id = entry.id in wanted or (below_a_heading and not is_a_heading)
        below_a_heading = gets_its_id and is_a_heading
        if not gets_its_id:
            continue
        lines[entry.line - 1] = f"{first.rstrip()} ^{entry.id}"
        if bullet := blocks.BULLET.match(first):
            below = slice(entry.line, entry.end)
            lines[below] = [_indented(line, bullet[0]) for line in lines[below]]
    return "\n".join(lines)


def _indented(line: str, bullet: str) -> str:
    """Below an id, only what is indented belongs to the bullet."""
    if _is_loose(line, bullet) and not blocks.BULLET.match(line):
        return re.sub(r"\S", " ", bullet) + line.lstrip()
    return line


def _with_id(id: str, text: str) -> str:
    first, newline, rest = text.partition("\n")
    return first + id + newline + rest


class _Page:
    def __init__(self, text: str, log: bool) -> None:
        self.text = text
        self.log = log
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def passages(self, number: int, found: list[Entry | LogEvent]) -> Iterator[Passage]:
        for each in found:
            yield from self._between(number, each.line - 1)
            for passage in self._block(each):
                yield passage._replace(owner=each.id)
            number = each.end
        yield from self._between(number, len(self.lines))

    def _between(self, first: int, end: int) -> Iterator[Passage]:
        """Headings, comments and placeholders."""
        for number in range(first, end):
            line = self.lines[number]
            if not line.strip() or (self.log and re.fullmatch(_LOG_TITLE, line)):
                continue
            if self._field(number):
                yield from self._value(number, number + 1, is_ours=False)
            else:
                yield self._text(number, number + 1, _marker_length(line))

    def _block(self, found: Entry | LogEvent) -> Iterator[Passage]:
        first = found.line - 1
        line = self.lines[first]
        marker = _marker_length(line)
        lead = listfile.read_lead(line[marker:], log=self.log)
        is_ours = lead.is_ours or isinstance(found, LogEvent)
        # With no id to be read, all that follows the time and the tag is text.
        after_the_tag = listfile.read_lead(line[marker:].replace("^", "_"), log=self.log).text

        cuts = [number for number in range(first + 1, found.end) if self._is_a_cut(number, is_ours)]
        for start, end in zip([first, *cuts], [*cuts, found.end], strict=True):
            if start > first and self._field(start):
                yield from self._value(start, end, is_ours=is_ours)
            elif start > first:
                yield self._text(start, end, _marker_length(self.lines[start]))
            else:
                passage = self._text(start, end, len(line) - len(after_the_tag))
                yield passage._replace(ours=_ours_in_the_text_of(found))

    def _is_a_cut(self, number: int, is_ours: bool) -> bool:
        """Whether a field starts on this line, or a nested bullet with an id of its own."""
        line = self.lines[number]
        if is_ours:
            return bool(blocks.field_in(line))
        return bool(self._field(number) or (blocks.BULLET.match(line) and blocks.ID.search(line)))

    def _field(self, number: int) -> blocks.Field | None:
        return blocks.field_in(blocks.dashed(self.lines[number]))

    def _span(self, first: int, end: int, column: int) -> Passage:
        start = self.starts[first] + column
        text = self.text[start : self.starts[end] - 1].rstrip()
        return Passage(start, start + len(text), text)

    def _text(self, first: int, end: int, column: int) -> Passage:
        """The id may stand in the middle of a sentence, which goes on in the next line."""
        passage = self._span(first, end, column)._replace(ours=_SUPERSEDED)
        line, newline, rest = passage.text.partition("\n")
        if id := blocks.ID.search(line):
            text = line[: id.start()] + newline + rest
            return passage._replace(text=text, write=partial(_with_id, id[0]))
        if id := blocks.ID.search(passage.text):
            text = passage.text[: id.start()]
            return passage._replace(text=text, end=passage.start + len(text))
        return passage

    def _value(self, first: int, end: int, *, is_ours: bool) -> Iterator[Passage]:
        field = self._field(first)
        assert field
        rest = first + 1
        if not _is_our_value(field, is_ours):
            while rest < end and not _is_loose(self.lines[rest], self.lines[first]):
                rest += 1
            value = self._span(first, rest, len(self.lines[first]) - len(field.raw))
            yield from _in_value(field.key, value)
        if rest < end:
            yield self._text(rest, end, _marker_length(self.lines[rest]))


def _ours_in_the_text_of(found: Entry | LogEvent) -> str:
    id = rf"\^{re.escape(found.id)}"  # someone may have typed on after it
    if isinstance(found, LogEvent):
        return f"{id}|{_UNDONE}"
    if found.kind in (Kind.DIGEST, Kind.CHECKPOINT):
        return f"{id}|{_DIGEST_LABELS}"
    return f"{id}|{_SUPERSEDED}"


def _in_value(key: str, value: Passage) -> Iterator[Passage]:
    if not _is_a_json_list(value.text):
        yield values.under(key, value._replace(write=partial(_write_value, key)))
        return
    for string in re.finditer(_JSON_STRING, value.text):
        start, end = value.start + string.start(), value.start + string.end()
        yield values.under(key, Passage(start, end, json.loads(string[0]), header.scalar))


def _is_loose(line: str, bullet: str) -> bool:
    """Whether `line` says something, and is not indented below `bullet`."""
    return bool(line.strip()) and blocks.depth(line) < blocks.depth(bullet) + 2


def _is_our_value(field: blocks.Field, is_ours: bool) -> bool:
    if is_ours and field.key in _PROVENANCE:
        return True
    if not is_ours and field.key in _PROSE_BY_HAND and not _is_a_json_list(field.raw):
        return False
    return values.is_ours(field.key, field.raw)


def _write_value(key: str, erased: str) -> str:
    items = values.as_list(key, erased)
    return header.scalar(items) if items else erased


def _is_a_json_list(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list)
    except (ValueError, RecursionError):
        return False


def _marker_length(line: str) -> int:
    marker = blocks.BULLET.match(line) or blocks.HEADING.match(line)
    return marker.end() if marker else 0
