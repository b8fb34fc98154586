"""What a prompt holds: whether it asks for anything, and the rules that it lays down."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.english import STOP_WORDS

# Words that carry a conversation along without asking for anything new.
_FILLER = STOP_WORDS | set(
    """
    actually ahead alright awesome carry claude continue cool fine go good got great hello hey hi
    keep going lgtm like look looks next nice nope ok okay perfect proceed right sense makes sound
    sounds sure thank thanks think try want work works yeah yep yes need use make well really
    """.split()
)
_FILLER |= {
    f"{word}'{end}"
    for word in "i you we it that let there".split()
    for end in ("s", "ll", "d", "m", "re", "ve")
}
_FILLER |= {"", "don't", "can't", "didn't", "doesn't", "isn't", "won't"}

# A prompt with none of these is not worth the slower search for `_A_RULE`.
_RULE_WORDS = set(
    """
    always avoid cannot constraint don't dont ensure important instead keep leave must mustn't
    never no not only prefer remember rule shouldn't stay stop sure use without
    """.split()
)
_A_RULE = (
    r"(?i)\b(?:never|always|must(?:n't)?|avoid|make sure|ensure|prefer|shouldn't|should not|"
    r"(?:do not|don'?t)(?! (?:think|know|see|understand|like|mind|have|get)\b)|not allowed|"
    r"under no|without (?:chang|touch|add|break|us)ing|(?:has|have|needs?) to stay)\b"
    r"|^\W{0,5}(?:and |also,? |but |please )?(?:use|keep|only|no(?= )|leave|stop|stay|remember|"
    r"important|constraint|rule)\b"
)
_PASTED = ("    ", "\t", "E ", ">", "+", "#", "//")  # how a line of code or of a log starts
_PUNCTUATION = ".,;:!?()[]\"'`*\\"
_HOUSEKEEPING = ("/recall", "/compact", "/model")
_END_LENGTH = 3000  # of a long prompt, whose middle is pasted rather than typed


class Prompt:
    def __init__(self, typed: str) -> None:
        self.text = typed.replace("\\\n", "\n")  # how a new line is typed in some terminals
        start = self.text[:_END_LENGTH].lower().replace("’", "'")
        self.words = [word.strip(_PUNCTUATION) for word in start.split()]
        self.telling_words = [word for word in self.words if word not in _FILLER]

    def stands_alone(self) -> bool:
        """Whether it says enough to be understood without what came before it."""
        if len(self.telling_words) >= 2:
            return True
        return len(self.text) > 8 and not self.text.isascii()  # not every script has spaces

    def shortened(self) -> str:
        if len(self.text) <= 700:
            return self.text
        return f"{self.text[:500]} […] {self.text[-150:]}"

    def may_have_rules(self) -> bool:
        if len(self.text) > _END_LENGTH:  # `words` has only its start
            return True
        return bool(self.telling_words) and not _RULE_WORDS.isdisjoint(self.words)

    def sentences(self) -> Iterator[str]:
        """Those that were typed, not pasted."""
        text = self.text
        if len(text) >= 2 * _END_LENGTH:
            text = f"{text[:_END_LENGTH]}\n{text[-_END_LENGTH:]}"
        for part in outside_code(text):
            for line in part.split("\n"):
                if not line.startswith(_PASTED):
                    yield from re.split(r"(?<=[.!?])\s+", line.strip())


def is_housekeeping(typed: str) -> bool:
    """Whether it is a slash command that says nothing of the work."""
    if not typed.startswith("/"):
        return False
    return typed.startswith(_HOUSEKEEPING) or bool(re.fullmatch(r"/[\w:-]+", typed))


def is_a_rule(sentence: str) -> bool:
    if not 10 < len(sentence) <= 400 or sentence.endswith("?"):
        return False
    return bool(re.search(_A_RULE, sentence.replace("’", "'")))


def outside_code(text: str) -> list[str]:
    """The parts of `text` around its fenced blocks."""
    return text.split("```")[::2]
