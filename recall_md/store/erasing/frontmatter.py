"""The person's text in YAML frontmatter: values, comments, and keys that are not ours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import yaml

from recall_md.store import fields, header
from recall_md.store.erasing import values
from recall_md.store.erasing.passage import Passage


def passages(text: str) -> tuple[list[Passage], int]:
    """Those of the frontmatter of a file, and the place where its body starts."""
    lines = text.split("\n")
    fences = header.find(lines)
    if not fences:
        return [], 0
    start, end, body = (_offset(lines, line) for line in (fences[0] + 1, fences[1], fences[1] + 1))
    block = text[start:end]
    try:
        header.parse(block)
        found = list(_in_yaml(block))
    except (header.Unreadable, yaml.YAMLError):
        found = list(_line_by_line(block))
    placed = [each._replace(start=start + each.start, end=start + each.end) for each in found]
    return placed, min(body, len(text))


def _offset(lines: list[str], number: int) -> int:
    return sum(len(line) + 1 for line in lines[:number])


class _Level:
    """A list or a mapping that is being read."""

    def __init__(self, is_mapping: bool) -> None:
        self.is_mapping = is_mapping
        self.wants_a_key = is_mapping
        self.keys: set[str] = set()

    def advance(self) -> None:
        self.wants_a_key = self.is_mapping and not self.wants_a_key


def _in_yaml(block: str) -> Iterator[Passage]:
    levels: list[_Level] = []
    outer_key = ""
    position = 0
    # People put these where YAML wants a space. The loader in C would count bytes.
    for event in yaml.parse(re.sub("[\t\xa0]", " ", block), yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            levels.append(_Level(isinstance(event, yaml.MappingStartEvent)))
        elif isinstance(event, yaml.CollectionEndEvent):
            levels.pop()
            if levels:
                levels[-1].advance()
        elif isinstance(event, yaml.ScalarEvent) and levels:
            scalar = _scalar(block, event)
            yield from _comments(block, position, scalar.start)
            position = scalar.end
            level, is_outer = levels[-1], len(levels) == 1
            if level.wants_a_key:
                key = header.spell(scalar.text)
                level.keys.add(key)
                outer_key = key if is_outer else outer_key
                if not is_outer or key not in fields.KEYS:
                    yield scalar._replace(is_name=True, write=partial(_write_key, level.keys))
            elif not values.is_ours(outer_key, scalar.text):
                write = partial(_write_value, outer_key if is_outer else "")
                yield values.under(outer_key, scalar._replace(write=write))
            level.advance()
    yield from _comments(block, position, len(block))


def _scalar(block: str, event: yaml.ScalarEvent) -> Passage:
    assert event.start_mark and event.end_mark
    start = event.start_mark.index
    written = block[start : event.end_mark.index].rstrip()  # a `|` block takes in the line's end
    return Passage(start, start + len(written), event.value)


def _write_value(key: str, erased: str) -> str:
    return header.scalar(values.as_list(key, erased) or erased)


def _write_key(taken: set[str], erased: str) -> str:
    """A key that is set twice would make the whole of it unreadable."""
    key = erased
    count = 1
    while header.spell(key) in taken:
        count += 1
        key = f"{erased}_{count}"
    taken.add(header.spell(key))
    return key if re.fullmatch(r"\w[\w -]*", key) else header.scalar(key)


def _comments(block: str, start: int, end: int) -> Iterator[Passage]:
    for comment in re.compile(r"#(.+)").finditer(block, start, end):
        yield Passage(*comment.span(1), comment[1])


def _line_by_line(block: str) -> Iterator[Passage]:
    """What does not parse still counts by its lines, so that our keys stay there too."""
    key = ""
    for line in re.finditer(r".+", block):
        start = line.start()
        value = line[0].lstrip("- \t")
        for name, said in header.salvage([line[0]]).items():
            key, value = name, said
            if key in fields.KEYS:
                start += line[0].index(":") + 1
        if values.is_ours(key, value):
            yield from _comments(block, start, line.end())
        else:
            yield values.under(key, Passage(start, line.end(), block[start : line.end()]))
