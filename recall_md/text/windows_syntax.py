"""The grammars of PowerShell and cmd, as far as it takes to find a line's commands.

Both give the statements of `shell_syntax`, and like it they read on past a mistake.
"""

from __future__ import annotations

import re

from recall_md.text.shell_syntax import Link, Piece, Statement, Word, as_text

_MAX_DEPTH = 30  # what is nested deeper is read as if it were not nested
_LINKS = {"&&": Link.AND, "||": Link.OR, "|": Link.PIPE}
_NOWHERE = ("$null", "nul")

_SINGLE, _DOUBLE = "'‘’‚‛", '"“”„'  # PowerShell takes typographic quotes for plain ones
# These have the names of POSIX utilities, but not their options.
_ALIASES = {"rm": "remove-item", "rmdir": "remove-item", "cp": "copy-item", "mv": "move-item"}
_ALIASES |= {"cd": "set-location", "tee": "tee-object"}
_BUILT_IN = {"cd": "chdir", "rmdir": "rd"}  # the same for cmd
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_VARIABLE = r"\$(?:\{[^{}]*+\}|(?:\w+:)?\w+|\?)"
_KEYWORDS = (
    r"(?i)(?:if|elseif|else|for|foreach|while|do|until|try|catch|finally|switch|return|param"
    r"|begin|process|end|trap|(?:function|filter)\s+[\w:-]+)(?=[\s({]|$)"
)
_IF_IT_WORKED = r"(?i)if\s*\(\s*(?:\$\?|\$LASTEXITCODE\s+-eq\s+0)\s*\)\s*\{"
_ASSIGNMENT = rf"(?:\[[\w.\[\]]+\])?(?P<name>{_VARIABLE})(?P<member>[\w.]*)\s*\+?=\s*"
# Nothing that cmd would act on, as a `.cmd` file may be what gets the arguments.
_HARMLESS = rf"[^{_SINGLE}{_DOUBLE}$`&|<>^%!\\\x00-\x1f]*+"
_PLAIN = rf"""(?:[\w-]+|& '[^{_SINGLE}]+')(?: +(?:[\w./:=-]+|'{_HARMLESS}'|"{_HARMLESS}"))*+"""


class _Reader:
    """What the two have in common: statements of words, joined by operators."""

    BLANKS: str
    SEPARATOR: str

    def __init__(self, line: str, depth: int = 0) -> None:
        self.line = line.replace("\r\n", "\n")
        self.position = 0
        self.depth = depth
        self.plain = False

    def parse(self) -> list[Statement]:
        return self._statements(closer="")

    def _statement(self) -> Statement:
        raise NotImplementedError

    def _word(self, owner: Statement) -> Word:
        raise NotImplementedError

    def _statements(self, closer: str) -> list[Statement]:
        found: list[Statement] = []
        link = Link.NONE
        while self._skip_blanks() and not (closer and self._match(re.escape(closer))):
            if separator := self._match(self.SEPARATOR):
                link = _LINKS.get(separator[0], link)  # a line may end in an operator
                continue
            start = self.position
            statement = self._statement()
            if self.position == start:  # a bracket that closes nothing
                self.position += 1
                continue
            if link is not Link.NONE:
                statement.link, link = link, Link.NONE
            found.append(statement)
        return found

    def _nested(self, closer: str) -> list[Statement]:
        if self.depth >= _MAX_DEPTH:
            return []
        self.depth += 1
        statements = self._statements(closer)
        self.depth -= 1
        return statements

    def _read_words(self, statement: Statement) -> None:
        while self._skip_blanks():
            if self._match(r"[\d*]?>&\d"):
                continue
            redirect = self._match(r"(?:[\d*]?(>>?)|<)[ \t]*")
            word = self._word(statement)
            if not redirect and not word:
                return
            if not redirect:
                statement.words.append(word)
            elif not redirect[1]:
                statement.inputs.append(word)
            elif as_text(word).lower() not in _NOWHERE:
                word = [_with_slashes(piece) for piece in word]
                statement.outputs.append(word)
                if redirect[1] == ">>":
                    statement.appended.append(word)

    def _skip_blanks(self) -> bool:
        self._match(self.BLANKS)
        return self.position < len(self.line)

    def _match(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.line, self.position)
        if match:
            self.position = match.end()
        return match


