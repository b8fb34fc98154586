"""The sentences that a person, or a script, sends again and again whatever the task."""

from __future__ import annotations

from recall_md.history.prompts import Prompt
from recall_md.retrieval.past.talk import Talk

_FEWEST_WORDS = 4
_SHORT = 200  # characters


def without(prompt: str, earlier: list[Talk]) -> str:
    """`prompt` less the sentences that the prompts of `earlier` have word for word.

    A question that comes again wants its answer again, and so may a short prompt the second time.
    """
    asked = Prompt(prompt)
    if asked.is_a_question():
        return prompt
    sent = [(talk.session, _plain(talk.typed)) for talk in earlier]
    rest = prompt
    sessions: set[int] = set()
    for sentence in asked.sentences():
        plain = _plain(sentence)
        having_it = {session for session, text in sent if plain in text}
        if having_it and len(plain.split()) >= _FEWEST_WORDS:
            sessions |= having_it
            rest = rest.replace(sentence, "")

    is_a_second_time = len(sessions) == 1 and not Prompt(rest).subjects
    return prompt if is_a_second_time and len(prompt) <= _SHORT else rest


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
