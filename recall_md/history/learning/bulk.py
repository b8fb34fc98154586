"""A message less what was pasted into it. Only some hosts mark a paste, so this goes by shape."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby, islice

from recall_md.history.prompts import is_a_rule
from recall_md.text import prose

_SHORT = 400  # so that a paste in it costs little
_LONGEST = 2000
_START = 1000
_END = 500
_RULES_FROM_THE_MIDDLE = 3
_LINES_OF_A_PASTE = 4
_FIRST_PASTED_LINE = 160
_LONGEST_WORD = 150
_LETTERS_IN_PROSE = 0.8  # their share of a line
_LETTERS_IF_INDENTED = 0.95
_BULLET = r"(?:[-*•]|\d{1,2}[.)])\s+"
_BETWEEN_SENTENCES = r"(?<=[.!?])\s+|\n"
_FENCE = "```"


def without_bulk(text: str) -> str:
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    if len(text) <= _SHORT:
        return "\n".join(lines)
    kept: list[str] = []
    for is_typed, group in groupby(_judged(lines), key=lambda judged: judged[1]):
        run = [line for line, _ in group]
        if is_typed or len(run) < _LINES_OF_A_PASTE:
            kept += map(_tidied, run)
        else:
            kept.append(f"{_opening(run)} [… {len(run):,} lines pasted]")
    return _within_limit("\n".join(kept))


def _judged(lines: list[str]) -> list[tuple[str, bool]]:
    """Each line, and whether it seems typed."""
    found = []
    in_a_fence = False
    fences_close = sum(line.count(_FENCE) for line in lines) % 2 == 0
    for line in lines:
        is_a_fence = fences_close and line.count(_FENCE) % 2 == 1
        found.append((line, not in_a_fence and not is_a_fence and _is_prose(line)))
        if is_a_fence:
            in_a_fence = not in_a_fence
    return found


def _is_prose(line: str) -> bool:
    if re.match(_BULLET, line.lstrip()):
        return len(line.split()) > 2
    if line.startswith(">"):
        return False
    if line.startswith(("  ", "\t")):  # as code is, so it takes a plain sentence
        return len(line.split()) > 3 and _share_of_letters(line.strip()) >= _LETTERS_IF_INDENTED
    if is_a_rule(line):  # however many paths it names
        return True
    return _share_of_letters(line) >= _LETTERS_IN_PROSE or line.endswith(("?", "？"))


def _share_of_letters(line: str) -> float:
    """With spaces, and the marks that are vowels in some scripts."""
    return sum(unicodedata.category(character)[0] in "LMZ" for character in line) / len(line)


def _opening(run: list[str]) -> str:
    """A paste often starts on the line that says what it is."""
    first = run[1] if run[0].lstrip().startswith(_FENCE) else run[0]
    return prose.clip(first, _FIRST_PASTED_LINE)


def _tidied(line: str) -> str:
    """In scripts without spaces, a long word is a sentence."""
    words = []
    for word in line.split():
        words.append(word[:40] + "…" if len(word) > _LONGEST_WORD and word.isascii() else word)
    return " ".join(words)


def _within_limit(text: str) -> str:
    """What is typed stands before and after a paste. From between, we keep what gives orders."""
    if len(text) <= _LONGEST:
        return text
    sentences = re.split(_BETWEEN_SENTENCES, text[_START:-_END])
    rules = islice(filter(is_a_rule, sentences), _RULES_FROM_THE_MIDDLE)
    return " […] ".join([text[:_START], *rules, text[-_END:]])
