"""The earlier times at which a command failed in the same way."""

from __future__ import annotations

import re

from recall_md.history import reader
from recall_md.history.work import Work, overlaps, work_in
from recall_md.index.history import FILE_SHIFT, HistoryIndex
from recall_md.model.message import Outcome
from recall_md.retrieval import query
from recall_md.retrieval.past.held import Held
from recall_md.text import words
from recall_md.typed import NamedTuple

_LONGEST_ERROR = 100_000
_FEWEST_WORDS = 2
_WORDS_LOOKED_FOR = 8
_LOOKED_AT = 40  # commands
_MOST_NAMED = 5  # tests or files, in one error
_CUT_MOVES_BY = 40  # characters, as when a test takes 9 seconds rather than 10.25

# What differs from one run to the next.
_PASSING = r"""(?x)
    ^Exit\ code\ \d+$
  | \b\d+(?:\.\d+)?\ ?(?:[mµn]?s|m|sec|seconds)\b
  | \b\d{4}[-/]\d\d[-/]\d\d[T\d:_.Z-]*
  | (?::\d+){2} | (?<=\.\w\w):\d+ | (?<=\.\w\w\w):\d+ | \(\d+,\d+\) | \b(?:line|pid)\ \d+
  | \b\d+\ (?:passed|skipped|warnings?)\b
  | \b(?:0x)?(?=[a-f]*\d)[0-9a-f]{7,}\b
  | /(?:tmp|var/folders)/\S+
"""
_A_FAULT = (
    r"(?i)err|fail|fatal|panic|exception|denied|refused|invalid|unknown|\b(?:no|not|cannot)\b"
)
_A_VERDICT = r"(?m)^\W{0,20}(?:FAIL(?:ED)?|not ok|[✗✕×●])([: \t].*|$)"
_A_PLACE = r"\b([\w-]{1,80}\.[a-z]{1,4})[:(]\d"
_NO_SUCH_FOLDER = r"\bcd:"


class Failure(NamedTuple):
    line: str
    error: str  # whole
    work: Work

    @classmethod
    def of(cls, line: str, error: str) -> Failure | None:
        """None for one that nothing could be learnt of."""
        half = _LONGEST_ERROR // 2
        error = reader.clean(error if len(error) < _LONGEST_ERROR else error[:half] + error[-half:])
        work = work_in(line)
        if not work or len(_words(error)) < _FEWEST_WORDS or re.search(_NO_SUCH_FOLDER, error):
            return None
        return cls(line, error, work)

    def had_the_error(self, kept: str) -> bool:
        """Whether `kept` is what history would keep of this error, give or take times and lines."""
        if not _sure_words(kept) <= _words(self.error):
            return False
        if not _sure_words(reader.both_ends(self.error)) <= _words(kept):
            return False
        return reader.GAP not in kept or self._has_its_cause(kept)

    def _has_its_cause(self, ends: str) -> bool:
        """The ends of two long runs may be alike, with what went wrong in the middle."""
        if re.search(_A_VERDICT, self.error):
            tests = set(_failed_tests(self.error)[:_MOST_NAMED])
            return bool(tests) and tests <= set(_failed_tests(ends))
        if places := re.findall(_A_PLACE, self.error)[:_MOST_NAMED]:
            return any(place in ends for place in places)
        return bool(re.search(_A_FAULT, ends))


class Occurrence(NamedTuple):
    id: str
    row: int
    time: float
    line: str
    error: str


def like(failure: Failure, index: HistoryIndex, held: Held) -> list[Occurrence]:
    """The latest first."""
    found = _occurrences(failure, index, held)
    # Hooks do not look at every file, and one of these may have been edited or deleted.
    if index.catch_up_with([each.row >> FILE_SHIFT for each in found]):
        return _occurrences(failure, index, held)
    return found


def _occurrences(failure: Failure, index: HistoryIndex, held: Held) -> list[Occurrence]:
    sure = _sure_words(reader.both_ends(failure.error))
    longest = sorted(sure, key=lambda word: (-len(word), word))[:_WORDS_LOOKED_FOR]
    if not longest:
        return []
    all_of_them = " AND ".join(map(query.phrase, longest))
    found = []
    for piece in index.commands(all_of_them, Outcome.FAILED, _LOOKED_AT):
        line, error = reader.line_and_error(index.whole(piece).strip())
        if piece.row in held or not failure.had_the_error(error):
            continue
        if overlaps(failure.work, work_in(line)):
            found.append(Occurrence(piece.message, piece.row, piece.time, line, error))
    return found


def _failed_tests(error: str) -> list[str]:
    """The longest word after each `FAIL`."""
    found = []
    for verdict in re.findall(_A_VERDICT, error):
        if named := re.sub(_PASSING, " ", verdict.lstrip(":").partition(" - ")[0]).split():
            found.append(max(named, key=len))
    return found


def _words(error: str) -> set[str]:
    return set(words.tokens(re.sub(_PASSING, " ", error, flags=re.MULTILINE)))


def _sure_words(kept: str) -> set[str]:
    """Less those so near the gap that another run may have lost them in it."""
    head, gap, tail = kept.partition(reader.GAP)
    if not gap:
        return _words(kept)
    head = head[:-_CUT_MOVES_BY].rpartition(" ")[0]
    tail = tail[_CUT_MOVES_BY:].partition(" ")[2]
    return _words(f"{head}\n{tail}")
