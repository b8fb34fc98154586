"""A generated heavy history: 2,000 sessions, 100,000 messages, about 300 MB, 500 entries."""

import json
import random
import time
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path

from recall_md.text import clock
from recall_md.text.english import STOP_WORDS

SESSIONS, TURNS, ENTRIES = 2000, 25, 500


class Words:
    """Prose with the word frequencies of real text: a few words are everywhere, most are rare."""

    def __init__(self):
        self.random = random.Random(1)
        notes = json.loads((Path(__file__).parent / "data/coding-tuning.json").read_text())["notes"]
        real = sorted(
            {word.strip(".,;:") for note in notes for word in note["text"].split()} - STOP_WORDS
        )
        self.random.shuffle(real)
        made = [
            "".join(self.random.choices("aeioubcdfglmnprst", k=self.random.randint(4, 9)))
            for _ in range(30_000)
        ]
        self.vocabulary = (
            "the to a and of in is it that for with on this we be not".split() + real + made
        )
        self.weights = list(accumulate(1 / (rank + 3) for rank in range(len(self.vocabulary))))

    def __call__(self, count):
        return (
            " ".join(
                self.random.choices(self.vocabulary, cum_weights=self.weights, k=count)
            ).capitalize()
            + "."
        )


def generate(world, scale=1):
    """Write the transcripts, entries and logs. Returns the transcripts' paths."""
    words = Words()
    outputs = [words(1250) for _ in range(200)]
    paths = []
    for number, session, started in _sessions(scale):
        talk = world.transcript(session, at=started)
        for turn in range(TURNS):
            talk.user(words(words.random.randint(3, 45)))
            if turn % 3 == 0:
                talk.tool(
                    "Bash", words.random.choice(outputs), command=f"pytest tests/test_{turn}.py"
                )
            elif turn % 6 == 1:
                talk.tool(
                    "Read",
                    words.random.choice(outputs),
                    file_path=f"{world.root}/src/m{number % 300}.py",
                )
            talk.assistant(words(words.random.randint(10, 140)))
        paths.append(talk.path)
        _log_session(world, words, number, session, started)
    _write_entries(world, words)
    return paths


def generate_memory(world):
    """The same entries and logs, without the transcripts."""
    words = Words()
    for number, session, started in _sessions(1):
        _log_session(world, words, number, session, started)
    _write_entries(world, words)


def _sessions(scale):
    """The number, the id and the start of each, over the past year."""
    now = time.time()
    for number in range(SESSIONS * scale):
        started = now - (1 - number / (SESSIONS * scale)) * 365 * clock.DAY - 3600
        yield number, f"{number:08x}-0000-4000-8000-000000000000", started


def _log_session(world, words, number, session, started):
    day = datetime.fromtimestamp(started, UTC)
    with open(_log(world, day), "a") as log:
        log.write(
            f"- {day:%H:%M} [digest] Goal: {words(40)} ^d{number:07}\n  - session: {session}\n"
        )
        if number % 4 == 0:
            log.write(f"- {day:%H:%M} [fact] {words(15)} ^n{number:07}\n  - source: agent\n")


def _write_entries(world, words):
    for number in range(ENTRIES):
        fields = "pinned: true\n" * (number < 40) + f'commands: ["tool{number} run"]\n' * (
            number % 10 == 0
        )
        world.put(
            f"memory/registers/facts/{number}.md",
            f"---\nid: e{number:07}\n{fields}---\n{words(20)}\n",
        )


def _log(world, day):
    """Logs stand where `maintain --apply` keeps them."""
    old = time.time() - day.timestamp() > 30 * clock.DAY
    folder = world.memory / ("archive/daily" if old else "daily")
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{day:%Y-%m-%d}.md"
