"""The outline of a page: its sections, and the bullets and paragraphs in each.

markdown-it says what each line is. The text is always taken from the page itself.

An import knows a block again by its text, so a page must be cut as every release has cut it, or a
repeat would bring it in twice. That is why underlined headings and indented code are plain text
here, although CommonMark has them.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cache

from recall_md.importers import marks
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# markdown-it does not say where in a line a comment is, so those are cut before it reads the page.
_SAMPLE_OR_COMMENT = re.compile(r"(?ms)(?P<sample>^```.*?^```)|(?<!`)<!--.*?-->")
_FENCE = re.compile(r"\s*(```|~~~)")
_DOUBLE_RULE = re.compile(r"={3,}")
_MARKER_ALONE = re.compile(r"#+|(?:[-*+•]|\d+[.)])\s*")
_YEAR_WITH_A_STOP = re.compile(r"\d{4,}[.)]")


class _Role(Enum):
    HEADING = auto()
    ITEM = auto()  # the first line of one
    CODE = auto()
    GAP = auto()  # a blank line or a rule
    TEXT = auto()


_ROLES = {"heading_open": _Role.HEADING, "list_item_open": _Role.ITEM, "hr": _Role.GAP}


class _Line(NamedTuple):
    text: str
    role: _Role


class Section(NamedTuple):
    level: int  # 0 for what comes before the first heading
    above: list[str]  # the headings that it stands under, the outermost first
    title: str
    chunks: list[str]  # bullets and paragraphs, each with what is nested in it or illustrates it

    @property
    def headings(self) -> list[str]:
        return [*self.above, self.title] if self.level else []


def sections(page: str) -> list[Section]:
    """The sections of `page` in order, without its comments and rules."""
    found: list[Section] = []
    trail: dict[int, str] = {}  # the titles that are still open, by level
    for heading, body in _under_headings(_lines(page)):
        title = heading.lstrip("#")
        level = len(heading) - len(title)
        trail = {outer: name for outer, name in trail.items() if outer < level}
        found.append(Section(level, list(trail.values()), title.strip(), _chunks(body)))
        if level:
            trail[level] = title.strip()
    return found


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # slow to load, and `init` seldom reads a page

    parser = MarkdownIt("zero", {"maxNesting": 100})
    return parser.enable(["fence", "heading", "hr", "list"]).disable("inline")


def _lines(page: str) -> list[_Line]:
    page = _SAMPLE_OR_COMMENT.sub(lambda found: found["sample"] or "", page)
    lines = page.split("\n")
    shown = "".join(_as_commonmark(line) + "\n" for line in lines)
    texts = [line.rstrip() for line in lines]
    roles = [_Role.TEXT if text else _Role.GAP for text in texts]
    for token in _parser().parse(shown):
        if not token.map:
            continue
        start, end = token.map
        if token.type == "fence" and token.level == 0:
            for number in range(start, end):
                roles[number] = _Role.CODE
        elif token.type in _ROLES and roles[start] is _Role.TEXT and not _is_indented(texts[start]):
            roles[start] = _ROLES[token.type]
    return [_Line(text, role) for text, role in zip(texts, roles, strict=True)]


def _as_commonmark(line: str) -> str:
    """What the parser is shown in place of `line`, as people write more loosely than it reads."""
    if fence := _FENCE.match(line):
        # Bare and at the margin. One sample inside another, or one that is not indented with its
        # bullet, would otherwise leave a fence open to the end of the page.
        is_an_underline = line.count(fence[1]) > 1  # or a sample within the line
        return "text" if is_an_underline else fence[1]
    if _MARKER_ALONE.fullmatch(line) or _YEAR_WITH_A_STOP.match(line):
        return "text"
    if marks.BULLET.match(line) or marks.TIME.match(line):
        return "- item"
    if _DOUBLE_RULE.fullmatch(line.rstrip()):
        return "---"
    return line


def _is_indented(line: str) -> bool:
    return line.startswith((" ", "\t"))


def _under_headings(lines: list[_Line]) -> list[tuple[str, list[_Line]]]:
    """Each heading's line with the lines below it. The first has no heading."""
    body: list[_Line] = []
    found = [("", body)]
    for line in lines:
        if line.role is _Role.HEADING:
            body = []
            found.append((line.text, body))
        else:
            body.append(line)
    return found


def _chunks(lines: list[_Line]) -> list[str]:
    chunks: list[list[str]] = []
    after_gap = False
    for line in lines:
        if line.role is _Role.GAP:
            after_gap = True
            continue
        if line.role is not _Role.CODE and marks.is_unfilled_field(line.text):
            continue
        if not chunks or _starts_a_chunk(line, chunks[-1][-1], after_gap):
            chunks.append([])
        elif after_gap:
            chunks[-1].append("")
        chunks[-1].append(line.text)
        after_gap = False
    return ["\n".join(chunk) for chunk in chunks]


def _starts_a_chunk(line: _Line, previous: str, after_gap: bool) -> bool:
    if line.role is _Role.CODE or _is_indented(line.text):
        return False
    # An id stands at the end of what it names.
    return after_gap or line.role is _Role.ITEM or bool(marks.ID.search(previous))
