"""`search`: hits from every tier, once each, with corrections above what they correct."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.retrieval.hit import Hit, Scope, snippet
from recall_md.retrieval.ranked import Ranking
from recall_md.store import grep
from recall_md.store.files import Json

MAX_QUERY_BYTES = 4096
_OUTDATED = 0.6


class Results(NamedTuple):
    hits: list[Hit]
    more: bool = False
    respelt: dict[str, list[str]] = {}  # noqa: RUF012
    notice: str = ""

    def as_json(self) -> Json:
        hits = [hit.as_json() for hit in self.hits]
        return {"hits": hits, "more": self.more, "respelt": self.respelt, "notice": self.notice}


def check(question: str) -> None:
    if not question.strip():
        raise RecallError("The query is empty. Give some words to look for.")
    if len(question.encode(errors="replace")) > MAX_QUERY_BYTES:
        raise RecallError("The query is over the limit of 4 KB. Keep its most telling words.")


def ranked(question: str, scope: Scope, limit: int = 10) -> Results:
    """The best hits for a plain question. A `limit` of 0 means all."""
    check(question)
    catalogs = [Catalog.open(project) for project in scope.projects]
    for _ in range(2):
        ranking = Ranking(question.strip(), scope, catalogs, everything=not limit)
        repairs = [index.repairs for index in ranking.indexes]
        hits, more = _gather(ranking.hits(), scope, catalogs, limit, collapse=True)
        if repairs == [index.repairs for index in ranking.indexes]:
            break  # else rows were numbered anew half-way
    if not ranking.terms:  # nothing but punctuation, which is not indexed
        return matching(question.strip(), scope, limit)
    wanted = ranking.words()
    hits = [hit._replace(snippet=snippet(hit.text, wanted)) for hit in hits]
    notice = ranking.meaning.notice
    if ranking.when and not hits:
        notice = f'For all that happened then: recall history --around "{ranking.when}"'
    return Results(hits, more, ranking.respelt, notice)


def matching(
    text: str, scope: Scope, limit: int = 10, *, regex: bool = False, ignore_case: bool = False
) -> Results:
    """The hits that hold `text` exactly, or match it as a `regex`."""
    from recall_md.retrieval import exact

    check(text)
    catalogs = [Catalog.open(project) for project in scope.projects]
    # ripgrep goes line by line, so it looks for the longest and we check the rest.
    lines = [text] if regex else text.strip("\n").split("\n")
    pattern = text if regex else grep.literal(max(lines, key=len))
    found = exact.hits(pattern, scope, catalogs, ignore_case=ignore_case)
    if len(lines) > 1:
        found = (hit for hit in found if "\n".join(lines).lower() in hit.text.lower())
    scored = (hit._replace(score=1 / (1 + n / 100)) for n, hit in enumerate(found))
    hits, more = _gather(scored, scope, catalogs, limit, collapse=False)
    return Results(
        [hit._replace(snippet=hit.snippet or snippet(hit.text, [])) for hit in hits], more
    )


def _gather(
    found: Iterable[Hit], scope: Scope, catalogs: list[Catalog], limit: int, *, collapse: bool
) -> tuple[list[Hit], bool]:
    by_project = {catalog.project: catalog for catalog in catalogs}
    corrections = cache(lambda project: Corrections(by_project[project]))
    kept: dict[str, Hit] = {}
    seen: dict[str, set[str]] = {}
    for hit in filter(scope.admits, found):
        # A promoted note is its entry over again. A copied file has the id too, with other words.
        paths = seen.setdefault(hit.id, set())
        if hit.path in paths or (paths and not (hit.entry and hit.entry.form != "note")):
            continue
        paths.add(hit.path)
        hit = _labelled(hit, corrections(hit.project))
        key = _original(hit) if collapse else hit.id + hit.path
        kept[key] = _merged(kept[key], hit) if key in kept else hit
        if limit and (len(kept) > limit + 5 or len(seen) > 200 * limit):
            break
    hits = list(kept.values())
    for hit in [hit for hit in hits if hit.corrected_by]:
        _put_correction_above(hit, hits, scope, corrections(hit.project), add=collapse)
    hits.sort(key=Hit.order)
    return (hits[:limit], len(hits) > limit) if limit else (hits, False)


def _labelled(hit: Hit, corrections: Corrections) -> Hit:
    if hit.entry and hit.corrected_by:
        latest = corrections.latest(hit.entry)
        return hit._replace(corrected_by=latest.id) if latest.id != hit.id else hit
    if hit.entry and not hit.entry.is_record:
        return hit
    # A digest may be written after a correction and still tell of the time before it.
    if newer := corrections.overtaking(hit.text, 0 if hit.entry else hit.time):
        return hit._replace(status="outdated", corrected_by=newer.id, score=hit.score * _OUTDATED)
    return hit


def _original(hit: Hit) -> str:
    """What copies of one thing have in common. A session's digests all tell the same story."""
    if hit.entry and hit.kind in ("digest", "checkpoint"):
        return str(hit.entry.fields.get("session", hit.id))
    return duplicates.claim(hit.entry.text if hit.entry else hit.text)


def _merged(first: Hit, second: Hit) -> Hit:
    """One hit for two copies of a text: the most curated, with the better score."""
    best = min(
        first, second, key=lambda hit: (not hit.entry, hit.status != "active", hit.tier == "daily")
    )
    return best._replace(score=max(first.score, second.score), copies=first.copies + second.copies)


def _put_correction_above(
    old: Hit, hits: list[Hit], scope: Scope, corrections: Corrections, *, add: bool
) -> None:
    above = old.score * 1.01
    for place, hit in enumerate(hits):
        if hit.id == old.corrected_by:
            hits[place] = hit._replace(score=max(hit.score, above))
            return
    for entry in corrections.catalog.by_ids([old.corrected_by]) if add and scope.has_memory else ():
        if scope.admits(hit := Hit.of_entry(entry, old.project, above)):
            hits.append(hit)
