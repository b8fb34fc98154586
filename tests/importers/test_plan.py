"""Holding records against what a project remembers."""

import pytest

from recall_md import Recall
from recall_md.importers import apply, plan
from recall_md.importers.reading import Reading
from recall_md.importers.record import Record
from recall_md.memory.gate import MAX_NOTE_BYTES
from recall_md.model.entry import Status
from recall_md.retrieval.shelf import Shelf
from recall_md.store.project import locate

PORT = "The database port is 5432"
LAST_CENTURY = 946_000_000


@pytest.fixture
def memory(world):
    Recall(world.root).init()
    return Recall(world.root)


def note(text, **about):
    return Record(text, "page.md", LAST_CENTURY, **about)


def entry(text, register="facts", **about):
    return note(text, register=register, **about)


def planned(*records):
    return plan.make(Shelf(locate()).catalog, list(records))


def store(*records):
    project = locate()
    return apply.store(project, Reading("tool", project.root, list(records))).new


def test_what_was_curated_is_an_entry_and_the_rest_are_notes():
    found = planned(note("Refunds arrive twice"), entry(PORT))
    assert [record.text for record in found.entries] == [PORT]
    assert [record.text for record in found.notes] == ["Refunds arrive twice"]


@pytest.mark.parametrize(
    ("record", "fingerprint"),
    [
        (note(PORT), "bb04zftd"),
        (entry(PORT), "rzz6r4rg"),
        (entry(PORT, subject="Staging"), "drrskjr2"),
        (entry(PORT, subject="Staging", id="tr0000a1"), "xevt5e0g"),
    ],
)
def test_fingerprints_are_those_that_earlier_releases_stored(record, fingerprint):
    assert planned(record).new[0].fingerprint == fingerprint


def test_an_id_is_kept_unless_it_is_taken():
    first, second = planned(entry(PORT, id="tr0000a1"), entry("Use tabs", id="tr0000a1")).new
    assert (first.id, second.id) == ("tr0000a1", second.fingerprint)


def test_of_several_copies_the_curated_and_shared_one_leads_and_takes_their_pin():
    copies = [note(PORT), entry(f"{PORT}.", pinned=True), entry(PORT.lower(), shared=True)]
    [kept] = planned(*copies).new
    assert (kept.text, kept.shared, kept.is_pinned) == (PORT.lower(), True, True)


def test_the_same_words_under_two_headings_are_two_claims_unless_they_share_an_id():
    copies = [entry(PORT, subject="Staging"), entry(PORT, subject="Production")]
    assert len(planned(*copies).new) == 2
    assert len(planned(*(copy._replace(id="tr0000a1") for copy in copies)).new) == 1


def test_of_two_equal_log_lines_the_marked_one_counts():
    [kept] = planned(note(PORT), note(PORT, status=Status.SUPERSEDED)).new
    assert kept.status is Status.SUPERSEDED


def test_a_log_line_does_not_outlive_its_entry():
    found = planned(note(PORT), entry(PORT, subject="Staging", status=Status.SUPERSEDED))
    assert found.notes[0].status is Status.SUPERSEDED


def test_a_private_register_is_never_shared(memory):
    found = planned(entry("Imogen signs off prices", "people", shared=True))
    assert not found.entries[0].shared


def test_a_long_record_is_cut_between_sentences_and_only_its_start_keeps_the_id():
    text = " ".join(f"Étape {number} vérifie la caisse." for number in range(900))
    pieces = planned(entry(text, id="tr0000a1", subject="Caisse")).new
    assert " ".join(piece.text for piece in pieces) == text
    assert all(len(piece.full.encode()) <= MAX_NOTE_BYTES for piece in pieces)
    assert all(piece.text.endswith(".") for piece in pieces)
    assert [piece.id for piece in pieces].count("tr0000a1") == 1


def test_a_title_that_is_too_long_becomes_text():
    [record] = planned(note(PORT, title="x" * 2000)).new
    assert (record.title, record.text) == ("", "x" * 2000 + f"\n\n{PORT}")


def test_what_was_imported_is_known_even_after_it_is_reworded(memory, world):
    store(entry(PORT, shared=True))
    [path] = world.memory.glob("registers/facts/*.md")
    path.write_text(path.read_text().replace("database", "Postgres"))
    found = planned(entry(PORT))
    assert (found.new, found.known) == ([], 1)


def test_a_note_under_review_stands_in_for_a_note_but_not_for_an_entry(memory):
    memory.write(PORT, gate="fact")
    assert planned(note(PORT)).known == 1
    assert planned(entry(PORT)).known == 0


@pytest.mark.parametrize("text", [f"Open it. {PORT}.", f"Hosts\n- **Staging**: {PORT}"])
def test_a_record_that_repeats_a_forgotten_claim_comes_in_forgotten(memory, text):
    [stored] = store(entry(PORT))
    memory.forget(stored.id)
    found = planned(note(text))
    assert found.overtaken == found.new
    assert found.new[0].status is Status.FORGOTTEN


def test_a_record_that_repeats_a_corrected_value_points_to_the_correction(memory, world):
    [stored] = store(entry(PORT))
    newer = "The database port is 6543"
    id = world.json("correct", newer, "--replaces", stored.id, "--was", "5432")["id"]
    [record] = planned(note("Connect to the database on port 5432.")).overtaken
    assert (record.status, record.superseded_by) == (Status.SUPERSEDED, (id,))
