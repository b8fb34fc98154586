"""A quick slice of the fault campaign, and the faults that it is too coarse to hit each time."""

import os
import signal
import sys
from contextlib import closing

import pytest

if not hasattr(os, "fork"):
    pytest.skip("the campaign forks its victims", allow_module_level=True)

from benchmarks.faults import checks, process
from recall_md.history import skim
from recall_md.history.state import State
from recall_md.index.history import HistoryIndex
from recall_md.store import files, historyfile
from recall_md.store.project import locate
from tests.support.world import REPOSITORY

LONG = " and so on" * 1000


def test_the_quick_campaign_breaks_no_promise(world):
    campaign = world.with_env(PYTHONPATH=str(REPOSITORY))
    done = campaign.call(sys.executable, "-m", "benchmarks.faults", "--quick", "--seed", "1")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| held | 6 landed") == 11


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[:-5], "torn"),
        (lambda text: text + text.split("\n")[2] + "\n", "twice"),
        (lambda text: text.split("\n")[0] + "\n", "lost"),
    ],
)
def test_the_campaign_notices_damage(world, damage, complaint):
    checks.note(world, "Parcels leave at noon")
    [log] = world.store.rglob("daily/*.md")
    log.write_text(damage(log.read_text()))
    with pytest.raises(checks.Violation, match=complaint):
        checks.memory(world, ["Parcels leave at noon"])


def long_session(world, messages):
    """An imported session whose messages all have the same second."""
    said = [f"Step {number}{LONG}" for number in range(messages)]
    for text in said:
        world.transcript(at=1.7e9).user(text)
    world.run("import")
    return said


def dying_after(name):
    """Dies as soon as this function of `files` has changed the history file."""

    def arrange():
        real = getattr(files, name)

        def then_die(path, *arguments):
            real(path, *arguments)
            if "history" in path.parts:
                os.kill(os.getpid(), signal.SIGKILL)

        setattr(files, name, then_die)

    return arrange


def test_a_capture_killed_again_while_it_recovers_tears_nothing(world):
    said = long_session(world, 30)
    world.transcript(branch="a-longer-name").chat("Ship it", "Shipped")
    assert process.hook(world, "Stop", before=dying_after("append")).killed
    assert process.hook(world, "SessionEnd", before=dying_after("_sync_folder")).killed
    world.hook("Stop")
    assert checks.history(world, "s1") == [*said, "Ship it", "Shipped"]


def test_an_edit_after_a_killed_capture_is_not_cut_into(world):
    said = long_session(world, 30)
    world.transcript().user("Ship it")
    assert process.hook(world, "Stop", before=dying_after("append")).killed
    path = locate().history_of("s1")
    path.write_bytes(path.read_bytes().replace(b"Step 0", b"The very first step"))
    world.hook("Stop")
    assert checks.history(world, "s1")[1:] == [*said[1:], "Ship it"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads are counted in /proc")
def test_a_hook_does_not_read_a_long_history_again(world):
    said = long_session(world, 500)
    transcript = world.transcript()
    for text in ("One", "Two", "Three"):
        transcript.time -= 0.9  # so each comes within a second of the last
        transcript.user(text)
        with open(transcript.path, "r+") as file:  # and the host writes it twice
            file.write(file.readlines()[-1])
        assert process.hook(world, "Stop").read < 3_000_000
    assert checks.history(world, "s1") == [*said, "One", "Two", "Three"]


def test_the_state_of_a_huge_session_is_made_from_its_ends(world, monkeypatch):
    long_session(world, 60)
    monkeypatch.setattr(skim, "_END_BYTES", 150_000)
    path = locate().history_of("s1")
    whole, skimmed = State.of(historyfile.messages(path)), skim.state(path)
    assert skimmed.count == 60
    assert (skimmed.task, skimmed.answer) == (whole.task, whole.answer)
    assert skimmed.requests[0]["text"] == whole.requests[0]["text"]
    assert skimmed.requests[-8:] == whole.requests[-8:]


def test_a_long_history_is_indexed_in_steps_that_add_up(world):
    long_session(world, 100)

    def pieces(index):
        return index.rows("SELECT * FROM pieces ORDER BY row")

    with closing(HistoryIndex.open(locate())) as index:
        whole = pieces(index)
        index.discard()
    steps = []
    with closing(HistoryIndex(locate(), seconds=0)) as index:
        while not index.was_complete() and len(steps) < 20:
            index.refresh()
            steps.append(index.size())
        assert len(steps) > 2
        assert steps == sorted(set(steps))
        assert pieces(index) == whole
