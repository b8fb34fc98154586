"""What the commands of PowerShell and cmd come to, in the words of a POSIX shell.

So a rule about `rm -rf`, or about a file, holds for `Remove-Item -Recurse -Force` too.
"""

from __future__ import annotations

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress

from recall_md.text.shell_paths import Pattern
from recall_md.text.wrappers import Dialect, Inner

_PATH = ("path", "literalpath", "filepath")
_WITH_A_VALUE = (
    *_PATH,
    *"destination newname name value itemtype encoding filter include exclude inputobject "
    "argumentlist workingdirectory erroraction warningaction totalcount tail first uri outfile "
    "command encodedcommand executionpolicy file windowstyle outputformat inputformat".split(),
)
_SWITCHES = ("recurse", "force", "append", "whatif", "noprofile", "nologo", "noninteractive")
_SHORT = {"r": "recurse", "ea": "erroraction", "lp": "literalpath", "args": "argumentlist"}
_SHORT |= {"c": "command", "e": "encodedcommand", "ec": "encodedcommand", "ep": "executionpolicy"}
_SHORT |= {"f": "file"}

_TAKE_THE_REST = ("command", "encodedcommand", "file")  # of pwsh's own parameters

_REMOVING = ("remove-item", "ri", "del", "erase", "rd")
_COPYING = {"copy-item": "cp", "cpi": "cp", "copy": "cp", "xcopy": "cp", "move-item": "mv"}
_COPYING |= {"mi": "mv", "move": "mv"}
_WRITING = ("set-content", "out-file", "tee-object", "clear-content", "add-content", "ac")
_ENTERING = {"set-location": "cd", "sl": "cd", "chdir": "cd", "push-location": "pushd"}
_ENTERING |= {"pop-location": "popd"}


class _Given:
    """A command's arguments. PowerShell takes any start of a parameter's name, in either case."""

    def __init__(self, arguments: list[str]) -> None:
        self.operands: list[str] = []
        self.named: dict[str, list[str]] = {}
        words = iter(arguments)
        for word in words:
            if re.fullmatch(r"/[a-zA-Z]", word):  # one of cmd's
                self.named[{"/s": "recurse", "/q": "force"}.get(word.lower(), word)] = []
            elif not re.match(r"-[a-zA-Z]+(?::|$)", word):
                self.operands += _items(word, words)
            else:
                typed, colon, value = word[1:].partition(":")
                name = _parameter(typed)
                if name in _WITH_A_VALUE:
                    self.named[name] = _items(value if colon else next(words, ""), words)
                elif value != "$false":
                    self.named[name] = []

    def take(self, *names: str, all: bool = False) -> list[str]:
        """The values of one of these parameters, or else of the next operand."""
        for name in names:
            if name in self.named:
                return self.named[name]
        count = len(self.operands) if all else 1
        taken, self.operands = self.operands[:count], self.operands[count:]
        return taken

    def paths(self, *names: str, all: bool = False) -> list[str]:
        return list(map(_as_a_path, self.take(*names, all=all)))

    def flags(self) -> list[str]:
        flags = {"recurse": "-r", "force": "-f"}
        return [flag for name, flag in flags.items() if name in self.named]


def run_by(program: str, arguments: list[str], stdin: str) -> list[Inner]:
    """What `program` runs, or amounts to; nothing if it is none of these."""
    if program == "cmd":
        return _run_by_cmd(arguments)
    if program in ("pwsh", "powershell"):
        return _run_by_powershell(program, arguments, stdin)
    given = _Given(arguments)
    if program in ("invoke-expression", "iex"):
        script = " ".join(given.take("command")) or stdin
        return [Inner([], script, same_shell=True, dialect=Dialect.POWERSHELL)] if script else []
    if program in ("start-process", "saps", "start"):
        started = given.take(*_PATH)
        return [Inner(started + " ".join(given.take("argumentlist", all=True)).split())]
    if program in _ENTERING:
        return [Inner([_ENTERING[program], *given.paths(*_PATH)], same_shell=True)]
    words = [] if "whatif" in given.named else _as_a_utility(program, given)
    # What is left of its operands is the text that it writes.
    written = ",".join(given.take("value", "inputobject", all=True))
    return [Inner(words, stdin=written)] if words else []


