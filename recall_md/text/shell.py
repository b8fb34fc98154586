"""Which commands a line runs, in which folders, and whether it does no more. Nothing is run."""

from __future__ import annotations

from collections import ChainMap

from recall_md.text import shell_chain, shell_words, wrappers
from recall_md.text.shell_chain import NOTHING, Chain, Numbers
from recall_md.text.shell_paths import LONGEST_PATH, Printed, Unknown, path_from
from recall_md.text.shell_syntax import Link, Parser, Piece, Statement, Word
from recall_md.text.wrappers import Dialect
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.text.windows_syntax import Cmd, PowerShell

_MAX_DEPTH = 10  # of commands that other commands run
_DEEPEST_PUSHD = 50
_LONGEST_CHAIN = 200  # commands whose success is followed, as each carries all before it
# Loops, variables and scripts multiply a line. They are followed for this many characters.
_ALLOWANCE = 500_000
_COST_OF_A_STATEMENT = 100  # in characters, besides its own
_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")
_PASS_NO_FAILURE_ON = ("find", "trap", "watch")  # of what they run
_NOT_LITERAL = "*?[~{}"
_CONTROL_CHARACTERS = frozenset(map(chr, range(32))) - {"\t", "\n"}


class Command(NamedTuple):
    """One run of one program. `sudo make` is two, and so is `sh -c make`."""

    words: list[str]  # the program as it was typed, and its arguments
    folder: str | None = "."  # where it works; None if the line does not tell
    link: Link = Link.NONE  # how it is joined to `previous`
    previous: Command | None = None  # the last command of the statement before its own
    inputs: tuple[str, ...] = ()  # the files of its redirections
    outputs: tuple[str, ...] = ()
    appended: tuple[str, ...] = ()  # those of the outputs that keep what they had
    stdin: str = ""  # the text of its heredoc, or of an `echo` or `cat <<` that is piped into it
    fed_by: Command | None = None  # what lists the files that `{}` stands for among its words
    after: Numbers = NOTHING  # the commands that have succeeded if it runs

    @property
    def program(self) -> str:
        return wrappers.bare_name(self.words[0])

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]

    @property
    def piped_from(self) -> Command | None:
        return self.previous if self.link is Link.PIPE else None


class Line(NamedTuple):
    """What a command line does."""

    commands: list[Command]  # in the order in which they start
    plain: bool  # one command of literal words, with at most one quoted heredoc
    proven: Numbers = NOTHING  # the commands that have succeeded if the line has


def parse(
    line: str, folder: str = ".", repository: str | None = None, dialect: Dialect = Dialect.POSIX
) -> Line:
    """Read a line that starts in `folder`, which lies in the checkout `repository`."""
    trimmed = line.strip(" \t\n")
    parser = _parser(dialect, line if trimmed.endswith("\\") else trimmed)  # an escaped blank
    statements = parser.parse()
    walk = _Walk(repository, _ALLOWANCE + len(line))
    proven = walk.through(statements, _Shell(folder), Command([]))
    plain = parser.plain and _CONTROL_CHARACTERS.isdisjoint(line) and _is_literal(statements)
    return Line(walk.commands, plain, proven)


def invocations(line: str) -> list[list[str]]:
    """Each program that `line` runs, by its bare name, with its arguments."""
    return [[command.program, *command.arguments] for command in parse(line).commands]


def _parser(dialect: Dialect, line: str, depth: int = 0) -> Parser | PowerShell | Cmd:
    if dialect is Dialect.POSIX:
        return Parser(line, depth)
    from recall_md.text.windows_syntax import Cmd, PowerShell

    return Cmd(line, depth) if dialect is Dialect.CMD else PowerShell(line, depth)


def _is_literal(statements: list[Statement]) -> bool:
    if len(statements) != 1 or not statements[0].words or _assigned(statements[0].words[0]):
        return False
    for word in statements[0].words:
        for piece in word:
            if not piece.quoted and any(character in piece.text for character in _NOT_LITERAL):
                return False
    return True


def _assigned(word: Word) -> str:
    """The variable that `word` sets, if it is of the form `name=value`."""
    name, equals, _ = word[0].text.partition("=")
    return name if equals and not word[0].quoted and name.removesuffix("+").isidentifier() else ""


