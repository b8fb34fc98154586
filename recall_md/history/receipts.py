"""Receipts: did the person really type these words?"""

from __future__ import annotations

import re
from collections import deque
from pathlib import Path
from typing import NamedTuple

from recall_md.history import capture
from recall_md.store import files, grep, historyfile, live
from recall_md.store.project import Project
from recall_md.text import ids, words


class Typed(NamedTuple):
    text: str
    session: str
    message: str = ""  # empty until the transcript has it


def find(project: Project, session: str, quote: str) -> Typed | None:
    """The latest thing that the person typed in this project which holds `quote`."""
    if not words.subjects(quote):  # "in" or "the" is in nearly anything
        return None
    pattern = _pattern(quote)
    for typed in reversed(in_session(project, session)):
        if re.search(pattern, _flat(typed.text)):
            return typed
    longest = max(re.findall(r"\w+", quote), key=len, default="")
    paths = sorted(files.walk(project.history), key=files.modified, reverse=True)
    for path, _ in grep.search(longest, paths, ignore_case=True):
        for message in historyfile.messages(path):
            if message.kind == "user" and re.search(pattern, _flat(message.text)):
                return Typed(message.text, Path(path).stem, message.id)
    return None


def find_clause(project: Project, session: str, quote: str) -> Typed | None:
    """One of the person's last three messages, if `quote` is a whole clause of it.

    "use npm" is in "never use npm", so a correction cannot rest on just any run of words.
    """
    edge = r"[.,;:!?()\"—–。，！？]"
    before = rf"(?:^|{edge} |[(\"—–。，！？] ?|¶ |^/\S+ | - )(?:(?:and|but|so|actually) )?"
    after = rf"(?:$|{edge}+(?: |$)|[—–。，！？)\"]| ¶| [-—–(]| (?:and|but|so|because) )"
    pattern = before + re.escape(_bare(quote)).replace(r"\ ", "(?: ¶)* ") + after
    for typed in reversed(in_session(project, session)[-3:]):
        if len(_bare(quote)) > 3 and re.search(pattern, _flat(typed.text.replace("\n", " ¶ "))):
            return typed
    return None


def in_session(project: Project, session: str) -> list[Typed]:
    """What the person has typed in a session, the prompt of this very turn included."""
    path = capture.history_path(project, session)
    stored = historyfile.messages(path) if session and path.exists() else []
    typed = list(deque((Typed(m.text, session, m.id) for m in stored if m.kind == "user"), 500))
    not_typed = (
        files.load(capture.cursor_path(project, session)).get("memo", {}).get("not_typed", [])
    )
    captured = {_arguments(known.text) for known in typed}
    for prompt in live.load(session).prompts:
        if _arguments(prompt) not in captured and ids.derive(prompt) not in not_typed:
            typed.append(Typed(prompt, session))
    return typed


def _arguments(prompt: str) -> str:
    """The transcript spells a command in full: `/recall:recall-write` for `/recall-write`."""
    return prompt.partition(" ")[2] if prompt.startswith("/") else prompt


def _pattern(quote: str) -> str:
    bare = _bare(quote)
    return rf"(?<![a-z0-9]){re.escape(bare)}(?![a-z0-9])" if bare else "(?!)"


def _bare(quote: str) -> str:
    return _flat(quote).strip(' .,;:!?"。')


def _flat(text: str) -> str:
    return " ".join(
        text.lower().translate({0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}).split()
    )
