"""Bad days for a machine. Each trial gets a project with a note, an entry and a session."""

import ctypes
import os
import shutil
import sqlite3
import sys
from contextlib import ExitStack, closing, contextmanager, suppress

from benchmarks.common import machine
from benchmarks.faults import checks
from benchmarks.faults.checks import Skipped, expect, found, refused, works
from benchmarks.faults.process import hook, run, shifted

NOTE, ENTRY = "Parcels leave at noon", "Parcels are weighed in grams"
SAID = ["Where are the parcels kept?", "The parcels are in the north shed."]
_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd")
_NEW_MOUNT_NAMESPACE = 0x20000


def trial(condition, chance):
    with machine() as world, ExitStack() as stack:
        if condition is full_disk:
            stack.enter_context(_small_disk(world))
        works(world, "init")
        checks.note(world, NOTE)
        checks.entry(world, ENTRY, pin=True)
        world.transcript().chat(*SAID)
        hook(world, "Stop")
        _reads(world)
        result = condition(world, chance)
        checks.memory(world, [NOTE, ENTRY])
        works(world, "write", "The day is over")
        return result


def full_disk(world, chance):
    kept, said, refusals, filler = [NOTE, ENTRY], list(SAID), 0, world.folder / "filler"
    for pages in (0, 1, 2, 3, 5, 8):
        text, old = f"Label l{pages} says{' fragile' * 900}", f"Dock d{pages} closes at 17"
        kept.append(old)
        id = checks.note(world, old)
        said.append(f"Sticker {pages}{' red' * chance.randint(20_000, 40_000)}")
        world.transcript().user(said[-1])
        with suppress(OSError), open(filler, "wb", buffering=0) as file:
            while True:
                file.write(bytes(1 << 20))
        os.truncate(filler, filler.stat().st_size - pages * 4096)
        new = old.replace("17", "19")
        commands = [["write", text], ["promote", id], ["correct", new, "--replaces", id]]
        for command in [*commands, ["import"], ["maintain", "--apply"], ["reindex"], ["init"]]:
            if (done := run(world, *command)).code:
                refused(done, "space")
                refusals += 1
            elif command[0] in ("write", "correct"):
                kept.append(command[1])
        _reads(world)
        _hooks_answer(world)
        checks.memory(world, kept)
        filler.unlink()
        works(world, "import")
        expect(checks.history(world, "s1") == said, "the history is not the transcript")
    expect(refusals, "the disk was never full")
    return f"{refusals} of 42 commands refused in one line; nothing torn; reading works"


def read_only_project(world, _):
    with _mounted(world, world.root, "--bind", "-o", "ro", world.root):
        for command in (["write", "Tape is brown"], ["maintain", "--apply"], ["init"]):
            refused(run(world, *command), "Read-only")
        world.transcript().user("Is the tape brown?")
        _reads(world)
        _hooks_answer(world)
        expect("Is the tape brown?" in checks.history(world, "s1"), "capture stopped")
    return "writes refused in one line; reading and capture work"


def read_only_home(world, _):
    early = world.at("early")
    checks.note(early, "Boxes are recycled")
    id = checks.note(world, "String is white")
    for _ in ("with the index", "without it"):
        world.transcript().user("Is the string white?")
        with _mounted(world, world.store, "--bind", "-o", "ro", world.store):
            for done in (
                run(early, "write", "Tape is brown"),
                run(world, "import"),
                run(world, "promote", id, "--user"),
            ):
                refused(done, "sandbox.filesystem.allowWrite")
            works(world, "write", "Tape is brown")
            expect(found(world, "tape") == ["Tape is brown"], "a new note is not found")
            expect(found(early, "boxes") == ["Boxes are recycled"], "early notes are not found")
            _reads(world)
            _hooks_answer(world)
        shutil.rmtree(world.store / "cache", ignore_errors=True)
    return "refusals name the sandbox setting; reading works, and writing after `init`"


