"""The frontmatter of a session that is being captured."""

from __future__ import annotations

from recall_md.history.cursor import Cursor
from recall_md.history.reader import clean
from recall_md.history.state import State
from recall_md.store.historyfile import SessionHeader
from recall_md.text import clock
from recall_md.text.prose import ERASED


def header(session: str, cursor: Cursor, state: State) -> SessionHeader:
    """What the file said before, brought up to date with what we have read."""
    found = SessionHeader(cursor.before)
    memo = cursor.memo
    found.session = session
    found.title = state.title or found.title
    found.host = cursor.host or found.host
    found.version = clean(memo.version or found.version)
    found.transcript = _newer(found.transcript, cursor.transcript)
    found.branch = clean(_newer(found.branch, memo.branch))
    found.cwd = clean(_newer(found.cwd, memo.cwd))
    if cursor.attended is not None:
        found.attended = cursor.attended
    elif memo.attended is not None:
        found.attended = memo.attended
    found.forked = cursor.forked or found.forked
    found.parent = memo.parent or found.parent

    found.started = clock.iso(state.started)
    found.ended = clock.iso(state.ended)
    found.messages = state.count
    found.files = sorted(state.files())
    found.tags = state.tags()

    found.tools = _tools([str(tool) for tool in found.tools], memo.tools)
    tokens = dict(found.tokens)
    for model, counts in memo.tokens.items():
        old = found.tokens_of(model)  # a transcript that was replaced may count fewer
        tokens[model] = {kind: max(count, old.get(kind, 0)) for kind, count in counts.items()}
    found.tokens = tokens
    found.models = list(tokens)
    return found


def _newer(stored: str, read: str | None) -> str:
    """The transcript still has what was purged from the file."""
    return stored if ERASED in stored or not read else read


def _tools(stored: list[str], read: list[str]) -> list[str]:
    if any(ERASED in tool for tool in stored):  # from the name of an MCP server
        read = [tool for tool in read if "__" not in tool]
    return list(dict.fromkeys(stored + read))
