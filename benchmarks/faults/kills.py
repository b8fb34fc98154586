"""SIGKILL in the middle of each command that writes."""

import shutil
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.common import machine
from benchmarks.faults import checks
from benchmarks.faults.checks import expect, works
from benchmarks.faults.process import payload, run
from recall_md import Recall
from recall_md.model.published import Target
from recall_md.store.published import PLACES
from recall_md.text import clock

_ROUNDS_A_MACHINE = 12
_PADDING = " and so on" * 3000  # ten such messages take a history file to where it is appended to


class Round(NamedTuple):
    """A command, what must hold wherever it dies, and what must hold once it has been repeated."""

    world: object
    arguments: list
    always: Callable
    finally_: Callable
    stdin: str = ""


def write(world, number, kept, _):
    text = f"Warehouse w{number} ships on weekdays"
    return Round(
        world,
        ["write", text],
        lambda: checks.memory(world, kept),
        lambda: kept.append(text) or checks.memory(world, kept),
    )


def promote(world, number, kept, _):
    texts = [f"Carrier c{number}{letter} collects at noon" for letter in "ab"]
    ids = [checks.note(world, text) for text in texts]
    kept += texts

    def promoted():
        now = checks.memory(world, kept)
        expect(all(now[t].form == "file" and now[t].pinned for t in texts), "not promoted")

    return Round(world, ["promote", *ids, "--pin"], lambda: checks.memory(world, kept), promoted)


def correct(world, number, kept, _):
    old, new = (f"Service s{number} listens on port {port + number}" for port in (5000, 7000))
    id = checks.entry(world, old)
    kept.append(old)

    def one_truth():
        now = checks.memory(world, kept)
        expect(now[old].active != (new in now and now[new].active), "two truths, or none")
        return now

    def corrected():
        kept.append(new)
        now = one_truth()
        expect(now[new].form == "file", "the correction has no entry")
        expect("status: superseded" in world.root.joinpath(now[old].path).read_text(), "unmarked")

    return Round(world, ["correct", new, "--replaces", id], one_truth, corrected)


def maintain(world, number, kept, _):
    texts = [f"Offer o{number}{letter} is running" for letter in "abc"]
    for place, text in enumerate(texts[:2]):
        head = f"---\nid: offer{number:02}{place}\nexpires: 2020-01-01\n---\n"
        world.put(f"memory/registers/facts/offer-{number}-{place}.md", f"{head}{text}\n")
    day = clock.day(1.6e9 + number * clock.DAY)
    world.put(
        f"memory/daily/{day}.md", f"# {day}\n\n- 10:00 [fact] {texts[2]} ^oldlog{number:02}\n"
    )
    kept += texts

    def archived():
        now = checks.memory(world, kept)
        expect(all(now[text].tier == "archive" for text in texts), "not archived")

    return Round(world, ["maintain", "--apply"], lambda: checks.memory(world, kept), archived)


def capture(world, number, said, chance):
    texts = [f"Turn {number}.{place}{_PADDING * chance.randrange(2)}" for place in range(6)]
    world.transcript(at=1.7e9 + number * 10).chat(*texts)
    before = list(said)
    said += texts
    event = chance.choice(["Stop", "UserPromptSubmit", "PreCompact", "SessionEnd"])

    def nothing_lost():
        expect(checks.history(world, "s1")[: len(before)] == before, "history was lost")
        checks.memory(world)

    def captured():
        expect(checks.history(world, "s1") == said, "the history is not the transcript")
        checks.hooks_are_well()

    return Round(world, ["hook"], nothing_lost, captured, payload(world, event))


def init(world, number, _, chance):
    other = world.at(f"new{number}")
    shutil.copytree(world.root / ".git", other.root / ".git", ignore=lambda *_: ["hooks", "info"])
    texts = ["Invoices are numbered by year", "Refunds need a second signature"]
    checks.note(other, texts[0])
    checks.entry(other, texts[1])
    folder = chance.choice(["memory", "memory", "docs/notes"])

    def moved_in():
        places = [entry.path for entry in checks.memory(other, texts).values()]
        expect(all(path.startswith(str(other.root / folder)) for path in places), "not moved in")
        seen = other.git("ls-files", "--others", "--exclude-standard", folder).split()
        wanted = [f"{folder}/{name}" for name in (".gitignore", "README.md", "recall.yaml")]
        expect(seen == wanted, f"git sees {seen}")

    return Round(other, ["init", "--dir", folder], lambda: checks.memory(other, texts), moved_in)


