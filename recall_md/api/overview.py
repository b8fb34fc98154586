"""The few facts about a project that a page needs for every view."""

from __future__ import annotations

from recall_md.api import health
from recall_md.api.workspace import Workspace
from recall_md.model.entry import REGISTERS, Tier
from recall_md.store import files
from recall_md.typed import NamedTuple


class Overview(NamedTuple):
    name: str
    pending: int
    initialised: bool
    wired: bool  # whether any host calls our hooks
    capture: bool
    has_history: bool
    registers: list[str]  # ours, and then any others that are in use
    private_registers: list[str]
    publish: str


def of(space: Workspace) -> Overview:
    project, settings = space.project, space.project.settings
    curated = space.catalog.index.outside_logs().values()
    others = {entry.register for entry in curated if entry.tier is not Tier.WORKING}
    return Overview(
        project.name,
        space.catalog.count_pending(),
        initialised=bool(project.folder),
        wired=health.is_wired(project),
        capture=settings.capture,
        has_history=any(files.walk(project.history)),
        registers=[*REGISTERS, *sorted(others - {*REGISTERS, ""})],
        private_registers=settings.private_registers,
        publish=settings.publish,
    )
