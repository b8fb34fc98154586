"""Whole processes, as multiples of a bare Python start: python -m benchmarks.speed

It times the generated heavy history, or with --history a real one, and then the hooks that rules
bear on. Each checkout gets a column, and machines of its own, as their caches may differ.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import busy, ruled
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


def timed(command, stdin="", world=None):
    """The seconds and the peak megabytes of one process."""
    place = {"cwd": world.root, "env": world.env} if world else {}
    started = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **place)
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


def time_history(folder, pythons, options):
    machines, imports = [], []
    for number, (checkout, python) in enumerate(pythons.items()):
        machines.append(used := busy.Machine(World(folder / f"busy-{number}"), python))
        transcripts = used.fill(options.history, options.scale)
        parsing, _ = timed([python, "-c", PARSE, transcripts])
        importing, memory = timed(*used.command("import", transcripts))
        used.warm_up()
        store = used.world.store
        stored = size(*store.glob("projects/*/history"), store / "cache")
        imports.append(
            [
                checkout.name,
                f"{size(transcripts) / 1e6:,.0f} MB",
                f"{importing:.1f} s",
                f"{importing / parsing:.1f} times",
                f"{memory:.0f} MB",
                f"{stored / size(transcripts):.0%}",
            ]
        )
    header = ["Transcripts", "Import and index", "Against json.loads", "Peak memory", "Disk"]
    table(["Checkout", *header], *imports)
    compare(pythons, [used.cases() for used in machines])
    for used in machines:
        ruled.check_no_hook_failed(used.world, used.python)


def compare(pythons, columns):
    """Each column maps a name to a function that sets one run up."""
    python, names = next(iter(pythons.values())), list(columns[0])
    runs = [column[name] for name in names for column in columns]
    bare, *times = medians([lambda: ([python, "-c", "pass"],), *runs])
    ratios = iter(f"{t / bare:.1f}×" for t in times)
    rows = ([name, *(next(ratios) for _ in columns)] for name in names)
    table([f"Against python -c pass ({bare * 1000:.0f} ms)", *(c.name for c in pythons)], *rows)


def time_rules(folder, pythons):
    columns, sessions = [], []
    for number, python in enumerate(pythons.values()):
        plain = ruled.Session(World(folder / f"plain-{number}"), python, with_rules=False)
        strict = ruled.Session(World(folder / f"ruled-{number}"), python, with_rules=True)
        if not number:  # another checkout may not know these rules
            strict.check_answers()
        sessions += [plain, strict]
        columns.append(ruled.cases(plain, strict))
    compare(pythons, columns)
    for session in sessions:
        ruled.check_no_hook_failed(session.world, session.recall[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="times the history")
    parser.add_argument("--history", type=Path, metavar="NAME.tar.xz", help="real transcripts")
    parser.add_argument("--only", choices=["history", "rules"], help="one of the two tables")
    parser.add_argument(
        "--beside",
        type=Path,
        action="append",
        default=[],
        metavar="CHECKOUT",
        help="another checkout, for a further column",
    )
    parser.add_argument(
        "--keep", action="store_true", help="wait before deleting it, for profiling"
    )
    options = parser.parse_args()
    options.history = options.history and options.history.resolve()
    checkouts = [REPOSITORY, *(path.resolve() for path in options.beside)]
    with machine() as world:
        pythons = {}
        for number, checkout in enumerate(checkouts):
            pythons[checkout] = install(checkout, world.folder / f"env-{number}")
        if options.only != "rules":
            time_history(world.folder, pythons, options)
        if options.only != "history":
            time_rules(world.folder, pythons)
        if options.keep:
            print(f"The machine is in {world.folder}; interrupt to delete it.", flush=True)
            time.sleep(86400)


if __name__ == "__main__":
    main()
