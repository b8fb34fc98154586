"""Upkeep: what is stale, doubled, contradicted or over budget."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from recall_md.memory import duplicates, lifecycle, registers, working
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.store import files, git, layout, usage
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, globs


class Finding(NamedTuple):
    kind: str
    id: str
    message: str
    remedy: str
    entry: Entry | None = None
    other: str = ""

    def as_json(self) -> Json:
        found = {key: getattr(self, key) for key in ("kind", "id", "message", "remedy", "other")}
        return found | ({"text": self.entry.text, "path": self.entry.path} if self.entry else {})


def findings(catalog: Catalog) -> list[Finding]:
    entries = catalog.all()
    curated = [e for e in entries if e.active and e.form != "note"]
    return [
        *_contradictions_and_duplicates(curated),
        *_over_budget(catalog),
        *(f for entry in entries for f in _by_date(entry, catalog.project)),
        *_by_paths(catalog.project, curated),
        *_old_logs(catalog.project),
    ]


def apply(project: Project, *, stale: bool = False) -> tuple[list[Finding], list[Finding]]:
    """Archive what has plainly had its day. Returns what was done, and what is left."""
    with registers.changing(project) as catalog:
        unsure = {path for path, problem in catalog.problems() if problem.kind != "field"}
        done: dict[str, Finding] = {}
        for finding in findings(catalog):
            entry = finding.entry
            if finding.kind == "old-log":
                path = Path(finding.other)
                files.move(path, path.parent.parent / "archive" / "daily" / path.name)
            elif not entry or entry.id in done or entry.path in unsure:
                continue
            elif finding.kind in ("expired", "retired") or (
                finding.kind == "stale" and stale and not entry.pinned
            ):
                lifecycle.retire_one(project, entry, "archived", finding.kind)
            else:
                continue
            done[finding.id] = finding
        catalog.refresh()
        return list(done.values()), findings(catalog)


def _by_date(entry: Entry, project: Project) -> Iterator[Finding]:
    id, due = entry.id, entry.fields.get("due")
    if (
        entry.form == "file"
        and entry.tier == "register"
        and entry.status not in ("active", "conflict")
    ):
        yield Finding(
            "retired",
            id,
            f"is {entry.status}, and still in its register",
            "recall maintain --apply",
            entry,
        )
    elif entry.active and entry.expired:
        yield Finding(
            "expired", id, f"expired on {entry.fields['expires']}", "recall maintain --apply", entry
        )
    elif entry.current and due and due < clock.day():
        yield Finding("overdue", id, f"was due on {due}", f"recall done {id}", entry)
    elif entry.stale(project.settings.stale_days):
        yield Finding(
            "stale",
            id,
            f"not verified for {entry.days_unverified()} days",
            f"recall verify {id}",
            entry,
        )


def _by_paths(project: Project, entries: list[Entry]) -> Iterator[Finding]:
    about_files = [e for e in entries if e.fields.get("paths") and e.scope == "project"]
    if not about_files:
        return
    listed = git.run(project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = (
        listed.split("\0")
        if listed is not None
        else [p.relative_to(project.root).as_posix() for p in project.root.rglob("*")]
    )
    verified = {e.id: e.fields.get("last_verified") or clock.day(e.time) for e in about_files}
    changed = _last_changes(project, min(verified.values()))
    for entry in about_files:
        for pattern in entry.fields["paths"]:
            there = [n for n in names if globs.matches(pattern, n) and (project.root / n).exists()]
            since = max((changed.get(name, "") for name in there), default="")
            remedy = f"recall verify {entry.id}"
            if not there and not (project.root / pattern.lstrip("/")).exists():
                yield Finding(
                    "path-missing",
                    entry.id,
                    f"is about {pattern}, which is gone",
                    f"recall archive {entry.id}",
                    entry,
                )
            elif since > verified[entry.id]:
                yield Finding(
                    "path-changed",
                    entry.id,
                    f"is about {pattern}, which changed on {since}",
                    remedy,
                    entry,
                )


def _last_changes(project: Project, since: str) -> dict[str, str]:
    """The day of each file's last commit, for those committed since a day."""
    log = git.run(
        project.root,
        "log",
        f"--since={since} 00:00",
        "--relative",
        "--name-only",
        "--format=%x00%ct",
    )
    days: dict[str, str] = {}
    for commit in (log or "").split("\0")[1:]:
        seconds, *names = commit.split("\n")
        for name in names:
            days[name] = max(days.get(name, ""), clock.day(int(seconds)))
    return days


def _contradictions_and_duplicates(entries: list[Entry]) -> Iterator[Finding]:
    for first, second in _pairs(entries):
        shared = set(first.fields.get("supersedes", [])) & set(second.fields.get("supersedes", []))
        if duplicates.says_the_same(first, second):
            yield Finding(
                "duplicate",
                second.id,
                f"says the same as {first.id}",
                f"recall archive {second.id}",
                second,
                first.id,
            )
        elif shared or duplicates.disagree(first, second):
            message = f"corrects {min(shared)} otherwise than" if shared else "may contradict"
            remedy = f"recall correct TEXT --replaces {first.id} --replaces {second.id}"
            yield Finding(
                "contradiction",
                second.id,
                f'{message} {first.id} ("{first.text[:80]}")',
                remedy,
                second,
                first.id,
            )


def _pairs(entries: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """The pairs worth comparing: those that share a rare word, or correct the same entry."""
    entries = sorted(entries, key=lambda entry: (entry.time, entry.id))
    frequency = Counter(word for entry in entries for word in duplicates.subjects(entry.text))
    groups = defaultdict(list)
    for place, entry in enumerate(entries):
        shared = (word for word in duplicates.subjects(entry.text) if frequency[word] > 1)
        for key in sorted(shared, key=lambda word: (frequency[word], word))[:4] + entry.fields.get(
            "supersedes", []
        ):
            groups[key].append(place)
    places = {pair for group in groups.values() for pair in combinations(group[:60], 2)}
    return (
        (entries[first], entries[second]) for first, second in sorted(places) if first != second
    )


def _over_budget(catalog: Catalog) -> Iterator[Finding]:
    """The pins whose loss frees the most words for the least use."""
    entries, budget = working.entries(catalog), catalog.project.settings.working_words
    excess = sum(map(working.words, entries)) - budget
    message = f"working memory is {excess} words over its budget of {budget}"
    uses = Counter(
        id
        for event in usage.events(catalog.project)
        if event["event"] != "start"
        for id in event["ids"]
    )

    def cost(entry: Entry) -> tuple[bool, float]:
        value = (
            1
            + uses[entry.id]
            + 3 * bool(entry.fields.get("supersedes"))
            + 30 / (30 + entry.days_unverified())
        )
        return entry.tier == "working" or not entry.pinned, value / working.words(entry)

    for entry in sorted(entries, key=cost):
        if excess <= 0:
            return
        excess -= working.words(entry)
        remedy = f"recall pin --off {entry.id}" if entry.pinned else f"recall done {entry.id}"
        yield Finding(
            "over-budget", entry.id, f"takes {working.words(entry)} words; {message}", remedy, entry
        )


def _old_logs(project: Project) -> Iterator[Finding]:
    days = project.settings.daily_days
    oldest = clock.day(time.time() - days * clock.DAY)
    for memory in project.memories if days else ():
        for path in sorted(layout.scan(memory)):
            day = clock.spelled_day(Path(path).stem)
            if Path(path).parent == memory.local / "daily" and day and day < oldest:
                yield Finding(
                    "old-log",
                    day,
                    f"the daily log is over {days} days old",
                    "recall maintain --apply",
                    other=path,
                )
