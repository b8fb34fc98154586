"""Whether a prompt sounds like a standing instruction, or like a correction of the agent.

This goes by kinds of sentence, never by subject. It is often wrong, so it is fit for a hint only.
It runs on every prompt, and compares phrases as plain text: patterns take longer to compile.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.history import small_talk
from recall_md.history.prompts import Intent, Prompt

_LONGEST_SENTENCE = 500  # characters; a longer one was pasted
_LONGEST_REMARK = 45  # words; a longer prompt describes a task, and is full of "should"
_LONGEST_MESSAGE = 200  # words; a longer prompt is a document, or holds one
_QUOTATION = r"`[^`]{0,300}`|\"[^\"]{0,300}\"|“[^”]{0,300}”"
_PAUSE = r"[,;:()!?—–]|\.\.| -+>? "
_AROUND_A_WORD = ".…*_'#-•"
_LOGGED = ("error:", "warning:", "warn:", "fatal:", "hint:", "info:", "npm warn", "npm err", "$ ")


class _Phrases:
    """Phrases with commas between them. In `we|i prefer`, either word will do."""

    def __init__(self, table: str) -> None:
        self._by_first_word: dict[str, list[list[str]]] = {}
        for phrase in table.split(","):
            first, *rest = phrase.split()
            for word in first.split("|"):
                self._by_first_word.setdefault(word, []).append(rest)

    def length_at(self, words: list[str], place: int) -> int:
        """How many words from `place` on make up the first phrase that fits; 0 if none does."""
        for rest in self._by_first_word.get(words[place], []):
            following = words[place + 1 : place + 1 + len(rest)]
            if len(following) == len(rest) and all(map(_is_one_of, following, rest)):
                return 1 + len(rest)
        return 0

    def open(self, words: list[str]) -> bool:
        return bool(words) and self.length_at(words, 0) > 0

    def are_in(self, words: list[str]) -> bool:
        return any(self.length_at(words, place) for place in range(len(words)))


def _is_one_of(word: str, choices: str) -> bool:
    return choices == "*" or word in choices.split("|")


_SPELLINGS = {
    "dont": "do not", "don't": "do not", "didnt": "did not", "didn't": "did not",
    "doesnt": "does not", "doesn't": "does not", "shouldnt": "should not",
    "shouldn't": "should not", "mustn't": "must not", "cant": "can not", "can't": "can not",
    "cannot": "can not", "isn't": "is not", "aren't": "are not", "haven't": "have not",
    "weren't": "were not", "should've": "should have", "lets": "let's", "i'd": "i would",
    "we'd": "we would", "i've": "i have", "we've": "we have", "you've": "you have",
    "you're": "you are", "we're": "we are", "that's": "that is", "thats": "that is",
    "it's": "it is", "u": "you", "pls": "please", "plz": "please",
}  # fmt: skip

# What may stand before the verb of an order, or the subject of a statement.
_LEAD_IN = _Phrases(
    """
    please|just|also|and|but|so|because|since|then|now|ok|okay|yes|yeah|yep|hmm|oh|well|hey,
    actually|btw|again|wait|maybe|claude|codex|here|generally|personally, i think|guess|feel,
    in general
    """
)
_POLITELY = _Phrases(
    """
    can|could|would|will you|we, let's, try to, i want|need you to, i would like you to,
    you|we need|have to, you|we should|must
    """
)
_JOINING = frozenset("and but so because since then".split())
_ASKING = _Phrases(
    """
    how|what|what's|when|where|which|who|why|is|are|does|did|was|were|should|shall|has|would|will,
    do|have you|we|i|they, do not you|we|i|they, can|could i|it|this|that
    """
)

# These count in a prompt of any length, and even in a question.
_FOR_GOOD = _Phrases(
    """
    from now|here on, going|moving forward, henceforth, next time you,
    in future you|always|never|do|please, as a rule, rule of thumb, at all times,
    under no circumstances, every|each|any time you, whenever|everytime|anytime you,
    from happening again, not|never happen|happens again, not|never do|repeat that|this again,
    in the future you|always|never|do|please|again, in|for all|every|any future,
    ground|golden|house|hard|standing|general rule|rules,
    our|my convention|conventions|rule|policy|preference|standard
    """
)
_REPROACH = _Phrases(
    """
    i|we told|asked you, i|we have|already|just told|asked you, i have already told|asked you,
    i already|just said, as|like i said, i said to|not|no|never|do|use,
    i keep telling|saying|asking, how many times do|have|must|did i, did not i say|tell|ask,
    did i not say|tell|ask, i did not ask|say|tell, i never asked|said,
    not what i asked|said|wanted, who told|asked you,
    you forgot|forget|missed|ignored|skipped|broke|violated|never|always,
    you have|just|still|again forgot|forgotten|missed|ignored|skipped|broke|broken,
    you are|were supposed, you are|were not supposed|allowed|following|using, you should have,
    you should not, why did|are|would|have you, why do you keep|always, why did|do|are|have not you,
    did you forget, why can|do not we, why not just
    """
)
_INSTRUCTION_FILE = _Phrases(
    """
    to|into|update|per|follow claude.md|agents.md,
    to|into|update|per|follow the|your|our claude.md|agents.md, this|that|it in claude.md|agents.md,
    claude.md|agents.md says|states, to|in|into|update your memory|instructions|rules
    """
)

# These open an order.
_EVER = ("always", "never")
_LASTING_ORDER = _Phrases(
    """
    always|never|avoid|prefer|remember|memorize|memorise|rule|reminder, do not, no more|need,
    keep|bear in mind, only ever|use, stick to|with, be sure, make sure to|you|we, ensure you|we,
    whenever, every|each|any time we|i, before|after you, next time, in future, in|for the future,
    for future reference, when|if you add|write|make|create|change|edit|commit|touch|work,
    when writing|naming|committing|reviewing
    """
)
_NOT_A_LASTING_ORDER = _Phrases(
    """
    never mind|seen|heard|saw, remember when|how|what|where|why, always failing|the,
    never shown|run|been|gets, always shown|been|gets,
    do not know|think|see|understand|get|worry|care|mind|have|remember|recall|bother,
    do not change|fix|do|edit|modify|implement|code anything
    """
)

# These open a statement.
_OF_THE_SPEAKER = _Phrases(
    """
    we always|never|prefer|use|follow|avoid|usually|normally|generally, we only use|support,
    i prefer|hate|dislike, i|we would prefer|rather, i|we strongly|really|generally|much prefer,
    i always|never want|use, i do not want|like|use, we|you must, we should not,
    we do not use|want|do|allow|commit|push|support|write|put|ever|need,
    we deliberately|intentionally|explicitly|agreed|decided, you keep, you did|have not,
    you still did|have not, you are still|again
    """
)
# These stand anywhere in one.
_NORM = _Phrases(
    """
    should|must always|never, should|must not ever, must not, not allowed, off limits, on purpose,
    by design, bad practice|habit|style, by convention, the convention|rule|policy is,
    in|for this|our repo|repository|project|codebase|team we|i|you|always|never|use|do
    """
)

# These count in a short remark only.
_OBJECTION = _Phrases(
    """
    rather than, should not|be, we|you should, we do not use|want, make sure, ensure, no need,
    and not, not just|only, not ok|okay|acceptable|good|great|ideal, bad idea, not a good idea,
    let's use|not|keep|stick, can|could we|you not, i do not think we|you, should use|go|live|only,
    must, that|this is wrong, each|every|all * should|needs|need, you need|have to,
    too verbose|wordy|complex|complicated, before|after every|each,
    before committing|pushing|merging
    """
)
_WHAT_THE_AGENT_DID = _Phrases("you used|added|changed|removed|deleted|tried|committed|pushed")
# The verbs of an order that may set one way against another.
_CHOOSING = frozenset("use try do put keep go run make write call rename switch fix".split())

# These take away.
_A_HARMLESS_NO = _Phrases(
    """
    no|nope problem|worries|thanks|thank|idea|luck|rush|change|changes|errors|error|such|issues,
    no|nope longer|still|same|nothing|one,
    no|nope that|this|it is fine|correct|ok|okay|all|good|right
    """
)
_EXPECTATION = _Phrases("should be fine|fixed|better|ok|okay|good|working|done|ready|able|enough")
_FOR_ONCE = _Phrases(
    """
    for now|today, this once|time, just once, for the moment, for the time being, yet, temporarily,
    right now, for this one|task|run
    """
)

_IN_OTHER_LANGUAGES = (
    *("a partir de ahora", "de ahora en adelante", "a partir de agora", "daqui em diante"),
    *("désormais", "dorénavant", "à partir de maintenant", "d'ora in poi"),
    *("ab jetzt", "ab sofort", "von nun an", "отныне", "впредь", "никогда не"),
    *("从现在开始", "以后都", "以后不要", "永远不要", "请记住", "今後は", "これからは", "앞으로는"),
)


def sounds_lasting(typed: str) -> bool:
    """`typed` is the person's own words, as `authors.typed` gives them.

    The longer a prompt is, the plainer it has to be.
    """
    prompt = Prompt(typed)
    if small_talk.is_a_choice(prompt.telling_words):  # "I prefer the second"
        return False
    texts = list(filter(_may_be_typed, prompt.sentences()))
    if len(prompt.words) > _LONGEST_MESSAGE:
        around_a_paste = texts[:2] + texts[-2:]
        return any(_Sentence(text).says_so() for text in around_a_paste)

    sentences = [_Sentence(text) for text in texts]
    if any(sentence.says_so() or sentence.lays_down() for sentence in sentences):
        return True
    if not sentences or len(prompt.words) > _LONGEST_REMARK:
        return False
    if prompt.intent() is not Intent.REQUEST:
        return False
    return sentences[0].puts_right() or any(sentence.objects() for sentence in sentences)


def _may_be_typed(sentence: str) -> bool:
    return 0 < len(sentence) <= _LONGEST_SENTENCE and not sentence.lower().startswith(_LOGGED)


class _Sentence:
    def __init__(self, text: str) -> None:
        self._text = re.sub(_QUOTATION, " <quoted> ", text.lower().replace("’", "'"))
        clauses = list(_clauses(self._text))
        self._words = [word for clause in clauses for word in clause]
        self._statements = list(self._stated(clauses))
        self._orders = [_without(clause, _LEAD_IN, _POLITELY) for clause in self._statements]

    def says_so(self) -> bool:
        """Whether it says that it is for good, or that the agent should have known."""
        if any(marker in self._text for marker in _IN_OTHER_LANGUAGES):
            return True
        if any(kind.are_in(self._words) for kind in (_FOR_GOOD, _REPROACH, _INSTRUCTION_FILE)):
            return True
        return any(_is_lasting(order) and order[0] in _EVER for order in self._orders)

    def lays_down(self) -> bool:
        """Whether it forbids something, or tells how things are done here."""
        if any(_is_lasting(order) for order in self._orders):
            return True
        return any(_OF_THE_SPEAKER.open(each) or _NORM.are_in(each) for each in self._statements)

    def objects(self) -> bool:
        """Whether it wants something another way."""
        for clause in self._statements:
            if _OBJECTION.are_in(clause) and not _EXPECTATION.are_in(clause):
                return True
            if _WHAT_THE_AGENT_DID.open(clause):
                return True
        chooses = any(order[0] in _CHOOSING for order in self._orders if order)
        return chooses and _sets_against(self._statements)

    def puts_right(self) -> bool:
        """Whether it opens as an answer to a mistake does: "No, …" or "Use …"."""
        if not self._statements or _A_HARMLESS_NO.open(self._words):
            return False
        return self._words[0] in ("no", "nope", "wrong", "use", "only", "keep")

    def _stated(self, clauses: list[list[str]]) -> Iterator[list[str]]:
        """Its clauses, less their lead-ins and any question. None, if it is meant for once."""
        if _FOR_ONCE.are_in(self._words) or self._text.endswith((", right?", ", or?", ", no?")):
            return
        for whole in clauses:
            clause = _without(whole, _LEAD_IN)
            if self._text.endswith("?") and _ASKING.open(clause):
                return
            if clause:
                yield clause


def _clauses(text: str) -> Iterator[list[str]]:
    for part in re.split(_PAUSE, text):
        clause: list[str] = []
        for word in part.split():
            word = word.strip(_AROUND_A_WORD)
            if word in _JOINING and clause:
                yield clause
                clause = []
            clause += _SPELLINGS.get(word, word).split()
        if clause:
            yield clause


def _without(clause: list[str], *openings: _Phrases) -> list[str]:
    place = 0
    while place < len(clause):
        length = max(opening.length_at(clause, place) for opening in openings)
        if not length:
            break
        place += length
    return clause[place:]


def _sets_against(clauses: list[list[str]]) -> bool:
    """As do "tabs instead", "tabs, not spaces" and "tabs not spaces", but not "it does not"."""
    for clause in clauses:
        if "instead" in clause or clause[0] == "not":
            return True
        if "use" in clause and ("not" in clause or "over" in clause):
            return True
    return False


def _is_lasting(order: list[str]) -> bool:
    if len(order) < 2 or _NOT_A_LASTING_ORDER.open(order):
        return False
    first, second = order[:2]
    if first in _EVER and _is_inflected(second):
        return False  # "it is computed but never used"
    if first in ("stop", "quit"):
        return second.endswith("ing")  # "stop asking", but not "stop the server"
    return _LASTING_ORDER.open(order)


def _is_inflected(verb: str) -> bool:
    return verb.endswith(("ed", "s")) and not verb.endswith(("eed", "embed", "ss", "us"))
