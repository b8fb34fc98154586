"""Which values of our keys are ours too, and which are the person's words."""

from __future__ import annotations

from recall_md.model.entry import REGISTERS
from recall_md.store import fields
from recall_md.store.erasing.passage import Passage
from recall_md.text import clock
from recall_md.text.prose import ERASED

_PROSE = "Any words at all"
# What we write under keys that take any text.
_OUR_WORDS = {
    "confidence": r"^(?:high|medium|low)$",
    "evidence": r"^(?:stated|inferred|corrected) on [\d-]+$",
    "reason": r"^(?:corrected|undone)$",
    "origin": r"^[\w-]+:|#\w+$",  # by which an import knows what it has brought in
}


def is_ours(key: str, raw: str) -> bool:
    """Whether `raw` is a flag, date, time, id or enum, which the reader of `key` says."""
    if key not in fields.KEYS:
        return False
    if key == "register":
        return raw.strip().lower() in REGISTERS
    if fields.KEYS[key].read is fields.names:
        return True
    if _reads(key, _PROSE):
        return False
    return _reads(key, raw) or bool(clock.parse(raw.strip()))


def under(key: str, passage: Passage) -> Passage:
    """`passage` as the value of `key`."""
    return passage._replace(key=key, ours=_OUR_WORDS.get(key, ""), is_name=key == "register")


def as_list(key: str, erased: str) -> list[str]:
    """The items of a list typed without brackets, if it now starts with one that would mislead."""
    if key not in fields.KEYS or fields.KEYS[key].typed is not tuple:
        return []
    if not erased.startswith(ERASED):
        return []
    stand_in = "\ue000"
    values = fields.tidy({key: erased.replace(ERASED, stand_in)}).values
    return [item.replace(stand_in, ERASED) for item in values.get(key, [])]


def _reads(key: str, raw: str) -> bool:
    reader = fields.KEYS[key]
    try:
        value = reader.typed(reader.read(raw))
    except ValueError:
        return False
    return value is False or bool(value)  # a time that is none reads as 0
