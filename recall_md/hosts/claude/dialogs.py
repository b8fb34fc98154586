"""What the person says in a dialog. The host files it with the result of a tool call."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.history.reader import Reader
from recall_md.hosts.claude.content import text_of
from recall_md.hosts.claude.outcomes import REJECTED
from recall_md.model.message import Message, Reply
from recall_md.store.files import Json

_THEY_SAID = "the user said:\n"
_NOTE_TO_THE_MODEL = "\n\nNote: The user's next message"
# The host speaks for the person when they choose to talk about a question instead.
_IN_THEIR_NAME = ("The user wants to clarify", "The user has indicated")
_BESIDE_A_RESULT = ("Tool loaded.", "[Request interrupted by user")


def replies(reader: Reader, key: object, record: Json, results: list[Json]) -> Iterator[Message]:
    """The person's words in a record that holds `results`."""
    details = record.get("toolUseResult")
    if isinstance(details, dict) and "questions" in details:
        for question, answer in _answers(details):
            yield from reader.answer(key, question, answer)
    for result in results:
        if result.get("is_error"):
            yield from reader.reply(key, _rejection(record, result), Reply.REJECTING)
    if len(results) < len(record["message"]["content"]):
        yield from reader.reply(key, _approval(record, results), Reply.APPROVING)


def _answers(details: Json) -> Iterator[tuple[str, str]]:
    annotations = details.get("annotations") or {}
    for question, picked in (details.get("answers") or {}).items():
        answer = ", ".join(picked) if isinstance(picked, list) else picked
        notes = annotations.get(question, {}).get("notes", "")
        if notes and notes not in answer:
            answer += f"\n\n{notes}"
        yield question, answer


def _rejection(record: Json, result: Json) -> str:
    """A command's output may say "the user said" too, but it starts with an exit code."""
    if record.get("feedbackTyped") is False:
        return ""
    words = str(record.get("userFeedback") or "")
    if not words:
        output = text_of(result.get("content") or "")
        if not output.startswith(REJECTED):
            return ""
        words = output.partition(_THEY_SAID)[2].partition(_NOTE_TO_THE_MODEL)[0]
    return "" if words.lstrip().startswith(_IN_THEIR_NAME) else words


def _approval(record: Json, results: list[Json]) -> str:
    """No flag marks these words, so they count only where the person can have been asked."""
    decided_by = (record.get("permissionDecision") or {}).get("source", "user")
    if record.get("isMeta") or not decided_by.startswith("user"):
        return ""
    if any(map(_loads_a_tool, results)):
        return ""
    words = text_of(record["message"]["content"])
    return "" if words.startswith(_BESIDE_A_RESULT) else words


def _loads_a_tool(result: Json) -> bool:
    content = result.get("content")
    if not isinstance(content, list):
        return False
    return any(block.get("type") == "tool_reference" for block in content)
