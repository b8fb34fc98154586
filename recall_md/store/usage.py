"""A tally of our own use, for `stats` and for ranking the review. It holds ids, never text."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from recall_md.store import files, inventory
from recall_md.store.project import Project
from recall_md.typed import NamedTuple

# How entries come before a model. Any other event is the name of a command.
START, SUBAGENT, PROMPT, TOOL, SHOW = "start", "subagent", "prompt", "tool", "show"
# How earlier conversation does: with a prompt, and when a command fails.
HISTORY, FAILURE = "history", "failure"
# What rules do besides: stop a call, and send an agent back at the end of a turn.
STOP, FINISH = "stop", "finish"
REMINDER = "reminder"  # to write down what a prompt has said


class Use(NamedTuple):
    time: int
    event: str
    ids: list[str]
    characters: int  # that were injected


def record(project: Project, event: str, ids: Iterable[str] = (), characters: int = 0) -> None:
    """Count an event. This is cache: where it cannot be written, nothing else suffers."""
    use = Use(int(time.time()), event, list(ids), characters)
    with suppress(OSError), open(inventory.USAGE.of(project), "a", encoding="utf-8") as log:
        log.write(json.dumps(use._asdict()) + "\n")


def since(project: Project, moment: float = 0) -> list[Use]:
    found = []
    for line in files.read(inventory.USAGE.of(project)).splitlines():
        with suppress(ValueError, TypeError):
            use = Use(**json.loads(line))
            if use.time >= moment:
                found.append(use)
    return found


def by_entry(project: Project, *events: str) -> Counter[str]:
    """How often each entry had a part in these events."""
    counts: Counter[str] = Counter()
    for use in since(project):
        if use.event in events:
            counts.update(use.ids)
    return counts
