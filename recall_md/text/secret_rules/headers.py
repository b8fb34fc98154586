"""Credentials in HTTP headers, as they are sent or as code spells them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.secret_rules import Found, positions

_GIVEN = r"""\\?["'`]?\]?[ \t]{0,40}(?:=>|[:=,])[ \t]{0,40}\\?["'`]?"""
_TOKEN = r"(?P<secret>[\w.~+/=:-]{6,})"
_BEFORE_A_TOKEN = {
    "authorization": rf"(?i)authorization{_GIVEN}(?P<scheme>[a-z-]{{3,20}} +)?{_TOKEN}",
    "bearer ": rf"(?i)bearer +{_TOKEN}",
    ": basic ": rf"(?i): (?P<scheme>basic +){_TOKEN}",
}
_COOKIES = rf"""(?i)cookie(?:{_GIVEN}| ["']?)| -b ["']?"""
_COOKIE = r"""(?P<name>[\w.$-]{1,80})(?:="?(?P<secret>[^\s;"'`\\]*)"?)?(?P<more>; ?)?"""
_COOKIE_ATTRIBUTES = ("path", "domain", "expires", "max-age", "samesite")
_SESSION_WORDS = ("sess", "sid", "auth", "token", "jwt", "login", "remember")
_JUDGED = 100  # characters of a value


def find(text: str, lowered: str, hints: list[str]) -> Iterator[Found]:
    starts = ["cookie", " -b "] if "curl " in hints else ["cookie"]
    if "=" in text and (anchors := positions(lowered, starts)):
        yield from _cookies(text, anchors)
    for hint in hints:
        if hint in _BEFORE_A_TOKEN:
            yield from _tokens(text, lowered, hint)


def _tokens(text: str, lowered: str, hint: str) -> Iterator[Found]:
    from recall_md.text.secret_rules import values

    done = 0
    for anchor in positions(lowered, [hint]):
        if anchor < done or not (match := re.compile(_BEFORE_A_TOKEN[hint]).match(text, anchor)):
            continue
        done = match.end()
        value = match["secret"].rstrip(".:")
        scheme = (match.groupdict().get("scheme") or "").strip().lower()
        if scheme == "basic" and _is_user_and_password(value):
            is_secret = True
        else:
            is_call = text.startswith("(", done)
            judged = value[:_JUDGED]
            is_secret = not is_call and values.is_key(judged) and not values.is_code(judged)
            is_secret = is_secret and not values.names_a_credential(judged)
        if is_secret:
            yield match.start("secret"), match.start("secret") + len(value), "token"


def _is_user_and_password(value: str) -> bool:
    import binascii

    try:
        decoded = binascii.a2b_base64(value + "==").decode()
    except ValueError:
        return False
    return ":" in decoded and decoded.isprintable()


def _cookies(text: str, anchors: list[int]) -> Iterator[Found]:
    from recall_md.text.secret_rules import values

    position = 0
    for anchor in anchors:
        if anchor < position or not (header := re.compile(_COOKIES).match(text, anchor)):
            continue
        position = header.end()
        while cookie := re.compile(_COOKIE).match(text, position):
            position = cookie.end()
            name, value = cookie["name"].lower(), (cookie["secret"] or "")[:_JUDGED]
            if any(word in name for word in _SESSION_WORDS):
                is_secret = values.is_likely_password(value) and not values.is_code(value)
            else:
                is_secret = name not in _COOKIE_ATTRIBUTES and values.is_key(value)
            if is_secret:
                yield *cookie.span("secret"), "token"
            if not cookie["more"]:
                break
