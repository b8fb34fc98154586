"""Real histories whose prompts have labels, and the stored messages that the labels mean.

For each project, a folder has NAME.tar.xz with Claude Code's transcripts, and NAME.json with
{"durable": [[record, topic], ...], "repeats": [[record, topic], ...]}. A record is named by the
first 8 characters of its `uuid`. It is a prompt, or what the person typed into a dialog.
"""

import contextlib
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import machine, recall
from benchmarks.histories import unpack
from recall_md.history import authors, transcript
from recall_md.history.reader import Memo
from recall_md.history.transcript import STRANGE
from recall_md.hosts.claude.reader import ClaudeReader
from recall_md.model.message import Message, MessageKind

RECORD_LENGTH = 8


class Label(NamedTuple):
    record: str
    topic: str
    # The ids of the person's stored messages from that record. A dialog may give several, and a
    # record in which we find no words of theirs gives none.
    ids: list[str]


class History(NamedTuple):
    name: str
    said: dict[str, dict]  # the person's messages as `recall export` gives them, by id
    durable: list[Label]  # each lays down a standing instruction
    repeats: list[Label]  # each says one again

    def prompts(self):
        """Those of the person's messages that began a turn, and so were not typed in a dialog."""
        return [message for message in self.said.values() if not message["detail"]]


def add_arguments(parser):
    parser.add_argument("folder", type=Path)
    parser.add_argument("--project", default="*", help="only the one with this NAME")


def archives(parser, options):
    found = sorted(options.folder.resolve().glob(f"{options.project}.tar.xz"))
    if not found:
        parser.error(f"{options.folder} has no {options.project}.tar.xz")
    return found


@contextlib.contextmanager
def imported(archive):
    """A project's `History`, on a throwaway machine that has imported it."""
    name = archive.name.removesuffix(".tar.xz")
    labels = json.loads(archive.with_name(f"{name}.json").read_text(encoding="utf-8"))
    with machine() as world:
        transcripts = world.folder / "transcripts"
        unpack(archive, transcripts)
        recall("import", transcripts)
        said = _said_by_the_person(recall("export")["sessions"])
        ids = _ids_by_record(transcripts)

        def resolved(pairs):
            return [
                Label(record, topic, sorted(ids[record] & said.keys())) for record, topic in pairs
            ]

        yield History(name, said, resolved(labels["durable"]), resolved(labels["repeats"]))


def _said_by_the_person(sessions):
    said = {}
    for session in sessions:
        for message in session["messages"]:
            if message["kind"] == MessageKind.USER:
                said.setdefault(message["id"], message)
    return said


def _ids_by_record(transcripts):
    """A stored message does not name its record, so the transcripts are read once more."""
    ids = defaultdict(set)
    for path in sorted(transcripts.glob("*.jsonl")):
        reader = ClaudeReader(Memo({}), path)
        for record in transcript.records(path):
            with contextlib.suppress(*STRANGE):
                for reading in reader.read(record):
                    if isinstance(reading, Message):
                        name = str(record.get("uuid"))[:RECORD_LENGTH]
                        ids[name].update(message.id for message in authors.split(reading))
    return ids
