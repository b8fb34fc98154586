"""URLs that hold a password, or that are themselves a secret."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.secret_rules import Found

_USER = r"://[^\s:/@]{0,100}:"
_NOT_A_PORT = r"(?!\d{1,5}/)"
_PASSWORD = _USER + _NOT_A_PORT + r"(?P<secret>[^\s/]{1,200}|[^\s@]{1,100})@"
_TOKEN_AS_USER = r"://(?P<secret>[\w-]{20,200})@"

_WEBHOOKS = (
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "hooks.zapier.com/hooks/catch/",
)
_SIGNATURE = r"[?&]sig=(?P<secret>[\w%+/=-]{30,})"


def find(text: str) -> Iterator[Found]:
    if "@" in text and "://" in text:
        for match in re.finditer(_PASSWORD, text):
            from recall_md.text.secret_rules import values

            if not values.is_placeholder(match["secret"]):
                yield *match.span("secret"), "password"
        for match in re.finditer(_TOKEN_AS_USER, text):
            from recall_md.text.secret_rules import values

            if values.is_generated(match["secret"]):
                yield *match.span("secret"), "token"
    for address in _WEBHOOKS:
        if address in text:
            for match in re.finditer(re.escape(address) + r"(?P<secret>[\w/@-]{12,})", text):
                if any(map(str.isdigit, match["secret"])):
                    yield *match.span("secret"), "webhook"
    if "sig=" in text:
        for match in re.finditer(_SIGNATURE, text):
            yield *match.span("secret"), "token"
