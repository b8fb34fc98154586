"""What a session has done so far, looked at backwards and only as far as a rule needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

from recall_md.context.rules.act import Act, Deed
from recall_md.context.rules.checkouts import Checkouts
from recall_md.model.message import Outcome
from recall_md.model.step import Step, StepKind
from recall_md.typed import NamedTuple


class Result(Enum):
    """Of one command."""

    PASSED = auto()
    FAILED = auto()  # or it may not have got to run
    HIDDEN = auto()  # by a pipe, say; or it still runs


class Done(NamedTuple):
    deed: Deed
    result: Result

    @property
    def is_a_commit(self) -> bool:
        step = self.deed.act.step
        went_through = self.result is not Result.FAILED or (step and step.committed)
        return bool(went_through) and commits(self.deed)


class Past:
    def __init__(self, acts: Callable[[], Iterable[Act]], now: float) -> None:
        """`acts` gives those before `now`, the latest first. Each has its step."""
        self._acts = acts
        self.now = now

    def steps(self) -> Iterator[tuple[Step, Act]]:
        for act in self._acts():
            assert act.step
            yield act.step, act

    def deeds(self, before: Deed | None = None) -> Iterator[Done]:
        """The latest first, starting with what comes `before` a deed in its own call."""
        if before:
            proven = before.command.after if before.command else ()
            for deed in reversed(before.act.deeds[: before.number]):
                yield Done(deed, Result.PASSED if deed.number in proven else Result.HIDDEN)
        for step, act in self.steps():
            yield from self.deeds_of(step, act)

    def deeds_of(self, step: Step, act: Act) -> Iterator[Done]:
        """The latest first; none if the call never ran."""
        if step.kind is not StepKind.CALL or step.outcome in (None, Outcome.REFUSED):
            return
        outcome = step.outcome if step.ended <= self.now else Outcome.UNFINISHED
        for deed in reversed(act.deeds):
            if outcome is Outcome.OK:
                is_proven = not act.line or deed.number in act.line.proven
                yield Done(deed, Result.PASSED if is_proven else Result.HIDDEN)
            elif deed.command:
                has_failed = outcome in (Outcome.FAILED, Outcome.INTERRUPTED)
                yield Done(deed, Result.FAILED if has_failed else Result.HIDDEN)


def of_a_running_session(latest_first: Iterator[Step], checkouts: Checkouts, cwd: str) -> Past:
    """Each step is read and taken apart once, however many rules look at it."""
    known: list[Act] = []

    def acts() -> Iterator[Act]:
        place = 0
        while True:
            if place == len(known):
                if not (step := next(latest_first, None)):
                    return
                known.append(_act(step, checkouts, cwd))
            yield known[place]
            place += 1

    return Past(acts, now=math.inf)


def commits(deed: Deed) -> bool:
    return deed.runs("git commit") and not deed.runs("git commit --dry-run")


def _act(step: Step, checkouts: Checkouts, cwd: str) -> Act:
    branches = {checkouts.repository_of(step.cwd): step.branch} if step.branch else {}
    return Act(step.call, step.cwd or cwd, checkouts, step, branches)
