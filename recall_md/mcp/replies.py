"""What the tools answer: the keys of `--json`, cut to what is worth a model's context."""

from __future__ import annotations

from recall_md.model.entry import Entry, Status, Tier
from recall_md.text import prose
from recall_md.wire import Json

_PAGE = 20_000  # characters; clients cut or refuse much longer replies
_NEIGHBOUR = 1000
_HIT = "id tier status corrected_by time register pinned unreviewed stale expired session role"
_MESSAGE = "id kind author time detail question corrected_by"
_SESSION = "id title host started_at ended_at git_branch message_count summary corrected_by"


def hit(found: Json) -> Json:
    reply = _only(found, _HIT)
    if "session" in found:
        reply |= _only(found, "author kind detail")
    if found["tier"] == Tier.INSTRUCTIONS:
        reply |= _only(found, "path line")
    is_the_prompt = found.get("opening", {}).get("id") == found["id"]
    if found.get("prompt"):
        reply["prompt"] = found["snippet"] if is_the_prompt else found["opening"]["snippet"]
    if "question" in found:
        reply["question"] = prose.clip(found["question"], 300)
    reply["text"] = found["snippet"] or prose.clip(found["text"], 300)
    if "answer" in found:
        reply["answer"] = found["answer"]["snippet"]
    return reply


def entry(found: Entry) -> Json:
    return {"id": found.id, "text": prose.clip(found.in_context(found.text), 300)}


def session(about: Json) -> Json:
    asked = [prose.clip(text, 160) for text in about["user_messages"][:4]]
    return _only(about, _SESSION) | {"user_messages": asked}


def proposed(note: Entry) -> Json:
    advice = (
        "No quote could be verified, so this is only a note and the old claim still stands. "
        f"Tell the user that it takes effect when they run: recall promote {note.id}"
    )
    return {"applied": False, "id": note.id, "path": note.path, "next": advice}


def shown(found: Json, offset: int) -> Json:
    """A page of what `show` found. `offset` counts a session's messages, or else characters."""
    if found["type"] == "session":
        return {"type": "session"} | _only(found, _SESSION) | _conversation(found, offset)
    page = found | {"text": found["text"][offset : offset + _PAGE]}
    if len(found["text"]) > offset + _PAGE:
        page["next_offset"] = offset + _PAGE
    if "prompt" in page:
        page["prompt"] = prose.clip(page["prompt"], _NEIGHBOUR)
    for key in ("messages", "exchange"):
        if key in page:
            page[key] = [_message(said) for said in page[key]]
    return page


def _conversation(found: Json, offset: int) -> Json:
    said = [message for message in found["messages"] if message["kind"] != "read"]
    page: list[Json] = []
    size = 0
    for message in map(_message, said[offset:]):
        size += len(str(message))
        if size > _PAGE:
            return {"messages": page, "next_offset": offset + len(page)}
        page.append(message)
    return {"messages": page}


def _message(said: Json) -> Json:
    message = _only(said, _MESSAGE)
    if said["status"] == Status.UNDONE:
        message["status"] = said["status"]
    message["text"] = said["text"][:_NEIGHBOUR]
    if len(said["text"]) > _NEIGHBOUR:
        message["cut"] = "`show` this id for the rest"
    return message


def _only(found: Json, keys: str) -> Json:
    return {key: found[key] for key in keys.split() if found.get(key)}
