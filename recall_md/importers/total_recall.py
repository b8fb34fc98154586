"""Total Recall: registers and working memory become entries, and daily logs become notes."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.importers import pages
from recall_md.importers.record import Reading, Record, day_in, frontmatter, time_of
from recall_md.memory import registers
from recall_md.store import fields, files, git, header
from recall_md.store.files import Json
from recall_md.store.project import MARKER
from recall_md.text import clock

NAME = "total-recall"
WORKING = "CLAUDE.local.md"
METADATA = ".recall/metadata.json"
_MANUALS = ("schema.md", "readme.md", "registers/_index.md")
# What its templates and hooks write, as opposed to what anyone remembered.
_DESCRIPTION = re.compile(r"\A(\s*# [^\n]*\n\s*)((?:>[^\n]*(?:\n|\Z))+)")
_DESCRIBES = re.compile(r"(?i)\b(?:auto-)?load(?:ed)?\b|contains:|append-only")
_STUB = re.compile(
    r"(?im)^(?:- )?(?:recall_suggestions:.*|\*For [\w ]+, see memory/\S*\*"
    r"|Compaction occurred at [\d:]+\.(?: Review recent work.*)?"
    r"|(?:\[[\d:]+\] )?\[pre-compact[ \d:]*\]"
    r"(?:[ \d:—-]*(?:context |session |auto-)?compact(?:ion|ed)\b.{0,100})?)$"
)
_LIFTED = ("confidence", "last_verified", "evidence", "created", "due")
_STATUSES = {"superseded": "superseded", "archived": "archived", "forgotten": "forgotten"}
_STATUS = re.compile(r"(?im)^\W*status\W+(\w+)(?= *(?:$|[^\w |])| by | on | \d)")
_CLOSED = ("done", "closed", "resolved", "completed")
_REGISTERS = {"preference": "preferences", "decision": "decisions", "people": "people"}
_REGISTERS |= {"loop": "open-loops", "project": "projects"}
_GATES = {"preferences": "behavior", "decisions": "decision", "open-loops": "commitment"}


def holds_one(folder: Path) -> bool:
    """Whether `folder` is a Total Recall store, and not one of ours."""
    if (folder / MARKER).exists():
        return False
    has_logs = any(day_in(path.stem) for path in folder.glob("daily/*.md"))
    beside = any((folder / name).exists() for name in ("SCHEMA.md", "registers", "archive"))
    beside = beside or (folder.parent / WORKING).exists()
    return any(folder.glob("registers/*.md")) or (folder / METADATA).exists() or has_logs & beside


def find(path: Path) -> Path | None:
    return next((folder for folder in (path / "memory", path) if holds_one(folder)), None)


def tracked_in(folder: Path) -> list[str]:
    """The files below `folder` that git tracks."""
    return [name for name in (git.run(folder, "ls-files", "-z") or "").split("\0") if name]


def read(folder: Path, tracked: Collection[str] = ()) -> Reading:
    """A store and the working memory beside it. Only what is `tracked` may be shared."""
    reading = Reading(NAME, folder)
    metadata = _metadata(reading)
    for path in reading.walk(folder):
        if reading.name(path).lower() not in _MANUALS:
            _read_page(reading, path, metadata, reading.name(path) in tracked)
    _read_page(reading, folder.parent / WORKING, metadata, shared=False)
    return reading


def read_working_memory(folder: Path) -> Reading:
    """All that is left to read once `folder` has been taken over."""
    reading = Reading(NAME, folder)
    _read_page(reading, folder.parent / WORKING, {}, shared=False)
    return reading


def _metadata(reading: Reading) -> dict[str, Json]:
    try:
        found = json.loads(files.read(reading.folder / METADATA) or "{}")
        return {_key(id): about for id, about in found.items() if isinstance(about, dict)}
    except (ValueError, AttributeError, OSError, RecursionError):
        reading.skipped[METADATA] = "it is not valid JSON, so its pins and dates are missing"
        return {}


def _key(id: str) -> str:
    return id.lower().lstrip("^").replace("-", "")


def _read_page(reading: Reading, path: Path, metadata: dict[str, Json], shared: bool) -> None:
    name, text = reading.name(path), _STUB.sub("", reading.text(path))
    if (described := _DESCRIPTION.match(text)) and _DESCRIBES.search(described[2]):
        text = described[1] + text[described.end() :]
    is_log = "daily" in name.split("/")[:-1]
    if not is_log and "id" in frontmatter(text)[0]:
        reading.skipped[name] = "it is already an entry of ours"
        return
    for block in pages.blocks(text):
        record = _marked(_record(block, name, path, is_log), block)
        if not is_log:
            record = _curated(_dated(_lifted(record), block), block)._replace(shared=shared)
        if record.text:
            reading.records.append(_with_metadata(record, metadata.get(_key(record.id), {})))


def _record(block: pages.Block, name: str, path: Path, is_log: bool) -> Record:
    id = found[1].lower() if (found := pages.ID.search(block.text)) else ""
    text, minute = pages.ID.sub("", block.text, count=1).strip(), ""
    if is_log and (time := pages.TIME.match(text)):
        minute = f"{time[1]}:{time[2]}"
        # A bare time may be the subject: "10:30 is the new standup".
        text = text if time[0].strip()[-1].isdigit() else text[time.end() :]
    if (label := pages.LABEL.match(text)) and label[1].lower() == "claim":
        text = text[label.end() :]
    section = "".join(block.headings[-1:]).lower()
    kind = {"decisions": "decision", "corrections": "behavior"}.get(section, "note")
    # The page's own title only repeats the name of its register.
    title = header.spell("".join(block.headings[:1]))
    if title == header.spell(path.stem) and path.parent.name == "registers":
        block = block._replace(headings=block.headings[1:])
    return Record(text, name, time_of(path, minute), {}, block.subject, id, kind)


def _marked(record: Record, block: pages.Block) -> Record:
    """Read the marks that say whether something still holds."""
    text, status = record.text, "active"
    if box := re.match(r"\[([ xX])\][ \t]+", text):
        text, record = text[box.end() :], record._replace(kind="commitment")
        status = "active" if box[1] == " " else "done"
    elif "".join(block.headings[-1:]).lower() == "recently closed":
        status = "done"
    if stated := _STATUS.search(text):
        # A project whose status is "closed beta" or "completed" is still a true fact.
        is_loop = "loop" in " ".join([record.origin, *block.headings]).lower()
        word = stated[1].lower()
        status = "done" if is_loop and word in _CLOSED else _STATUSES.get(word, status)
    # A mark on a later line is about that line, as in a list of an entry's earlier values.
    first, _, rest = text.partition("\n")
    alone = [line for line in rest.split("\n") if pages.SUPERSEDED.fullmatch(line.strip("-* "))]
    if mark := pages.SUPERSEDED.search("\n".join([first, *alone, *block.headings])):
        status, record = "superseded", record._replace(fields={"retired": day_in(mark[1])})
        text = re.sub(r"(?i) ?\[superseded[: \d-]*\]", "", text).strip()
    return record._replace(text=text, status=status)


def _lifted(record: Record) -> Record:
    """Move lines such as `**confidence**: high | **last_verified**: ...` into fields."""
    first, *rest = record.text.split("\n")
    kept, found = [first], dict(record.fields)
    for line in rest:
        parts = [part.strip() for part in line.split(" | ")]
        labels = [(pages.LABEL.match(part), part) for part in parts]
        raw = {header.spell(m[1]): part[m.end() :] for m, part in labels if m}
        # A date with more words after it would lose them.
        short = {k: v for k, v in raw.items() if len(v) <= (300 if k == "evidence" else 10)}
        values = fields.tidy({k: v for k, v in short.items() if k in _LIFTED})[0]
        if len(values) < len(parts) or values.keys() & found.keys():
            kept.append(line)
        found = values | found
    return record._replace(text="\n".join(kept).strip(), fields=found)


def _dated(record: Record, block: pages.Block) -> Record:
    """Take the dates from the text, and failing that from its title or the headings above."""

    def after(words: str) -> str:
        found = re.search(rf"(?i)\b(?:{words})\W{{1,6}}(\d{{4}}-\d\d-\d\d)", record.text)
        return day_in(found[1]) if found else ""

    title = record.text.partition("\n")[0]
    edge = re.search(r"^\W?\d{4}-\d\d-\d\d|[—–(-] ?\d{4}-\d\d-\d\d\)?$", title)
    above = pages.SUPERSEDED.sub("", " ".join(reversed(block.headings)))
    created = record.fields.get("created") or after("created|added|date")
    created = created or day_in(edge[0] if edge else above)
    time = clock.parse(created or record.fields.get("retired"))  # it is no newer than its end
    dates = {"due": after("due")} | record.fields
    return record._replace(
        time=time if time and created <= clock.day() else record.time, fields=dates
    )


def _curated(record: Record, block: pages.Block) -> Record:
    """Give a record its register, by its file or, in working memory, by its section."""
    parts = record.origin.lower().removeprefix("archive/").removeprefix("registers/").split("/")
    register = "facts"
    if record.origin == WORKING:
        sections = " ".join(block.headings[1:] or block.headings).lower()
        register = next((name for word, name in _REGISTERS.items() if word in sections), register)
        record = record._replace(fields=record.fields | {"pinned": True})
    else:
        with suppress(RecallError):
            register = registers.checked_name(re.sub(r"\W+", "-", Path(parts[0]).stem))
    if record.origin.startswith("archive/") and record.status == "active":
        record = record._replace(status="archived")
    kind = "commitment" if record.kind == "commitment" else _GATES.get(register, "fact")
    return record._replace(register=register, kind=kind)


def _with_metadata(record: Record, about: Json) -> Record:
    if not about:
        return record
    reviewed = clock.parse(about.get("last_reviewed_at"))
    found = {"last_verified": reviewed and clock.day(reviewed)}
    found |= {"pinned": about.get("pinned") is True}
    found |= {"snoozed_until": day_in(str(about.get("snoozed_until")))}
    status = _STATUSES.get(str(about.get("status")), "active")
    created = clock.parse(about.get("created_at")) if record.register else 0
    return record._replace(
        fields=record.fields | {key: value for key, value in found.items() if value},
        status=status
        if record.status in ("active", "archived") and status != "active"
        else record.status,
        time=created or record.time,
    )
