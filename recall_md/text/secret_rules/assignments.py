"""The ways in which code, settings, command lines and prose give a value to a name."""

from __future__ import annotations

import re

from recall_md.text.secret_rules import values
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import Literal

    from recall_md.text.secret_rules.names import Meaning

    # How a value is tied to its name: by syntax that prose does not use, by a colon or a verb, or
    # merely by coming next.
    Tie = Literal["firm", "loose", "none"]


_CLOSER = r"""(?:\\?["'`])?[\]})*]{0,2}"""  # of `env["NAME"]` or `**Name**`
_TYPE = r"(?:\??: ?[&\w.|<>\[\] ]{1,30}?| [\w\[\]]{1,12}|\[\d*\])(?= ?= ?\w?[\"'`])"
_OPERATOR = r"(?:[:?|]{0,2}={1,3}>?|!==?|:-|:(?!:)\*{0,2}|<-|\|\||\?\?)"
_SPACE = r"[ \t]{0,200}+"
_WRAPPED = r"""(?:\n[ \t]{1,40}(?=["'][^\n"']{1,200}["'](?!:)))?"""  # a string on the next line
_ASSIGNED = rf"{_CLOSER}(?:{_TYPE})?{_SPACE}(?P<operator>{_OPERATOR}){_SPACE}{_WRAPPED}"
_SPOKEN = (
    r"(?i)(?: (?:for|of|on|to)(?: [\w.@'%-]{1,30}){1,3}?)?"
    r" (?:(?:is|was)(?: now| still| set to)?:?|to|=) "
)
_FIRST_ARGUMENT = r"""\( ?\\?["'][\w.:-]*$"""
_NEXT_ARGUMENT = r"""\\?["'], ?(?=\\?["'])"""
_VALUE_FIELD = r"""["']?,?\s{1,40}["']?[Vv]alue["']?(?:=|: ?)"""  # name: X, then value: Y

_QUOTED = (
    r"""(?:[bru@NE]?(?P<quote>\\?["'`])(?:(?P=quote){2})?)"""
    r"(?P<value>(?:(?!(?P=quote))(?:\\.|[^\n])){1,20000}+)(?P=quote)"
)
# A separator is part of the value unless another field follows it.
_BARE = (
    r"""["'`]?(?P<value>(?:[^\s"'`,;&\\<]++|[,;&](?=\w)(?![\w.-]{1,40}[=:])|\\(?![nrt"']|\s)"""
    r"""|<(?!/))++)"""
)
_JUDGED = 80  # characters of a value
_LOOKAHEAD = 42  # for the next field


class _Value(NamedTuple):
    text: str
    start: int
    end: int
    quoted: bool


def secret_after(text: str, start: int, end: int, meaning: Meaning) -> tuple[int, int] | None:
    """Where the secret is that is given to the name `text[start:end]`, if one is."""
    name = text[start:end]
    before = text[max(0, start - 60) : start].rpartition("\n")[2]
    link = _link(text, end, name, before)
    if not link:
        return None
    tie, position = link
    # Only the start of a value is read until it has proved a secret, as it may hold more names.
    value = _value_at(text, position, position + _JUDGED + _LOOKAHEAD)
    if not value or not _is_secret(value, tie, meaning, name, text[value.end : value.end + 20]):
        return None
    whole = _value_at(text, position, len(text)) or value
    return whole.start, whole.end


def _link(text: str, end: int, name: str, before: str) -> tuple[Tie, int] | None:
    """How the name that ends at `end` is tied to a value, and where that starts."""
    following = text[end]
    if following == ">":
        is_element = before.endswith("<") and f"</{name}>" in text[end : end + 200]
        return ("firm", end + 1) if is_element else None
    if following == ":" and before.endswith(":") and "arn:" in before:
        return None  # the address of a secret
    if following == "(":
        is_setter = name.lower().startswith(("set", "with")) or name == "PASSWORD"
        return ("firm", end + 1) if is_setter and text.startswith(("'", '"'), end + 1) else None

    if match := re.compile(_ASSIGNED).match(text, end):
        return _tie_of_assignment(text, match, name), match.end()
    if following in "\"'\\\n":
        if match := re.compile(_VALUE_FIELD).match(text, end):
            return "firm", match.end()
        match = re.compile(_NEXT_ARGUMENT).match(text, end)
        if match and (name[0] == "-" or re.search(_FIRST_ARGUMENT, before)):
            return "firm" if name.isupper() else "loose", match.end()
        return None
    if following not in " \t":
        return None
    match = re.compile(_SPOKEN).match(text, end)
    if match and name.lower() != "pass":  # which is a verb here
        return "firm" if text.startswith(('"', "'"), match.end()) else "loose", match.end()

    gap = text[end : end + 40].replace("\\\n", "  ")  # a command may go on in the next line
    position = end + len(gap) - len(gap.lstrip(" \t"))
    if name[0] == "-" or before.endswith(("ENV ", "#define ", "setenv ", "setx ")):
        return "firm", position
    if text.startswith(("'", '"'), position):
        is_sql = name == "PASSWORD" or re.search(r"(?i)\b(?:create|alter) (?:user|role) ", before)
        return "firm" if is_sql else "loose", position
    return "none" if name.isalpha() and name != "requirepass" else "loose", position


