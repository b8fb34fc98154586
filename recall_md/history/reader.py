"""What every host's transcript reader has in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recall_md.history import amendments, authors, transcript
from recall_md.history.amendments import Amendment, NoAnswer, Rewound
from recall_md.model.message import COMMIT_MADE, Message, MessageKind, Outcome, Reply, Role
from recall_md.store.files import Json
from recall_md.store.historyfile import TokenCounts
from recall_md.text import clock, encoding, ids, prose
from recall_md.text.redact import redact
from recall_md.typed import NamedTuple

SECONDS_TO_COPY = 5  # a host writes all of a fork's copies at once, as the fork begins
GAP = " […] "  # where the middle of a long error was

Task = tuple[str, bool]  # its text, and whether it is done
Reading = Message | Amendment

_TOKEN_KINDS = ("input", "output", "cache_creation", "cache_read")
_ERROR_RULE = "\n--- error ---\n"
_OPEN_TASK = "- [ ] "
_DONE_TASK = "- [x] "
_MAX_COMMAND = 16_000
_MAX_ERROR = 400
_MAX_TASK = 300
_TOUCHED_KEPT = 200
_REPLIES_KEPT = 5
_NOT_TYPED_KEPT = 5
_TURNS_KEPT = 100
_MAX_TITLE = 200
# A line of only these does nothing but ask memory.
_HARMLESS = set("recall cd echo printf cat head tail grep jq wc true :".split())
_COLOUR_OR_NUL = r"\x1b\[[0-9;?]{0,30}[A-Za-z]|\0"


class Turn(NamedTuple):
    """One that the person could still rewind."""

    prompt: str  # the id of its first message
    time: float
    follows: str  # a mark of the record that it follows, if the host says


class Memo:
    """All that a reader remembers between records.

    It is saved as JSON, so that a later process can carry on from any line with the same result.
    """

    def __init__(self, saved: Json) -> None:
        rest = dict(saved)
        about = rest.pop("about", {})
        self.tools: list[str] = about.get("tools", [])
        self.tokens: dict[str, TokenCounts] = about.get("tokens", {})  # by model
        # These are None until the transcript has said.
        self.cwd: str | None = about.get("cwd")
        self.branch: str | None = about.get("branch")
        self.attended: bool | None = about.get("attended")
        self.version: str | None = about.get("version")  # the host's
        # Of a fork whose copies of its parent's messages have other ids than the originals.
        self.parent: str | None = about.get("parent")

        self.time: float = rest.pop("time", 0)  # of the last message
        self.touched: list[str] = rest.pop("touched", [])  # marks of this turn's files
        self.not_typed: list[str] = rest.pop("not_typed", [])  # marks of a machine's prompts
        self.replies: dict[str, list[int]] = rest.pop("replies", {})  # the last few, with tokens
        self.spent: float = rest.pop("spent", 0)  # when tokens were last counted
        self.turns: list[Turn] = [Turn(*turn) for turn in rest.pop("turns", [])]  # the last few
        self.plan: str = rest.pop("plan", "")  # a mark of the last one
        self.title: str = rest.pop("title", "")  # the same
        # The sides of the conversation that have had a record that we know, and one that we do not.
        self.heard: list[str] = rest.pop("heard", [])
        self.passed_over: list[str] = rest.pop("passed_over", [])
        # Of a fork with a `parent`, while it may still be among its copies.
        self.ancestors: list[str] = rest.pop("ancestors", [])  # those known, the parent first
        self.forked_at: float = rest.pop("forked_at", 0)
        self.copied: int = rest.pop("copied", 0)  # how many of their prompts it has passed
        self.of_host = rest  # what only one host's reader understands

    def saved(self) -> Json:
        about = {
            "tools": self.tools,
            "tokens": self.tokens,
            "cwd": self.cwd,
            "branch": self.branch,
            "attended": self.attended,
            "version": self.version,
            "parent": self.parent,
        }
        rest = {
            "about": {key: value for key, value in about.items() if value is not None},
            "time": self.time,
            "touched": self.touched,
            "not_typed": self.not_typed,
            "replies": self.replies,
            "spent": self.spent,
            "turns": self.turns,
            "plan": self.plan,
            "title": self.title,
            "heard": self.heard,
            "passed_over": self.passed_over,
            "ancestors": self.ancestors,
            "forked_at": self.forked_at,
            "copied": self.copied,
        }
        return {key: value for key, value in (rest | self.of_host).items() if value}

    def note_not_typed(self, prompt: str) -> None:
        """The prompt hook cannot tell a machine's prompt from typing, so receipts ask here."""
        self.not_typed = [*self.not_typed[-_NOT_TYPED_KEPT:], ids.derive(authors.typed(prompt))]

    def was_not_typed(self, prompt: str) -> bool:
        return ids.derive(prompt) in self.not_typed

    def note_heard(self, side: Role) -> None:
        if side not in self.heard:
            self.heard.append(side)

    def note_passed_over(self, side: Role) -> None:
        if side not in self.passed_over:
            self.passed_over.append(side)

    def unread_sides(self) -> list[str]:
        """Of a conversation that has had two sides, those of which nothing could be read."""
        if len({*self.heard, *self.passed_over}) < 2:
            return []
        return [side for side in self.passed_over if side not in self.heard]


