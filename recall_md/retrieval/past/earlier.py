"""The bar for history on a prompt: it has to be clearly about one earlier exchange."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile

from recall_md.index.base import Index, Scores
from recall_md.index.history import HistoryIndex
from recall_md.model.hit import Hit, Hits
from recall_md.retrieval import revisions
from recall_md.retrieval.bar import Bar
from recall_md.retrieval.past import boilerplate, retired, talk, threads
from recall_md.retrieval.past.held import Held
from recall_md.retrieval.past.likeness import Likeness, Scale
from recall_md.retrieval.past.talk import Talk
from recall_md.retrieval.shelf import Shelf
from recall_md.typed import NamedTuple


class _Enough(NamedTuple):
    amount: float  # in telling words
    share: float  # of all that the prompt has


# Many of a long prompt's words, or most of a short one's.
_ENOUGH = (_Enough(3.5, 0.18), _Enough(1.6, 0.5))
_ENOUGH_LOOKING_BACK = (_Enough(1.2, 0.25), _Enough(0.8, 0.75))
# With these the person says that it has come up before.
_LOOKING_BACK = r"""(?x)\b(?:
    (?:why|what|how|when|where|which|who)\b[^.?!\n]{0,40}\b(?:did|was|were|had|became)
  | did(?:n't)?\ we\ (?:ever|already|decide|discuss|agree|settle|choose|pick|try)
  | (?:we|you|i)\ (?:had\ |already\ )?(?:decided|discussed|agreed|settled|talked)
  | last\ (?:time|week|month|session) | (?:earlier|previous|another)\ (?:session|conversation|chat)
  | (?:do\ you\ remember|remember\ when|remind\ me) | (?:days|weeks|months|while)\ (?:ago|back)
)\b"""
# In such a prompt these are no part of the subject.
_DECIDING = r"(?i)\b(?:decid(?:e|ed)|discuss(?:ed)?|agreed?|settled?|cho(?:o)?se|pick(?:ed)?)\b"
_REPLYING = r"(?:yes|yeah|yep|no|nope)[,.!]"  # so it is about the present conversation
# A prompt that suits so many sessions nearly as well is about none of them.
_A_CROWD = 4
_NEARLY = 0.8  # of the best amount
_IF_LATER = 0.5  # the same, for an exchange that may have overtaken the best
_LOOKED_AT = 8  # exchanges
_MOST_RIVALS = 3
_LONGEST_PROMPT = 2000
_A_QUESTION = 200  # characters


class Lead(NamedTuple):
    talk: Talk
    matched: tuple[str, ...]  # the words of the prompt that led to it
    changed_later: bool = False


class Earlier(Bar):
    """Its hits are at most two, the later first. `leads` has their exchanges, by their ids."""

    def __init__(self, prompt: str, shelf: Shelf, held: Callable[[HistoryIndex], Held]) -> None:
        super().__init__(prompt[:_LONGEST_PROMPT])
        self._looks_back = bool(re.search(_LOOKING_BACK, self.text[:_A_QUESTION].lower()))
        if self._looks_back:
            self.text = re.sub(_DECIDING, "", self.text)
        self._shelf = shelf
        self._held = held
        self._by_row: dict[int, Lead] = {}
        self._hits: dict[int, str] = {}  # their ids, by row
        self.leads: dict[str, Lead] = {}

    def begin(self, indexes: list[Index]) -> None:
        """Rarity is learnt as the rows are fetched."""

    def score_history(self, index: HistoryIndex) -> Scores:
        leads = self._leads(index)
        # Hooks do not look at every file, and one of these may have been edited or deleted.
        if index.catch_up_with([lead.talk.session for lead in leads]):
            leads = self._leads(index)
        self._by_row = {lead.talk.lines[0].row: lead for lead in leads}
        return {row: 1 / place for place, row in enumerate(self._by_row, 1)}

    def weigh(self, hit: Hit, row: int) -> Hit:
        self._hits[row] = hit.id
        return hit._replace(matched=self._by_row[row].matched)

    def cleared(self, hits: Hits) -> Hits:
        """Without the later of two, the earlier would pass for the last word."""
        by_id = {hit.id: hit for hit in hits}
        standing = Hits()
        for row, lead in self._by_row.items():
            id = self._hits.get(row, "")
            if id not in by_id or retired.any_among(lead.talk.lines, self._shelf):
                break
            self.leads[id] = lead
            standing.append(by_id[id])
        return standing

    def _leads(self, index: HistoryIndex) -> list[Lead]:
        if re.match(_REPLYING, self.text.lower()) and not self._looks_back:
            return []
        held = self._held(index)
        scale = Scale(index)
        alike = scale.weigh(self.text)
        if not self._clear_best(alike, scale, held):
            return []
        talks = [talk.read(index, each.row) for each in alike[:_LOOKED_AT] if each.row not in held]
        own_words = boilerplate.without(self.text, list(filter(None, talks)))
        if own_words != self.text:
            alike = scale.weigh(own_words)

        best = self._clear_best(alike, scale, held)
        raised = talk.read(index, best.row) if best else None
        if not best or not raised:
            return []
        first = _lead(raised, best, index)
        if revision := _revision(best, first, alike, scale):
            leads = [revision, first._replace(changed_later=True)]
        elif first.talk != raised and threads.is_terse(first.talk, best.words):
            leads = [first, Lead(raised, best.words, changed_later=True)]
        elif first.talk != raised and (self._looks_back or threads.adds_to(raised, first.talk)):
            leads = [first, Lead(raised, best.words)]
        else:
            others = [each for each in alike if each.row not in held]
            leads = [first, *_runner_up(best, first, others, scale)]
        leads.sort(key=lambda lead: (lead.talk.time, lead.talk.start), reverse=True)
        # A turn may have gone on after a compaction, so that the context has its end.
        return list(takewhile(lambda lead: lead.talk.lines[-1].row not in held, leads))

    def _clear_best(self, alike: list[Likeness], scale: Scale, held: Held) -> Likeness | None:
        elsewhere = [each for each in alike if each.row not in held]
        if not elsewhere:
            return None
        best = elsewhere[0]
        share = best.amount / sum(scale.worth.values())
        bars = _ENOUGH + _ENOUGH_LOOKING_BACK if self._looks_back else _ENOUGH
        if not any(best.amount >= enough.amount and share >= enough.share for enough in bars):
            return None
        rivals = {each.session for each in _nearly_best(elsewhere)}
        return best if len(rivals) < _A_CROWD else None


def _lead(raised: Talk, likeness: Likeness, index: HistoryIndex) -> Lead:
    return Lead(threads.conclusion(raised, likeness.words, index), likeness.words)


def _revision(best: Likeness, first: Lead, alike: list[Likeness], scale: Scale) -> Lead | None:
    """The last exchange that says that it changes `first`. It may have no word of the prompt."""
    index = scale.index
    discussion = [best.row, first.talk.lines[-1].row]
    sessions = {best.session}
    last = None
    likely = [each.row for each in alike]
    for row in revisions.changes_to(discussion, " ".join(best.words), likely, index):
        change = talk.read(index, row)
        if change and _is_a_sequel_to(sessions, change, scale):
            sessions.add(change.session)
            last = change
    return _lead(last, best, index) if last else None


def _is_a_sequel_to(sessions: set[int], change: Talk, scale: Scale) -> bool:
    """Of all that came before it, a change is most like what it changes."""
    before = []
    for each in scale.weigh(change.text):
        is_a_lead_up = each.session == change.session and each.session not in sessions
        if each.time < change.time and not is_a_lead_up:
            before.append(each)
    return any(each.session in sessions for each in _nearly_best(before))


def _nearly_best(alike: list[Likeness]) -> list[Likeness]:
    return [each for each in alike if each.amount >= _NEARLY * alike[0].amount]


def _runner_up(best: Likeness, first: Lead, alike: list[Likeness], scale: Scale) -> list[Lead]:
    """From another session. A later one needs less, as a change is not always announced."""
    rivals = [each for each in alike if each.session != best.session]
    for rival in rivals[:_MOST_RIVALS]:
        is_later = rival.time > first.talk.time
        if rival.amount < (_IF_LATER if is_later else _NEARLY) * best.amount:
            continue
        raised = talk.read(scale.index, rival.row)
        if raised and (not is_later or _is_a_sequel_to({best.session}, raised, scale)):
            return [_lead(raised, rival, scale.index)]
    return []