def _as_a_utility(program: str, given: _Given) -> list[str]:
    if program in _REMOVING:
        return ["rm", *given.flags(), *given.paths(*_PATH, all=True)]
    if program in _COPYING:
        if "destination" in given.named:
            files = given.paths(*_PATH, all=True) + given.paths("destination")
        else:
            files = list(map(_as_a_path, given.named.get("path", []) + given.operands))
        return [_COPYING[program], *given.flags(), *files]
    if program in ("rename-item", "ren", "rni"):
        old = given.paths(*_PATH)
        folder, slash, _ = "".join(old).rpartition("/")
        return ["mv", *old, *(folder + slash + name for name in given.paths("newname"))]
    if program in _WRITING:
        appends = program in ("add-content", "ac") or "append" in given.named
        return ["tee", *(["-a"] if appends else []), *given.paths(*_PATH)]
    if program in ("new-item", "ni"):
        path = "/".join(given.paths(*_PATH) + given.named.get("name", []))
        is_a_folder = "".join(given.named.get("itemtype", [])).lower().startswith("dir")
        return ["mkdir" if is_a_folder else "tee", path]
    if program in ("get-content", "gc"):
        return ["cat", *given.paths(*_PATH)]
    if program in ("invoke-webrequest", "iwr") and "outfile" in given.named:
        return ["curl", "-o", *given.paths("outfile")]
    return []


def _run_by_cmd(arguments: list[str]) -> list[Inner]:
    for number, word in enumerate(arguments):
        if word.lower().lstrip("/") in ("c", "k") and word.startswith("/"):  # Git Bash needs //c
            rest = arguments[number + 1 :]
            if len(rest) > 1:
                rest = [f'"{each}"' if " " in each else each for each in rest]
            return [Inner([], " ".join(rest), dialect=Dialect.CMD)]
    return []


def _run_by_powershell(program: str, arguments: list[str], stdin: str) -> list[Inner]:
    words = list(arguments)
    name = ""
    while words and words[0].startswith("-") and name not in _TAKE_THE_REST:
        name = _parameter(words.pop(0).lstrip("-"), first=_TAKE_THE_REST)
        if name in _WITH_A_VALUE and name not in _TAKE_THE_REST:
            del words[:1]
    script = " ".join(words)
    if name == "encodedcommand":
        with suppress(ValueError, IndexError):
            script = binascii.a2b_base64(words[0]).decode("utf-16-le")
    elif script in ("", "-"):
        script = stdin
    elif name == "file" or (program == "pwsh" and name != "command"):
        return [Inner(words)]  # a script in a file, which we do not read
    return [Inner([], script, dialect=Dialect.POWERSHELL)] if script else []


def _parameter(typed: str, first: tuple[str, ...] = ()) -> str:
    typed = typed.lower()
    if typed in _SHORT:
        return _SHORT[typed]
    known = (*first, *_SWITCHES, *_WITH_A_VALUE)
    return typed if typed in known else next((n for n in known if n.startswith(typed)), typed)


def _items(word: str, following: Iterator[str]) -> list[str]:
    """`a,b` and `a, b` are lists."""
    if "," not in word:
        return [word]  # which may be a pattern, or unknown
    while word.endswith(",") and (more := next(following, "")):
        word += more
    return list(filter(None, word.split(",")))


def _as_a_path(word: str) -> str:
    """These commands expand wildcards themselves, so quotes make no difference."""
    if type(word) is not str:
        return word
    path = word.replace("\\", "/")
    if "*" not in path and "?" not in path:
        return path
    pattern = Pattern(path)
    pattern.glob = path
    return pattern
