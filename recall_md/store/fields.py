"""The keys that mean something to us, in either format, however a person has spelled them.

A key goes from text as it was typed, through `tidy`, to a plain value; `applied` puts such values
into an entry, and `of_entry` takes them out again.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from enum import Enum

from recall_md.model.entry import Audience, Entry, Gate, Kind, Source, Status
from recall_md.model.log import LogEvent
from recall_md.model.trigger import At, Trigger
from recall_md.text import clock
from recall_md.typed import Any, NamedTuple, TypedDict

Values = dict[str, Any]  # by key: text, a flag, or a list of texts

_YES = ("true", "yes", "y", "on", "1")
_NO = ("false", "no", "n", "off", "0")
_NULL = ("~", "null", "Null", "NULL")
_LONGEST_NAME = 80


class Changes(TypedDict, total=False):
    """The keys that we ever set in an existing entry. None removes one."""

    id: str
    register: str
    status: Status | None
    superseded_by: tuple[str, ...] | None
    supersedes: tuple[str, ...] | None
    retired: date | None
    reason: str | None
    last_verified: date
    expires: date | None
    was: tuple[str, ...] | None
    pinned: bool
    trigger: Trigger  # it stands for all its keys
    cues: tuple[str, ...] | None


class Tidied(NamedTuple):
    values: Values
    faults: dict[str, str]  # what is wrong, by key


def flag(raw: object) -> bool:
    word = str(raw).strip().lower()
    if word not in _YES + _NO:
        raise ValueError(f"must be true or false, not {raw!r}")
    return word in _YES


def texts(raw: object) -> list[str]:
    """A list, or a single value that stands for one."""
    if isinstance(raw, str) and raw.startswith("[") and raw.endswith("]"):
        try:
            raw = json.loads(raw)
        except (ValueError, RecursionError):
            raw = str(raw)[1:-1].split(",")
    values = raw if isinstance(raw, list) else [raw]
    if any(isinstance(value, dict | list) for value in values):
        raise ValueError("must be a list of texts; quote any that holds a colon")
    stripped = [str(value).strip() for value in values]
    return [text for text in stripped if text]


def names(raw: object) -> list[str]:
    """Ids or registers, which hold no spaces or commas of their own."""
    words = " ".join(texts(raw)).replace(",", " ").split()
    return [word.strip("^\"'").lower() for word in words]


def _items(raw: object) -> list[str]:
    """Commands, paths or tags, which would never match with a typist's commas or quotes in them."""
    if isinstance(raw, str) and not raw.startswith("[") and "'" not in raw and '"' not in raw:
        raw = raw.split(", ")
    return [_without_curly_quotes(text) for text in texts(raw)]


def _phrases(raw: object) -> list[str]:
    """Texts to look for. Their commas and spaces are a part of them."""
    if isinstance(raw, str) and raw.startswith(('["', '"')):
        with suppress(ValueError, RecursionError):
            raw = json.loads(raw)
    values = raw if isinstance(raw, list) else [raw]
    texts(values)  # which refuses what is nested
    return [_without_curly_quotes(str(value)) for value in values if str(value).strip()]


def _without_curly_quotes(text: str) -> str:
    return text[1:-1] if text[0] + text[-1] in ("“”", "‘’") else text


def _paths(raw: object) -> list[str]:
    found = _items(raw)
    if any(character < " " for character in "".join(found)):  # YAML reads the \n of "src\new"
        raise ValueError("holds a backslash in double quotes; write the path with /")
    return found


def _name(raw: object) -> str:
    found = names(raw)
    if len(found) != 1 or len(found[0]) > _LONGEST_NAME:
        raise ValueError(f"must be one word, not {raw!r}")
    return found[0]


def _text(raw: object) -> str:
    return "; ".join(texts(raw)) if isinstance(raw, list) else str(raw)


def _lower_case(raw: object) -> str:
    return _text(raw).lower()


def _day(raw: object) -> str:
    if day := clock.spelled_day(str(raw).strip()):
        return day
    raise ValueError(f"is not a clear date: {raw!r}; write it as YYYY-MM-DD")


def _moment(raw: object) -> str:
    """A time of day with its date, or else a date alone."""
    text = str(raw).strip()
    return text if "T" in text and clock.parse(text) else _day(raw)


def _at(value: object) -> str:
    """Ignored, another word for a finish would have its rule act on every call."""
    is_a_finish = str(value).strip().lower() in ("stop", "end", "done")
    return At.FINISH.value if is_a_finish else _one_of(*At)(value)


def _one_of(*words: str) -> Callable[[object], str]:
    def read(raw: object) -> str:
        word = str(raw).strip().lower()
        if word not in words:
            raise ValueError(f"must be one of {', '.join(words)}, not {raw!r}")
        return word

    return read


class _Key(NamedTuple):
    read: Callable[[object], Any]  # from what was typed to a plain value
    typed: Callable[[Any], Any] = str  # from that to the attribute's type
    attribute: str = ""  # if its name is not the key's


_A_DAY = _Key(_day, date.fromisoformat)
_STORED = (Status.ACTIVE, Status.SUPERSEDED, Status.FORGOTTEN, Status.DONE, Status.ARCHIVED)

