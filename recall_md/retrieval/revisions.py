"""Where a decision was changed later, the later one comes first.

Being newer is not enough, since most later mentions of a subject only refer to it. The later
exchange has to say that something has changed, in words that the earlier one has too.
"""

from __future__ import annotations

import heapq
import re

from recall_md.index import outline
from recall_md.index.base import Scores
from recall_md.index.history import FILE_SHIFT, PLACE_MASK, Extent, HistoryIndex
from recall_md.index.outline import Part
from recall_md.model.message import MessageKind
from recall_md.retrieval import query
from recall_md.text import english, words
from recall_md.typed import NamedTuple

_LOOKED_AT = 16  # hits
_MAY_BE_OVERTAKEN = 3  # the first of their exchanges
_LEAST_SCORE = 0.3  # of the earlier exchange's
# How many of the shorter text's words the two must share: fewer if a revision is announced.
_SHARED_WITH_A_REVISION = 0.2
_SHARED_WITH_A_CHANGE = 0.3
_ABOVE = 1.2  # more than a text gains later on for having the question to the letter
_A_STATEMENT = 300  # characters: the most that is read as saying one thing
_MOST_NAMES = 12
_MOST_WORDS = 40
_MOST_CHANGES = 4

# Cues, each under some letters that it needs: compiling them all would slow every search.
_DECISION = r"(?:rule|policy|decision|convention)"
# These speak of a decision, whoever says them.
_REVISES = {
    "supersed": "",
    "amendment": "",
    "from now on": "",
    "scratch that": "",
    "on second thought": "",
    "change of ": r"change of (?:plan|mind|heart)",
    " mind": r"changed (?:my|our) mind",
    "amend": rf"amend\w* (?:\S+ ){{0,3}}{_DECISION}",
    "revis": rf"revis\w* (?:\S+ ){{0,3}}{_DECISION}",
    "revers": rf"revers\w* (?:\S+ ){{0,3}}{_DECISION}",
    "update": rf"updates? to (?:\S+ ){{1,4}}{_DECISION}",
    "change": rf"changes? to (?:\S+ ){{1,4}}{_DECISION}",
    **{
        verb: rf"\bwe(?:'ve|'re| have| are)? (?:now )?{verb}(?:ed|ing) "
        for verb in ("switch", "mov", "migrat")
    },
}
# An agent says these of every edit, so they count only in a statement of the person's.
_CHANGES = {
    **dict.fromkeys(("instead", "no longer", "any more", "anymore", "going forward"), ""),
    **dict.fromkeys(("after all", "back to ", "revert", "switch", "replac", "ditch", "dropp"), ""),
    "now": r"\b(?:is|are|we) now\b|\bnow[.!]?$",
    "use ": r"^(?:let's |we |we'll |we will )?use ",
    "go with": "",
    "decided": "",
    "actually": r"^actually\b",
    **{
        verb: rf"\b{verb}\w* (?:\S+ ){{0,6}}to\b"
        for verb in ("chang", "mov", "migrat", "rais", "lower", "increas", "reduc", "bump", "renam")
    },
}
_NO_STATEMENT = r"[?\n]|^(?:why|what|how|when|where|which|can|could|is|are|do|does|but)\b"
_GIVES_UP = r"(?:(?:switch|mov|migrat)\w* (?:\S+ ){0,4}from|replac\w*) (?:the )?(\w+)"
_ANNOUNCING = '(supersede OR amendment OR "from now on" OR "scratch that" OR "change of plan")'
_GIVING_UP = "(switch OR move OR migrate OR replace)"


class _Rows(NamedTuple):
    hit: int
    start: int  # of its exchange
    typed: int
    answer: int


class _Change(NamedTuple):
    text: str
    least_shared: float

    def is_about(self, theirs: set[str]) -> bool:
        ours = subjects(self.text)
        shared = len(ours & theirs)
        return shared > 0 and shared >= self.least_shared * min(len(ours), len(theirs))


class _Exchange(NamedTuple):
    row: int  # the one that stands for it
    start: int
    time: float
    typed: str  # the person's part of it
    answer: str

    def subjects(self) -> set[str]:
        return subjects(f"{self.typed} {self.answer}")

    def change(self) -> _Change | None:
        """What it says has changed. Whoever changes a decision says so at once."""
        typed = self.typed[:_A_STATEMENT].lower()
        if _has_a_cue(f"{typed} {self.answer[:_A_STATEMENT].lower()}", _REVISES):
            return _Change(f"{self.typed} {self.answer}", _SHARED_WITH_A_REVISION)
        is_short = len(self.typed) <= _A_STATEMENT
        if is_short and _has_a_cue(typed, _CHANGES) and not re.search(_NO_STATEMENT, typed):
            return _Change(self.typed, _SHARED_WITH_A_CHANGE)
        return None


def later_first(scores: Scores, index: HistoryIndex, sessions: dict[int, Extent]) -> Scores:
    """`scores`, with each exchange that changes one of the best lifted above it."""
    best = heapq.nlargest(_LOOKED_AT, scores, key=scores.__getitem__)
    outlines = {number: session.outline for number, session in sessions.items()}
    found = _read(best, index, outlines)
    if not found:
        return scores
    lifted = dict(scores)
    leading = found[:_MAY_BE_OVERTAKEN]
    for later in _giving_up(found[0], index):
        if later.row >> FILE_SHIFT in sessions:
            _lift(lifted, later, found[0], leading)
    # The oldest first, so that of two changes the second ends up on top.
    for later in sorted(found, key=lambda exchange: exchange.time):
        change = later.change()
        if not change:
            continue
        for earlier in list(leading):
            is_relevant = scores[later.row] >= _LEAST_SCORE * scores[earlier.row]
            if is_relevant and _follows(later, earlier) and change.is_about(earlier.subjects()):
                _lift(lifted, later, earlier, leading)
                if later not in leading:
                    leading.append(later)
    growth = max(lifted.values()) / scores[best[0]] if scores[best[0]] else 1
    if growth > 1:  # history is to gain nothing on memory
        return {row: score / growth for row, score in lifted.items()}
    return lifted


