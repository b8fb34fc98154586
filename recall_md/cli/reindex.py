"""`reindex`: build the cache again, and the vectors for search by meaning."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson, progress
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import print_json, say
from recall_md.text import prose

Semantic = Annotated[
    bool, Option("--semantic", help="Fail unless search by meaning can be set up.")
]


def reindex(by_meaning: Semantic = False, as_json: AsJson = False) -> None:
    """Build the indexes again.

    They follow edits by themselves, so this is rare. With the semantic extra, it also fetches the
    models and embeds what is new.

    Example: recall reindex
    """
    done = memory_for("reindex").reindex(semantic=by_meaning, progress=progress)
    if done.notice:
        typer.echo(f"recall: {done.notice}", err=True)
    if as_json:
        counts = {"entries": done.entries, "sessions": done.sessions, "messages": done.messages}
        return print_json(counts | {"embedded": done.embedded})
    entries = prose.count(done.entries, "entry", "entries")
    say(f"Indexed {entries} and {prose.count(done.sessions, 'session')}.")
    if done.embedded:
        say(f"Embedded {prose.count(done.embedded, 'text')}.")
