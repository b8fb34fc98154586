"""Text as the indexes see it. SQLite folds case and accents and stems; we prepare the rest."""

from __future__ import annotations

import re
from functools import cache

from recall_md.text.english import STOP_WORDS

TOKENIZER = "porter unicode61 remove_diacritics 2"
# Scripts that put no spaces between words: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_HUMP = r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_NEGATIONS = {"not", "no", "never", "t", "without", "avoid", "than", "instead", "over"}
_SYMBOLS = {"++": "plusplus", "#": "sharp"}


def prepare(text: str) -> str:
    """`text` with identifiers split (and kept whole at the end), and unspaced scripts in pairs."""
    if not text.isascii():
        text = _pair_up(normal(text))
    if "++" in text or "#" in text:
        text = spell_symbols(text)
    # This runs over the whole history, so a quick search comes before the careful one.
    if not (humped := _humped(text)):
        return text
    for word in sorted(humped, key=len, reverse=True)[:200]:
        text = text.replace(word, split_humps(word))
    return " ".join([text, *humped])


def normal(text: str) -> str:
    import unicodedata

    # In pieces, as sorting one long run of accents takes quadratic time.
    pieces = re.findall(r"(?s).{1,500}\S{0,500}", text) if len(text) > 1000 else [text]
    text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    return text.replace("ß", "ss").replace("’", "'")


def unaccented(text: str) -> str:
    """`text` in lower case and without accents, each character where it was."""
    if text.isascii():
        return text.lower()
    import unicodedata

    return "".join(unicodedata.normalize("NFD", char)[0].lower()[0] for char in text)


def spell_symbols(text: str) -> str:
    """`C++` as a word of its own, which the tokenizer would otherwise reduce to `c`."""
    return re.sub(r"(?i)\b([cfg])(\+\+|#)(?![a-z])", lambda m: f"{m[1]}{_SYMBOLS[m[2]]} ", text)


def split_humps(word: str) -> str:
    """`maxRetryCount` as `max Retry Count`."""
    return word if word.islower() or word.istitle() else re.sub(_HUMP, " ", word)


def pairs(run: str) -> list[str]:
    """Every two neighbouring characters: most Chinese words have two."""
    return [run[n : n + 2] for n in range(len(run) - 1)] or [run]


def tokens(text: str) -> list[str]:
    """The lower-case words of `text`, prepared as for the index."""
    return re.findall(r"[^\W_]+", prepare(text).lower())


def subjects(text: str) -> set[str]:
    """The words that say what `text` is about, roughly stemmed."""
    return {root(word) for word in tokens(text) if word not in STOP_WORDS}


@cache
def root(word: str) -> str:
    """A light stem, for comparing two texts where no index is at hand."""
    for ending in ("ing", "ies", "ied", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and word.isalpha():
            word = word.removesuffix(ending)
            break
    return word[:-1] if word[-2:] == word[-1] * 2 and word.isalpha() and len(word) > 3 else word


def negated(text: str) -> set[str]:
    """The subject words that closely follow a "not" or a "rather than" in their clause."""
    found = set()
    for clause in map(tokens, re.split(r"[.,;:]\s", text)):
        for place in (n for n, word in enumerate(clause) if word in _NEGATIONS):
            found |= {root(w) for w in clause[place + 1 : place + 4] if w not in STOP_WORDS}
    return found


def overlap(first: set[str], second: set[str]) -> float:
    """The share of their words that two texts have in common."""
    return len(first & second) / (len(first | second) or 1)


def _humped(text: str) -> list[str]:
    if not re.search(r"[A-Z](?<=[A-Za-z0-9].)", text):  # no capital inside a word
        return []
    candidates = dict.fromkeys(w for w in text.split() if not (w.islower() or w.istitle()))
    found = re.findall(r"[A-Za-z0-9]+", " ".join(candidates))
    return [w for w in dict.fromkeys(found) if len(w) < 60 and split_humps(w) != w]


def _pair_up(text: str) -> str:
    if max(text) < "\u0e00" or not re.search("[\u0e00-\u0e7f]|[^\0-\u303f]", text):
        return text  # compiling the full pattern takes longer than a hook may
    return re.sub(f"[{UNSPACED}]+", lambda m: f" {' '.join(pairs(m[0]))} {m[0][-1]} ", text)
