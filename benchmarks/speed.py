"""Whole processes on a heavy history, as ratios: python -m benchmarks.speed [--scale 10]

With --rules, only the hooks that rules bear on, which takes a minute or two.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import heavy, ruled
from benchmarks.common import machine, table
from tests.support.world import REPOSITORY, World

RUNS = 21
PARSE = (
    "import json,sys,pathlib\nfor p in pathlib.Path(sys.argv[1]).iterdir():\n for l in "
    "open(p,'rb'): json.loads(l)"
)


def install(checkout, folder):
    """Install the wheel in a clean environment, as a user would. Returns its Python."""
    python, uv = folder / "bin/python", Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
    options = ["-q", "--compile-bytecode", "--python", python]
    subprocess.run([uv, "pip", "install", *options, checkout], check=True)
    return python


def timed(command, stdin="", env=None):
    """The seconds and the peak megabytes of one process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=env)
    process.stdin.write(stdin.encode())
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def medians(cases):
    """In turn rather than in blocks, so that a busy moment touches every case alike."""
    rounds = [[timed(*case())[0] for case in cases] for _ in range(RUNS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def size(*folders):
    return sum(
        path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file()
    )


def cases(world, python):
    """Each thing to time, as a function that sets one run up and gives its command and input."""
    words, recall = heavy.Words(), python.with_name("recall")
    words.random.seed(2)
    talk = world.transcript("live")

    def hook(event, *part, **fields):
        payload = {"hook_event_name": event, "session_id": "live", "cwd": str(world.root)}
        payload["transcript_path"] = str(talk.path)
        return [python, "-P", "-m", "recall_md", "hook", *part], json.dumps(payload | fields)

    def stop():
        talk.user(words(20)).tool("Bash", words(1000), command="make").assistant(
            answer := words(80)
        )
        return hook("Stop", last_assistant_message=answer)

    return {
        "python -c pass": lambda: ([python, "-c", "pass"], ""),
        "SessionStart, briefing": lambda: hook(
            "SessionStart", "--part", "briefing", source="startup"
        ),
        "SessionStart, a page of memory": lambda: hook(
            "SessionStart", "--part", "memory-1", source="startup"
        ),
        "UserPromptSubmit, with recall": lambda: hook("UserPromptSubmit", prompt=words(20)),
        "PreToolUse": lambda: hook(
            "PreToolUse", tool_name="Bash", tool_input={"command": "cd web && npm test"}
        ),
        "PostToolUseFailure": lambda: hook(
            "PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error=words(20)
        ),
        "Stop": stop,
        "recall search": lambda: ([recall, "search", words(7)], ""),
    }


def time_history(world, python, scale):
    world.run("init")
    folder = heavy.generate(world, scale)[0].parent
    parsing, _ = timed([python, "-c", PARSE, folder])
    importing, memory = timed([python.with_name("recall"), "import"])
    world.run("search", "warm")
    stored = size(*world.store.glob("projects/*/history"), world.store / "cache")
    table(
        [
            "Transcripts",
            "Import and index",
            "Against json.loads",
            "Peak memory",
            "Disk, against the transcripts",
        ],
        [
            f"{size(folder) / 1e6:,.0f} MB",
            f"{importing:.1f} s",
            f"{importing / parsing:.1f} times",
            f"{memory:.0f} MB",
            f"{stored / size(folder):.0%}",
        ],
    )
    runs = cases(world, python)
    times = medians(runs.values())
    rows = (
        [name, f"{t * 1000:.0f} ms", f"{t / times[0]:.1f}×"]
        for name, t in zip(runs, times, strict=True)
    )
    table(["Process", "Median", "Against python -c pass"], *rows)
    assert "hook-failure" not in world.problems()


def time_rules(folder, pythons):
    """A column for each checkout. Each has machines of its own, as their caches may differ."""
    columns, sessions = [], []
    for number, python in enumerate(pythons.values()):
        plain = ruled.Session(World(folder / f"plain-{number}"), python, with_rules=False)
        strict = ruled.Session(World(folder / f"ruled-{number}"), python, with_rules=True)
        if not number:  # another checkout may not know these rules
            strict.check_answers()
        sessions += [plain, strict]
        columns.append(ruled.cases(plain, strict))
    names = list(columns[0])
    runs = [column[name] for name in names for column in columns]
    bare, *times = medians([lambda: ([python, "-c", "pass"], ""), *runs])
    ratios = iter(f"{t / bare:.1f}×" for t in times)
    rows = ([name, *(next(ratios) for _ in columns)] for name in names)
    table([f"Against python -c pass ({bare * 1000:.0f} ms)", *pythons], *rows)
    for session in sessions:
        session.check_no_hook_failed()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="times the history")
    parser.add_argument("--rules", action="store_true", help="only the table of rules")
    parser.add_argument(
        "--beside",
        type=Path,
        action="append",
        default=[],
        metavar="CHECKOUT",
        help="another checkout, for a further column in that table",
    )
    parser.add_argument(
        "--keep", action="store_true", help="wait before deleting it, for profiling"
    )
    options = parser.parse_args()
    checkouts = [REPOSITORY, *(path.resolve() for path in options.beside)]
    with machine() as world:
        pythons = {}
        for number, checkout in enumerate(checkouts):
            pythons[checkout] = install(checkout, world.folder / f"env-{number}")
        if not options.rules:
            time_history(world, pythons[REPOSITORY], options.scale)
        time_rules(world.folder, pythons)
        if options.keep:
            print(f"The machine is in {world.folder}; interrupt to delete it.", flush=True)
            time.sleep(86400)


if __name__ == "__main__":
    main()
