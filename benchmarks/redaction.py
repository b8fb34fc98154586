"""What redaction misses, and what it cuts: python -m benchmarks.redaction [TRANSCRIPTS...]

The test set is generated from a seed, so no token stands in this repository. Its shapes are
model-written. With transcripts, or folders of them, every distinct cut is printed for you to judge.
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from benchmarks import secret_shapes
from benchmarks.common import table
from recall_md.history.reader import Memo
from recall_md.hosts.registry import reader_for
from recall_md.text import redact, secret_rules

_CONTEXT = 40  # characters shown before a cut


def is_missed(sample):
    """Whether any eight characters in a row of the secret are left."""
    left = redact.redact(sample.text)
    stretches = {sample.secret[at : at + 8] for at in range(max(len(sample.secret) - 7, 1))}
    around = sample.text.replace(sample.secret, "\0")
    return any(stretch in left and stretch not in around for stretch in stretches)


def report_test_set(seed, each, *, show):
    rows = []
    for shape, samples in secret_shapes.secrets(random.Random(seed), each).items():
        missed = [sample for sample in samples if is_missed(sample)]
        rows.append((shape, len(samples), len(missed)))
        if show:
            for sample in missed:
                print(f"missed: {sample.text!r}")
    ordinary = secret_shapes.ORDINARY
    alarms = [text for text in ordinary if redact.redact(text) != text]
    if show:
        for text in alarms:
            print(f"cut: {text!r}")
    total = ("All", sum(row[1] for row in rows), sum(row[2] for row in rows))
    table(("Shape", "Texts", "Missed"), *rows, total)
    print(f"Of {len(ordinary)} ordinary texts that resemble secrets, {len(alarms)} are cut.\n")


def records_of(path):
    for line in path.read_bytes().splitlines():
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict):
            yield record


def captured_texts(path):
    """What capture hands to redaction from one transcript."""
    texts = []

    def note(text):
        texts.append(text)
        return text

    reader = None
    with mock.patch("recall_md.history.reader.redact", note):
        for record in records_of(path):
            reader = reader or reader_for("", record)(Memo({}), path)
            list(reader.read(record))
    return texts


def every_text(path):
    """Every string in a transcript's messages, such as the files that were read or written."""
    pending = [record.get("message") for record in records_of(path)]
    texts = []
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            texts.append(value)
        elif isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return texts


def report_cuts(texts):
    cuts = Counter()
    places = {}
    for text in texts:
        for start, end, kind in secret_rules.find_all(text):
            cuts[kind, text[start:end]] += 1
            places.setdefault((kind, text[start:end]), text[max(0, start - _CONTEXT) : start])
    for (kind, value), count in cuts.most_common():
        print(f"{count:4} {kind}: {places[kind, value]!r} {value[:80]!r}")

    private = sum(redact.without_private(text) != text for text in texts)
    megabytes = sum(len(text.encode(errors="replace")) for text in texts) / 1e6
    seconds = min(seconds_for(texts) for _ in range(5))
    print()
    table(
        ("Texts", "MB", "Cuts", "Distinct", "With a private span", "Seconds"),
        (len(texts), f"{megabytes:.1f}", cuts.total(), len(cuts), private, f"{seconds:.3f}"),
    )


def seconds_for(texts):
    start = time.process_time()
    for text in texts:
        redact.redact(text)
    return time.process_time() - start


def transcripts_in(paths):
    found = []
    for path in paths:
        found += sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=20, help="texts for each way of writing")
    parser.add_argument("--show", action="store_true", help="print the test set's failures")
    parser.add_argument("--everything", action="store_true", help="also what history leaves out")
    options = parser.parse_args()
    for path in options.transcripts:
        if not path.exists():
            parser.error(f"{path} does not exist. Give transcripts, or folders that hold them.")

    report_test_set(options.seed, options.each, show=options.show)
    if options.transcripts:
        texts = []
        for path in transcripts_in(options.transcripts):
            texts += every_text(path) if options.everything else captured_texts(path)
        report_cuts(texts)


if __name__ == "__main__":
    main()
