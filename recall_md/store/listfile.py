"""The list file: a daily log, `WORKING.md`, or a register kept as one page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_md.model.entry import MARKS, TAGS, Entry, Problem
from recall_md.store import fields, header, markdown
from recall_md.store.entryfile import read_header
from recall_md.store.files import Json
from recall_md.text import prose

_BULLET = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])(?:[ \t\xa0]+|$)")
_FIELD = re.compile(r"(\s*+)[-*+][ \t]++\*{0,2}([A-Za-z][\w -]{0,30}?)\*{0,2}:\*{0,2}(?:[ \t]|$)")
_HEADING = re.compile(r"(#{1,6})(?:[ \t\xa0]+|$)")
_RULE = re.compile(r" {0,3}(?:-{3,}|={3,}|\*{3,}|_{3,})\s*$")
_BOX = re.compile(r"\[([ \xa0xX])\](?:\s+|$)")
_TIME = re.compile(r"(?i)\[?([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)?(?:\s?([ap])m)?\]?(?:\s+|$)")
_TAG = re.compile(r"\\?\[(\w+)\\?\](?:\s|$)")  # markdown formatters escape the brackets
_ID = re.compile(r"(?:^|[ \t\xa0])\^([A-Za-z0-9][A-Za-z0-9-]{5,79})[ \t]*$")
# On a hand-written page these are part of what the person is saying, so they stay in the text.
_DESCRIPTIVE = {"commands", "paths", "was", "tags", "quote", "evidence", "title", "branch", "scope"}
_DESCRIPTIVE |= {"session", "message", "origin", "register", "replaces", "gate", "id", "until"}


class _Block(NamedTuple):
    start: int  # indexes into the file's lines
    end: int
    lines: list[str]  # without the bullet and its indentation
    section: str


def parse(text: str, *, log: bool) -> tuple[list[Entry], list[Problem]]:
    """The entries in `text`. In a log, their `time` is in seconds since midnight."""
    lines = text.split("\n")
    defaults, start, problems = read_header(lines)
    defaults.pop("id", None)
    if conflicts := markdown.conflicts(lines):
        problems.append(markdown.conflict_problem(conflicts))
    entries = []
    for block in _blocks(lines, start, log):
        if entry := _entry(block, defaults, log, problems):
            torn = not conflicts.isdisjoint(range(block.start, block.end))
            entries.append(entry._replace(status="conflict") if torn else entry)
    return entries, problems


def render(time: str, tag: str, text: str, id: str, values: Json) -> str:
    """A note for a log. Whatever `text` holds, `parse` gives it back."""
    first, *rest = text.split("\n")
    lines = [" ".join(filter(None, [f"- {time} [{tag}]", first, f"^{id}"]))]
    lines += ["\\" + line if _field(line.lstrip("\\")) else line for line in rest]
    lines += [_field_line(key, value) for key, value in values.items() if value]
    return prose.indent("\n".join(lines)) + "\n"


def patch(text: str, entry: Entry, changes: Json) -> str:
    """Set fields of `entry`, which was parsed from `text`. None removes a field."""
    lines = text.split("\n")
    first, *rest = lines[entry.line - 1 : entry.end]
    bullet = _BULLET.match(first)
    margins = [m[1] for line in rest if (m := _FIELD.match(_dashed(line)))]
    # Bold fields may stand beside their bullet, but ours would be a new entry there.
    deeper = [
        m for m in margins if _HEADING.match(first) or _depth(m) > _depth(first if bullet else "")
    ]
    own = re.sub(r"\S", " ", bullet[0]) if bullet else "" if _HEADING.match(first) else "  "
    changes = dict(changes)
    if "box" in entry.fields and changes.get("status", "") in ("done", None):
        first = re.sub(r"\[[ \xa0xX]\]", "[x]" if changes["status"] else "[ ]", first, count=1)
        changes["status"] = None
    known = [(line, _field(_dashed(line))) for line in rest]
    rest = [line for line, f in known if not (f and f[0] in changes and f[2] is not None)]
    margin = min(deeper, key=_depth, default=own)
    rest += [margin + _field_line(key, v) for key, v in changes.items() if v is not None]
    return "\n".join([*lines[: entry.line - 1], first, *rest, *lines[entry.end :]])


def _field_line(key: str, value: object) -> str:
    shown = value if isinstance(value, str) else header.scalar(value)
    return prose.indent(f"- {key}: {shown}")


def _field(line: str) -> tuple[str, str, object] | None:
    """The key, text and value (None if it is not valid) of a bullet that names a known field."""
    if not (match := _FIELD.match(line)) or (key := header.spell(match[2])) not in fields.READERS:
        return None
    raw = line[match.end() :]
    return key, raw, fields.tidy({key: raw})[0].get(key)


def _dashed(line: str) -> str:
    """A bullet typed in any style, in ours. In a note that we wrote, only ours marks a field."""
    line = line.replace("\xa0", " ")
    return f"{bullet[1]}- {line[bullet.end() :]}" if (bullet := _BULLET.match(line)) else line


def _blocks(lines: list[str], position: int, log: bool) -> Iterator[_Block]:
    section = ""
    last_comment_end = max((n for n, line in enumerate(lines) if "-->" in line), default=-1)
    while position < len(lines):
        start, line = position, lines[position]
        position += 1
        if not line.strip() or _RULE.match(line) or _is_marker(line):
            continue
        if line.lstrip().startswith("<!--") and start <= last_comment_end:
            end = next(n for n in range(start, len(lines)) if "-->" in lines[n])
            position = end + 1
            if after := lines[end].partition("-->")[2].strip():
                while position < len(lines) and _is_nested_field(lines[position], 0):
                    position += 1
                yield _Block(end, position, [after, *lines[end + 1 : position]], section)
        elif heading := _HEADING.match(line):
            title = line[heading.end() :].strip()
            position = _end_of_heading(lines, position, title, len(heading[1]))
            if body := [line for line in lines[start + 1 : position] if line.strip()]:
                yield _Block(start, position, [title, *body], "")
            else:
                section = title if len(heading[1]) > 1 else ""
        elif bullet := _BULLET.match(line):
            position = _end_of_bullet(lines, start, len(bullet[1].expandtabs(4)), log)
            width = bullet.end() if bullet[1] or line[0].isdigit() else 2
            body = [_dedent(line, width) for line in lines[start + 1 : position]]
            yield _Block(start, position, [line[bullet.end() :], *body], section)
        elif _RULE.match("".join(lines[position : position + 1])) and _is_title(line):
            section = line.strip()
        else:
            position = _end_of_paragraph(lines, start, log)
            yield _Block(start, position, [line.strip(), *lines[start + 1 : position]], section)


def _end_of_heading(lines: list[str], position: int, title: str, level: int) -> int:
    """Where a heading's field bullets end; `position` if it is a heading like any other."""
    end, owns_all = position, bool(_ID.search(title))
    for number in range(position, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        labelled = _FIELD.match(line) and level > 1 and ("**" in line[:6] or _field(line))
        continues = end > position and line[0] in " \t"
        if _ID.search(line) or _ends_a_block(line) or not (owns_all or labelled or continues):
            break
        end = number + 1
    return end


def _end_of_bullet(lines: list[str], start: int, depth: int, log: bool) -> int:
    end, closed = start + 1, bool(_ID.search(lines[start]))
    for number in range(end, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        if _depth(line) < depth + 2 and not _is_nested_field(line, depth):
            sibling_field = "**" in line[:6] and _field(line) and "**" in lines[start][:6]
            wrapped = not (closed or _BULLET.match(line) or _starts_a_block(line, log))
            if number > end or not (sibling_field or wrapped):
                break
        end = number + 1
    return end


def _end_of_paragraph(lines: list[str], start: int, log: bool) -> int:
    fence = ""
    for number in range(start, len(lines)):
        line = lines[number]
        if fence:
            if log and _BULLET.match(line) and _ID.search(line):
                return number  # a fence left open must not swallow the notes that we add later
            fence = "" if line.strip().startswith(fence) else fence
        elif line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2:
            fence = line.lstrip()[:3]
        elif number > start:
            listed = (bullet := _BULLET.match(line)) and not (bullet[1] and _field(line))
            if not line.strip() or listed or _starts_a_block(line, log):
                return number
    return len(lines)


def _depth(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _is_nested_field(line: str, depth: int) -> bool:
    """A field belongs to the entry above it, even if it is indented by only one space."""
    return _depth(line) > depth and bool(_field(_dashed(line)))


def _is_marker(line: str) -> bool:
    return line.startswith(("<<<<<<< ", ">>>>>>> ", "||||||| "))


def _is_title(line: str) -> bool:
    return len(line) < 50 and not line.rstrip().endswith((".", "!", "?"))


def _ends_a_block(line: str) -> bool:
    return bool(_HEADING.match(line) or _RULE.match(line) or _is_marker(line))


def _starts_a_block(line: str, log: bool) -> bool:
    return _ends_a_block(line) or line.startswith("<!--") or bool(log and _TIME.match(line))


def _dedent(line: str, width: int) -> str:
    if line.startswith("\t"):
        return line[1:]
    return line[min(width, len(line) - len(line.lstrip(" "))) :]


def _entry(block: _Block, defaults: Json, log: bool, problems: list[Problem]) -> Entry | None:
    first, *rest = block.lines
    found = dict(defaults)
    id = ""
    if match := _ID.search(first):
        first, id = first[: match.start()], match[1].lower()
    first, tag, seconds, box = _prefixes(first, log)
    ours = bool(id and tag)
    lines = [first, *_take_fields(rest, found, ours, block.start + 1, problems)]
    text = "\n".join(lines).strip()
    if not id and (match := _ID.search(text[-100:])):
        text, id = text[: -len(match[0])].strip(), match[1].lower()
    if not ours:
        text = markdown.without_comments(text).strip()
    if not (id and tag in MARKS) and (not text or (not id and markdown.is_placeholder(text))):
        return None
    status = found.pop("status", "active")
    if not ours and any(t.lower().startswith("[superseded") for t in (text, block.section)):
        status = "superseded"
    if box is not None:
        found["box"] = box
        status = "done" if box and status == "active" else status
    if block.section and not ours:
        found["section"] = block.section
    kind = (tag if not text or tag not in MARKS else "") or found.get("gate", "note" if log else "")
    form = "note" if log else "item"
    return Entry(id, text, found, kind, status, seconds, "", block.start + 1, block.end, form)


def _prefixes(line: str, log: bool) -> tuple[str, str, int, bool | None]:
    """Split `[ ] 14:32 [decision] text`, in which every part before the text is optional."""
    tag, seconds, box = "", 0, None
    if match := _BOX.match(line):
        line, box = line[match.end() :], match[1] in "xX"
    if log and (match := _TIME.match(line)):
        hour = int(match[1]) % 12 + 12 * (match[3].lower() == "p") if match[3] else int(match[1])
        line, seconds = line[match.end() :], hour * 3600 + int(match[2]) * 60
        if match := _BOX.match(line):
            line, box = line[match.end() :], match[1] in "xX"
    if log and (match := _TAG.match(line)) and match[1].lower() in TAGS:
        line, tag = line[match.end() :], match[1].lower()
    return line, tag, seconds, box


def _take_fields(
    lines: list[str], found: Json, ours: bool, start: int, problems: list[Problem]
) -> list[str]:
    """Move field bullets from `lines` into `found`, and return the lines of text."""
    text: list[str] = []
    position = 0
    while position < len(lines):
        line = lines[position]
        position += 1
        if not (field := _field(line if ours else _dashed(line))):
            text.append(line[1:] if line.startswith("\\") and _field(line.lstrip("\\")) else line)
            continue
        key, raw, _ = field
        first, margin = position - 1, " " * (len(line) - len(line.lstrip()) + 2)
        while position < len(lines) and (lines[position].startswith(margin) or not lines[position]):
            if not ours and _field(lines[position]):  # by hand, indentation is no sure sign
                break
            position += 1
        more = [line[len(margin) :] for line in lines[first + 1 : position]]
        value, faults = fields.tidy({key: "\n".join([raw, *more]).strip()})
        found.update(value)
        if faults and key in ("due", "expires", "pinned", "guard", "last_verified"):
            problems.append(Problem("field", start + first + 1, faults[key]))
        if not value or (not ours and key in _DESCRIPTIVE and not raw.startswith('["')):
            text += lines[first:position]
    return text
