"""A rule's "unless": whether the agent has done what it asks for, and if not, what is lacking."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.context.rules import commands
from recall_md.context.rules.act import Deed, Match
from recall_md.context.rules.checkouts import name_below
from recall_md.context.rules.past import Done, Past, Result, commits
from recall_md.model.step import StepKind
from recall_md.model.trigger import Trigger
from recall_md.typed import NamedTuple


class Lack(NamedTuple):
    match: Match  # whether anything is lacking
    edited: str = ""  # the last edit that calls for it
    last_try: Result | None = None  # of the command that should have passed since


def lack(trigger: Trigger, past: Past, root: str, deed: Deed | None = None) -> Lack:
    """Just before `deed`, or else now. Only what was done in the checkout at `root` counts."""
    found = Lack(Match.YES)
    if trigger.unless_edited:
        found = _of_an_edit(trigger, past, root, deed)
    if trigger.unless_ran and found.match:
        of_a_run = _of_a_run(trigger, past, root, deed)
        found = of_a_run._replace(edited=of_a_run.edited or found.edited)
    return found


def _of_a_run(trigger: Trigger, past: Past, root: str, deed: Deed | None) -> Lack:
    if deed and deed.command:
        for named in trigger.commands:
            if commands.is_the_way_past(deed.command, named, trigger.unless_ran):
                return Lack(Match.NO)
    waiting = [way.copy() for way in commands.ways(trigger.unless_ran)]
    last_try = None
    for done in past.deeds(before=deed):
        for wanted in waiting:
            ran = [each for each in wanted if _is_a_run_of(done.deed, each, root)]
            if ran and done.result is not Result.PASSED:
                last_try = last_try or done.result
            elif ran:
                wanted[:] = [each for each in wanted if each not in ran]
                if not wanted:
                    return Lack(_may_be_out_of_date(trigger, past, root, done))
        if edited := _edited(done.deed, trigger.paths, root):
            return Lack(Match.YES, edited, last_try)
    return Lack(Match.YES, "", last_try)


def _may_be_out_of_date(trigger: Trigger, past: Past, root: str, run: Done) -> Match:
    """Stored history has only a file's first edit in each turn, so another may have followed."""
    if not run.deed.act.step or not run.deed.act.step.from_history:
        return Match.NO
    is_before_it = False
    for step, act in past.steps():
        is_before_it |= act is run.deed.act
        if is_before_it and step.kind is StepKind.PROMPT:
            break
        if is_before_it and any(_edited(d, trigger.paths, root) for d in act.deeds if d.file):
            return Match.UNKNOWN
    return Match.NO


def _of_an_edit(trigger: Trigger, past: Past, root: str, deed: Deed | None) -> Lack:
    """It looks back to the last matching edit, and on to the commit before that."""
    is_committing = bool(deed and commits(deed))  # what was committed earlier is settled
    is_amended = bool(deed and _amends(deed))  # of the next commit that we come to
    edited = ""
    for done in _with_its_own_edits(deed, past):
        if _edited(done.deed, trigger.unless_edited, root):
            return Lack(Match.NO)
        edited = edited or _edited(done.deed, trigger.paths, root)
        if done.is_a_commit and _works_in(done.deed, root):
            if (edited or is_committing) and not is_amended:
                break
            is_amended = _amends(done.deed)
    return Lack(Match.of(edited or not trigger.paths_only_narrow or not trigger.paths), edited)


def _amends(deed: Deed) -> bool:
    return deed.runs("git commit --amend")


def _with_its_own_edits(deed: Deed | None, past: Past) -> Iterable[Done]:
    if deed:  # one patch may change the code and its tests
        for own in deed.act.deeds[deed.number :] if deed.file else [deed]:
            if own.changes:
                yield Done(own, Result.HIDDEN)
    yield from past.deeds(before=deed)


def _is_a_run_of(deed: Deed, wanted: str, root: str) -> bool:
    return bool(deed.command and commands.satisfies(deed.command, wanted) and _works_in(deed, root))


def _works_in(deed: Deed, root: str) -> bool:
    return not root or not deed.folder or deed.act.checkouts.root_of(deed.folder) == root


def _edited(deed: Deed, patterns: tuple[str, ...], root: str) -> str:
    """The file that it has changed in that checkout, if any."""
    for match, path in deed.edits_among(patterns):
        its_root = deed.act.checkouts.root_of(path)
        is_gits_own = name_below(its_root, path).startswith(".git/")
        if match is not Match.YES or root not in ("", its_root) or is_gits_own:
            continue
        if not deed.is_a_byproduct(path, patterns):
            return path
    return ""
