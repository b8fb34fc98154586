"""Whole processes on a heavy history, as ratios: python -m benchmarks.speed [--scale 10]"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import heavy
from benchmarks.common import machine, table
from tests.support.world import REPOSITORY

RUNS = 21
PARSE = (
    "import json,sys,pathlib\nfor p in pathlib.Path(sys.argv[1]).iterdir():\n for l in "
    "open(p,'rb'): json.loads(l)"
)


def install(world):
    """Install the wheel in a clean environment, as a user would. Returns its Python."""
    python, uv = world.folder / "env/bin/python", Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, python.parents[1]], check=True)
    subprocess.run(
        [uv, "pip", "install", "-q", "--compile-bytecode", "--python", python, REPOSITORY],
        check=True,
    )
    return python


def timed(command, stdin=""):
    """The seconds and the peak megabytes of one process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    process.stdin.write(stdin.encode())
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="times the history")
    parser.add_argument(
        "--keep", action="store_true", help="wait before deleting it, for profiling"
    )
    options = parser.parse_args()
    with machine() as world:
        python = install(world)
        world.run("init")
        folder = heavy.generate(world, options.scale)[0].parent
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
        # In turn rather than in blocks, so that a busy moment touches every case alike.
        rounds = [[timed(*case())[0] for case in runs.values()] for _ in range(RUNS)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        rows = (
            [name, f"{t * 1000:.0f} ms", f"{t / medians[0]:.1f}×"]
            for name, t in zip(runs, medians, strict=True)
        )
        table(["Process", "Median", "Against python -c pass"], *rows)
        assert "hook-failure" not in world.problems()
        if options.keep:
            print(f"The machine is in {world.folder}; interrupt to delete it.", flush=True)
            time.sleep(86400)


if __name__ == "__main__":
    main()
