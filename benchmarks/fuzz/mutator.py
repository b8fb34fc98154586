"""Seeded changes to an input: to its bytes, or to one value inside its JSON."""

import json

from benchmarks.fuzz.growth import PIECES

_TOKENS = [
    *(piece.encode() for piece in PIECES),
    *(b"\r\n", b"\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\xe9", b"\n\n", b": ", b"-->", b"...\n"),
    *(b" ^abcdefgh", b"[x] ", b"12:30 ", b"Why: ", b"- status: done", b"pinned: no\n", b"9999"),
    *(text.encode() for text in ("\u2028", "\x85", "\xa0", "²", "٣", "İ", "ß", "\x0c", "😀")),
]
_VALUES = [None, True, 0, -1, 1.5, 10**400, float("inf"), "", "\ud800", "\0", "a" * 300, [], {}]
_VALUES += [[[]], [None], ["a"], {"type": "text"}]


def mutate(data, seeds, random):
    if data.startswith(b"{") and random.random() < 0.9:
        lines = data.splitlines()
        place = random.randrange(len(lines))
        try:
            lines[place] = json.dumps(_value(json.loads(lines[place]), random)).encode()
            return b"\n".join(lines)
        except (ValueError, RecursionError):
            pass
    return _splice(data, random.choice(seeds), random)


def _splice(data, other, random):
    start = random.randint(0, len(data))
    end = start + random.choice([0, 0, 1, 2, 8, 40])
    cut = random.randint(0, len(other))
    token = random.choice(_TOKENS)
    new = random.choice([b"", token, token, token * 5, other[cut : cut + 30], random.randbytes(1)])
    return data[:start] + new + data[end:]


def _value(value, random, depth=0):
    if isinstance(value, dict | list) and value and (not depth or random.random() < 0.85):
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if random.random() < 0.1:
            del value[key]
        else:
            value[key] = _value(value[key], random, depth + 1)
        return value
    if isinstance(value, str) and random.random() < 0.6:
        data = value.encode(errors="replace")
        return _splice(data, data, random).decode(errors="surrogateescape")
    return random.choice(_VALUES)
