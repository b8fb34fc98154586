"""Markdown in which a host finds nothing to act on: no `@` import, and no comment."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt

# One within a word, as in an address, imports nothing. One that is escaped already stays so.
_AT = r"(?<![^\W_])(?<!\\)((?:\\\\)*)@"
_CODE = ("code_inline", "fence")


def escaped(markdown: str) -> str:
    """`markdown` with backslashes added, and nothing else changed."""
    markdown = markdown.replace("<!--", "<\\!--").replace("-->", "--\\>")
    code = _code_in(re.sub(_AT, _numbered, markdown))

    def unless_in_code(found: re.Match[str]) -> str:
        return found[0] if _numbered(found) in code else f"{found[1]}\\@"

    return re.sub(_AT, unless_in_code, markdown)


def _numbered(found: re.Match[str]) -> str:
    """The parser does not say where in a line its tokens are, so each `@` is given its place."""
    return f"{found[1]}@\ue000{found.start()}\ue000"


def _code_in(markdown: str) -> str:
    found = []
    for block in MarkdownIt().enable("table").parse(markdown):
        found += [each.content for each in [block, *(block.children or ())] if each.type in _CODE]
    return "\n".join(found)
