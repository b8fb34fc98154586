"""Search on real coding histories: python -m benchmarks.histories FOLDER [--semantic]

For each project, FOLDER has NAME.tar.xz with its transcripts, and NAME.json with
{"questions": [{"question": ..., "sessions": [the start of an id, ...], "answer": ...}]}.
They are not in this repository.
"""

import argparse
import json
import shutil
import tarfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import (
    PlainBM25,
    add_model_options,
    machine,
    percent,
    printed,
    recall,
    settings,
    table,
)
from recall_md.text.english import STOP_WORDS
from recall_md.text.words import tokens

SCREEN = 2000  # characters
REPORTS = ("subagent", "teammate")
SEARCH = "`recall search`"


class Text(NamedTuple):
    """What a method has found."""

    session: str
    kind: str
    text: str


class Marks(NamedTuple):
    first: bool
    in_three: bool
    answer_shown: bool
    reports: float  # their share of the first five hits


def unpack(archive, folder):
    """Only plain files are taken, and only by their last name."""
    folder.mkdir()
    with tarfile.open(archive) as packed:
        for member in packed:
            path = Path(member.name)
            if member.isfile() and path.suffix == ".jsonl" and "subagents" not in path.parts:
                with open(folder / path.name, "wb") as file:
                    shutil.copyfileobj(packed.extractfile(member), file)


def questions_about(archive):
    labels = archive.with_name(archive.name.removesuffix(".tar.xz") + ".json")
    return json.loads(labels.read_text(encoding="utf-8"))["questions"]


def messages_of(sessions):
    found = []
    for session in sessions:
        for message in session["messages"]:
            found.append(Text(session["id"], message["kind"], message["text"]))
    return found


def exchanges_of(sessions):
    """Each prompt with all that followed it."""
    found = []
    for session in sessions:
        exchanges = [[]]
        for message in session["messages"]:
            if message["detail"] == "as a prompt" or (
                message["kind"] == "user" and not message["detail"]
            ):
                exchanges.append([])
            exchanges[-1].append(message["text"])
        found += [Text(session["id"], "", "\n".join(texts)) for texts in exchanges if texts]
    return found


def telling_words(text):
    return set(tokens(text)) - STOP_WORDS


def shows_answer(output, question):
    """Whether the first screen has half of the answer's words, other than the question's."""
    wanted = telling_words(question["answer"]) - telling_words(question["question"])
    return 2 * len(wanted & telling_words(output[:SCREEN])) >= len(wanted)


def marked(question, found, output):
    sessions = list(dict.fromkeys(text.session for text in found))
    right = [session.startswith(tuple(question["sessions"])) for session in sessions]
    reports = sum(text.kind in REPORTS for text in found[:5]) / 5
    return Marks(any(right[:1]), any(right[:3]), shows_answer(output, question), reports)


def by_baseline(texts, questions):
    """Its output is the texts themselves, the best first."""
    baseline = PlainBM25({number: text.text for number, text in enumerate(texts)})
    for question in questions:
        found = [texts[number] for number in baseline.search(question["question"])]
        yield marked(question, found, "\n".join(text.text for text in found[:50]))


def by_search(questions):
    """With no option, as a person or a model would run it."""
    for question in questions:
        hits = recall("search", "--limit", 50, "--", question["question"])["hits"]
        found = [Text(hit["session"], hit["kind"], hit["text"]) for hit in hits if "session" in hit]
        yield marked(question, found, printed("search", "--", question["question"]))


def measure(archive, options):
    """Each method's marks for each of a project's questions."""
    questions = questions_about(archive)
    with machine(settings(options)) as world:
        unpack(archive, world.folder / "transcripts")
        recall("import", world.folder / "transcripts")
        recall("reindex")
        sessions = recall("export")["sessions"]
        return {
            "bm25 over messages": list(by_baseline(messages_of(sessions), questions)),
            "bm25 over exchanges": list(by_baseline(exchanges_of(sessions), questions)),
            SEARCH: list(by_search(questions)),
        }


def row(project, method, marks):
    return [f"{project} ({len(marks)})", method, *map(percent, zip(*marks, strict=True))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--project", default="*", help="only the one with this NAME")
    add_model_options(parser)
    options = parser.parse_args()
    archives = sorted(options.folder.resolve().glob(f"{options.project}.tar.xz"))
    if not archives:
        parser.error(f"{options.folder} has no {options.project}.tar.xz")

    rows = []
    overall = defaultdict(list)
    for archive in archives:
        for method, marks in measure(archive, options).items():
            rows.append(row(archive.name.removesuffix(".tar.xz"), method, marks))
            overall[method] += marks
    if len(archives) > 1:
        rows += [row("All", method, marks) for method, marks in overall.items()]
    header = ["Right session first", "In three", "Answer shown", "Reports in five"]
    table(["Project (questions)", "Method", *header], *rows)


if __name__ == "__main__":
    main()
