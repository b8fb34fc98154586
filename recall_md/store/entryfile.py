"""The entry file: optional frontmatter, then the claim and its reason."""

from __future__ import annotations

import re
import unicodedata
from datetime import date
from itertools import dropwhile
from pathlib import Path

from recall_md.model.entry import Entry, Form, Status
from recall_md.model.problem import Fault, Problem
from recall_md.store import fields, header, markdown, verdicts
from recall_md.store.fields import Values
from recall_md.store.markdown import Parsed
from recall_md.typed import NamedTuple

WHY = "\n\nWhy: "
BLANK = Entry("", "")
_CHECKBOX = r"[-*+] \[([ xX])\] (?=[^\n]*$)"
_DAYS = ("created", "last_verified", "due", "expires", "retired")
# Keys that change what an entry does, and that no line of prose starts with by chance.
_DECISIVE = {"id", "status", "pinned", "guard", "commands", "paths", "expires", "due", "supersedes"}
_DECISIVE |= fields.OF_RULES


class Header(NamedTuple):
    values: Values  # of the keys that we know
    unknown: Values
    end: int  # the index of the first line after it
    problems: list[Problem]


def parse(text: str, blank: Entry = BLANK) -> Parsed:
    """The entry in `text`, if it holds one. `blank` has what is true unless the file says else."""
    lines = text.split("\n")
    head = read_header(lines)
    entry = fields.applied(blank._replace(form=Form.FILE, extra=head.unknown), head.values)
    problems = head.problems
    if conflicts := markdown.conflicts(lines):
        problems = [markdown.conflict_problem(conflicts)]
        entry = entry._replace(status=Status.CONFLICT)
    elif any(problem.fault is Fault.UNPARSABLE for problem in problems):
        entry = entry._replace(unparsed="\n".join(lines[: head.end])[: header.MAX_BYTES])

    by_hand = not entry.id
    body = "\n".join(markdown.unescape(line, markdown.CONFLICT) for line in lines[head.end :])
    if by_hand:
        body = markdown.without_comments(body)
    body = body.strip() or entry.title or entry.unparsed
    if not body or (by_hand and markdown.is_placeholder(body)):
        return Parsed([], [], problems)

    claim, _, why = body.partition(WHY)
    first_line = _first_with_text(lines, head.end) + 1
    entry = entry._replace(text=claim, why=why or entry.why, line=first_line, end=len(lines))
    if "status" not in head.values and not entry.evidence:  # what we wrote is no decision record
        name = "/".join(Path(entry.path).parts[-2:])
        if verdict := verdicts.of_record(lines[head.end :], name):
            entry = verdict.passed_on(entry)
    return Parsed([_with_checkbox(entry)], [], problems)


def read_header(lines: list[str]) -> Header:
    fences = header.find(lines)
    if not fences:
        return Header({}, {}, 0, _near_misses(lines))
    start, end = fences
    block = lines[start + 1 : end]
    try:
        raw = header.parse("\n".join(block))
    except header.Unreadable as error:
        problem = Problem(Fault.UNPARSABLE, min(start + 1 + error.line, end), str(error))
        return Header(fields.tidy(header.salvage(block)).values, {}, end + 1, [problem])
    values, faults = fields.tidy(raw)
    if "status" in faults and (verdict := verdicts.of_value(str(raw["status"]))):
        del faults["status"]
        if verdict.status is not Status.ACTIVE:
            values = {"reason": verdict.reason} | values | {"status": verdict.status.value}
    problems = [
        Problem(Fault.FIELD, start + 2 + _place_of(key, block), fault)
        for key, fault in faults.items()
    ]
    unknown = {key: value for key, value in raw.items() if key not in fields.KEYS}
    if "at" in raw and "at" not in values and "at" not in faults:  # it is somebody else's
        unknown["at"] = raw["at"]
    return Header(values, unknown, end + 1, problems)


def render(entry: Entry) -> str:
    """A new entry file."""
    import frontmatter

    post = frontmatter.Post(_escaped(entry.full))
    for key, value in fields.of_entry(entry).items():
        if key not in ("why", "register"):  # those are in the body, and in the file's place
            post[key] = date.fromisoformat(value) if key in _DAYS else value
    return frontmatter.dumps(post, sort_keys=False, width=1000) + "\n"


def patch(text: str, entry: Entry, changes: Values) -> str:
    """Set keys of `entry`, which was parsed from `text`. None removes a key."""
    reopens = "status" in changes and changes["status"] is None
    if entry.ticked and reopens:
        text = re.sub(r"(?m)^([-*+]) \[[xX]\]", r"\1 [ ]", text, count=1)
    return header.patch(text, changes)


def reword(text: str, wording: str) -> str:
    """Put `wording` in the place of the claim. The reason stays, unless `wording` has its own."""
    lines = text.split("\n")
    start = read_header(lines).end
    body = "\n".join(lines[start:])
    old = body.strip() if WHY in wording else body.strip().partition(WHY)[0]
    if checkbox := re.match(_CHECKBOX, old):
        old = old[checkbox.end() :]
    if not old:  # its title was all that it said
        return "\n".join([*lines[:start], _escaped(wording), ""])
    before, _, after = body.rpartition(old) if checkbox and WHY not in body else body.partition(old)
    return "\n".join([*lines[:start], before + _escaped(wording) + after])


def file_name(text: str, id: str) -> str:
    """`<slug>-<id>.md`, in characters that every file system takes."""
    plain = unicodedata.normalize("NFKD", text[:200].lower()).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain)[:6])[:48].strip("-")
    return f"{slug or 'entry'}-{re.sub(r'[^a-z0-9-]', '', id)}.md"


def _escaped(text: str) -> str:
    return "\n".join(markdown.escape(line, markdown.CONFLICT) for line in text.split("\n"))


def _with_checkbox(entry: Entry) -> Entry:
    """A file that says only `- [ ] Send the audit` is an open loop."""
    checkbox = re.match(_CHECKBOX, entry.text)
    if not checkbox:
        return entry
    entry = entry._replace(text=entry.text[checkbox.end() :], ticked=checkbox[1] != " ")
    return entry._replace(status=Status.DONE) if entry.ticked and entry.active else entry


def _first_with_text(lines: list[str], start: int) -> int:
    for number in range(start, len(lines)):
        if lines[number].strip():
            return number
    return 0


def _place_of(key: str, block: list[str]) -> int:
    for number, line in enumerate(block):
        if key in header.salvage([line]):
            return number
    return 0


def _near_misses(lines: list[str]) -> list[Problem]:
    """What was meant as frontmatter but is none, so that its keys would silently be text."""
    said = [line.strip() for line in lines[:40] if line.strip()]
    if said[:1] == ["---"] and fields.KEYS.keys() & header.salvage(said[1:2]).keys():
        return [Problem(Fault.UNPARSABLE, 1, "the frontmatter has no closing `---`")]
    below_title = list(dropwhile(lambda line: line.startswith(("#", "<!--")), said))
    if below_title and _is_fenced_keys(below_title[0], below_title[1:]):
        cause = "frontmatter must come first, as `key: value` lines between two `---`"
        return [Problem(Fault.FIELD, 1, cause)]
    return []


def _is_fenced_keys(fence: str, rest: list[str]) -> bool:
    if not fence.startswith(("---", "+++")) or fence not in rest:
        return False
    keys = [re.match(r"([\w -]+)[:=]", line) for line in rest[: rest.index(fence)]]
    if not keys or not keys[0]:
        return False
    return any(header.spell(key[1]) in _DECISIVE for key in keys if key)
