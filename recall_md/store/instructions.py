"""Finding and reading the hosts' instruction files. They are not ours, and are never written."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from recall_md.model.instruction import Instruction
from recall_md.store import files, header, markdown
from recall_md.store.published import agents_block, rule_files
from recall_md.text import ids, redact
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.token import Token

_LARGEST = 1024 * 1024
_CODE = r"(?s)```.*?```|`[^`\n]*`"
_IMPORT = r"(?<!\S)@([^\s\0]+\.(?:md|markdown|txt))\b"
_LONGEST_CONTEXT = 200


def readable(paths: Iterable[Path], root: Path) -> list[Path]:
    """Those that exist, once each and where they really are. A project's may not lead out of it."""
    found = []
    for path in paths:
        real = Path(os.path.realpath(path))
        leaves_the_project = path.is_relative_to(root) and not real.is_relative_to(root)
        is_a_file = os.path.isfile(real) and os.access(real, os.R_OK)
        if is_a_file and not leaves_the_project and real.stat().st_size <= _LARGEST:
            found.append(real)
    return list(dict.fromkeys(found))


def with_imports(paths: Iterable[Path], root: Path) -> list[Path]:
    """The readable ones, and the text files that they bring in with `@`."""
    found = readable(paths, root)
    for path in found:  # which grows meanwhile
        text = re.sub(_CODE, "", markdown.without_comments(files.read(path)))
        named = [path.parent / os.path.expanduser(name) for name in re.findall(_IMPORT, text)]
        for other in readable(named, root):
            if other not in found and (other.is_relative_to(root) or root not in path.parents):
                found.append(other)
    return found


def read(path: Path) -> list[Instruction]:
    """Its paragraphs, bullets, rows and samples, less secrets and what we have published."""
    from markdown_it import MarkdownIt

    text = files.read(path)
    if rule_files.is_ours(path, text):
        return []
    lines = text.split("\n")
    fences = header.find(lines)
    for number in [*range(fences[1] + 1 if fences else 0), *agents_block.lines_of_the_block(text)]:
        lines[number] = ""
    text = _blanked("\n".join(lines))

    found = []
    seen: Counter[str] = Counter()
    for line, context, passage in _passages(MarkdownIt().enable("table").parse(text), text):
        passage, context = redact.redact(passage), redact.redact(context)[-_LONGEST_CONTEXT:]
        seen[passage] += 1
        id = ids.derive(path, passage, seen[passage])
        found.append(Instruction(id, passage, context, str(path), line, files.modified(path)))
    return found


def is_published(path: Path, line: int) -> bool:
    text = files.read(path)
    return rule_files.is_ours(path, text) or line - 1 in agents_block.lines_of_the_block(text)


def _blanked(text: str) -> str:
    """`text` less what its author has hidden, with every line in its place."""
    from recall_md.text import private

    for start, end in reversed(list(private.spans(text, closed_only=True))):
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    for comment in markdown.comments(text):
        text = text.replace(comment, "\n" * comment.count("\n"), 1)
    return text


def _passages(tokens: list[Token], text: str) -> Iterator[tuple[int, str, str]]:
    """Each with the number of its first line, and what it stands under."""
    lines = text.split("\n")
    headings: dict[str, str] = {}  # by tag, of which "h1" sorts first
    lead_ins: dict[int, str] = {}  # by depth
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if not token.map:
            continue
        first, end = token.map
        content = following.content if following else ""
        if token.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag], lead_ins = content, {}
            continue
        if token.type in ("fence", "code_block", "html_block", "tr_open"):
            content = "\n".join(lines[first:end]).strip()
        elif token.type == "paragraph_open":
            lead_ins = {depth: lead for depth, lead in lead_ins.items() if depth < token.level}
        else:
            continue
        yield first + 1, " > ".join([*headings.values(), *lead_ins.values()]), content
        if token.type == "paragraph_open" and content.rstrip("*_").endswith(":"):
            lead_ins[token.level] = content.split("\n")[-1].strip("*_:")
