"""Our hooks in a host's JSON settings, beside other people's, which are never touched."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.hosts import shim
from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.store.home import asset
from recall_md.text import ids

_SIGNATURE = " -m recall_md hook"


def template() -> Json:
    """The plugin's hooks, which are the one list of what to wire, calling this installation.

    A `command` with `args` is started without a shell, so it is the same on every system.
    """
    hooks: Json = json.loads(files.read(asset("hooks/hooks.json")))["hooks"]
    for _, hook in each_hook(hooks):
        _, _, options = hook["command"].rpartition('"')
        python, *arguments = shim.WORDS
        hook |= {"command": python, "args": [*arguments, "hook", *options.split()]}
    return hooks


def each_hook(hooks: Json) -> Iterator[tuple[str, Json]]:
    """Each hook with its event."""
    for event, groups in hooks.items():
        for group in groups:
            for hook in group.get("hooks", []):
                yield event, hook


def read(path: Path) -> Json:
    """A host's settings. What does not parse is refused, as we could only make it worse."""
    text = files.read(path.resolve())
    try:
        settings = json.loads(text) if text.strip() else {}
        _without_ours(settings)
    except ValueError as error:
        raise _unusable(path, f"is not valid JSON ({error})") from None
    except (AttributeError, TypeError):
        raise _unusable(path, "has an unexpected shape") from None
    return dict(settings)


def wired(path: Path) -> dict[str, str]:
    """The Python that our hook calls, for each event that has one in this file."""
    hooks = each_hook(read(path).get("hooks", {}))
    return {event: _python_of(hook) for event, hook in hooks if _is_ours(hook)}


def has_lines_for_sh(path: Path) -> bool:
    """Release 0.1 wrote those, which PowerShell cannot read."""
    hooks = each_hook(read(path).get("hooks", {}))
    return any(_is_ours(hook) and hook["command"].startswith("'") for _, hook in hooks)


def unmatched(path: Path, hooks: Json) -> dict[str, list[str]]:
    """For each event that this file wires, the tools that `hooks` are for and it leaves out."""
    found = {}
    for event, groups in read(path).get("hooks", {}).items():
        wired, wanted = _matchers(groups), _matchers(hooks.get(event, []))
        tools = [tool for matcher in wanted for tool in matcher.split("|") if tool]
        missed = [tool for tool in tools if not any(_matches(each, tool) for each in wired)]
        if wired and missed:
            found[event] = missed
    return found


def wire(path: Path, hooks: Json) -> None:
    def with_ours(settings: Json) -> Json:
        settings = _without_ours(settings)
        merged = dict(settings.get("hooks", {}))
        for event, groups in hooks.items():
            merged[event] = merged.get(event, []) + groups
        return settings | {"hooks": merged}

    if not wired(path):
        with files.locked(inventory.HOST_SETTINGS_BEFORE_US.path):
            files.write(_original(path), path.read_bytes() if path.exists() else b"")
    edit(path, with_ours)


def unwire(path: Path) -> bool:
    """Remove our hooks. If nothing else has changed, the file is again as it was, byte for byte."""
    if not wired(path):
        return False
    original = _original(path)
    if not original.exists() or _without_ours(read(original)) != _without_ours(read(path)):
        edit(path, _without_ours)
    elif content := original.read_bytes():
        files.write(path.resolve(), content)
    else:
        files.remove(path)
    files.remove(original)
    return True


def edit(path: Path, change: Callable[[Json], Json]) -> None:
    """Change a settings file, keeping its indentation. One kept among dotfiles may be a link."""

    def changed(text: str) -> str:
        old = read(path)
        new = change(old)
        if new == old:
            return text
        indent = re.search(r"\n([ \t]+)", text)
        return json.dumps(new, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"

    files.update(path.resolve(), changed)


def _original(path: Path) -> Path:
    return inventory.HOST_SETTINGS_BEFORE_US.path / f"{ids.derive(path.resolve())}.json"


def _unusable(path: Path, reason: str) -> RecallError:
    return RecallError(f"{path} {reason}. Mend it first; nothing was changed.")


def _is_ours(hook: Json) -> bool:
    return _SIGNATURE in " ".join(map(str, [hook.get("command"), *hook.get("args", [])]))


def _python_of(hook: Json) -> str:
    if "args" in hook:
        return str(hook["command"])
    before, _, _ = hook["command"].partition(_SIGNATURE)
    with suppress(ValueError, IndexError):
        return shlex.split(before.removesuffix(" -P"))[-1]
    return str(before)


def _matchers(groups: list[Json]) -> list[str]:
    """Those of the groups that have a hook of ours."""
    ours = [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]
    return [str(group.get("matcher") or "") for group in ours]


def _matches(matcher: str, tool: str) -> bool:
    """A person may have widened ours by hand, with a regular expression."""
    if matcher in ("", "*"):
        return True
    try:
        return bool(re.fullmatch(matcher, tool))
    except re.error:
        return False


def _without_ours(settings: Json) -> Json:
    kept = {}
    for event, groups in settings.get("hooks", {}).items():
        if theirs := _their_groups(groups):
            kept[event] = theirs
    if kept:
        return settings | {"hooks": kept}
    return {key: value for key, value in settings.items() if key != "hooks"}


def _their_groups(groups: list[Json]) -> list[Json]:
    kept = []
    for group in groups:
        hooks = group.get("hooks", [])
        theirs = [hook for hook in hooks if not _is_ours(hook)]
        if theirs == hooks:
            kept.append(group)
        elif theirs:
            kept.append(group | {"hooks": theirs})
    return kept