class _Shell:
    """What one shell keeps from one command to the next."""

    def __init__(self, folder: str | None) -> None:
        self.folder = folder
        self.last_folder: str | None = None
        self.pushed: list[str | None] = []
        self.variables: ChainMap[str, list[str] | None] = ChainMap({"HOME": ["~"]})
        self.options: set[str] = set()
        self.depth = 0

    def child(self) -> _Shell:
        child = _Shell(self.folder)
        child.last_folder, child.pushed = self.last_folder, self.pushed.copy()
        child.variables, child.depth = self.variables.new_child(), self.depth
        child.options = self.options
        return child

    def change_folder(self, program: str, arguments: list[str]) -> None:
        """Follow `cd`, `pushd` or `popd`, which is taken to succeed."""
        names = [word for word in arguments if word == "-" or not word.startswith("-")]
        if program == "popd" or (program == "pushd" and not names):
            if not self.pushed:
                return
            target = self.pushed.pop()
        elif names == ["-"]:
            target = self.last_folder
        else:
            target = path_from(self.folder, names[0] if names else "~")
        if program == "pushd":
            self.pushed = [*self.pushed[-_DEEPEST_PUSHD:], self.folder]
        self.last_folder, self.folder = self.folder, target


class _Walk:
    """Goes through statements as the shell would, taking every branch, and collects commands.

    `place` is a command without words, which has the link and the feeder of the next one.
    The methods that run something return the commands that have succeeded if it has.
    """

    def __init__(self, repository: str | None, allowance: int) -> None:
        self.repository = repository
        self.allowance = allowance
        self.commands: list[Command] = []
        self.printers: dict[str, Command] = {}  # the last command of each substitution, by its text

    def through(self, statements: list[Statement], shell: _Shell, place: Command) -> Numbers:
        chain = Chain(place.after)
        before = shell.folder  # where the last statement started
        last: Command | None = None
        for number, statement in enumerate(statements):
            if number:
                place = Command([], link=statement.link, previous=last, fed_by=place.fed_by)
            place = place._replace(after=chain.begin(statement.link, shell.options))
            count, after = len(self.commands), shell.folder
            # What follows `cd a ||` runs only if that failed. We go on as if it had not.
            is_fallback = statement.link is Link.OR and after != before
            if is_fallback:
                shell.folder = before
            before = shell.folder
            scope = shell.child() if statement.subshell else shell
            proven = self._statement(statement, scope, place)
            if is_fallback:
                shell.folder = after
            last = self.commands[-1] if len(self.commands) > count else None
            gives_up = bool(last and last.program == "exit" and last.arguments != ["0"])
            if len(self.commands) <= _LONGEST_CHAIN:
                chain.end(NOTHING if statement.hides_failure else proven, gives_up=gives_up)
        return chain.proven

    def _statement(self, statement: Statement, shell: _Shell, place: Command) -> Numbers:
        self.allowance -= _COST_OF_A_STATEMENT
        for substitution in statement.substitutions:
            count = len(self.commands)
            self.through([substitution], shell, place)
            if len(self.commands) > count:
                self.printers[substitution.typed] = self.commands[-1]
        command = Command(
            self._words(statement.words, shell),
            shell.folder,
            place.link,
            place.previous,
            fed_by=place.fed_by,
            after=place.after,
            inputs=tuple(self._expanded(statement.inputs, shell)),
            outputs=tuple(self._expanded(statement.outputs, shell)),
            appended=tuple(self._expanded(statement.appended, shell)),
            stdin=self._joined(statement.stdin, shell) or _text_piped_by(place.piped_from),
        )
        if command.words:
            return self._run(command, shell)
        if command.inputs or command.outputs:  # `> file` is short for `: > file`
            self.commands.append(command._replace(words=[":"]))

        if statement.loop_variable:
            self._loop(statement, shell, place)
        elif statement.body:
            return self.through(statement.body, shell, place)
        return NOTHING

    def _loop(self, statement: Statement, shell: _Shell, place: Command) -> None:
        values = self._expanded(statement.loop_values, shell)
        for number, value in enumerate(values or [Unknown("$@")]):
            if number and self.allowance < 0:
                break
            shell.variables[statement.loop_variable] = [value]
            self.through(statement.body, shell, place)

    def _words(self, words: list[Word], shell: _Shell) -> list[str]:
        """The program and its arguments. Assignments that stand alone are carried out."""
        first = 0
        while first < len(words) and _assigned(words[first]):
            first += 1
        if first < len(words) and words[first][0].text not in _DECLARATIONS:
            return self._expanded(words[first:], shell)
        expanded = self._expanded(words[first:], shell)
        for word in words:
            if name := _assigned(word):
                self._assign(name, word, shell)
        return expanded

    def _assign(self, name: str, word: Word, shell: _Shell) -> None:
        value = self._joined([Piece(word[0].text.partition("=")[2]), *word[1:]], shell)
        is_whole = not name.endswith("+") and len(value) <= LONGEST_PATH
        shell.variables[name.removesuffix("+")] = [value] if is_whole else None

    def _run(self, command: Command, shell: _Shell, depth: int = 0) -> Numbers:
        """Add `command`, and those that it runs in its turn."""
        program, arguments = command.program, command.arguments
        for name in wrappers.folders_entered(program, arguments):
            command = command._replace(folder=path_from(command.folder, name))
        proven = frozenset([len(self.commands)])
        self.commands.append(command)
        if program in ("cd", "pushd", "popd"):
            shell.change_folder(program, arguments)
        elif program == "set":
            shell.options = shell_chain.after_set(shell.options, arguments)
        elif program in ("read", "unset"):
            shell.variables.update(dict.fromkeys(arguments))
            if program == "read" and command.piped_from:
                for name in arguments:
                    shell.variables[name] = [_printed(f"${name}", command.piped_from)]
        if shell.depth + depth >= _MAX_DEPTH:
            return proven

        for inner in wrappers.run_by(program, arguments, command.stdin):
            place = command._replace(words=inner.words, inputs=(), outputs=())
            if inner.stdin:
                place = place._replace(stdin=inner.stdin)
            if inner.is_fed:
                place = place._replace(fed_by=command if program == "find" else command.piped_from)
            scope = shell if inner.same_shell else shell.child()
            if not inner.same_shell:
                scope.folder = command.folder
                scope.options = set()
            if inner.script:
                within = self._script(inner, scope, place._replace(words=[], stdin=""))
            else:
                within = self._run(place, scope, depth + 1) if inner.words else NOTHING
            if program not in _PASS_NO_FAILURE_ON:
                proven |= within
        return proven

    def _script(self, inner: wrappers.Inner, shell: _Shell, place: Command) -> Numbers:
        if self.allowance < 0 and shell.depth:
            return NOTHING
        self.allowance -= len(inner.script)
        if not inner.same_shell:
            shell.variables.update({str(n): [word] for n, word in enumerate(inner.words[:10])})
            shell.variables["@"] = inner.words[1:]
        shell.depth += 1
        # Nesting is counted across scripts, so that together they cannot exhaust the stack.
        statements = _parser(inner.dialect, inner.script, depth=3 * shell.depth).parse()
        proven = self.through(statements, shell, place)
        shell.depth -= 1
        return proven

    def _expanded(self, words: list[Word], shell: _Shell) -> list[str]:
        found: list[str] = []
        for word in words:
            texts = shell_words.expand(word, lambda typed: self._values(typed, shell))
            self.allowance -= sum(map(len, texts)) + 1
            found += texts
        return found

    def _joined(self, word: Word, shell: _Shell) -> str:
        if not word:
            return ""
        text = shell_words.joined(word, lambda typed: self._values(typed, shell))
        self.allowance -= len(text)
        return text

    def _values(self, expansion: str, shell: _Shell) -> list[str] | None:
        if self.allowance < 0:
            return None
        name = expansion.removeprefix("$").strip("{}")
        folders = {
            "PWD": shell.folder,
            "(pwd)": shell.folder,
            "`pwd`": shell.folder,
            "OLDPWD": shell.last_folder,
            "(git rev-parse --show-toplevel)": self.repository,
        }
        if folder := folders.get(name):
            return [folder]
        if expansion in self.printers:
            return [_printed(expansion, self.printers[expansion])]
        values = shell.variables.get(name)
        self.allowance -= sum(map(len, values or []))
        return values


def _printed(typed: str, by: Command) -> Printed:
    word = Printed(typed)
    word.by = by
    return word


def _text_piped_by(command: Command | None) -> str:
    """What a command writes into a pipe, where its words tell."""
    if command and command.program in ("echo", "printf", "write-output"):
        return " ".join(command.arguments)
    return command.stdin if command and command.words in (["cat"], ["cat", "-"]) else ""
