"""What a decision record says of itself: `Status: Superseded by 0002`, in its usual spellings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.model.entry import Entry, Status
from recall_md.typed import NamedTuple

_RETIRING = {
    "superseded": Status.SUPERSEDED,
    "superceded": Status.SUPERSEDED,
    "replaced": Status.SUPERSEDED,
    "rejected": Status.ARCHIVED,
    "declined": Status.ARCHIVED,
    "withdrawn": Status.ARCHIVED,
    "abandoned": Status.ARCHIVED,
    "deprecated": Status.ARCHIVED,
    "obsolete": Status.ARCHIVED,
}
_NOT_RETIRING = ("accepted", "approved", "adopted", "implemented", "proposed", "draft")
# An API or a library can be these too, and a page that says so still holds.
_ALSO_SAID_OF_THINGS = ("deprecated", "obsolete", "abandoned", "replaced")
_OF_A_DECISION = r"(?i)decision|decided|\badrs?\b|\brfcs?\b"

_MARKUP = r"[\s>|*_#+-]*"
_LABEL = rf"(?i)(?:.*\|)??{_MARKUP}status{_MARKUP}?(?:[:|](?P<value>.*)|$)"
_STRUCK_OUT = r"~~.*?~~"
_SUPERSEDED_LATER = r"(?i)\bsuper[sc]eded (?:by|with)\b.*"  # as in "Accepted, superseded by 2"
_FIRST_WORD = r"(?i)[\W_\d]*([a-z]+)(.*)"
# What may follow the word. "Rejected payments are retried" is a sentence about payments.
_NOTHING_MORE = r"(?i)[\W_\d]*$|[\W_]*(?:by|with|on|in|since)\b"
_A_REASON = r"(?i)[\s*_]*[^\w\s*]|[\s*_]+(?:as|after|because|due|for|see)\b"


class Verdict(NamedTuple):
    status: Status
    reason: str  # in the record's words
    is_plain: bool = True  # whether it means this in any file, and not just in one of decisions
    line: int = 0  # an index into the lines that were read

    def passed_on(self, entry: Entry) -> Entry:
        return entry._replace(status=self.status, reason=self.reason) if entry.active else entry


def of_value(value: str) -> Verdict | None:
    """What a value of `status` means, if it is one that decision records use."""
    value = re.sub(_STRUCK_OUT, "", value[:300]).strip(" *_|")
    if later := re.search(_SUPERSEDED_LATER, value):
        return Verdict(Status.SUPERSEDED, later[0])
    match = re.match(_FIRST_WORD, value)
    word, rest = (match[1].lower(), match[2]) if match else ("", "")
    if word in _NOT_RETIRING:
        return Verdict(Status.ACTIVE, "")
    is_bare = bool(re.match(_NOTHING_MORE, rest))
    if word in _RETIRING and (is_bare or re.match(_A_REASON, rest)):
        return Verdict(_RETIRING[word], value, is_bare and word not in _ALSO_SAID_OF_THINGS)
    return None


def of_record(lines: list[str], name: str) -> Verdict | None:
    """What a file of one record says of itself. A later status is that of an option in it."""
    return next(stated(lines, name), None)


def stated(lines: list[str], name: str) -> Iterator[Verdict]:
    """The verdict of each status in the file of this `name`."""
    text = "\n".join(lines)
    if "status" not in text.lower():
        return
    is_of_decisions = re.search(_OF_A_DECISION, f"{name}\n{text}")
    for status in _statuses(lines):
        found = []
        for number, value in status.values.items():
            verdict = of_value(value)
            is_alone = status.is_a_heading and len(status.values) == 1
            if verdict and (verdict.is_plain or is_of_decisions or is_alone):
                found.append(verdict._replace(line=number))
        if found:
            yield found[-1]  # a heading may list how it has changed


class _Status(NamedTuple):
    values: dict[int, str]  # by line: what follows a label, or stands below a heading
    is_a_heading: bool


def _statuses(lines: list[str]) -> list[_Status]:
    found: list[_Status] = []
    under_a_heading, in_code = False, False
    for number, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        if in_code or not line.strip():
            continue
        if label := re.match(_LABEL, line[:120]):
            value = line[label.start("value") :].strip(" *_") if label["value"] else ""
            under_a_heading = not value
            found.append(_Status({number: value} if value else {}, under_a_heading))
        elif line.startswith("#"):
            under_a_heading = False
        elif under_a_heading:
            found[-1].values[number] = line
    return found
