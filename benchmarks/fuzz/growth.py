"""Each parser on long hostile text: four times the bytes must cost about four times the time."""

import gc
import io
import time
from contextlib import suppress
from itertools import count, product

from benchmarks.fuzz import records
from benchmarks.fuzz.limit import TooSlow, cpu_limit
from recall_md.errors import RecallError
from recall_md.history.learning import bulk
from recall_md.memory import duplicates
from recall_md.model import published
from recall_md.retrieval import query
from recall_md.store import entryfile, header, historyfile, listfile, listwriter
from recall_md.text import dates, encoding, globs, redact, shell, words
from recall_md.text.wrappers import Dialect

WORST_RATIO = 9  # linear is 4 and quadratic is 16
_FINALISTS = 4
_NOISE = 0.02  # seconds, below which a ratio means nothing
# Each is repeated. `{n}` counts up, so that no two pieces are alike.
PIECES = [
    *" \t\n-[\\*#`\"'(_.1aA用\u0301",
    *("<!--", "<!--\n", "<!-- -->\n", "password=", "password is ", 'token="', "sk-", "eyJ-", "://"),
    *("://a:", "curl -u ", "mysql ", "bearer ", "-----BEGIN PRIVATE KEY-----", "<private>"),
    *("$(", '"$(', "${", "<<a ", "<<a\n", "sudo ", "eval ", "a=b ", "a;", "sh -c a;", "a\\ "),
    *("- a\n", "- a\n  - why: b\n", "  - why: b\n", "  - due: x\n", "## a\n", "```\n", "---\n"),
    *("- **why**: a\n", "k{n}: v\n", "id: a\n", "\n ", " #", "[a](", "<<<<<<< a\n", "aB{n} "),
    *("## user · 2026-", "\\## a (", "[a 1234567", "<system-reminder>", "not ", "1 may ", "a."),
    *("\u0301\u0316", "**/", "*a", "key=", "sk-a-b.", "cookie: a=b; ", "-a redis- -p zip "),
    *("<private a='", "a:\n- a\n", "1. a\n", "Status: rejected\n\n", " ^k7m2qx4a ("),
]
# What stands around the repeats, to carry them deep into a parser.
_BARE = ["{}", "a{}!"]
_FRONTMATTER = ["---\n{}\n---\nText", "---\nid: a\nwas: a{}!\n---\nText"]
_BULLETS = ["- a{}!", "- a\n  - due: 1{}!", "## a\n- why: b\n{}!"]
_HINTS = "a{}! -----begin sk- ghp_ akia eyJ :// @ curl bearer basic password = :"


def _page(text):
    entries = listfile.parse(text, log=True).entries
    if entries:
        listwriter.patch(text, entries[0], {"pinned": True})


def _header(text):
    with suppress(RecallError):
        header.patch(text, {"id": "b", "was": ["c"]})


def _dates(text):
    dates.named_in(text)
    with suppress(RecallError):
        dates.parse(text)


def _history(text):
    body = historyfile.render(historyfile.Message("a", "user", 1e9, text)) + text
    list(historyfile.parse(io.BytesIO(body.encode())))
    historyfile.parse_header(f"---\n{text}\n---\n".encode())


def _encoding(text):
    data = text.encode() + b"\xe9\r\n"
    encoding.encode_like(data, f"é\n{encoding.decode(data)}é\n".replace("a", "é"))


PARSERS = {
    "redact": (redact.redact, ["{}", _HINTS, "password={}"]),
    "entry": (entryfile.parse, _BARE + _FRONTMATTER),
    "list": (_page, _BARE + _BULLETS),
    "header": (_header, _FRONTMATTER),
    "history": (_history, _BARE),
    "encoding": (_encoding, ["{}"]),
    "shell": (shell.invocations, [*_BARE, 'a "{}"']),
    "powershell": (lambda text: shell.parse(text, dialect=Dialect.POWERSHELL), [*_BARE, 'a "{}"']),
    "cmd": (lambda text: shell.parse(text, dialect=Dialect.CMD), _BARE),
    "learn": (bulk.without_bulk, _BARE),
    "published": (published.words, _BARE),
    "globs": (lambda text: globs.matches(text, "src/aaaaaaaa/b.py"), ["{}"]),
    "words": (lambda text: (words.negated(text), duplicates.claim(text)), ["a{}!"]),
    "query": (query.parse, ["a{}!"]),
    "dates": (_dates, ["{}", "a{}! ago"]),
    "transcript": (records.converse, _BARE),
}


def hostile(frame, piece, size):
    if "{n}" not in piece:
        return frame.replace("{}", piece * (size // len(piece.encode())))
    numbers = zip(count(), range(0, size, len(piece) + 2))
    return frame.replace("{}", "".join(piece.replace("{n}", f"{n:05}") for n, _ in numbers))


def seconds(parser, text):
    """The CPU time of one run; infinite if it had to be stopped."""
    gc.disable()
    start = time.process_time()
    try:
        with cpu_limit(2 + len(text) / 15_000):
            parser(text)
    except TooSlow:
        return float("inf")
    finally:
        gc.enable()
    return time.process_time() - start


def check(name, size):
    """The number of texts tried, the longest time at `size` bytes, and what is not linear.

    Every text is tried at a twentieth of `size`, and the slowest few at all of it.
    """
    parser, frames = PARSERS[name]
    small = {case: _compare(parser, *case, size // 20) for case in product(frames, PIECES)}
    slowest = sorted(small, key=small.get)[-_FINALISTS:]
    large = {case: _compare(parser, *case, size) for case in slowest}
    findings = [
        f"{name}: {piece!r} in {frame[:30]!r} is not linear, and takes {spent:.2f} s"
        for (frame, piece), (spent, linear) in [*small.items(), *large.items()]
        if not linear
    ]
    return len(small), max(large.values())[0], findings


def _compare(parser, frame, piece, size):
    short, long = hostile(frame, piece, size // 4), hostile(frame, piece, size)
    for _ in range(3):  # a bad ratio may be noise, so it has to repeat
        if (spent := seconds(parser, long)) == float("inf"):
            break
        if spent < _NOISE or spent < WORST_RATIO * seconds(parser, short):
            return spent, True
    return spent, False
