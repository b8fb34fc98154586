"""What to quote of each hit. The first few get room for a whole answer."""

from __future__ import annotations

import re
from collections import Counter

from recall_md.model.hit import Hit
from recall_md.model.message import MessageKind
from recall_md.retrieval import snippet
from recall_md.text import words
from recall_md.typed import NamedTuple

_LENGTHS = (1000, 500, 400)  # of the first hits in history; the others get a snippet's length
_PROMPT = 140
_CONVERSATION = (
    *(MessageKind.USER, MessageKind.ASSISTANT, MessageKind.PLAN),
    *(MessageKind.SUBAGENT, MessageKind.TEAMMATE, MessageKind.SUMMARY),
)

# What a sentence is worth, where a word of five letters that only it has is worth 1.
_ANY = 0.1
_OPENING = 0.5
_FOLLOWING = 0.6  # of the sentence before, since an answer follows the words of its question
_PRECEDING = 0.2  # of the sentence after
_CODE = 0.4  # a factor, as is the next
_SMALL_TALK = 0.2

_LOOKED_AT = 4000  # characters of one text
_FENCE = r"(?m)^[ \t]*```[\w+-]*[ \t]*$"
_SENTENCE_END = r"(?<=[^\d\s][.!?]) +(?=[A-Z`*])|\n"
_LAYOUT = r"(?m)^#{1,6} |^[ |:=-]{3,}$|[─━═]{3,}"
_BOLD = r"\*\*(?=[\w`\"\[])([^*\n]{1,200})(?<=\S)\*\*"
_ANNOUNCEMENT = r"(?i)(?:(?:now|first|next),? )?(?:let me|let's|i'll|i will)\b"


class _Sentence(NamedTuple):
    text: str
    weight: float


def quoted(hits: list[Hit], wanted: list[str]) -> list[Hit]:
    """`hits` with their snippets, in which the `wanted` words are looked for."""
    lengths = iter(_LENGTHS)
    found = []
    for hit in hits:
        if hit.session and hit.kind != MessageKind.TITLE:
            found.append(_quoted_exchange(hit, wanted, next(lengths, snippet.LENGTH)))
        else:
            found.append(hit._replace(snippet=snippet.snippet(hit.text, wanted)))
    return found


def with_opening_quoted(hit: Hit, wanted: list[str]) -> Hit:
    if not hit.opening:
        return hit
    text = hit.opening.text
    if hit.opening.kind == MessageKind.PLAN:
        text = text.partition("\n")[0].lstrip("# ")  # its title
    return hit._replace(
        opening=hit.opening._replace(snippet=snippet.snippet(text, wanted, _PROMPT))
    )


def _quoted_exchange(hit: Hit, wanted: list[str], length: int) -> Hit:
    answer = hit.answer
    room = max(length // 2, snippet.LENGTH) if answer else length
    if hit.kind in _CONVERSATION:
        own = passage(hit.text, wanted, room, by_agent=hit.kind != MessageKind.USER)
    else:
        own = snippet.snippet(hit.text, wanted, room)

    room = length - len(own)
    if hit.kind == MessageKind.USER or hit.twin:
        room = max(room, _PROMPT)
    if answer and room >= _PROMPT:
        answer = answer._replace(snippet=passage(answer.text, wanted, room, by_agent=True))
    else:
        answer = None
    return with_opening_quoted(hit._replace(snippet=own, answer=answer), wanted)


def passage(text: str, wanted: list[str], length: int, *, by_agent: bool) -> str:
    """The sentences that best answer to the `wanted` words, in order. `…` marks a gap."""
    sentences = _sentences(text[:_LOOKED_AT], by_agent=by_agent)
    worths = _worths(sentences, wanted)
    chosen: list[int] = []
    room = length
    for place in sorted(range(len(sentences)), key=lambda place: -worths[place]):
        size = len(sentences[place].text)
        if size <= room:
            chosen.append(place)
            room -= size + len(" …")
        elif not chosen:
            return snippet.snippet(sentences[place].text, wanted, length)

    shown = []
    for place in sorted(chosen):
        follows_a_gap = place > 0 and place - 1 not in chosen
        shown.append(f"…{sentences[place].text}" if follows_a_gap else sentences[place].text)
    if chosen and len(sentences) - 1 not in chosen:
        shown.append("…")
    return " ".join(shown) or snippet.snippet(text, wanted, length)


def _sentences(text: str, *, by_agent: bool) -> list[_Sentence]:
    found = []
    for number, block in enumerate(re.split(_FENCE, text)):
        is_code = number % 2 == 1
        if by_agent and not is_code:  # it writes markdown, whose layout is lost on one line
            block = re.sub(_BOLD, r"\1", re.sub(_LAYOUT, "", block))
        for written in re.split(_SENTENCE_END, block):
            sentence = " ".join(written.split())
            weight = _CODE if is_code else 1
            if by_agent and (re.match(_ANNOUNCEMENT, sentence) or sentence.endswith("?")):
                weight = _SMALL_TALK
            if sentence.strip("`"):
                found.append(_Sentence(sentence, weight))
    return found


def _worths(sentences: list[_Sentence], wanted: list[str]) -> list[float]:
    roots = sorted({words.root(words.unaccented(word)) for word in wanted if word})
    held = []
    for sentence in sentences:
        plain = words.unaccented(sentence.text)
        held.append([root for root in roots if root in plain])
    counts = Counter(root for found in held for root in found)
    own = [sum(min(len(root), 8) / 5 / counts[root] for root in found) for found in held]

    worths = []
    carried = _OPENING
    for place, sentence in enumerate(sentences):
        next_one = sum(own[place + 1 : place + 2])
        worths.append(sentence.weight * (_ANY + own[place] + carried + _PRECEDING * next_one))
        carried = _FOLLOWING * max(carried, own[place])
    return worths
