"""Whether a trigger fires: at a call, or as a turn ends."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from recall_md.context.rules.act import Act, Deed, Match
from recall_md.model.trigger import Trigger
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.context.rules.excuses import Lack
    from recall_md.context.rules.past import Past


class Firing(NamedTuple):
    """Whether it fires, and at what."""

    match: Match
    deed: Deed | None = None
    command: str = ""  # of the trigger's, that the deed runs
    path: str = ""  # or else the file that it changes
    text: str = ""  # of the trigger's, that it contains
    branch: str = ""
    lack: Lack | None = None

    def if_also(self, match: Match) -> Firing:
        return self._replace(match=min(self.match, match))

    @property
    def folder(self) -> str:
        assert self.deed
        if self.command:
            return self.deed.folder
        return self.path if os.path.isdir(self.path) else os.path.dirname(self.path)

    @property
    def root(self) -> str:
        """Of the checkout that it is in; empty if that is none of the project's."""
        assert self.deed
        return self.deed.act.checkouts.root_of(self.folder)


QUIET = Firing(Match.NO)


def names(trigger: Trigger, act: Act) -> bool:
    """Whether the trigger's commands or paths name anything in `act`, whatever its conditions."""
    if any(_named(trigger, deed) for deed in act.deeds):
        return True
    return trigger.reminds_on_reading and any(map(act.reads, trigger.paths))


def at_a_call(trigger: Trigger, act: Act, past: Callable[[], Past]) -> Firing:
    """`past` is asked for only if all else holds."""
    best = QUIET
    for deed in act.deeds:
        for firing in _named(trigger, deed):
            firing = _on_its_branch(trigger, _with_its_text(trigger, firing))
            if firing.match and trigger.can_be_excused:
                firing = _unless_excused(trigger, firing, past(), deed)
            if firing.match is Match.YES:
                return firing
            best = firing if firing.match else best
    return best


def at_a_read(trigger: Trigger, act: Act) -> Firing:
    for pattern in trigger.paths if trigger.reminds_on_reading else ():
        if path := act.reads(pattern):
            return _on_its_branch(trigger, Firing(Match.YES, Deed(act, 0), path=path))
    return QUIET


def at_finish(trigger: Trigger, turn: list[Deed], past: Past) -> Firing:
    """`turn` has what was done in it, the latest first."""
    best = QUIET
    judged = set()  # checkouts
    for firing in _lasting(trigger, turn):
        firing = _on_its_branch(trigger, firing)
        if firing.match and trigger.can_be_excused and (firing.root, firing.match) not in judged:
            judged.add((firing.root, firing.match))
            firing = _unless_excused(trigger, firing, past, None)
        elif trigger.can_be_excused:
            continue
        if firing.match is Match.YES:
            return firing
        best = firing if firing.match else best
    return best


def _named(trigger: Trigger, deed: Deed) -> list[Firing]:
    found = []
    for command in trigger.commands:
        if deed.runs(command):
            found.append(Firing(Match.YES, deed, command))
            break
    if trigger.is_about_any_edit or (trigger.paths and not trigger.paths_only_narrow):
        for match, path in deed.edits_among(trigger.paths):
            found.append(Firing(match, deed, path=path))
    return found


def _lasting(trigger: Trigger, turn: list[Deed]) -> Iterator[Firing]:
    """What the turn did that the trigger names, less what it then took back or took out."""
    from recall_md.context.rules import additions, undone

    taken_back = None  # most rules do not get as far as to need it
    gained_since: Counter[tuple[str, str]] = Counter()
    for deed in turn:
        for firing in _named(trigger, deed):
            if firing.match is not Match.YES:
                continue  # the hook can no more tell what a folder held than `replay` can
            if firing.path:
                taken_back = undone.within(turn) if taken_back is None else taken_back
                if (deed, firing.path) in taken_back:
                    continue
                if deed.is_a_byproduct(firing.path, trigger.paths):
                    continue
            if firing.command or not trigger.contains:
                yield _with_its_text(trigger, firing)
                continue
            for text in trigger.contains:
                gain = additions.gain(deed, firing.path, text)
                if gain is None:
                    yield firing.if_also(Match.UNKNOWN)
                elif gain > 0 and gain + gained_since[firing.path, text] > 0:
                    yield firing._replace(text=text)
                gained_since[firing.path, text] += gain or 0


def _with_its_text(trigger: Trigger, firing: Firing) -> Firing:
    if not trigger.contains:
        return firing
    from recall_md.context.rules import additions

    assert firing.deed
    best = QUIET
    for text in trigger.contains:
        if firing.command:
            match = Match.of(additions.is_in_the_command(firing.deed, text))
        else:
            gain = additions.gain(firing.deed, firing.path, text)
            match = Match.UNKNOWN if gain is None else Match.of(gain > 0)
        if match > best.match:
            best = firing.if_also(match)._replace(text=text)
    return best


def _on_its_branch(trigger: Trigger, firing: Firing) -> Firing:
    if not trigger.branches or not firing.match:
        return firing
    from recall_md.context.rules import branches

    assert firing.deed
    branch = branches.of(firing.deed, firing.folder)
    if branch is None:
        return firing.if_also(Match.UNKNOWN)
    fits = branch and any(fnmatchcase(branch, pattern) for pattern in trigger.branches)
    return firing.if_also(Match.of(fits))._replace(branch=branch)


def _unless_excused(trigger: Trigger, firing: Firing, past: Past, before: Deed | None) -> Firing:
    from recall_md.context.rules import excuses

    lack = excuses.lack(trigger, past, firing.root, before)
    return firing.if_also(lack.match)._replace(lack=lack)
