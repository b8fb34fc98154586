"""Where the secrets in a text are. Each module here knows one way in which they are written.

Every prompt and message comes through here, so a module is imported only for a text that hints at
it. It finds its anchors with `str.find` and reads a bounded stretch from each, so that hostile
text costs linear time.
"""

from __future__ import annotations

from collections.abc import Iterable

Found = tuple[int, int, str]  # its start, its end, and what people call it

_NAME_HINTS = ("pass", "pw", "secret", "token", "key", "auth", "cred")
_HEADER_HINTS = ("authorization", "bearer ", ": basic ", "cookie", "curl ")
_OPTION_HINTS = (" -p", " -a", " -w", " -u", " -s", " -b", " --u", " --a", " --p")

# Turns each character that can be part of a vendor's token into `x`, and any other into a space.
_TOKEN_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.~+/"
_TOKEN_MASK = bytes(120 if byte in _TOKEN_CHARACTERS else 32 for byte in range(256))
LONG_RUN = b"x" * 20


def find_all(text: str) -> list[Found]:
    """Each secret in `text`, in order. They may overlap."""
    plain = text.encode("ascii", "replace")  # one byte to a character, so positions carry over
    lowered = plain.lower().decode()
    found: list[Found] = []

    if hints := [hint for hint in _NAME_HINTS if hint in lowered]:
        from recall_md.text.secret_rules import names

        found += names.find(text, positions(lowered, hints))
        if "key" in hints and "private key" in lowered and "----" in text:
            from recall_md.text.secret_rules import pem

            found += pem.find(text)

    if hints := [hint for hint in _HEADER_HINTS if hint in lowered]:
        from recall_md.text.secret_rules import headers

        found += headers.find(text, lowered, hints)

    if "identified " in lowered:
        from recall_md.text.secret_rules import sql

        found += sql.find(text, lowered)

    if " -" in text and any(hint in lowered for hint in _OPTION_HINTS):
        from recall_md.text.secret_rules import commands

        found += commands.find(text, lowered)

    if ("@" in text and "://" in text) or ("/" in text and "hook" in lowered) or "sig=" in text:
        from recall_md.text.secret_rules import urls

        found += urls.find(text)

    mask = plain.translate(_TOKEN_MASK)
    if LONG_RUN in mask:
        from recall_md.text.secret_rules import vendors

        found += vendors.find(text, mask)

    found.sort()
    return found


def positions(text: str, words: Iterable[str]) -> list[int]:
    """Where any of `words` starts in `text`, in order."""
    found = []
    for word in words:
        at = text.find(word)
        while at >= 0:
            found.append(at)
            at = text.find(word, at + len(word))
    found.sort()
    return found
