"""The correction protocol.

One line appended to the log is the whole change: from then on the old claims read as superseded,
and the line itself stands in for the new entry. The files that follow carry it to git. So a crash
leaves the old state or the new one, and the correction holds on branches that lack those files.
"""

from __future__ import annotations

import time
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory import gate, registers
from recall_md.memory.gate import Writer
from recall_md.memory.registers import Destination
from recall_md.memory.review import suggest_register
from recall_md.search import exact, grep, words
from recall_md.search.catalog import Catalog
from recall_md.search.corrections import Correction
from recall_md.search.hit import Scope
from recall_md.store import clock, files, git, journal, prose
from recall_md.store.entry import GATES, Entry
from recall_md.store.files import Json
from recall_md.store.home import claude_home, claude_project_folder, codex_home
from recall_md.store.project import Project

_INSTRUCTION_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


class Corrected(NamedTuple):
    entry: Entry
    superseded: list[Entry]
    also_found: list[Json]
    outdated: int = 0  # passages of history and digests that are now labelled

    def as_json(self) -> Json:
        found = {"id": self.entry.id, "path": self.entry.path, "outdated": self.outdated}
        return found | {
            "superseded": [e.id for e in self.superseded],
            "also_found": self.also_found,
        }


def correct(
    project: Project,
    writer: Writer,
    text: str,
    replaces: list[str],
    was: list[str],
    *,
    quote: str = "",
    why: str = "",
) -> Corrected:
    """Make `text` current, and retire what it replaces."""
    text, was = gate.checked(text, "correction"), [gate.checked(old, "old wording") for old in was]
    fields = {"why": why.strip() and gate.checked(why, "reason")}
    fields |= gate.provenance(project, writer, text, quote, clause=True)
    with registers.changing(project) as catalog:
        return _apply(catalog, text, [catalog.get(id) for id in replaces], was, fields)


def propose(
    project: Project,
    writer: Writer,
    text: str,
    replaces: list[str],
    was: list[str],
    *,
    why: str = "",
) -> Entry:
    """Log a correction that nobody has vouched for. It takes effect when a person promotes it."""
    text, was = gate.checked(text, "correction"), [gate.checked(old, "old wording") for old in was]
    fields = {"why": why.strip() and gate.checked(why, "reason"), "was": was}
    with registers.changing(project) as catalog:
        fields["replaces"] = [catalog.get(id).id for id in replaces]
        return journal.note(project, "fact", text, fields | gate.provenance(project, writer, text))


def accept(catalog: Catalog, note: Entry, where: Destination | None, extra: Json) -> None:
    """Carry out a proposed correction."""
    named = [old for old in catalog.by_ids(note.fields.get("replaces", [])) if old.active]
    fields = {key: note.fields.get(key) for key in ("why", "source")} | extra
    _apply(catalog, note.text, named, note.fields.get("was", []), fields, note.id, where)
    catalog.refresh()


def _apply(
    catalog: Catalog,
    text: str,
    named: list[Entry],
    was: list[str],
    fields: Json,
    id: str = "",
    where: Destination | None = None,
) -> Corrected:
    project = catalog.project
    standing = next((e for e in catalog.saying(text) if e.active and e.fields.get("logged")), None)
    if standing and _already_made(standing, named, was):
        return _finish(catalog, standing, [], [])
    for old in named:
        _require_correctable(old, text)
    was = was or _changed_words(text, named)
    correction = Correction(text, was, [old.text for old in named])
    olds, mentions = _sweep(catalog, correction, named)
    olds = [old for old in olds if old.id != id]
    for old in olds:
        if old.form != "note":
            registers.require_editable(project, old)
    where = where or _destination(catalog, text, olds)
    # A private entry's triggers must not reach git by way of a shared one.
    givers = [old for old in olds if old.shared] or olds
    inherited = {
        "gate": next((old.kind for old in olds if old.kind in GATES), "explicit"),
        "due": next((old.fields["due"] for old in olds if "due" in old.fields), None),
        "pinned": any(old.pinned for old in olds),
        "guard": any(old.fields.get("guard") for old in olds),
        **{
            key: [*dict.fromkeys(v for old in givers for v in old.fields.get(key, []))]
            for key in ("commands", "paths")
        },
    }
    link = {"supersedes": [old.id for old in olds], "was": was}
    place = {
        "register": where.register,
        "scope": "user" if where.user else "private" if where.private else "shared",
    }
    note = journal.note(
        project,
        "correction",
        text,
        inherited | link | place | fields | {"logged": clock.iso(time.time())},
        id,
    )
    return _finish(catalog, note, olds, mentions)


def _finish(catalog: Catalog, new: Entry, olds: list[Entry], mentions: list[Json]) -> Corrected:
    """Write to the registers what the log already says. Repeating this changes nothing."""
    project, today = catalog.project, clock.day()
    if new.form == "note":
        scope = new.fields.get("scope")
        where = Destination(new.register or "facts", scope == "private", scope == "user")
        kept = (
            "source",
            "due",
            "pinned",
            "commands",
            "paths",
            "guard",
            "supersedes",
            "was",
            "logged",
            "why",
        )
        fields = {"gate": new.fields.get("gate"), "created": today, "last_verified": today}
        fields |= {"confidence": "high", "evidence": f"corrected on {today}"}
        registers.create(
            project, where, new.id, new.text, fields | {k: new.fields.get(k) for k in kept}
        )
    olds = olds or catalog.by_ids(new.fields.get("supersedes", []))
    for old in olds:
        if old.form != "note":
            reason = (
                new.fields.get("why")
                if new.fields.get("scope") == "shared" or not old.shared
                else ""
            )
            retired = {
                "status": "superseded",
                "superseded_by": [new.id],
                "retired": old.fields.get("retired", today),
            }
            registers.set_fields(
                project,
                old,
                retired
                | {"reason": old.fields.get("reason") or prose.clip(reason or "corrected", 200)},
            )
    catalog.refresh()
    wording = [*new.fields.get("was", []), *(old.text for old in olds if "\n" not in old.text)]
    correction = Correction(new.text, new.fields.get("was", []), [old.text for old in olds])
    return Corrected(
        catalog.get(new.id),
        olds,
        mentions + _in_host_files(project, correction, wording),
        _outdated(catalog, correction, wording),
    )


