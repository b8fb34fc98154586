"""Commands that set recall up, and take it away again."""

import os
from typing import Annotated

import typer

from recall_md.api.recall import Recall
from recall_md.api.setup import HOSTS
from recall_md.api.tracking import LogsInGit
from recall_md.cli import imports
from recall_md.cli.common import AsJson, at_a_terminal
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for, memory_here
from recall_md.cli.output import print_json, say
from recall_md.text import prose
from recall_md.wire import Json, transfers

Host = Annotated[str, Option(help=f"{' or '.join(HOSTS)}.")]
User = Annotated[bool, Option("--user", help="For all your projects, not just this one.")]


def init(
    folder: Annotated[
        str,
        Option(
            "--dir", help="The folder to use; by default memory/, or .recall/ if that is taken."
        ),
    ] = "",
    track_daily: Annotated[
        bool, Option("--track-daily", help="Put the daily logs in git too.")
    ] = False,
    replace_built_in: Annotated[
        bool,
        Option(
            "--replace-built-in",
            help="Import Claude Code's built-in memory, and switch it off for this project.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Give this project a memory folder, so that what you promote is shared through git.

    Example: recall init
    """
    memory = memory_for("init")
    if track_daily:
        typer.echo(
            "Daily logs hold session digests and quotes of what you typed. Git will see what you "
            "log in this clone from now on; what you have logged so far stays local.",
            err=True,
        )
    done = memory.init(folder, track_daily=track_daily, to_replace_built_in=replace_built_in)
    if as_json:
        found: Json = {"path": str(done.path), "created": done.created, "moved": done.moved}
        found |= {"built_in_memory": done.built_in_memory, "total_recall": done.total_recall}
        if replace_built_in:
            imported = memory.replace_built_in().imported
            found["imported"] = transfers.imported(imported) if imported else None
            found["built_in_memory"] = False
        return print_json(found)

    if done.created:
        local = "history stays" if done.logs is LogsInGit.OWN else "notes and history stay"
        say(f"Created {done.folder}/. Commit it; {local} on this machine.")
    else:
        say(f"{done.folder}/ is ready.")
    if done.logs is LogsInGit.TEAMMATES:
        say(
            "This repository tracks daily logs, but yours stay local. To share those that you "
            "write from now on: recall init --track-daily"
        )
    if done.moved:
        moved = prose.count(done.moved, "earlier file")
        say(f"Moved in {moved}. Entries are private until you promote them again.")
    if done.total_recall:
        say("memory/ looks like Total Recall's. To take it over: recall import --from total-recall")
    if replace_built_in or (done.built_in_memory and _offer_to_replace(memory)):
        _replace_built_in(memory)


def _offer_to_replace(memory: Recall) -> bool:
    """Whether the person wants the host's memory replaced. Without a terminal they cannot say."""
    running = "Claude Code's built-in memory is also on, and saves notes that nobody reviews."
    if not at_a_terminal():
        say(f"{running} To import it and switch it off here: recall init --replace-built-in")
        return False
    say(running)
    found = memory.preview_built_in()
    if found and found.has_work:
        say(*imports.preview_lines(memory, found))
    try:
        return typer.confirm("Import it and switch it off for this project?")
    except typer.Abort:  # init has done its work, and install.sh must carry on
        return False


def _replace_built_in(memory: Recall) -> None:
    imported, settings = memory.replace_built_in()
    if imported:
        say(*imports.result_lines(imported))
    place = memory.short_path(settings)
    say(f"Switched the built-in memory off in {place}. Its files are untouched.")


def install(host: Host = "claude", user: User = False, as_json: AsJson = False) -> None:
    """Wire the hooks, protocol and skills into a host, without the plugin. Other settings stay.

    Example: recall install --user
    """
    memory = memory_for("install")
    wired = memory.install(host, user=user)
    if as_json:
        paths = [str(path) for path in wired.paths]
        return print_json({"host": host, "paths": paths, "advice": wired.advice})
    say(f"Wired into {wired.host} through {memory.short_path(wired.paths[0])}. {wired.advice}")


def uninstall(host: Host = "claude", user: User = False, as_json: AsJson = False) -> None:
    """Remove what install wired. Your memory stays.

    Example: recall uninstall
    """
    unwired = memory_for("uninstall").uninstall(host, user=user)
    if as_json:
        return print_json({"host": host, "paths": [str(path) for path in unwired.paths]})
    if unwired.paths:
        return say(f"Removed from {unwired.host}. Your memory is untouched.")
    other = "for this project, leave --user out" if user else "for all projects, add --user"
    say(f"Nothing is wired here. If it was installed {other}.")


def link(as_json: AsJson = False) -> None:
    """Put a recall command in ~/.local/bin, for your own terminal. It follows updates.

    Example: recall link
    """
    path = memory_here().link()
    if as_json:
        return print_json({"path": str(path)})
    on_path = str(path.parent) in map(os.path.realpath, os.get_exec_path())
    say(f"Linked {path}." if on_path else f"Linked {path}. Add {path.parent} to your PATH.")


def hook(
    part: Annotated[
        str,
        Option(help="At a start: briefing, or memory-1 to memory-3. By default, all that fits."),
    ] = "",
    host: Host = "claude",
) -> None:
    """Answer the hook payload on standard input. Hosts call this; it always exits 0.

    Example: recall hook < payload.json
    """
    from recall_md.hooks.main import main

    main(["--part", part, "--host", host])
