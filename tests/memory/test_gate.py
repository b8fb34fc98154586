"""What may be written, and what a repeat does."""

import pytest

from recall_md.errors import RecallError
from recall_md.memory import gate
from recall_md.model.entry import Gate, Source, Status
from tests.support.scene import day, ids

SECRET = "password = hunter2-example"
OLD, NEW = "The database port is 5432", "The database port is 6543"


def test_text_is_stored_trimmed_with_plain_line_ends():
    assert gate.checked("\ufeffOne\r\nTwo\rThree \n") == "One\nTwo\nThree"


def test_a_private_span_is_left_out():
    assert gate.checked("Ask <private>Dana</private> first") == "Ask [private] first"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("<private>Dana</private>", "empty"),
        ("a\0b", "NUL"),
        (SECRET, "secret"),
    ],
)
def test_what_is_no_note_is_refused_with_the_cause(text, cause):
    with pytest.raises(RecallError, match=cause) as refusal:
        gate.checked(text)
    assert "hunter2" not in str(refusal.value)


def test_the_limit_is_in_bytes():
    longest = "é" * (gate.MAX_NOTE_BYTES // 2)
    assert gate.checked(longest) == longest
    with pytest.raises(RecallError, match="8 KB"):
        gate.checked(longest + "e")


@pytest.mark.parametrize(
    ("passed", "options", "cause"),
    [
        ("", {}, "--gate"),
        ("hunch", {}, "--gate"),
        ("decision", {"why": " "}, "--why"),
        ("fact", {"confidence": "sure"}, "--confidence"),
        ("fact", {"why": SECRET}, "reason holds what looks like a secret"),
    ],
)
def test_a_draft_that_fails_its_gate_is_refused(passed, options, cause):
    with pytest.raises(RecallError, match=cause):
        gate.draft("Use tabs", passed, **options)


def test_a_draft_takes_its_options_in_any_case_and_dates_in_words():
    note = gate.draft("Ring Dana", "Commitment", due="tomorrow", confidence="LOW")
    assert (note.gate, note.due, note.confidence) == (Gate.COMMITMENT, day(1), "low")


def test_a_note_reads_back_as_written_and_awaits_review(scene):
    text = "Use tabs\n- pinned: true\n\n# Even here"
    note = scene.get(scene.note(text, "decision", why="Make needs them"))
    assert (note.text, note.why, note.pinned) == (text, "Make needs them", False)
    assert note.unreviewed


def test_a_repeat_on_the_same_day_writes_nothing(scene):
    id = scene.note(OLD)
    before = scene.files()
    again = scene.person.write(OLD + ".")
    assert (again.id, again.duplicate) == (id, True)
    assert scene.files() == before


def test_a_repeat_on_another_day_is_counted(scene):
    scene.log(f"- 10:00 [fact] {OLD} ^old111")
    assert scene.person.write(OLD).entry.repeated_on == (day(),)


def test_a_repeat_gives_a_logged_line_its_gate_reason_and_source(scene):
    id = scene.agent().log(OLD).id
    scene.note(OLD, "decision", why="The default")
    note = scene.get(id)
    assert (note.gate, note.why, note.source) == (Gate.DECISION, "The default", Source.USER)


def test_an_agents_repeat_leaves_a_note_the_persons(scene):
    scene.note(OLD)
    assert scene.agent().write(OLD, "fact", why="Seen").entry.source is Source.USER


def test_a_repeat_never_changes_an_entry(scene):
    scene.file("old111", OLD)
    before = scene.files()
    assert scene.agent().write(OLD, "fact", why="Seen", expires="tomorrow").id == "old111"
    assert scene.files() == before


@pytest.mark.parametrize(
    "keys", [{"status": "done"}, {"status": "archived"}, {"expires": "2020-01-01"}]
)
def test_what_has_merely_ended_can_be_noted_anew(scene, keys):
    scene.file("old111", "Send the audit", **keys)
    assert not scene.person.write("Send the audit").duplicate


def test_a_forgotten_claim_is_refused_with_the_way_back(scene):
    scene.person.forget(id := scene.note(OLD))
    with pytest.raises(RecallError, match=f"forgotten on {day()}.*recall restore {id}"):
        scene.note(OLD)


def test_a_corrected_claim_is_refused_with_what_holds_now(scene):
    new = scene.person.correct(NEW, scene.entry(OLD))
    with pytest.raises(RecallError, match=f"{NEW}.*--replaces {new.id}"):
        scene.note(OLD)


def test_a_claim_that_is_current_again_is_a_duplicate_and_not_refused(scene):
    scene.file("old111", OLD, status="forgotten")
    scene.file("again1", OLD)
    assert scene.person.write(OLD).id == "again1"


def test_a_corrected_claim_can_be_logged_but_not_as_true(scene):
    new = scene.person.correct(NEW, scene.entry(OLD))
    logged = scene.person.log(OLD)
    assert (logged.status, logged.superseded_by) == (Status.SUPERSEDED, (new.id,))


def test_a_new_note_is_shown_what_it_may_contradict(scene):
    scene.file("old111", OLD)
    assert ids(scene.person.write(NEW).related) == ["old111"]
