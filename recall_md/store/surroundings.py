"""What stands above a bullet on a page kept by hand, and gives it its sense."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from recall_md.model.entry import REGISTERS
from recall_md.store import markdown
from recall_md.store.blocks import ID, Block, Heading, field_in
from recall_md.text import prose

_BETWEEN = " › "
_NEAREST_HEADINGS = 3
_LONGEST_HEADING = 80
_LONGEST_LEAD_IN = 200
# A title that only says which file this is.
_NAMES_THE_PAGE = {"working", "working-memory", "memory", "notes", *REGISTERS}
_POINTS_AHEAD = r"(?i)\b(?:following|below|these)\b"


class Surroundings(NamedTuple):
    context: str = ""  # its headings, and then the lead-in of its list, which ends in a colon
    leads_in: bool = False  # whether it is itself no more than the lead-in of a list
    step: int = 0  # its place in a numbered list
    first_step: int = 0  # the line on which that list starts


def of(blocks: list[Block], *, log: bool) -> list[Surroundings]:
    """One for each block."""
    found: list[Surroundings] = []
    lead_in = ""
    steps: list[Block] = []
    for place, block in enumerate(blocks):
        before = blocks[place - 1] if place else None
        if not before or before.headings != block.headings:
            lead_in, steps = "", []
        elif block.is_bullet and not before.is_bullet and not _counts_on(steps, block):
            lead_in, steps = _lead_in(before, block), []
            if lead_in and _is_only_a_lead_in(before):
                found[-1] = found[-1]._replace(leads_in=True)

        parts = _titles(block.headings, log)
        if block.is_bullet and lead_in:
            parts.append(lead_in)
        around = Surroundings(_BETWEEN.join(parts))
        # Under no heading, numbers are only a way of typing bullets.
        if block.number is not None and parts:
            steps.append(block)
            around = around._replace(step=len(steps), first_step=steps[0].start + 1)
        found.append(around)
    return found


def _counts_on(steps: list[Block], block: Block) -> bool:
    """Whether `block` is the next step, after a remark or a piece of code."""
    return bool(steps) and block.number == len(steps) + 1


def _titles(headings: tuple[Heading, ...], log: bool) -> list[str]:
    titles = []
    for heading in headings[-_NEAREST_HEADINGS:]:
        names_the_page = heading.title.lower().replace(" ", "-") in _NAMES_THE_PAGE
        is_the_day = log and re.search(r"\d{4}", heading.title)
        if heading.title and not is_the_day and not (heading.level == 1 and names_the_page):
            titles.append(prose.clip(heading.title, _LONGEST_HEADING))
    return titles


def _lead_in(paragraph: Block, first: Block) -> str:
    """The last sentence of `paragraph`, if that introduces the list which starts with `first`."""
    if paragraph.is_heading or paragraph.lines[0].startswith(("```", "~~~", "|")):
        return ""
    said = [
        ID.sub("", line) for line in takewhile(lambda line: not field_in(line), paragraph.lines)
    ]
    text = " ".join(markdown.without_comments(" ".join(said)).split())
    last = re.split(r"(?<=[.!?]) ", text)[-1].strip("*_> ")
    runs_on = paragraph.end == first.start and not last.endswith((".", "!", "?", "。"))
    points_ahead = last.endswith((":", "：")) or re.search(_POINTS_AHEAD, last)
    if last and (points_ahead or runs_on or _is_emphasised(text)):
        return prose.clip(last.rstrip("*_.:： "), _LONGEST_LEAD_IN) + ":"
    return ""


def _is_emphasised(text: str) -> bool:
    return text.startswith(("**", "__")) and text.endswith(("**", "__"))


def _is_only_a_lead_in(paragraph: Block) -> bool:
    """One that says anything more is an entry in its own right."""
    text = "\n".join(paragraph.lines).strip()
    return text.rstrip("*_").endswith((":", "：")) and not re.search(r"[.!?]\s", text)