# In the order in which we write them.
KEYS = {
    "id": _Key(_name),
    "why": _Key(_text),
    "gate": _Key(_lower_case, Gate),
    "title": _Key(_text),
    "created": _A_DAY,
    "last_verified": _A_DAY,
    "confidence": _Key(_lower_case),
    "source": _Key(_one_of(*Source), Source),
    "evidence": _Key(_text),
    "due": _A_DAY,
    "expires": _A_DAY,
    "until": _Key(_moment, clock.parse),
    "pinned": _Key(flag, bool),
    "commands": _Key(_items, tuple),
    "paths": _Key(_paths, tuple),
    # A rule with a condition has these instead, so that release 0.1 does not enforce it always.
    "when_commands": _Key(_items, tuple),
    "when_paths": _Key(_paths, tuple),
    "branches": _Key(_items, tuple),
    "contains": _Key(_phrases, tuple),
    "at": _Key(_at, At),
    "unless_ran": _Key(_items, tuple),
    "unless_edited": _Key(_paths, tuple),
    "guard": _Key(flag, bool),
    "cues": _Key(_items, tuple),
    "tags": _Key(_items, tuple),
    "replaces": _Key(names, tuple),
    "supersedes": _Key(names, tuple),
    "was": _Key(texts, tuple),
    "stands_under": _Key(_text, attribute="context"),
    "register": _Key(_lower_case),
    "scope": _Key(_lower_case, Audience, attribute="audience"),
    "quote": _Key(_text),
    "session": _Key(_text),
    "message": _Key(_text),
    "branch": _Key(_text),
    "origin": _Key(_text),
    "logged": _Key(_text, clock.parse),
    "status": _Key(_one_of(*_STORED), Status),
    "superseded_by": _Key(names, tuple),
    "retired": _A_DAY,
    "reason": _Key(_text),
}

_WHEN = {"commands": "when_commands", "paths": "when_paths"}
EVERYDAY_WORDS = ("at", "branches", "contains")  # which any page might have, in another sense
# The keys that only a rule has.
OF_RULES = {*_WHEN, *_WHEN.values(), "unless_ran", "unless_edited", "guard"}


def tidy(raw: Mapping[str, object]) -> Tidied:
    """The known keys of `raw` as plain values, and what is wrong with those that have none."""
    found = Tidied({}, {})
    for key, value in raw.items():
        is_null = value in _NULL and key not in ("why", "quote")
        if key not in KEYS or value == "" or is_null:
            continue
        try:
            found.values[key] = KEYS[key].read(value)
        except ValueError as error:
            # Other tools put a link or a name under the one, and a time or a place under the other.
            if key != "source" and (key != "at" or OF_RULES & raw.keys()):
                found.faults[key] = f"`{key}` {error}"
    return found


def applied(entry: Entry, values: Values) -> Entry:
    """`entry` with these plain values. Those that fit no attribute are kept in `extra`."""
    attributes, rest = _attributes(values, Entry._fields)
    if _WHEN.keys() & values.keys():
        attributes["has_bare_keys"] = True
    for name, key in _WHEN.items():
        if key in rest:
            attributes[name] = tuple(dict.fromkeys([*rest.pop(key), *values.get(name, [])]))
    return entry._replace(**attributes, extra={**entry.extra, **rest})


def applied_to_event(event: LogEvent, values: Values) -> LogEvent:
    attributes, _ = _attributes(values, LogEvent._fields)
    return event._replace(**attributes)


def of_entry(entry: Entry) -> Values:
    """What there is to write of `entry`, besides its text."""
    values = {}
    keys_of_trigger = _of_trigger(entry.trigger)
    for key, value in (dict.fromkeys(KEYS) | _set_values(entry) | keys_of_trigger).items():
        if value is not None:
            values[key] = value
    if entry.active:
        del values["status"]
    if entry.is_note and entry.kind is Kind.CLAIM:
        values.pop("gate", None)  # its tag says that
    return values | dict(entry.extra)


def of_event(event: LogEvent) -> Values:
    return _set_values(event)


def of_changes(changes: Changes, entry: Entry) -> Values:
    """The keys to set in the file of `entry`."""
    values = {key: plain(value) for key, value in changes.items() if key != "trigger"}
    if "trigger" in changes:
        values |= _changes_of_trigger(entry, changes["trigger"])
    return values


def _changes_of_trigger(entry: Entry, trigger: Trigger) -> Values:
    before, after = _of_trigger(entry.trigger), _of_trigger(trigger)
    changed = {key for key in after if after[key] != before[key]}
    # By hand, commands and paths may have been put under either of their two keys.
    for pair in _WHEN.items():
        if changed.intersection(pair) or (entry.has_bare_keys and trigger.has_conditions):
            changed.update(pair)
    return {key: value for key, value in after.items() if key in changed}


def _of_trigger(trigger: Trigger) -> Values:
    """Every key that a trigger can have. Those that this one has not are None."""
    values = {name: plain(value) or None for name, value in trigger._asdict().items()}
    if trigger.at is At.CALL:
        values["at"] = None
    for name, key in _WHEN.items():
        values[key] = None
        if trigger.has_conditions:
            values[key], values[name] = values[name], None
    return values


def plain(value: object) -> object:
    """An attribute's value as YAML and JSON have it."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date):
        return value.isoformat()
    return list(value) if isinstance(value, tuple) else value


def _attributes(values: Values, known: tuple[str, ...]) -> tuple[Values, Values]:
    attributes, rest = {}, dict(values)
    for key, value in values.items():
        if key in KEYS and (name := KEYS[key].attribute or key) in known:
            with suppress(ValueError):  # a gate of the person's own, say
                attributes[name] = KEYS[key].typed(value)
                del rest[key]
    return attributes, rest


def _set_values(thing: Entry | LogEvent) -> Values:
    values = {}
    for name, key in KEYS.items():
        if value := getattr(thing, key.attribute or name, None):
            values[name] = plain(value)
    if thing.logged:
        values["logged"] = clock.iso(
            thing.logged, "milliseconds" if thing.logged % 1 else "seconds"
        )
    if isinstance(thing, LogEvent) and thing.until:
        values["until"] = clock.iso(thing.until)
    return values
