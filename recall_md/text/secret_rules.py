"""What secrets look like, and how to tell them from the code and prose around them.

Each pattern runs only if a cheap hint is in the text, and starts at a fixed prefix or has bounded
repeats, so that a long hostile line costs linear time. Its group `secret` is what gets cut.
"""

from __future__ import annotations

import re
from collections.abc import Callable

_PRIVATE_KEY = (
    r"(?s)(?P<secret>"
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----"
    r"(?:.*?-----END [A-Z ]{0,50}-----|.*)"  # one that is cut short runs to the end of the text
    r")"
)

_VENDOR_KEYS = (
    r"sk-(?=[\w-]{0,60}?(?:[A-Z]|[a-z0-9]{20}))[\w-]{20,}",  # OpenAI, but no sk-kebab-case-name
    r"[sr]k_(?:live|test)_\w{16,}",  # Stripe
    r"whsec_\w{24,}",
    r"gh[pousr]_\w{20,}",  # GitHub
    r"github_pat_\w{20,}",
    r"glpat-[\w-]{20,}",  # GitLab
    r"xox[a-z]-[\w-]{10,}",  # Slack
    r"xapp-[\w-]{20,}",
    r"sk-(?:ant|proj)-[\w-]{16,}",  # Anthropic, OpenAI
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",  # AWS
    r"AIza[\w-]{30,}",  # Google
    r"ya29\.[\w-]{20,}",
    r"(?:npm|hf)_[A-Za-z0-9]{30,}",  # npm, Hugging Face
    r"pypi-AgE[\w-]{30,}",
    r"SG\.[\w-]{16,32}\.[\w-]{16,}",  # SendGrid
    r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}",  # a JSON Web Token
)
_API_KEY = rf"(?<![\w-])(?P<secret>{'|'.join(_VENDOR_KEYS)})"

_URL_USER = r"://[^\s:/@]{0,100}:"
_NOT_A_PORT = r"(?!\d{1,5}/)"
_PASSWORD_IN_A_URL = _URL_USER + _NOT_A_PORT + r"(?P<secret>[^\s/]{1,200}|[^\s@]{1,100})@"

_CURL_USER = r"""\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,60}:"""
_MYSQL_OPTION = r"""\bmysql\w{0,5} [^\n]{0,200}?(?<= )-p["']?"""
_PASSWORD_IN_A_COMMAND = rf"(?:{_CURL_USER}|{_MYSQL_OPTION})" + r"""(?P<secret>[^\s"']{4,})"""

_SLACK_WEBHOOK = r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"
_BEARER_TOKEN = r"(?i)\bbearer (?P<secret>[\w.~+/=-]{16,})"
_BASIC_TOKEN = r"(?i): basic (?P<secret>[\w+/=]{16,})"

_LABEL = r"passw(?:or)?d|passphrase|_pwd|_pass|secret|token|key_base|(?:api ?|access |[_-])key"
_EQUALS = r" {0,3}[:=]>? {0,3}|(?<=word) is |(?<=--password) "
_QUOTED_VALUE = r"""(?<=")[^"\n]{6,200}(?=")|(?<=')[^'\n]{6,200}(?=')"""
_BARE_VALUE = r"""[^\s"'`,;&]{6,}"""
_ASSIGNMENT = (
    rf"""(?i)(?:{_LABEL})["']?(?:{_EQUALS})["'`]?(?P<secret>{_QUOTED_VALUE}|{_BARE_VALUE})"""
)
_LABEL_HINTS = ("pass", "pwd", "secret", "token", "key")

# How the values start that stand in for a secret, or say where it is.
_PLACEHOLDER = (
    r"[<{%\[*]|\.\.\."  # <yours>, {{ key }}, ****, ...
    r"|https?:"
    r"|\$(?:[{(]|[A-Z_\d]+\b|[a-z_]+\b)"  # a shell variable
    r"|[~.]?/[a-z.]{2,12}/"  # a path
)
_CALL_OR_LOOKUP = r"[\w.]{1,80}[(\[]|(?:process\.)?env\.|self\.|os\."
_PASSWORD_VARIABLE = r"(?i)[a-z_.]{0,40}(?:pass(?:word|wd)?|pwd)\)?"
_JOINED_WORDS = r"(?:[a-z]{1,14}\d?[_.:-]){2,12}[a-z]{1,14}\d?"
_EXAMPLE_PASSWORDS = ("password", "pass", "xxx")
_LONGEST_WORD = 15  # after "password:", anything longer is not prose
_SHORTEST_KEY = 12


