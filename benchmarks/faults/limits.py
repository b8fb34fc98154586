"""Each limit, at it and past it, under a cap on memory and processor time."""

import sys

from benchmarks.common import machine
from benchmarks.faults import checks
from benchmarks.faults.checks import Skipped, expect, refused, works
from benchmarks.faults.process import capped, payload, run
from recall_md.text import clock

MEGABYTES, SECONDS = 1024, 30
KB, MB = 1 << 10, 1 << 20


class Capped:
    """Runs commands under the caps, and remembers the slowest."""

    def __init__(self, world):
        self.world, self.slowest = world, 0.0

    def __call__(self, *arguments, stdin="", refusal=""):
        done = run(self.world, *arguments, stdin=stdin, before=capped(MEGABYTES, SECONDS))
        self.slowest = max(self.slowest, done.cpu)
        if refusal:
            refused(done, refusal)
        else:
            expect(not done.code, f"{arguments[0]} ended with {done.code}: {done.err[-600:]}")
        return done.out + done.err


def trial(limit):
    if sys.platform != "linux":
        raise Skipped("only Linux enforces the cap on memory")
    with machine() as world:
        works(world, "init")
        result = limit(world, recall := Capped(world))
    return f"{result}; slowest command {recall.slowest:.2f} s"


def note(world, recall):
    recall("write", "-", stdin=(text := _filled(8 * KB)))
    for size in (8 * KB + 1, 20 * MB):
        for command in ("write", "log", "correct"):
            recall(command, "-", stdin=_filled(size), refusal="8 KB")
    expect(list(checks.memory(world)) == [text], "a refused note was kept")
    return "kept at the limit, refused past it"


def query(world, recall):
    checks.note(world, "The crate is heavy")
    for mode in ([], ["--exact"], ["--regex"]):
        recall("search", *mode, _filled(4 * KB))
        for size in (4 * KB + 1, MB):
            recall("search", *mode, _filled(size), refusal="4 KB")
    return "answered at the limit, refused past it"


def frontmatter(world, recall):
    bomb = "a0: &a0 [x, x]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
    )
    heads = {
        f"about: {_filled(63 * KB)}\n": "",
        f"about: {_filled(64 * KB)}\n": "64 KB",
        f"about: {_filled(4 * MB)}\n": "64 KB",
        bomb: "aliases",
        f"about: {'[' * 30_000}\n": "nest",
    }
    for head, cause in heads.items():
        world.put("memory/registers/facts/odd.md", f"---\n{head}---\nThe ladder is tall\n")
        status = recall("status")
        expect(cause in status if cause else "odd.md" not in status, f"status says {status}")
        expect("ladder is tall" in recall("search", "ladder"), "the text is not searched")
    return "read at the limit; past it, or with aliases, `status` names the cause"


def memory_file(world, recall):
    lines = (f"- 09:00 [note] n{number} {_filled(8000)}\n" for number in range(2080))
    text = "".join(lines) + "- 09:00 [note] The zebra "
    log = world.put(f"memory/daily/{clock.day()}.md", text.ljust(16 * MB - 1, "z") + "\n")
    expect("The zebra" in recall("search", "zebra"), "a file at the limit is not read")
    recall("write", "One more", refusal="16 MB")
    for size in (16 * MB + 1, 2048 * MB):
        with open(log, "r+b") as file:
            file.truncate(size)
        expect("16 MB" in recall("status"), "status does not name the limit")
        recall("search", "--exact", "zebra")
        recall("hook", stdin=payload(world, "SessionStart", source="startup"))
    log.rename(log.with_stem("2020-01-01"))
    recall("write", "One more")
    recall("maintain", "--apply")
    checks.hooks_are_well()
    return "read at the limit; past it, up to 2 GB, skipped and named"


def transcript_line(world, recall):
    for session, size in (("at", 64 * MB - KB), ("past", 64 * MB)):
        transcript = world.transcript(session).user("Before")
        transcript.tool("Read", "x" * size, file_path="big.txt").user("After")
        named = "64 MB" in recall("import")
        expect(named == (session == "past"), "a skipped line is not named")
        said = checks.history(world, session)
        expect((said[0], said[-1]) == ("Before", "After"), "its neighbours are missing")
    return "read at the limit; past it, skipped and named"


LIMITS = {
    "A note: 8 KB": note,
    "A query: 4 KB": query,
    "Frontmatter: 64 KB, no aliases": frontmatter,
    "A memory file: 16 MB": memory_file,
    "A transcript line: 64 MB": transcript_line,
}


def _filled(size):
    return ("heavy crate " * (size // 12 + 1))[: size - 1] + "s"
