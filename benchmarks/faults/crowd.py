"""Many writers at once, beside hooks, searches and a person's editor."""

import itertools
import multiprocessing
import os
import time

from benchmarks.common import machine
from benchmarks.faults import checks
from benchmarks.faults.checks import expect, works
from benchmarks.faults.process import hook, run
from recall_md.text import clock

_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd")


def campaign(writers, each):
    fork = multiprocessing.get_context("fork")
    with machine() as world:
        works(world, "init")
        kept = ["Orders are packed in Leeds"]
        checks.note(world, kept[0])
        over, results = fork.Event(), fork.SimpleQueue()

        def start(work, *arguments):
            process = fork.Process(target=_report, args=(results, work, world, *arguments))
            process.start()
            return process

        processes = [start(_write, number, each) for number in range(writers)]
        processes += [start(work, over) for work in (_hooks, _searches, _edits)]
        reports = [results.get() for _ in range(writers)]
        over.set()
        reports += [results.get() for _ in range(3)]
        for process in processes:
            process.join()
        counts = dict.fromkeys(("_write", "_hooks", "_searches", "_edits"), 0)
        for name, failure, count, texts in reports:
            expect(not failure, failure)
            counts[name] += count
            kept += texts
        checks.memory(world, kept)
        checks.hooks_are_well()
    return (
        f"{writers * each:,} writes by {writers} processes, {counts['_hooks']} hooks, "
        f"{counts['_searches']} searches, {counts['_edits']} hand edits: each present once; "
        f"{counts['_write']} writes were told to try again"
    )


def _report(results, work, *arguments):
    try:
        results.put((work.__name__, "", *work(*arguments)))
    except Exception as error:
        results.put((work.__name__, repr(error), 0, []))


def _write(world, writer, each):
    texts, busy = [f"Shelf w{writer}n{number} is full" for number in range(each)], 0
    for text in texts:
        while (done := run(world, "write", text)).code:
            checks.refused(done, "Try again")
            busy += 1
    return busy, texts


def _rounds(over, pause):
    for number in itertools.count():
        yield number
        if over.wait(pause):
            return


def _hooks(world, over):
    said, transcript = [], world.transcript()
    for number in _rounds(over, 1.5):
        said += [f"Please count crate {number}", f"Crate {number} is counted"]
        transcript.chat(*said[-2:])
        done = hook(world, _EVENTS[number % 5], prompt=said[-2], source="startup")
        expect(not done.code, done.err)
    hook(world, "Stop")
    expect(checks.history(world, "s1") == said, "the history is not the transcript")
    return len(said) // 2, []


def _searches(world, over):
    count = 0
    for _ in _rounds(over, 1.5):
        expect(checks.found(world, "Leeds") == ["Orders are packed in Leeds"], "a search missed")
        count += 1
    return count, []


def _edits(world, over):
    """Lines added to the log that the writers use, as by `>>`, and a page saved by renaming."""
    texts, page = [], world.memory / "registers" / "aisles.md"
    for number in _rounds(over, 1.5):
        texts += [f"Pallet h{number} was moved", f"Aisle h{number} is swept"]
        with open(world.memory / "daily" / f"{clock.day()}.md", "a") as log:
            log.write(f"- {time.strftime('%H:%M')} {texts[-2]}\n")
        os.replace(world.put("saving", "".join(f"- {text}\n" for text in texts[1::2])), page)
    return len(texts), texts
