"""Cutting another tool's page into blocks that each make sense alone.

Our own list files are read by `store.listfile`, which may pass over a heading because the page
stays where it is. An import leaves the page behind, so here every sentence must land in a block.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_md.store import markdown

ID = re.compile(r"(?im)(?:^|[ \t])\^(tr-?[0-9a-z][0-9a-z-]{3,40})(?=[ \t]|$)")
SUPERSEDED = re.compile(r"(?i)\[superseded\b([^\]\n]{0,200})\]")
TIME = re.compile(r"\[?\b([01]?\d|2[0-3]):([0-5]\d)\b(?::\d\d)?\]?(?: [—–-])?(?:[ \t]+|$)")
BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+")
LABEL = re.compile(r"(?:[-*+] +)?\*\*([^*\n]{1,40}?)(?::\*\*|\*\*:)[ \t]*")
_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")
_RULE = re.compile(r"(?:-{3,}|={3,}|\*{3,}|_{3,})\s*$")
_UNFILLED = re.compile(r"(?i)(?:\[(?:no|not|none|nothing|empty|tbd|fresh)\b[^\[\]]*\])?")
# Headings that sort a page, and say nothing about what stands under them.
_GENERIC = re.compile(
    r"(?i)(?:(?:key|critical|active|current|recent|recently|user|open|session|project) )?"
    r"(?:decisions(?: in effect)?|preferences|corrections|commitments|loops|notes|context|state"
    r"|continuity|closed|active|facts|people(?: context)?|projects|tech[ -]stack|code style"
    r"|communication|workflow|output format|summary|details|action items|unresolved|archive"
    r"|languages|frameworks|tools|infrastructure|constraints|ephemeral|total recall settings)"
    r"|(?:[\w-]+ ){0,3}(?:register|memory|memory index)|archive log \d+|\[?pre-compact.{0,20}"
    r"|(?:(?:daily|session) log\W+)?\d{4}-\d\d-\d\d(?:\W+(?:daily|session) log)?|"
)


class Block(NamedTuple):
    text: str
    headings: list[str]  # above it, the outermost first

    @property
    def subject(self) -> str:
        """The headings that say what the block is about."""
        bare = (SUPERSEDED.sub("", ID.sub("", heading)).strip() for heading in self.headings)
        return " / ".join(h.rstrip(":") for h in bare if not _GENERIC.fullmatch(h))


def blocks(text: str, *, whole_sections: bool = False) -> Iterator[Block]:
    """Each bullet, paragraph, or heading with its field bullets; never a comment or placeholder."""
    sections = list(_sections(_without_comments(text)))
    for number, (level, headings, lines) in enumerate(sections):
        chunks = [chunk for chunk in _chunks(lines) if not _is_empty(chunk)]
        *above, title = headings or [""]
        is_parent = any(deeper > level for deeper, _, _ in sections[number + 1 : number + 2])
        if level and (ID.search(title) or (level > 1 and _is_one_entry(title, chunks))):
            own = [c for c in chunks if not (ID.search(title) and ID.search(c))]
            yield Block("\n".join([title, *own]), above)
            yield from (Block(_unbulleted(c), headings) for c in chunks if c not in own)
        elif chunks and whole_sections:
            yield Block("\n".join(chunks), headings)
        elif chunks:
            yield from (Block(_unbulleted(chunk), headings) for chunk in _grouped(chunks))
        elif not is_parent and _says_something(title):
            yield Block(title, above)


def _says_something(title: str) -> bool:
    return len(title.split()) > 3 and not _GENERIC.fullmatch(title)


def _without_comments(text: str) -> str:
    """A comment in a code sample is part of the sample."""
    pieces = re.split(r"(?ms)(^```.*?^```|(?<!`)<!--.*?-->)", text)
    return "".join(p for n, p in enumerate(pieces) if not (n % 2 and p.startswith("<!--")))


def _fenced(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a code sample."""
    fence = ""
    for line in lines:
        start = line.lstrip()[:3]
        opens = not fence and start in ("```", "~~~") and line.count(start) == 1
        yield line, bool(fence or opens)
        fence = start if opens else "" if start == fence else fence


def _sections(text: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """The level, the trail of headings and the lines of each section."""
    trail: dict[int, str] = {}
    lines: list[str] = []
    level = 0
    for line, code in _fenced(text.split("\n")):
        if code or not (heading := _HEADING.match(line)):
            lines.append(line.rstrip())
            continue
        yield level, list(trail.values()), lines
        level, lines = len(heading[1]), []
        trail = {n: title for n, title in trail.items() if n < level} | {level: heading[2].strip()}
    yield level, list(trail.values()), lines


def _chunks(lines: list[str]) -> list[str]:
    """Top-level bullets and paragraphs, each with what is nested in it or illustrates it."""
    chunks: list[list[str]] = []
    gap = False
    for line, code in _fenced(lines):
        if not code and (not line or _RULE.match(line)):
            gap = True
        elif code or not _is_unfilled(line):
            nested = code or line[0] in " \t"
            starts = gap or BULLET.match(line) or TIME.match(line)
            if not chunks or (not nested and (starts or ID.search(chunks[-1][-1]))):
                chunks.append([line])
            else:
                chunks[-1] += [""] * gap + [line]
            gap = False
    return ["\n".join(chunk) for chunk in chunks]


def _is_unfilled(line: str) -> bool:
    label = LABEL.match(line)
    return bool(label and line[label.end() :] and _UNFILLED.fullmatch(line[label.end() :]))


def _is_empty(chunk: str) -> bool:
    text = ID.sub("", _unbulleted(chunk))
    if re.fullmatch(r"\|[^\n]*\n[-|: ]+", text):  # a table without rows
        return True
    if text.startswith("[") and len(text.split()) > 4:  # a sentence in brackets is a sentence
        return bool(_UNFILLED.fullmatch(text))
    return markdown.is_placeholder(text)


def _label(chunk: str) -> str:
    return label[1].lower() if (label := LABEL.match(chunk)) else ""


def _is_one_entry(title: str, chunks: list[str]) -> bool:
    """Whether a section is a heading over the fields of a single entry."""
    if not chunks or _GENERIC.fullmatch(title):
        return False
    several = sum(map(bool, map(ID.search, chunks))) > 1 or "claim" in map(_label, chunks)
    mixed = any(SUPERSEDED.search(c) or re.match(r"[-*+] \[[ xX]\]", c) for c in chunks)
    return not (several or mixed) and bool(_label(chunks[0]) or TIME.match(title))


def _grouped(chunks: list[str]) -> list[str]:
    """A claim takes the fields that follow it, and a lead-in takes its list."""
    groups: list[list[str]] = []
    for chunk in chunks:
        first = groups[-1][0] if groups else ""
        is_field = _label(first) == "claim" and _label(chunk) not in ("", "claim")
        is_item = first.endswith(":") and not BULLET.match(first) and BULLET.match(chunk)
        stands_alone = ID.search(chunk) or SUPERSEDED.search(chunk) or "[ ]" in chunk[:6]
        if is_field or (is_item and not stands_alone):
            groups[-1].append(chunk)
        else:
            groups.append([chunk])
    return ["\n".join(group) for group in groups]


def _unbulleted(chunk: str) -> str:
    if not (bullet := BULLET.match(chunk)):
        return chunk.strip()
    return re.sub(rf"\n {{1,{bullet.end()}}}", "\n", chunk[bullet.end() :]).strip()
