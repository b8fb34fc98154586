"""Upkeep: what is stale, doubled, contradicted or over budget."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import combinations, islice
from pathlib import Path

from recall_md.memory import delivery, duplicates, lifecycle, similar, working
from recall_md.memory.catalog import Catalog
from recall_md.memory.change import Change
from recall_md.memory.delivery import SaidAgain
from recall_md.memory.finding import Concern, Finding, about
from recall_md.model.entry import Entry, Form, Gate, Scope, Status, Tier
from recall_md.model.problem import Fault
from recall_md.store import files, inventory, layout, tree, usage
from recall_md.store.project import Project
from recall_md.text import clock, globs, prose
from recall_md.typed import NamedTuple

_APPLY = "recall maintain --apply"
_RAREST_WORDS = 4  # by which an entry is paired with others
_LARGEST_GROUP = 60
_MOST_SUGGESTIONS = 5
_WORTH_OF_A_CORRECTION = 3  # in uses
_FRESH_DAYS = 30


class Upkeep(NamedTuple):
    findings: list[Finding]
    applied: list[Finding]


def findings(catalog: Catalog, said_again: SaidAgain) -> list[Finding]:
    entries = catalog.all()
    outranked = catalog.outranked()
    entries = [entry for entry in entries if not entry.elsewhere and not entry.leads_in]
    curated = [entry for entry in entries if entry.active and not entry.is_note]
    return [
        *_overruled(catalog),
        *_contradictions(curated),
        *_duplicates(curated),
        *_over_budget(catalog),
        *filter(None, map(_by_date, [e for e in entries if e.id not in outranked])),
        *_by_paths(catalog.project, curated),
        *delivery.findings(entries, said_again),
        *_old_logs(catalog.project),
        *islice(_suggestions(curated), _MOST_SUGGESTIONS),
    ]


def apply(change: Change, said_again: SaidAgain, *, stale: bool) -> Upkeep:
    """Archive what has plainly had its day."""
    catalog = change.catalog
    problems = catalog.index.problems()
    unsure = {path for path, problem in problems if problem.fault is not Fault.FIELD}
    done: dict[str, Finding] = {}
    for finding in findings(catalog, said_again):
        entry = finding.entry
        if finding.kind is Concern.OLD_LOG:
            log = Path(finding.other)
            files.move(log, log.parent.parent / inventory.OLD_LOGS.name / log.name)
            done[finding.id] = finding
        elif entry and entry.id not in done and entry.path not in unsure:
            is_over = finding.kind in (Concern.EXPIRED, Concern.RETIRED)
            if is_over or (stale and finding.kind is Concern.STALE and not entry.pinned):
                lifecycle.retire_one(change, entry, Status.ARCHIVED, finding.kind.value)
                done[finding.id] = finding
    catalog.refresh()
    return Upkeep(findings(catalog, said_again), list(done.values()))


def _by_date(entry: Entry) -> Finding | None:
    in_its_register = entry.form is Form.FILE and entry.tier is Tier.REGISTER
    if in_its_register and entry.status not in (Status.ACTIVE, Status.CONFLICT):
        message = f"is {entry.status}, and still in its register"
        return about(entry, Concern.RETIRED, message, _APPLY)
    if entry.active and entry.expired:
        return about(entry, Concern.EXPIRED, f"expired on {entry.expires}", _APPLY)
    if entry.current and entry.due and entry.due < date.today():
        return about(entry, Concern.OVERDUE, f"was due on {entry.due}", f"recall done {entry.id}")
    if entry.stale:
        message = f"not verified for {entry.days_unverified} days"
        return about(entry, Concern.STALE, message, f"recall verify {entry.id}")
    return None


def _by_paths(project: Project, entries: list[Entry]) -> Iterator[Finding]:
    facts = [entry for entry in entries if not _is_a_rule(entry)]
    about_files = [entry for entry in facts if entry.paths and entry.scope is Scope.PROJECT]
    if not about_files:
        return
    root = project.root
    names = tree.file_names(root)
    changed = tree.last_changes(root, min(map(_last_checked, about_files)))
    for entry in about_files:
        for pattern in entry.paths:
            there = [n for n in names if globs.matches(pattern, n) and (root / n).exists()]
            last = max((changed.get(name, date.min) for name in there), default=date.min)
            if not there and not (root / pattern.lstrip("/")).exists():
                message = f"is about {pattern}, which is gone"
                yield about(entry, Concern.PATH_MISSING, message, f"recall archive {entry.id}")
            elif last > _last_checked(entry):
                message = f"is about {pattern}, which changed on {last}"
                yield about(entry, Concern.PATH_CHANGED, message, f"recall verify {entry.id}")


def _is_a_rule(entry: Entry) -> bool:
    """It holds however its files change, and may be there to keep one from being made."""
    return entry.guard or entry.trigger.has_conditions or entry.gate is Gate.BEHAVIOR


def _last_checked(entry: Entry) -> date:
    return entry.last_verified or date.fromtimestamp(entry.time)


def _overruled(catalog: Catalog) -> Iterator[Finding]:
    outranked = catalog.outranked()
    for entry in catalog.by_ids(outranked):
        later = catalog.get(outranked[entry.id])
        message = f"was merged with a later correction, which holds: {_quoted(later)}"
        remedy = f"recall archive {entry.id}, or if it is the right one: recall restore {entry.id}"
        yield about(entry, Concern.CONTRADICTION, message, remedy, later.id)


def _contradictions(entries: list[Entry]) -> Iterator[Finding]:
    """Two entries that were written by hand each say that they replace the same one."""
    first_to_replace: dict[str, Entry] = {}
    for entry in _oldest_first(entries):
        for old in entry.supersedes:
            first = first_to_replace.setdefault(old, entry)
            if first is not entry:
                message = f"corrects {old} otherwise than {_quoted(first)}"
                yield about(entry, Concern.CONTRADICTION, message, _merge(first, entry), first.id)
                break


def _duplicates(entries: list[Entry]) -> Iterator[Finding]:
    """The copy to keep is the one that the most can see, and else the oldest."""
    originals: dict[duplicates.Key, Entry] = {}
    for entry in sorted(_oldest_first(entries), key=lambda entry: not entry.shared):
        original = originals.setdefault(duplicates.key(entry), entry)
        if original is not entry and entry.scope is original.scope and not entry.step:
            message, remedy = f"has the same text as {original.id}", f"recall archive {entry.id}"
            yield about(entry, Concern.DUPLICATE, message, remedy, original.id)


def _suggestions(entries: list[Entry]) -> Iterator[Finding]:
    """Guesses from words, the newest first. Verifying an entry says that it has been looked at."""
    for first, second in reversed(list(_pairs(entries))):
        written = date.fromtimestamp(second.time)
        if max(_last_checked(first), _last_checked(second)) > written:
            continue
        if similar.may_disagree(first, second) or similar.may_repeat(first, second):
            message = f"a suggestion, by its words alone: compare {_quoted(first)}"
            remedy = f"if they are one claim: {_merge(first, second)}"
            yield about(second, Concern.SIMILAR, message, remedy, first.id)


def _pairs(entries: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """The pairs worth comparing, the older first in each: those that share a rare word."""
    entries = _oldest_first(entries)
    frequency: Counter[str] = Counter()
    for entry in entries:
        frequency.update(similar.subjects(entry.text))

    groups = defaultdict(list)
    for place, entry in enumerate(entries):
        shared = [word for word in similar.subjects(entry.text) if frequency[word] > 1]
        shared.sort(key=lambda word: (frequency[word], word))
        for word in shared[:_RAREST_WORDS]:
            groups[word].append(place)

    places: set[tuple[int, int]] = set()
    for group in groups.values():
        places.update(combinations(group[:_LARGEST_GROUP], 2))
    for first, second in sorted(places, key=lambda pair: pair[::-1]):
        yield entries[first], entries[second]


def _oldest_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.time, entry.id))


def _quoted(entry: Entry) -> str:
    return f'{entry.id} ("{prose.clip(entry.text, 80)}")'


def _merge(first: Entry, second: Entry) -> str:
    return f"recall correct TEXT --replaces {first.id} --replaces {second.id}"


def _over_budget(catalog: Catalog) -> Iterator[Finding]:
    """The pins whose loss frees the most words for the least use."""
    entries, budget = working.entries(catalog), catalog.project.settings.working_words
    excess = sum(map(working.words, entries)) - budget
    overall = f"working memory is {excess} words over its budget of {budget}"
    uses = usage.by_entry(catalog.project, usage.PROMPT, usage.TOOL, usage.SHOW)

    def hardest_to_spare(entry: Entry) -> tuple[bool, float]:
        worth = 1 + uses[entry.id] + _FRESH_DAYS / (_FRESH_DAYS + max(entry.days_unverified, 0))
        if entry.supersedes:
            worth += _WORTH_OF_A_CORRECTION
        is_more_than_a_pin = entry.tier is Tier.WORKING or not entry.pinned
        return is_more_than_a_pin, worth / working.words(entry)

    for entry in sorted(entries, key=hardest_to_spare):
        if excess <= 0:
            return
        words = working.words(entry)
        excess -= words
        remedy = f"recall pin --off {entry.id}" if entry.pinned else f"recall done {entry.id}"
        yield about(entry, Concern.OVER_BUDGET, f"takes {words} words; {overall}", remedy)


def _old_logs(project: Project) -> Iterator[Finding]:
    days = project.settings.daily_days
    if not days:
        return
    oldest = clock.day(time.time() - days * clock.DAY)
    message = f"the daily log is over {days} days old"
    for memory in project.memories:
        logs = memory.local / inventory.DAILY_LOGS.name
        for path in map(Path, sorted(layout.scan(memory))):
            day = clock.spelled_day(path.stem)
            if path.parent == logs and day and day < oldest:
                yield Finding(Concern.OLD_LOG, day, message, _APPLY, other=str(path))
