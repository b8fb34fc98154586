"""Totals for some sessions, and for our own part in them."""

from __future__ import annotations

from collections import Counter, defaultdict

from recall_md.api import effect, find
from recall_md.api.effect import Effect
from recall_md.history import browse
from recall_md.model.session import Tokens
from recall_md.retrieval.coverage import Coverage
from recall_md.store import usage
from recall_md.text import clock
from recall_md.typed import NamedTuple


class Activity(NamedTuple):
    sessions: int = 0
    messages: int = 0


class Injected(NamedTuple):
    times: int = 0
    characters: int = 0


class Stats(NamedTuple):
    sessions: int
    messages: int
    earliest: float | None
    latest: float | None
    tokens: Tokens
    by_model: dict[str, Tokens]
    by_day: dict[str, Activity]
    commands: dict[str, int]  # the most used first
    injected: dict[str, Injected]  # by occasion
    effect: Effect


def of(coverage: Coverage) -> Stats:
    sessions = [each.file for each in find.latest(coverage)]
    uses = []
    for shelf in coverage.shelves:
        uses += usage.since(shelf.project, coverage.period.start)

    spent: dict[str, list[Tokens]] = defaultdict(list)
    by_day: dict[str, Activity] = defaultdict(Activity)
    for file in sessions:
        day = clock.day(file.ended)
        messages = by_day[day].messages + file.header.messages
        by_day[day] = Activity(by_day[day].sessions + 1, messages)
        for model, tokens in browse.tokens_by_model(file).items():
            spent[model].append(tokens)
    by_model = {model: Tokens.total(spent[model]) for model in sorted(spent)}

    commands: Counter[str] = Counter()
    injected: dict[str, Injected] = defaultdict(Injected)
    for use in uses:
        if use.characters:
            so_far = injected[use.event]
            injected[use.event] = Injected(so_far.times + 1, so_far.characters + use.characters)
        elif use.event != usage.STOP:
            commands[use.event] += 1
    return Stats(
        sessions=len(sessions),
        messages=sum(activity.messages for activity in by_day.values()),
        earliest=min((file.started for file in sessions), default=None),
        latest=max((file.ended for file in sessions), default=None),
        tokens=Tokens.total(list(by_model.values())),
        by_model=by_model,
        by_day=dict(sorted(by_day.items())),
        commands=dict(commands.most_common()),
        injected=dict(injected),
        effect=effect.of(coverage.shelves, coverage.period.start),
    )