def _is_real_password(match: re.Match[str]) -> bool:
    """Where only a password can stand, anything is one but a placeholder or an example."""
    value = match["secret"]
    return not re.match(_PLACEHOLDER, value) and value.lower() not in _EXAMPLE_PASSWORDS


def _is_real_value(match: re.Match[str]) -> bool:
    """Tell a secret from the code, variables and prose that stand in the same places."""
    value = match["secret"]
    if " " in value or re.match(_PLACEHOLDER, value) or re.match(_CALL_OR_LOOKUP, value):
        return False
    label = match.string[match.start() : match.start("secret")].lower()
    if "pass" in label or "pwd" in label:
        return _looks_like_a_password(value, label)
    return _looks_like_a_key(value)


def _looks_like_a_password(value: str, label: str) -> bool:
    if re.fullmatch(_PASSWORD_VARIABLE, value):
        return False
    if label.endswith(('"', "'", "=")):  # prose is neither quoted nor assigned
        return True
    return len(value) > _LONGEST_WORD or _has_letters_and_digits(value)


def _looks_like_a_key(value: str) -> bool:
    if len(value) < _SHORTEST_KEY or not _has_letters_and_digits(value):
        return False
    # `refresh_v2_endpoint` names something; a key has a long run that is no word.
    return not re.fullmatch(_JOINED_WORDS, value)


def _has_letters_and_digits(value: str) -> bool:
    return bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))


class _Rule:
    """One way in which a secret is written."""

    def __init__(
        self,
        kind: str,
        pattern: str,
        hints: dict[str, tuple[str, ...]],
        confirm: Callable[[re.Match[str]], bool] | None = None,
    ) -> None:
        self.kind = kind  # what people call it
        self.pattern = pattern
        # Marks, which are the quickest to look for, each with words in lower case. The pattern
        # runs on a text that holds some mark, and also one of that mark's words.
        self.hints = list(hints.items())
        self.confirm = confirm  # a second look at a match, if the pattern alone is not enough


_RULES = (
    _Rule("private key", _PRIVATE_KEY, hints={"-----": ("begin",)}),
    _Rule(
        "API key",
        _API_KEY,
        hints={
            "_": tuple("k_live k_test whsec_ ghp_ gho_ ghu_ ghs_ ghr_ _pat_ npm_ hf_".split()),
            "-": ("sk-", "glpat-", "xox", "xapp-", "pypi-"),
            "A": ("akia", "asia", "aiza"),
            "9": ("ya29.",),
            "G": ("sg.",),
            "J": ("eyj",),
        },
    ),
    _Rule("password", _PASSWORD_IN_A_URL, hints={"@": ("://",)}, confirm=_is_real_password),
    _Rule(
        "password",
        _PASSWORD_IN_A_COMMAND,
        hints={"-": ("curl", "mysql")},
        confirm=_is_real_password,
    ),
    _Rule("webhook", _SLACK_WEBHOOK, hints={"/": ("hooks.slack.com",)}, confirm=_is_real_value),
    _Rule("token", _BEARER_TOKEN, hints={" ": ("bearer",)}, confirm=_is_real_value),
    _Rule("token", _BASIC_TOKEN, hints={":": ("basic",)}, confirm=_is_real_value),
    _Rule(
        "credential",
        _ASSIGNMENT,
        hints={"=": _LABEL_HINTS, ":": _LABEL_HINTS, " ": ("password",)},
        confirm=_is_real_value,
    ),
)


def find_all(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each secret in `text`, in order. They may overlap."""
    found = []
    lowered = text.lower()
    for rule in _RULES:
        if not _is_hinted(rule, text, lowered):
            continue
        for match in re.finditer(rule.pattern, text):
            if rule.confirm is None or rule.confirm(match):
                start, end = match.span("secret")
                found.append((start, end, rule.kind))
    found.sort()
    return found


def _is_hinted(rule: _Rule, text: str, lowered: str) -> bool:
    for mark, words in rule.hints:
        if mark in text:
            for word in words:
                if word in lowered:
                    return True
    return False
