"""`import`: capture the transcripts that the hooks never saw."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from recall_md.history import capture, follow, pairing, purge, reread, transcript
from recall_md.history.forks import Ancestry, Elsewhere, other_than
from recall_md.history.purged_texts import PurgedTexts
from recall_md.history.writer import Writer
from recall_md.hosts import registry
from recall_md.importers.indexer import Indexer
from recall_md.importers.transcript_plan import Plan, Source, size_of
from recall_md.store.project import Project

_WORTH_A_PROCESS = 20_000_000  # bytes of transcripts
_SECONDS_WITH_LOCK = 0.5  # live sessions need it too


class Report:
    def __init__(self) -> None:
        self.transcripts = 0
        self.sessions = 0  # that have gained messages
        self.messages = 0
        self.reread = 0  # sessions that an older release had stored
        self.problems: list[str] = []


def run(plan: Plan, advance: Callable[[int], None] = lambda size: None) -> Report:
    """Carry out a plan. It can be interrupted and repeated at any point."""
    report = Report()
    for project, sources in plan.items():
        if not sources:
            continue
        project.register(ask_git=True)
        with Indexer(project, apart=size_of(sources) > _WORTH_A_PROCESS) as indexer:
            importing = _Import(project, sources, indexer, report)
            # A parent comes before its forks, so that the messages they share are the parent's.
            for source in sorted(sources):
                importing.take(source)
                advance(source.size)
    return report


class _Import:
    """An import into one project."""

    def __init__(
        self, project: Project, sources: list[Source], indexer: Indexer, report: Report
    ) -> None:
        self.project = project
        self.paths: dict[str, list[Path]] = defaultdict(list)  # by session
        for source in sorted(sources):
            if not source.problem and os.access(source.path, os.R_OK):
                self.paths[source.session].append(Path(source.path))
        self.reread: set[str] = set()
        self.indexer = indexer
        self.report = report
        self.purged = capture.purged(project)
        self.horizon = purge.horizon(self.purged)

    def take(self, source: Source) -> None:
        self.report.transcripts += 1
        if self._was_purged(source):
            return
        if not os.access(source.path, os.R_OK):
            self.report.problems.append(f"{source.path}: it cannot be read")
            return
        if source.problem:
            self.report.problems.append(source.problem)
            return
        try:
            added = self._reread(source)
            added += self._capture(source)
        except transcript.Unreadable as error:
            self.report.problems.append(str(error))
            return
        self.indexer.add(source.session, added)
        if added:
            self.report.sessions += 1
            self.report.messages += len(added)

    def _was_purged(self, source: Source) -> bool:
        if source.session in self.purged:
            return True
        # One that went on past the horizon was not purged, and so still has its history file.
        is_old = 0 < source.started < self.horizon
        return is_old and not self.project.history_of(source.session).exists()

    def _elsewhere(self, source: Source) -> Elsewhere:
        return other_than(source.session, self.purged, self.indexer.session_of)

    @cached_property
    def _purged_texts(self) -> PurgedTexts:
        return PurgedTexts.of(self.project, self.paths, registry.reader_for)

    def _reread(self, source: Source) -> list[str]:
        """Bring a session that an older release has stored up to date. Returns the new ids."""
        if not reread.is_due(self.project.history_of(source.session)):
            return []
        fresh = pairing.read(self.paths[source.session], registry.reader_for)
        if not fresh.messages:
            return []
        ancestry = Ancestry(self.project, self._elsewhere(source), registry.reader_for)
        purged = self._purged_texts
        added = reread.bring_up_to_date(self.project, source.session, fresh, ancestry, purged)
        self.reread.add(source.session)
        self.report.reread += 1
        return added

    def _capture(self, source: Source) -> list[str]:
        """Capture one transcript, letting go of the lock now and then. Returns the new ids."""
        elsewhere = self._elsewhere(source)
        added: list[str] = []
        is_first_step = True
        finished = False
        while not finished:
            with capture.capturing(
                self.project, source.session, elsewhere, registry.reader_for
            ) as captured:
                was_live = captured.cursor.state is not None
                finished = captured.read(Path(source.path), _SECONDS_WITH_LOCK, retry=is_first_step)
                if finished:
                    captured.check_both_sides(Path(source.path))
                captured.save(final=finished, live=was_live or not finished)
                if finished and source.session in self.reread:
                    self._renew_state(captured.writer)
            added += captured.writer.added
            is_first_step = False
            self._report_faults(source, captured)
        if source.size and not added and not captured.cursor.host:
            problem = f"{source.path}: it is not a transcript (no line is a JSON record)"
            self.report.problems.append(problem)
        return added

    def _renew_state(self, writer: Writer) -> None:
        """That of a fork tells of its parent's work too, which its own history does not."""
        if follow.state_path(self.project, writer.session).exists() and not writer.cursor.forked:
            follow.write_state(writer)

    def _report_faults(self, source: Source, captured: capture.Capture) -> None:
        faults = list(captured.faults)
        if captured.unreadable and captured.cursor.host:
            faults.append(f"{source.path}: {captured.unreadable} line(s) are not JSON")
        self.report.problems += [fault for fault in faults if fault not in self.report.problems]
