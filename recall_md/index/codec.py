"""An entry or a log's event as a row of the index has it."""

from __future__ import annotations

import json
from collections.abc import Callable
from datetime import date

from recall_md.model.entry import Audience, Entry, Form, Gate, Kind, Scope, Source, Status, Tier
from recall_md.model.log import LogEvent, Mark
from recall_md.model.trigger import At
from recall_md.typed import Any

Line = Entry | LogEvent

# The attributes whose types JSON does not keep.
_TYPES: dict[str, Callable[[Any], object]] = {
    "kind": Kind,
    "gate": Gate,
    "status": Status,
    "form": Form,
    "tier": Tier,
    "scope": Scope,
    "audience": Audience,
    "source": Source,
    "mark": Mark,
    "at": At,
    **dict.fromkeys(("created", "last_verified", "due", "expires", "retired"), date.fromisoformat),
    **dict.fromkeys(("commands", "paths", "cues", "tags", "was"), tuple),
    **dict.fromkeys(("branches", "contains", "unless_ran", "unless_edited"), tuple),
    **dict.fromkeys(("supersedes", "superseded_by", "replaces"), tuple),
}


def encode(line: Line) -> str:
    """The attributes that differ from their defaults, as JSON."""
    defaults = line._field_defaults
    attributes = {}
    for name, value in zip(line._fields, line, strict=True):
        if name not in defaults or value != defaults[name]:
            attributes[name] = value
    return json.dumps(attributes, default=date.isoformat)


def decode(found: list[Any]) -> list[tuple[int, Line]]:
    """From pairs of a row's number and what `encode` gave."""
    decoded = json.loads(f"[{','.join(text for _, text in found)}]")  # much quicker in one go
    lines: list[tuple[int, Line]] = []
    for (row, _), attributes in zip(found, decoded, strict=True):
        for name in _TYPES.keys() & attributes:
            attributes[name] = _TYPES[name](attributes[name])
        if "mark" in attributes:
            lines.append((row, LogEvent(**attributes)))
        else:
            attributes.setdefault("extra", {})  # its own, as a caller may change it
            lines.append((row, Entry(**attributes)))
    return lines
