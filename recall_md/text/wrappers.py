"""Programs that run other programs: `sudo -u app uv run pytest` runs pytest."""

from enum import Enum, auto

from recall_md.text import options
from recall_md.typed import NamedTuple

FED = "{}"  # stands for the names that `find` or `xargs` puts among a command's words

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_PROGRAM_SUFFIXES = ("exe", "cmd", "bat", "ps1")
OF_WINDOWS = frozenset(
    """
    ac add-content chdir clear-content cmd copy copy-item cpi del erase gc get-content iex
    invoke-expression invoke-webrequest iwr mi move move-item new-item ni out-file pop-location
    powershell push-location pwsh rd remove-item ren rename-item ri rni saps set-content
    set-location sl start start-process tee-object xcopy
    """.split()
)
_RUN = (
    "--directory= --project= --with= --python|-p= --extra= --group= --package= --spec= --env-file="
)
# Those that run the rest of their line, with their options, written as in `options`.
_WRAPPERS = {
    **dict.fromkeys(("builtin", "busybox", "call", "command", "corepack", "nohup", "setsid"), ""),
    **dict.fromkeys(("uv run", "poetry run", "pipx run", "pipenv run", "pdm run"), _RUN),
    **dict.fromkeys(("npx", "bunx", "npm exec", "pnpm dlx", "yarn dlx"), "--package|-p="),
    **dict.fromkeys(("pnpm exec", "yarn exec", "bundle exec"), ""),
    "doas": "-u=",
    "env": "--unset|-u= --chdir|-C=",
    "exec": "-a=",
    "nice": "--adjustment|-n=",
    "stdbuf": "-i= -o= -e=",
    "sudo": "--user|-u= --group|-g= --chdir|-D= --prompt|-p=",
    "time": "--format|-f= --output|-o=",
    "timeout": "--signal|-s= --kill-after|-k=",
    "uvx": "--from= --with= --python|-p=",
    "watch": "--interval|-n=",
    "wsl": "--distribution|-d= --user|-u= --cd=",
    "xargs": "-I|-J= --replace|-i=? --max-args|-n= --max-procs|-P= --delimiter|-d= -L= -s= -a= -E=",
}


class Dialect(Enum):
    POSIX = auto()
    POWERSHELL = auto()
    CMD = auto()


class Inner(NamedTuple):
    """What a program runs in its turn: a command, or a script with its `$0`, `$1` and so on."""

    words: list[str]
    script: str = ""
    same_shell: bool = False  # if so, a `cd` in it lasts
    is_fed: bool = False  # whether `FED` stands for files
    dialect: Dialect = Dialect.POSIX  # of the script
    stdin: str = ""  # in place of what its wrapper was given


def bare_name(program: str) -> str:
    """In lower case, as Windows and macOS find a program by either."""
    name = program.replace("\\", "/").rpartition("/")[2].lower()
    stem, _, suffix = name.rpartition(".")
    return stem if stem and suffix in _PROGRAM_SUFFIXES else name


def run_by(program: str, arguments: list[str], stdin: str) -> list[Inner]:
    """What `program` runs; nothing if it is no wrapper."""
    if program in _SHELLS:
        return _run_by_a_shell(arguments, stdin)
    if program in OF_WINDOWS:
        from recall_md.text import windows_commands

        return windows_commands.run_by(program, arguments, stdin)
    if program == "eval":
        return [Inner([], " ".join(arguments), same_shell=True)]
    if program == "trap":
        return [Inner([], arguments[0])] if len(arguments) > 1 else []
    if program == "find":
        return _run_by_find(arguments)
    if program.startswith("python"):
        return _run_by_python(arguments)
    wrapper, given, words = _unwrapped(program, arguments)
    match wrapper:
        case "":
            return []
        case "command" if "-v" in given or "-V" in given:  # this only looks the program up
            return []
        case "timeout":
            return [Inner(words[1:])]
        case "watch":
            return [Inner([], " ".join(words))]
        case "xargs":
            return [Inner(_with_its_input(words, given), is_fed=True)]
    while words and words[0].partition("=")[0].isidentifier() and "=" in words[0]:
        words.pop(0)
    return [Inner(words, same_shell=wrapper in ("builtin", "command", "time"))]


def folders_entered(program: str, arguments: list[str]) -> list[str]:
    """The folders that a program is told to enter before it starts, each from the one before."""
    if program == "git":
        given, _ = options.leading(options.OF_GIT, arguments)
        return given.get("-C", [])
    _, given, _ = _unwrapped(program, arguments)
    return given.get("--chdir") or given.get("--directory", [])


def _unwrapped(program: str, arguments: list[str]) -> tuple[str, options.Given, list[str]]:
    """The wrapper's name, its own options, and the words after them."""
    if arguments and f"{program} {arguments[0]}" in _WRAPPERS:
        program, arguments = f"{program} {arguments[0]}", arguments[1:]
    if program not in _WRAPPERS:
        return "", {}, []
    return program, *options.leading(_WRAPPERS[program], arguments)


def _run_by_a_shell(arguments: list[str], stdin: str) -> list[Inner]:
    given, words = options.leading("-o|-O= --rcfile=", arguments)
    if "-n" in given:  # this only checks the syntax
        return []
    if "-c" in given:
        return [Inner(words[1:], words[0])] if words and words[0] else []
    if words and "-s" not in given and words != ["-"]:
        return [Inner(words)]  # a script in a file, which we do not read
    return [Inner(["sh", *words], stdin)] if stdin else []


def _run_by_python(arguments: list[str]) -> list[Inner]:
    given, words = options.leading("-m= -c= -W= -X=", arguments, last=("-m", "-c"))
    return [Inner(given["-m"] + words)] if given.get("-m") else []


def _run_by_find(arguments: list[str]) -> list[Inner]:
    _, terms = options.of_find(arguments)
    return [Inner(values, is_fed=True) for name, *values in terms if name in options.FIND_RUNS]


def _with_its_input(words: list[str], given: options.Given) -> list[str]:
    """The command of `xargs`, with `FED` where the names go."""
    if not words:
        return []
    if "-I" not in given and "--replace" not in given:
        return [*words, FED]
    [mark, *_] = given.get("-I") or given.get("--replace") or [FED]
    return [word.replace(mark, FED) if mark and mark in word else word for word in words]
