"""What `rm`, `cp`, `sed -i` and their kin change."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recall_md.context.effects import disk
from recall_md.context.effects.disk import Change
from recall_md.text.options import Reading
from recall_md.text.shell import Command
from recall_md.text.shell_paths import Pattern, Printed
from recall_md.text.wrappers import FED

_OUTPUT_OPTIONS = {"sort": "--output", "curl": "--output", "wget": "--output-document"}
_LIST_THEIR_OPERANDS = ("echo", "printf", "ls", "grep", "rg", "git")


def changes(command: Command) -> list[Change]:
    reading = Reading(command.program, command.arguments)
    if reading.has("--help", "--version", "--dry-run"):
        return []
    operands, recursive = reading.operands, reading.has("--recursive")
    match command.program:
        case "rm" | "rmdir" | "unlink" | "trash":
            return removed(command, operands, whole=recursive or command.program == "trash")
        case "gzip" | "gunzip" | "bzip2" | "xz":
            leaves_it = reading.has("--stdout", "--keep", "--list", "--test")
            return [] if leaves_it else removed(command, operands, whole=False)
        case "chmod" | "chown" | "chgrp":
            files = operands[1:] or operands  # `chmod -x file` has its mode among the options
            return removed(command, files, whole=True) if recursive else _written(command, files)
        case "mv":
            return moved(command, reading)
        case "cp" | "install" | "ln" | "rsync":
            return _copied(command, reading)
        case "sed" | "perl" | "ruby" | "awk" | "gawk":
            return _written(command, _edited_in_place(command.program, reading))
        case "tar" | "unzip":
            return _written(command, _archived(command.program, reading))
        case "patch":
            return _written(command, reading.given.get("--output") or operands[:1])
        case "dd":
            return _written(command, [word[3:] for word in operands if word.startswith("of=")])
        case "sort" | "curl" | "wget":
            return _written(command, reading.given.get(_OUTPUT_OPTIONS[command.program], []))
    return _written(command, operands)


def removed(command: Command, words: list[str], *, whole: bool) -> list[Change]:
    """The files that `words` name, and if `whole` all that lies in those that are folders."""
    found = []
    for word in words:
        if lister := lister_of(word, command):
            found += _listed_by(lister, whole=whole)
            continue
        for path in disk.located(word, command.folder):
            if whole:
                found.append(disk.with_all_in_it(path))
            elif not (isinstance(word, Pattern) and os.path.isdir(path)):  # `rm *` leaves folders
                found.append(Change(path))
    return found


def lister_of(word: str, command: Command) -> Command | None:
    """The command that lists the files which this argument stands for, if one does."""
    if isinstance(word, Printed):
        return word.by
    return command.fed_by if word == FED else None


def moved(command: Command, reading: Reading) -> list[Change]:
    sources, _ = _sources_and_target(reading)
    return removed(command, sources, whole=True) + _copied(command, reading)


def _written(command: Command, words: list[str]) -> list[Change]:
    found = removed(command, [word for word in words if word != "-"], whole=False)
    return [change._replace(through_link=True) for change in found]


def _listed_by(lister: Command, *, whole: bool) -> list[Change]:
    """The files whose names a command hands on."""
    if lister.program == "find":
        from recall_md.context.effects import find

        return find.listed(lister, whole=whole)
    if lister.program not in _LIST_THEIR_OPERANDS:
        return []
    reading = Reading(lister.program, lister.arguments)
    names = reading.operands
    if lister.program in ("grep", "rg", "git") and not reading.has("--regexp", "--file"):
        names = names[1:]  # what to look for, or the subcommand
    is_exact = lister.program in ("echo", "printf")  # the others choose from a folder
    names = [name for name in names if not lister_of(name, lister)]
    return removed(lister, names, whole=whole and is_exact)


def _sources_and_target(reading: Reading) -> tuple[list[str], str]:
    operands = reading.operands
    if folders := reading.given.get("--target-directory"):
        return operands, folders[-1] + "/"
    return (operands[:-1], operands[-1]) if len(operands) > 1 else ([], "")


def _copied(command: Command, reading: Reading) -> list[Change]:
    """What arrives at the target."""
    sources, target = _sources_and_target(reading)
    is_rsync = command.program == "rsync"
    replaces = command.program not in ("cp", "install")  # those write through a link
    found = []
    for destination in disk.located(target, command.folder)[-1:]:
        is_folder = target.endswith("/") or len(sources) > 1 or os.path.isdir(destination)
        goes_inside = is_folder and not reading.has("--no-target-directory")
        for word in sources:
            only_contents = word.endswith(("/", "/.") if is_rsync else "/.") or word == "."
            for source in disk.located(word, command.folder) or [word]:
                path = destination
                if goes_inside and not only_contents:
                    path = os.path.join(destination, os.path.basename(source))
                found.append(_arrival(source, path)._replace(through_link=not replaces))
                if is_rsync and reading.has("--delete"):
                    found.append(disk.with_all_in_it(path))
    return found


def _arrival(source: str, path: str) -> Change:
    def below(folder: str) -> Iterator[str]:
        real = os.path.realpath(path)
        inside = os.path.relpath(folder, real if disk.is_within(folder, real) else path)
        origin = os.path.normpath(os.path.join(source, inside))
        if os.path.lexists(origin):
            yield folder
        for file in disk.walk(origin):
            yield os.path.join(folder, os.path.relpath(file, origin))

    return Change(path, below) if os.path.isdir(source) else Change(path)


def _edited_in_place(program: str, reading: Reading) -> list[str]:
    in_place = "inplace" in reading.given.get("--include", [])  # awk's
    if not in_place and not reading.has("--in-place" if program == "sed" else "-i"):
        return []
    operands = [word for word in reading.operands if word]  # a Mac's sed is given `-i ''`
    return operands if reading.has("--expression", "--file", "-e") else operands[1:]


def _archived(program: str, reading: Reading) -> list[str]:
    """The archive that is made, or the folder that one is unpacked into."""
    if program == "unzip":
        return reading.given.get("-d", [])
    if reading.has("--create"):
        return reading.given.get("--file", [])
    old_style = reading.operands[0] if reading.operands else ""  # `tar xzf a.tgz`
    extracts = reading.has("--extract") or (old_style.isalpha() and old_style.startswith("x"))
    return reading.given.get("--directory", []) if extracts else []