def import_(world, number, _, chance):
    said = {
        f"s{number}{letter}": [f"Parcel p{number}{letter} step {place}" for place in range(8)]
        for letter in "abc"
    }
    for session, texts in said.items():
        world.transcript(session).chat(*texts)

    def whole_or_absent():
        for session, texts in said.items():
            expect(checks.history(world, session) in ([], texts), "a history file is torn")

    def imported():
        expect(all(checks.history(world, s) == texts for s, texts in said.items()), "not imported")
        hits = checks.found(world, "p" + (session := chance.choice(list(said)))[1:])
        expect(sorted(hits) == said[session], f"search finds {hits}")

    return Round(world, ["import"], whole_or_absent, imported)


def edit(world, number, kept, _):
    old, new = (f"Depot d{number} opens at {hour}" for hour in ("six", "seven"))
    id = checks.entry(world, old)

    def one_wording():
        now = checks.memory(world, kept)
        expect((old in now) != (new in now), "two wordings, or none")
        return now

    def edited():
        kept.append(new)
        entry = one_wording()[new]
        expect((entry.id, entry.register) == (id, "decisions"), "not moved")

    return Round(world, ["edit", id, "--text", new, "--to", "decisions"], one_wording, edited)


def undo(world, number, kept, _):
    old, new = (f"Route r{number} takes {days} days" for days in (2, 3))
    id, memory = checks.entry(world, old), Recall(world.root)
    kept.append(old)
    # A kill may come after the work is done. Then the next run undoes one of these.
    for turn in range(4):
        memory.edit(id, cues=[f"cue{turn}"])
    memory.correct(new, [id])

    def one_truth():
        now = checks.memory(world, kept)
        expect(now[old].active != (new in now and now[new].active), "two truths, or none")
        return now

    return Round(world, ["undo"], one_truth, lambda: expect(one_truth()[old].active, "not undone"))


def learn(world, number, kept, _):
    """What `/recall-learn` has the agent write: a note with two messages as its evidence."""
    text, memory = f"Always weigh parcel p{number} twice", Recall(world.root)
    said = []
    for session in (f"a{number}", f"b{number}"):
        memory.import_transcripts(world.transcript(session).chat(text, "I will.").path)
        said += ["--said", memory.history(session=session)[0].id]

    def learned():
        kept.append(text)
        expect(len(checks.memory(world, kept)[text].said) == 2, "the evidence is not there once")

    arguments = ["write", text, "--gate", "behavior", *said]
    return Round(world, arguments, lambda: checks.memory(world, kept), learned)


def publish(world, number, kept, chance):
    theirs, text = "# Ours\n\nRun the tests.\n", f"Label l{number} goes on top"
    if not number:
        world.put("AGENTS.md", theirs)
    checks.entry(world, text, pin=True)
    kept.append(text)
    place = chance.choice(["claude", "agents"])

    def theirs_is_whole():
        checks.memory(world, kept)
        expect(world.root.joinpath("AGENTS.md").read_text().startswith(theirs), "AGENTS.md is torn")
        copies = [copy for each in PLACES.values() for copy in each.read(world.root)]
        expect(not any(copy.is_edited for copy in copies), "a copy is torn")

    def published():
        theirs_is_whole()
        expect(len(PLACES[Target(place)].read(world.root)) == len(kept), "not published once")

    return Round(world, ["publish", "--to", place], theirs_is_whole, published)


COMMANDS = (write, promote, correct, maintain, capture, init, import_, edit, undo, learn, publish)


def campaign(command, wanted, chance):
    """Go on until `wanted` kills have landed before the command finished."""
    tally = Counter()
    while tally["call"] + tally["time"] < wanted:
        with machine() as world:
            works(world, "init")
            kept, measured = [], None
            for number in range(_ROUNDS_A_MACHINE):
                round = command(world, number, kept, chance)
                # Some rounds run undisturbed, and say how long the work is. Others die again
                # while they recover.
                for _ in range(chance.choice([1, 1, 2, 3]) * (number not in (0, 1, 7))):
                    if tally["call"] + tally["time"] < wanted:
                        _kill(round, measured, chance, tally)
                done = run(round.world, *round.arguments, stdin=round.stdin)
                expect(not done.code, f"the next command failed: {done.err[-600:]}")
                measured = done if number in (1, 7) else measured
                round.finally_()
                if tally["call"] + tally["time"] >= wanted:
                    break
    return (
        f"{wanted} landed: {tally['call']} at a file-system call, {tally['time']} by the clock; "
        f"{tally['late']} more came too late"
    )


def _kill(round, measured, chance, tally):
    aims = {
        "call": {"kill_at": chance.randint(1, measured.calls)},
        "time": {"kill_after": chance.random() * measured.seconds},
    }
    aim = chance.choice(list(aims))
    done = run(round.world, *round.arguments, stdin=round.stdin, **aims[aim])
    expect(done.code <= 0, f"it failed after an earlier kill: {done.err[-600:]}")
    tally[aim if done.killed else "late"] += 1
    # Checking repairs the index, so half of the time that is left to the next command.
    if chance.randrange(2):
        round.always()
