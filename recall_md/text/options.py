"""A program's arguments as it reads them: `rm -rf` has two options, and `find -delete` has one.

A program's options are written here as `--force|-f --output|-o= --backup=?`: the spellings of one
option, then `=` if it takes a value, or `=?` if it takes one only in the same word. An option that
has one spelling and no value need not be listed.
"""

from collections import deque
from functools import cache

from recall_md.typed import NamedTuple

Given = dict[str, list[str]]  # options, by their first spelling, with their values

OF_GIT = "-C= -c= --git-dir= --work-tree= --namespace="  # before its subcommand
FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")

_TARGET = "--target-directory|-t= --no-target-directory|-T --suffix|-S= --force|-f"
_SEARCH = "--regexp|-e= --file|-f= --max-count|-m= -A= -B= -C="
_DRY_RUN = "--dry-run|-n --force|-f"
# Programs whose options we know, and which have no subcommands but those named here.
_KNOWN = {
    **dict.fromkeys(("rmdir", "unlink", "tee", "sponge", "cat", "ls", "echo", "trash"), ""),
    **dict.fromkeys(("chmod", "chown", "chgrp"), "--recursive|-R --reference="),
    **dict.fromkeys(("awk", "gawk"), "--include|-i= --file|-f= -v= -F="),
    **dict.fromkeys(
        ("gzip", "gunzip", "bzip2", "xz"), "--stdout|-c --keep|-k --list|-l --test|-t --suffix|-S="
    ),
    "cp": f"{_TARGET} --recursive|-r|-R --archive|-a",
    "grep": f"{_SEARCH} --recursive|-r|-R --include= --exclude= --exclude-dir=",
    "install": f"{_TARGET} --mode|-m= --owner|-o= --group|-g= --directory|-d",
    "ln": f"{_TARGET} --symbolic|-s",
    "mv": _TARGET,
    "patch": "--input|-i= --output|-o= --strip|-p= --directory|-d=",
    "perl": "-e|-E= -i=? -M|-m=? -I= -F=?",
    "rg": f"{_SEARCH} --glob|-g= --type|-t=",
    "rm": "--recursive|-r|-R --force|-f",
    "rsync": "--dry-run|-n --recursive|-r --rsh|-e= --exclude= --include= --filter|-f=",
    "ruby": "-e= -i=? -r= -I=",
    "sed": "--in-place|-i|-I=? --expression|-e= --file|-f=",
    "shred": "--iterations|-n= --size|-s=",
    "sort": "--output|-o= --key|-k= --field-separator|-t=",
    "touch": "--reference|-r= --date|-d= -t=",
    "truncate": "--size|-s= --reference|-r=",
    "unzip": "-d=",
    "git add": f"{_DRY_RUN} --all|-A --update|-u",
    "git branch": "--delete|-d --force|-f --move|-m",
    "git checkout": "--force|-f -b= -B= --orphan= --track|-t --detach|-d --patch|-p",
    "git clean": f"{_DRY_RUN} --exclude|-e=",
    "git commit": "--message|-m= --file|-F= --no-verify|-n --all|-a -C= -c= --author= -S=? -u=?",
    "git mv": _DRY_RUN,
    "git push": f"{_DRY_RUN} --delete|-d --set-upstream|-u --push-option|-o= --repo=",
    "git reset": "",
    "git restore": "--source|-s= --staged|-S --worktree|-W",
    "git rm": _DRY_RUN,
    "git stash": "--message|-m= --include-untracked|-u",
    "git switch": "--create|-c= --force-create|-C= --orphan= --track|-t --detach|-d --force|-f",
    "git worktree": "-b= -B= --detach|-d --force|-f --reason=",
}
# Programs that run letters together, of whose options we know only some.
_PARTLY_KNOWN = {
    **dict.fromkeys(("git", "docker", "podman", "ps", "netstat", "ss", "pip", "pytest"), ""),
    "curl": "--output|-o= --request|-X= --header|-H= --data|-d= --user|-u= --insecure|-k",
    "kubectl": "--namespace|-n= --output|-o= --filename|-f= --selector|-l=",
    "make": "--jobs|-j=? --directory|-C= --file|-f=",
    "mysql": "--password|-p=? --user|-u= --host|-h= --execute|-e=",
    "tar": "--extract|-x --create|-c --file|-f= --directory|-C=",
    "wget": "--output-document|-O=",
}
# Programs for which one dash starts a whole word, however short.
_OF_WORDS = (
    "java javac go gofmt terraform tofu ffmpeg openssl gcc g++ clang clang++ swift xcodebuild "
    "pwsh powershell sqlite3"
).split()
# In `find`, these stand alone. All else that starts with a dash takes a value.
_FIND_FLAGS = (
    "-a -and -o -or -not -d -depth -daystart -delete -empty -executable -false -follow -ls -mount "
    "-nogroup -noleaf -nouser -print -print0 -prune -quit -readable -true -writable -xdev"
).split()


class Argument(NamedTuple):
    """An option, with its value or without, or an operand."""

    option: str = ""
    word: str | None = None
    doubtful: bool = False  # whether `word` may as well be an operand that follows `option`


class _Option(NamedTuple):
    name: str
    takes_a_value: bool = False
    takes_next_word: bool = False


