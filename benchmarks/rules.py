"""Common rules, replayed over real histories: python -m benchmarks.rules HISTORIES

The folder HISTORIES is as for `benchmarks.histories`.
"""

import argparse
import json
import re
import time
from pathlib import Path

from benchmarks.common import machine, recall, table
from benchmarks.histories import unpack

CODE = [f"--path=*.{extension}" for extension in ("go", "ts", "tsx", "py")]
TESTS = ["--unless-edited=*_test.*", "--unless-edited=*.test.*", "--unless-edited=test_*"]
CHECKS = [
    f"--unless-ran={runner} {task}" for runner in ("pnpm", "mise run") for task in ("lint", "build")
]
ON_MAIN = ["--command=git commit", "--branch=main", "--branch=master"]
RULES = {
    "Never commit on main": ON_MAIN,
    "No `as any`": ["--path=*.ts", "--contains=as any"],
    "Lint or build before a push": ["--command=git push", *CHECKS],
    "Add tests, at the finish": [*CODE, "--at=finish", *TESTS],
}
_GIT_SAYS_MAIN = r"\[(?:main|master) [0-9a-f]{7,40}\] "


def measure(archive):
    """The cells of one project's column."""
    with machine() as world:
        unpack(archive, folder := world.folder / "transcripts")
        recall("import", folder)
        cells = []
        for trigger in RULES.values():
            [rule] = recall("replay", *trigger)["rules"]
            cells.append(f"{rule['fired']} of {rule['sessions']}")

        transcripts = [path.read_text(encoding="utf-8") for path in folder.iterdir()]
        cells.append(sum(bool(re.search(_GIT_SAYS_MAIN, text)) for text in transcripts))

        replaying = seconds(lambda: recall("replay", *ON_MAIN))
        lines = [line for text in transcripts for line in text.split("\n") if line]
        parsing = seconds(lambda: list(map(json.loads, lines)))
        return [*cells, f"{replaying / parsing:.1f} times, {replaying:.1f} s"]


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", type=Path)
    archives = sorted(parser.parse_args().histories.resolve().glob("*.tar.xz"))
    titles = [*RULES, "Sessions in which git announced a commit on main"]
    titles.append("A replay, against `json.loads` of every line")
    rows = zip(titles, *map(measure, archives), strict=True)
    table(["Sessions in which it fires", *(path.name.split(".")[0] for path in archives)], *rows)


if __name__ == "__main__":
    main()
