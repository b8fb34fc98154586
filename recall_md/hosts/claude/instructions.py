"""The instruction files that Claude Code loads by itself."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.model.hook import Event, HookCall
from recall_md.model.published import Copy, Target
from recall_md.store import files
from recall_md.store.project import Project

_ITS_OWN = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")

NESTED = ("CLAUDE.md", "CLAUDE.local.md", ".claude/rules/**/*.md")
TARGETS = (Target.CLAUDE, Target.AGENTS)

# With any of these it may load less than usual.
_VARIABLES = ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
_OPTIONS = ("--bare", "--safe-mode", "--agent")
_SETTINGS = ("claudeMdExcludes", "instructionFiles", "projectInstructions")

_SUBAGENT_THAT_GETS_ALL = "general-purpose"
_BYTES_LOOKED_AT = 4 * 1024 * 1024


def paths(project: Project) -> list[Path]:
    # A worktree below its main checkout is not given that one's files.
    above = [folder for folder in project.root.parents if not folder.is_relative_to(project.main)]
    found = [project.root / name for name in _ITS_OWN]
    found += [folder / name for folder in above for name in _ITS_OWN[:2]]
    found.append(places.home() / "CLAUDE.md")
    for folder in places.folders(project):
        links: list[str] = []
        rules = list(files.walk(folder / "rules", links))
        for link in links:
            rules += [link, *files.walk(link)]
        found += [Path(rule) for rule in rules if rule.endswith(".md")]
    return found


def loads(call: HookCall, project: Project, copies: list[Copy]) -> list[Copy]:
    """It reads its files only after our hook has answered, so this goes by how it was started."""
    if call.event is Event.SUBAGENT_START and call.subagent_kind != _SUBAGENT_THAT_GETS_ALL:
        copies = [copy for copy in copies if copy.paths]
    launched_in = Path(os.path.realpath(call.launched_in or call.cwd))
    if not launched_in.is_relative_to(project.root) or _may_load_less(call, project):
        return []
    in_the_block = [copy for copy in copies if copy.target is Target.AGENTS]
    if in_the_block and not reads_agents_md(launched_in, Path(in_the_block[0].path)):
        return [copy for copy in copies if copy not in in_the_block]
    return copies


def reads_agents_md(launched_in: Path, path: Path) -> bool:
    """It does if it has no file of its own, or if one of those brings it in."""
    from recall_md.store import instructions

    folders = [launched_in, *launched_in.parents]
    own = [folder / name for folder in folders for name in _ITS_OWN if (folder / name).exists()]
    own = [each for each in own if each != places.home() / "CLAUDE.md"]
    return not own or path in instructions.with_imports(own, path.parent)


def has_sent(transcript: Path, since: int) -> str | None:
    """It reads on past the first answer, as a fork's transcript starts with its parent's."""
    from recall_md.history.transcript import STRANGE, opened, opening

    sent: list[str] = []
    is_answered = False
    with suppress(OSError), opened(transcript) as source:
        if not any(map(_is_rendered, opening(transcript, until=_is_rendered))):
            return None  # older versions record none of it
        source.offset = since
        for record in source.records(_BYTES_LOOKED_AT):
            with suppress(*STRANGE):
                if record["type"] == "assistant":
                    is_answered = True
                elif not record["attachment"]["type"].startswith("hook_"):
                    sent += [part["content"] for part in record["rendered"]]
    return "\n".join(sent) if is_answered else None


def _is_rendered(record: files.Json) -> bool:
    return "rendered" in record


def _may_load_less(call: HookCall, project: Project) -> bool:
    if any(os.environ.get(name, "") not in ("", "0", "false") for name in _VARIABLES):
        return True
    arguments = _arguments_of(call.process) if call.process else []
    if arguments is None or any(option in arguments for option in _OPTIONS):
        return True
    settings = [*(folder / "settings.json" for folder in places.folders(project))]
    settings.append(project.root / ".claude" / places.LOCAL_SETTINGS)
    texts = [" ".join(arguments)]
    for option, value in zip(arguments, [*arguments[1:], ""], strict=False):
        if option == "--setting-sources" and "project" not in value:
            return True
        if option == "--settings" and os.path.isfile(value):
            settings.append(Path(value))
    texts += [files.read(Path(os.path.realpath(path))) for path in settings]
    return any(f'"{key}"' in text for text in texts for key in _SETTINGS)


def _arguments_of(process: str) -> list[str] | None:
    """With each option apart from its value. None if the system does not tell."""
    if sys.platform == "win32" or not process.isdecimal():
        return None
    if sys.platform == "linux":
        line = os.fsdecode(files.content(Path("/proc", process, "cmdline")) or b"")
    else:
        import subprocess

        asking = ["ps", "-ww", "-o", "args=", "-p", process]
        line = subprocess.run(asking, capture_output=True, errors="replace").stdout
    return line.replace("\0", " ").replace("=", " ").split()
