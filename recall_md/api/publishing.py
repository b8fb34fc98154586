"""`publish`, and what keeps its copies up to date afterwards."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from recall_md.api.faults import Diagnosis
from recall_md.errors import RecallError
from recall_md.hosts.claude import instructions as claude
from recall_md.memory import publish
from recall_md.memory.publish import Published
from recall_md.model.published import Target
from recall_md.store import tree
from recall_md.store.project import Project
from recall_md.store.published import PLACES
from recall_md.text import prose

_BYTES_THAT_CODEX_READS = 32 * 1024
_WHILE_IT_IS_OFF = (
    "Publishing is off. `recall publish` switches it on, and `recall publish --off` removes this."
)


def choose(project: Project, to: str, *, off: bool, force: bool) -> Published:
    if to and off:
        raise RecallError("--off removes all that was published, so it takes no --to.")
    if to and to.lower() not in list(Target):
        raise RecallError(f"There is no place {to!r} to publish to. Choose claude or agents.")
    target = Target(to.lower()) if to else publish.chosen_for(project) or Target.CLAUDE
    done = publish.choose(project, None if off else target, force=force)
    return done if off else done._replace(advice=tuple(_advice(project, target)))


def follow(project: Project, changed_ids: Iterable[str] = ()) -> list[str]:
    """After shared entries have changed. That stands whatever happens here, so this only tells."""
    target = publish.chosen_for(project)
    if not target:
        return []
    name = PLACES[target].NAME
    try:
        before, has_written = publish.follow(project, target)
    except (OSError, RecallError) as error:
        return [f"{name} is now out of date, until `recall publish` works. {error}"]
    said = [f"Updated {name}; commit it too."] if has_written else []
    there = {*changed_ids, *(copy.id for copy in before.found)}
    if has_written and (added := [copy.id for copy in before.missing if copy.id not in there]):
        said.append(
            f"It lacked {', '.join(added)}. To keep an entry out: recall edit ID --private, "
            "or take away its pin and its trigger."
        )
    if before.edited:
        said.append(publish.how_to_keep(project, before.edited))
    return said


def problems(project: Project) -> Iterator[Diagnosis]:
    target = publish.chosen_for(project)
    try:
        places = publish.differences(project, target) if project.has_its_shared_half else []
    except RecallError as error:
        yield Diagnosis("published", "what is published cannot be read", str(error))
        return
    remedy = "Run `recall publish`, and commit." if target else _WHILE_IT_IS_OFF
    for place in places:
        path = str(project.root / PLACES[place.target].NAME)
        if place.edited:
            first = place.edited[0]
            how = publish.how_to_keep(project, place.edited)
            yield Diagnosis("published-edited", "this is not as it was published", how, first.path)
        elif ids := sorted({copy.id for copy in place.surplus + place.missing}):
            some = prose.clip(", ".join(ids), 80)
            yield Diagnosis("published", f"this is out of date for {some}", remedy, path)


def _advice(project: Project, target: Target) -> Iterator[str]:
    name = PLACES[target].NAME
    path = Path(os.path.realpath(project.root / name))
    if tree.would_ignore(project.root, project.memory.shared / "registers" / "any.md"):
        yield f"Git ignores {project.folder}, so none of it is shared. Take it out of .gitignore."
    if tree.would_ignore(project.root, path if target is Target.AGENTS else path / "any.md"):
        yield f"Git ignores {name}, so no teammate gets it. Take it out of .gitignore."
    if target is not Target.AGENTS:
        return
    if not claude.reads_agents_md(project.root, path):
        yield f"Beside a CLAUDE.md, Claude Code reads {name} only if that has the line @{name}"
    if (project.root / "AGENTS.override.md").is_file():
        yield f"Codex reads AGENTS.override.md in place of {name}, so it does not get these."
    if path.stat().st_size > _BYTES_THAT_CODEX_READS:
        yield f"Codex reads only the first 32 KB of {name}. Shorten it, or move the block up."
