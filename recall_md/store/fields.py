"""The fields that mean something to us, in either format, however a person has spelled them."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from recall_md.model.entry import STATUSES
from recall_md.store.files import Json
from recall_md.text import clock


def flag(raw: object) -> bool:
    word = str(raw).strip().lower()
    if word not in ("true", "yes", "y", "on", "1", "false", "no", "n", "off", "0"):
        raise ValueError(f"must be true or false, not {raw!r}")
    return word in ("true", "yes", "y", "on", "1")


def texts(raw: object) -> list[str]:
    """A list, or a single value that stands for one."""
    if isinstance(raw, str) and raw.startswith("[") and raw.endswith("]"):
        inner, raw = raw, raw[1:-1].split(",")
        with suppress(ValueError, RecursionError):
            raw = json.loads(inner)
    values = raw if isinstance(raw, list) else [raw]
    if any(isinstance(value, dict | list) for value in values):
        raise ValueError("must be a list of texts; quote any that holds a colon")
    return [text for value in values if (text := str(value).strip())]


def _items(raw: object) -> list[str]:
    """Commands, paths or tags, which would never match with a typist's commas or quotes in them."""
    if isinstance(raw, str) and not raw.startswith("[") and not {"'", '"'} & set(raw):
        raw = raw.split(", ")
    return [text[1:-1] if text[0] + text[-1] in ("“”", "‘’") else text for text in texts(raw)]


def _paths(raw: object) -> list[str]:
    found = _items(raw)
    if any(min(path, default=" ") < " " for path in found):  # YAML reads the \n of "src\new"
        raise ValueError("holds a backslash in double quotes; write the path with /")
    return found


def names(raw: object) -> list[str]:
    """Ids or registers, which hold no spaces or commas of their own."""
    return [w.strip("^\"'").lower() for text in texts(raw) for w in text.replace(",", " ").split()]


def _name(raw: object) -> str:
    if len(found := names(raw)) != 1 or len(found[0]) > 80:
        raise ValueError(f"must be one word, not {raw!r}")
    return found[0]


def _text(raw: object) -> str:
    return "; ".join(texts(raw)) if isinstance(raw, list) else str(raw)


def _day(raw: object) -> str:
    if day := clock.spelled_day(str(raw).strip()):
        return day
    raise ValueError(f"is not a clear date: {raw!r}; write it as YYYY-MM-DD")


def _one_of(*words: str) -> Callable[[object], str]:
    def read(raw: object) -> str:
        if (word := str(raw).strip().lower()) not in words:
            raise ValueError(f"must be one of {', '.join(words)}, not {raw!r}")
        return word

    return read


READERS: dict[str, Callable[[object], Any]] = {
    "id": _name,
    "status": _one_of(*STATUSES),
    "source": _one_of("user", "agent"),
    **dict.fromkeys(("gate", "register", "scope", "confidence"), lambda raw: _text(raw).lower()),
    **dict.fromkeys(("pinned", "guard"), flag),
    **dict.fromkeys(("created", "last_verified", "due", "expires", "until", "retired"), _day),
    **dict.fromkeys(("commands", "tags"), _items),
    "paths": _paths,
    "was": texts,
    **dict.fromkeys(("supersedes", "superseded_by", "replaces"), names),
    **dict.fromkeys(("why", "quote", "evidence", "reason", "title"), _text),
    **dict.fromkeys(("session", "message", "branch", "origin", "logged"), _text),
}


def tidy(raw: Json) -> tuple[Json, dict[str, str]]:
    """The known fields of `raw` in their proper types, and what is wrong with the rest."""
    fields, faults = {}, {}
    for key, value in raw.items():
        is_null = value in ("~", "null", "Null", "NULL") and key not in ("why", "quote")
        if key in READERS and value != "" and not is_null:
            try:
                fields[key] = READERS[key](value)
            except ValueError as error:
                if key != "source":  # other tools put a link or a name there
                    faults[key] = f"`{key}` {error}"
    return fields, faults
