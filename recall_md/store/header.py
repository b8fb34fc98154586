"""YAML frontmatter. Every scalar is read as text, and edits touch only the lines concerned.

PyYAML would turn `0123456` into 42798 and drop comments on the way back, so it never rewrites a
file that a person may have edited.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress

from recall_md.errors import RecallError
from recall_md.store.files import Json

MAX_BYTES = 64 * 1024
_MAX_DEPTH = 20
_KEY = r"""["']?([^\W\d][\w -]{0,60}?)["']?[ \t]*:(?:[ \t\xa0]+|$)"""
_RUN_TOGETHER = {"lastverified": "last_verified", "supersededby": "superseded_by"}


class Unreadable(ValueError):
    """YAML that we cannot read, with the line at fault, counted from 1."""

    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.line = line


def find(lines: list[str]) -> tuple[int, int] | None:
    """The indexes of the two fences, if `lines` start with frontmatter."""
    start = next((n for n, line in enumerate(lines) if line.strip()), None)
    if start is None or lines[start].strip() != "---":
        return None
    ends = (n for n in range(start + 1, len(lines)) if lines[n].rstrip() in ("---", "..."))
    if (end := next(ends, None)) is None:
        return None
    said = [line for line in lines[start + 1 : end] if line.strip()]
    if said and not any(re.match(_KEY, line.lstrip()) for line in said):
        return None  # prose between two rules
    return start, end


def parse(text: str) -> Json:
    """The keys and values of a YAML mapping, with keys in one spelling."""
    import yaml

    if len(text) > MAX_BYTES:
        raise Unreadable("the YAML is over the limit of 64 KB", 1)
    text = re.sub(r"(?m)^\t+|(?<=[:-])\t+", lambda tabs: "  " * len(tabs[0]), text)
    if "\xa0" in text:  # pasted from a web page
        text = re.sub(
            r"(?m)^(?:\w[\w \xa0-]*+:\xa0*|\xa0+)", lambda m: m[0].replace("\xa0", " "), text
        )
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth, top = 0, []
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.AliasEvent):
                raise Unreadable(
                    "YAML aliases are not read; quote a value that starts with *", line
                )
            if depth == 1:  # the mapping's start, then a key and its value in turn
                top.append((getattr(event, "value", None), line))
            if depth > _MAX_DEPTH:
                raise Unreadable("the YAML is nested too deeply", line)
        found = yaml.load(text, loader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        if "block" in (getattr(error, "context", None) or ""):  # that mark is the block's start
            mark = getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", None) or "it holds a control character"
        raise Unreadable(
            f"the YAML does not parse ({reason})", mark.line + 1 if mark else 1
        ) from None
    if not isinstance(found, dict):
        raise Unreadable("the YAML is not a list of `key: value` lines", 1)
    _refuse_repeats(top[1:])
    return {spell(key): value for key, value in found.items()}


def _refuse_repeats(top: list[tuple[str | None, int]]) -> None:
    """PyYAML lets the last of two values win, though a person may have meant the first."""
    seen: dict[str, str | None] = {}
    for (key, line), (value, _) in zip(top[::2], top[1::2], strict=True):
        if (name := spell(key or "")) in seen and (value is None or value != seen[name]):
            raise Unreadable(f"`{name}` is set twice; keep one", line)
        seen[name] = value


def salvage(lines: list[str]) -> Json:
    """The one-line values of frontmatter that does not parse, so that a `status` still counts."""
    matches = (re.match(_KEY + r"(.*)", line) for line in lines)
    return {spell(m[1]): m[2].partition(" #")[0].strip().strip("\"'") for m in matches if m}


def spell(key: str) -> str:
    """`Last-Verified` is `last_verified`."""
    name = re.sub(r"[ -]", "_", key.strip().lower())
    return _RUN_TOGETHER.get(name, name)


def patch(text: str, changes: Json) -> str:
    """Set keys in the frontmatter of `text`, adding it if need be. None removes a key."""
    lines = text.split("\n")
    if not (fences := find(lines)):
        lines, fences = ["---", "---", *lines], (0, 1)
    start, end = fences
    block = lines[start + 1 : end]
    for key, value in changes.items():
        _set(block, key, value)
    _require_only(changes, lines[start + 1 : end], block)
    return "\n".join([*lines[: start + 1], *block, *lines[end:]])


def scalar(value: object) -> str:
    """`value` as one line of YAML that any reader gives back unchanged."""
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d|[a-z][a-z0-9-]{5,}|done", value):
        return value
    encoded = json.dumps(value, ensure_ascii=False)
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda m: json.dumps(m[0])[1:-1], encoded
    )


def _require_only(changes: Json, old: list[str], new: list[str]) -> None:
    """YAML has layouts that an edit by lines gets wrong, such as a key inside a long quotation."""
    try:
        before = parse("\n".join(old) + "\n")
    except Unreadable:
        return
    with suppress(Unreadable):
        lines = [f"{key}: {scalar(value)}" for key, value in changes.items() if value is not None]
        kept = {key: value for key, value in before.items() if key not in changes}
        if parse("\n".join(new) + "\n") == kept | parse("\n".join(lines)):
            return
    raise RecallError(
        f"This YAML cannot safely take a change to {', '.join(changes)}. Give it one "
        "`key: value` to a line, within 64 KB, and try again; the file was not changed."
    )


def _set(block: list[str], key: str, value: object) -> None:
    keyed = [(n, m) for n, line in enumerate(block) if (m := re.match(r"(\s*)" + _KEY, line))]
    margin = keyed[0][1][1] if keyed else ""
    places = [(n, m) for n, m in keyed if m[1] == margin and spell(m[2]) == key]
    if not places and value is not None:
        block.append(f"{margin}{key}: {scalar(value)}")
    for first, match in reversed(places):
        last = first
        for n in range(first + 1, len(block)):  # a value may run over several lines
            rest = block[n][len(margin) :]
            if rest.strip() and not rest.lstrip().startswith("#"):
                if not rest.startswith((" ", "\t", "- ", "]")):
                    break
                last = n
        comment = re.search(r"""(?<![ \t])[ \t]+#[^"']*$""", block[first])
        label = match[0] if match[0][-1].isspace() else match[0] + " "
        line = label + scalar(value) + (comment[0] if comment else "")
        block[first : last + 1] = [] if value is None else [line]