def changes_to(earlier: list[int], asked: str, likely: list[int], index: HistoryIndex) -> list[int]:
    """The rows of the few exchanges that seem to change those of the rows `earlier`, oldest first.

    They are looked for among the `likely` rows, and among those that announce a revision. `asked`
    has the words for which `earlier` is wanted, and a change that names two of them is about it.
    """
    discussion = _read(earlier, index, index.outlines_of(earlier))
    if not discussion:
        return []
    settled = max(discussion, key=lambda exchange: exchange.time)
    about = set().union(*(exchange.subjects() for exchange in discussion))
    rows = [*likely[:_LOOKED_AT], *_announcing(discussion, index)]

    shared: dict[_Exchange, int] = {}
    for later in _read(rows, index, index.outlines_of(rows)):
        change = later.change() if _follows(later, settled) else None
        if change and (change.is_about(about) or len(subjects(change.text) & subjects(asked)) > 1):
            shared[later] = len(subjects(change.text) & about)
    closest = heapq.nlargest(_MOST_CHANGES, shared, key=shared.__getitem__)
    found = {*closest, *_giving_up(settled, index)}
    return [later.row for later in sorted(found, key=lambda each: (each.time, each.row))]


def announces_a_change(typed: str) -> bool:
    return _Exchange(0, 0, 0, typed, answer="").change() is not None


def _announcing(discussion: list[_Exchange], index: HistoryIndex) -> list[int]:
    """Rows that speak of a revision, and have most of the words of `discussion`."""
    text = " ".join(f"{each.typed} {each.answer}" for each in discussion)
    names = list(dict.fromkeys(_telling_words(text)))[:_MOST_WORDS]
    rows = index.matching(_ANNOUNCING, _LOOKED_AT + 1)
    if len(rows) <= _LOOKED_AT or not names:
        return rows[:_LOOKED_AT]
    return index.best(f"{_ANNOUNCING} AND ({' OR '.join(map(query.phrase, names))})", _LOOKED_AT)


def _lift(scores: Scores, later: _Exchange, earlier: _Exchange, leading: list[_Exchange]) -> None:
    """Above `earlier`, and above what led up to that in its session."""
    for other in leading:
        same_session = other.row >> FILE_SHIFT == earlier.row >> FILE_SHIFT
        if same_session and _follows(later, other):
            scores[later.row] = max(scores.get(later.row, 0), scores[other.row] * _ABOVE)


def _has_a_cue(text: str, cues: dict[str, str]) -> bool:
    return any(letters in text and re.search(pattern, text) for letters, pattern in cues.items())


def _follows(later: _Exchange, earlier: _Exchange) -> bool:
    return later.start != earlier.start and later.time > earlier.time


def subjects(text: str) -> set[str]:
    return {words.root(word) for word in _telling_words(text)}


def _telling_words(text: str) -> list[str]:
    return [word for word in words.tokens(text) if not english.is_everyday(word)]


def _giving_up(earlier: _Exchange, index: HistoryIndex) -> list[_Exchange]:
    """Those that say "We switched from X" of something that `earlier` names.

    They need have no word of the question, which may be "Which queue do we use?"
    """
    if len(earlier.typed) + len(earlier.answer) > _A_STATEMENT:
        return []
    names = list(dict.fromkeys(_telling_words(f"{earlier.typed} {earlier.answer}")))[:_MOST_NAMES]
    if not names:
        return []
    phrases = [query.phrase(f"{lead} {name}") for name in names for lead in ("from", "replace")]
    rows = index.matching(f"{_GIVING_UP} AND ({' OR '.join(phrases)})", _LOOKED_AT)
    found = []
    for later in _read(rows, index, index.outlines_of(rows)):
        change = later.change()
        given_up = re.findall(_GIVES_UP, change.text.lower()) if change else []
        if _follows(later, earlier) and set(given_up) & set(names):
            found.append(later)
    return found


def _read(rows: list[int], index: HistoryIndex, outlines: dict[int, str]) -> list[_Exchange]:
    """The exchanges of those `rows` that are conversation, in the same order."""
    places: dict[int, _Rows] = {}
    for row in rows:
        place = _rows_around(row, outlines.get(row >> FILE_SHIFT, ""))
        if place:
            places.setdefault(place.typed, place)

    wanted = {row for place in places.values() for row in (place.typed, place.answer)}
    times: dict[int, float] = {}
    typed: dict[int, str] = {}
    said: dict[int, str] = {}
    for piece, _, text, _ in index.read(list(wanted)):
        times[piece.row] = piece.time
        if piece.kind == MessageKind.USER:
            typed[piece.row] = text
        else:
            said[piece.row] = text

    found = []
    for row, start, prompt, answer in places.values():
        if row in times:
            texts = typed.get(prompt, ""), said.get(answer, "")
            found.append(_Exchange(row, start, times[row], *texts))
    return found


def _rows_around(row: int, shape: str) -> _Rows | None:
    place = row & PLACE_MASK
    part = shape[place : place + 1]
    start = row - place + outline.exchange_start(shape, place)
    if part in outline.SUBSTANTIAL:
        return _Rows(row, start, typed=start, answer=row)
    if part in (Part.PROMPT, Part.REPLY):
        distance = outline.main_answer(shape[place : outline.exchange_end(shape, place)])
        return _Rows(row, start, typed=row, answer=row + (distance or 0))
    return None
