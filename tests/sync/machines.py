"""Syncing the machines of a test, and looking at what came of it."""

import os
from unittest import mock

from recall_md.store.project import locate
from recall_md.sync import run
from recall_md.wire import transfers


def sync(world, remote="", history=None):
    """Sync without the cost of starting Python."""
    with mock.patch.dict(os.environ, world.env, clear=True):
        report = run.sync(locate(world.root), str(remote), history)
    assert report.problems == []
    return transfers.synced(report)


def meet(remote, first, second, history=None):
    return [sync(each, remote, history) for each in (first, second, first)]


def answers(world, query):
    return sorted((h["id"], h["tier"], h["status"], h["text"]) for h in world.hits(query))


def in_remote(world, remote):
    """The names and contents in the newest commit."""
    return world.git("-C", remote, "grep", "", "recall-sync").lower()


def edit(folder, pattern, old, new):
    [path] = [p for p in folder.rglob(pattern) if old in p.read_text()]
    path.write_text(path.read_text().replace(old, new))
