"""Making a correction, and proposing one."""

from pathlib import Path

import pytest

from recall_md.errors import RecallError
from recall_md.model.entry import Scope, Status
from tests.support.scene import day, ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


def test_the_files_alone_carry_a_correction_to_a_teammate(scene):
    scene.file("old111", OLD)
    done = scene.person.correct(NEW, "old", why="It clashed")
    (scene.world.memory / f"daily/{day()}.md").unlink()
    old, new = scene.get("old111"), scene.get(done.id)
    assert (old.status, old.superseded_by) == (Status.SUPERSEDED, (new.id,))
    assert (old.retired, old.reason) == (day(), "It clashed")
    assert (new.current, new.shared, new.supersedes) == (True, True, ("old111",))


def test_the_log_alone_carries_a_correction_and_a_repeat_writes_its_files(scene):
    scene.file("old111", OLD)
    done = scene.person.correct(NEW, "old111")
    Path(done.entry.path).unlink()
    old_file = scene.file("old111", OLD)
    assert scene.get("old111").status is Status.SUPERSEDED
    assert scene.get(done.id).current

    assert scene.person.correct(NEW, "old111").id == done.id
    assert Path(done.entry.path).exists()
    assert "status: superseded" in old_file.read_text()


def test_the_same_correction_again_changes_nothing(scene):
    scene.file("old111", OLD)
    scene.person.correct(NEW, "old111")
    before = scene.files()
    assert ids(scene.person.correct(NEW, "old111").superseded) == ["old111"]
    assert scene.files() == before


def test_a_correction_is_delivered_as_the_old_entry_was(scene):
    keys = {"pinned": True, "commands": ["psql"], "paths": ["db/**"], "due": day(3)}
    scene.file("old111", OLD, "registers/ports", **keys)
    new = scene.person.correct(NEW, "old111").entry
    assert (new.register, new.pinned, new.due) == ("ports", True, day(3))
    assert (new.commands, new.paths) == (("psql",), ("db/**",))


@pytest.mark.parametrize(
    ("options", "scope"), [({"private": True}, Scope.PROJECT), ({"user": True}, Scope.USER)]
)
def test_a_correction_is_no_more_visible_than_what_it_replaces(scene, options, scope):
    new = scene.person.correct(NEW, scene.entry(OLD, **options)).entry
    assert (new.shared, new.scope) == (False, scope)


def test_a_correction_of_a_note_or_of_nothing_is_private(scene):
    assert not scene.person.correct(NEW, scene.note(OLD)).entry.shared
    assert not scene.person.correct("Invoices go to Acme").entry.shared


def test_a_private_entrys_triggers_stay_out_of_a_shared_correction(scene):
    scene.file("shared", OLD, commands=["psql"])
    scene.file("private", "Our port is 5433", "private/facts", commands=["ssh dana-laptop"])
    new = scene.person.correct(NEW, ["shared", "private"]).entry
    assert (new.shared, new.commands) == (True, ("psql",))


def test_the_reason_for_a_private_correction_stays_out_of_a_shared_file(scene):
    shared = scene.file("old111", OLD)
    proposal = scene.agent().correct(NEW, "old111", why="Dana broke it")
    scene.person.promote(proposal.id, private=True)
    assert scene.get("old111").status is Status.SUPERSEDED
    assert "Dana" not in shared.read_text()


def test_correcting_twice_points_to_the_first_correction(scene):
    scene.file("old111", OLD)
    first = scene.person.correct(NEW, "old111")
    with pytest.raises(RecallError, match=f"already corrected, by {first.id}"):
        scene.person.correct("The database port is 7654", "old111")


def test_a_correction_that_changes_nothing_points_to_verify(scene):
    scene.file("old111", OLD)
    with pytest.raises(RecallError, match="recall verify old111"):
        scene.person.correct(OLD, "old111")


def test_a_file_that_does_not_parse_stops_a_correction_before_it_is_logged(scene):
    scene.page("registers/facts/port.md", "---", "id: old111", "tags: [open", "---", OLD)
    before = scene.files()
    with pytest.raises(RecallError, match="Mend it by hand"):
        scene.person.correct(NEW, "old111")
    assert scene.files() == before


def test_a_proposal_takes_effect_only_when_it_is_promoted(scene):
    scene.file("old111", OLD, "registers/ports")
    proposal = scene.agent().correct(NEW, "old111")
    assert not proposal.applied
    assert scene.get("old111").current

    [new] = scene.person.promote(proposal.id)
    assert (new.id, new.register, new.shared) == (proposal.id, "ports", True)
    assert scene.get("old111").superseded_by == (new.id,)


def test_accepting_a_proposal_does_not_share_what_was_private(scene):
    scene.file("old111", OLD, "private/facts")
    [new] = scene.person.promote(scene.agent().correct(NEW, "old111").id)
    assert not new.shared
