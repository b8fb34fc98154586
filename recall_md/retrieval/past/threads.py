"""Where a discussion ended.

A prompt is most like the exchange that first raised its subject. But the first answer is often a
proposal that the person went on to turn down, and what was settled comes some turns later.
"""

from __future__ import annotations

import re

from recall_md.history.prompts import Intent, Prompt
from recall_md.index import outline
from recall_md.index.history import PLACE_MASK, HistoryIndex
from recall_md.index.outline import Part
from recall_md.retrieval import revisions
from recall_md.retrieval.past import talk
from recall_md.retrieval.past.talk import Talk

_LONGEST = 12  # exchanges
_SHARED = 0.15  # of a later exchange's telling words, with the one that raised the subject
_FEWEST_SHARED = 2
_MATCHED_AFTER_WORK = 0.5  # of the prompt's words that the first has
_OBJECTING = frozenset("no nope not don't wrong but wait hold actually".split())
_REFUSING = ("no", "nope", "wrong")
_PROPOSING = r"\b(?:i|we)(?:'d|'ll| would| will| can| could| should| suggest| recommend| propose)\b"


def conclusion(first: Talk, matched: tuple[str, ...], index: HistoryIndex) -> Talk:
    """The last exchange in which the person had a say on the subject of `first`.

    Once the agent has set to work the talk soon moves on, in much the same words. From then on
    it takes the `matched` words to show that the subject is still the same.
    """
    subjects = revisions.subjects(first.text)
    wanted = revisions.subjects(" ".join(matched))
    last = previous = first
    is_a_discussion = True
    for start in _following(first, index):
        later = talk.read(index, start)
        if not later:
            continue
        prompt = Prompt(later.typed)
        theirs = revisions.subjects(later.text)
        shared = len(theirs & subjects)
        is_on_it = shared >= max(_FEWEST_SHARED, _SHARED * min(len(theirs), len(subjects)))
        if prompt.changes_the_subject() or (prompt.takes_something_up() and not is_on_it):
            break

        sets_to_work = later.has_work and prompt.intent() is Intent.GO_AHEAD
        if previous.has_work or (sets_to_work and previous is not first):
            is_a_discussion = False
        if is_a_discussion:
            # What answers a question need have few of its words.
            is_on_it |= shared > 0 and previous is last and _ends_with_a_question(last)
        elif previous is not last or not _objects(prompt):
            is_on_it &= len(theirs & wanted) >= _MATCHED_AFTER_WORK * len(wanted)
        is_a_verdict = previous is last and _is_a_verdict_on(last, later, prompt)
        if is_a_verdict or (is_on_it and _has_a_say(later, prompt)):
            last = later
        previous = later
    return last


def is_terse(reply: Talk, matched: tuple[str, ...]) -> bool:
    """Whether it would not be known, by itself, to be about those words."""
    return revisions.subjects(reply.text).isdisjoint(revisions.subjects(" ".join(matched)))


def adds_to(first: Talk, last: Talk) -> bool:
    """Whether `last` only follows `first` up, so that the answer may be in either."""
    return last.start == first.end and not _objects(Prompt(last.typed))


def _is_a_verdict_on(before: Talk, later: Talk, prompt: Prompt) -> bool:
    """What the person says straight after a proposal settles it, in however few of its words."""
    if not later.typed or prompt.intent() is not Intent.REQUEST or prompt.is_a_question():
        return False
    if prompt.words[0] in _REFUSING:
        return True
    if before.has_work or prompt.moves_on() or prompt.is_an_order():
        return False
    proposal = before.answers[-1].text.lower().replace("’", "'") if before.answers else ""
    return _ends_with_a_question(before) or bool(re.search(_PROPOSING, proposal))


def _objects(prompt: Prompt) -> bool:
    return prompt.words[0] in _OBJECTING or revisions.announces_a_change(prompt.text)


def _has_a_say(later: Talk, prompt: Prompt) -> bool:
    """Questions and further orders leave what was said before standing."""
    if not later.typed or prompt.intent() in (Intent.HOUSEKEEPING, Intent.SMALL_TALK):
        return False
    if revisions.announces_a_change(later.typed):
        return True
    is_an_aside = prompt.is_a_question() or prompt.is_an_order() or prompt.moves_on()
    return bool(later.answers) and not is_an_aside


def _ends_with_a_question(exchange: Talk) -> bool:
    return bool(exchange.answers) and exchange.answers[-1].text.endswith("?")


def _following(first: Talk, index: HistoryIndex) -> list[int]:
    shape = index.outline_of(first.session)
    place = first.start & PLACE_MASK
    first_row = first.start - place
    starts: list[int] = []
    while len(starts) < _LONGEST and (place := outline.exchange_end(shape, place)) < len(shape):
        if shape[place] == Part.PROMPT:
            starts.append(first_row + place)
    return starts