def _tie_of_assignment(text: str, match: re.Match[str], name: str) -> Tie:
    operator = match["operator"]
    if operator in ("==", "===", "!=", "!=="):
        return "loose"
    if text.startswith(('"', "'", '\\"', 'b"', "b'", "N'"), match.end()):
        return "firm"
    if match[0] == "=":
        return "firm"
    is_variable = name.isupper() and "_" in name and operator in (":", ":-")
    may_be_a_type = text[match.end() : match.end() + 1].isupper()
    return "firm" if is_variable and not may_be_a_type else "loose"


def _value_at(text: str, position: int, limit: int) -> _Value | None:
    if match := re.compile(_QUOTED).match(text, position):
        return _Value(match["value"][:_JUDGED], *match.span("value"), quoted=True)
    match = re.compile(_BARE).match(text, position, limit)
    if not match:
        return None
    value = match["value"]
    if not value.endswith("..."):
        value = value.rstrip(".:?)]}")
    if value.endswith("**"):  # the end of bold type
        value = value[:-2].removeprefix("**")
    start = match.start("value") + match["value"].find(value)
    return _Value(value[:_JUDGED].rstrip("!"), start, start + len(value), quoted=False)


def _is_secret(value: _Value, tie: Tie, meaning: Meaning, name: str, after: str) -> bool:
    if len(value.text) < values.SHORTEST_PASSWORD or not _fits(value, tie, meaning, name, after):
        return False
    if value.quoted:
        return True
    if value.text[0] == "-" or values.is_code(value.text):
        return False
    may_be_a_variable = tie != "firm" or after.startswith((",", ")"))
    return not (may_be_a_variable and values.names_a_credential(value.text))


def _fits(value: _Value, tie: Tie, meaning: Meaning, name: str, after: str) -> bool:
    """Whether the value looks enough like a secret, given how sure its name and its tie are."""
    text = value.text
    if meaning == "maybe a credential":
        if name.isupper() and "_" in name and tie == "firm":  # most such variables hold secrets
            return values.is_key(text) and not re.fullmatch(r"[A-Za-z_]+\d+", text)
        if name.lower() == "key" and not values.has_a_mixed_run(text):
            return False  # a hash or a UUID, by which something is looked up
        return tie != "none" and values.is_generated(text)
    if meaning == "credential":
        if tie == "none":
            return len(text) >= 20 and values.is_generated(text) and "/" not in text
        return values.is_key(text)
    if meaning == "maybe a password":
        if name == "PASS" and after.startswith(" ("):
            return False  # the name of a test, and how long it took
        return tie != "none" and values.is_coined(text) and values.is_likely_password(text)

    if tie == "none":
        return values.is_coined(text) and values.is_likely_password(text)
    if tie == "firm" and (value.quoted or not _may_be_a_word(text, after)):
        return values.is_given_password(text) and not _names_a_password(text)
    return values.is_likely_password(text)


def _may_be_a_word(value: str, after: str) -> bool:
    """Whether what has no quotes may be a variable in a call, or a word in a sentence."""
    if not value.isidentifier():
        return False
    if after.startswith((",", ")")) or values.is_everyday_word(value):
        return True
    next_word = after[1:].partition(" ")[0] if after.startswith(" ") else ""
    is_inflected = value.isalpha() and value.endswith(("s", "ed", "ing"))
    if is_inflected and (next_word.isalpha() or after.startswith(".")):
        return True
    return values.is_everyday_word(next_word)


def _names_a_password(value: str) -> bool:
    """As in `PASSWORD = "db_password"`, or a form's `password: "Password:"`."""
    words = values.pieces(value)
    return bool(words) and words[-1] == "password" and not values.has_digit(value)