class PowerShell(_Reader):
    BLANKS = r"(?s)(?:[^\S\n]|`(?:\n|$)|<#.*?(?:#>|$)|#[^\n]*+)*+"
    SEPARATOR = r"&&|\|\||[|;\n]|&(?=[ \t]*+(?:[;\n]|$))"

    def parse(self) -> list[Statement]:
        self.plain = bool(re.fullmatch(_PLAIN, self.line))
        return super().parse()

    def _statement(self) -> Statement:
        if self._match(_IF_IT_WORKED):  # how `&&` was spelt before PowerShell 7
            return self._block(Link.AND)
        if self._match(r"(?:[&.]\s*)?\{"):
            return self._block(Link.NONE)
        statement = Statement()
        if self._match(_KEYWORDS):
            return statement  # its condition and its block are read as statements of their own

        assignment = self._match(_ASSIGNMENT)
        is_called = self._match(r"&|\.(?=\s)")
        is_a_value = not is_called and self.line.startswith(
            (*_SINGLE, *_DOUBLE, *"$([@"), self.position
        )
        if self._match(r"\("):
            return Statement(self._nested(")"))
        self._read_words(statement)
        if is_a_value and assignment and len(statement.words) == 1 and not assignment["member"]:
            statement.words[0].insert(0, Piece(f"{_name(assignment['name'])}="))
        elif is_a_value:  # which is printed, or piped on
            statement.words.insert(0, [Piece("echo")])
        elif statement.words and (name := _ALIASES.get(as_text(statement.words[0]).lower())):
            statement.words[0] = [Piece(name)]
        return statement

    def _block(self, link: Link) -> Statement:
        statement = Statement(self._nested("}"))
        statement.link = link
        statement.hides_failure = True
        return statement

    def _word(self, owner: Statement) -> Word:
        if here := self._match(rf"(?s)@([{_SINGLE}{_DOUBLE}])[ \t]*\n(.*?)(?:\n\1@|$)"):
            return [Piece(here[2], quoted=True)]
        word: Word = []
        while True:
            if bare := self._match(rf"[^\s;&|(){{}}<>$`{_SINGLE}{_DOUBLE}]+"):
                word.append(_with_slashes(Piece(bare[0])))
            elif quote := self._match(
                rf"[{_SINGLE}]((?:[^{_SINGLE}]|[{_SINGLE}]{{2}})*+)[{_SINGLE}]?"
            ):
                word.append(Piece(re.sub(rf"[{_SINGLE}]([{_SINGLE}])", r"\1", quote[1]), True))
            elif self._match(f"[{_DOUBLE}]"):
                word += self._double_quoted(owner)
            elif piece := self._escaped_or_expanded(owner) or self._bracketed(owner):
                word.append(piece)
            else:
                return word

    def _double_quoted(self, owner: Statement) -> Word:
        word = [Piece("", quoted=True)]
        while True:
            if text := self._match(f"[^{_DOUBLE}$`]+|[{_DOUBLE}]([{_DOUBLE}])"):
                word.append(Piece(text[1] or text[0], quoted=True))
            elif piece := self._escaped_or_expanded(owner):
                word.append(piece)
            else:
                self._match(f"[{_DOUBLE}]")
                return word

    def _escaped_or_expanded(self, owner: Statement) -> Piece | None:
        if escaped := self._match(r"(?s)`(.?)"):
            return Piece(_ESCAPES.get(escaped[1], escaped[1]), quoted=True)
        if variable := self._match(_VARIABLE):
            return Piece(f"${_name(variable[0])}", quoted=True, expands=True)  # it is never split
        if self._match(r"\$"):
            is_a_subexpression = self.line.startswith("(", self.position)
            return self._bracketed(owner) if is_a_subexpression else Piece("$", quoted=True)
        return None

    def _bracketed(self, owner: Statement) -> Piece | None:
        """A value that commands give, or a block that the command may run."""
        start = self.position
        opener = self._match(r"[({]")
        if not opener:
            return None
        inner = Statement(self._nested(")" if opener[0] == "(" else "}"))
        inner.typed = self.line[start : self.position]
        owner.substitutions.append(inner)
        return Piece(inner.typed, quoted=True, expands=True)


class Cmd(_Reader):
    BLANKS = r"(?i)(?:[^\S\n]|\^\n|(?<![^\n&])[ \t@]*+(?:rem\b|::)[^\n]*+)*+"
    SEPARATOR = r"&&|\|\||[&|\n@]"

    def _statement(self) -> Statement:
        if self._match(r"\("):
            return Statement(self._nested(")"))
        statement = Statement()
        self._read_words(statement)
        if statement.words and (name := _BUILT_IN.get(as_text(statement.words[0]).lower())):
            statement.words[0] = [Piece(name)]
        return statement

    def _word(self, owner: Statement) -> Word:
        word: Word = []
        while found := self._match(r'([^\s&|<>()^"]+|\()|"([^"\n]*+)"?|\^(.?)'):
            is_bare = found[1] is not None
            word.append(Piece(found[1] or found[2] or found[3] or "", quoted=not is_bare))
        return list(map(_with_slashes, word))


def _name(variable: str) -> str:
    """As the POSIX shell would know it. PowerShell minds no case."""
    name = variable.strip("${}").lower()
    if name in ("home", "env:home", "env:userprofile"):
        return "HOME"
    return "PWD" if name == "pwd" else name.replace(":", "_")


def _with_slashes(piece: Piece) -> Piece:
    """A backslash escapes nothing here. It parts folders, as a slash does."""
    return piece._replace(text=piece.text.replace("\\", "/"))
