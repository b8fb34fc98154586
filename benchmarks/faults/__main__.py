"""Stage every fault, print a table, and exit 1 if a promise was broken."""

import argparse
import multiprocessing
import random
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.common import table
from benchmarks.faults import conditions, crowd, kills, large, limits, process
from benchmarks.faults.checks import Skipped, Violation

KILLS, QUICK_KILLS = 1100, 66


def trials(seed, quick):
    """Each trial by its name. Each has its own dice, so it can be repeated alone."""

    def dice(name):
        return random.Random(f"{seed} {name}")

    writers, each, megabytes = (4, 8, 6) if quick else (16, 125, 300)
    found = {"Concurrent writers": partial(crowd.campaign, writers, each)}
    found[f"A transcript of {megabytes} MB"] = partial(large.campaign, megabytes, dice("large"))
    for place, command in enumerate(kills.COMMANDS):
        name = f"SIGKILL in {command.__name__.rstrip('_')}"
        share = len(range(place, QUICK_KILLS if quick else KILLS, len(kills.COMMANDS)))
        found[name] = partial(kills.campaign, command, share, dice(name))
    for name, condition in conditions.CONDITIONS.items():
        found[name] = partial(conditions.trial, condition, dice(name))
    return found | {name: partial(limits.trial, limit) for name, limit in limits.LIMITS.items()}


def outcome(trial):
    try:
        return "held", trial()
    except Skipped as reason:
        return "skipped", str(reason)
    except Exception as error:
        traceback.print_exc()
        return "VIOLATED", str(error) if isinstance(error, Violation) else repr(error)


def row(name, trial):
    """A row of the table. It also goes to standard error at once, as the whole takes minutes."""
    result, seen = outcome(trial)
    print(f"{name}: {result}: {seen}", file=sys.stderr, flush=True)
    return name, result, " ".join(seen.replace("|", "/").split())


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="fewer kills, writes and megabytes")
    parser.add_argument("--only", default="", metavar="TEXT", help="trials with this in their name")
    parser.add_argument("--jobs", type=int, default=2, help="trials to run at a time")
    options = parser.parse_args()
    every = trials(options.seed, options.quick)
    chosen = {name: trial for name, trial in every.items() if options.only.lower() in name.lower()}
    if not chosen or options.jobs < 1:
        parser.error(f"give --jobs 1 or more, and --only part of one of: {'; '.join(every)}")
    process.preload()
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        rows = list(pool.map(row, chosen, chosen.values()))
    table(("Fault", "Result", "Seen"), *rows)
    sys.exit(any(result == "VIOLATED" for _, result, _ in rows))


if __name__ == "__main__":
    main()
