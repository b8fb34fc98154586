r"""Matching lines in files, in ripgrep's syntax, by the best engine that this machine has.

An engine is given each file as clean UTF-8 with `\n` line ends, so all three see the same lines.
"""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.text import encoding
from recall_md.typed import NamedTuple, Protocol

Lines = dict[int, str]  # by number, and without the spaces at their ends

# ripgrep-python 0.1 installs on later versions, and then crashes the interpreter.
_BINDING_IS_SOUND = sys.version_info < (3, 14)
_BATCH_BYTES = 2 * 1024 * 1024
_SECONDS_FOR_A_LINE = 5


class Source(NamedTuple):
    path: str
    data: bytes
    as_on_disk: bool  # whether `data` can be had by opening `path`


class Engine(Protocol):
    def search(self, sources: Iterable[Source]) -> Iterator[tuple[str, Lines]]:
        """Each source that matches, in order, with its matching lines."""


def literal(text: str) -> str:
    """A pattern that matches `text` itself."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def search(
    pattern: str, paths: Iterable[str], *, ignore_case: bool = False
) -> Iterator[tuple[str, Lines]]:
    """Each file that matches, with its matching lines by number."""
    return choose_engine(pattern, ignore_case).search(_read(paths))


def choose_engine(pattern: str, ignore_case: bool) -> Engine:
    """The binding where it is sound, else `rg`, else a scan in Python. A bad pattern is refused."""
    import shutil
    from importlib.util import find_spec

    if _BINDING_IS_SOUND and find_spec("pyripgrep"):
        return Binding(pattern, ignore_case)
    if path := shutil.which("rg"):
        program = Program(path, pattern, ignore_case)
        if program.takes_the_pattern():  # an old one lacks some of the syntax
            return program
    return Scan(pattern, ignore_case)


class Binding:
    """ripgrep inside this process. Its own walk would skip our logs, as git ignores them."""

    def __init__(self, pattern: str, ignore_case: bool) -> None:
        self.pattern = pattern
        self.ignore_case = ignore_case
        try:
            self._in_file(__file__)
        except ValueError as error:
            reason = str(error).splitlines()[-1].removeprefix("error: ")
            raise _invalid(pattern, reason) from None

    def search(self, sources: Iterable[Source]) -> Iterator[tuple[str, Lines]]:
        for source in sources:
            lines = self._in_file(source.path) if source.as_on_disk else self._in_copy(source.data)
            if lines:
                yield source.path, lines

    def _in_file(self, path: str) -> Lines:
        from pyripgrep import Grep

        found = Grep().search(
            self.pattern, path=path, output_mode="content", n=True, i=self.ignore_case
        )
        lines = {}
        for match in found:
            number, _, text = match.removeprefix(f"{path}:").partition(":")
            if number.isdigit():
                lines[int(number)] = text.rstrip()
        return lines

    def _in_copy(self, data: bytes) -> Lines:
        import tempfile

        with tempfile.TemporaryDirectory(prefix="recall-") as folder:
            copy = Path(folder, "copy")
            copy.write_bytes(data)
            return self._in_file(str(copy))


class Program:
    """The `rg` command. Many files are sent to it as one stream, to start it less often."""

    def __init__(self, path: str, pattern: str, ignore_case: bool) -> None:
        self.command = [path, "--no-config", "--text", "--encoding=none", "--line-number"]
        self.command.append("--ignore-case" if ignore_case else "--case-sensitive")
        self.command += ["--regexp", pattern, "-"]

    def takes_the_pattern(self) -> bool:
        try:
            self._in_stream(b"")
        except (OSError, ValueError, RecallError):
            return False
        return True

    def search(self, sources: Iterable[Source]) -> Iterator[tuple[str, Lines]]:
        batch: list[Source] = []
        size = 0
        for source in sources:
            batch.append(source)
            size += len(source.data)
            if size > _BATCH_BYTES:
                yield from self._in_batch(batch)
                batch, size = [], 0
        if batch:
            yield from self._in_batch(batch)

    def _in_batch(self, batch: list[Source]) -> Iterator[tuple[str, Lines]]:
        stream = bytearray()
        first_lines = [1]
        for source in batch:
            data = source.data.removesuffix(b"\n") + b"\n"
            stream += data
            first_lines.append(first_lines[-1] + data.count(b"\n"))
        found: dict[str, Lines] = {}
        for number, text in self._in_stream(bytes(stream)).items():
            place = bisect_right(first_lines, number) - 1
            found.setdefault(batch[place].path, {})[number - first_lines[place] + 1] = text
        yield from found.items()

    def _in_stream(self, data: bytes) -> Lines:
        import subprocess

        done = subprocess.run(self.command, input=data, capture_output=True)
        if done.returncode not in (0, 1):  # 1 is "no match"
            reason = done.stderr.decode(errors="replace").strip()
            raise RecallError(f"{self.command[0]} failed: {reason}. Mend it, or take it off PATH.")
        lines = {}
        for match in done.stdout.decode().split("\n")[:-1]:
            number, _, text = match.partition(":")
            lines[int(number)] = text.rstrip()
        return lines


class Scan:
    r"""Line by line. Unlike `re`, the `regex` package knows `\p{Greek}` and `[[:alpha:]]`."""

    def __init__(self, pattern: str, ignore_case: bool) -> None:
        import regex

        self.pattern = pattern
        flags = regex.VERSION1 | (regex.IGNORECASE if ignore_case else 0)
        try:
            # Without (?-f), "ß" would match "ss".
            self.compiled = regex.compile("(?-f)" + _from_ripgrep(pattern), flags)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise _invalid(pattern, str(error)) from None

    def search(self, sources: Iterable[Source]) -> Iterator[tuple[str, Lines]]:
        for source in sources:
            text = source.data.decode().removesuffix("\n")
            numbered = enumerate(text.split("\n"), 1)
            if lines := {n: line.rstrip() for n, line in numbered if self._matches(line)}:
                yield source.path, lines

    def _matches(self, line: str) -> bool:
        try:
            return bool(self.compiled.search(line, timeout=_SECONDS_FOR_A_LINE))
        except TimeoutError:
            raise RecallError(
                f"{self.pattern[:80]!r} takes too long to match. Simplify it, or install ripgrep."
            ) from None


def _from_ripgrep(pattern: str) -> str:
    """`pattern` as the `regex` package spells it, refusing the main things that ripgrep refuses."""

    def translate(match: re.Match[str]) -> str:
        if match["look_around"]:
            raise ValueError("look-around is not supported")
        if match["back_reference"]:
            raise ValueError("backreferences are not supported")
        if match["code"]:
            return f"\\U{int(match['code'], 16):08x}"
        return {r"\<": r"\m", r"\>": r"\M"}.get(match[0], match[0])

    pieces = (
        r"(?P<look_around>\(\?<?[=!])",
        r"(?P<back_reference>\\\d)",
        r"\\[xuU]\{(?P<code>[0-9a-fA-F]{1,8})\}",
        r"\\.",
    )
    return re.sub("|".join(pieces), translate, pattern)


def _read(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        try:
            with open(path, "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            continue
        if clean := encoding.decode(data).encode():
            yield Source(path, clean, as_on_disk=clean == data and path == encoding.mend(path))


def _invalid(pattern: str, reason: str) -> RecallError:
    return RecallError(
        f"{pattern[:80]!r} is not a valid regex: {reason}. For plain text use --exact.",
        plain=f"{pattern[:80]!r} is not a valid regex: {reason}. Mend it, or match exact text.",
    )
