"""`reindex`: build the cache again, and the vectors for search by meaning."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson, progress, project_for
from recall_md.cli.output import print_json, say
from recall_md.errors import MissingExtra, RecallError
from recall_md.index import model
from recall_md.index.base import Index
from recall_md.index.history import HistoryIndex
from recall_md.index.vectors import Vectors
from recall_md.memory.catalog import Catalog
from recall_md.store.settings import Settings
from recall_md.text import prose

Semantic = Annotated[
    bool, typer.Option("--semantic", help="Fail unless search by meaning can be set up.")
]


def reindex(by_meaning: Semantic = False, as_json: AsJson = False) -> None:
    """Build the indexes again.

    They follow edits by themselves, so this is rare. With the semantic extra, it also fetches the
    models and embeds what is new.

    Example: recall reindex
    """
    project = project_for("reindex")
    if by_meaning and not model.is_installed():
        raise MissingExtra("semantic")
    catalog, history = Catalog(project), HistoryIndex(project)
    for index in (catalog, history):
        index.discard()
        index.refresh()
    try:
        embedded = _embed(project.settings, [catalog, history])
    except RecallError as error:  # search by words is as good as ever
        if by_meaning:
            raise
        typer.echo(f"recall: {error}", err=True)
        embedded = 0
    entries, sessions = len(catalog.all()), len(history.extents())
    if as_json:
        found = {"entries": entries, "sessions": sessions, "messages": history.size()}
        return print_json(found | {"embedded": embedded})
    say(
        f"Indexed {prose.count(entries, 'entry', 'entries')} and "
        f"{prose.count(sessions, 'session')}."
    )
    if embedded:
        say(f"Embedded {prose.count(embedded, 'text')}.")


def _embed(settings: Settings, indexes: list[Index]) -> int:
    """Fetch the models and make the vectors that are missing. Returns how many those were."""
    for role in model.FILES:
        if model.is_wanted(settings, role) and not model.on_disk(settings, role):
            model.download(settings, role)
    if not (folder := model.on_disk(settings, "embedding_model")):
        return 0
    stores = [Vectors(index, folder) for index in indexes]
    total = sum(len(vectors.missing()) for vectors in stores)
    with progress("Embedding", total) as advance:
        for vectors in stores:
            vectors.build(vectors.missing(), advance)
    return total
