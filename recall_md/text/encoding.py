"""Text as editors really save it: read any of it alike, and write it back as it was."""

from __future__ import annotations

import codecs
import re

_BOMS = {
    codecs.BOM_UTF8 * 2: "utf-8",  # a tool has taken the first for text, and added its own
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def sniff(data: bytes) -> tuple[bytes, str]:
    """The byte-order mark and the codec of a file that starts with `data`."""
    for bom, codec in _BOMS.items():
        if data.startswith(bom):
            return bom, codec
    head = data[:400]
    for codec, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(head) / 3:
            return b"", codec
    return b"", "utf-8"


def decode(data: bytes) -> str:
    """Clean text: no byte-order mark, and `\\n` line ends."""
    text = _raw(data, *sniff(data))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return mend(text)


def mend(text: str) -> str:
    """Read stray bytes as Windows-1252, and replace other halves of characters."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", _stray, text)
    return text


def encode_like(original: bytes, text: str) -> bytes:
    """Encode `text`, an edit of `decode(original)`, keeping the bytes of each unchanged line."""
    bom, codec = sniff(original)
    raw = _lines(_raw(original, bom, codec))
    old, new = _lines(decode(original)), _lines(text)
    shared = min(len(old), len(new))
    head = next((n for n in range(shared) if old[n] != new[n]), shared)
    tail = next((n for n in range(shared - head) if old[~n] != new[~n]), shared - head)
    kept, newline = dict(zip(old, raw, strict=True)), _newline("".join(raw[:2]))
    styled = _as_windows_1252 if _is_windows_1252(original) else str
    middle = [
        kept.get(line) or styled(line).replace("\n", newline)
        for line in new[head : len(new) - tail]
    ]
    whole = "".join(raw[:head] + middle + raw[len(raw) - tail :])
    return bom + whole.encode(codec, _errors(codec))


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


def _is_windows_1252(data: bytes) -> bool:
    """Whether `data` has stray bytes and no UTF-8. Its end may be cut, so that does not count."""
    start = data[:-3]
    unmarked = sniff(data) == (b"", "utf-8")
    return unmarked and not start.isascii() and start.decode(errors="ignore").isascii()


def _as_windows_1252(text: str) -> str:
    """`text` as stray bytes if Windows-1252 can hold it, so that such a file stays one."""
    strays = text.encode("cp1252", "replace").decode(errors="surrogateescape")
    return strays if mend(strays) == text else text


def _raw(data: bytes, bom: bytes, codec: str) -> str:
    end = len(data) if codec == "utf-8" else len(data) // 2 * 2
    return data[len(bom) : end].decode(codec, _errors(codec))


def _errors(codec: str) -> str:
    return "surrogateescape" if codec == "utf-8" else "surrogatepass"


def _stray(match: re.Match[str]) -> str:
    byte = ord(match[0]) - 0xDC00
    return bytes([byte]).decode("cp1252", "replace") if 0x80 <= byte <= 0xFF else "\ufffd"


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+", text)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