def _already_made(standing: Entry, named: list[Entry], was: list[str]) -> bool:
    replaced = all(old.id in standing.fields.get("supersedes", []) for old in named)
    return replaced and set(was) <= set(standing.fields.get("was", []))


def _require_correctable(old: Entry, text: str) -> None:
    if old.status == "superseded":
        by = (old.fields.get("superseded_by") or ["its successor"])[-1]
        raise RecallError(f"{old.id} was already corrected, by {by}. Correct that one instead.")
    if words.claim(old.text) == words.claim(text):
        raise RecallError(f"{old.id} already says that. To confirm it: recall verify {old.id}")


def _sweep(
    catalog: Catalog, correction: Correction, named: list[Entry]
) -> tuple[list[Entry], list[Json]]:
    """The entries that make the old claim, and those that only have its wording."""
    candidates = [entry for old in named for entry in catalog.saying(old.text)]
    if correction.was:
        scope = Scope([catalog.project], ("working", "register", "daily", "archive"))
        hits = exact.hits(_pattern(correction.was), scope, [catalog], ignore_case=True)
        candidates += catalog.by_ids([hit.id for hit in hits])
    olds, mentions = {old.id: old for old in named}, {}
    for entry in sorted(candidates, key=lambda entry: entry.scope == "user"):
        if (
            entry.id in olds
            or entry.is_record
            or not entry.active
            or not correction.wording_in(entry.text)
        ):
            continue
        if _falls(entry, correction, named, list(olds.values())):
            olds[entry.id] = entry
        else:
            mentions[entry.id] = {
                key: getattr(entry, key) for key in ("id", "path", "line", "text")
            }
    return list(olds.values()), list(mentions.values())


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


def _destination(catalog: Catalog, text: str, olds: list[Entry]) -> Destination:
    """As visible as what it replaces, and private when it replaces no entry."""
    curated = [old for old in olds if not old.unreviewed]
    widest = max(curated, key=lambda old: (old.shared, old.scope == "user"), default=None)
    register = widest and widest.register
    register = register or suggest_register(catalog, olds[0] if olds else Entry("", text, {}))
    if not widest:
        return Destination(register, private=True)
    if scope := widest.fields.get("scope") if widest.form == "note" else None:
        return Destination(register, scope == "private", scope == "user")
    return Destination.of(widest, catalog.project)._replace(register=register)


def _changed_words(text: str, olds: list[Entry]) -> list[str]:
    """The old wording, where a correction only swaps a value: `5432` for "Port is 6543"."""
    new = words.claim(text).split()
    for old in (words.claim(entry.text).split() for entry in olds[:1]):
        gone = [word for word in old if word not in new]
        if len(gone) == 1 and len(old) > 2 and set(new) - set(old) and words.subjects(gone[0]):
            return gone
        figures = [
            [w for w in side if any(map(str.isdigit, w))] for side in (gone, set(new) - set(old))
        ]
        if len(figures[0]) == 1 and figures[1]:
            return figures[0]
    return []


def _outdated(catalog: Catalog, correction: Correction, wording: list[str]) -> int:
    hits = (
        exact.hits(_pattern(wording), Scope([catalog.project]), [catalog], ignore_case=True)
        if wording
        else []
    )
    raw = (hit for hit in hits if hit.session or (hit.entry and hit.entry.is_record))
    return len({hit.id for hit in raw if correction.overtakes(hit.text)})


def _in_host_files(project: Project, correction: Correction, wording: list[str]) -> list[Json]:
    """Lines with the old wording in the files that the hosts load. We never edit those."""
    nested = git.run(project.root, "ls-files", "-z", *(f"*/{name}" for name in _INSTRUCTION_FILES))
    paths = [project.root / name for name in (nested or "").split("\0") if name]
    for folder in (project.root, project.root / ".claude", claude_home(), codex_home()):
        paths += [folder / name for name in _INSTRUCTION_FILES]
    for folder in (
        project.root / ".claude/rules",
        claude_home() / "rules",
        claude_project_folder(project.main) / "memory",
    ):
        paths += [Path(path) for path in files.walk(folder) if Path(path).name != "recall.md"]
    found = (
        grep.search(_pattern(wording), dict.fromkeys(map(str, paths)), ignore_case=True)
        if wording
        else []
    )
    return [
        {"path": path, "line": number, "text": line.strip()}
        for path, lines in found
        for number, line in lines.items()
        if correction.wording_in(line)
    ]


def _pattern(wordings: list[str]) -> str:
    """ripgrep finds lines with a wording's longest word; the wording itself may be wrapped."""
    return "|".join(
        grep.literal(max(old.replace("`", " ").split() or [old], key=len).rstrip(".!") or old)
        for old in wordings
    )
