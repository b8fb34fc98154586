"""Search by matching lines, with no ranking and no need for the history index."""

from __future__ import annotations

import os
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recall_md.history import authors
from recall_md.index.pieces import split
from recall_md.model.entry import Form, Status, Tier
from recall_md.model.hit import Hit, Hits, Passage
from recall_md.model.message import MessageKind, Reply
from recall_md.retrieval import passages, setting
from recall_md.retrieval.coverage import Coverage, Found
from recall_md.retrieval.gather import gather
from recall_md.retrieval.shelf import Shelf
from recall_md.retrieval.snippet import snippet
from recall_md.store import files, grep, historyfile, layout
from recall_md.text import ids

_LONGEST_LOOKED_AT = 2000
_UNDONE = 0.2  # what is left of the score


def search(
    text: str, coverage: Coverage, limit: int, *, regex: bool = False, ignore_case: bool = False
) -> Hits:
    """The hits that hold `text` exactly, or match it as a `regex`."""
    # ripgrep goes line by line, so it looks for the longest and we check the rest.
    lines = [text] if regex else text.strip("\n").split("\n")
    pattern = text if regex else grep.literal(max(lines, key=len))
    stream = Lines(pattern, ignore_case=ignore_case).in_coverage(coverage)
    if len(lines) > 1:
        whole = "\n".join(lines).lower()
        stream = (found for found in stream if whole in found.hit.text.lower())
    hits = gather(_scored_by_place(stream), coverage, limit, by_claim=False)
    hits[:] = [passages.with_opening_quoted(hit, []) for hit in hits]
    return hits


def _scored_by_place(stream: Iterable[Found]) -> Iterator[Found]:
    for place, (hit, shelf) in enumerate(stream):
        worth = _UNDONE if hit.status is Status.UNDONE else 1
        yield Found(hit._replace(score=worth / (1 + place / 100)), shelf)


