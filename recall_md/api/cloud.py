"""What to say on a machine that is thrown away after its session."""

from __future__ import annotations

from recall_md.hosts import registry
from recall_md.store.project import Project

NOTES_END = "Notes end with this cloud machine."
HANDOFF_ENDS = (
    "It ends with this cloud machine, so no later session will see it. "
    "Put it in the pull request or a commit message."
)


def is_here() -> bool:
    return any(host.is_in_the_cloud() for host in registry.HOSTS)


def how_to_keep(project: Project) -> str:
    first = "" if project.folder else "run `recall init`, "
    return f"To keep one, {first}promote it, then commit and push."


def warning(project: Project) -> str:
    """Nothing on a machine that lasts."""
    return f"{NOTES_END} {how_to_keep(project)}" if is_here() else ""
