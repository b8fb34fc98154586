"""What a prompt holds: whether it asks for anything, and the rules that it lays down."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from recall_md.history import small_talk
from recall_md.text.english import EVERYDAY_WORDS
from recall_md.text.words import FIRST_UNSPACED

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
# "It always fails" tells how things are, and "it must never fail" how they are to be.
_A_DESCRIPTION = (
    r"(?i)(?:it|this|that|which|while) "
    r"(?!.*(?:\b(?:must|should|has to|needs to|do not|don'?t)|\btime\b|[,:;] ))"
)
_PASTED = ("    ", "\t", "E ", "+", "#", "//")  # how a line of code or of a log starts
_PUNCTUATION = ".,;:!?()[]\"'`*\\-–—…~¡¿。，！？、👍🙏👌✅🎉🚀👋😊🙂"
_END_LENGTH = 3000  # of a long prompt, whose middle is pasted rather than typed
# The hosts' own slash commands, which say nothing of the work. Ours all start with `/recall`.
_HOUSEKEEPING = frozenset(
    """
    add-dir agents approvals clear compact config context cost doctor effort exit export fast help
    hooks ide login logout mcp memory model new permissions plugin quit rename resume rewind status
    statusline tasks theme usage
    """.split()
)

_ASKING = frozenset("how what what's whats when where which who why is are does did was".split())
_ASKING_FOR = ("can you", "can we", "could you", "could we", "would you", "will you", "please")
# Words with which a prompt leans on what came before, if it has one near its start.
_LEANING = frozenset(
    """
    also too again still instead but it it's its this that that's these those them they same
    yes yea yeah yep no nope hmm wait actually oops however otherwise
    """.split()
)
_TAKING_UP = frozenset(
    """
    analyze audit build create debug design fix implement investigate migrate optimize port refactor
    rewrite upgrade
    """.split()
)
_ORDERING = _TAKING_UP | frozenset(
    """
    add change check clean convert delete deploy document explain find improve move remove rename
    replace review run set speed test update write
    """.split()
)
# What a line starts with when it is quoted from the agent, a log or a compiler.
_QUOTED = r"(?i)[>+$❯{}\[-]|(?!bug|task|feat|todo|goal|next|new|now|fix|issue)(?:\S+ )?\S+: "
# A question with no other words than these offers nothing but what was already asked for.
_OF_ANY_OFFER = frozenset(
    """
    adjust adjustments apply approach change changes design fix fixes help implement implementation
    implementing plan questions tell write
    """.split()
)
_OFFERING = ("want me", "shall i", "should i", "like me", "shall we", "should we")
_REFINING = frozenset("adjust finish polish refine rerun retry revert tidy tweak undo".split())
_MOVING_ON = (
    r"(?:now|next|moving on|move on|on to|onto|switch(?:ing)? (?:gears|topics?))\b"
    r"(?! (?:it|its|it's|this|that|the|they|there|i (?:get|see))\b)"
)
_CHANGING_THE_SUBJECT = (
    r"\b(?:(?:new|next|different|separate|another) (?:task|topic|issue|feature|bug)|unrelated|"
    r"something (?:else|different))\b"
)


class Intent(Enum):
    REQUEST = auto()  # it asks for something, or tells of something, in words of its own
    GO_AHEAD = auto()  # "yes" or "no", "option 2", "continue"
    SMALL_TALK = auto()  # a greeting, thanks
    HOUSEKEEPING = auto()  # "commit and push", "merged", "/compact"


class Prompt:
    def __init__(self, typed: str) -> None:
        self.text = typed.replace("\\\n", "\n")  # how a new line is typed in some terminals
        start = self.text[:_END_LENGTH].lower().replace("’", "'")
        for pause in ("..", "，"):  # these often have no space after them
            start = start.replace(pause, " ")
        self.words = [word.strip(_PUNCTUATION) for word in start.split()] or [""]
        self.telling_words = [word for word in self.words if word not in small_talk.FILLER]
        self.slash_command = _slash_command(start)

    def intent(self) -> Intent:
        words, telling = self.words, self.telling_words
        if self.runs_our_command_or_the_hosts():
            return Intent.HOUSEKEEPING
        if self.slash_command:
            telling = self.slash_command.split("-")
        if small_talk.is_about_handing_in(telling):
            return Intent.HOUSEKEEPING
        if small_talk.is_going_on(words, telling) or small_talk.is_a_choice(telling):
            return Intent.GO_AHEAD
        if telling or small_talk.is_a_complaint(words):
            return Intent.REQUEST
        return Intent.GO_AHEAD if small_talk.is_yes_or_no(words) else Intent.SMALL_TALK

    def runs_our_command_or_the_hosts(self) -> bool:
        return self.slash_command in _HOUSEKEEPING or self.slash_command.startswith("recall")

    def stands_alone(self) -> bool:
        """Whether it says enough to be understood without what came before it."""
        return len(self.telling_words) >= 2 or self._is_unspaced() or bool(self.slash_command)

    @cached_property
    def subjects(self) -> set[str]:
        """Its first words that name something, and are not those of any request."""
        found = set()
        for word in self.telling_words[:40]:
            if len(word) > 2 and word not in EVERYDAY_WORDS and word[:-1] not in EVERYDAY_WORDS:
                found.add(word)
        if self._is_unspaced():
            found = {word[at : at + 4] for word in found for at in range(0, len(word), 4)}
        return found

    def is_a_question(self) -> bool:
        """Whether it wants an answer only. "Can you fix it?" wants more."""
        opening = " ".join(self.words[:40])
        if any(words in opening for words in _ASKING_FOR):
            return False
        if not _ORDERING.isdisjoint(self.words[:1]):
            return False
        if self.text.endswith(("?", "？")) or (len(self.words) < 20 and "? " in self.text):
            return not self._has_an_order_after_a_question()
        return self.words[0] in _ASKING and len(self.words) < 15 and "," not in self.text

    def is_an_order(self) -> bool:
        return not _ORDERING.isdisjoint(self.telling_words[:1]) and not self.is_a_question()

    def takes_something_up(self) -> bool:
        """Whether its verb is one that begins work, as "fix" is, and "rename" seldom is."""
        return self.is_an_order() and self.telling_words[0] in _TAKING_UP

    def refines(self) -> bool:
        """Whether its verb needs something that has just been made, as "polish" does."""
        return not _REFINING.isdisjoint(self.telling_words[:1])

    def is_chat(self) -> bool:
        """Whether it may be a quick question, or small talk in words that we do not know."""
        if len(self.words) <= 20 and self.is_a_question():
            return True
        if len(self.words) > 12 or not _ORDERING.isdisjoint(self.words):
            return False
        return not self.subjects or not small_talk.GREETINGS.isdisjoint(self.words[:3])

    def is_only_rules(self) -> bool:
        return self.may_have_rules() and all(map(is_a_rule, filter(None, self.sentences())))

    def leans_on_the_past(self) -> bool:
        """Whether its wording makes it a follow-up, as in "also quote the commas"."""
        if self.words[0] == "and" or self.words[-1] in ("too", "well", "instead", "again"):
            return True
        if re.match(_QUOTED, self.text[:80]):
            return True
        return not _LEANING.isdisjoint(self.words[:4])

    def moves_on(self) -> bool:
        """Whether it opens as "Now migrate…" does, perhaps after a word of thanks."""
        for place, word in enumerate(self.words[:8]):
            if re.match(_MOVING_ON, " ".join(self.words[place : place + 3])):
                return True
            if word not in small_talk.FILLER:
                break
        return False

    def changes_the_subject(self) -> bool:
        """Whether it says so."""
        return bool(re.search(_CHANGING_THE_SUBJECT, " ".join(self.words[:6])))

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
                if not line.startswith(_PASTED) and not line.lstrip().startswith(">"):
                    yield from re.split(r"(?<=[.!?])\s+", line.strip())

    def _has_an_order_after_a_question(self) -> bool:
        """As has "How are you? Add an export"."""
        next_words = self.text.rpartition("? ")[2].lower().split()[:1]
        return "? " in self.text and not _ORDERING.isdisjoint(next_words)

    def _is_unspaced(self) -> bool:
        """Not every script has spaces."""
        highest = max(filter(str.isalpha, self.text[:20]), default="")
        return len(self.text) > 8 and highest >= FIRST_UNSPACED


def _slash_command(text: str) -> str:
    """Its name, less any plugin's. A path may start with a slash too."""
    command = re.match(r"/(?:[\w-]+:)*([\w-]+)(?:\s|$)", text) if text.startswith("/") else None
    return command[1] if command else ""


def is_a_rule(sentence: str) -> bool:
    if not 10 < len(sentence) <= 400 or sentence.endswith("?"):
        return False
    sentence = sentence.replace("’", "'")
    return bool(re.search(_A_RULE, sentence)) and not re.match(_A_DESCRIPTION, sentence)


def outside_code(text: str) -> list[str]:
    """The parts of `text` around its fenced blocks."""
    return text.split("```")[::2]


def offers_work(question: str) -> bool:
    """Whether a "yes" to this question of the agent's asks for something new."""
    offer = Prompt(question)
    if not question or offer.intent() is not Intent.REQUEST:
        return False
    if any(words in question.lower() for words in _OFFERING):
        return not _OF_ANY_OFFER.issuperset(offer.telling_words)
    return len(offer.subjects - _OF_ANY_OFFER) >= 2