class Lines:
    """Finds the entries and messages that have a line which matches a pattern."""

    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        self.pattern = pattern
        self.ignore_case = ignore_case
        # Python's engine backtracks, so it is spared repeated groups and runs of repeats.
        bare = re.sub(r"\\.", "x", pattern)
        self._can_locate = not re.search(r"\)[*+{]", bare) and len(re.findall(r"[*+{]", bare)) < 3

    def in_coverage(self, coverage: Coverage) -> Iterator[Found]:
        """Memory, instructions and history, the newest first. They are not yet labelled."""
        if coverage.has_memory:
            in_memory = []
            for shelf in coverage.shelves:
                for path, lines in self._grep(shelf.catalog.index.sources()):
                    in_memory += [Found(hit, shelf) for hit in self._in_memory(shelf, path, lines)]
            yield from sorted(in_memory, key=_curated_and_newest_first)
        for shelf in coverage.shelves if coverage.has_instructions else ():
            yield from (Found(hit, shelf) for hit in self._in_instructions(shelf))
        if coverage.has_history:
            owners = _history_files(coverage)
            for path, lines in self._grep(sorted(owners, key=files.modified, reverse=True)):
                for hit in reversed(list(self._in_history(path, lines))):
                    yield Found(hit, owners[path])

    def _grep(self, paths: Iterable[str]) -> Iterator[tuple[str, grep.Lines]]:
        return grep.search(self.pattern, paths, ignore_case=self.ignore_case)

    def _in_memory(self, shelf: Shelf, path: str, lines: grep.Lines) -> Iterator[Hit]:
        entries = shelf.catalog.in_file(path)
        starts = [1 if entry.form is Form.FILE else entry.line for entry in entries]
        for number, line in lines.items():
            before = bisect_right(starts, number)
            if before and number <= entries[before - 1].end:
                entry = entries[before - 1]
                hit = Hit.of_entry(entry)
                matched_in_header_too = number < entry.line and self._locate(hit.text)
                shown = hit.text if matched_in_header_too or entry.context else line
            else:
                hit, shown = _bare_line(shelf, path, number, line), line
            yield hit._replace(line=number, snippet=self._snippet(shown) or snippet(hit.text, []))

    def _in_instructions(self, shelf: Shelf) -> Iterator[Hit]:
        """Only what is indexed is shown, as that is free of secrets and of our own copies."""
        index = shelf.instructions
        if not index:
            return
        for path, lines in self._grep(index.sources()):
            for found in index.in_file(path).values():
                matched = [number for number in lines if found.line <= number <= found.last_line]
                if matched:
                    hit = Hit.of_instruction(found)
                    yield hit._replace(line=matched[0], snippet=self._snippet(hit.text))

    def _in_history(self, path: str, lines: grep.Lines) -> Iterator[Hit]:
        """Frontmatter and headings only repeat or label the messages, so they make no hits."""
        with historyfile.opened(path) as (head, body):
            header = historyfile.SessionHeader(historyfile.parse_header(head))
            session = header.session or Path(path).stem
            opening = None
            question = ""
            for stored in historyfile.parse(body, line=head.count(b"\n") + 1):
                message = stored.message
                parts = authors.split(message)
                if message.is_a_prompt:
                    opening = setting.opening_among(parts, _start_of(stored))
                last = stored.line + stored.raw.count(b"\n")
                matched = [number for number in range(stored.line, last + 1) if number in lines]
                for hit in self._in_message(stored, matched, path, session) if matched else ():
                    if parts != [message]:
                        hit = setting.by_its_author(hit, parts, self._locate(hit.text))
                    if message.detail == Reply.ANSWERING:
                        hit = hit._replace(question=question)
                    yield hit._replace(opening=opening, snippet=self._snippet(hit.text))
                question = message.text if message.kind == MessageKind.QUESTION else ""

    def _in_message(
        self, stored: historyfile.Stored, matched: list[int], path: str, session: str
    ) -> Iterator[Hit]:
        pieces = list(split(stored))
        holding = [(piece, text) for piece, text in pieces if self._locate(text)]
        if not holding:  # the match runs across a cut, so it is shown in the whole message
            first, _ = pieces[0]
            holding = [(first, stored.message.text)]
        for piece, text in holding:
            line = next((number for number in matched if number >= piece.line), matched[0])
            yield piece.as_hit(text, path, line, session)

    def _snippet(self, text: str) -> str:
        return snippet(text, [self._locate(text)])

    def _locate(self, text: str) -> str:
        """What the pattern matches in `text`. ripgrep tells us the line, but not where in it."""
        flags = re.M | re.I if self.ignore_case else re.M
        with warnings.catch_warnings(action="ignore"), suppress(re.error):
            if self._can_locate:
                found = re.search(self.pattern, text[:_LONGEST_LOOKED_AT], flags)
                return found[0] if found else ""
        return ""


def _start_of(stored: historyfile.Stored) -> Passage:
    message = stored.message
    text = next((text for _, text in split(stored)), "").strip("\n")
    return Passage(message.id, message.kind, text)


def _curated_and_newest_first(found: Found) -> tuple[bool, bool, float]:
    hit = found.hit
    return hit.entry is None, hit.tier in (Tier.DAILY, Tier.ARCHIVE), -hit.time


def _history_files(coverage: Coverage) -> dict[str, Shelf]:
    owners = {}
    for shelf in coverage.shelves:
        for path in files.walk(shelf.project.history):
            if not coverage.session or Path(path).stem == coverage.session:
                owners[path] = shelf
    return owners


def _bare_line(shelf: Shelf, path: str, number: int, line: str) -> Hit:
    """A heading, a comment or a log's event. It is no entry, but ripgrep would show it."""
    holder = layout.holder(shelf.project.memories, path)
    tier = layout.place(holder[1], path).tier if holder else Tier.REGISTER
    return Hit(ids.derive(path, number), tier, line, path, number, os.path.getmtime(path), "line")
