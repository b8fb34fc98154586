"""Who wrote which part of a prompt.

Hosts, editors and the apps that drive them put their own words in the same string as the person's.
This goes by the text alone, so it serves for a transcript's prompt, for a hook's, and for one that
release 0.1 stored whole.
"""

from __future__ import annotations

import json
import re

from recall_md.model.message import AS_A_PROMPT, Message, MessageKind, Reply
from recall_md.text import ids
from recall_md.typed import NamedTuple

TOLD_APART_SINCE = 2  # the first reading of transcripts that split prompts by their authors

PLAN_OPENING = "Implement the following plan:\n"
_PLAN_POINTER = "\n\nIf you need specific details from before exiting plan mode"
_PLAN_FEEDBACK = "\n\nUser feedback on this plan:"

# Codex's terminal and its app each carry a plan into a prompt with words of their own.
_PLAN_OPENINGS_OF_CODEX = (
    "A previous agent produced the plan below to accomplish the user's task.",
    "PLEASE IMPLEMENT THIS PLAN:\n",
)

_EDITOR_OPENINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_EDITOR_REQUEST = "## My request for Codex:"
_APP_REQUEST = "## My request:"

_TEAMMATE_TAG = "<teammate-message"
_TEAMMATE_OPENINGS = (_TEAMMATE_TAG, "Another Claude session sent a message")

_PASTE_TAG = "<pasted_content"
_ALL_THE_HOSTS = ("Operation stopped by hook:", "# AGENTS.md instructions for ")
_TOOL_LOADED = "Tool loaded."
_OPENINGS = (
    *(PLAN_OPENING, *_PLAN_OPENINGS_OF_CODEX, *_EDITOR_OPENINGS),
    *(_TOOL_LOADED, *_TEAMMATE_OPENINGS, *_ALL_THE_HOSTS),
)

# A program's tags have names of several words, such as `system_instruction`. HTML's have one.
_COMPOUND_NAME = r"[A-Za-z]{1,30}(?:[_-][A-Za-z]{1,30}){1,5}"
_OPENING_TAG = rf"\s*<({_COMPOUND_NAME})(?: [^<>\n]{{0,500}})?>"
_WORDS_OF_WRAPPERS = {"system", "instruction", "instructions", "reminder", "ide"}
# These are in the names of web components too, such as `context-menu` and `toast-notification`.
_ENDINGS_OF_WRAPPERS = {"context", "hook", "notification", "metadata"}
_WORDS_OF_REQUESTS = {"user", "request", "query", "task", "prompt"}
_MOST_WRAPPERS = 50  # at each end


class Part(NamedTuple):
    kind: MessageKind
    text: str
    detail: str = ""


def split(message: Message) -> list[Message]:
    """A message for each author of a prompt. The first has its id, and is the person's if any is.

    Any other message comes back as it is. One that holds only a program's signals gives nothing.
    """
    is_a_plan = message.kind == MessageKind.PLAN and message.text.startswith(PLAN_OPENING)
    if is_a_plan:
        found = _plan(message.text)
    elif message.kind == MessageKind.USER and not _is_all_typed(message.text):
        found = parts(message.text)
    else:
        return [message]

    messages: list[Message] = []
    for number, (kind, text, detail) in enumerate(found):
        id = ids.derive(message.id, number, length=10) if number else message.id
        if not number:
            detail = message.detail or ("" if kind is MessageKind.USER else AS_A_PROMPT)
        messages.append(message._replace(id=id, kind=kind, text=text, detail=detail))
    return messages


def typed(prompt: str) -> str:
    """The person's own words in it."""
    return _joined(prompt, MessageKind.USER)


def request(prompt: str) -> str:
    """What the agent is asked to work on: the person's words, a paste, or a plan."""
    return _joined(prompt, MessageKind.USER, MessageKind.PASTE, MessageKind.PLAN)


def is_from_teammates(prompt: str) -> bool:
    return prompt.startswith(_TEAMMATE_OPENINGS) and f"</{_TEAMMATE_TAG[1:]}>" in prompt


def parts(prompt: str) -> list[Part]:
    """What the person typed as a prompt is one part, and comes first. No part is empty."""
    before, text = _leading_wrappers(prompt)
    text, after = _trailing_wrappers(text)
    wrappers = Part(MessageKind.CONTEXT, "\n\n".join(before + after))
    return [part for part in (*_unwrapped_parts(text), wrappers) if part.text]


def _is_all_typed(prompt: str) -> bool:
    return "<" not in prompt and not prompt.startswith(_OPENINGS)


def _joined(prompt: str, *kinds: MessageKind) -> str:
    if _is_all_typed(prompt):
        return prompt
    return "\n\n".join(part.text for part in parts(prompt) if part.kind in kinds)


