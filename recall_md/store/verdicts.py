"""What a decision record says of itself: `Status: Superseded by 0002`, in its usual spellings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_md.model.entry import Entry, Status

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
_LABEL = rf"(?i){_MARKUP}status{_MARKUP}?(?:[:|](?P<value>.*)|$)"
_STRUCK_OUT = r"~~.*?~~"
# The word, and then nothing that would make a sentence of it: "rejected payments are retried".
_VALUE = r"(?i)[\W_]*([a-z]+)(?:[\W_]*$|\s*[^\w\s]|\s+(?:by|on|in|since|as|after|see|\d+)\b)"


class Verdict(NamedTuple):
    status: Status
    reason: str  # in the record's words
    line: int = 0  # an index into the lines that were read

    def passed_on(self, entry: Entry) -> Entry:
        return entry._replace(status=self.status, reason=self.reason) if entry.active else entry


def of_value(value: str) -> Verdict | None:
    """What a value of `status` means, if it is one that decision records use."""
    value = re.sub(_STRUCK_OUT, "", value[:300])
    match = re.match(_VALUE, value)
    word = match[1].lower() if match else ""
    if word in _RETIRING:
        return Verdict(_RETIRING[word], value.strip(" *_|"))
    return Verdict(Status.ACTIVE, "") if word in _NOT_RETIRING else None


def retiring(lines: list[str], name: str) -> Iterator[Verdict]:
    """Each line of the file of this `name` which says that a record no longer holds."""
    text = "\n".join(lines)
    if "status" not in text.lower():
        return
    is_of_decisions = re.search(_OF_A_DECISION, f"{name}\n{text}")
    under_a_heading, in_code = False, False
    for number, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        label = None if in_code else re.match(_LABEL, line[:300])
        value = (label["value"] or "").strip(" *_") if label else ""
        if label or line.startswith("#"):
            under_a_heading = bool(label) and not value
        verdict = of_value(line if under_a_heading else value)
        if not verdict or verdict.status is Status.ACTIVE:
            continue
        of_a_thing = verdict.reason.lower().startswith(_ALSO_SAID_OF_THINGS)
        if is_of_decisions or under_a_heading or not of_a_thing:
            yield verdict._replace(line=number)
