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


def test_a_difference_of_one_mark_can_be_corrected(scene):
    old = scene.entry("The timeout is 5 seconds")
    assert ids(scene.person.correct("The timeout is .5 seconds", old).superseded) == [old]


def test_the_words_of_an_old_claim_in_another_order_are_a_new_claim(scene):
    scene.person.correct("Billing calls the gateway", scene.entry("Billing calls auth"))
    assert scene.get(scene.note("Auth calls billing")).current


def test_the_correction_of_a_note_is_briefed_in_its_place(scene):
    first = scene.person.correct("The cache port is 6380", scene.note("The cache port is 6379"))
    assert "6380" in scene.start() and "6379" not in scene.start()
    scene.person.correct("The cache port is 6381", first.id)
    assert scene.start().count("The cache port is") == 1 and "6381" in scene.start()


def test_a_task_with_the_old_wording_stays_open_and_comes_with_the_correction(scene):
    task = scene.note("Ask Sara for the name of the auditor", "commitment")
    done = scene.person.correct("Her name is Sarah, not Sara", was="Sara")
    assert (done.superseded, done.entry.is_loop) == ([], False)
    assert "Ask Sara for" in scene.start() and "Sarah, not Sara" in scene.start()
    scene.person.done(task)
    assert "Sarah" not in scene.start()


def test_a_corrected_task_is_still_a_task(scene):
    scene.page("registers/chores.md", "- [ ] Send the audit to Dana ^audit1")
    assert scene.person.correct("Send the audit to Kim", "audit1").entry.is_loop


def test_a_corrected_guard_only_reminds_until_it_is_guarded_again(scene):
    world = scene.world
    old = scene.entry("Use pnpm, never npm", commands="npm install", guard=True)
    reply = world.run("correct", "Use npm, never pnpm", "--replaces", old)
    [new] = scene.person.entries()
    command = f"recall edit {new.id} --guard"
    assert command in reply
    answer = world.bash("npm install")
    assert "permissionDecision" not in answer and new.text in answer["additionalContext"]

    first = world.hook("SessionStart", "s2", "briefing", source="startup")
    assert command in first["systemMessage"] and command in first["additionalContext"]
    assert command not in str(world.hook("SessionStart", "s3", "briefing", source="startup"))
    world.run(*command.split()[1:])
    assert world.bash("npm install", "s4")["permissionDecision"] == "deny"


def test_taking_a_correction_further_leaves_one_copy_of_it(scene):
    scene.file("old111", OLD, pinned=True)
    scene.file("other1", "Postgres listens on 5432")
    scene.person.correct(NEW, "old111", was="5432")
    assert ids(scene.person.correct(NEW, "other1").superseded) == ["other1"]
    assert [(entry.text, entry.pinned) for entry in scene.person.entries()] == [(NEW, True)]
    assert scene.person.write(NEW).duplicate


@pytest.mark.parametrize("end", ["forget", "correct"])
def test_a_remark_typed_after_an_id_does_not_bring_a_note_back(scene, end):
    id = scene.note(OLD)
    scene.person.forget(id) if end == "forget" else scene.person.correct(NEW, id)
    log = scene.world.memory / f"daily/{day()}.md"
    log.write_text(log.read_text().replace(f"^{id}", f"^{id} (ask Bob)"))
    assert (scene.get(id).text, scene.get(id).is_withdrawn) == (f"{OLD} (ask Bob)", True)
    assert scene.pending() == set()


def test_a_word_that_was_swapped_is_recorded_but_retires_and_refuses_nothing(scene):
    other = scene.entry("Use tabs")
    done = scene.person.correct("Use spaces in Go", scene.entry("Use tabs in Go"))
    assert (done.entry.was, ids(done.also_found)) == (("tabs",), [other])
    scene.person.archive(other)
    assert not scene.person.write("Use tabs").duplicate
