"""Text as the indexes see it. SQLite folds case and accents and stems; we prepare the rest."""

from __future__ import annotations

import re
from functools import cache

from recall_md.text.english import NEGATIONS, STOP_WORDS

TOKENIZER = "porter unicode61 remove_diacritics 2"
# Scripts that put no spaces between words: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
FIRST_UNSPACED = "\u0e00"
_MAYBE_UNSPACED = "[\u0e00-\u0e7f]|[^\0-\u303f]"  # Thai, or anything from kana upwards

_HUMP = (
    r"(?<=[a-z0-9])(?=[A-Z][a-z])"  # utf8|Decoder
    r"|(?<=[a-z])(?=[A-Z])"  # user|ID
    r"|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # HTTP|Server, but not URLs
)
_CAPITAL_INSIDE_A_WORD = r"[A-Z](?<=[A-Za-z0-9].)"
_MAX_IDENTIFIERS = 200  # to split in one text, as each costs a pass over it
_MAX_IDENTIFIER_LENGTH = 59

_LANGUAGE_WITH_A_SYMBOL = r"(?i)\b(?P<letter>[cfg])(?P<symbol>\+\+|#)(?![a-z])"
_SYMBOLS = {"++": "plusplus", "#": "sharp"}

_ENDINGS = ("ing", "ies", "ied", "ed", "es", "s", "e", "y")
_SHORTEST_ROOT = 3

_NEGATION_REACH = 3  # words


def prepare(text: str) -> str:
    """`text` with identifiers split (and kept whole at the end), and unspaced scripts in pairs."""
    # This runs over the whole history, so each step has a quick test before the careful work.
    if not text.isascii():
        text = _pair_up(normal(text))
    if "++" in text or "#" in text:
        text = spell_symbols(text)
    identifiers = _humped_words(text)
    if not identifiers:
        return text
    longest_first = sorted(identifiers, key=len, reverse=True)  # one may hold another
    for word in longest_first[:_MAX_IDENTIFIERS]:
        text = text.replace(word, split_humps(word))
    return " ".join([text, *identifiers])


def normal(text: str) -> str:
    """`text` with one spelling for what Unicode can write in several ways."""
    import unicodedata

    pieces = [text]
    if len(text) > 1000:  # sorting one long run of accents takes quadratic time
        pieces = re.findall(r"(?s).{1,500}\S{0,500}", text)
    text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    return text.replace("ß", "ss").replace("’", "'")


def composed(text: str) -> str:
    """`text` with one spelling of each accent and apostrophe. Unlike `normal`, `10²` stays."""
    if text.isascii():
        return text
    import unicodedata

    pieces = re.findall(r"(?s).{1,500}\S{0,500}", text)  # as in `normal`
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces).replace("’", "'")


def unaccented(text: str) -> str:
    """`text` in lower case and without accents, each character where it was."""
    if text.isascii():
        return text.lower()
    import unicodedata

    def bare(match: re.Match[str]) -> str:
        return unicodedata.normalize("NFD", match[0])[0].lower()[0]  # accents follow the letter

    return re.sub(r"[^\0-\x7f]", bare, text).lower()


def spell_symbols(text: str) -> str:
    """`C++` as a word of its own, which the tokenizer would otherwise reduce to `c`."""
    return re.sub(_LANGUAGE_WITH_A_SYMBOL, _spell_language, text)


def _spell_language(match: re.Match[str]) -> str:
    return match["letter"] + _SYMBOLS[match["symbol"]] + " "


def split_humps(word: str) -> str:
    """`maxRetryCount` as `max Retry Count`."""
    if word.islower() or word.istitle():
        return word
    return re.sub(_HUMP, " ", word)


def pairs(run: str) -> list[str]:
    """Every two neighbouring characters: most Chinese words have two."""
    if len(run) < 2:
        return [run]
    return [run[n : n + 2] for n in range(len(run) - 1)]


def tokens(text: str) -> list[str]:
    """The lower-case words of `text`, prepared as for the index."""
    return re.findall(r"[^\W_]+", prepare(text).lower())


def subjects(text: str) -> set[str]:
    """The words that say what `text` is about, roughly stemmed."""
    return {root(word) for word in tokens(text) if word not in STOP_WORDS}


@cache
def root(word: str) -> str:
    """A light stem, for comparing two texts where no index is at hand."""
    if not word.isalpha():
        return word
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT:
            word = word.removesuffix(ending)
            break
    if len(word) > _SHORTEST_ROOT and word[-1] == word[-2]:  # as "running" leaves "runn"
        return word[:-1]
    return word


def negated(text: str) -> set[str]:
    """The subject words that closely follow a "not" or a "rather than" in their clause."""
    following = []
    for clause in re.split(r"[.,;:]\s", text):
        words = tokens(clause)
        for place, word in enumerate(words):
            if word in NEGATIONS:
                following += words[place + 1 : place + 1 + _NEGATION_REACH]
    return {root(word) for word in following if word not in STOP_WORDS}


def overlap(first: set[str], second: set[str]) -> float:
    """The share of their words that two texts have in common."""
    if not first and not second:
        return 0.0
    return len(first & second) / len(first | second)


def _humped_words(text: str) -> list[str]:
    """The words of `text` that `split_humps` would split, each once."""
    if not re.search(_CAPITAL_INSIDE_A_WORD, text):
        return []
    oddly_cased = [chunk for chunk in text.split() if not (chunk.islower() or chunk.istitle())]
    candidates = re.findall(r"[A-Za-z0-9]+", " ".join(dict.fromkeys(oddly_cased)))
    humped = []
    for word in dict.fromkeys(candidates):
        if len(word) <= _MAX_IDENTIFIER_LENGTH and split_humps(word) != word:
            humped.append(word)
    return humped


def _pair_up(text: str) -> str:
    """`text` with each run of an unspaced script written as its pairs."""
    if max(text) < FIRST_UNSPACED or not re.search(_MAYBE_UNSPACED, text):
        return text  # compiling the full pattern takes longer than a hook may
    return re.sub(f"[{UNSPACED}]+", _spell_pairs, text)


def _spell_pairs(match: re.Match[str]) -> str:
    # One character is looked for as the start of a word, and the last one starts no pair.
    run = match[0]
    return f" {' '.join(pairs(run))} {run[-1]} "
