"""Cutting another tool's page into blocks that each make sense alone.

Our own list files are read by `store.listfile`, which may pass over a heading because the page
stays where it is. An import leaves the page behind, so here every sentence must land in a block.
"""

from __future__ import annotations

import re
from itertools import zip_longest

from recall_md.importers import marks, outline
from recall_md.importers.outline import Section
from recall_md.store import markdown
from recall_md.typed import NamedTuple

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
_TABLE_WITHOUT_ROWS = re.compile(r"\|[^\n]*\n[-|: ]+")
_CHECKBOX = re.compile(r"[-*+] \[[ xX]\]")
_WORDS_IN_A_LABEL = 3  # a longer heading is a statement
_WORDS_IN_A_PLACEHOLDER = 4  # more in brackets are a sentence


class Block(NamedTuple):
    text: str
    headings: list[str]  # above it, the outermost first

    @property
    def subject(self) -> str:
        """The headings that say what the block is about."""
        telling = []
        for heading in self.headings:
            bare = marks.SUPERSEDED.sub("", marks.ID.sub("", heading)).strip()
            if not _GENERIC.fullmatch(bare):
                telling.append(bare.rstrip(":"))
        return " / ".join(telling)

    @property
    def section(self) -> str:
        """The heading right above it."""
        return self.headings[-1] if self.headings else ""


def blocks(page: str, *, whole_sections: bool = False) -> list[Block]:
    """Each bullet, paragraph, or heading with its field bullets; never a comment or placeholder."""
    sections = [_without_placeholders(section) for section in outline.sections(page)]
    found: list[Block] = []
    for section, following in zip_longest(sections, sections[1:]):
        is_parent = following is not None and following.level > section.level
        if _is_one_entry(section):
            found += _entry_under_heading(section)
        elif section.chunks and whole_sections:
            found.append(Block("\n".join(section.chunks), section.headings))
        elif section.chunks:
            for chunk in _grouped(section.chunks):
                found.append(Block(_unbulleted(chunk), section.headings))
        elif not is_parent and _says_something(section.title):
            found.append(Block(section.title, section.above))
    return found


def _without_placeholders(section: Section) -> Section:
    chunks = [chunk for chunk in section.chunks if not _is_placeholder(chunk)]
    return section._replace(chunks=chunks)


def _is_placeholder(chunk: str) -> bool:
    text = marks.ID.sub("", _unbulleted(chunk))
    if _TABLE_WITHOUT_ROWS.fullmatch(text):
        return True
    if text.startswith("[") and len(text.split()) > _WORDS_IN_A_PLACEHOLDER:
        return bool(marks.UNFILLED.fullmatch(text))
    return markdown.is_placeholder(text)


def _says_something(title: str) -> bool:
    return len(title.split()) > _WORDS_IN_A_LABEL and not _GENERIC.fullmatch(title)


def _is_one_entry(section: Section) -> bool:
    """Whether a section is a heading over the fields of a single entry."""
    if marks.ID.search(section.title):
        return True
    if section.level < 2 or not section.chunks or _GENERIC.fullmatch(section.title):
        return False
    if _holds_several(section.chunks):
        return False
    return bool(marks.label(section.chunks[0]) or marks.TIME.match(section.title))


def _holds_several(chunks: list[str]) -> bool:
    for chunk in chunks:
        has_own_status = marks.SUPERSEDED.search(chunk) or _CHECKBOX.match(chunk)
        if has_own_status or marks.label(chunk) == "claim":
            return True
    with_ids = [chunk for chunk in chunks if marks.ID.search(chunk)]
    return len(with_ids) > 1


def _entry_under_heading(section: Section) -> list[Block]:
    """The heading with its fields, and then each chunk that has an id other than the heading's."""
    lines = [section.title]
    others = []
    for chunk in section.chunks:
        if marks.ID.search(section.title) and marks.ID.search(chunk):
            others.append(Block(_unbulleted(chunk), section.headings))
        else:
            lines.append(chunk)
    return [Block("\n".join(lines), section.above), *others]


def _grouped(chunks: list[str]) -> list[str]:
    groups: list[list[str]] = []
    for chunk in chunks:
        if groups and _belongs_to(groups[-1][0], chunk):
            groups[-1].append(chunk)
        else:
            groups.append([chunk])
    return ["\n".join(group) for group in groups]


def _belongs_to(first: str, chunk: str) -> bool:
    """A claim takes the fields that follow it, and a lead-in takes its list."""
    if marks.label(first) == "claim" and marks.label(chunk) not in ("", "claim"):
        return True
    is_lead_in = first.endswith(":") and not marks.BULLET.match(first)
    return is_lead_in and bool(marks.BULLET.match(chunk)) and not _stands_alone(chunk)


def _stands_alone(item: str) -> bool:
    is_open_task = "[ ]" in item[: len("1. [ ]")]
    return is_open_task or bool(marks.ID.search(item) or marks.SUPERSEDED.search(item))


def _unbulleted(chunk: str) -> str:
    bullet = marks.BULLET.match(chunk)
    if not bullet:
        return chunk.strip()
    margin = rf"\n {{1,{bullet.end()}}}"
    return re.sub(margin, "\n", chunk[bullet.end() :]).strip()