def corrupt_index(world, chance):
    def page(data):
        start = chance.randrange(len(data) // 4096) * 4096
        return data[:start] + chance.randbytes(4096) + data[start + 4096 :]

    damages = [
        lambda data: b"",
        lambda data: chance.randbytes(len(data)),
        lambda data: data[: len(data) // 2],
        lambda data: data[:100] + bytes(len(data) - 100),
        lambda data: data.replace(b'"active"', b'"active\0'),
        lambda data: data.replace(b'"session"', b'"session\0'),
        lambda data: data.replace(b"Parcels", b"Parcel\xff"),
        lambda data: data.replace(b"CREATE TABLE", b"CREATE \xffABLE"),
        *[page] * 8,
    ]
    for number, damage in enumerate(damages):
        for path in world.store.rglob("*.db"):
            path.write_bytes(damage(path.read_bytes()))
        works(world, "write", f"Bin b{number} is empty")
        _reads(world)
        works(world, "reindex")
    for path in (world.store / "cache").rglob("*.json*"):
        path.write_bytes(chance.randbytes(200))
    _hooks_answer(world)
    _reads(world)
    checks.hooks_are_well()
    return f"{len(damages)} kinds and places of damage: the same answers"


def locked_index(world, _):
    for kind in ("IMMEDIATE", "EXCLUSIVE"):
        databases = [str(path) for path in world.store.rglob("*.db")]
        with _locked(databases, kind):
            works(world, "write", text := f"The {kind.lower()} lock is held")
            expect(text in found(world, kind), "a new note is not found")
            world.transcript(kind).chat("Fetch the trolley")
            works(world, "import")
            _reads(world)
            _hooks_answer(world)
    checks.hooks_are_well()
    return "writes, imports, searches and hooks work"


def changed_transcript(world, chance):
    path, said = world.transcript().path, list(SAID)
    changes = [
        lambda data: data[: data.index(b"\n") + 1],
        lambda data: data[: chance.randrange(len(data))].rpartition(b"\n")[0] + b"\n",
        lambda data: data[:-20] + b"\n",
        lambda data: b"",
        lambda data: data + data,
        lambda data: b"".join(reversed(data.splitlines(keepends=True))),
    ]
    for padding in ("", " etc" * 70_000):  # a large history file is written in another way
        for change in changes:
            for text in (f"Before {len(said)}{padding}", f"After {len(said)}"):
                said.append(text)
                world.transcript().user(text)
                hook(world, "Stop")
                expect(checks.history(world, "s1") == said, f"wrong history at {text[:10]}")
                if text.startswith("Before"):
                    os.replace(world.put("new", change(path.read_bytes())), path)
            padding = ""
    path.unlink()
    _hooks_answer(world)
    expect(checks.history(world, "s1") == said, "the history went with the transcript")
    checks.hooks_are_well()
    return "cut, emptied, doubled, reordered, deleted: each message kept once"


def jumping_clock(world, _):
    jumps = (400, -3, 2, -400)
    for number, days in enumerate(jumps):
        then, text = {"before": shifted(days)}, f"Van v{number} leaves at 11"
        id = works(world, "write", text, **then)["id"]
        for step, options in (("forget", then), ("restore", {}), ("forget", then), ("restore", {})):
            works(world, step, id, **options)
            active = checks.memory(world)[text].active
            expect(active == (step == "restore"), f"{step} is void after a jump of {days} days")
        works(world, "correct", new := text.replace("11", "14"), "--replaces", id, **then)
        expect(not checks.memory(world, [new])[text].active, "a correction is void")
        works(world, "restore", id)
        now = checks.memory(world)
        expect(now[text].active and not now[new].active, f"undoing is void after {days} days")
        world.transcript(at=1.7e9 + days * 86400).user(f"Van {number} is here")
        _hooks_answer(world, **then)
        _reads(world, **then)
    expect(len(checks.history(world, "s1")) == len(SAID) + len(jumps), "a message is missing")
    checks.hooks_are_well()
    return "up to 400 days either way: the last change wins"


def switched_branch(world, _):
    old, new, extra = "The depot code is 4411", "The depot code is 9922", "Gloves are blue"
    id = checks.entry(world, old)
    world.commit()
    world.git("switch", "-qc", "feature")
    works(world, "correct", new, "--replaces", id)
    checks.entry(world, extra)
    world.commit()
    for switch in (["main"], ["--orphan", "before-init"], ["--detach", "main"], ["feature"]):
        world.git("switch", "-q", *switch)
        works(world, "write", f"Seen on {switch[0].strip('-')}")
        now = checks.memory(world, [NOTE, ENTRY, new, extra])
        expect(now[new].active and not now[old].active, f"the correction is void on {switch}")
        expect(now[extra].active and not now[extra].unreviewed, f"a promotion is void on {switch}")
        expect(not world.git("status", "--porcelain"), "git sees local files")
    return "corrections and promotions hold, and local files stay local"


def no_git(world, _):
    shutil.rmtree(world.root / ".git")
    bare = world.with_env(PATH=str(world.folder / "nothing"))
    _reads(bare)
    for place in (bare, bare.at("plain")):
        id = works(place, "write", "The gate code is 1234")["id"]
        works(place, "init")
        works(place, "promote", id, "--path", "*.py")
        works(place, "correct", "The gate code is 5678", "--replaces", id)
        for command in (["maintain", "--apply"], ["import"], ["status"]):
            works(place, *command)
        expect(found(place, "gate code")[0] == "The gate code is 5678", "the correction is void")
    _hooks_answer(bare)
    checks.hooks_are_well()
    return "no repository and no git program: everything works"


CONDITIONS = {
    "Full disk": full_disk,
    "Read-only project": read_only_project,
    "Read-only `$RECALL_HOME`": read_only_home,
    "Corrupt index": corrupt_index,
    "Locked index": locked_index,
    "Truncated or replaced transcript": changed_transcript,
    "A clock that jumps": jumping_clock,
    "Switch of branch": switched_branch,
    "No git": no_git,
}


def _reads(world, **options):
    hits = [text for text in found(world, "parcels", **options) if not text.startswith("Goal:")]
    expect(sorted(hits) == sorted([NOTE, ENTRY, *SAID]), f"search finds {hits}")
    expect(ENTRY in str(works(world, "context", **options)), "working memory is missing")
    works(world, "status", **options)


def _hooks_answer(world, **options):
    for event in _EVENTS:
        done = hook(world, event, source="startup", prompt="Carry on", **options)
        expect(not done.code and not done.err, f"{event} crashed: {done.err[-600:]}")
        expect(event != "SessionStart" or ENTRY in done.out, "a start injects no memory")


@contextmanager
def _locked(databases, kind):
    """Locks that another process holds. A fork's SQLite would take its parent's for its own."""
    (held, holding), (released, release) = os.pipe(), os.pipe()
    if not (pid := os.fork()):
        try:
            with ExitStack() as stack:
                for path in databases:
                    stack.enter_context(closing(sqlite3.connect(path))).execute(f"BEGIN {kind}")
                os.close(release)
                os.write(holding, b".")
                os.read(released, 1)
        finally:
            os._exit(0)
    os.close(holding)
    try:
        expect(os.read(held, 1), "the index could not be locked")
        yield
    finally:
        for descriptor in (held, released, release):
            os.close(descriptor)
        os.waitpid(pid, 0)


@contextmanager
def _mounted(world, folder, *how):
    """A mount that only this process and its children see. It binds root too, unlike chmod."""
    if sys.platform != "linux" or ctypes.CDLL(None).unshare(_NEW_MOUNT_NAMESPACE):
        raise Skipped("it needs a mount namespace: run as root on Linux, or under `unshare -Ur`")
    for arguments in (["--make-rprivate", "/"], [*how, folder]):
        if (done := world.call("mount", *arguments)).returncode:
            raise Skipped(f"mount is refused here: {done.stderr}")
    try:
        yield
    finally:
        world.at("/").call("umount", "--lazy", folder)


@contextmanager
def _small_disk(world):
    with _mounted(world, world.folder, "-t", "tmpfs", "-o", "size=12m", "tmpfs"):
        world.put(world.store / "recall.yaml", "semantic: false\n")
        world.root.mkdir(exist_ok=True)
        world.git("init", "-q")
        yield