class Reader:
    """Finds a host's transcripts, and turns their records into messages."""

    HOST: str

    @staticmethod
    def transcripts() -> Iterator[Path]:
        """All of the host's transcripts on this machine."""
        raise NotImplementedError

    @staticmethod
    def folder_of(root: Path) -> Path | None:
        """Where the transcripts of one project are, if the host keeps them apart.

        The name of a subfolder's folder starts with the name of this one.
        """
        return None

    @staticmethod
    def ends_opening(record: Json) -> bool:
        """Whether the records up to this one are enough for `identify`."""
        raise NotImplementedError

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        """The session and working directory of a transcript that starts with `records`.

        The session is empty for a file that is not a conversation with the person.
        """
        raise NotImplementedError

    @staticmethod
    def is_fork(records: list[Json]) -> bool:
        """Whether the records that a transcript starts with say that they are copies."""
        return False

    @staticmethod
    def time_of(record: Json) -> float:
        """When a record was written; 0 if it does not say."""
        return clock.parse(record.get("timestamp"))

    def __init__(self, memo: Memo, source: Path) -> None:
        self.memo = memo
        self.source = source
        self.time: float = 0.0  # of the record being read

    def read(self, record: Json) -> Iterator[Reading]:
        """What one record tells. A record of an unexpected shape may raise.

        A prompt is given whole, as the person's. Capture tells its authors apart.
        """
        raise NotImplementedError

    def read_all(self) -> Iterator[Reading]:
        """What its source tells, less the records that it cannot read. Capture reports those."""
        for record in transcript.records(self.source):
            with suppress(*transcript.STRANGE):
                yield from list(self.read(record))

    def pause(self) -> None:
        """Put in `memo.of_host` what the next reader of this transcript will need."""
        raise NotImplementedError

    def say(self, key: object, kind: MessageKind, text: str, detail: str = "") -> Iterator[Message]:
        """A message, unless it is empty. Its id is the same in every copy of the transcript."""
        if text := clean(text):
            id = ids.derive(key, kind, text[:200], length=10)
            yield Message(id, kind, self.time, text, detail)

    def prompt(self, key: object, text: str, follows: str = "") -> Iterator[Message]:
        """What begins a turn of the person's."""
        for message in self.say(key, MessageKind.USER, text):
            self.note_turn(message, follows)
            yield message

    def note_turn(self, first: Message, follows: str = "") -> None:
        turns = self.memo.turns
        if turns and (first.time < turns[-1].time or first.id == turns[-1].prompt):
            return  # an old record, written again
        self.memo.turns = [*turns[-_TURNS_KEPT:], Turn(first.id, first.time, follows)]

    def rewind(self, turns: int) -> Iterator[Rewound]:
        """The person takes back their last few turns."""
        kept = max(len(self.memo.turns) - turns, 0)
        if undone := self.memo.turns[kept:]:
            self.memo.turns = self.memo.turns[:kept]
            self.memo.plan = ""
            yield Rewound([turn.prompt for turn in undone], self.time)

    def reply(self, key: object, text: str, how: Reply) -> Iterator[Message]:
        """What the person typed as they rejected or approved a call or a plan."""
        return self.say(key, MessageKind.USER, text, how)

    def answer(self, key: object, question: str, answer: str) -> Iterator[Message]:
        """A question of the agent's, and what the person picked or typed for it."""
        if answer.strip():
            yield from self.say(key, MessageKind.QUESTION, question)
            yield from self.reply((key, question), answer, Reply.ANSWERING)

    def no_answer(self, text: str) -> NoAnswer:
        """An error that the host has put where the model's answer would be."""
        return NoAnswer(amendments.mark_of(clean(text)))

    def plan(self, key: object, text: str) -> Iterator[Message]:
        """The agent's plan, unless it is the last one over again."""
        mark = ids.derive(text.strip())
        if text.strip() and mark != self.memo.plan:
            self.memo.plan = mark
            yield from self.say(key, MessageKind.PLAN, text)

    def title(self, session: str, text: str) -> Iterator[Message]:
        """The session's title, if it has changed."""
        previous, mark = self.memo.title, ids.derive(text)
        if text.strip() and mark != previous:
            self.memo.title = mark
            line = prose.clip(clean(text), _MAX_TITLE)
            yield from self.say((session, previous), MessageKind.TITLE, line)

    def summary(self, key: object, text: str) -> Iterator[Message]:
        return self.say(key, MessageKind.SUMMARY, text, "written by the host at compaction")

    def command(
        self, key: object, line: str, outcome: Outcome, error: str = ""
    ) -> Iterator[Message]:
        """A shell command. Ours are left out, or memory would feed on its own output."""
        if "recall" in line:
            from recall_md.text import shell

            programs = {words[0] for words in shell.invocations(line[:_MAX_COMMAND])}
            if "recall" in programs:
                if programs <= _HARMLESS:
                    return
                error = ""

        text = clean(line)  # before any cut, which could leave half of a secret unrecognised
        if len(text) > _MAX_COMMAND:
            text = text[:_MAX_COMMAND] + " […]"
        if error := clean(error):
            text += _ERROR_RULE + both_ends(error)
        yield from self.say(key, MessageKind.COMMAND, text, outcome)

    def commit(self, key: object, output: str) -> Iterator[Message]:
        """The commits that git has announced in a command's output."""
        for id, subject in re.findall(COMMIT_MADE, output):
            yield from self.say(key, MessageKind.COMMIT, f"{id} {subject}")

    def touch(self, key: object, kind: MessageKind, path: str) -> Iterator[Message]:
        """A file that was read or edited, once a turn."""
        mark = ids.derive(kind, path)
        if mark not in self.memo.touched:
            self.memo.touched = [*self.memo.touched[-_TOUCHED_KEPT:], mark]
            yield from self.say(key, kind, path)

    def tasks(self, key: object, tasks: Iterable[Task]) -> Iterator[Message]:
        """The task list as it stands."""
        lines = []
        for text, done in tasks:
            box = _DONE_TASK if done else _OPEN_TASK
            lines.append(box + prose.clip(clean(text), _MAX_TASK))
        yield from self.say(key, MessageKind.TASKS, "\n".join(lines) or "(none)")

    def use(self, tool: str) -> None:
        if tool not in self.memo.tools:
            self.memo.tools.append(tool)

    def spend(self, reply: str, model: str, counts: list[int]) -> None:
        """Count a reply's tokens once, though each of its records repeats them, or raises them.

        The `counts` are of input, of output, of what was cached, and of what came from the cache.
        """
        memo = self.memo
        if reply not in memo.replies and self.time < memo.spent:
            return  # an old record, written again
        before = memo.replies.pop(reply, [0] * len(counts))
        after = list(map(max, before, counts))
        memo.replies[reply] = after
        if len(memo.replies) > _REPLIES_KEPT:
            oldest = next(iter(memo.replies))
            del memo.replies[oldest]
        memo.spent = max(self.time, memo.spent)

        if model not in memo.tokens:
            memo.tokens[model] = dict.fromkeys(_TOKEN_KINDS, 0)
        totals = memo.tokens[model]
        for kind, old, new in zip(_TOKEN_KINDS, before, after, strict=True):
            totals[kind] += new - old


# Gives the reader for a host's name, or if that is empty, for a transcript's first record.
ReaderFor = Callable[[str, Json], type[Reader]]


def command_line(message: Message) -> str:
    """What was run, in a message that `Reader.command` made."""
    return message.text.partition(_ERROR_RULE)[0]


def line_and_error(text: str) -> tuple[str, str]:
    """The two parts of the text of such a message."""
    line, _, error = text.partition(_ERROR_RULE)
    return line, error


def open_tasks(message: Message) -> list[str]:
    """What is left to do, in a message that `Reader.tasks` made."""
    lines = message.text.split("\n")
    return [line.removeprefix(_OPEN_TASK) for line in lines if line.startswith(_OPEN_TASK)]


def clean(text: str) -> str:
    """Text that is fit to store: no secrets, colour codes or carriage returns."""
    if "\r" in text or "\x1b" in text or "\0" in text:
        text = re.sub(r"\r\n?", "\n", text)
        text = re.sub(_COLOUR_OR_NUL, "", text)
    return redact(encoding.mend(text)).strip()


def both_ends(error: str) -> str:
    """What is kept of a command's error."""
    if len(error) <= _MAX_ERROR:
        return error
    half = _MAX_ERROR // 2
    return error[:half] + GAP + error[-half:]
