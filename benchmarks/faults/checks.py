"""What must hold after any fault, and the ways in which a trial ends."""

import json
from collections import Counter
from contextlib import closing

from benchmarks.faults.process import run
from recall_md import Recall
from recall_md.model.entry import Kind
from recall_md.retrieval.shelf import Shelf
from recall_md.store import historyfile, hooklog, layout, reading
from recall_md.store.project import locate


class Violation(Exception):
    """A promise that the product did not keep."""


class Skipped(Exception):
    """A fault that this machine cannot stage."""


def expect(holds, promise):
    if not holds:
        raise Violation(promise)


def works(world, *arguments, **options):
    """The JSON of a command that must succeed."""
    done = run(world, *arguments, "--json", **options)
    expect(not done.code, f"{arguments[0]} ended with {done.code}: {done.err[-600:]}")
    return json.loads(done.out)


def refused(done, cause):
    """A refusal is exit code 1 and one line, which names the cause."""
    clear = done.code == 1 and done.err.count("\n") == 1 and cause in done.err
    expect(clear, f"no refusal that names {cause!r}, but {done.code}: {done.err[-600:]}")


def found(world, *query, **options):
    return [hit["text"] for hit in works(world, "search", *query, **options)["hits"]]


def note(world, text):
    """Set the scene with a note. Returns its id."""
    return Recall(world.root).write(text).id


def entry(world, text, **options):
    """Set the scene with a promoted entry. Returns its id."""
    id = note(world, text)
    Recall(world.root, on_remark=lambda _: None).promote(id, **options)
    return id


def memory(world, kept=()):
    """Every entry by its text, once the files prove whole and the index agrees with them.

    Each text in `kept` must be there.
    """
    project, written, undone = locate(world.root), [], set()
    for folder in project.memories:
        for path in layout.scan(folder):
            entries, events, problems = reading.read(folder, path).parsed
            with open(path, "rb") as file:
                data = file.read()
            whole = data.endswith(b"\n") or (not data and "daily" in path)
            expect(whole and not problems, f"{path} is torn: {problems}")
            written += entries
            undone |= {event.id for event in events if event.undoes == Kind.CORRECTION}
    written = [entry for entry in written if entry.id not in undone]
    copies = Counter((entry.is_note, entry.text) for entry in written if not entry.is_record)
    expect(max(copies.values(), default=1) == 1, f"written twice: {copies.most_common(1)}")
    with closing(Shelf(project)) as shelf:
        indexed = shelf.catalog.all()
    expect(sorted(e.id for e in indexed) == sorted({e.id for e in written}), "the index is wrong")
    by_text = {entry.text: entry for entry in indexed}
    expect(not (lost := set(kept) - by_text.keys()), f"lost: {sorted(lost)[:3]}")
    return by_text


def history(world, session):
    """The texts in a session's history file."""
    path = locate(world.root).history / f"{session}.md"
    return [message.text for message in historyfile.messages(path)] if path.exists() else []


def hooks_are_well():
    failures = hooklog.failures()
    expect(not failures, f"a hook failed: {failures}")
