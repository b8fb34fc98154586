"""Is the instruction that a message repeats shown beside it? python -m benchmarks.instructions DIR

`benchmarks.labelled` describes DIR. Each NAME.json also has {"topics": {topic: sentence}}, and
those sentences are made the project's CLAUDE.md.
"""

import argparse
import json
from contextlib import closing
from pathlib import Path

from benchmarks import labelled
from benchmarks.common import percent, table
from recall_md.api import instructions
from recall_md.retrieval.shelf import Shelf
from recall_md.store.project import locate


def measure(history, topics):
    Path("CLAUDE.md").write_text("".join(f"- {text}\n" for text in topics.values()), "utf-8")
    by_line = dict(enumerate(topics, 1))
    shown = {}  # the closest instruction's topic, by message
    with closing(Shelf(locate(), find_instructions=instructions.paths)) as shelf:
        for id, message in history.said.items():
            for found in instructions.related(shelf, message["text"], is_a_message=True)[:1]:
                shown[id] = by_line[found.line]

    right = [any(shown.get(id) == label.topic for id in label.ids) for label in history.repeats]
    on_a_topic = {id for label in history.durable + history.repeats for id in label.ids}
    others = [id in shown for id in history.said if id not in on_a_topic]
    return [history.name, len(right), percent(right), percent(others)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    labelled.add_arguments(parser)
    rows = []
    for archive in labelled.archives(parser, parser.parse_args()):
        labels = archive.with_name(archive.name.replace(".tar.xz", ".json"))
        topics = json.loads(labels.read_text(encoding="utf-8"))["topics"]
        with labelled.imported(archive) as history:
            rows.append(measure(history, topics))
    table(["Project", "Repeats", "With the right instruction", "Other messages with one"], *rows)


if __name__ == "__main__":
    main()
