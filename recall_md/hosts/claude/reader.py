"""Claude Code's transcripts, from version 1.0 on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from recall_md.history import authors
from recall_md.history.amendments import Rewound
from recall_md.history.reader import Memo, Reader, Reading, clean
from recall_md.hosts.claude import dialogs, places, titles
from recall_md.hosts.claude.calls import Calls
from recall_md.hosts.claude.content import between, text_of, tool_results
from recall_md.hosts.claude.outcomes import NOTIFICATIONS
from recall_md.model.message import Message, MessageKind, Outcome, Role
from recall_md.store.files import Json

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# The host puts all of these in records of type `user`.
_NOT_TYPED = (
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
)
_TEAMMATE = "<teammate-message"
_CONTINUED = "This session is being continued from a previous conversation"
_BOOKKEEPING = ("system", "progress")  # of the types whose records have a `uuid`
_NO_PARENT = "none"


class ClaudeReader(Reader):
    HOST = "claude"

    @staticmethod
    def transcripts() -> Iterator[Path]:
        return (places.home() / "projects").glob("*/*.jsonl")

    @staticmethod
    def folder_of(root: Path) -> Path | None:
        return places.project_folder(root)

    @staticmethod
    def ends_opening(record: Json) -> bool:
        return "cwd" in record

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        if path.name.startswith("agent-") or _first(records, "isSidechain") is True:
            return "", ""
        cwd = str(_first(records, "cwd"))
        # A resumed transcript may start with another session's records, so its name is surer.
        if re.fullmatch(_UUID, path.stem):
            return path.stem, cwd
        return str(_first(records, "sessionId") or path.stem), cwd

    @staticmethod
    def is_fork(records: list[Json]) -> bool:
        return any("forkedFrom" in record for record in records)

    def __init__(self, memo: Memo, source: Path) -> None:
        super().__init__(memo, source)
        self._calls = Calls(self)
        self._titles = titles.Titles(memo.of_host.get("titles", {}), source)
        self._chained: bool = memo.of_host.get("chained", False)  # its records name their parents

    def pause(self) -> None:
        ours = {"titles": self._titles.saved(), "chained": self._chained}
        self.memo.of_host = self._calls.saved() | ours

    def read(self, record: Json) -> Iterator[Reading]:
        if record.get("isSidechain"):
            return
        kind = record.get("type")
        if uuid := record.get("uuid"):
            self._titles.note_record(str(uuid))

        key = uuid or record.get("timestamp")
        if kind == "assistant":
            self._note_time_and_place(record, Role.ASSISTANT)
            yield from self._reply(key, record)
        elif kind == "user":
            self._note_time_and_place(record, Role.USER)
            yield from self._user(key, record)
        elif kind == "attachment":
            if record["attachment"].get("type") == "queued_command":
                self._note_time_and_place(record, Role.USER)
                yield from self._queued(key, record["attachment"])
        elif kind in titles.FIELDS:
            self._titles.note_title(record)
        elif uuid and kind not in _BOOKKEEPING:
            self._pass_over(record)

        # A title has no time, and is worth keeping only once there is a conversation.
        if self.memo.turns and (title := self._titles.take()):
            self.time = self.memo.time
            yield from self.title(str(record.get("sessionId")), title)

    def _note_time_and_place(self, record: Json, side: Role) -> None:
        memo = self.memo
        self.time = self.time_of(record) or memo.time
        memo.time = self.time
        memo.note_heard(side)
        if memo.cwd is None:
            memo.cwd = str(record.get("cwd", ""))
        if branch := record.get("gitBranch"):
            memo.branch = str(branch)
        if version := record.get("version"):
            memo.version = str(version)
        if record.get("parentUuid"):
            self._chained = True

    def _pass_over(self, record: Json) -> None:
        """A type that we do not know. It matters only if its side has no other records."""
        message = record.get("message")
        if not isinstance(message, dict):
            message = {}
        is_the_models = message.get("role") == Role.ASSISTANT or "model" in message
        self.memo.note_passed_over(Role.ASSISTANT if is_the_models else Role.USER)

    # The person's side

    def _queued(self, key: object, prompt: Json) -> Iterator[Reading]:
        """What came in while the model was working."""
        if prompt.get("commandMode") != "bash":
            yield from self._prompt(key, text_of(prompt["prompt"]), prompt)

    def _user(self, key: object, record: Json) -> Iterator[Reading]:
        content = record["message"]["content"]
        if results := tool_results(content):
            for block in results:
                yield from self._calls.answered(key, block, record)
            yield from dialogs.replies(self, key, record, results)
            return

        text = text_of(content)
        if record.get("isCompactSummary") or text.startswith(_CONTINUED):
            yield from self.summary(key, text)
        elif not text.startswith(_NOT_TYPED):
            if not record.get("isMeta") and not text.startswith((_TEAMMATE, *NOTIFICATIONS)):
                self.memo.touched = []
                yield from self._calls.abandoned()
            yield from self._prompt(key, text, record)

    def _prompt(self, key: object, text: str, record: Json) -> Iterator[Reading]:
        if text.startswith(NOTIFICATIONS):
            yield from self._notification(key, text)
        elif authors.is_from_teammates(text):
            yield from self.say(key, MessageKind.USER, text)  # which capture takes apart
        elif _is_by_a_machine(record):
            self.memo.note_not_typed(clean(text))
        else:
            for message in self._entered(key, text, record):
                follows = self._parent_of(record)
                yield from self._rewound_by(message, follows)
                self.note_turn(message, follows)
                yield message

    def _notification(self, key: object, text: str) -> Iterator[Reading]:
        """Something in the background has ended: a command, or a subagent with its report."""
        about, _, _ = text.partition("<result>")
        for tag in ("tool-use-id", "task-id", "shell-id"):
            yield from self._calls.ended(between(about, tag), between(about, "status"))
        yield from self.say(key, MessageKind.SUBAGENT, between(text, "result"))

    def _entered(self, key: object, text: str, record: Json) -> Iterator[Message]:
        if text.startswith("<bash-input>"):
            yield from self.command(key, between(text, "bash-input"), Outcome.RUN_BY_USER)
            return
        if text.startswith(("<command-name>", "<command-message>")):
            arguments = between(text, "command-args")
            if not arguments and text.startswith("<command-name>"):  # a bare /clear or /exit
                return
            text = f"{between(text, 'command-name')} {arguments}"

        if not self.memo.attended:
            self.memo.attended = not _is_scripted(record)
        for message in self.say(key, MessageKind.USER, text):
            if "planContent" in record:
                yield message._replace(kind=MessageKind.PLAN)
            elif typed := _with_own_markup(text, record):  # its id is still that of `text`
                yield message._replace(text=clean(typed))
            else:
                yield message

    def _parent_of(self, record: Json) -> str:
        """A mark of the record that a prompt follows; empty if it does not say."""
        if "parentUuid" not in record:
            return ""
        return str(record["parentUuid"] or _NO_PARENT)[-12:]

    def _rewound_by(self, prompt: Message, follows: str) -> Iterator[Rewound]:
        """`/rewind` leaves no record. The next prompt follows what the undone one followed."""
        if not follows or not self._chained:
            return
        for place, turn in enumerate(self.memo.turns):
            if turn.follows == follows and turn.prompt != prompt.id and turn.time < prompt.time:
                yield from self.rewind(len(self.memo.turns) - place)
                return

    # The model's side

    def _reply(self, key: object, record: Json) -> Iterator[Reading]:
        message = record["message"]
        content = message["content"]
        model = str(message.get("model") or "unknown")
        if model == "<synthetic>" or record.get("isApiErrorMessage"):
            yield self.no_answer(text_of(content))
            return
        if usage := message.get("usage"):
            counts = [int(usage.get(name) or 0) for name in _USAGE]
            self.spend(str(message.get("id") or key), model, counts)

        if isinstance(content, str):
            content = [{"type": "text", "text": content}]
        for block in content:
            if block["type"] == "text":
                yield from self.say(key, MessageKind.ASSISTANT, block["text"])
            elif block["type"] == "tool_use":
                yield from self._calls.made(key, block)


def _first(records: list[Json], key: str) -> object:
    for record in records:
        if key in record:
            return record[key]
    return ""


def _with_own_markup(text: str, prompt: Json) -> str:
    """A prompt that speaks of one of the host's tags, which `text` lacks; empty for any other."""
    content = prompt["prompt"] if "prompt" in prompt else prompt["message"]["content"]
    typed = text_of(content, as_typed=True)
    return "" if typed == text or typed.startswith("<command-") else typed


def _is_by_a_machine(prompt: Json) -> bool:
    origin = prompt.get("origin") or {}
    return (
        origin.get("kind", "human") != "human"
        or prompt.get("promptSource") == "system"
        or prompt.get("turnOrigin") == "scheduled"
        or bool(prompt.get("isMeta"))
    )


def _is_scripted(prompt: Json) -> bool:
    entrypoint = str(prompt.get("entrypoint", ""))
    return entrypoint.startswith("sdk") or prompt.get("promptSource") == "sdk"
