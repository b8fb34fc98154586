"""Where a corrected claim still stands: in memory, in history, and in the hosts' own files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Correction
from recall_md.model.entry import Entry
from recall_md.retrieval import exact
from recall_md.retrieval.hit import TIERS, Hit, Scope
from recall_md.store import files, git, grep
from recall_md.store.files import Json
from recall_md.store.home import claude_home, claude_project_folder, codex_home
from recall_md.store.project import Project
from recall_md.text import words

_INSTRUCTION_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def swapped_value(text: str, old_text: str) -> list[str]:
    """The old wording, where a correction plainly swaps one value: `5432` for "Port is 6543"."""
    new, old = duplicates.claim(text).split(), duplicates.claim(old_text).split()
    gone, added = [w for w in old if w not in new], [w for w in new if w not in old]
    if len(gone) == 1 and len(old) > 2 and added and words.subjects(gone[0]):
        return gone
    figures = list(filter(_has_a_digit, gone))
    return figures if len(figures) == 1 and any(map(_has_a_digit, added)) else []


def in_memory(
    catalog: Catalog, correction: Correction, named: list[Entry]
) -> tuple[list[Entry], list[Entry]]:
    """The entries that make the old claim, and those that only have its wording."""
    candidates = [entry for old in named for entry in catalog.saying(old.text)]
    candidates += catalog.by_ids([hit.id for hit in _hits(catalog, correction.was, TIERS[:-1])])
    olds = {old.id: old for old in named}
    mentions: dict[str, Entry] = {}
    for entry in sorted(candidates, key=lambda entry: entry.scope == "user"):
        is_a_claim = entry.active and not entry.is_record
        if is_a_claim and entry.id not in olds and correction.wording_in(entry.text):
            falls = _falls(entry, correction, named, list(olds.values()))
            (olds if falls else mentions)[entry.id] = entry
    return list(olds.values()), list(mentions.values())


def count_outdated(catalog: Catalog, correction: Correction) -> int:
    """How many messages and digests will be shown as outdated."""
    hits = _hits(catalog, correction.was + correction.old_texts, TIERS)
    records = (hit for hit in hits if hit.session or (hit.entry and hit.entry.is_record))
    return len({hit.id for hit in records if correction.overtakes(hit.text)})


def in_host_files(project: Project, correction: Correction) -> Iterator[Json]:
    """Lines with the old wording in the files that the hosts load. We never edit those."""
    if not (wordings := correction.was + correction.old_texts):
        return
    paths = dict.fromkeys(map(str, _host_files(project)))
    for path, lines in grep.search(_pattern(wordings), paths, ignore_case=True):
        for number, line in lines.items():
            if correction.wording_in(line):
                yield {"path": path, "line": number, "text": line.strip()}


def _falls(entry: Entry, correction: Correction, named: list[Entry], fallen: list[Entry]) -> bool:
    """Whether a correction retires an entry that it did not name. In doubt it is only reported."""
    if not correction.overtakes(entry.text):
        return False
    if entry.unreviewed:
        return True
    # What is corrected for one person or one project is not corrected for all.
    curated = [old for old in named if not old.unreviewed]
    if entry.shared and curated and not any(old.shared for old in curated):
        return False
    if entry.scope == "user" and any(old.scope != "user" and not old.unreviewed for old in fallen):
        return False
    return correction.is_about(entry.text)


def _host_files(project: Project) -> Iterator[Path]:
    own = project.root / ".claude"
    nested = git.run(project.root, "ls-files", "-z", *(f"*/{name}" for name in _INSTRUCTION_FILES))
    yield from (project.root / name for name in (nested or "").split("\0") if name)
    for folder in (project.root, own, claude_home(), codex_home()):
        yield from (folder / name for name in _INSTRUCTION_FILES)
    built_in = claude_project_folder(project.main) / "memory"
    for folder in (own / "rules", claude_home() / "rules", built_in):
        yield from (path for path in map(Path, files.walk(folder)) if path.name != "recall.md")


def _hits(catalog: Catalog, wordings: list[str], tiers: tuple[str, ...]) -> Iterator[Hit]:
    if wordings:
        scope = Scope([catalog.project], tiers)
        yield from exact.hits(_pattern(wordings), scope, [catalog], ignore_case=True)


def _pattern(wordings: list[str]) -> str:
    """ripgrep finds lines with a wording's longest word; the wording itself may be wrapped."""
    longest = (max(old.replace("`", " ").split() or [old], key=len) for old in wordings)
    return "|".join(grep.literal(word.rstrip(".!") or word) for word in longest)


def _has_a_digit(word: str) -> bool:
    return any(map(str.isdigit, word))
