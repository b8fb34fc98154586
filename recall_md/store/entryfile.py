"""The entry file: optional frontmatter, then the claim and its reason."""

from __future__ import annotations

import re
import unicodedata
from itertools import dropwhile

from recall_md.model.entry import Entry, Problem
from recall_md.store import fields, header, markdown
from recall_md.store.files import Json

# Fields that change what an entry does, and that no line of prose starts with by chance.
_DECISIVE = {"id", "status", "pinned", "guard", "commands", "paths", "expires", "due", "supersedes"}


def parse(text: str) -> tuple[list[Entry], list[Problem]]:
    """The entry in `text`, if it holds one, and what is wrong with it."""
    lines = text.split("\n")
    found, start, problems = read_header(lines)
    conflicts = markdown.conflicts(lines)
    if conflicts:
        problems = [markdown.conflict_problem(conflicts)]
    body = "\n".join(markdown.unescape(line, markdown.CONFLICT) for line in lines[start:])
    if "id" not in found:  # written by hand, so comments are comments
        body = markdown.without_comments(body)
    if any(problem.kind == "unparsable" for problem in problems):
        found["unparsed"] = "\n".join(lines[:start])[: header.MAX_BYTES]
    body = body.strip() or found.get("title") or found.get("unparsed", "")
    if not body or ("id" not in found and markdown.is_placeholder(body)):
        return [], problems
    claim, _, why = body.partition("\n\nWhy: ")
    if why:
        found["why"] = why
    status = found.pop("status", "active")
    if box := re.match(r"[-*+] \[([ xX])\] (?=[^\n]*$)", claim):
        claim, found["box"] = claim[box.end() :], box[1] != " "
        status = "done" if found["box"] and status == "active" else status
    line = next((n for n in range(start, len(lines)) if lines[n].strip()), 0) + 1
    entry = Entry(found.pop("id", ""), claim, found, found.pop("gate", ""), status)
    return [
        entry._replace(status="conflict" if conflicts else status, line=line, end=len(lines))
    ], problems


def read_header(lines: list[str]) -> tuple[Json, int, list[Problem]]:
    """The fields in the frontmatter, the index of the first line after it, and its faults."""
    if not (fences := header.find(lines)):
        return {}, 0, _near_misses(lines)
    start, end = fences
    block, problems = lines[start + 1 : end], []
    try:
        raw = header.parse("\n".join(block))
    except header.Unreadable as error:
        raw = header.salvage(block)
        problems.append(Problem("unparsable", min(start + 1 + error.line, end), str(error)))
    found, faults = fields.tidy(raw)
    for key, fault in faults.items() if not problems else ():
        place = next((n for n, line in enumerate(block) if key in header.salvage([line])), 0)
        problems.append(Problem("field", start + 2 + place, fault))
    return found, end + 1, problems


def _near_misses(lines: list[str]) -> list[Problem]:
    """What was meant as frontmatter but is none, so that its fields would silently be text."""
    said = [line.strip() for line in lines[:40] if line.strip()]
    if said[:1] == ["---"] and fields.READERS.keys() & header.salvage(said[1:2]).keys():
        return [Problem("unparsable", 1, "the frontmatter has no closing `---`")]
    fence, *rest = list(dropwhile(lambda line: line.startswith(("#", "<!--")), said)) or [""]
    if fence.startswith(("---", "+++")) and fence in rest:
        keys = [re.match(r"([\w -]+)[:=]", line) for line in rest[: rest.index(fence)]]
        if keys and keys[0] and any(key and header.spell(key[1]) in _DECISIVE for key in keys):
            cause = "frontmatter must come first, as `key: value` lines between two `---`"
            return [Problem("field", 1, cause)]
    return []


def render(text: str, metadata: Json) -> str:
    """A new entry file."""
    import datetime

    import frontmatter

    post = frontmatter.Post(
        "\n".join(markdown.escape(n, markdown.CONFLICT) for n in text.split("\n"))
    )
    for key, value in metadata.items():
        if value:
            dated = key in ("created", "last_verified", "due", "expires", "retired")
            post[key] = datetime.date.fromisoformat(value) if dated else value
    return frontmatter.dumps(post, sort_keys=False, width=1000) + "\n"


def file_name(text: str, id: str) -> str:
    """`<slug>-<id>.md`, in characters that every file system takes."""
    plain = unicodedata.normalize("NFKD", text[:200].lower()).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain)[:6])[:48].strip("-")
    return f"{slug or 'entry'}-{re.sub(r'[^a-z0-9-]', '', id)}.md"
