"""Codex's rollouts.

A message is there twice: as an event, and as an item sent to the model. Only the events tell what
the person typed from what the host injected, so the items are read just for tool calls. The oldest
rollouts are bare: a header, then items alone, with no time.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from recall_md.history import transcript
from recall_md.history.amendments import Rewound
from recall_md.history.reader import SECONDS_TO_COPY, Memo, Reader, Reading
from recall_md.hosts import codex
from recall_md.hosts.codex import calls, content, rollouts, tools
from recall_md.hosts.codex.content import text_of
from recall_md.hosts.codex.hooks import is_scripted
from recall_md.model.message import Message, MessageKind, Outcome, Role
from recall_md.store import live
from recall_md.store.files import Json

_SUMMARY_PREFACE = "Another language model started to solve this problem"
_TURN_ENDS = ("task_complete", "turn_complete", "turn_aborted")
_WORDLESS = "[a prompt without words, such as an image]"


class CodexReader(Reader):
    HOST = "codex"

    @staticmethod
    def transcripts() -> Iterator[Path]:
        return rollouts.everywhere()

    @staticmethod
    def ends_opening(record: Json) -> bool:
        if record.get("type") == "message":  # of a bare rollout
            return record.get("role") == Role.ASSISTANT or bool(content.directory_in(record))
        return "payload" in record

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        meta = _meta(records[0])
        if _is_subagent(meta):
            return "", ""
        cwd = meta.get("cwd") or content.directory_in(records[-1])
        return str(meta.get("id") or rollouts.session_in_name(path)), str(cwd)

    @staticmethod
    def is_fork(records: list[Json]) -> bool:
        return bool(_meta(records[0]).get("forked_from_id"))

    def __init__(self, memo: Memo, source: Path) -> None:
        super().__init__(memo, source)
        saved = memo.of_host
        self._calls = calls.Calls(self)
        self._session: str = saved.get("session") or rollouts.session_in_name(source)
        self._model: str = saved.get("model", "")
        self._is_subagent: bool = saved.get("subagent", False)
        self._bare_messages: int = saved.get("bare_messages", 0)  # so far; it stands for a time
        self._names_given: int = saved.get("names_given", 0)  # of those in the host's index
        self._names: list[str] | None = None  # once they have been needed
        self._in_copies: bool = saved.get("in_copies", False)  # of an ancestor's records
        self._own_after: float = saved.get("own_after", 0)  # no later turn is such a copy
        # Newer versions write two kinds of record for one thing. These say to skip the older kind.
        self._paginated: bool = saved.get("paginated", False)  # for messages
        self._metered: bool = saved.get("metered", False)  # for tokens

    def pause(self) -> None:
        self.memo.of_host = self._calls.saved() | {
            "session": self._session,
            "model": self._model,
            "subagent": self._is_subagent,
            "bare_messages": self._bare_messages,
            "names_given": self._names_given,
            "in_copies": self._in_copies,
            "own_after": self._own_after,
            "paginated": self._paginated,
            "metered": self._metered,
        }

    def read(self, record: Json) -> Iterator[Reading]:
        if self._is_subagent:
            return
        self.time = self.time_of(record) or self.memo.time
        if record.get("payload") is None:
            yield from self._bare(record)
        else:
            yield from self._enveloped(record)
        yield from self._new_names()

    def _enveloped(self, record: Json) -> Iterator[Reading]:
        kind, payload, key = record.get("type"), record["payload"], record.get("timestamp")
        if kind == "session_meta" and self.memo.cwd is None:
            self._begin(payload)
            yield from self._reverted(record.get("ordinal") or 0)
        elif kind == "session_meta":
            self._note_ancestor(payload)
        elif kind == "turn_context":
            self._model = str(payload.get("model") or "")
        elif kind == "token_usage_record":
            self._metered = True
            self._count(payload.get("response_id") or key, payload["usage"], payload.get("model"))
        elif kind == "compacted":
            yield from self.summary(key, _summary(payload))
        elif kind == "event_msg":
            yield from self._event(key, payload)
        elif kind == "response_item" and payload["type"] == "message":
            yield from self._sent(key, payload)
        elif kind == "response_item":
            yield from self._tool_item(payload)

    def _bare(self, record: Json) -> Iterator[Reading]:
        if codex.is_a_bare_header(record) and self.memo.cwd is None:
            self._begin(record)
            self.memo.time = self.time
        elif record.get("type") == "message":
            self.memo.cwd = self.memo.cwd or content.directory_in(record)
            self._bare_messages += 1
            key = (self._session, self._bare_messages)
            if record["role"] == Role.ASSISTANT:
                yield from self._answered(key, text_of(record["content"]))
            elif record["role"] == Role.USER and (typed := content.typed_in(record)):
                yield from self._typed(key, typed)
        else:
            yield from self._tool_item(record)

    # The session

    def _begin(self, meta: Json) -> None:
        memo = self.memo
        self._session = str(meta.get("id") or self._session)
        self._is_subagent = _is_subagent(meta)
        self._paginated = meta.get("history_mode") == "paginated"
        memo.cwd = str(meta.get("cwd", ""))
        memo.attended = not is_scripted(meta)
        if version := meta.get("cli_version"):
            memo.version = str(version)
        git = meta.get("git") or {}
        if branch := git.get("branch"):
            memo.branch = str(branch)
        # A paginated fork copies nothing: it only points to its parent's file.
        if meta.get("forked_from_id") and not self._paginated:
            memo.parent = live.safe_name(str(meta["forked_from_id"]))
            memo.ancestors = [memo.parent]
            memo.forked_at = self.time
            self._own_after = self.time + SECONDS_TO_COPY

    def _note_ancestor(self, meta: Json) -> None:
        """A legacy fork repeats its parent's first record too, which may name another parent."""
        if not self.memo.ancestors:
            return
        self._in_copies = True
        if meta.get("forked_from_id"):
            self.memo.ancestors.append(live.safe_name(str(meta["forked_from_id"])))

    def _end_copies(self) -> None:
        """Newer versions follow the copies with a record that has the fork's own id."""
        if self._in_copies:
            self._in_copies = False
            self._own_after = self.time
            self.memo.ancestors = []

    def _reverted(self, ordinal: int) -> Iterator[Rewound]:
        """A sequel starts at the `ordinal` of the first record that the person has taken back."""
        if not rollouts.is_a_sequel(self.source, self._session):
            return
        for path in rollouts.before(self.source, self._session):
            earlier = CodexReader(Memo({}), path)
            with suppress(OSError, transcript.Unreadable):  # `import` names such a file
                for record in transcript.records(path):
                    if record.get("ordinal", -1) >= ordinal and (prompt := earlier._turn(record)):
                        yield Rewound([prompt], self.time)
                        break

    def _turn(self, record: Json) -> str:
        """The id of the message with which this record begins a turn; empty if it does not."""
        if record.get("type") == "event_msg":
            list(self._event(record.get("timestamp"), record["payload"]))
        return self.memo.turns[0].prompt if self.memo.turns else ""

    def _new_names(self) -> Iterator[Message]:
        """A name is worth keeping only once the session has a conversation of its own."""
        if not self.memo.turns or self.memo.turns[-1].time <= self._own_after:
            return
        for name in self._names_in_index()[self._names_given :]:
            self._names_given += 1
            yield from self.title(self._session, name)

    def _names_in_index(self) -> list[str]:
        if self._names is None:
            self._names = rollouts.names_of(self._session)
        return self._names

    # Events

    def _event(self, key: object, event: Json) -> Iterator[Reading]:
        kind = event["type"]
        if kind == "item_completed":
            yield from self._item(event["item"])
        elif kind == "token_count" and event.get("info") and not self._metered:
            # The event has no id, but no two replies leave the same total.
            total = event["info"]["total_token_usage"]["total_tokens"]
            self._count(total, event["info"]["last_token_usage"])
        elif kind == "user_message" and not self._paginated:
            yield from self._typed(key, event["message"])
        elif kind == "agent_message" and not self._paginated:
            yield from self._answered(key, event["message"])
        elif kind == "patch_apply_end":
            id = str(event.get("call_id"))
            yield from self._calls.patch_ended(id, event, applied=event["success"])
        elif kind in _TURN_ENDS:
            yield from self._calls.abandoned()
        elif kind == "thread_rolled_back":  # it counts a prompt typed mid-turn as a turn, as we do
            yield from self._calls.abandoned()
            yield from self.rewind(int(event["num_turns"]))
        elif kind == "thread_name_updated" and not self._names_in_index():
            yield from self.title(self._session, event.get("thread_name") or "")
        elif kind == "thread_settings_applied" and event.get("thread_id") == self._session:
            self._end_copies()

    def _item(self, item: Json) -> Iterator[Reading]:
        kind, id = item["type"], str(item.get("id"))
        if kind == "UserMessage":
            yield from self._typed(id, text_of(item["content"]))
        elif kind == "AgentMessage":
            yield from self._answered(id, text_of(item["content"]))
        elif kind == "Plan":
            self.memo.note_heard(Role.ASSISTANT)
            yield from self.plan(id, item["text"])
        elif kind == "CommandExecution":
            yield from self._calls.executed(id, item)
        elif kind == "FileChange":
            yield from self._calls.changed_files(id, item)

    def _typed(self, key: object, text: str) -> Iterator[Message]:
        self.memo.note_heard(Role.USER)
        self.memo.time = self.time
        self.memo.touched = []
        yield from self._calls.abandoned()
        if text.strip():
            yield from self.prompt(key, text)
            return
        for message in self.say(key, MessageKind.CONTEXT, _WORDLESS):  # a rollback counts it
            self.note_turn(message)
            yield message

    def _answered(self, key: object, text: str) -> Iterator[Message]:
        self.memo.note_heard(Role.ASSISTANT)
        self.memo.time = self.time
        return self.say(key, MessageKind.ASSISTANT, text)

    def _count(self, reply: object, usage: Json, model: str | None = None) -> None:
        sent = int(usage.get("input_tokens") or 0)
        output = int(usage.get("output_tokens") or 0)
        to_cache = int(usage.get("cache_write_input_tokens") or 0)
        from_cache = int(usage.get("cached_input_tokens") or 0)
        # Unlike Claude's, this count of input includes what went to or came from the cache.
        uncached = max(sent - to_cache - from_cache, 0)
        counts = [uncached, output, to_cache, from_cache]
        self.spend(str(reply), str(model or self._model or "unknown"), counts)

    # Items

    def _sent(self, key: object, message: Json) -> Iterator[Message]:
        """A side that has such messages, but no event that we know, has gone unread."""
        role = message.get("role")
        if role == Role.ASSISTANT or (role == Role.USER and content.typed_in(message)):
            self.memo.note_passed_over(Role(role))
        elif role == Role.USER and not self._paginated:
            yield from self.command(key, content.shell_command_in(message), Outcome.RUN_BY_USER)

    def _tool_item(self, item: Json) -> Iterator[Reading]:
        if item.get("type") in tools.MADE:
            yield from self._calls.made(item)
        elif item.get("type") in tools.ANSWERED:
            yield from self._calls.answered(item, paginated=self._paginated)


def _meta(first_record: Json) -> Json:
    """What a rollout says of its session."""
    if codex.is_a_bare_header(first_record):
        return first_record
    payload = first_record.get("payload")
    if first_record.get("type") == "session_meta" and isinstance(payload, dict):
        return payload
    return {}


def _is_subagent(meta: Json) -> bool:
    source = meta.get("source")
    return isinstance(source, dict) and "subagent" in source


def _summary(compacted: Json) -> str:
    text: str = compacted.get("message") or ""  # empty if the server keeps the summary
    if text.startswith(_SUMMARY_PREFACE):
        return text.partition("\n")[2]
    return text
