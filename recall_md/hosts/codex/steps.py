"""The steps in Codex's rollouts."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from recall_md.model.step import Step
from recall_md.store.files import Json


def read(records: Iterable[Json], agent: str) -> list[Step]:
    raise NotImplementedError


def subagents(main: Path) -> dict[str, Path]:
    raise NotImplementedError
