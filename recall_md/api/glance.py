"""Whether a tool call is plainly of no interest: no rule is about it, and it leaves memory alone.

Most are, and the agent waits for each. This goes by words alone, and may only ever be wrong by
asking for a closer look. `api/session/watching.py` says which words.
"""

from __future__ import annotations

import os

from recall_md.store import watchlist
from recall_md.store.watchlist import Sign, Watchlist

# With these a line can write a file, or run or name something that it does not spell out.
_NOT_PLAIN = "$`\\{<>"
_HARMLESS = ("2>&1", "2>/dev/null", ">/dev/null")
_UNSPELT_NAMES = "*?[~"
_BETWEEN_WORDS = str.maketrans(";&|()", "     ")
_BETWEEN_NAMES = str.maketrans(";&|()/.=", "        ")
_QUOTES = str.maketrans("", "", "'\"")
_MOST_LOOKS = 200  # at the disk


def is_clear(cwd: str, launched_in: str, *, line: str = "", read: str = "", edit: str = "") -> bool:
    """The call runs a POSIX shell's `line`, or reads or edits the file with that name."""
    path = watchlist.path_for(cwd, launched_in)
    watched = watchlist.load(path)
    if not watched:
        return False
    if line and _line_may_matter(watched, line, cwd):
        return False
    if read and _shows(watched.reads, _spellings(cwd, read)):
        return False
    if edit and _shows(watched.edits, _spellings(cwd, edit)):
        return False
    if watched.still_holds():
        return True
    os.unlink(path)  # the closer look makes a new one
    return False


def _line_may_matter(watched: Watchlist, line: str, cwd: str) -> bool:
    line = " ".join(word for word in line.split(" ") if word.rstrip(";") not in _HARMLESS)
    if any(character in line for character in _NOT_PLAIN):
        return True
    bare = line.translate(_QUOTES)
    names = bare.lower().translate(_BETWEEN_NAMES).split()
    if set(names).intersection(watched.writers) or _shows(watched.commands, bare):
        return True
    return bool(watched.reads) and _may_read_one_of(watched.reads, line, cwd)


def _may_read_one_of(signs: list[Sign], line: str, cwd: str) -> bool:
    """Any word may be a file, in any folder that the line has named before."""
    if any(character in line for character in _UNSPELT_NAMES):
        return True
    words = line.translate(_QUOTES).replace("=", " ").translate(_BETWEEN_WORDS).split()
    words += line.split('"')[1::2] + line.split("'")[1::2]
    folders, found = [cwd], [_spellings(cwd, "."), *words]
    for word in words:
        paths = [os.path.join(folder, word) for folder in folders]
        found += [_spellings(cwd, path) for path in paths if os.path.exists(path)]
        folders += filter(os.path.isdir, paths)
        if len(folders) * len(words) > _MOST_LOOKS:
            return True
    return _shows(signs, " ".join(found))


def _spellings(cwd: str, name: str) -> str:
    """A path as it is given, and with its links resolved."""
    given = os.path.normpath(os.path.join(os.path.realpath(cwd), name))
    folder, last = os.path.split(given)
    resolved = [os.path.join(os.path.realpath(folder), last), os.path.realpath(given)]
    return " ".join([given, *resolved])


def _shows(signs: list[Sign], text: str) -> bool:
    text = text.casefold()
    return any(all(part in text for part in sign) for sign in signs)
