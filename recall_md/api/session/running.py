"""A running session during one call of a hook: what the host said, and what we will answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from recall_md.errors import Busy, RecallError
from recall_md.hosts import registry
from recall_md.model.hook import Answer, Event, HookCall, Start
from recall_md.store import files, hooklog, live
from recall_md.store.project import Project, locate, started_in
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.context.rules.checkouts import Checkouts
    from recall_md.context.rules.past import Past
    from recall_md.hosts.base import Host
    from recall_md.index.triggers import Written
    from recall_md.memory.catalog import Catalog
    from recall_md.model.trigger import At
    from recall_md.retrieval.shelf import Shelf

# How long the catalog may take to catch up with the files.
_SECONDS_AT_A_START = 1.5
_SECONDS_OTHERWISE = 0.2


class Running:
    def __init__(self, host: Host, call: HookCall, part: str) -> None:
        self.host = host
        self.call = call
        self.part = part  # of a start
        self.id = call.session
        self.answer = Answer()
        self.failures: list[hooklog.Failure] = []

    @property
    def has_failed(self) -> bool:
        return bool(self.failures)

    @cached_property
    def project(self) -> Project:
        """The project that the session was started in, even if the model has left its folder."""
        launched_in = self.call.launched_in
        is_starting = self.call.event is Event.SESSION_START
        if not launched_in and is_starting and self.call.start is not Start.COMPACT:
            return started_in(self.call.cwd)
        here = locate(self.call.cwd or launched_in)
        if not launched_in or Path(launched_in) == here.root:
            return here
        started = started_in(launched_in)
        return here if here.main == started.main else started

    @cached_property
    def shelf(self) -> Shelf:
        from recall_md.retrieval.shelf import Shelf

        if self.call.event in (Event.BEFORE_TOOL, Event.TURN_END, Event.SUBAGENT_END):
            # A rule, or its end, may be in any file, so this waits until all have been read.
            return Shelf(self.project)
        starting = self.call.event in (Event.SESSION_START, Event.SUBAGENT_START)
        return Shelf(self.project, _SECONDS_AT_A_START if starting else _SECONDS_OTHERWISE)

    def triggers(self, at: At) -> Written:
        """As they are written. Only the catalog knows which are in force, and is slow to open."""
        from recall_md.index import triggers

        return triggers.as_written(self.project, at, self._stamps, lambda: self.catalog.index)

    @cached_property
    def catalog(self) -> Catalog:
        """For rules. It shares one look at the files with `triggers`."""
        catalog = self.shelf.unrefreshed_catalog
        catalog.index.refresh_to(self._stamps)
        return catalog

    @cached_property
    def _stamps(self) -> files.Stamps:
        from recall_md.store import layout

        return layout.stamps(self.project.memories)

    @cached_property
    def checkouts(self) -> Checkouts:
        from recall_md.context.rules.checkouts import Checkouts

        return Checkouts(self.project)

    @cached_property
    def past(self) -> Past:
        """What it has done, from the host's transcripts."""
        from recall_md.context.rules import past
        from recall_md.history import steps

        call, reader = self.call, self.host.steps()
        if not call.transcript:
            return past.of_a_running_session(iter([]), self.checkouts, call.cwd)
        main = Path(call.transcript).expanduser()
        earlier, made = self.record.calls.get(call.subagent, ("", 0))
        if call.unrecorded_call and earlier not in ("", call.unrecorded_call):
            steps.wait_for(reader, main, call.subagent, earlier, made)
        own = {call.subagent: Path(call.subagent_transcript)} if call.subagent_transcript else {}
        latest_first = steps.latest_first(reader, main, own)
        return past.of_a_running_session(latest_first, self.checkouts, call.cwd)

    @cached_property
    def record(self) -> live.LiveSession:
        """What earlier hooks noted about this session."""
        return live.load(self.id)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """A step whose failure is recorded, and stops neither the others nor the host."""
        try:
            yield
        except Busy:
            pass  # the next hook picks the work up
        except Exception as error:
            self.failures.append(hooklog.failed(what, error))

    def is_ours(self) -> bool:
        """With both the plugin and `recall install`, a session belongs to the first to claim it."""
        claim = [self.call.process, self.call.installation]
        owner = self.record.owner
        if self.call.event is Event.SESSION_START and not self._is_of_this_process(owner):
            with suppress(OSError, RecallError), live.editing(self.id) as record:
                if not self._is_of_this_process(record.owner):
                    record.owner = claim
                owner = record.owner
        return owner == claim or not self._is_of_this_process(owner)

    def capture(self, seconds: float = 0, *, answer: str = "", final: bool = False) -> bool:
        """Capture what is new in this session, and say whether that was all."""
        with self.attempt("capture"):
            if not self.project.settings.capture:
                return True
            from recall_md.history import follow

            marker = follow.Marker(self.call.transcript, self.call.process)
            return follow.catch_up(
                self.project,
                self.id,
                marker,
                registry.reader_for,
                seconds=seconds,
                answer=answer,
                final=final,
            )
        return False

    def _is_of_this_process(self, owner: list[str]) -> bool:
        return owner[:1] == [self.call.process]
