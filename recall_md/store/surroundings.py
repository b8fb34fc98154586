"""What stands above a bullet on a page kept by hand, and gives it its sense."""

from __future__ import annotations

import re
from itertools import takewhile

from recall_md.model.entry import REGISTERS
from recall_md.store import markdown
from recall_md.store.blocks import ID, Block, Heading, field_in
from recall_md.text import prose
from recall_md.typed import NamedTuple

_BETWEEN = " › "
_COLONS = (":", "：")
_NEXT_SENTENCE = r"(?<=[.!?])\s+(?=[A-Z])"
_LONGEST_TITLE = 5  # words
_LONGEST_HEADING = 80
_LONGEST_LEAD_IN = 200
# A title that only says which file this is.
_NAMES_THE_PAGE = {"working", "working-memory", "memory", "notes", "log", "today", *REGISTERS}
_POINTS_AHEAD = r"(?i)\b(?:following|below|these)\b"


class Surroundings(NamedTuple):
    context: str = ""  # its headings, and then the lead-in of its list, which ends in a colon
    leads_in: bool = False  # whether it is itself no more than the lead-in of a list
    step: int = 0  # its place in a numbered list
    first_step: int = 0  # the line on which that list starts


def of(blocks: list[Block], title: str, *, log: bool) -> list[Surroundings]:
    """One for each block. `title` is that of the page's frontmatter."""
    found: list[Surroundings] = []
    lead_in = ""
    over_headings: Block | None = None  # a lead-in to the sections below it
    steps: list[Block] = []
    for place, block in enumerate(blocks):
        before = blocks[place - 1] if place else None
        if not before or before.headings != block.headings:
            lead_in, steps = "", []
            if before and _is_only_a_lead_in(before) and _is_below(block, before):
                over_headings = before
        elif _starts_a_list(block, before, steps):
            lead_in, steps = _lead_in(before, block), []
            if lead_in and _is_only_a_lead_in(before):
                found[-1] = found[-1]._replace(leads_in=True)

        headings = [Heading(1, title, 0), *block.headings]
        if over_headings and _is_below(block, over_headings):
            said = Heading(0, _said(over_headings).rstrip(":："), over_headings.start)
            headings = sorted([*headings, said], key=lambda heading: heading.line)
        parts = _titles(headings, log)
        if lead_in and block.is_bullet:
            parts.append(lead_in)
        elif before and before.headings == block.headings and _said(before).endswith(_COLONS):
            parts += filter(None, [_lead_in(before, block)])  # to a paragraph, or to some code
        around = Surroundings(_BETWEEN.join(parts))
        # Under no heading, numbers are only a way of typing bullets.
        if block.number is not None and parts:
            steps.append(block)
            around = around._replace(step=len(steps), first_step=steps[0].start + 1)
        found.append(around)
    return found


def _starts_a_list(block: Block, before: Block, steps: list[Block]) -> bool:
    if not block.is_bullet or _counts_on(steps, block):
        return False
    if not before.is_bullet:
        return True
    first, *rest = before.lines
    return _only_introduces(first) and all(map(field_in, rest))


def _is_below(block: Block, paragraph: Block) -> bool:
    """Whether `block` is in a subsection of the section that has `paragraph`."""
    depth = len(paragraph.headings)
    if len(block.headings) <= depth or block.headings[:depth] != paragraph.headings:
        return False
    return block.headings[depth].level > 1


def _counts_on(steps: list[Block], block: Block) -> bool:
    """Whether `block` is the next step, after a remark or a piece of code."""
    return bool(steps) and block.number == len(steps) + 1


def _titles(headings: list[Heading], log: bool) -> list[str]:
    titles = []
    for heading in headings:
        names_the_page = heading.title.lower().replace(" ", "-") in _NAMES_THE_PAGE
        is_the_day = log and re.search(r"\d{4}", heading.title)
        if heading.title and not is_the_day and not (heading.level == 1 and names_the_page):
            titles.append(prose.clip(heading.title, _LONGEST_HEADING))
    return list(dict.fromkeys(titles))


def _lead_in(paragraph: Block, first: Block) -> str:
    """The part of `paragraph` that introduces what starts with `first`, if it does so."""
    text = _said(paragraph)
    if not text or paragraph.is_heading or text.startswith(("```", "~~~", "|")):
        return ""
    sentences = re.split(_NEXT_SENTENCE, text)
    pointing = [n for n, sentence in enumerate(sentences) if re.search(_POINTS_AHEAD, sentence)]
    is_open = not text.endswith((".", "!", "?", "。"))
    runs_on = paragraph.end == first.start or len(text.split()) <= _LONGEST_TITLE
    is_a_title = _is_emphasised(paragraph.lines[0]) and len(paragraph.lines) == 1
    if not (pointing or text.endswith(_COLONS) or (is_open and runs_on) or is_a_title):
        return ""
    wording = " ".join(sentences[pointing[-1] if pointing else -1 :])
    return prose.clip(wording.rstrip(".:： "), _LONGEST_LEAD_IN) + ":"


def _said(paragraph: Block) -> str:
    """Its words, less its id, its fields and its emphasis."""
    lines = [ID.sub("", line) for line in takewhile(lambda ln: not field_in(ln), paragraph.lines)]
    return " ".join(markdown.without_comments(" ".join(lines)).split()).strip("*_> ")


def _is_emphasised(text: str) -> bool:
    return text.startswith(("**", "__")) and text.endswith(("**", "__"))


def _is_only_a_lead_in(paragraph: Block) -> bool:
    """One that says anything more is an entry in its own right."""
    return _only_introduces("\n".join(paragraph.lines))


def _only_introduces(text: str) -> bool:
    return text.rstrip().rstrip("*_").endswith(_COLONS) and not re.search(_NEXT_SENTENCE, text)
