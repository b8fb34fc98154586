"""The targets, and a run of one of them that goes on past its findings."""

import traceback
from random import Random

from benchmarks.fuzz import changes, records, texts
from benchmarks.fuzz.limit import TooSlow, cpu_limit
from benchmarks.fuzz.mutator import mutate

MAX_BYTES = 8192
_MAX_SECONDS = 5
TARGETS = {
    "entry": (texts.entry, lambda: [texts.ENTRY.encode(), texts.ENTRY.encode("utf-16"), b"A fact"]),
    "list": (texts.page, lambda: [texts.PAGE.encode(), *map(str.encode, texts.PAGE.split("\n\n"))]),
    "history": (texts.history, lambda: [texts.HISTORY.encode()]),
    "claude": (records.claude, lambda: records.transcript_seeds("claude")),
    "codex": (records.codex, lambda: records.transcript_seeds("codex")),
    "query": (texts.question, lambda: map(str.encode, texts.QUERIES)),
    "shell": (texts.command, lambda: map(str.encode, texts.COMMANDS)),
    "hook": (records.hook, records.hook_seeds),
    "edit": (changes.edit, lambda: map(str.encode, changes.WORDINGS)),
    "publish": (
        changes.publish,
        lambda: map(str.encode, [changes.INSTRUCTIONS, *changes.WORDINGS]),
    ),
    "trigger": (changes.trigger, lambda: map(str.encode, changes.TRIGGERS)),
    "learn": (changes.learn, lambda: map(str.encode, [texts.PAGE, changes.INSTRUCTIONS])),
}


class Campaign:
    """Made inside a throwaway `world`, with its project as the current folder."""

    def __init__(self, name, world):
        self.target, seeds = TARGETS[name]
        self.seeds = list(seeds())
        self.executions = 0
        self.findings = {}  # the shortest input that fails at each place, with its error
        if name == "hook":
            records.furnish(world)
        elif name == "edit":
            changes.furnish(world)

    def execute(self, data):
        self.executions += 1
        if failure := self._failure(data):
            place, message = failure
            if place not in self.findings or len(data) < len(self.findings[place][0]):
                self.findings[place] = data, message

    def inputs(self, seed):
        """The seeds, then mutations of them without end. The same `seed` gives the same ones."""
        random = Random(seed)
        yield from self.seeds
        while True:
            data = random.choice(self.seeds)
            for _ in range(random.choice([1, 2, 4, 8])):
                data = mutate(data, self.seeds, random)[:MAX_BYTES]
            yield data

    def report(self):
        return [
            f"{place}: {message}\n  input: {self._shrink(data, place)!r}"
            for place, (data, message) in self.findings.items()
        ]

    def _failure(self, data):
        try:
            with cpu_limit(_MAX_SECONDS):
                self.target(data)
        except TooSlow as error:
            return "too slow", str(error)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            # A hook's failures all pass one assertion, whose first line says where they arose.
            detail = str(error).partition("\n")[0] if isinstance(error, AssertionError) else ""
            return f"{frame.name}:{frame.lineno} {detail}", repr(error)[:400]

    def _shrink(self, data, place):
        """Drop what is not needed to fail at `place`, unless each try would take long."""
        for width in (512, 64, 16, 4, 2, 1) if place != "too slow" else ():
            for start in reversed(range(0, len(data), width)[:200]):
                shorter = data[:start] + data[start + width :]
                if (failure := self._failure(shorter)) and failure[0] == place:
                    data = shorter
        return data
