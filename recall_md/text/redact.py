"""Secrets: refused in a note, and cut from everything else before it is written.

Each pattern runs only if a cheap hint is in the text, and starts at a fixed prefix or has bounded
repeats, so that a long hostile line costs linear time.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = (
    r"(?<![\w-])(?P<secret>sk-(?=[\w-]{0,60}?(?:[A-Z]|[a-z0-9]{20}))[\w-]{20,}"
    r"|[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}|gh[pousr]_\w{20,}|github_pat_\w{20,}"
    r"|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|xapp-[\w-]{20,}|sk-(?:ant|proj)-[\w-]{16,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:npm|hf)_[A-Za-z0-9]{30,}"
    r"|pypi-AgE[\w-]{30,}|SG\.[\w-]{16,32}\.[\w-]{16,}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,})"
)
_PEM = (
    r"(?s)(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----"
    r"(?:.*?-----END [A-Z ]{0,50}-----|.*))"
)
_ASSIGNMENT = (
    r"(?i)(?:passw(?:or)?d|passphrase|_pwd|_pass|secret|token|key_base|(?:api ?|access |[_-])key)"
    r"""["']?(?: {0,3}[:=]>? {0,3}|(?<=word) is |(?<=--password) )["'`]?"""
    r"""(?P<secret>(?<=")[^"\n]{6,200}(?=")|(?<=')[^'\n]{6,200}(?=')|[^\s"'`,;&]{6,})"""
)
_IN_A_URL = r"://[^\s:/@]{0,100}:(?!\d{1,5}/)(?P<secret>[^\s/]{1,200}|[^\s@]{1,100})@"
_IN_A_COMMAND = (
    r"""(?:\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,60}:"""
    r"""|\bmysql\w{0,5} [^\n]{0,200}?(?<= )-p["']?)(?P<secret>[^\s"']{4,})"""
)
_NAMES = "pass pwd secret token key"

# What it is called, a mark that the text must hold, hints of which it must hold one in any case,
# and a pattern whose group `secret` is cut.
_RULES = [
    (name, mark, hints.split(), pattern)
    for name, mark, hints, pattern in (
        ("private key", "-----", "begin", _PEM),
        ("API key", "_", "k_live k_test whsec_ ghp_ gho_ ghu_ ghs_ ghr_ _pat_ npm_ hf_", _TOKEN),
        ("API key", "-", "sk- glpat- xox xapp- pypi-", _TOKEN),
        ("API key", "A", "akia asia aiza", _TOKEN),
        ("API key", "9", "ya29.", _TOKEN),
        ("API key", "G", "sg.", _TOKEN),
        ("API key", "J", "eyj", _TOKEN),
        ("password", "@", "://", _IN_A_URL),
        ("password", "-", "curl mysql", _IN_A_COMMAND),
        ("webhook", "/", "hooks.slack.com", r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"),
        ("token", " ", "bearer", r"(?i)\bbearer (?P<secret>[\w.~+/=-]{16,})"),
        ("token", ":", "basic", r"(?i): basic (?P<secret>[\w+/=]{16,})"),
        ("credential", "=", _NAMES, _ASSIGNMENT),
        ("credential", ":", _NAMES, _ASSIGNMENT),
        ("credential", " ", "password", _ASSIGNMENT),
    )
]
_PRIVATE = r"(?is)<private>.*?(?:</private>|\Z)"


class Secret(NamedTuple):
    kind: str  # what people call it, such as "API key"
    line: int


def redact(text: str) -> str:
    """`text` with each secret and each `<private>` span replaced by a label."""
    text = without_private(text)
    pieces, position = [], 0
    for start, end, name in sorted(_secrets(text)):
        if start >= position:
            pieces += [text[position:start], f"[redacted {name}]"]
        position = max(position, end)
    return "".join(pieces) + text[position:]


def find_secret(text: str) -> Secret | None:
    """The first secret in `text`."""
    found = min(_secrets(text), default=None)
    return Secret(found[2], text.count("\n", 0, found[0]) + 1) if found else None


def without_private(text: str, *, closed_only: bool = False) -> str:
    """`text` less what stands between `<private>` tags, or after one that is never closed."""
    tagged = "<" in text and "<private>" in text.lower()
    if not tagged:
        return text

    def label(span: re.Match[str]) -> str:
        return (
            span[0] if closed_only and not span[0].lower().endswith("</private>") else "[private]"
        )

    return re.sub(_PRIVATE, label, text)


def _secrets(text: str) -> list[tuple[int, int, str]]:
    holds = text.lower().__contains__
    hinted = {
        pattern: name
        for name, mark, hints, pattern in _RULES
        if mark in text and any(map(holds, hints))
    }
    return [
        (*match.span("secret"), name)
        for pattern, name in hinted.items()
        for match in re.finditer(pattern, text)
        if name in ("private key", "API key") or _is_a_value(name, match)
    ]


def _is_a_value(name: str, match: re.Match[str]) -> bool:
    """Tell a secret from the code, variables and prose that stand in the same places."""
    value = match["secret"]
    if re.match(
        r"[<{%\[*]|\.\.\.|https?:|\$(?:[{(]|[A-Z_\d]+\b|[a-z_]+\b)|[~.]?/[a-z.]{2,12}/", value
    ):
        return False
    if name == "password":
        return value.lower() not in ("password", "pass", "xxx")
    if " " in value or re.match(r"[\w.]{1,80}[(\[]|(?:process\.)?env\.|self\.|os\.", value):
        return False
    label = match.string[match.start() : match.start("secret")].lower()
    mixed = bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))
    if "pass" in label or "pwd" in label:
        names_itself = re.fullmatch(r"(?i)[a-z_.]{0,40}(?:pass(?:word|wd)?|pwd)\)?", value)
        return not names_itself and (mixed or label[-1] in "\"'=" or len(value) > 15)
    # `refresh_v2_endpoint` names something; a key has a long run that is no word.
    return (
        mixed
        and len(value) >= 12
        and not re.fullmatch(r"(?:[a-z]{1,14}\d?[_.:-]){2,12}[a-z]{1,14}\d?", value)
    )
