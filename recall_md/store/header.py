"""YAML frontmatter. Every scalar is read as text, and edits touch only the lines concerned.

PyYAML would turn `0123456` into 42798 and drop comments on the way back, so it never rewrites a
file that a person may have edited.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from recall_md.errors import RecallError
from recall_md.store.files import Json
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    import yaml

MAX_BYTES = 64 * 1024
_MAX_DEPTH = 20

_KEY_NAME = r"[^\W\d][\w -]{0,60}?"
_COLON = r"[ \t]*:(?:[ \t\xa0]+|$)"
_KEY = rf"""["']?(?P<key>{_KEY_NAME})["']?{_COLON}"""
_RUN_TOGETHER = {"lastverified": "last_verified", "supersededby": "superseded_by"}
_TRAILING_COMMENT = r"""(?<![ \t])[ \t]+#[^"']*$"""
_CONTINUES_A_VALUE = (" ", "\t", "- ", "]")

# What people type or paste where YAML wants spaces: in the margin, and after a colon or a dash.
_TABS = r"(?m)^\t+|(?<=[:-])\t+"
_NO_BREAK_SPACES = r"(?m)^(?:\w[\w \xa0-]*+:\xa0*|\xa0+)"

# Dates, and names too long for YAML to take them for `no`, `null` or `false`.
_NEEDS_NO_QUOTES = r"\d{4}-\d\d-\d\d|[a-z][a-z0-9-]{5,}|done"
# JSON lets these stand in a string, but YAML refuses them or breaks the line there.
_NEEDS_AN_ESCAPE = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"


class Unreadable(ValueError):
    """YAML that we cannot read, with the line at fault, counted from 1."""

    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.line = line


def find(lines: list[str]) -> tuple[int, int] | None:
    """The indexes of the two fences, if `lines` start with frontmatter."""
    start = _opening_fence(lines)
    if start is None:
        return None
    end = _closing_fence(lines, start)
    if end is None or _is_prose(lines[start + 1 : end]):
        return None
    return start, end


def _opening_fence(lines: list[str]) -> int | None:
    for number, line in enumerate(lines):
        if line.strip() == "---":
            return number
        if line.strip():
            break
    return None


def _closing_fence(lines: list[str], start: int) -> int | None:
    for number in range(start + 1, len(lines)):
        if lines[number].rstrip() in ("---", "..."):
            return number
    return None


def _is_prose(lines: list[str]) -> bool:
    """Whether `lines` say something and have no key, so that the dashes around them are rules."""
    said = [line.lstrip() for line in lines if line.strip()]
    if not said:
        return False
    return not any(re.match(_KEY, line) for line in said)


def parse(text: str) -> Json:
    """The keys and values of a YAML mapping, with keys in one spelling."""
    import yaml

    if len(text) > MAX_BYTES:
        raise Unreadable("the YAML is over the limit of 64 KB", 1)
    text = _with_plain_spaces(text)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        top_level = _vet(yaml.parse(text, loader))
        found = yaml.load(text, loader) or {}
    except yaml.YAMLError as error:
        raise _explain(error) from None
    if not isinstance(found, dict):
        raise Unreadable("the YAML is not a list of `key: value` lines", 1)
    _refuse_repeats(top_level)
    return {spell(key): value for key, value in found.items()}


def _with_plain_spaces(text: str) -> str:
    text = re.sub(_TABS, lambda match: match[0].replace("\t", "  "), text)
    if "\xa0" in text:  # pasted from a web page
        text = re.sub(_NO_BREAK_SPACES, lambda match: match[0].replace("\xa0", " "), text)
    return text


def _vet(events: Iterable[yaml.Event]) -> list[yaml.Event]:
    """Refuse what is unsafe to load, and return an event for each outer key and value in turn."""
    import yaml

    depth = 0
    top_level = []
    for event in events:
        if isinstance(event, yaml.AliasEvent):
            reason = "YAML aliases are not read; quote a value that starts with *"
            raise Unreadable(reason, _line_of(event))
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > _MAX_DEPTH:
            raise Unreadable("the YAML is nested too deeply", _line_of(event))
        if depth == 1:  # a nested value is seen here once, as it ends
            top_level.append(event)
    return top_level[1:]  # the first is the start of the mapping itself


def _refuse_repeats(top_level: list[yaml.Event]) -> None:
    """PyYAML lets the last of two values win, though a person may have meant the first."""
    keys, values = top_level[::2], top_level[1::2]
    seen: dict[str, str | None] = {}
    for key, value in zip(keys, values, strict=True):
        name = spell(_text_of(key) or "")
        text = _text_of(value)
        if name in seen and (text is None or text != seen[name]):
            raise Unreadable(f"`{name}` is set twice; keep one", _line_of(key))
        seen[name] = text


def _text_of(event: yaml.Event) -> str | None:
    """The text of a scalar; None for a list or a mapping."""
    return getattr(event, "value", None)


def _line_of(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _explain(error: yaml.YAMLError) -> Unreadable:
    """PyYAML's error in our words, at the line where a person should look."""
    reason = getattr(error, "problem", None) or "it holds a control character"
    context = getattr(error, "context", None) or ""
    # An open quote is best shown where it opens, but the start of a block says nothing.
    mark = getattr(error, "context_mark", None)
    if mark is None or "block" in context:
        mark = getattr(error, "problem_mark", None)
    line = mark.line + 1 if mark else 1
    return Unreadable(f"the YAML does not parse ({reason})", line)


def salvage(lines: list[str]) -> Json:
    """The one-line values of frontmatter that does not parse, so that a `status` still counts."""
    found = {}
    for line in lines:
        if match := re.match(_KEY + r"(?P<rest>.*)", line):
            value, _, _comment = match["rest"].partition(" #")
            found[spell(match["key"])] = value.strip().strip("\"'")
    return found


def spell(key: str) -> str:
    """`Last-Verified` is `last_verified`."""
    name = re.sub(r"[ -]", "_", key.strip().lower())
    return _RUN_TOGETHER.get(name, name)


def scalar(value: object) -> str:
    """`value` as one line of YAML that any reader gives back unchanged."""
    if isinstance(value, str) and re.fullmatch(_NEEDS_NO_QUOTES, value):
        return value
    encoded = json.dumps(value, ensure_ascii=False)
    return re.sub(_NEEDS_AN_ESCAPE, lambda match: f"\\u{ord(match[0]):04x}", encoded)


def patch(text: str, changes: Json) -> str:
    """Set keys in the frontmatter of `text`, adding it if need be. None removes a key."""
    lines = text.split("\n")
    fences = find(lines)
    if fences is None:
        lines = ["---", "---", *lines]
        fences = (0, 1)
    start, end = fences
    lines[start + 1 : end] = _changed(lines[start + 1 : end], changes)
    return "\n".join(lines)


def patch_document(text: str, changes: Json) -> str:
    """Set keys in a whole YAML file, which may mark its start with `---` and its end with `...`."""
    lines = text.rstrip().split("\n")
    marks = [line.rstrip() for line in lines]
    end = marks.index("...") if "..." in marks else len(lines)
    lines[:end] = _changed(lines[:end], changes)
    return "\n".join(lines) + "\n"


def _changed(old: list[str], changes: Json) -> list[str]:
    new = old.copy()
    for key, value in changes.items():
        _set(new, key, value)
    if not _changes_nothing_else(changes, old, new):
        raise RecallError(
            f"This YAML cannot safely take a change to {', '.join(changes)}. Give it one "
            "`key: value` to a line, within 64 KB, and try again; the file was not changed."
        )
    return new


def _changes_nothing_else(changes: Json, old: list[str], new: list[str]) -> bool:
    """YAML has layouts that an edit by lines gets wrong, such as a key inside a long quotation."""
    try:
        before = parse("\n".join(old) + "\n")
    except Unreadable:
        return True  # there is no reading of it to preserve
    kept = {key: value for key, value in before.items() if key not in changes}
    added = [f"{key}: {scalar(value)}" for key, value in changes.items() if value is not None]
    try:
        after = parse("\n".join(new) + "\n")
        expected = kept | parse("\n".join(added))
    except Unreadable:
        return False
    return after == expected


def _set(block: list[str], key: str, value: object) -> None:
    """Give `key` this value wherever the outer mapping has it, or else at the end."""
    margin = _margin(block)
    labels = _labels(block, key, margin)
    if not labels and value is not None:
        block.append(f"{margin}{key}: {scalar(value)}")
    for first, label in reversed(labels.items()):  # from the end, so that the numbers stay true
        last = _last_line_of_value(block, first, margin)
        if value is None:
            del block[first : last + 1]
        else:
            block[first : last + 1] = [label + scalar(value) + _comment(block[first])]


def _match_key(line: str) -> re.Match[str] | None:
    return re.match(r"(?P<margin>\s*)" + _KEY, line)


def _margin(block: list[str]) -> str:
    """The indentation of the outer keys, which is that of the first."""
    for line in block:
        if match := _match_key(line):
            return match["margin"]
    return ""


def _labels(block: list[str], key: str, margin: str) -> dict[int, str]:
    """For each line that sets `key`, its text up to the value, as the person spelled it."""
    labels = {}
    for number, line in enumerate(block):
        match = _match_key(line)
        if match and match["margin"] == margin and spell(match["key"]) == key:
            label = match[0]
            labels[number] = label + " " if label.endswith(":") else label
    return labels


def _last_line_of_value(block: list[str], first: int, margin: str) -> int:
    """A value may run over several lines. Blank lines and comments after it are not part of it."""
    last = first
    for number in range(first + 1, len(block)):
        line = block[number][len(margin) :]
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not line.startswith(_CONTINUES_A_VALUE):
            break
        last = number
    return last


def _comment(line: str) -> str:
    """The comment at the end of `line`, with the space before it; empty if there is none."""
    match = re.search(_TRAILING_COMMENT, line)
    return match[0] if match else ""
