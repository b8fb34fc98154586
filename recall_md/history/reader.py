"""What every host's transcript reader has in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from recall_md.model.message import Message
from recall_md.store.files import Json
from recall_md.text import encoding, ids, prose, shell
from recall_md.text.redact import redact

TOKEN_KINDS = ("input", "output", "cache_creation", "cache_read")
OUTPUT_RULE = "\n--- error ---\n"
_MAX_COMMAND = 16_000
_MAX_ERROR = 400
_HARMLESS = {"recall", "cd", "echo", "printf", "cat", "head", "tail", "grep", "jq", "wc", "true"}


class Reader:
    """Turns a transcript's records into messages.

    All that it remembers between records is in `memo`, which is JSON, so that a later process
    can carry on from any line with the same result.
    """

    HOST: str

    def __init__(self, memo: Json) -> None:
        self.memo = memo
        self.about: Json = memo.setdefault("about", {"tools": [], "tokens": {}})
        self.time: float = 0.0  # of the record being read

    def read(self, record: Json) -> Iterator[Message]:
        """The messages in one record. A record of an unexpected shape may raise."""
        raise NotImplementedError

    @staticmethod
    def transcripts() -> Iterator[Path]:
        """All of the host's transcripts on this machine."""
        raise NotImplementedError

    @staticmethod
    def folder_of(root: Path) -> Path | None:
        """Where the transcripts of one project are, if the host keeps them apart."""
        return None

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        """The session and working directory of a transcript that starts with `records`.

        The session is empty for a file that is not a conversation with the person.
        """
        raise NotImplementedError

    def say(self, key: object, kind: str, text: str, detail: str = "") -> Iterator[Message]:
        """A message, unless it is empty. Its id is the same in every copy of the transcript."""
        if text := clean(text):
            yield Message(
                ids.derive(key, kind, text[:200], length=10), kind, self.time, text, detail
            )

    def command(self, key: object, line: str, outcome: str, output: str = "") -> Iterator[Message]:
        """A shell command. Ours are left out, or memory would feed on its own output."""
        error = output if outcome == "failed" else ""
        if "recall" in line:
            programs = {words[0] for words in shell.invocations(line[:_MAX_COMMAND])}
            if "recall" in programs and programs <= _HARMLESS:
                return
            error = "" if "recall" in programs else error
        line = clean(line)  # before any cut, which could leave half of a secret unrecognised
        text = line if len(line) <= _MAX_COMMAND else line[:_MAX_COMMAND] + " […]"
        if error := clean(error):
            half = _MAX_ERROR // 2
            excerpt = error if len(error) <= _MAX_ERROR else f"{error[:half]} […] {error[-half:]}"
            text += OUTPUT_RULE + excerpt
        yield from self.say(key, "command", text, outcome)

    def commit(self, key: object, output: str) -> Iterator[Message]:
        """The commits that git has announced in a command's output."""
        for made in re.finditer(r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)", output):
            yield from self.say(key, "commit", f"{made[1]} {made[2]}")

    def touch(self, key: object, kind: str, path: str) -> Iterator[Message]:
        """A file that was read or edited, once a turn."""
        touched = self.memo.setdefault("touched", [])
        if (mark := ids.derive(kind, path)) not in touched:
            self.memo["touched"] = [*touched[-200:], mark]
            yield from self.say(key, kind, path)

    def tasks(self, key: object, tasks: list[tuple[str, bool]]) -> Iterator[Message]:
        """The task list as it stands."""
        lines = [
            f"- [{'x' if done else ' '}] {prose.clip(clean(text), 300)}" for text, done in tasks
        ]
        yield from self.say(key, "tasks", "\n".join(lines) or "(none)")

    def use(self, tool: str) -> None:
        if tool not in self.about["tools"]:
            self.about["tools"].append(tool)

    def spend(self, reply: str, model: str, counts: list[int]) -> None:
        """Count a reply's tokens once, though each of its records repeats them, or raises them."""
        recent = self.memo.setdefault("replies", {})
        if reply not in recent and self.time < self.memo.get("spent", 0):
            return  # an old record, written again
        before = recent.pop(reply, [0] * len(counts))
        recent[reply] = after = list(map(max, before, counts))
        if len(recent) > 5:
            del recent[next(iter(recent))]
        self.memo["spent"] = max(self.time, self.memo.get("spent", 0))
        totals = self.about["tokens"].setdefault(model, dict.fromkeys(TOKEN_KINDS, 0))
        for kind, old, new in zip(TOKEN_KINDS, before, after, strict=True):
            totals[kind] += new - old


# Gives the reader for a host's name, or if that is empty, for a transcript's first record.
ReaderFor = Callable[[str, Json], type[Reader]]


def clean(text: str) -> str:
    """Text that is fit to store: no secrets, colour codes or carriage returns."""
    if "\r" in text or "\x1b" in text or "\0" in text:
        text = re.sub(r"\x1b\[[0-9;?]{0,30}[A-Za-z]|\0", "", re.sub(r"\r\n?", "\n", text))
    return redact(encoding.mend(text)).strip()
