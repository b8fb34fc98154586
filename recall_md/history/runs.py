"""Which of a session's commands were work, and which failures a later command has settled."""

from __future__ import annotations

import re
from functools import lru_cache

# Programs that look around or tidy up. That one of them fails leaves nothing open.
_INCIDENTAL = frozenset(
    """
    : [ [[ ack ag awk basename bat cat cd chmod cmp column command cp cut date df diff dirname du
    echo egrep env exit export false fd fgrep file find gh git glab grep head hostname id jq kill
    less ln locate ls lsof mkdir more mv netstat nl od open pgrep pkill popd printenv printf ps
    pushd pwd read readlink realpath recall rg rm rmdir sed set sleep sort source . ss stat strings
    tail tee test touch tr tree true type uname uniq unset wait wc whereis which whoami xxd yq

    cls copy del dir findstr gc gci gcm gi gl measure select sl sls where
    copy-item foreach-object join-path move-item new-item pop-location push-location remove-item
    resolve-path set-location sort-object split-path start-sleep stop-process where-object
    """.split()
)
_POWERSHELL_LOOKS = (
    *("get-", "select-", "test-", "format-", "measure-", "compare-"),
    *("write-", "out-", "convertfrom-", "convertto-", "$"),
)
_ASKING_ABOUT_IT = frozenset(("--help", "--version", "help", "version"))
_QUERIES = frozenset(("ls", "list", "show", "view", "info", "ps", "logs", "status", "get", "why"))
_FILTERS = ("grep", "egrep", "rg", "findstr")
_CHECKING = r"test|spec|check|lint|build|compile|\b(?:ci|tsc|mypy|ruff|vet|clippy|make|tox|jest)\b"
_TASK_RUNNERS = ("make", "just", "mise", "task", "tox", "nox", "rake")

_NO_SUCH_PROGRAM = r"(?i)\bexit(?:ed with)? code:? 12[67]\b|command not found|is not recognized as"
_MISTYPED = (
    r"(?im)^.{0,60}(?:(?:unknown|unrecognized|invalid|no such) (?:sub)?"
    r"(?:command|option|flag|argument|choice)|missing script|no rule to make target [^,\n]*$"
    r"|\bcd:.*no such file|\bcd: .*can't cd|file or directory not found)"
)

Step = tuple[str, ...]  # a program, and those of its arguments that are no options


@lru_cache(64)
def steps(line: str) -> tuple[Step, ...]:
    """The work in a command line; none if it only looks around or tidies up."""
    if _plainly_has_no_work(line):
        return ()
    from recall_md.text import shell, wrappers

    found = []
    for command in shell.parse(line).commands:
        program, arguments = command.program, command.arguments
        operands = [word for word in arguments if not word.startswith("-")]
        if program in _INCIDENTAL or program.startswith(_POWERSHELL_LOOKS):
            continue
        if not _ASKING_ABOUT_IT.isdisjoint(arguments[:3]) or not _QUERIES.isdisjoint(operands[:1]):
            continue
        only_shapes_output = command.piped_from and program.startswith(("python", "node", "perl"))
        if not only_shapes_output and not wrappers.run_by(program, arguments, command.stdin):
            found.append((program, *operands))
    return tuple(found)


def is_a_real_failure(line: str, error: str) -> bool:
    """Whether the work itself failed, and not its spelling or a search in its output."""
    from recall_md.text import shell

    commands = shell.parse(line).commands
    if not commands or (commands[-1].piped_from and commands[-1].program in _FILTERS):
        return False
    if re.search(_NO_SUCH_PROGRAM, error):
        # `npm test` may lack its test runner, and then the tests do fail.
        missing = re.search(r"([\w.-]+): (?:command )?not found(?!:)", error)
        return bool(missing and missing[1] not in line)
    module = re.search(r"No module named '?([\w.]+)", error)
    if module and f" -m {module[1]} " in f"{line} ":
        return False
    return not (re.search(_MISTYPED, error) and not re.search(r"\bFAIL|\d+ failed", error))


def without_filters(line: str) -> str:
    return line.partition(" | ")[0].removesuffix(" 2>&1")


def is_a_check(line: str) -> bool:
    """Whether it runs tests, a linter or a build."""
    return any(map(_checks, steps(line)))


def still_failing(failed: str, passed: tuple[Step, ...]) -> bool:
    """Whether the line `failed` is unsettled, though these steps have since passed."""
    work = steps(failed)
    checks = tuple(filter(_checks, work))
    # Of `fmt && test` we do not know which failed, but the last check has the last word.
    deciding = (checks or work)[-1:]
    return not any(_covers(later, step) for later in passed for step in deciding)


def _plainly_has_no_work(line: str) -> bool:
    """Most lines have none, and this is many times faster than parsing them."""
    parts = re.split(r"&&|\|\|?|;|\n", line)
    return "$(" not in line and all(part.strip().partition(" ")[0] in _INCIDENTAL for part in parts)


def _checks(step: Step) -> bool:
    return bool(re.search(_CHECKING, " ".join(step[:3])))


def _covers(later: Step, failed: Step) -> bool:
    """Whether `later` is the same run, or a wider one."""
    if later[0] in _TASK_RUNNERS and later[0] != failed[0]:  # `make test` after `go test ./cart`
        return "test" in " ".join(later[1:3]) and "test" in " ".join(failed[:3])
    if later[0] != failed[0]:
        return False
    wide = [_stem(word) for word in later[1:] if word != "run"]
    narrow = [_stem(word) for word in failed[1:] if word != "run"]
    if wide[:2] == narrow[:2]:
        return True
    if len(wide) > len(narrow):
        return not any(wide[len(narrow) :])
    return all(part.startswith(whole) for whole, part in zip(wide, narrow, strict=False))


def _stem(operand: str) -> str:
    """`./cart/...` and `cart/` are `cart`, and `.` is nothing."""
    return operand.removeprefix("./").rstrip("./")
