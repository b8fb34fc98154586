"""How much of history a correction bears on."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.memory.old_claim import OldClaim
from recall_md.retrieval import query
from recall_md.retrieval.shelf import Shelf
from recall_md.text import words
from recall_md.typed import NamedTuple


class Counts(NamedTuple):
    """Of passages of history, and digests."""

    outdated: int  # they repeat the old claim, and will be labelled
    mentioned: int  # these others have its wording


def count(shelf: Shelf, old: OldClaim) -> Counts:
    outdated, mentioned = set(), set()
    for id, text in _with_the_words(shelf, old):
        if old.is_repeated_in(text):
            outdated.add(id)
        elif old.is_mentioned_in(text):
            mentioned.add(id)
    return Counts(len(outdated), len(mentioned))


def _with_the_words(shelf: Shelf, old: OldClaim) -> Iterator[tuple[str, str]]:
    """The id and the text of each that has all the words of some wording, in any order."""
    alternatives = [each for wording in old.needed_words if (each := _all_of(wording))]
    if not alternatives:
        return
    match = " OR ".join(alternatives)
    catalog = shelf.catalog
    for entry in catalog.by_rows(catalog.index.matching(match)).values():
        if entry.is_record:
            yield entry.id, entry.full
    if shelf.project.history.is_dir():
        history = shelf.history()
        for piece, _, text, _ in history.read(history.matching(match)):
            yield piece.id, text


def _all_of(text: str) -> str:
    # The index has `maxRetries` whole as well as split, and so has it however it is capitalised.
    phrases = []
    for word in dict.fromkeys(words.tokens(text.lower())):
        may_start_a_pair = len(word) == 1 and word >= words.FIRST_UNSPACED
        phrases.append(query.phrase(word) + (" *" if may_start_a_pair else ""))
    return f"({' AND '.join(phrases)})" if phrases else ""
