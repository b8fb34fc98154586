"""Whether a call adds some text. One that keeps it, moves it about or removes it does not."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path

from recall_md.context.effects import disk
from recall_md.context.rules.act import Deed
from recall_md.model.hook import Rewrite
from recall_md.store import files
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.text.shell import Command

_PASS_WORDS_ON = ("env", "export", "sudo", "sh", "bash", "cmd", "pwsh", "powershell")
# s/old/new/, with any delimiter.
_SUBSTITUTION = r"(?s)(?<![a-zA-Z])s([^\w\s\\])((?:(?!\1)[^\\]|\\.)*+)\1((?:(?!\1)[^\\]|\\.)*+)\1"
_ADDRESS = r"(?:\d+|\$|/(?:[^/\\]|\\.)*+/)"
# As in sed's `3a text`.
_INSERTION = rf"(?s)(?:^|[;\n{{])\s*+(?:{_ADDRESS}(?:,{_ADDRESS})?!?\s*+)?[aic](?:\\|\s)(.*)"


def gain(deed: Deed, path: str, text: str) -> int | None:
    """How many more times the file has `text` afterwards; None if no record says."""
    rewrites = _by_a_command(deed.command, path) if deed.command else deed.rewrites
    if not deed.command and not deed.act.call.rewrites:
        return None
    total = 0
    for rewrite in rewrites:
        added, old = _count(text, rewrite.new), rewrite.old
        if old is None and added:
            if deed.act.step:
                return None
            old = _on_disk(path, rewrite.cell)
        total += added - _count(text, old or "")
    return total


def is_in_the_command(deed: Deed, text: str) -> bool:
    """Whether the line has `text`, other than as the argument of another command, such as grep."""
    if deed.command and _count(text, " ".join([*deed.command.words, deed.command.stdin])):
        return True
    if not _count(text, deed.act.call.command):
        return False
    others = [each for each in deed.act.commands if not _passes_words_on(each)]
    return not any(_count(text, " ".join(each.words)) for each in others)


def _passes_words_on(command: Command) -> bool:
    return bool(command.outputs) or command.program in _PASS_WORDS_ON


def _by_a_command(command: Command, path: str) -> list[Rewrite]:
    if command.program in ("sed", "perl"):
        return [each for word in command.arguments for each in _by_a_script(word, path)]
    if command.program in ("echo", "printf", "write-output"):
        written = " ".join(command.arguments)
    elif command.program in ("cat", "tee", "sponge"):
        written = command.stdin
    else:
        return []
    appends = command.program == "tee" and bool({"-a", "--append"} & set(command.arguments))
    for word in command.appended:
        appends |= any(path in disk.written(each).spellings() for each in _paths(word, command))
    return [Rewrite(path, written, "" if appends else None)]


def _paths(word: str, command: Command) -> list[str]:
    return disk.located(word, command.folder)


def _by_a_script(script: str, path: str) -> list[Rewrite]:
    found = []
    for _, old, new in re.findall(_SUBSTITUTION, script):
        found.append(Rewrite(path, new.replace("\\", ""), old.replace("\\", "")))
    if insertion := re.search(_INSERTION, re.sub(_SUBSTITUTION, "", script)):
        found.append(Rewrite(path, insertion[1], ""))
    return found


def _on_disk(path: str, cell: str) -> str:
    """What the call is about to replace. A file that cannot be read has nothing to keep."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        content = files.read(Path(path))
        if not cell:
            return content
        for number, each in enumerate(json.loads(content)["cells"]):
            if cell in (each.get("id"), f"cell-{number}"):
                return "".join(each["source"])
    return ""


def _count(text: str, within: str) -> int:
    return within.replace("\r\n", "\n").casefold().count(text.casefold())
