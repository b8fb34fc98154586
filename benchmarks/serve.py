"""Requests to `recall serve` on a heavy history, as ratios: python -m benchmarks.serve"""

import statistics
import time

from tests.test_web import serving

from benchmarks import heavy
from benchmarks.common import machine, table
from benchmarks.speed import install, timed

RUNS = 41
SETTLE_SECONDS = 15  # for the server to read ahead


def cases(server, python):
    """Each thing to time. No query is asked twice, and each request is a new connection."""
    words = heavy.Words()
    words.random.seed(2)
    return {
        "python -c pass": lambda: timed([python, "-c", "pass"]),
        "/sessions?search=, 2 words": lambda: server.data("/sessions", search=words(2)),
        "/sessions?search=, 7 words": lambda: server.data("/sessions", search=words(7)),
        "/sessions?search=&days=30": lambda: server.data("/sessions", search=words(2), days=30),
        "/sessions": lambda: server.data("/sessions"),
        "/sessions/stats": lambda: server.data("/sessions/stats"),
        "/search, 7 words": lambda: server.data("/search", q=words(7)),
    }


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure(world, python):
    # The clean environment gives the baseline; the server needs this one, which has the extra.
    with serving(world) as server:
        server.data("/health")
        first = seconds(lambda: server.data("/sessions", search="deploy the cache"))
        time.sleep(SETTLE_SECONDS)
        runs = cases(server, python)
        # In turn rather than in blocks, so that a busy moment touches every case alike.
        rounds = [[seconds(case) for case in runs.values()] for _ in range(RUNS)]
    medians = dict(zip(runs, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    medians["/sessions?search=, the first after starting (once)"] = first
    base = medians["python -c pass"]
    rows = ([name, f"{t * 1000:.0f} ms", f"{t / base:.1f}×"] for name, t in medians.items())
    table(["Request", "Median", "Against python -c pass"], *rows)


def main():
    with machine() as world:
        python = install(world)
        world.run("init")
        heavy.generate(world)
        world.run("import")
        world.run("search", "warm")
        measure(world, python)


if __name__ == "__main__":
    main()
