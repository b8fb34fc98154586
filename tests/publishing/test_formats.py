"""The block in AGENTS.md keeps the bytes around it, and an entry's text stays text."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recall_md.errors import RecallError
from recall_md.memory import published
from recall_md.model.entry import Entry
from recall_md.model.published import Copy, is_within
from recall_md.store.published import PLACES, agents_block
from recall_md.text import inert

PIECES = [b"\n", b"\r\n", b"\r", b"# Title", b" ", b"caf\xe9", "é".encode(), b"\xef\xbb\xbf"]
MARKDOWN = [
    *("@file.md", "me@example.com", "`", "``", "```", "\\", "\n", "\n\n", " ", "    ", "*", "x"),
    *("<!-- recall-md:end -->", "<!--", "-->", "- ", "---", "<<<<<<< ours", "=======", "^other1"),
]
texts = st.lists(st.sampled_from(MARKDOWN), min_size=1, max_size=10).map("".join).map(str.strip)
PNPM = Copy("pnpm", "- Use pnpm ^pnpm")


def copy_of(text):
    return Copy("abcdef", inert.escaped(published.bullet(Entry("abcdef", text))))


@given(st.none() | st.lists(st.sampled_from(PIECES), max_size=8).map(b"".join))
def test_every_other_byte_is_kept(original):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        path = root / "AGENTS.md"
        if original is not None:
            path.write_bytes(original)
        for copies in ([PNPM], [], [PNPM, copy_of("é")]):
            agents_block.write(root, copies, [])
            assert path.read_bytes().startswith(original or b"")
            assert [copy.text for copy in agents_block.read(root)] == [c.text for c in copies]
        agents_block.write(root, None, [])
        assert (path.read_bytes() if path.exists() else None) == original


def test_the_block_stays_where_it_was_moved_with_the_files_line_ends(world):
    path = world.put("AGENTS.md", b"# Top\r\n")
    agents_block.write(world.root, [], [])
    path.write_bytes(path.read_bytes() + b"Below\n")
    agents_block.write(world.root, [PNPM], [])
    assert path.read_bytes().endswith(b"-->\r\n\r\n<!-- recall-md:end -->\r\nBelow\n")
    agents_block.write(world.root, None, [])
    assert path.read_bytes() == b"# Top\r\nBelow\n"


def test_a_file_that_no_host_could_read_is_refused(world):
    world.put("AGENTS.md", "# Top\n".encode("utf-16"))
    with pytest.raises(RecallError, match="Save it as UTF-8"):
        agents_block.write(world.root, [PNPM], [])


@given(texts.filter(bool), st.sampled_from(list(PLACES.values())))
def test_any_text_is_read_back_as_one_copy_that_nobody_has_edited(text, place):
    with tempfile.TemporaryDirectory() as folder:
        root, copies = Path(folder).resolve(), [copy_of(text), PNPM]
        place.write(root, copies, [])
        found = place.read(root)
    assert [(c.id, c.text, c.is_edited) for c in found] == [(c.id, c.text, False) for c in copies]
    assert is_within(published.bullet(Entry("abcdef", text)), found[0].text)


@given(texts.filter(bool))
def test_no_text_is_left_with_an_import_or_a_comment(text):
    bullet = copy_of(text).text
    assert "<!--" not in bullet
    for block in MarkdownIt().disable("text_join").parse(bullet):
        for token in block.children or ():
            assert token.type != "text" or not re.search(r"(?:^|\s)@", token.content)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask @alice, or *@bob*", "Ask \\@alice, or *\\@bob*"),
        ("Mail a@b.c, add `npm i @types/node`", "Mail a@b.c, add `npm i @types/node`"),
        ("A stray ` @file", "A stray ` \\@file"),
        ("```\n@dataclass\n```\n@file", "```\n@dataclass\n```\n\\@file"),
        ("\\@once \\\\@twice", "\\@once \\\\\\@twice"),
    ],
)
def test_only_an_at_sign_that_could_import_is_escaped(text, expected):
    assert inert.escaped(text) == expected


def test_what_was_typed_in_the_block_keeps_its_bytes_while_the_rest_follows(world):
    path = world.put("AGENTS.md", b"# Top\r\n")
    first, last = Copy("a", "- First ^a"), Copy("z", "- Last ^z")
    agents_block.write(world.root, [first, PNPM], [])
    typed = b" or caf\xe9\r\n| a |\r\n| b |"
    path.write_bytes(path.read_bytes().replace(b" -->\r\n\r\n<!--", b" -->%s\r\n\r\n<!--" % typed))
    before = path.read_bytes()
    edited = [copy for copy in agents_block.read(world.root) if copy.is_edited]
    assert not agents_block.write(world.root, [first, PNPM], edited)
    assert agents_block.write(world.root, [PNPM, last], edited)
    assert [copy.id for copy in agents_block.read(world.root)] == ["pnpm", "", "", "z"]
    assert before[before.index(b"- Use pnpm") : before.rindex(b"<!--")] in path.read_bytes()
