"""One project's memory, history and instructions, each opened and refreshed when first needed."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from recall_md.memory.catalog import Catalog
from recall_md.store.project import Project
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.index.history import HistoryIndex
    from recall_md.index.instructions import InstructionIndex
    from recall_md.retrieval.labels import Labels


class Shelf:
    def __init__(
        self,
        project: Project,
        seconds: float | None = None,
        find_instructions: Callable[[Project], list[Path]] | None = None,
    ) -> None:
        """Bringing the catalog up to date stops after `seconds`.

        A hook gives no way to `find_instructions`: the host has told them already.
        """
        self.project = project
        self._find_instructions = find_instructions
        self.unrefreshed_catalog = Catalog(project, seconds)
        self._history: HistoryIndex | None = None

    @cached_property
    def catalog(self) -> Catalog:
        self.unrefreshed_catalog.refresh()
        return self.unrefreshed_catalog

    @cached_property
    def labels(self) -> Labels:
        from recall_md.retrieval.labels import Labels

        return Labels(self.catalog)

    @cached_property
    def instructions(self) -> InstructionIndex | None:
        """None if there are no such files."""
        paths = self._find_instructions(self.project) if self._find_instructions else []
        if not paths:
            return None
        from recall_md.index.instructions import InstructionIndex

        index = InstructionIndex(self.project, paths)
        index.refresh()
        return index

    def history(self, narrow: Callable[[list[str]], list[str]] | None = None) -> HistoryIndex:
        """`narrow` picks the files worth indexing, should the work be impossible to keep."""
        from recall_md.index.history import HistoryIndex

        if self._history is None:
            self._history = HistoryIndex(self.project)
            self._history.narrow = narrow
            self._history.refresh()
        return self._history

    def use_history(self, index: HistoryIndex) -> None:
        """In place of a full refresh, which a hook has no time for."""
        self._history = index

    def changed(self) -> None:
        """Memory has been changed under the lock, with this catalog kept up to date."""
        self.catalog = self.unrefreshed_catalog
        vars(self).pop("labels", None)

    def close(self) -> None:
        self.unrefreshed_catalog.index.close()
        if instructions := vars(self).get("instructions"):
            instructions.close()
        if self._history:
            self._history.close()
