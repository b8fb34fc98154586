"""Our hooks in a host's JSON settings, beside other people's, which are never touched."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.hosts import shim
from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.home import asset, home
from recall_md.text import ids

_SIGNATURE = " -m recall_md hook"


def template() -> Json:
    """The plugin's hooks, which are the one list of what to wire, calling this installation."""
    hooks: Json = json.loads(files.read(asset("hooks/hooks.json")))["hooks"]
    for hook in (hook for groups in hooks.values() for group in groups for hook in group["hooks"]):
        hook["command"] = f"{shim.command()} hook" + hook["command"].rpartition('"')[2]
    return hooks


def read(path: Path) -> Json:
    """A host's settings. What does not parse is refused, as we could only make it worse."""
    text = files.read(path.resolve())
    try:
        settings = json.loads(text) if text.strip() else {}
        _without_ours(settings)
    except (ValueError, AttributeError, TypeError) as error:
        reason = (
            f"is not valid JSON ({error})"
            if isinstance(error, ValueError)
            else "has an unexpected shape"
        )
        raise RecallError(f"{path} {reason}. Mend it first; nothing was changed.") from None
    return dict(settings)


def wired(path: Path) -> dict[str, str]:
    """Our command for each event that has one in this file."""
    groups = read(path).get("hooks", {})
    hooks = (
        (event, hook)
        for event in groups
        for group in groups[event]
        for hook in group.get("hooks", [])
    )
    return {event: hook["command"] for event, hook in hooks if _is_ours(hook)}


def wire(path: Path, hooks: Json) -> None:
    def add(settings: Json) -> Json:
        settings = _without_ours(settings)
        old = settings.get("hooks", {})
        return settings | {
            "hooks": old | {event: old.get(event, []) + hooks[event] for event in hooks}
        }

    if not wired(path):
        with files.locked(_original(path).parent):
            files.write(_original(path), path.read_bytes() if path.exists() else b"")
    edit(path, add)


def unwire(path: Path) -> bool:
    """Remove our hooks. If nothing else has changed, the file is again as it was, byte for byte."""
    if not wired(path):
        return False
    original, rest = _original(path), _without_ours(read(path))
    if original.exists() and _without_ours(read(original)) == rest:
        if content := original.read_bytes():
            files.write(path.resolve(), content)
        else:
            path.unlink()
    else:
        edit(path, _without_ours)
    original.unlink(missing_ok=True)
    return True


def edit(path: Path, change: Callable[[Json], Json]) -> None:
    """Change a settings file, keeping its indentation. One kept among dotfiles may be a link."""

    def changed(text: str) -> str:
        indent = re.search(r"\n([ \t]+)", text)
        old = read(path)
        new = change(old)
        return (
            text
            if new == old
            else json.dumps(new, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        )

    files.update(path.resolve(), changed)


def _original(path: Path) -> Path:
    return home() / "originals" / f"{ids.derive(path.resolve())}.json"


def _is_ours(hook: Json) -> bool:
    return _SIGNATURE in str(hook.get("command"))


def _without_ours(settings: Json) -> Json:
    kept = {}
    for event, groups in settings.get("hooks", {}).items():
        pairs = [(g, [hook for hook in g.get("hooks", []) if not _is_ours(hook)]) for g in groups]
        theirs = [
            g if hooks == g.get("hooks", []) else g | {"hooks": hooks}
            for g, hooks in pairs
            if hooks or not g.get("hooks")
        ]
        if theirs:
            kept[event] = theirs
    return (
        settings | {"hooks": kept} if kept else {k: v for k, v in settings.items() if k != "hooks"}
    )
