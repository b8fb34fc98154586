"""What `recall learn` shows of real histories: python -m benchmarks.learning FOLDER

`benchmarks.labelled` describes FOLDER. A labelled message is shown if a batch has it, or a copy
that stands for it. It is whole if no word of it was left out as pasted.
"""

import argparse

from benchmarks import labelled
from benchmarks.common import percent, printed, recall, table
from recall_md.text import prose


def words_of(text):
    return text.casefold().rstrip(".! \n").split()


def read_everything():
    """The messages of all batches, and each batch's length as text."""
    messages, lengths = [], []
    batch = recall("learn")
    while batch["mark"]:
        messages += batch["messages"]
        lengths.append(prose.units(printed("learn")))
        batch = recall("learn", "--done", batch["mark"])
    return messages, lengths


def measure(history):
    messages, lengths = read_everything()
    shown = {}  # the text in a batch, by the words of the stored message
    for message in messages:
        shown[tuple(words_of(history.said[message["id"]]["text"]))] = message["text"]

    def marks(label):
        stored = [words_of(history.said[id]["text"]) for id in label.ids]
        found = [(words, shown[tuple(words)]) for words in stored if tuple(words) in shown]
        return bool(found), any(words == words_of(text) for words, text in found)

    is_shown, is_whole = zip(*map(marks, history.durable), strict=True)
    repeats = [marks(label)[0] for label in history.repeats]
    sizes = [f"{len(messages)} of {len(history.said)}", len(lengths), f"{max(lengths):,}"]
    return [history.name, *map(percent, (is_shown, is_whole, repeats)), *sizes]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    labelled.add_arguments(parser)
    rows = []
    for archive in labelled.archives(parser, parser.parse_args()):
        with labelled.imported(archive) as history:
            rows.append(measure(history))
    header = ["Project", "Instructions shown", "Whole", "Repeats shown", "Messages", "Batches"]
    table([*header, "Longest batch"], *rows)


if __name__ == "__main__":
    main()
