"""What a resumed session is told."""

import pytest

from recall_md.context import changes, ledger
from recall_md.context.lines import MAX_UNITS
from recall_md.text import prose

OLD, NEW = "The port is 5432", "The port is 6543"


@pytest.fixture
def told(scene):
    scene.file("old111", OLD)
    return ledger.versions([scene.get("old111")])


def test_an_entry_that_still_holds_is_not_mentioned_even_if_no_longer_wanted(scene, told):
    assert changes.since(scene.shelf, told, [scene.get("old111")]) == ("", told)
    assert changes.since(scene.shelf, told, []) == ("", told)


def test_a_new_entry_is_added_alone(scene, told):
    scene.file("new222", "Use tabs")
    update = changes.since(scene.shelf, told, scene.catalog.all())
    assert "Use tabs" in update.text
    assert OLD not in update.text
    assert set(update.told) == {"old111", "new222"}


def test_an_edit_is_told_once(scene, told):
    scene.file("old111", NEW)
    update = changes.since(scene.shelf, told, [])
    assert NEW in update.text
    assert "edited" in update.text
    assert changes.since(scene.shelf, update.told, []).text == ""


@pytest.mark.parametrize(
    ("keys", "fate"),
    [({"status": "forgotten"}, "is forgotten"), ({"expires": "2020-01-01"}, "no longer applies")],
)
def test_a_retired_entry_is_retracted_by_id_without_repeating_it(scene, told, keys, fate):
    scene.file("old111", OLD, **keys)
    update = changes.since(scene.shelf, told, [])
    assert update.text.endswith(f"\n- Disregard ^old111: it {fate}.")
    assert update.told == {"old111": ""}
    assert changes.since(scene.shelf, update.told, []).text == ""


def test_a_removed_entry_is_retracted(scene):
    update = changes.since(scene.shelf, {"gone11": "v1"}, [])
    assert "Disregard ^gone11: it was removed" in update.text


def test_a_corrected_entry_is_replaced_by_the_end_of_its_chain_once(scene, told):
    scene.file("mid222", "The port is 1111", supersedes=["old111"])
    scene.file("new333", NEW, supersedes=["mid222"])
    update = changes.since(scene.shelf, told, [scene.get("new333")])
    assert update.text.count(NEW) == 1
    assert "^new333 (replaces ^old111)" in update.text
    assert [id for id, version in update.told.items() if version] == ["new333"]


def test_what_does_not_fit_is_counted_and_is_not_taken_as_told(scene):
    scene.page("registers/facts.md", *(f"- Fact {number} {'word ' * 800}" for number in range(5)))
    update = changes.since(scene.shelf, {}, scene.catalog.all())
    assert prose.units(update.text) <= MAX_UNITS
    assert len(update.told) == 2
    assert "(3 more" in update.text
