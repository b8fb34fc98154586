"""Text as editors save it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.text import encoding

CODECS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_text_reads_alike_however_it_was_saved(codec, newline):
    assert encoding.decode(f"café{newline}end".encode(codec)) == "café\nend"


@pytest.mark.parametrize("codec", CODECS)
def test_an_edit_is_saved_as_the_file_was(codec):
    old = "café\r\nend\r\n".encode(codec)
    assert encoding.encode_like(old, "café\nnew\nend\n") == "café\r\nnew\r\nend\r\n".encode(codec)


@given(st.binary())
def test_an_edit_that_changes_nothing_keeps_every_byte(data):
    data = b"x" * 10 * len(data) + data
    assert encoding.encode_like(data, encoding.decode(data)) == data


def test_new_lines_in_a_windows_1252_file_are_windows_1252():
    old = "café\r\nend\r\n".encode("cp1252")
    assert encoding.encode_like(old, "café\nZoë\nend\n") == b"caf\xe9\r\nZo\xeb\r\nend\r\n"
    assert encoding.encode_after(old, old, "Zoë\n") == b"Zo\xeb\r\n"


def test_unchanged_lines_keep_their_own_ends():
    assert encoding.encode_like(b"a\nb\nc\r\nd\n", "A\nb\nc\nD\n") == b"A\nb\nc\r\nD\n"


@pytest.mark.parametrize(("old", "added"), [(b"", b"b\n"), (b"a\n", b"b\n"), (b"a", b"\nb\n")])
def test_added_text_starts_on_a_line_of_its_own(old, added):
    assert encoding.encode_after(old, old, "b\n") == added


def test_half_a_character_is_replaced():
    assert encoding.mend("a\ud83d") == "a\ufffd"
