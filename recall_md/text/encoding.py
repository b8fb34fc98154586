"""Text as editors really save it: read any of it alike, and write it back as it was."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable

_BOMS = {
    codecs.BOM_UTF8 * 2: "utf-8",  # a tool has taken the first for text, and added its own
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SNIFFED_BYTES = 400
# Decoding with "surrogateescape" keeps a byte that is not UTF-8 as this code point plus its value.
_ESCAPED_BYTES = 0xDC00
_HALF_A_CHARACTER = "[\ud800-\udfff]"
_LINE_WITH_ITS_END = r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+"


def sniff(data: bytes) -> tuple[bytes, str]:
    """The byte-order mark and the codec of a file that starts with `data`."""
    for bom, codec in _BOMS.items():
        if data.startswith(bom):
            return bom, codec
    # In UTF-16, every other byte of Latin text is zero.
    head = data[:_SNIFFED_BYTES]
    many = len(head) / 3
    if head[1::2].count(0) > many:
        return b"", "utf-16-le"
    if head[::2].count(0) > many:
        return b"", "utf-16-be"
    return b"", "utf-8"


def decode(data: bytes) -> str:
    """Clean text: no byte-order mark, and `\\n` line ends."""
    bom, codec = sniff(data)
    text = _raw(data, bom, codec)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return mend(text)


def mend(text: str) -> str:
    """Read stray bytes as Windows-1252, and replace other halves of characters."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub(_HALF_A_CHARACTER, _mend_character, text)
    return text


def as_path(text: str) -> str:
    """`text` without what the system refuses in a path: a NUL, or half of a character."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        text = os.fsdecode(text.encode(errors="replace"))
    return text.replace("\0", "?")


def encode_like(original: bytes, text: str) -> bytes:
    """Encode `text`, an edit of `decode(original)`, keeping the bytes of each unchanged line."""
    bom, codec = sniff(original)
    saved = _lines(_raw(original, bom, codec))
    old = _lines(decode(original))  # the same lines, as the editing code saw them
    new = _lines(text)
    same_at_start = _count_same(old, new)
    same_at_end = _count_same(reversed(old[same_at_start:]), reversed(new[same_at_start:]))

    as_saved = {line: saved[number] for number, line in enumerate(old)}
    newline = _newline("".join(saved[:2]))
    windows_1252 = _is_windows_1252(original)
    lines = saved[:same_at_start]
    for line in new[same_at_start : len(new) - same_at_end]:
        if line in as_saved:
            lines.append(as_saved[line])
        elif windows_1252:
            lines.append(_as_windows_1252(line).replace("\n", newline))
        else:
            lines.append(line.replace("\n", newline))
    lines += saved[len(saved) - same_at_end :]
    return bom + "".join(lines).encode(codec, _errors(codec))


def encode_after(head: bytes, tail: bytes, text: str) -> bytes:
    """The bytes that add `text` on a new line to a file with this `head` and `tail`."""
    bom, codec = sniff(head)
    ends_a_line = tail.endswith(("\n".encode(codec), "\r".encode(codec)))
    if head != bom and not ends_a_line:
        text = "\n" + text
    if not text.isascii() and _is_windows_1252(head):
        text = _as_windows_1252(text)
    text = text.replace("\n", _newline(_raw(head, bom, codec)))
    return text.encode(codec, _errors(codec))


def _count_same(old: Iterable[str], new: Iterable[str]) -> int:
    """How many lines are equal before the first that differs."""
    count = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        count += 1
    return count


def _is_windows_1252(data: bytes) -> bool:
    """Whether `data` has stray bytes and no UTF-8. Its end may be cut, so that does not count."""
    if sniff(data) != (b"", "utf-8"):
        return False
    start = data[:-3]  # a cut leaves at most three bytes of a character
    return not start.isascii() and start.decode(errors="ignore").isascii()


def _as_windows_1252(text: str) -> str:
    """`text` as stray bytes if Windows-1252 can hold it, so that such a file stays one."""
    strays = text.encode("cp1252", "replace").decode(errors="surrogateescape")
    return strays if mend(strays) == text else text


def _raw(data: bytes, bom: bytes, codec: str) -> str:
    """The text with its own line ends and stray bytes, which encodes back to the same bytes."""
    end = len(data)
    if codec != "utf-8":
        end -= end % 2  # half a UTF-16 unit cannot be decoded
    return data[len(bom) : end].decode(codec, _errors(codec))


def _errors(codec: str) -> str:
    """The error handler that lets what is invalid in `codec` pass both ways."""
    return "surrogateescape" if codec == "utf-8" else "surrogatepass"


def _mend_character(match: re.Match[str]) -> str:
    byte = ord(match[0]) - _ESCAPED_BYTES
    if 0x80 <= byte <= 0xFF:
        return bytes([byte]).decode("cp1252", "replace")
    return "\ufffd"


def _lines(text: str) -> list[str]:
    return re.findall(_LINE_WITH_ITS_END, text)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
