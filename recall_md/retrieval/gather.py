"""From a stream of hits to an answer: each thing once, labelled, and below what corrects it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from recall_md.memory import duplicates
from recall_md.model.entry import Kind, Status, Tier
from recall_md.model.hit import Hit, Hits
from recall_md.model.message import MessageKind
from recall_md.retrieval.coverage import Coverage, Found

_OUTDATED = 0.6  # what is left of the score
_JUST_ABOVE = 1.01
_SPARE = 5  # hits read beyond the limit, since labels change the order
_MOST_COPIES = 200  # for each hit wanted


def gather(stream: Iterable[Found], coverage: Coverage, limit: int, *, by_claim: bool) -> Hits:
    """The best `limit` hits of `stream`; all for 0.

    With `by_claim` the answer is about what is said, not where: copies of one text are one hit,
    and a correction is added if it is not there.
    """
    kept: dict[str, Found] = {}
    for count, found in enumerate(_once_each(stream, coverage), 1):
        found = _labelled(found, coverage)
        key = _original(found.hit) if by_claim else found.hit.id + found.hit.path
        kept[key] = _merged(kept[key], found) if key in kept else found
        if limit and (len(kept) > limit + _SPARE or count > _MOST_COPIES * limit):
            break

    hits = [found.hit for found in kept.values()]
    for old in kept.values():
        if not old.hit.corrected_by or _lift_correction(old.hit, hits):
            continue
        if by_claim and coverage.has_memory:
            hits += _correction_of(old, coverage)
    hits.sort(key=Hit.order)
    return Hits(hits[: limit or None], more=0 < limit < len(hits))


def _once_each(stream: Iterable[Found], coverage: Coverage) -> Iterator[Found]:
    """A promoted note is its entry over again. A copied file has the id too, with other words."""
    seen_in: dict[str, set[str]] = defaultdict(set)
    runbooks: set[tuple[str, int]] = set()
    for found in stream:
        hit = found.hit
        if not coverage.admits(hit):
            continue
        if hit.entry and hit.entry.steps:  # each step stands for its whole runbook
            runbook = hit.path, hit.entry.first_step
            if runbook in runbooks:
                continue
            runbooks.add(runbook)
        paths = seen_in[hit.id]
        is_curated = hit.entry is not None and not hit.entry.is_note
        if not paths or (is_curated and hit.path not in paths):
            paths.add(hit.path)
            yield found


def _labelled(found: Found, coverage: Coverage) -> Found:
    shelf = found.shelf
    hit = shelf.labels.hit(found.hit)
    score = hit.score * _OUTDATED if hit.status is Status.OUTDATED else hit.score
    elsewhere = shelf is not coverage.shelves[0]
    return Found(hit._replace(score=score, project=shelf.project.name, elsewhere=elsewhere), shelf)


def _original(hit: Hit) -> str:
    """What copies of one thing have in common. A session's digests all tell the same story."""
    if hit.kind == MessageKind.ASSISTANT and hit.opening:  # "Done." may answer anything
        return f"{hit.opening.text}\n{hit.text}"
    if hit.instruction:  # an entry that says the same must not hide it
        return f"{hit.tier}\n{duplicates.claim(hit.text)}"
    if not hit.entry:
        return duplicates.claim(hit.text)
    if hit.entry.kind in (Kind.DIGEST, Kind.CHECKPOINT):
        return hit.entry.session or hit.id
    return duplicates.claim(hit.entry.in_context(hit.entry.text))


def _merged(first: Found, second: Found) -> Found:
    """One hit for two copies of a text: the most curated, with the better score."""
    hit, shelf = min(first, second, key=_rawness)
    score = max(first.hit.score, second.hit.score)
    return Found(hit._replace(score=score, copies=first.hit.copies + second.hit.copies), shelf)


def _rawness(found: Found) -> tuple[bool, bool, bool]:
    hit = found.hit
    return hit.entry is None, hit.status is not Status.ACTIVE, hit.tier is Tier.DAILY


def _lift_correction(old: Hit, hits: list[Hit]) -> bool:
    """Put the correction of `old` above it. Returns False if it is not among `hits`."""
    for place, hit in enumerate(hits):
        if hit.id == old.corrected_by:
            hits[place] = hit._replace(score=max(hit.score, old.score * _JUST_ABOVE))
            return True
    return False


def _correction_of(old: Found, coverage: Coverage) -> Iterator[Hit]:
    for entry in old.shelf.catalog.by_ids([old.hit.corrected_by]):
        hit = Hit.of_entry(entry, old.hit.score * _JUST_ABOVE)._replace(matched=old.hit.matched)
        if coverage.admits(hit):
            yield _labelled(Found(hit, old.shelf), coverage).hit
