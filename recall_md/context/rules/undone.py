"""The changes that a turn has taken back, and so does not answer for."""

from __future__ import annotations

from recall_md.context.effects import disk
from recall_md.context.rules.act import Deed
from recall_md.text import options
from recall_md.text.options import Reading

Changes = set[tuple[Deed, str]]  # each deed with a path that it has changed


def within(turn: list[Deed]) -> Changes:
    """Edits that git has discarded, and files that came and went. `turn` has the latest first."""
    undone: Changes = set()
    open_to_it: dict[str, Changes] = {}  # by path
    created: set[str] = set()
    for deed in reversed(turn):
        if deed.runs("git add") or deed.runs("git commit"):  # a restore goes no further back
            open_to_it.clear()
            created.clear()
        for _, path in deed.changes:
            if _discards(deed):
                edited = open_to_it.keys() - created  # git leaves a new file alone
                taken_back = [each for each in edited if disk.is_within(each, path)]
            elif path in created and deed.runs("rm"):
                created.remove(path)
                taken_back = [path]
            else:
                if path not in open_to_it and _creates(deed):
                    created.add(path)
                open_to_it.setdefault(path, set()).add((deed, path))
                continue
            undone.add((deed, path))
            for each in taken_back:
                undone |= open_to_it.pop(each)
    return undone


def _creates(deed: Deed) -> bool:
    return [rewrite.old for rewrite in deed.rewrites] == [""]


def _discards(deed: Deed) -> bool:
    """Whether it puts files back as they were, rather than as some other commit has them."""
    if not deed.command or deed.command.program != "git":
        return False
    _, words = options.leading(options.OF_GIT, deed.command.arguments)
    reading = Reading("git", words)
    operands = reading.operands[1:]
    match words[:1]:
        case ["restore"]:
            source = reading.given.get("--source", [])
        case ["reset"]:
            source = operands
        case ["checkout"] if "--" in words:
            source = words[1 : words.index("--")]
        case ["checkout"]:
            source = operands[:-1]
        case _:
            return False
    return source in ([], ["HEAD"])
