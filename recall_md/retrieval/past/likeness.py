"""How much of a prompt each exchange of a history has, counted in telling words."""

from __future__ import annotations

import math
from collections import defaultdict

from recall_md.index import outline
from recall_md.index.history import FILE_SHIFT, PLACE_MASK, HistoryIndex
from recall_md.index.outline import Part
from recall_md.retrieval import query, rank
from recall_md.retrieval.query import Term
from recall_md.text.english import STOP_WORDS, is_everyday
from recall_md.typed import NamedTuple

_EVERYDAY = 0.35  # where a word that only one message has is worth 1
_A_SMALL_WORD = 3  # letters
_STOP_WORDS_IN_ENGLISH = 0.1  # the least share
_COMMONEST = 1000  # rows; a word that is in more says too little to be worth fetching them
# In a history of two sessions no word is rare, so we reckon with more.
_FEWEST_ROWS = 1000
_FEWEST_SESSIONS = 50
_SHORT = 600  # bytes
_PER_DOUBLING = 0.15  # what a longer text pays
_ROWS_LOOKED_AT = 150
_TALK = (Part.PROMPT, Part.REPLY, *outline.SUBSTANTIAL)


class Likeness(NamedTuple):
    """Of a message together with its prompt. A whole exchange, if long, has any word by chance."""

    amount: float
    row: int
    start: int  # the first row of its exchange
    time: float
    words: tuple[str, ...]  # the most telling first

    @property
    def session(self) -> int:
        return self.row >> FILE_SHIFT


class Scale:
    """It weighs texts against one history, and fetches the rows of each word only once."""

    def __init__(self, index: HistoryIndex) -> None:
        self.index = index
        self._size = max(index.size(), _FEWEST_ROWS)
        self._sessions = max(index.session_count(), _FEWEST_SESSIONS)
        self._rows: dict[str, list[int]] = {}  # by word
        self.worth: dict[str, float] = {}  # of each word of the text that was last weighed

    def weigh(self, text: str) -> list[Likeness]:
        """The exchanges that have most of `text`, the best first."""
        self.worth = {}
        in_english = _is_english(text)
        shared: dict[int, list[str]] = defaultdict(list)
        amounts: dict[int, float] = defaultdict(float)
        for term in query.parse(text):
            if term.bonus or term.word in STOP_WORDS:
                continue
            rows = self._rows_with(term)
            if len(rows) <= _COMMONEST:
                worth = self._rarity(rows)
                if _says_little(term.word, in_english=in_english):
                    worth *= _EVERYDAY
                self.worth[term.word] = worth
                for row in rows:
                    shared[row].append(term.word)
                    amounts[row] += worth

        likeliest = sorted(amounts, key=amounts.__getitem__, reverse=True)[:_ROWS_LOOKED_AT]
        return self._best_of_each(self._starts_of_talk(likeliest), shared)

    def _best_of_each(self, starts: dict[int, int], shared: dict[int, list[str]]) -> list[Likeness]:
        pieces = {piece.row: piece for piece in self.index.pieces([*starts, *starts.values()])}
        best: dict[int, Likeness] = {}
        for row, start in starts.items():
            rows = {row, start} & shared.keys() & pieces.keys()
            if row not in rows:
                continue
            found = {word for each in rows for word in shared[each]}
            words = tuple(sorted(found, key=lambda word: (-self.worth[word], word)))
            length = sum(pieces[each].length for each in rows)
            amount = sum(self.worth[word] for word in words) * _discount(length)
            likeness = Likeness(amount, row, start, pieces[row].time, words)
            best[start] = max(likeness, best.get(start, likeness))
        return sorted(best.values(), reverse=True)

    def _rows_with(self, term: Term) -> list[int]:
        if term.word not in self._rows:
            self._rows[term.word] = self.index.matching(term.match, _COMMONEST + 1)
        return self._rows[term.word]

    def _rarity(self, rows: list[int]) -> float:
        """A word that is rare among messages says less if it comes up in every session."""
        sessions = {row >> FILE_SHIFT for row in rows}
        return (_rarity(len(rows), self._size) + _rarity(len(sessions), self._sessions)) / 2

    def _starts_of_talk(self, rows: list[int]) -> dict[int, int]:
        """For those of `rows` that are conversation, the first row of the exchange."""
        outlines = self.index.outlines_of(rows)
        long = [number for number, shape in outlines.items() if outline.HANDED_OVER in shape]
        for number, file in self.index.numbered(long).items():
            if not file.header.attended:
                del outlines[number]
        starts = {}
        for row in rows:
            shape, place = outlines.get(row >> FILE_SHIFT, ""), row & PLACE_MASK
            if shape[place : place + 1] in _TALK:
                starts[row] = row - place + outline.exchange_start(shape, place)
        return starts


def _is_english(text: str) -> bool:
    found = text.lower().split()
    return sum(word in STOP_WORDS for word in found) >= _STOP_WORDS_IN_ENGLISH * len(found)


def _says_little(word: str, *, in_english: bool) -> bool:
    """We have no list of another language's small words, so there we go by their length."""
    if word.isdigit():
        return len(word) < 3
    return is_everyday(word) or (not in_english and len(word) <= _A_SMALL_WORD)


def _discount(length: int) -> float:
    """A long text has more of any prompt's words by chance."""
    return 1 / (1 + _PER_DOUBLING * math.log2(max(length / _SHORT, 1)))


def _rarity(found: int, total: int) -> float:
    """1 for what only one of `total` has."""
    return rank.rarity(max(found, 1), total) / rank.rarity(1, total)
