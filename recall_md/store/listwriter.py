"""Writing to a list file: new lines for a log, and changes to the lines of one entry."""

from __future__ import annotations

import re

from recall_md.model.entry import Entry, Status
from recall_md.model.log import LogEvent, Mark
from recall_md.store import blocks, fields, header, listfile, markdown
from recall_md.store.fields import Values
from recall_md.text import prose

_CHECKBOX = r"\[[ \xa0xX]\]"


def note(minute: str, entry: Entry) -> str:
    """A note for a log. Whatever its text holds, `listfile.parse` gives it back."""
    first, *rest = entry.text.split("\n")
    lines = [f"- {minute} [{entry.tag}] {first} ^{entry.id}", *map(_escaped, rest)]
    return _with_fields(lines, fields.of_entry(entry))


def event(minute: str, event: LogEvent) -> str:
    if event.mark is Mark.UNDONE:
        return f"- {minute} [undone: {event.undoes} ^{event.id}]\n"
    return _with_fields([f"- {minute} [{event.tag}] ^{event.id}"], fields.of_event(event))


def patch(text: str, entry: Entry, changes: Values) -> str:
    """Set fields of `entry`, which was parsed from `text`. None removes a field."""
    lines = text.split("\n")
    first, *rest = lines[entry.line - 1 : entry.end]
    margin = _margin_of_fields(first, rest)
    changes = dict(changes)
    if id := changes.pop("id", ""):
        first = first if blocks.ID.search(first) else f"{first.rstrip()} ^{id}"
    if entry.ticked is not None and changes.get("status", "") in (Status.DONE, None):
        first = re.sub(_CHECKBOX, "[x]" if changes["status"] else "[ ]", first, count=1)
        changes["status"] = None
    rest = [line for line in rest if not _sets_one_of(line, changes)]
    for key, value in changes.items():
        if value is not None:
            rest.append(margin + _field_line(key, value))
    return "\n".join([*lines[: entry.line - 1], first, *rest, *lines[entry.end :]])


def reword(text: str, entry: Entry, wording: str) -> str:
    """Put `wording` in the place of the text of `entry`, and leave its fields as they are."""
    lines = text.split("\n")
    first, *rest = lines[entry.line - 1 : entry.end]
    first = listfile.with_id_last(first) if entry.is_note else first
    new_first, *new_rest = wording.split("\n")
    marker = blocks.BULLET.match(first) or blocks.HEADING.match(first)
    lead = listfile.read_lead(first[marker.end() :] if marker else first, log=entry.is_note)
    id = blocks.ID.search(first)
    end = id.start() if id else len(first)
    ending = first[end:] or f" ^{entry.id}"
    # On a page kept by hand, comments are no part of the text that was shown for editing.
    comments = [] if lead.is_ours else markdown.comments(lead.text)
    first = first[: end - len(lead.text)] + " ".join([new_first, *comments]) + ending
    margin = _own_margin(first) if marker else ""
    added = [margin + _escaped(line) if line else "" for line in new_rest]
    kept = _without_text(rest, entry)
    return "\n".join([*lines[: entry.line - 1], first, *added, *kept, *lines[entry.end :]])


def _without_text(lines: list[str], entry: Entry) -> list[str]:
    """The lines below an entry's first, less those that carry its text on."""

    def bare(line: str) -> str:
        return line.strip().lstrip("\\").removesuffix(f"^{entry.id}").rstrip()

    text = [bare(line) for line in entry.text.split("\n")[1:]]
    kept = []
    for line in lines:
        if text and bare(line) == text[0]:
            del text[0]
        else:
            kept.append(line)
    return kept


def _with_fields(lines: list[str], values: Values) -> str:
    lines = lines + [_field_line(key, value) for key, value in values.items() if key != "id"]
    return prose.indent("\n".join(lines)) + "\n"


def _field_line(key: str, value: object) -> str:
    shown = value if isinstance(value, str) else header.scalar(value)
    return prose.indent(f"- {key}: {shown}")


def _escaped(line: str) -> str:
    """A line of text, with a backslash before it if it would read as a field."""
    return "\\" + line if blocks.field_in(line.lstrip("\\")) else line


def _sets_one_of(line: str, changes: Values) -> bool:
    field = blocks.field_in(blocks.dashed(line))
    return bool(field and field.key in changes and field.is_valid)


def _margin_of_fields(first: str, rest: list[str]) -> str:
    """How far to indent a new field: as far as those that the entry has."""
    margins = []
    own_depth = blocks.depth(first) if blocks.BULLET.match(first) else 0
    for line in rest:
        if labelled := blocks.LABELLED.match(blocks.dashed(line)):
            # Bold fields may stand beside their bullet, but ours would be a new entry there.
            is_below = blocks.HEADING.match(first) or blocks.depth(labelled[1]) > own_depth
            if is_below:
                margins.append(labelled[1])
    return min(margins, key=blocks.depth, default=_own_margin(first))


def _own_margin(first: str) -> str:
    if bullet := blocks.BULLET.match(first):
        return re.sub(r"\S", " ", bullet[0])
    return "" if blocks.HEADING.match(first) else "  "
