"""What the benchmarks share: a throwaway machine, and the product's command line on it."""

import contextlib
import io
import json
import os
import sqlite3
import tempfile
import time
from pathlib import Path

from recall_md.cli.main import main
from recall_md.text.english import STOP_WORDS
from recall_md.text.words import tokens
from tests.support.world import REAL_HOME, World


@contextlib.contextmanager
def machine(settings="semantic: false"):
    """A fresh home and project, which this process moves into."""
    environment, folder = dict(os.environ), Path.cwd()
    with tempfile.TemporaryDirectory(prefix="recall-bench-") as temporary:
        world = World(temporary)
        world.env.setdefault("HF_HOME", str(REAL_HOME / ".cache" / "huggingface"))
        world.put(world.store / "recall.yaml", settings + "\n")
        os.environ.clear()
        os.environ.update(world.env)
        time.tzset()
        os.chdir(world.root)
        try:
            yield world
        finally:
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)


def printed(*arguments):
    """Run a command through the real entry point, less the cost of starting Python each time."""
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        try:
            main(list(map(str, arguments)))
        except SystemExit as done:
            assert not done.code, arguments
    return output.getvalue()


def recall(command, *arguments):
    """A command's answer as JSON."""
    return json.loads(printed(command, "--json", *arguments))


class PlainBM25:
    """The baseline: FTS5 with Porter stemming, stop words dropped, and any word enough."""

    def __init__(self, texts):
        self.keys, self.db = list(texts), sqlite3.connect(":memory:")
        self.db.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize='porter unicode61')")
        self.db.executemany("INSERT INTO t (rowid, text) VALUES (?, ?)", enumerate(texts.values()))

    def search(self, question):
        words = [w for w in tokens(question.lower()) if w not in STOP_WORDS] or ["-"]
        match = " OR ".join(f'"{word}"' for word in words)
        rows = self.db.execute("SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank", [match])
        return [self.keys[row] for (row,) in rows]


def percent(values):
    return f"{100 * sum(values) / len(values):.1f}"


def table(*rows):
    """Print a markdown table."""
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def add_model_options(parser):
    parser.add_argument("--semantic", action="store_true", help="with the semantic extra")
    parser.add_argument("--no-rerank", action="store_true", help="but without its cross-encoder")


def settings(options):
    return f"semantic: {options.semantic}\n" + "rerank_model: none" * options.no_rerank
