"""Matching lines through ripgrep, with the faults of its Python binding worked around.

The binding's directory walk skips ignored files, as our logs are, so we name each file. It gives up
on bytes that are not UTF-8 and its `$` misses CRLF, so such a file is searched as a clean copy.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import encoding

Lines = dict[int, str]


def literal(text: str) -> str:
    """A pattern that matches `text` itself. The binding has no option for that."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def search(
    pattern: str, paths: Iterable[str], *, ignore_case: bool = False
) -> Iterator[tuple[str, Lines]]:
    """Each file that matches, with its matching lines by number."""
    grep = _engine(pattern, ignore_case)
    for path in paths:
        try:
            data = Path(path).read_bytes()
        except OSError:
            continue
        clean = encoding.decode(data).encode()
        as_it_is = clean == data and path == encoding.mend(path)
        if lines := grep(path) if as_it_is else _in_copy(grep, clean):
            yield path, lines


def _in_copy(grep: Callable[[str], Lines], data: bytes) -> Lines:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="recall-") as folder:
        copy = Path(folder, "copy")
        copy.write_bytes(data)
        return grep(str(copy))


def _engine(pattern: str, ignore_case: bool) -> Callable[[str], Lines]:
    try:
        from pyripgrep import Grep
    except ImportError:  # it has no wheel for some platforms
        return _python_engine(pattern, ignore_case)

    def grep(path: str) -> Lines:
        found = Grep().search(pattern, path=path, output_mode="content", n=True, i=ignore_case)
        pairs = (line[len(path) + 1 :].partition(":") for line in found)
        return {int(number): text for number, _, text in pairs if number.isdigit()}

    try:
        grep(__file__)  # the pattern is checked even if there is nothing to search
    except ValueError as error:
        raise _invalid(pattern, str(error).splitlines()[-1].removeprefix("error: ")) from None
    return grep


def _python_engine(pattern: str, ignore_case: bool) -> Callable[[str], Lines]:
    try:
        compiled = re.compile(pattern, re.I if ignore_case else 0)
    except (re.error, OverflowError, RecursionError) as error:
        raise _invalid(pattern, str(error)) from None

    def grep(path: str) -> Lines:
        lines = Path(path).read_bytes().decode().split("\n")
        return {number: line for number, line in enumerate(lines, 1) if compiled.search(line)}

    return grep


def _invalid(pattern: str, reason: str) -> RecallError:
    return RecallError(
        f"{pattern[:80]!r} is not a valid regex: {reason}. For plain text use --exact."
    )
