"""Which files `find` acts on. A test that we cannot make, such as `-mtime`, may go either way."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from recall_md.context.effects import disk
from recall_md.context.effects.disk import Change
from recall_md.text import options
from recall_md.text.shell import Command
from recall_md.typed import NamedTuple

_PRINTS = ("-print", "-print0", "-printf")
_ALWAYS_TRUE = (*_PRINTS, *"-delete -prune -true -depth -d -maxdepth -mindepth -xdev -ls".split())
_MOST_TERMS = 200


class _Outcomes(NamedTuple):
    """What a part of the expression may come to."""

    true: bool
    false: bool


_NOT_REACHED = _Outcomes(False, False)
_EITHER = _Outcomes(True, True)


def deleted(command: Command) -> list[Change]:
    _, terms = options.of_find(command.arguments)
    return _changes(command, ("-delete",), whole=False) if ["-delete"] in terms else []


def listed(command: Command, *, whole: bool) -> list[Change]:
    """What it hands to `-exec` or prints, and if `whole` all that lies in such a folder."""
    return _changes(command, (*options.FIND_RUNS, *_PRINTS), whole=whole)


def _changes(command: Command, actions: tuple[str, ...], *, whole: bool) -> list[Change]:
    starts, terms = options.of_find(command.arguments)
    if len(terms) > _MOST_TERMS:
        terms = []
    if not any(name in actions for name, *_ in terms):
        terms = [["("], *terms, [")"], [actions[-1]]]
    found = []
    for start in starts or ["."]:
        for path in disk.located(start, command.folder):
            search = _Search(path, start, terms, actions, whole)
            if not os.path.isfile(path) or search.acts_on(()):
                found.append(Change(path, search.below))
    return found


class _Search:
    """From one starting point. A file is given as the names that lead to it from there."""

    def __init__(
        self, path: str, typed: str, terms: list[list[str]], actions: tuple[str, ...], whole: bool
    ) -> None:
        self.path = path
        self.typed = typed
        self.terms = terms
        self.actions = actions
        self.whole = whole
        depths = {term[0]: int(term[1]) for term in terms if term[1:] and term[1].isdecimal()}
        self.least = depths.get("-mindepth", 0)
        self.most = depths.get("-maxdepth", disk.MOST_PATHS)
        self.can_prune = ["-depth"] not in terms and ["-delete"] not in terms
        self.visit = cache(self._visit)

    def below(self, folder: str) -> Iterator[str]:
        top = self.path if disk.is_within(folder, self.path) else os.path.realpath(self.path)
        for path in (folder, *disk.walk(folder)):
            names = tuple(path[len(top) :].strip(os.sep).split(os.sep)) if path != top else ()
            if os.path.lexists(path) and self.acts_on(names):
                yield path

    def acts_on(self, names: tuple[str, ...]) -> bool:
        for depth in range(self.least, min(len(names), self.most) + 1):
            visit = self.visit(names[:depth])
            if visit.acted and (self.whole or depth == len(names)):
                return True
            if visit.pruned and self.can_prune:
                break
        return False

    def _visit(self, names: tuple[str, ...]) -> _Visit:
        shown = "/".join([self.typed.rstrip("/"), *names])
        return _Visit(os.path.join(self.path, *names), shown, self.terms, self.actions)


class _Visit:
    """The expression, worked out for one file."""

    def __init__(
        self, path: str, shown: str, terms: list[list[str]], actions: tuple[str, ...]
    ) -> None:
        self.path = path
        self.shown = shown  # its name as `find` prints it
        self.actions = actions
        self.acted = False
        self.pruned = False
        self._rest = deque(terms)
        self._any_of(reached=True)

    def _any_of(self, *, reached: bool) -> _Outcomes:
        outcomes = self._all_of(reached=reached)
        while self._skip("-o", "-or"):
            other = self._all_of(reached=outcomes.false)
            outcomes = _Outcomes(outcomes.true or other.true, other.false)
        return outcomes

    def _all_of(self, *, reached: bool) -> _Outcomes:
        outcomes = _Outcomes(reached, False)
        while self._rest and self._rest[0][0] not in ("-o", "-or", ")"):
            if not self._skip("-a", "-and"):
                other = self._one(reached=outcomes.true)
                outcomes = _Outcomes(other.true, outcomes.false or other.false)
        return outcomes

    def _one(self, *, reached: bool) -> _Outcomes:
        if self._skip("!", "-not"):
            outcomes = self._one(reached=reached)
            return _Outcomes(outcomes.false, outcomes.true)
        if self._skip("("):
            outcomes = self._any_of(reached=reached)
            self._skip(")")
            return outcomes
        name, *values = self._rest.popleft() if self._rest else [""]
        if not reached:
            return _NOT_REACHED
        self.acted |= name in self.actions
        self.pruned |= name == "-prune"
        result = self._test(name, values[0] if values else "")
        return _EITHER if result is None else _Outcomes(result, not result)

    def _test(self, name: str, value: str) -> bool | None:
        match name:
            case "-name":
                return fnmatchcase(self.shown.rpartition("/")[2], value)
            case "-iname":
                return fnmatchcase(self.shown.rpartition("/")[2].lower(), value.lower())
            case "-path" | "-wholename":
                return fnmatchcase(self.shown, value)
            case "-ipath":
                return fnmatchcase(self.shown.lower(), value.lower())
            case "-type":
                return self._type() in value.split(",")
            case "-empty" if self._type() == "d":
                return next(disk.walk(self.path), None) is None
            case "-empty":
                return os.path.isfile(self.path) and not os.path.getsize(self.path)
        return True if name in _ALWAYS_TRUE else None

    def _type(self) -> str:
        if os.path.islink(self.path):
            return "l"
        return "d" if os.path.isdir(self.path) else "f"

    def _skip(self, *names: str) -> bool:
        if not self._rest or self._rest[0][0] not in names:
            return False
        self._rest.popleft()
        return True
