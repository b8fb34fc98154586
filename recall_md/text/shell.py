"""Enough of the shell's grammar to say which commands a line runs, and whether it does no more.

shlex knows nothing of operators, substitution or heredocs, and a full parser is too slow to
import on every tool call. Whatever this one does not understand makes a line "not plain".
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from recall_md.text import wrappers

# The name of the group that matches is the token's kind.
_TOKEN = r"""(?xs)
    (?P<space>[ \t]+)
  | (?P<continuation>\\\n)
  | (?P<heredoc><<(?!<)-?[ \t]*)
  | (?P<redirect>\d{0,2}(?:<<<|>>|>&|<&|>\||[<>](?!\())|&>>?)
  | (?P<operator>[;&|\n(){}`]|[$<>]\()
  | '(?P<single_quoted>[^']*+)'
  | "(?P<double_quoted>(?:[^"\\]++|\\.)*+)"
  | \\(?P<escaped>.)
  | (?P<bare>[^ \t\n;&|(){}`<>'"\\$]+|\$\{[^{}\n]{0,200}\}|.)
"""
_CONTROL_CHARACTER = r"[\x00-\x08\x0b-\x1f]"
_NOT_LITERAL = r"""[$*?\[~'"\\]"""  # in a bare word: an expansion, or a quote left open
_ESCAPE_IN_DOUBLE_QUOTES = r'\\(?P<kept>[$`"\\])|\\\n'
_SUBSTITUTION = r"\$\((?P<in_parentheses>[^)]*)|`(?P<in_backticks>[^`]*)`?"
_MAX_DEPTH = 5  # of command lines inside command lines


class Line(NamedTuple):
    """What a command line does."""

    commands: list[list[str]]  # the words of each simple command
    plain: bool  # one command of literal words, with at most one quoted heredoc
    stdin: str  # the text of its heredoc
    outputs: list[str]  # the files that it redirects into


def parse(line: str, depth: int = 0) -> Line:
    """Split a command line without running any of it."""
    return _Parser(line.strip(" \t\n"), depth).parse()


def invocations(line: str, depth: int = 0) -> list[list[str]]:
    """Each program that `line` runs, with its arguments, seen through `sudo` and `sh -c`."""
    found = []
    for command in parse(line, depth).commands:
        for call in wrappers.unwrap(command):
            found.append(call)
            script = wrappers.script_of(call)
            if script and depth < _MAX_DEPTH:
                found += invocations(script, depth + 1)
    return found


class _Heredoc:
    """One that a `<<` has announced. Its body starts on the next line."""

    def __init__(self, delimiter: str, quoted: bool) -> None:
        self.delimiter = delimiter
        self.quoted = quoted  # if so, the shell expands nothing in the body


class _Parser:
    """One pass over a line, token by token."""

    def __init__(self, line: str, depth: int) -> None:
        self.line = line
        self.depth = depth
        self.position = 0

        # What has been found so far.
        self.commands: list[list[str]] = [[]]
        self.substituted: list[list[str]] = []  # commands inside double quotes and heredocs
        self.outputs: list[str] = []
        self.stdin = ""
        self.plain = not re.search(_CONTROL_CHARACTER, line)
        self.open_heredocs: list[_Heredoc] = []

        # The word being read. The punctuation before it decides its role.
        self.pieces: list[str] = []
        self.quoted = False
        self.role: Literal["argument", "input", "output", "delimiter"] = "argument"

    def parse(self) -> Line:
        pattern = re.compile(_TOKEN)
        while token := pattern.match(self.line, self.position):
            self.position = token.end()
            kind = token.lastgroup or ""
            self._take(kind, token[kind])
        self._end_word()

        commands = [words for words in self.commands if words] + self.substituted
        finished = not self.open_heredocs and self.role == "argument"
        plain = self.plain and finished and len(commands) == 1
        return Line(commands, plain, self.stdin, self.outputs)

    def _take(self, kind: str, text: str) -> None:
        match kind:
            case "bare":
                self._take_bare(text)
            case "space":
                self._end_word()
            case "single_quoted" | "escaped":
                self._take_quoted(text)
            case "double_quoted":
                self._note_expansions(text)
                self._take_quoted(re.sub(_ESCAPE_IN_DOUBLE_QUOTES, r"\g<kept>", text))
            case "operator":
                self._take_operator(text)
            case "redirect":
                self._take_redirect(text)
            case "heredoc":
                self._take_heredoc()
            case "continuation":
                pass  # the word goes on in the next line

    def _take_bare(self, text: str) -> None:
        if text.startswith("#") and not self.pieces:  # a comment
            self.plain = False
            self._read_rest_of_line()
            return
        if re.search(_NOT_LITERAL, text):
            self.plain = False
        self.pieces.append(text)

    def _take_quoted(self, text: str) -> None:
        self.pieces.append(text)
        self.quoted = True

    def _take_redirect(self, text: str) -> None:
        self._end_word()
        self.plain = False
        self.role = "output" if text.endswith((">", "|")) else "input"

    def _take_heredoc(self) -> None:
        self._end_word()
        if self.open_heredocs:
            self.plain = False
        self.role = "delimiter"

    def _take_operator(self, text: str) -> None:
        """End the command. Only the line break before a closing heredoc leaves the line plain."""
        self._end_word()
        self.commands.append([])
        if text != "\n" or not self.open_heredocs:
            self.plain = False
            return
        for heredoc in self.open_heredocs:
            self._read_heredoc(heredoc)
        self.open_heredocs = []
        if not self._at_end():
            self.plain = False

    def _end_word(self) -> None:
        if not self.pieces:
            return
        word = "".join(self.pieces)
        if self.role == "argument":
            self.commands[-1].append(word)
        elif self.role == "output":
            self.outputs.append(word)
        elif self.role == "delimiter":
            self.open_heredocs.append(_Heredoc(word, self.quoted))
        self.pieces = []
        self.quoted = False
        self.role = "argument"

    def _read_heredoc(self, heredoc: _Heredoc) -> None:
        self.stdin = "\n".join(self._read_lines_until(heredoc.delimiter))
        if not heredoc.quoted:
            self.plain = False
            self._note_expansions(self.stdin)

    def _read_lines_until(self, delimiter: str) -> list[str]:
        lines: list[str] = []
        while not self._at_end():
            text = self._read_rest_of_line()
            self.position += 1  # past the line break
            if text.lstrip("\t") == delimiter:
                return lines
            lines.append(text)
        self.plain = False  # the delimiter never came
        return lines

    def _note_expansions(self, text: str) -> None:
        """Take note of what the shell would expand in double quotes or an unquoted heredoc."""
        unescaped = re.sub(r"(?s)\\.", "", text)
        if "$" not in unescaped and "`" not in unescaped:
            return
        self.plain = False
        if self.depth >= _MAX_DEPTH:
            return
        for match in re.finditer(_SUBSTITUTION, unescaped):
            inner = match["in_parentheses"] or match["in_backticks"] or ""
            self.substituted += parse(inner, self.depth + 1).commands

    def _read_rest_of_line(self) -> str:
        """Move up to the next line break, and return what was passed."""
        start = self.position
        end = self.line.find("\n", start)
        self.position = end if end >= 0 else len(self.line)
        return self.line[start : self.position]

    def _at_end(self) -> bool:
        return self.position >= len(self.line)
