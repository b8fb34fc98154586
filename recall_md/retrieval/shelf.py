"""One project's memory and history, each opened and brought up to date when first needed."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from recall_md.memory.catalog import Catalog
from recall_md.store.project import Project
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.index.history import HistoryIndex
    from recall_md.retrieval.labels import Labels


class Shelf:
    def __init__(self, project: Project, seconds: float | None = None) -> None:
        """Bringing the catalog up to date stops after `seconds`."""
        self.project = project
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
        if self._history:
            self._history.close()
