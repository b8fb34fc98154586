"""Claude Code without the marketplace: hooks, rules and skills, for one project or for the user."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.hosts import wiring
from recall_md.hosts.claude import places
from recall_md.hosts.claude.places import LOCAL_SETTINGS
from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.home import asset
from recall_md.store.project import Project
from recall_md.typed import Any

_SIGNATURE = "\n<!-- Installed by recall-md; `recall install` overwrites this file. -->\n"
_KEPT_OUT_OF_GIT = [LOCAL_SETTINGS, "rules/recall.md", "skills/recall-*/"]


def settings_path(project: Project, *, user: bool) -> Path:
    """The hooks name this machine's Python, so they never go in the file that a team shares."""
    if user:
        return places.home() / "settings.json"
    return project.root / ".claude" / LOCAL_SETTINGS


def hooks() -> Json:
    return wiring.template()


def install(project: Project, *, user: bool) -> list[Path]:
    settings = settings_path(project, user=user)
    wiring.read(settings)  # refuse settings that do not parse before anything is written
    copies = _copies(settings.parent.resolve())
    for path in copies:
        if path.exists() and _SIGNATURE not in files.read(path):
            raise RecallError(
                f"{path} exists and is not ours. Move it away first; nothing was changed."
            )
    if not user and project.checkout:
        project.checkout.exclude(".claude", _KEPT_OUT_OF_GIT, "wiring")
    for path, source in copies.items():
        files.write(path, files.read(source) + _SIGNATURE)
    wiring.wire(settings, hooks())
    return [settings, *copies]


def uninstall(project: Project, *, user: bool) -> list[Path]:
    settings = settings_path(project, user=user)
    folder = settings.parent.resolve()
    changed = [settings] if wiring.unwire(settings) else []
    for path in [folder / places.OUR_RULES, *folder.glob("skills/recall-*/SKILL.md")]:
        if _SIGNATURE in files.read(path):
            files.remove(path)
            files.remove_empty_folders(path.parent, up_to=folder)
            changed.append(path)
    if changed and not user and project.checkout:
        project.checkout.exclude(".claude", [], "wiring")
    return changed


def advice() -> str:
    return "It takes effect in the next session."


def has_plugin(project: Project) -> bool:
    for plugins in setting(project, "enabledPlugins"):
        if any(name.startswith("recall@") and enabled for name, enabled in plugins.items()):
            return True
    return False


def setting(project: Project, key: str) -> list[Any]:
    """A setting's values, from the weakest file to the strongest."""
    own, users = places.folders(project)
    found = []
    for path in (users / "settings.json", own / "settings.json", own / LOCAL_SETTINGS):
        with suppress(RecallError, KeyError):
            found.append(wiring.read(path)[key])
    return found


def _copies(folder: Path) -> dict[Path, Path]:
    """The source of each file that is copied into `folder`."""
    sources = [asset("rules/recall.md"), *sorted(asset("skills").glob("*/SKILL.md"))]
    return {folder / source.relative_to(asset("")): source for source in sources}
