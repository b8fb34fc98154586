"""Stored markdown as a tree, from which the page builds elements. No HTML is made or let through.

A node is a string, or a list of a tag, its attributes and its children.
"""

import re
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Node = str | list[Any]

_LONGEST = 100_000  # characters; what is longer is a log, and is shown as it is
_OF_BLOCKS = ("ul", "ol", "blockquote", "table", "tbody")
_FOLLOWED = r"(?i)https?://|mailto:"
# Indentation, backslashes and entities stay as they were typed, as chat is full of them.
_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 20}).enable("table")
_PARSER.disable(["code", "lheading", "escape", "entity", "reference"])
_PARSER.normalizeLink = str  # type: ignore[method-assign, assignment]


def tree(text: str) -> list[Node]:
    if len(text) > _LONGEST:
        return [["pre", {}, text]]
    return _children(SyntaxTreeNode(_PARSER.parse(text)))


def passage(text: str, snippet: str, room: int) -> list[Node]:
    """The whole blocks of a long text from where its snippet starts, as many as fit."""
    return _from_the_best(tree(text), _pairs_of_words(snippet[: room // 4]), room)


def _from_the_best(blocks: list[Node], wanted: set[tuple[str, str]], room: int) -> list[Node]:
    shared = [len(wanted & _pairs_of_words(_plain(block))) for block in blocks]
    if not any(shared):
        return []
    first = shared.index(max(shared))
    found, left = [], room
    for block in blocks[first:]:
        left -= len(_plain(block))
        if left < 0:
            break
        found.append(block)
    best = blocks[first]
    if found or isinstance(best, str) or best[0] not in _OF_BLOCKS:
        return found

    tag, _, *children = best
    inside = _from_the_best(children, wanted, room)
    # The numbers of a list that is cut would be wrong.
    return [["ul" if tag == "ol" else tag, {}, *inside]] if inside else []


def _plain(node: Node) -> str:
    return node if isinstance(node, str) else " ".join(map(_plain, node[2:]))


def _pairs_of_words(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text)))


def _children(parent: SyntaxTreeNode) -> list[Node]:
    return [node for child in parent.children for node in _nodes(child)]


def _nodes(node: SyntaxTreeNode) -> list[Node]:
    if node.type == "text":
        return [node.content]
    if node.type in ("softbreak", "hardbreak"):
        return ["\n"]
    if node.type == "code_inline":
        return [["code", {}, node.content]]
    if node.type == "fence":
        return [["pre", {"language": node.info.strip()}, node.content.rstrip("\n")]]
    if node.type == "image":
        return [f"![{node.content}]({node.attrs['src']})"]

    children = _children(node)
    if node.type == "inline":
        return children
    if node.type == "link":
        target = str(node.attrs["href"])
        if re.match(_FOLLOWED, target):
            return [["a", {"href": target}, *children]]
        return ["[", *children, f"]({target})"]
    if node.type in ("em", "strong") and _is_part_of_a_name(node.markup, children):
        return [node.markup, *children, node.markup]
    attributes = {"start": node.attrs["start"]} if "start" in node.attrs else {}
    return [[node.tag, attributes, *children]]


def _is_part_of_a_name(markup: str, children: list[Node]) -> bool:
    """As in `__init__.py`, or between the stars of `*.ts and src/*`."""
    texts = [child for child in children if child] or [""]
    starts_a_path = isinstance(texts[0], str) and texts[0].startswith(("/", "."))
    ends_a_path = isinstance(texts[-1], str) and texts[-1].endswith("/")
    return markup == "__" or starts_a_path or ends_a_path
