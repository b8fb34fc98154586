"""Private keys in PEM armour. A BEGIN line with no key after it is only a mention."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.secret_rules import Found, values

_ARMOUR = r"-{4,5} ?(?P<edge>BEGIN|END) (?P<what>[A-Z\d ]{1,50})-{4,5}"
_RUN = r"\\[nr]|(?P<run>[A-Za-z\d+/]+=*)"  # a line break may be escaped, as in JSON
_OPENINGS = ("MI", "MH", "MC4", "b3Bl")  # of DER, and of OpenSSH's format
_SHORTEST_LINE = 20
_UNMISTAKABLE = 40
_WIDEST_GAP = 300  # room for the headers of an encrypted key, or for a log's prefix on each line


def find(text: str) -> Iterator[Found]:
    lines = list(re.finditer(_ARMOUR, text))
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line["edge"] != "BEGIN" or "PRIVATE KEY" not in line["what"]:
            continue
        limit = following.start() if following else len(text)
        end = _end_of_key(text, line.end(), limit)
        if following and following["edge"] == "END":
            is_whole = end and limit - end <= _WIDEST_GAP
            if is_whole or _is_only_data(text[line.end() : limit]):
                end = following.end()
        if end:
            yield line.start(), end, "private key"


def _is_only_data(body: str) -> bool:
    lines = body.replace("\\n", "\n").strip().splitlines()
    has_data = any(map(str.isalnum, "".join(lines)))
    return (
        has_data and len(body) > 5 and all(re.fullmatch(r"\s*[\w+/=.-]*", line) for line in lines)
    )


def _end_of_key(text: str, start: int, limit: int) -> int:
    """Where the base64 after a BEGIN line stops; 0 if there is none."""
    end = 0
    adjoins = True  # no word stands between the key so far and this run
    for match in re.compile(_RUN).finditer(text, start, limit):
        run = match["run"]
        if match.start() - (end or start) > _WIDEST_GAP:
            break
        if not run or run == "+" or (run.isdigit() and len(run) < 6):  # or a line's number
            continue
        if _is_unmistakable(run) or (adjoins and _continues(run, is_first=not end)):
            end, adjoins = match.end(), True
        else:
            adjoins = False
    return end


def _is_unmistakable(run: str) -> bool:
    has_both_cases = not run.islower() and not run.isupper()
    return len(run) >= _UNMISTAKABLE and has_both_cases and values.is_random(run[:100])


def _continues(run: str, *, is_first: bool) -> bool:
    if len(run) >= _SHORTEST_LINE:
        return True
    if is_first:
        return (run.startswith(_OPENINGS) and not run.isupper()) or values.is_random(run)
    is_a_word = run.isalpha() and (run[1:].islower() or run.isupper())
    return not is_a_word
