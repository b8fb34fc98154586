"""The text in the items that Codex sends to its model."""

from __future__ import annotations

import re

from recall_md.store.files import Json
from recall_md.typed import Any

AGENTS_MD = "# AGENTS.md instructions"
_ENVIRONMENT = "<environment_context>"
_SENT_BACK = "<hook_prompt "  # why a hook has not let the turn end
# The host sends all of these with the role `user`.
_INJECTED = (
    *(_ENVIRONMENT, "<user_instructions>", AGENTS_MD, "<skill>"),
    *("<turn_aborted>", "<user_shell_command>", "<user_action>", "<subagent_notification>"),
    _SENT_BACK,
)
_WORKING_DIRECTORY = r"<cwd>(.+?)</cwd>|Current working directory: (.+)"
_SHELL_COMMAND = r"(?s)<user_shell_command>\s*<command>(.*?)</command>"


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, dict):  # a tool's output, in some early versions
        return text_of(content["content"])
    return "\n\n".join(block["text"] for block in content if block.get("text"))


def typed_in(message: Json) -> str:
    """A `user` message, less what the host has injected."""
    return "\n\n".join(text for text in _texts(message) if not text.startswith(_INJECTED))


def sends_back(message: Json) -> bool:
    return any(text.startswith(_SENT_BACK) for text in _texts(message))


def directory_in(message: Json) -> str:
    """The working directory that a message tells the model of; empty if it does not."""
    for text in _texts(message):
        if text.startswith(_ENVIRONMENT) and (found := re.search(_WORKING_DIRECTORY, text)):
            return (found[1] or found[2]).strip()
    return ""


def shell_command_in(message: Json) -> str:
    """What the person has run with `!`, if the message tells the model of that."""
    for text in _texts(message):
        if found := re.match(_SHELL_COMMAND, text):
            return found[1]
    return ""


def _texts(message: Json) -> list[str]:
    """It is also asked of files that may be anything, so it takes any shape."""
    content = message.get("content")
    if not isinstance(content, list):
        content = [{"text": content}]
    texts = [block.get("text") for block in content if isinstance(block, dict)]
    return [text.strip() for text in texts if isinstance(text, str)]
