"""The passwords that SQL gives to users without saying `PASSWORD`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.secret_rules import Found, positions

_IDENTIFIED_BY = (
    r"(?i)identified (?:(?:with|via) \w{1,40}\s{1,20})?(?:by|as|using)\s{1,20}(?:password )?"
    r"""(?:\\?(?P<quote>["'])(?P<quoted>[^\n]{1,200}?)\\?(?P=quote)|(?P<bare>[\w$#-]{1,200}))"""
)
_STATEMENT = r"\b(?:(?:create|alter) (?:user|role)|grant) "


def find(text: str, lowered: str) -> Iterator[Found]:
    for anchor in positions(lowered, ["identified by", "identified with", "identified via"]):
        from recall_md.text.secret_rules import values

        match = re.compile(_IDENTIFIED_BY).match(text, anchor)
        if not match:
            continue
        # In prose, anything may be "identified by" an id.
        in_capitals = match[0].startswith("IDENTIFIED")
        if not in_capitals and not re.search(_STATEMENT, lowered[max(0, anchor - 120) : anchor]):
            continue
        if match["quoted"] and values.is_given_password(match["quoted"]):
            yield *match.span("quoted"), "password"
        elif match["bare"] and values.is_likely_password(match["bare"]):
            yield *match.span("bare"), "password"
