"""Fuzz the parsers side by side: python -m benchmarks.fuzz [TARGET...] [--seconds 600] [--seed N]

The target `growth` times them on long hostile text instead. Exits 1 if anything is found.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.common import machine, table
from benchmarks.fuzz import growth
from benchmarks.fuzz.campaign import MAX_BYTES, TARGETS, Campaign
from benchmarks.fuzz.mutator import mutate
from tests.support.world import REPOSITORY


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"{', '.join(TARGETS)} (the default), growth")
    parser.add_argument("--seconds", type=float, default=600, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bytes", type=int, default=1_000_000, help="the longer text of `growth`")
    parser.add_argument("--no-atheris", action="store_true", help="the seeded mutator alone")
    parser.add_argument("--worker", type=Path, help=argparse.SUPPRESS)  # its folder
    options = parser.parse_args()
    if unknown := set(options.targets) - {*TARGETS, "growth"}:
        parser.error(f"there is no target {min(unknown)}; see --help")
    options.guided = bool(find_spec("atheris")) and not options.no_atheris
    if options.worker:
        return work(options)
    names = [name for name in dict.fromkeys(options.targets or TARGETS) if name != "growth"]
    findings = fuzz(names, options) if names else []
    findings += time_parsers(options.bytes) if "growth" in options.targets else []
    print("\n".join(findings) or "No findings.")
    sys.exit(bool(findings))


def fuzz(names, options):
    """One process for each target, as libFuzzer takes a process for itself."""
    shared = ["--seconds", str(options.seconds), "--seed", str(options.seed)]
    shared += ["--no-atheris"] * options.no_atheris
    rows, findings = [], []
    with TemporaryDirectory(prefix="recall-fuzz-") as temporary:
        workers = {Path(temporary, name): None for name in names}
        for folder in workers:
            folder.mkdir()
            command = [sys.executable, "-m", __package__, folder.name, "--worker", folder, *shared]
            with open(folder / "log", "w") as log:
                environment = os.environ | {"TMPDIR": str(folder)}
                workers[folder] = subprocess.Popen(
                    command, cwd=REPOSITORY, env=environment, stdout=log, stderr=log
                )
        for folder, worker in workers.items():
            if worker.wait():
                findings.append(f"{folder.name} died: {(folder / 'log').read_text()[-2000:]}")
                continue
            executions, cpu, found = json.loads((folder / "result").read_text())
            rows.append([folder.name, f"{executions:,}", f"{cpu:.0f}", len(found)])
            findings += [f"{folder.name}: {finding}" for finding in found]
    print("Guided by atheris" if options.guided else "Seeded mutator", f"(seed {options.seed})\n")
    table(["Target", "Executions", "CPU seconds", "Findings"], *rows)
    return findings


def work(options):
    with machine() as world:
        campaign = Campaign(options.targets[0], world)
        for seed in campaign.seeds:  # this loads the modules that are imported late
            campaign.execute(seed)
        if options.guided:
            instrument()
        deadline, cpu = time.monotonic() + options.seconds, time.process_time()

        def execute(data):
            campaign.execute(data)
            if time.monotonic() > deadline:
                result = [campaign.executions, time.process_time() - cpu, campaign.report()]
                (options.worker / "result").write_text(json.dumps(result))
                os._exit(0)  # libFuzzer never returns; the parent removes our folder

        if options.guided:
            guide(execute, campaign.seeds, options)
        for data in campaign.inputs(options.seed):
            execute(data)


def instrument():
    """Have our loaded functions report their branches. Other libraries' would only cost time."""
    import gc
    from types import FunctionType

    import atheris

    for found in gc.get_objects():
        if isinstance(found, FunctionType) and found.__code__.co_filename.startswith(
            str(REPOSITORY / "recall_md")
        ):
            atheris.instrument_func(found)


def guide(execute, seeds, options):
    """Let libFuzzer keep the inputs that reach new branches, and mutate in its way and ours."""
    import atheris

    def either(data, size, seed):
        random = Random(seed)
        if random.random() < (0.1 if data.startswith(b"{") else 0.5):
            return atheris.Mutate(data, size)
        return mutate(data, seeds, random)[:size]

    (corpus := options.worker / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    flags = [f"-seed={options.seed}", f"-max_len={MAX_BYTES}", str(corpus)]
    atheris.Setup([sys.argv[0], *flags], execute, custom_mutator=either)
    atheris.Fuzz()


def time_parsers(size):
    results = {}
    for name in growth.PARSERS:
        results[name] = growth.check(name, size)
        print(f"{name}: {results[name][2] or 'linear'}", file=sys.stderr)  # it takes minutes
    rows = [[name, n, f"{worst:.2f}", len(found)] for name, (n, worst, found) in results.items()]
    table(["Parser", "Texts", f"Slowest at {size:,} bytes (CPU s)", "Not linear"], *rows)
    return [finding for *_, found in results.values() for finding in found]


if __name__ == "__main__":
    main()
