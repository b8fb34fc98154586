"""Secrets: refused in a note, and cut from everything else before it is written.

Each pattern runs only if a cheap hint is in the text, and starts at a fixed prefix or has bounded
repeats, so that a long hostile line costs linear time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_TOKEN = (
    r"(?<![\w-])(?P<secret>sk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}"
    r"|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|xapp-[\w-]{20,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:npm|hf)_[A-Za-z0-9]{30,}"
    r"|pypi-AgE[\w-]{30,}|SG\.[\w-]{16,32}\.[\w-]{16,}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,})"
)
_TOKEN_HINTS = (
    "sk- k_live k_test whsec_ ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- xox xapp- akia asia aiza ya29. "
    "npm_ hf_ pypi- sg. eyj"
).split()
_NAME = (
    r"(?:passw(?:or)?d|passphrase|_pwd|_pass|secret|token"
    r"|(?:api|access|private|secret|account)[_ -]?key)"
)
_EQUALS = r"""["']?(?: {0,3}[:=]>? {0,3}|(?<=word) is |(?<=--password) )["'`]?"""
_VALUE = r"""(?P<secret>(?<=")[^"\n]{6,200}(?=")|(?<=')[^'\n]{6,200}(?=')|[^\s"'`,;&]{6,})"""

# What it is called, lower-case hints, and a pattern whose group `secret` is cut.
_RULES = (
    (
        "private key",
        ("private key",),
        r"(?s)(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----"
        r"(?:.*?-----END [A-Z ]{0,50}-----|.*))",
    ),
    ("API key", _TOKEN_HINTS, _TOKEN),
    ("password", ("://",), r"://[^\s:/@]{0,100}:(?P<secret>[^\s/]{1,200})@"),
    ("webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"),
    ("token", ("bearer ", "basic "), r"(?i)(?:\bbearer|: basic) (?P<secret>[\w.~+/=-]{16,})"),
    (
        "credential",
        ("pass", "pwd", "secret", "token", "key"),
        f"(?i){_NAME}{_EQUALS}{_VALUE}",
    ),
)
_PRIVATE = r"(?is)<private>.*?(?:</private>|\Z)"


def redact(text: str) -> str:
    """`text` with each secret and each `<private>` span replaced by a label."""
    text = without_private(text)
    pieces, position = [], 0
    for start, end, name in sorted(_secrets(text)):
        if start >= position:
            pieces += [text[position:start], f"[redacted {name}]"]
        position = max(position, end)
    return "".join(pieces) + text[position:]


def find_secret(text: str) -> tuple[str, int] | None:
    """What the first secret in `text` is, and its line."""
    found = min(_secrets(text), default=None)
    return (found[2], text.count("\n", 0, found[0]) + 1) if found else None


def without_private(text: str) -> str:
    """`text` less what stands between `<private>` tags, or after one that is never closed."""
    return re.sub(_PRIVATE, "[private]", text) if "<private>" in text.lower() else text


def _secrets(text: str) -> Iterator[tuple[int, int, str]]:
    lowered = text.lower()
    for name, hints, pattern in _RULES:
        if any(map(lowered.__contains__, hints)):
            for match in re.finditer(pattern, text):
                if name in ("private key", "API key") or _is_a_value(name, match):
                    yield *match.span("secret"), name


def _is_a_value(name: str, match: re.Match[str]) -> bool:
    """Tell a secret from the code, variables and prose that stand in the same places."""
    value = match["secret"]
    if value.startswith(("$", "<", "{", "%", "[", "*", "...", "/", "~/", "./", "http")):
        return False
    if name == "password":
        return value.lower() not in ("password", "pass", "xxx")
    if re.match(r"[\w.]{1,80}[(\[]|(?:process\.)?env\.|self\.|os\.", value):
        return False
    label = match.string[match.start() : match.start("secret")]
    is_password = "pass" in label.lower() or "pwd" in label.lower()
    if is_password and (label[-1] in "\"'" or label[-1] == "=") and " " not in value:
        return not re.fullmatch(r"(?i)[a-z_.]*(?:pass\w*|pwd)\)?", value)
    mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(mixed and " " not in value and (is_password or len(value) >= 12))
