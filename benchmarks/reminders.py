"""Which real prompts get the reminder to save an instruction: python -m benchmarks.reminders FOLDER

FOLDER is as benchmarks/labelled.py describes it. The reminder comes from the prompt hook, which
never sees what is typed into a dialog. So a label on such words counts as missed, as does one in
which we find no words of the person's, and unlabelled words in a dialog are not counted.
"""

import argparse
from typing import NamedTuple

from benchmarks import labelled
from benchmarks.common import percent, table
from recall_md.history.instructions import sounds_lasting


class Marks(NamedTuple):
    """Whether each prompt got the reminder."""

    durable: list[bool]
    others: list[bool]
    repeats: list[bool]  # those of the others that repeat an instruction


def measure(history):
    prompts = {prompt["id"]: sounds_lasting(prompt["text"]) for prompt in history.prompts()}
    # A record with several topics has a label for each.
    durable = {label.record: label.ids for label in history.durable}
    durable_ids = {id for ids in durable.values() for id in ids}
    repeat_ids = {id for label in history.repeats for id in label.ids}
    others = {id: reminded for id, reminded in prompts.items() if id not in durable_ids}
    return Marks(
        durable=[any(prompts.get(id) for id in ids) for ids in durable.values()],
        others=list(others.values()),
        repeats=[reminded for id, reminded in others.items() if id in repeat_ids],
    )


def row(project, marks):
    return [project, *(f"{percent(each)} of {len(each)}" if each else "" for each in marks)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    labelled.add_arguments(parser)
    options = parser.parse_args()

    rows = []
    overall = Marks([], [], [])
    for archive in labelled.archives(parser, options):
        with labelled.imported(archive) as history:
            marks = measure(history)
        rows.append(row(history.name, marks))
        for so_far, more in zip(overall, marks, strict=True):
            so_far += more
    if len(rows) > 1:
        rows.append(row("All", overall))
    table(["Project", "Standing instructions", "Other prompts", "Repeats among those"], *rows)


if __name__ == "__main__":
    main()
