"""Taking a text out of the name of a file, a folder, a register or a key."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePosixPath

from recall_md.model.entry import REGISTERS
from recall_md.store import inventory
from recall_md.store.inventory import Root
from recall_md.text.english import STOP_WORDS
from recall_md.text.phrase import SHORTEST, Phrase
from recall_md.text.prose import ERASED

MARK = ERASED.strip("[]")

_LAYOUT = {"registers"}
for _kept in inventory.below(Root.LOCAL):
    _LAYOUT.update(PurePosixPath(_kept.name.lower()).parts)


def is_in_the_layout(name: str) -> bool:
    """Whether this is what we call a folder or a page, such as `daily`."""
    return name.lower() in _LAYOUT


def is_ours(name: str) -> bool:
    return is_in_the_layout(name) or name.lower() in REGISTERS


def erase(name: str, phrase: Phrase) -> str:
    """`name` without `phrase`, whatever it has there for spaces, punctuation and accents."""
    erased = composed = unicodedata.normalize("NFC", name)
    for spelling in _spellings(phrase.text):
        erased = spelling.erase(erased, ours=MARK, mark=MARK)
    return name if erased == composed else erased


def erase_in_folder(folder: PurePosixPath, phrase: Phrase) -> PurePosixPath:
    return PurePosixPath(*(part if is_ours(part) else erase(part, phrase) for part in folder.parts))


def erase_cut_end(slug: str, phrase: Phrase) -> str:
    """`slug`, which was cut short, less an end that is the start of `phrase`."""
    whole = "-".join(_in_ascii(phrase.text))
    for length in range(min(len(whole), len(slug)), SHORTEST - 1, -1):
        start = whole[:length]
        if f"-{slug}".endswith(f"-{start}") and start not in STOP_WORDS:
            return slug.removesuffix(start) + MARK
    return slug


def unused(wanted: PurePosixPath, is_taken: Callable[[PurePosixPath], bool]) -> PurePosixPath:
    name = wanted
    count = 1
    while is_taken(name):
        count += 1
        name = wanted.with_stem(f"{wanted.stem}-{count}")
    return name


@lru_cache(maxsize=16)
def _spellings(text: str) -> list[Phrase]:
    as_typed = re.findall(r"[^\W_]+", text.lower())
    found = []
    for words in dict.fromkeys([tuple(as_typed), tuple(_in_ascii(text))]):
        letters = len("".join(words))
        # Of a text in another script, ASCII may leave too little to know it by.
        if letters >= SHORTEST and 2 * letters >= len("".join(as_typed)):
            found.append(Phrase(" ".join(words), pattern=r"[\W_]*".join(words)))
    return found or [Phrase(text)]


def _in_ascii(text: str) -> list[str]:
    """The words of `text` as the name of an entry file has them."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", plain)
