"""Windows neither replaces nor deletes a file that another program has open."""

import sqlite3
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from recall_md import RecallError
from recall_md.store import files, in_use
from tests.support.scene import texts

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows minds")
OLD, NEW = "The database port is 5432", "The database port is 6543"


@contextmanager
def open_for_a_moment(path, *, alone=False):
    """It is closed a little after the block begins. `alone` keeps out readers too."""
    import _winapi

    share = 0 if alone else 1
    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, share, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    closer = threading.Timer(0.5, _winapi.CloseHandle, [handle])
    closer.start()
    yield
    closer.join()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(in_use, "SECONDS", 0.05)


@contextmanager
def idle_connections(world):
    paths = list(world.store.glob("cache/*/*.db"))
    assert paths
    connections = [sqlite3.connect(path) for path in paths]
    for connection in connections:
        connection.execute("SELECT count(*) FROM files").fetchall()
    yield
    for connection in connections:
        connection.close()


@pytest.mark.parametrize("alone", [False, True])
def test_a_replace_a_move_and_a_delete_wait_for_the_file(scene, alone):
    id = scene.entry(OLD)
    for change in (scene.person.pin, scene.person.archive, lambda _: scene.person.undo()):
        with open_for_a_moment(scene.get(id).path, alone=alone):
            change(id)
    assert scene.get(id).pinned and scene.get(id).active
    assert len(list(scene.world.memory.rglob(f"*{id}*"))) == 1


def test_a_note_waits_for_its_log(scene):
    log = scene.get(scene.note(OLD)).path
    with open_for_a_moment(log, alone=True):
        scene.note("Invoices are in euros")
    assert len(scene.pending()) == 2


def test_a_file_that_stays_open_is_named_and_nothing_is_left_beside_it(scene, impatient):
    path = Path(scene.get(id := scene.entry(OLD)).path)
    before = scene.files()
    with open(path), pytest.raises(RecallError, match=f"{path.name} is in use") as refusal:
        scene.person.pin(id)
    assert "Nothing was changed" in str(refusal.value)
    assert scene.files() == before


def test_a_move_that_is_refused_leaves_no_second_copy(world, impatient):
    source = world.put("a/note.md", OLD)
    with open(source), pytest.raises(PermissionError):
        files.move(source, world.root / "b" / "note.md")
    assert list(world.root.rglob("note.md")) == [source]


def test_a_correction_that_cannot_mark_the_old_file_says_that_it_holds(scene, impatient):
    path = Path(scene.get(id := scene.entry(OLD)).path)
    with open(path), pytest.raises(RecallError, match=f"{path.name} is in use") as refusal:
        scene.person.correct(NEW, id)
    [made] = scene.person.entries()
    assert f"The correction holds already, as {made.id}" in str(refusal.value)

    scene.person.correct(NEW, id)
    assert texts(scene.person.entries()) == [NEW]
    assert "status: superseded" in path.read_text()


def test_an_index_is_rebuilt_though_it_is_open_elsewhere(scene):
    scene.entry(OLD)
    scene.talk("Which port?", "It is 5432.")
    with idle_connections(scene.world):
        assert scene.person.reindex()[:2] == (1, 1)
        assert scene.person.status().index_on_disk


def test_a_purge_empties_an_index_that_is_open_elsewhere(scene):
    scene.entry("The staging host is hunter2box")
    scene.talk("Use hunter2box", "Done.")
    assert scene.person.search("hunter2box")
    with idle_connections(scene.world):
        scene.person.purge(scene.person.plan_purge(text="hunter2box"))
    assert not scene.world.holding("hunter2box")


def test_a_purge_that_cannot_empty_an_index_can_be_run_again(scene, impatient):
    import _winapi

    scene.entry("The staging host is hunter2box")
    plans = scene.person.plan_purge(text="hunter2box")
    [index] = scene.world.store.glob("cache/*/memory-*.db")
    handle = _winapi.CreateFile(str(index), _winapi.GENERIC_READ, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
    with pytest.raises(RecallError, match="is in use"):
        scene.person.purge(plans)
    _winapi.CloseHandle(handle)
    scene.person.purge(scene.person.plan_purge(text="hunter2box"))
    assert not scene.world.holding("hunter2box")
