"""One past session, put to triggers as the hooks would have put it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from recall_md.context.rules import judge, turn
from recall_md.context.rules.act import Act, Deed, Match
from recall_md.context.rules.branches import Branches
from recall_md.context.rules.checkouts import FormerCheckouts
from recall_md.context.rules.judge import Firing
from recall_md.context.rules.past import Past
from recall_md.model.message import Outcome
from recall_md.model.step import Step, StepKind
from recall_md.model.trigger import At, Trigger
from recall_md.store.project import Project
from recall_md.typed import NamedTuple


class Moment(NamedTuple):
    """A call, or the end of a turn, at which a trigger fires or may have."""

    step: Step
    firing: Firing


class Rerun:
    def __init__(self, project: Project, steps: list[Step], cwd: str, since: float = 0) -> None:
        """It began in `cwd`. The steps before `since` are a fork's copies, and set nothing off."""
        self._steps = steps
        self._acts = _acts(project, steps, cwd)
        self._last_of = {step.agent: place for place, step in enumerate(steps)}
        own = [place for place, step in enumerate(steps) if step.time >= since]
        self._finishes = [place for place in own if steps[place].kind is StepKind.FINISH]
        self._turns: dict[int, list[Deed]] = {}

        # Most calls cannot concern a given trigger, so it is put only to those that can.
        self._running: dict[str, list[int]] = defaultdict(list)  # by program
        self._changing: list[int] = []
        self._calls = [place for place in own if steps[place].kind is StepKind.CALL]
        for place in self._calls:
            deeds = self._acts[place].deeds
            for program in {deed.command.program for deed in deeds if deed.command}:
                self._running[program].append(place)
            if any(deed.changes for deed in deeds):
                self._changing.append(place)

    @property
    def lacks_subagents(self) -> bool:
        """Whether it started more than there are transcripts of."""
        started = sum(step.kind is StepKind.DELEGATION for step in self._steps)
        return started > len(self._last_of.keys() - {""})

    def moments(self, trigger: Trigger) -> Iterator[Moment]:
        """In order."""
        places = self._concerning(trigger)
        if places and trigger.at is At.FINISH:
            places = self._finishes
        for place in places:
            if (firing := self._judged(trigger, place)).match:
                yield Moment(self._steps[place], firing)

    def _concerning(self, trigger: Trigger) -> list[int]:
        if _counts_reads(trigger):
            return self._calls
        places = set(self._changing if trigger.paths or trigger.is_about_any_edit else ())
        for program, runs in self._running.items():
            if any("*" in command or program in command for command in trigger.commands):
                places.update(runs)
        return sorted(places)

    def _judged(self, trigger: Trigger, place: int) -> Firing:
        if trigger.at is At.FINISH:
            return judge.at_finish(trigger, self._turn(place), self._past(place))
        act = self._acts[place]
        firing = judge.at_a_call(trigger, act, partial(self._past, place))
        if firing.match is Match.YES or not _counts_reads(trigger):
            return firing
        return max(firing, judge.at_a_read(trigger, act), key=lambda each: each.match)

    def _turn(self, place: int) -> list[Deed]:
        def still_works(agent: str) -> bool:
            return self._last_of[agent] > place

        if place not in self._turns:
            ending = turn.last(self._past(place), self._steps[place].agent, still_works)
            self._turns[place] = ending.deeds
        return self._turns[place]

    def _past(self, place: int) -> Past:
        def before() -> Iterator[Act]:
            return (self._acts[earlier] for earlier in reversed(range(place)))

        return Past(before, now=self._steps[place].time)


def _counts_reads(trigger: Trigger) -> bool:
    """A guard has fired only where it has stopped something."""
    return bool(trigger.paths) and trigger.reminds_on_reading and not trigger.guard


def _acts(project: Project, steps: list[Step], cwd: str) -> list[Act]:
    """Each with the branches as they then were."""
    checkouts = FormerCheckouts(project)
    cwd = os.path.realpath(cwd or project.root)
    if not checkouts.root_of(cwd):  # a worktree that is gone, or the project before it moved
        checkouts.roots.add(cwd)
    checkouts.roots.update(os.path.realpath(step.worktree) for step in steps if step.worktree)

    acts = []
    branches = Branches(checkouts, {})
    for step in steps:
        act = Act(step.call, step.cwd or cwd, checkouts, step)
        if step.branch:
            branches.note(act.cwd, step.branch)
        act.branches = dict(branches.known)
        if step.outcome not in (None, Outcome.REFUSED):
            _follow(branches, act, went_through=step.outcome is Outcome.OK)
        acts.append(act)
    return acts


def _follow(branches: Branches, act: Act, *, went_through: bool) -> None:
    for deed in act.deeds:
        branches.follow(deed)
    act.checkouts.roots.update(branches.added)
    for root, branch in branches.known.items():
        if not went_through and branch != act.branches.get(root):  # it may have failed first
            branches.known[root] = None