def _unwrapped_parts(text: str) -> list[Part]:
    if is_from_teammates(text):
        return _teammates(text)
    if text.startswith(_ALL_THE_HOSTS) or text == _TOOL_LOADED:
        return [Part(MessageKind.CONTEXT, text)]
    if _is_a_carried_plan(text):
        return _plan(text)
    if text.startswith(_PLAN_OPENINGS_OF_CODEX) and "\n" in text:
        return [Part(MessageKind.PLAN, text.partition("\n")[2].strip())]
    if text.startswith(_EDITOR_OPENINGS):
        # The selection may hold the heading too, so it is the last that counts.
        context, heading, asked = text.rpartition(_EDITOR_REQUEST)
        if not heading:
            context, heading, asked = text.rpartition(_APP_REQUEST)
        if not heading:
            return [Part(MessageKind.CONTEXT, text)]
        return [*_around_pastes(asked), Part(MessageKind.CONTEXT, context.strip())]
    return _around_pastes(text)


# Wrappers


def _leading_wrappers(text: str) -> tuple[list[str], str]:
    wrappers: list[str] = []
    while len(wrappers) < _MOST_WRAPPERS and (tag := re.match(_OPENING_TAG, text)):
        block, closing, rest = text.partition(f"</{tag[1]}>")
        if not closing or not _is_a_wrapper(tag[1], following=rest):
            break
        wrappers.append(block.strip() + closing)
        text = rest
    return wrappers, text.strip()


def _trailing_wrappers(text: str) -> tuple[str, list[str]]:
    wrappers: list[str] = []
    while len(wrappers) < _MOST_WRAPPERS and text.endswith(">"):
        name = text.rpartition("</")[2].removesuffix(">")
        if not re.fullmatch(_COMPOUND_NAME, name) or not _is_a_wrapper(name, following=""):
            break
        rest, opening, block = text.rpartition(f"\n<{name}")
        is_introduced = rest.rstrip().endswith(":")  # so the person is showing it
        if not opening or is_introduced:
            break
        wrappers.insert(0, opening.strip() + block)
        text = rest.strip()
    return text, wrappers


def _is_a_wrapper(name: str, *, following: str) -> bool:
    """The less its name tells, the more it has to stand apart from the text that follows."""
    if f"<{name}" in (_PASTE_TAG, _TEAMMATE_TAG):
        return False
    words = re.split("[_-]", name.lower())
    if _WORDS_OF_WRAPPERS.intersection(words):
        return True
    may_be_html = "_" not in name
    ends_its_line = not following.partition("\n")[0].strip()
    if words[-1] in _ENDINGS_OF_WRAPPERS:
        return ends_its_line or not may_be_html
    if may_be_html or _WORDS_OF_REQUESTS.intersection(words):
        return False
    return ends_its_line and bool(following.strip())


# Pastes, plans and teammates


def _around_pastes(text: str) -> list[Part]:
    """The host closes a paste with the id that it opened it with, so no paste can close itself."""
    own, *pieces = text.split(_PASTE_TAG, 1)
    typed_pieces = [own]
    pastes = []
    while pieces:
        attributes, _, rest = pieces[0].partition(">")
        pasted, closing, rest = rest.partition(f"</{_PASTE_TAG[1:]}{attributes}>")
        if not closing:  # the person is speaking of the tag
            typed_pieces[-1] += _PASTE_TAG + pieces[0]
            break
        pastes.append(Part(MessageKind.PASTE, pasted.strip()))
        own, *pieces = rest.split(_PASTE_TAG, 1)
        typed_pieces.append(own)
    words = "\n\n".join(piece.strip() for piece in typed_pieces if piece.strip())
    return [Part(MessageKind.USER, words), *pastes]


def _is_a_carried_plan(text: str) -> bool:
    """A person may begin with the same words, but hardly goes on with a title."""
    if not text.startswith(PLAN_OPENING):
        return False
    return _PLAN_POINTER in text or text.removeprefix(PLAN_OPENING).lstrip().startswith("#")


def _plan(text: str) -> list[Part]:
    plan, _, feedback = text.removeprefix(PLAN_OPENING).partition(_PLAN_FEEDBACK)
    found = [Part(MessageKind.PLAN, plan.partition(_PLAN_POINTER)[0].strip())]
    if feedback.strip():
        found.append(Part(MessageKind.USER, feedback.strip(), Reply.APPROVING))
    return found


def _teammates(text: str) -> list[Part]:
    """What stands around their messages is the host's warning, which is always the same."""
    found = []
    for block in text.split(_TEAMMATE_TAG)[1:]:
        body = block.partition(">")[2].partition(f"</{_TEAMMATE_TAG[1:]}>")[0]
        found.append(Part(MessageKind.TEAMMATE, _words_of_teammate(body.strip())))
    return found


def _words_of_teammate(body: str) -> str:
    """A signal, such as that it is idle or has shut down, has no words but its `result`."""
    if not body.startswith('{"type"'):
        return body
    try:
        return str(json.loads(body).get("result") or "")
    except (ValueError, RecursionError):
        return body
