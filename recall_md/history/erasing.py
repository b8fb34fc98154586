"""Taking a text out of a history file. Purge and sync both erase with this."""

from __future__ import annotations

import re

from recall_md.history.document import Document
from recall_md.model.message import Message, MessageKind
from recall_md.store import historyfile
from recall_md.store.erasing import names
from recall_md.store.files import Json
from recall_md.text.phrase import Phrase

# Of the keys that we write, only these can hold what the person has named.
_PLACES = ("title", "branch", "cwd", "transcript")
_OUR_KEYS = vars(historyfile.SessionHeader({})).keys()
_OURS_BY_KIND: dict[str, str] = {
    MessageKind.COMMAND: r"(?m)^--- error ---$",
    MessageKind.TASKS: r"(?m)^- \[[ x]\] ",
}


def ours_in(message: Message) -> str:
    """A pattern for our own words in its text."""
    return _OURS_BY_KIND.get(message.kind, "")


def without(text: str, phrase: Phrase) -> str:
    """Headings keep their ids, which is what stops `import` from adding the messages again."""
    if not phrase.is_in(text):
        return text
    old = Document.parse(text)
    new = Document(_frontmatter_without(old.frontmatter, phrase), phrase.erase(old.preamble), [])
    for message in old.messages:
        new.messages.append(message._replace(text=phrase.erase(message.text, ours_in(message))))
    return text if new == old else new.render()


def summed_up_anew(text: str) -> str:
    """With frontmatter that tells only of its own messages."""
    return Document.parse(text).render()


def _frontmatter_without(frontmatter: Json, phrase: Phrase) -> Json:
    session = re.escape(frontmatter.get("session", ""))
    erased = {}
    for key, value in frontmatter.items():
        if key not in _OUR_KEYS:
            erased[names.erase(key, phrase)] = _value_without(value, phrase)
        elif key in _PLACES:
            erased[key] = phrase.erase(value, ours=session if key == "transcript" else "")
        elif key == "tools":  # those of an MCP server carry the name that the person gave it
            erased[key] = [
                _value_without(tool, phrase) if "__" in str(tool) else tool for tool in value
            ]
        elif key in ("files", "tags"):
            erased[key] = _value_without(value, phrase)
        else:
            erased[key] = value
    return erased


def _value_without(value: object, phrase: Phrase) -> object:
    if isinstance(value, list):
        return [_value_without(item, phrase) for item in value]
    if isinstance(value, dict):
        return {phrase.erase(key): _value_without(item, phrase) for key, item in value.items()}
    return phrase.erase(str(value)) if phrase.is_in(str(value)) else value
