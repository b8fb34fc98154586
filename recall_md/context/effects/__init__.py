"""Which files would a shell command change?

A hook pays for each import, so what is known of a program is loaded only when that program is met.
"""

from __future__ import annotations

from recall_md.context.effects import disk
from recall_md.context.effects.disk import Change
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.text.shell import Command

UTILITIES = frozenset(
    "awk bzip2 chgrp chmod chown cp curl dd gawk gunzip gzip install ln mv patch perl rm rmdir "
    "rsync ruby sed shred sort sponge tar tee touch trash truncate unlink unzip wget xz".split()
)
OF_GIT = frozenset(("checkout", "clean", "mv", "reset", "restore", "rm"))


def of(command: Command, repository: str | None) -> list[Change]:
    """What `command` itself changes. `repository` is the checkout that its line starts in."""
    changes = []
    for word in command.outputs:
        changes += [disk.written(path) for path in disk.located(word, command.folder)]
    if command.program in UTILITIES:
        from recall_md.context.effects import utilities

        changes += utilities.changes(command)
    elif command.program == "git" and OF_GIT.intersection(command.arguments):
        from recall_md.context.effects import git

        changes += git.changes(command, repository)
    elif command.program == "find" and "-delete" in command.arguments:
        from recall_md.context.effects import find

        changes += find.deleted(command)
    return changes
