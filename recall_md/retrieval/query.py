"""A question as terms to look for. Nothing that a user types reaches FTS5 as syntax."""

from __future__ import annotations

import re
from itertools import pairwise

from recall_md.text import english, words
from recall_md.typed import NamedTuple

MAX_TERMS = 40  # of the question's own words
_MAX_WITH_BONUSES = 3 * MAX_TERMS
_MAX_PARTS = 12  # of one identifier
_MAX_WORDS_BETWEEN = 2  # stop words inside a pair, as in "size of the pool"

# The weights of bonus terms, where a word of the question has 1.
_PART_WEIGHT = 0.5  # one part of an identifier
_PAIR_WEIGHT = 0.35  # two of the question's words side by side
_KINDRED_WEIGHT = 0.5  # a word that may mean the same

# How well a phrase stands for a word.
_EXACT_FIT = 1.0
_OTHER_FORM_FIT = 0.8  # "db" for "database", "wrote" for "write"

_WORD = r"[^\W_]+"
_CHUNK = rf"{_WORD}(?:[_./:@'-]{{1,3}}{_WORD})*"  # a word, or several joined as in `api/user_id`
_POSSESSIVE = r"'s\b"


class Term(NamedTuple):
    """One thing to look for, which any of several phrases may stand for."""

    word: str
    phrases: dict[str, float]  # FTS5 phrases, and how well each stands for the word
    weight: float = 1.0
    bonus: bool = False  # it adds to a match, but a text without it is still a full match

    @property
    def match(self) -> str:
        """The FTS5 expression for any of the phrases."""
        return "(" + " OR ".join(self.phrases) + ")"


def phrase(text: str) -> str:
    """The words of `text` as an FTS5 phrase. Punctuation is dropped, so none can be syntax."""
    return '"' + " ".join(re.findall(_WORD, text.lower())) + '"'


def parse(text: str) -> list[Term]:
    """The terms of `text`. Stop words count only when there is nothing else."""
    chunks = _chunks(text)
    places = _telling_places(chunks)[:MAX_TERMS]
    terms: dict[str, Term] = {}
    for place in places:
        for term in _terms_of(chunks[place]):
            # A word of the question replaces the same word as a mere part of an identifier.
            if term.word not in terms or terms[term.word].bonus:
                terms[term.word] = term
    for first, second in pairwise(places):
        words_between = second - first - 1
        if words_between <= _MAX_WORDS_BETWEEN:
            pair = _pair_term(chunks[first : second + 1])
            terms.setdefault(pair.word, pair)
    return list(terms.values())[:_MAX_WITH_BONUSES]


def kindred(term: Term) -> Term:
    """A weaker term for the words that may mean the same as `term`."""
    phrases = _exactly(*english.kindred(term.word))
    return Term(term.word, phrases, term.weight * _KINDRED_WEIGHT, bonus=True)


def _chunks(text: str) -> list[str]:
    """The words and identifiers of `text`, in their own case."""
    if not text.isascii():
        text = _set_off_unspaced(words.normal(text))
    text = words.spell_symbols(text)
    text = re.sub(_POSSESSIVE, "", text)
    return re.findall(_CHUNK, text)


def _set_off_unspaced(text: str) -> str:
    """`text` with spaces around each run of a script that has none of its own."""
    if max(text) < words.FIRST_UNSPACED:
        return text  # spare the time to compile the pattern
    return re.sub(f"[{words.UNSPACED}]+", r" \g<0> ", text)


def _telling_places(chunks: list[str]) -> list[int]:
    """The places of the chunks that are no stop words, or all places if there are none such."""
    telling = [place for place, chunk in enumerate(chunks) if not _is_stop_word(chunk)]
    return telling or list(range(len(chunks)))


def _is_stop_word(chunk: str) -> bool:
    return all(part in english.STOP_WORDS for part in chunk.lower().split("'"))


def _terms_of(chunk: str) -> list[Term]:
    if not chunk.isascii() and re.match(f"[{words.UNSPACED}]", chunk):
        return _unspaced_terms(chunk)
    parts = re.findall(_WORD, words.split_humps(chunk).lower())
    if len(parts) == 1:
        return [_word_term(chunk.lower())]
    return _identifier_terms(chunk.lower(), parts)


def _word_term(word: str) -> Term:
    phrases = _exactly(word)
    for form in english.other_forms(word):
        phrases[phrase(form)] = _OTHER_FORM_FIT
    return Term(word, phrases)


def _identifier_terms(identifier: str, parts: list[str]) -> list[Term]:
    """The whole, however its parts are joined, and a bonus for each part that says something."""
    terms = [Term(identifier, _exactly(" ".join(parts), "".join(parts), identifier))]
    for part in parts[:_MAX_PARTS]:
        if part not in english.STOP_WORDS and not part.isdigit():
            terms.append(_word_term(part)._replace(weight=_PART_WEIGHT, bonus=True))
    return terms


def _unspaced_terms(run: str) -> list[Term]:
    """The index holds such a run as pairs of characters: each pair, and a bonus for the whole."""
    if len(run) == 1:
        starts_with_it = f'"{run}" *'
        return [Term(run, {starts_with_it: _EXACT_FIT})]
    pairs = words.pairs(run)
    terms = [Term(pair, _exactly(pair)) for pair in pairs]
    if len(pairs) > 1:
        terms.append(Term(run, _exactly(" ".join(pairs)), bonus=True))
    return terms


def _pair_term(chunks: list[str]) -> Term:
    """A bonus for two words as the question has them, with any stop words between."""
    text = " ".join(words.split_humps(chunk) for chunk in chunks).lower()
    spellings = [text]
    if len(chunks) == 2:
        spellings.append(text.replace(" ", ""))  # "time zone" may be written "timezone"
    return Term(text, _exactly(*spellings), _PAIR_WEIGHT, bonus=True)


def _exactly(*spellings: str) -> dict[str, float]:
    """Phrases that each stand fully for a word."""
    return {phrase(spelling): _EXACT_FIT for spelling in spellings}
