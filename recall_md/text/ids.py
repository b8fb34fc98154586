"""Short ids that survive being read aloud, typed, and put in a file name."""

from __future__ import annotations

import os

try:  # hashlib would load OpenSSL, a quarter of what a hook may cost
    from _blake2 import blake2s
except ImportError:
    from hashlib import blake2s

_LETTERS = "abcdefghjkmnpqrstvwxyz"
_ALPHABET = (_LETTERS + "0123456789").encode() * 8  # a character for each byte


def fresh() -> str:
    """A random id."""
    return _spell(os.urandom(8))


def derive(*parts: object, length: int = 8) -> str:
    """The same id for the same `parts`, on any machine."""
    text = "\0".join(map(str, parts))
    return _spell(blake2s(text.encode(errors="replace"), digest_size=length).digest())


def digest(content: bytes) -> str:
    """A value that no other content will have."""
    return blake2s(content).hexdigest()


def short(session: str) -> str:
    """Enough of a session's id to tell it from others."""
    is_uuid = len(session) == 36 and session.count("-") == 4
    if not is_uuid:
        return session
    version = session[14]
    if version == "7":  # it starts with the time, which sessions of one minute share
        return session[:18]
    return session[:8]


def _spell(data: bytes) -> str:
    # A letter comes first, so that YAML never takes an id for a number.
    return _LETTERS[data[0] % len(_LETTERS)] + data[1:].translate(_ALPHABET).decode()
