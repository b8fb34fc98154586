"""What the shell makes of a word before a program gets it, as far as the line itself tells."""

from __future__ import annotations

import re
from collections.abc import Callable

from recall_md.text.shell_paths import Pattern, Unknown
from recall_md.text.shell_syntax import Piece, Word

_MOST_ALTERNATIVES = 256  # from the braces of one word
_LONGEST_WITH_BRACES = 1000
_WILDCARDS = "*?["
_SPECIAL = frozenset(_WILDCARDS + "{")

# The values of an expansion such as `$name`; None if the line does not tell.
Values = Callable[[str], list[str] | None]


def expand(word: Word, values: Values) -> list[str]:
    """The arguments that `word` becomes. What cannot be known stays as it was typed."""
    first = word[0] if len(word) == 1 else None
    if first and not first.expands and _SPECIAL.isdisjoint(first.text):
        return [first.text]  # as most words are
    return [text for pieces in _alternatives(word) for text in _fields(pieces, values)]


def joined(word: Word, values: Values) -> str:
    """`word` where the shell does not split it: in an assignment or a heredoc."""
    fields = _fields([piece._replace(quoted=True) for piece in word], values)
    return fields[0] if len(fields) == 1 else " ".join(fields)


def _literally(text: str) -> str:
    """A glob that matches only `text`."""
    return text.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]")


class _Field:
    """An argument in the making."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.globs: list[str] = []
        self.is_empty = True
        self.is_wild = False
        self.is_unknown = False

    def add(self, text: str, *, quoted: bool) -> None:
        self.is_unknown |= self.is_empty and isinstance(text, Unknown)
        self.is_empty &= not text
        self.texts.append(text)
        if isinstance(text, Pattern):  # a loop's variable, which stands for each of its files
            self.is_wild = True
            self.globs.append(text.glob)
        elif not quoted and any(wildcard in text for wildcard in _WILDCARDS):
            self.is_wild = True
            self.globs.append(text)
        else:
            self.globs.append(_literally(text))

    def finished(self) -> str:
        text = "".join(self.texts)
        if self.is_unknown and text == self.texts[-1]:
            return self.texts[-1]  # which may know what prints it
        if self.is_unknown:
            return Unknown(text)
        if not self.is_wild:
            return text
        pattern = Pattern(text)
        pattern.glob = "".join(self.globs)
        return pattern


def _fields(word: Word, values: Values) -> list[str]:
    fields = [_Field()]
    for piece in word:
        if not piece.expands:
            fields[-1].add(piece.text, quoted=piece.quoted)
            continue
        known = values(piece.text)
        if known is None:
            fields[-1].add(Unknown(piece.text), quoted=True)
            continue
        for number, text in enumerate(known if piece.quoted else _split(known)):
            if number:
                fields.append(_Field())
            fields[-1].add(text, quoted=piece.quoted)
    return [field.finished() for field in fields if field.texts]


def _split(values: list[str]) -> list[str]:
    words: list[str] = []
    for value in values:
        words += [value] if isinstance(value, Pattern | Unknown) else value.split()
    return words


def _alternatives(word: Word) -> list[Word]:
    """`a{b,c}` is `ab` and `ac`."""
    if not any(map(_has_braces, word)) or sum(len(p.text) for p in word) > _LONGEST_WITH_BRACES:
        return [word]
    words: list[Word] = [[]]
    for piece in word:
        choices = map(Piece, _unbraced(piece.text)) if _has_braces(piece) else [piece]
        words = [[*start, choice] for choice in choices for start in words][:_MOST_ALTERNATIVES]
    return words


def _has_braces(piece: Piece) -> bool:
    return not piece.quoted and not piece.expands and "{" in piece.text and "," in piece.text


def _unbraced(text: str) -> list[str]:
    done: list[str] = []
    waiting = [text]
    while waiting and len(done) < _MOST_ALTERNATIVES:
        text = waiting.pop()
        if braces := re.search(r"\{([^{},]*+,[^{}]*+)\}", text):
            before, after = text[: braces.start()], text[braces.end() :]
            waiting += [before + choice + after for choice in reversed(braces[1].split(","))]
        else:
            done.append(text)
    return list(dict.fromkeys(done))
