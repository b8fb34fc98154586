"""What counts as a duplicate. The gate, review, upkeep, search and import all ask here.

It is the same text, apart from spacing, closing punctuation and the case of ordinary words.
Whether two other texts mean the same is a judgement, at which `similar` only hints.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date

from recall_md.model.entry import Entry
from recall_md.text import ids, words
from recall_md.text.english import NEGATIONS, STOP_WORDS
from recall_md.typed import NamedTuple

# It closes a word: the dots of `git add .` and of `go test ./...` are part of the command.
_CLOSING = r"""(?<=[\w)\]"'`”%])[.…]+$|(?<![!?;。！？]) ?[!?;。！？]+$"""
_LONGEST_UNIT = 3  # letters


class Key(NamedTuple):
    """What the copies of one entry have in common."""

    claim: str
    context: str
    due: date | None


def claim(text: str) -> str:
    """`text` less what two copies of it may differ in."""
    spaced = " ".join(words.composed(text).split())
    spaced = spaced[:-100] + re.sub(_CLOSING, "", spaced[-100:])
    is_shouted = spaced.isupper()
    kept = []
    before, in_code = "", False
    for word in spaced.split(" "):
        if word.islower() or in_code or not _is_ordinary(word, before, is_shouted):
            kept.append(word)
        else:
            kept.append(word.lower())
        if word.count("`") % 2:
            in_code = not in_code
        before = word
    return " ".join(kept) or text


def claim_key(text: str) -> str:
    """A short value that texts with the same `claim` have in common."""
    return ids.derive(claim(text), length=12)


def key(entry: Entry) -> Key:
    return Key(claim(entry.text), claim(entry.context), entry.due)


def rewords_its_quote(entry: Entry) -> bool:
    """A quote proves that the person typed those words, and not that the text follows from them."""
    return bool(entry.quote) and claim(entry.quote) != claim(entry.text)


def stands_alone(entry: Entry) -> bool:
    """False for a bullet whose words mean something else without what stands above them."""
    has_a_lead_in = entry.context.endswith((":", "："))
    return not has_a_lead_in and NEGATIONS.isdisjoint(words.tokens(entry.context))


def original_among(same: Iterable[Entry]) -> Entry | None:
    """Of the entries that have one text, the one that another statement of it would repeat."""
    standing = [entry for entry in same if entry.active and not entry.expired]
    # Under a heading, such as "Staging" or "Rejected", the same words may say something else.
    claims = [entry for entry in standing if not entry.is_record and not entry.context]
    return min(claims, key=lambda entry: entry.unreviewed, default=None)


def upheld_among(same: Iterable[Entry]) -> bool:
    """Whether, of the entries that have one text, a person has approved one that still holds."""
    return any(entry.active and not entry.unreviewed and not entry.is_record for entry in same)


def withdrawn_among(same: Iterable[Entry]) -> Entry | None:
    """Of the entries that have one text, one that was corrected or forgotten, if none holds."""
    claims = [entry for entry in same if not entry.is_record]
    if any(entry.active for entry in claims):
        return None
    withdrawn = [entry for entry in claims if entry.is_withdrawn]
    return min(withdrawn, key=lambda entry: bool(entry.copy_of), default=None)


def makes_import_needless(same: Entry, *, curated: bool) -> bool:
    """Whether another tool's record is here already, in an entry that has its text.

    Unlike a new note, an import must not bring back what was put away. But a note under review
    does not stand in for something that a person has `curated` there.
    """
    return not same.is_record and (same.is_withdrawn or not same.is_note or not curated)


def _is_ordinary(word: str, before: str, is_shouted: bool) -> bool:
    """Whether its case says nothing. That of `-D`, `src/Foo`, `userId`, `PATH` and `10 Mb` does."""
    bare = word.lstrip("(\"'“«¿¡").rstrip(".,;:!?)\"'”»")
    parts = re.split(r"['-]", bare)
    if not all(part.isalpha() for part in parts):
        return False
    is_grammar = parts[0].lower() in STOP_WORDS or parts[0].lower() in ("always", "never")
    if before[-1:].isdigit() and len(bare) <= _LONGEST_UNIT:
        return is_grammar and len(bare) > 1
    if len(bare) == 1:
        return bare in "AI" or not bare.isascii()
    if all(part[1:] == part[1:].lower() for part in parts):
        return True
    return bare.isupper() and (is_shouted or (is_grammar and len(bare) > 2))  # NOT, but not US
