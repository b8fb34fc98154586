"""Claude Code without the marketplace: hooks, rules and skills, for one project or for the user."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from recall_md.errors import RecallError
from recall_md.hosts import wiring
from recall_md.store import files
from recall_md.store.home import asset, claude_home
from recall_md.store.project import Project

NAME = "Claude Code"
_SIGNATURE = "\n<!-- Installed by recall-md; `recall install` overwrites this file. -->\n"
_EXCLUDED = ["settings.local.json", "rules/recall.md", "skills/recall-*/"]


def settings_path(project: Project, *, user: bool) -> Path:
    """The hooks name this machine's Python, so they never go in the file that a team shares."""
    return (
        claude_home() / "settings.json"
        if user
        else project.root / ".claude" / "settings.local.json"
    )


def install(project: Project, *, user: bool) -> list[Path]:
    """Wire everything, and return the paths written. Running it again updates them."""
    settings = settings_path(project, user=user)
    wiring.read(settings)
    copies = _copies(settings.parent.resolve())
    for path in copies:
        if path.exists() and _SIGNATURE not in files.read(path):
            raise RecallError(
                f"{path} exists and is not ours. Move it away first; nothing was changed."
            )
    if not user and project.checkout:
        project.checkout.exclude(".claude", _EXCLUDED, "wiring")
    for path, source in copies.items():
        files.write(path, files.read(source) + _SIGNATURE)
    wiring.wire(settings, wiring.template())
    return [settings, *copies]


def uninstall(project: Project, *, user: bool) -> list[Path]:
    """Remove what `install` wrote, and return the paths. Memory is not touched."""
    settings = settings_path(project, user=user)
    folder = settings.parent.resolve()
    changed = [settings] if wiring.unwire(settings) else []
    for path in [folder / "rules" / "recall.md", *folder.glob("skills/recall-*/SKILL.md")]:
        if _SIGNATURE in files.read(path):
            path.unlink()
            changed.append(path)
            with suppress(OSError):  # stops at the first folder that holds something else
                for parent in (p for p in path.parents if p.is_relative_to(folder)):
                    parent.rmdir()
    if changed and not user and project.checkout:
        project.checkout.exclude(".claude", [], "wiring")
    return changed


def advice() -> str:
    return "It takes effect in the next session."


def has_plugin(project: Project) -> bool:
    plugins = _setting(project, "enabledPlugins")
    return any(name.startswith("recall@") and on for found in plugins for name, on in found.items())


def own_memory_is_on(project: Project) -> bool:
    """Whether the host also saves memories by itself, which pass no gate."""
    off = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "") not in ("", "0")
    return not off and [True, *_setting(project, "autoMemoryEnabled")][-1] is not False


def switch_own_memory_off(project: Project) -> Path:
    path = settings_path(project, user=False)
    wiring.edit(path, lambda settings: settings | {"autoMemoryEnabled": False})
    if project.checkout:
        project.checkout.exclude(".claude", _EXCLUDED[:1], "settings")
    return path


def _setting(project: Project, key: str) -> list[Any]:
    """A setting's values, from the weakest file to the strongest."""
    paths = [
        claude_home() / "settings.json",
        *(project.root / ".claude" / n for n in ("settings.json", "settings.local.json")),
    ]
    found = []
    for path in paths:
        with suppress(RecallError, KeyError):
            found.append(wiring.read(path)[key])
    return found


def _copies(folder: Path) -> dict[Path, Path]:
    sources = [asset("rules/recall.md"), *sorted(asset("skills").glob("*/SKILL.md"))]
    return {folder / source.relative_to(asset("")): source for source in sources}
