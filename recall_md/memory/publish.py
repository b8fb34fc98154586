"""Keeping the published copies like the shared entries."""

from __future__ import annotations

from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.index.shared import SharedIndex
from recall_md.memory import published, scaffold
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Form
from recall_md.model.problem import Fault
from recall_md.model.published import Copy, Target
from recall_md.store import files
from recall_md.store.project import MARKER, Project
from recall_md.store.published import PLACES, links
from recall_md.text import inert, private, redact
from recall_md.typed import NamedTuple


class Published(NamedTuple):
    target: Target | None  # None once it is off
    path: Path | None  # the file or folder
    entries: list[str]  # their ids
    changed: bool
    advice: tuple[str, ...] = ()


class Difference(NamedTuple):
    """Between what is in one place, and what should be."""

    target: Target
    wanted: list[Copy] | None  # None if nothing of ours should be there
    found: list[Copy]

    @property
    def edited(self) -> list[Copy]:
        """By hand, unless the entry has since been made to say the same."""
        return [copy for copy in self.surplus if copy.is_edited]

    @property
    def surplus(self) -> list[Copy]:
        return _unlike(self.found, self.wanted or [])

    @property
    def missing(self) -> list[Copy]:
        return _unlike(self.wanted or [], self.found)


def chosen_for(project: Project) -> Target | None:
    return Target(project.settings.publish) if project.settings.publish else None


def choose(project: Project, target: Target | None, *, force: bool) -> Published:
    """Publish there from now on, and nowhere else. A refusal changes nothing."""
    if not project.has_its_shared_half:
        raise RecallError(
            "Only shared entries are published, and this project has none. Run `recall init`."
        )
    project.prepare()
    with files.locked(project.memory.local):
        return _choose(project, target, force)


def _choose(project: Project, target: Target | None, force: bool) -> Published:
    before = chosen_for(project)
    if target:
        _require_no_conflict(project)
    places = differences(project, target)
    edited = [copy for place in places for copy in place.edited]
    if edited and not force:
        raise RecallError(how_to_keep(project, edited, _option(target, before)))
    settings = project.memory.shared / MARKER
    chosen = partial(scaffold.with_setting, key="publish", value=target and target.value)
    chosen(files.read(settings))  # which refuses YAML that does not parse
    changed = [PLACES[each.target].write(project.root, each.wanted, []) for each in places]
    if target != before:
        files.update(settings, chosen)

    shown = target or before
    path = project.root / PLACES[shown].NAME if shown else None
    ids = [copy.id for place in places for copy in place.wanted or ()]
    return Published(target, path, ids, any(changed) or target != before)


def _require_no_conflict(project: Project) -> None:
    """An entry in one does not hold, so its copy would be removed."""
    catalog = Catalog(project, index=SharedIndex)
    with closing(catalog.index):
        catalog.refresh()
        for path, problem in catalog.index.problems():
            if problem.fault is Fault.CONFLICT:
                place = f"{project.show(path)}:{problem.line}"
                raise RecallError(f"{place}: {problem.message}. Resolve that, and then publish.")


def _option(target: Target | None, before: Target | None) -> str:
    if not target:
        return " --off"
    return "" if target is before else f" --to {target}"


def follow(project: Project, target: Target) -> tuple[Difference, bool]:
    """Bring all but hand edits up to date. Gives what was amiss, and whether it wrote."""
    place = PLACES[target]
    found = Difference(target, _wanted(project, target), place.read(project.root))
    return found, place.write(project.root, found.wanted, keeping=found.edited)


def differences(project: Project, target: Target | None) -> list[Difference]:
    """That of `target` comes first."""
    found = []
    if target:
        copies = PLACES[target].read(project.root)
        found.append(Difference(target, _wanted(project, target), copies))
    for other in [other for other in Target if other is not target]:
        with suppress(links.Refused):  # we have written nothing there
            found.append(Difference(other, None, PLACES[other].read(project.root)))
    return found


def how_to_keep(project: Project, edited: list[Copy], option: str = "") -> str:
    first = edited[0]
    more = f" (and {len(edited) - 1} more)" if edited[1:] else ""
    into_memory = f"put it in the entry (recall edit {first.id})" if first.id else "promote it"
    return (
        f"{project.show(first.path)}:{first.line}{more} was edited by hand, and is left as it is. "
        f"To keep the edit, {into_memory} or move it out of what we publish. "
        f"Then, or to drop it: recall publish{option} --force"
    )


def _wanted(project: Project, target: Target) -> list[Copy]:
    """By id, so that a reworded or moved entry keeps its place."""
    catalog = Catalog(project, index=SharedIndex)
    with closing(catalog.index):
        catalog.refresh()
        entries = [*catalog.pinned_or_loops(), *catalog.with_triggers()]
    entries.sort(key=lambda entry: (Path(entry.path).as_posix(), entry.line))

    found: dict[str, Copy] = {}
    runbooks = set()
    for entry in _not_hidden(list(filter(published.is_to_be_published, entries))):
        if entry.steps and (entry.path, entry.first_step) in runbooks:
            continue
        runbooks.add((entry.path, entry.first_step))
        words = redact.redact(published.wording(entry))
        text = inert.escaped(published.as_a_bullet(words, entry.id))
        paths = published.paths(entry) if target is Target.CLAUDE else ()
        found.setdefault(entry.id, Copy(entry.id, text, paths))
    return [found[id] for id in sorted(found)]


def _not_hidden(entries: list[Entry]) -> list[Entry]:
    """On a page, `<private>` tags may stand around whole bullets."""
    hidden = set()
    for page in {entry.path for entry in entries if entry.form is Form.ITEM}:
        text = files.read(Path(page))
        for start, end in private.spans(text, closed_only=True):
            opens, closes = (text.count("\n", 0, offset) + 1 for offset in (start, end))
            hidden |= {(page, line) for line in range(opens + 1, closes + 1)}
            starts_its_line = not text[:start].rpartition("\n")[2].strip()
            if closes > opens and starts_its_line:
                hidden.add((page, opens))
    return [entry for entry in entries if (entry.path, entry.line) not in hidden]


def _unlike(copies: list[Copy], others: list[Copy]) -> list[Copy]:
    by_id = {other.id: other for other in others}
    return [copy for copy in copies if copy.id not in by_id or not copy.is_like(by_id[copy.id])]