class Reading:
    """The arguments of one command."""

    def __init__(self, program: str, words: list[str]) -> None:
        self.has_subcommands = program not in _KNOWN and program != "find"
        self.arguments = _read(program, words)
        self.given = _given(self.arguments)

    @property
    def operands(self) -> list[str]:
        """They include the words that may be an option's value."""
        found = []
        for option, word, doubtful in self.arguments:
            if word is not None and (doubtful or not option):
                found.append(word)
        return found

    def has(self, *options: str) -> bool:
        return any(option in self.given for option in options)


def leading(known: str, words: list[str], last: tuple[str, ...] = ()) -> tuple[Given, list[str]]:
    """The options before the first operand, or up to one of `last`, and the words after them."""
    arguments, rest = _leading(known, words, last)
    return _given(arguments), rest


def of_find(words: list[str]) -> tuple[list[str], list[list[str]]]:
    """Where `find` starts, and each term of its expression with its values."""
    rest = deque(words)
    terms, starts = [], []
    while rest and rest[0] in ("-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x"):
        terms.append([rest.popleft()])
    while rest and not rest[0].startswith("-") and rest[0] not in ("(", "!"):
        starts.append(rest.popleft())
    while rest:
        term = [rest.popleft()]
        if term[0] in FIND_RUNS:
            while rest and (word := rest.popleft()) != ";" and [term[-1], word] != ["{}", "+"]:
                term.append(word)
        elif rest and term[0].startswith("-") and term[0] not in _FIND_FLAGS:
            term.append(rest.popleft())
        terms.append(term)
    return starts, terms


def _read(program: str, words: list[str]) -> list[Argument]:
    if program == "find":
        starts, terms = of_find(words)
        found = [Argument(word=start) for start in starts]
        for name, *values in terms:
            found += [Argument(name, value) for value in values] or [Argument(name)]
        return found

    found = []
    if program == "git":
        found, words = _leading(OF_GIT, words, ())
        if words:
            found.append(Argument(word=words[0]))
            program = f"git {words[0]}" if f"git {words[0]}" in _KNOWN else "git"
            words = words[1:]
    rest = deque(words)
    while rest:
        word = rest.popleft()
        if word == "--":
            return [*found, Argument("--"), *(Argument(word=operand) for operand in rest)]
        if not _is_an_option(word):
            found.append(Argument(word=word))
            continue
        found += _options_in(program, word, rest)
        may_take_a_value = program not in _KNOWN and found[-1].word is None
        if may_take_a_value and rest and not _is_an_option(rest[0]):
            found[-1] = Argument(found[-1].option, rest.popleft(), doubtful=True)
    return found


def _leading(
    known: str, words: list[str], last: tuple[str, ...]
) -> tuple[list[Argument], list[str]]:
    found: list[Argument] = []
    rest = deque(words)
    while rest and _is_an_option(rest[0]):
        found += _as_getopt(known, rest.popleft(), rest)
        if found[-1].option in ("--", *last):
            break
    return found, list(rest)


def _options_in(program: str, word: str, rest: deque[str]) -> list[Argument]:
    known = _KNOWN.get(program, _PARTLY_KNOWN.get(program))
    if known is not None:
        return _as_getopt(known, word, rest)
    name, equals, value = word.partition("=")
    if program in _OF_WORDS:
        return [Argument("-" + name.lstrip("-"), value if equals else None)]
    if equals or word.startswith("--"):
        return [Argument(name, value if equals else None)]
    if word[1].isalpha() and word[2:] and not word[2].isalpha():  # `-j4`, `-I/usr/include`
        return [Argument(word[:2], word[2:])]
    return _as_getopt("", word, rest) if _looks_like_letters(word[1:]) else [Argument(word)]


def _looks_like_letters(name: str) -> bool:
    """For a program that we do not know: `-rf` and `-avzP` are letters, and `-force` is a word."""
    return name.isalpha() and (len(name) <= 3 or not set(name[1:]) & set("aeiou"))


def _as_getopt(known: str, word: str, rest: deque[str]) -> list[Argument]:
    """The options in `word`. The last may take its value from `rest`."""
    if word.startswith("--") or word[1:].isdigit():
        name, equals, value = word.partition("=")
        option = _table(known).get(name, _Option(name))
        return [_with_value(option, value if equals else None, rest)]
    found: list[Argument] = []
    for end, letter in enumerate(word[1:], 2):
        option = _table(known).get(f"-{letter}", _Option(f"-{letter}"))
        if option.takes_a_value:
            return [*found, _with_value(option, word[end:] or None, rest)]
        found.append(Argument(option.name))
    return found


def _with_value(option: _Option, attached: str | None, rest: deque[str]) -> Argument:
    if attached is None and option.takes_next_word and rest:
        return Argument(option.name, rest.popleft())
    return Argument(option.name, attached)


@cache
def _table(known: str) -> dict[str, _Option]:
    table = {}
    for text in known.split():
        spellings = text.rstrip("=?").split("|")
        option = _Option(spellings[0], "=" in text, text.endswith("="))
        table.update(dict.fromkeys(spellings, option))
    return table


def _given(arguments: list[Argument]) -> Given:
    given: Given = {}
    for option, word, _ in arguments:
        if option:
            given.setdefault(option, []).extend([] if word is None else [word])
    return given


def _is_an_option(word: str) -> bool:
    return word.startswith("-") and word != "-"
