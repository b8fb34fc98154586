"""Enough of the shell's grammar to say which commands a line runs, and whether it does no more.

shlex knows nothing of operators, substitution or heredocs, and a full parser is too slow to
import on every tool call. Whatever this one does not understand makes a line "not plain".
"""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = r"""(?xs)
    (?P<space>[ \t]+|\\\n)
  | (?P<heredoc><<(?!<)-?[ \t]*)
  | (?P<redirect>\d{0,2}(?:<<<|>>|>&|<&|>\||[<>](?!\())|&>>?)
  | (?P<operator>[;&|\n(){}`]|[$<>]\()
  | '(?P<single>[^']*+)'
  | "(?P<double>(?:[^"\\]++|\\.)*+)"
  | \\(?P<escaped>.)
  | (?P<bare>[^ \t\n;&|(){}`<>'"\\$]+|\$\{[^{}\n]{0,200}\}|.)
"""
_KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "!"}
# Programs that run the rest of their line, with their options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "exec", "nohup", "time", "npx", "corepack"), ()),
    "env": ("-u", "-C"),
    "nice": ("-n",),
    "run": ("--project", "--directory", "--with", "--python", "--extra", "--spec"),
    "uvx": ("--from", "--with"),
    "sudo": ("-u", "-g"),
    "timeout": ("-s", "-k"),
    "xargs": ("-n", "-I", "-P"),
}
_MAX_DEPTH = 5
_MAX_WRAPPERS = 20  # each one copies the rest of the line


class Line(NamedTuple):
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
    for words in parse(line, depth).commands:
        for _ in range(_MAX_WRAPPERS):
            if not (words := _program(words)):
                break
            found.append(words)
            name, *arguments = words
            if name in ("sh", "bash", "zsh", "eval") and depth < _MAX_DEPTH:
                script = [a for a in arguments if not a.startswith("-")]
                found += invocations(" ".join(script), depth + 1)
            words = _wrapped(name, arguments)
    return found


def _program(words: list[str]) -> list[str]:
    """`words` from the program on, which loses its folder."""
    for position, word in enumerate(words):
        if word not in _KEYWORDS and not re.match(r"\w+=", word):
            return [re.split(r"[/\\]", word)[-1].removesuffix(".exe"), *words[position + 1 :]]
    return []


def _wrapped(name: str, arguments: list[str]) -> list[str]:
    if name in ("uv", "poetry", "pipx") and arguments[:1] == ["run"]:
        name, arguments = "run", arguments[1:]
    if name.startswith("python") and "-m" in arguments[:3]:
        return arguments[arguments.index("-m") + 1 :]
    if name not in _WRAPPERS or (name == "command" and "-v" in arguments[:1]):
        return []
    position = 0
    while position < len(arguments) and re.match(r"-|\d", arguments[position]):
        position += 2 if arguments[position] in _WRAPPERS[name] else 1
    return arguments[position:]


class _Parser:
    def __init__(self, line: str, depth: int) -> None:
        self.line, self.depth, self.position = line, depth, 0
        self.commands: list[list[str]] = [[]]
        self.substituted: list[list[str]] = []
        self.word: list[str] = []  # the pieces of the word being read
        self.quoted = False
        self.role = "argument"  # of the word being read: also "input", "output" or "heredoc"
        self.outputs: list[str] = []
        self.heredocs: list[tuple[str, bool]] = []
        self.plain, self.stdin = not re.search(r"[\x00-\x08\x0b-\x1f]", line), ""

    def parse(self) -> Line:
        pattern = re.compile(_TOKEN)
        while token := pattern.match(self.line, self.position):
            self.position = token.end()
            kind = token.lastgroup or ""
            if kind == "bare" and not self.word and token[0].startswith("#"):
                self.plain = False
                self._rest_of_line()
            elif kind in ("single", "double", "escaped", "bare"):
                self._add(kind, token[kind])
            elif token[0] != "\\\n":
                self._end_word()
                self._punctuate(kind, token[0])
        self._end_word()
        commands = [words for words in self.commands if words] + self.substituted
        finished = not self.heredocs and self.role == "argument"
        return Line(
            commands, self.plain and finished and len(commands) == 1, self.stdin, self.outputs
        )

    def _add(self, kind: str, text: str) -> None:
        if kind == "double":
            self._expand(text)
            text = re.sub(r'\\([$`"\\])|\\\n', lambda m: m[1] or "", text)
        elif kind == "bare" and re.search(r"""[$*?\[~'"\\]""", text):
            self.plain = False
        self.word.append(text)
        self.quoted = self.quoted or kind != "bare"

    def _expand(self, text: str) -> None:
        """Take note of what the shell would expand in double quotes or an unquoted heredoc."""
        live = re.sub(r"(?s)\\.", "", text)
        if "$" in live or "`" in live:
            self.plain = False
            for inner in re.finditer(
                r"\$\(([^)]*)|`([^`]*)`?", live if self.depth < _MAX_DEPTH else ""
            ):
                self.substituted += parse(inner[1] or inner[2] or "", self.depth + 1).commands

    def _end_word(self) -> None:
        if not self.word:
            return
        word = "".join(self.word)
        if self.role == "argument":
            self.commands[-1].append(word)
        elif self.role == "output":
            self.outputs.append(word)
        elif self.role == "heredoc":
            self.heredocs.append((word, self.quoted))
        self.word, self.quoted, self.role = [], False, "argument"

    def _punctuate(self, kind: str, text: str) -> None:
        if kind == "heredoc":
            self.role = kind
            self.plain = self.plain and not self.heredocs
        elif kind == "redirect":
            self.role, self.plain = "output" if text.endswith((">", "|")) else "input", False
        elif kind == "operator":
            ends_with_heredoc = text == "\n" and self._read_heredocs()
            self.plain = self.plain and ends_with_heredoc and self.position >= len(self.line)
            self.commands.append([])

    def _read_heredocs(self) -> bool:
        """Consume the bodies that follow this line, and say whether they were all literal."""
        literal = bool(self.heredocs)
        for delimiter, quoted in self.heredocs:
            body, closed = [], False
            while self.position < len(self.line) and not closed:
                text = self._rest_of_line()
                self.position += 1
                if not (closed := text.lstrip("\t") == delimiter):
                    body.append(text)
            self.stdin = "\n".join(body)
            literal = literal and quoted and closed
            if not quoted:
                self._expand(self.stdin)
        self.heredocs = []
        return literal

    def _rest_of_line(self) -> str:
        end = self.line.find("\n", self.position)
        start, self.position = self.position, end if end >= 0 else len(self.line)
        return self.line[start : self.position]
