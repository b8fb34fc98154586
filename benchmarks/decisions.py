"""Decisions that were changed: python -m benchmarks.decisions DECISIONS.json

The conversations are those of sde-bench (Vectorize; MIT; model-generated), and are not in this
repository. The file has `tasks` (a `prompt` and the `conversation` that bears on it), `amended`
(a `prompt`, with an `earlier` and a `later` conversation) and `decoys`.
"""

import argparse
import json
import time
from pathlib import Path

from benchmarks.common import machine, recall, table
from recall_md.text import clock


def lay_out(world, session, turns, days_ago):
    talk = world.transcript(session, at=time.time() - days_ago * clock.DAY)
    for turn in turns:
        (talk.user if turn["role"] == "user" else talk.assistant)(turn["text"])


def unchanged_in(data):
    names = {task["name"] for task in data["amended"]}
    return [task for task in data["tasks"] if task["name"] not in names]


def lay_out_all(world, data):
    for number, turns in enumerate(data["decoys"]):
        lay_out(world, f"decoy-{number}", turns, days_ago=1 + number % 90)
    for task in unchanged_in(data):
        lay_out(world, task["name"], task["conversation"], days_ago=45)
    for task in data["amended"]:
        lay_out(world, f"{task['name']}-earlier", task["earlier"], days_ago=60)
        lay_out(world, f"{task['name']}-later", task["later"], days_ago=30)
    recall("import")


def first_session(prompt):
    hits = recall("search", "--", prompt)["hits"]
    return hits[0].get("session") if hits else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    data = json.loads(parser.parse_args().path.read_text(encoding="utf-8"))
    amended, unchanged = data["amended"], unchanged_in(data)
    with machine() as world:
        lay_out_all(world, data)
        later = sum(first_session(task["prompt"]) == f"{task['name']}-later" for task in amended)
        own = sum(first_session(task["prompt"]) == task["name"] for task in unchanged)
    table(
        ["Changed: the later one first", "Unchanged: its session first"],
        [f"{later} of {len(amended)}", f"{own} of {len(unchanged)}"],
    )


if __name__ == "__main__":
    main()
