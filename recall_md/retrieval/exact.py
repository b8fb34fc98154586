"""Search by matching lines, with no ranking and no need for the history index."""

from __future__ import annotations

import os
import re
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from recall_md.index import history as historyindex
from recall_md.memory.catalog import Catalog
from recall_md.retrieval.hit import Hit, Scope, snippet
from recall_md.store import files, grep, historyfile, layout
from recall_md.store.project import Project
from recall_md.text import ids

Locator = Callable[[str], str]


def hits(
    pattern: str, scope: Scope, catalogs: list[Catalog], *, ignore_case: bool
) -> Iterator[Hit]:
    """A hit for each entry or message with a matching line: memory, then history, newest first."""
    found: list[Hit] = []
    shown = _locator(pattern, ignore_case)
    for catalog in catalogs if scope.has_memory else ():
        for path, lines in grep.search(pattern, catalog.sources(), ignore_case=ignore_case):
            found += _in_memory(catalog, path, lines, shown)
    found.sort(key=lambda hit: (hit.entry is None, hit.tier in ("daily", "archive"), -hit.time))
    yield from found
    paths = {
        path: project
        for project in (scope.projects if "history" in scope.tiers else ())
        for path in files.walk(project.history)
        if not scope.session or Path(path).stem == scope.session
    }
    newest = sorted(paths, key=os.path.getmtime, reverse=True)
    for path, lines in grep.search(pattern, newest, ignore_case=ignore_case):
        yield from reversed(list(_in_history(paths[path], path, lines, shown)))


def _in_memory(catalog: Catalog, path: str, lines: grep.Lines, shown: Locator) -> Iterator[Hit]:
    entries, project = catalog.in_file(path), catalog.project
    starts = [1 if entry.form == "file" else entry.line for entry in entries]
    for number, text in lines.items():
        before = bisect_right(starts, number)
        if before and number <= entries[before - 1].end:
            hit = Hit.of_entry(entries[before - 1], project)
        else:  # a heading, a comment or a mark: no entry, but ripgrep would show it
            root = next(filter(None, (layout.root_of(m, path) for m in project.memories)))
            tier, time = layout.place(root, path).tier, os.path.getmtime(path)
            hit = Hit(
                ids.derive(path, number), tier, text, path, number, time, project, kind="line"
            )
        in_header = hit.entry and number < hit.entry.line and shown(hit.text)
        text = hit.text if in_header else text
        yield hit._replace(line=number, snippet=snippet(text, [shown(text)]))


def _in_history(project: Project, path: str, lines: grep.Lines, shown: Locator) -> Iterator[Hit]:
    """Frontmatter and headings only repeat or label the messages, so they make no hits."""
    with historyfile.opened(path) as (head, body):
        session = historyfile.parse_header(head).get("session") or Path(path).stem
        for stored in historyfile.parse(body, line=head.count(b"\n") + 1):
            last = stored.line + stored.raw.count(b"\n")
            if not (matched := [n for n in range(stored.line, last + 1) if n in lines]):
                continue
            pieces = list(historyindex.split(stored))
            # A match across the cut between two pieces is shown in the whole message.
            holding = [(piece, text) for piece, text in pieces if shown(text)]
            for piece, text in holding or [(pieces[0][0], stored.message.text)]:
                line = next((n for n in matched if n >= piece.line), matched[0])
                hit = Hit.of_piece(piece, text, path, line, session, project)
                yield hit._replace(snippet=snippet(text, [shown(text)]))


def _locator(pattern: str, ignore_case: bool) -> Locator:
    """What `pattern` matches in a short text. ripgrep tells us the line, but not where in it."""
    bare, flags = re.sub(r"\\.", "x", pattern), re.M | (re.I if ignore_case else 0)
    # Python's engine backtracks, so it is spared repeated groups and runs of repeats.
    safe = not re.search(r"\)[*+{]", bare) and len(re.findall(r"[*+{]", bare)) < 3

    def locate(text: str) -> str:
        with warnings.catch_warnings(action="ignore"), suppress(re.error):
            if safe and (found := re.search(pattern, text[:2000], flags)):
                return found[0]
        return ""

    return locate
