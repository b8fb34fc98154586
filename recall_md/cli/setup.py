"""Commands that set recall up, and take it away again."""

import os
from contextlib import suppress
from typing import Annotated

import typer

from recall_md.cli import imports
from recall_md.cli.common import AsJson, at_a_terminal, back_up, project_for
from recall_md.cli.output import print_json, say
from recall_md.hosts import claude, registry, shim, wiring
from recall_md.memory import scaffold
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import prose

Host = Annotated[str, typer.Option(help=f"{' or '.join(registry.HOSTS)}.")]
User = Annotated[bool, typer.Option("--user", help="For all your projects, not just this one.")]


def init(
    folder: Annotated[
        str,
        typer.Option(
            "--dir", help="The folder to use; by default memory/, or .recall/ if that is taken."
        ),
    ] = "",
    track_daily: Annotated[
        bool, typer.Option("--track-daily", help="Put the daily logs in git too.")
    ] = False,
    replace_built_in: Annotated[
        bool,
        typer.Option(
            "--replace-built-in",
            help="Import Claude Code's built-in memory, and switch it off for this project.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Give this project a memory folder, so that what you promote is shared through git.

    Example: recall init
    """
    from recall_md.importers import takeover

    project = project_for("init")
    if replace_built_in:  # settings that do not parse are refused before anything is changed
        wiring.read(claude.settings_path(project, user=False))
    if track_daily:
        typer.echo(
            "Daily logs hold session digests and quotes of what you typed. Git will now see them.",
            err=True,
        )
    project, created, moved = scaffold.init(project, folder, track_daily=track_daily)
    back_up(project)
    if as_json:
        found: Json = {"path": str(project.memory.shared), "created": created, "moved": moved}
        if replace_built_in:
            found["imported"] = _replace_built_in(project)[0]
        found["built_in_memory"] = claude.own_memory_is_on(project)
        return print_json(found | {"total_recall": takeover.is_due(project)})
    say(
        f"Created {project.folder}/. Commit it; notes and history stay on this machine."
        if created
        else f"{project.folder}/ is ready."
    )
    if moved:
        say(
            f"Moved in {prose.count(moved, 'earlier file')}. "
            "Entries are private until you promote them again."
        )
    if takeover.is_due(project):
        say("memory/ looks like Total Recall's. To take it over: recall import --from total-recall")
    if replace_built_in or (claude.own_memory_is_on(project) and _offer_to_replace(project)):
        say(*_replace_built_in(project)[1])


def _offer_to_replace(project: Project) -> bool:
    """Whether the person wants the host's memory replaced. Without a terminal they cannot say."""
    from recall_md.importers import sources

    running = "Claude Code's built-in memory is also on, and saves notes that nobody reviews."
    if not at_a_terminal():
        say(f"{running} To import it and switch it off here: recall init --replace-built-in")
        return False
    say(running)
    with suppress(sources.NoSuchStore):
        if (found := sources.preview(project, "claude")).plan.new:
            say(*imports.preview_lines(found))
    try:
        return typer.confirm("Import it and switch it off for this project?")
    except typer.Abort:  # init has done its work, and install.sh must carry on
        return False


def _replace_built_in(project: Project) -> tuple[Json | None, list[str]]:
    """Import first, so that a failure never leaves the old memory off and unread."""
    from recall_md.importers import sources

    report, lines = None, []
    with suppress(sources.NoSuchStore):
        done = sources.carry_out(sources.preview(project, "claude"))
        back_up(project)
        report, lines = imports.import_json(done), imports.result_lines(done)
    settings = project.show(claude.switch_own_memory_off(project))
    return report, [
        *lines,
        f"Switched the built-in memory off in {settings}. Its files are untouched.",
    ]


def install(host: Host = "claude", user: User = False, as_json: AsJson = False) -> None:
    """Wire the hooks, rules and skills into a host, without the plugin. Other settings are kept.

    Example: recall install --user
    """
    project, installer = project_for("install"), registry.named(host)
    paths = installer.install(project, user=user)
    if as_json:
        return print_json(
            {"host": host, "paths": list(map(str, paths)), "advice": installer.advice()}
        )
    say(f"Wired into {installer.NAME} through {project.show(paths[0])}. {installer.advice()}")


def uninstall(host: Host = "claude", user: User = False, as_json: AsJson = False) -> None:
    """Remove what install wired. Your memory stays.

    Example: recall uninstall
    """
    project, installer = project_for("uninstall"), registry.named(host)
    paths = installer.uninstall(project, user=user)
    if as_json:
        return print_json({"host": host, "paths": list(map(str, paths))})
    other = "for this project, leave --user out" if user else "for all projects, add --user"
    say(
        f"Removed from {installer.NAME}. Your memory is untouched."
        if paths
        else f"Nothing is wired here. If it was installed {other}."
    )


def link(as_json: AsJson = False) -> None:
    """Put a recall command in ~/.local/bin, for your own terminal. It follows updates.

    Example: recall link
    """
    path = shim.link()
    if as_json:
        return print_json({"path": str(path)})
    on_path = str(path.parent) in map(os.path.realpath, os.get_exec_path())
    say(f"Linked {path}." if on_path else f"Linked {path}. Add {path.parent} to your PATH.")


def hook(
    part: Annotated[
        str,
        typer.Option(
            help="At a start: briefing, or memory-1 to memory-3. By default, all that fits."
        ),
    ] = "",
    host: Host = "claude",
) -> None:
    """Answer the hook payload on standard input. Hosts call this; it always exits 0.

    Example: recall hook < payload.json
    """
    from recall_md.hooks.main import main

    main(["--part", part, "--host", host])
