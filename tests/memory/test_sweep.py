"""Where a corrected claim still stands."""

import pytest

from recall_md.memory import sweep
from recall_md.memory.corrections import Correction
from tests.support.scene import ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


def swept(scene):
    """The ids that fall and those that are only listed, when `named1` is corrected."""
    correction = Correction(NEW, ["5432"], [OLD])
    fallen, mentions = sweep.in_memory(scene.catalog, correction, [scene.get("named1")])
    return set(ids(fallen)), set(ids(mentions))


@pytest.mark.parametrize(
    ("new", "old", "was"),
    [
        (NEW, OLD, ("5432",)),
        ("The CDN is Akamai", "The CDN is Fastly", ("fastly",)),
        ("Connect on 6543 from now on", OLD, ("5432",)),
        ("Retry 5 times in 60 seconds", "Retry 3 times in 30 seconds", ()),
        ("Invoices go to Acme", "Dana reviews all billing code", ()),
        (f"{OLD} everywhere", OLD, ()),
    ],
)
def test_the_old_wording_is_inferred_only_from_a_plain_swap(new, old, was):
    assert sweep.swapped_value(new, old) == was


def test_copies_of_the_named_entry_fall_with_it(scene):
    scene.file("named1", OLD)
    scene.page("WORKING.md", f"- {OLD}. ^bullet")
    scene.log(f"- 10:00 [fact] {OLD} ^logged")
    assert swept(scene) == ({"named1", "bullet", "logged"}, set())


def test_the_wording_in_another_claim_is_only_listed(scene):
    scene.file("named1", OLD)
    scene.file("invoice", "Invoice 5432 is paid")
    scene.file("longer", "The proxy port is 15432")
    assert swept(scene) == ({"named1"}, {"invoice"})


def test_records_and_the_retired_are_left_alone(scene):
    scene.file("named1", OLD)
    scene.file("retired", OLD, status="forgotten")
    scene.log(f"- 10:00 [handoff] {OLD} ^record")
    assert swept(scene) == ({"named1"}, set())


def test_a_private_correction_does_not_retire_the_teams_entry(scene):
    scene.file("named1", OLD, "private/facts")
    scene.file("shared", OLD)
    assert swept(scene) == ({"named1"}, {"shared"})


def test_a_projects_correction_does_not_retire_the_users_entry(scene):
    own = scene.entry(OLD, user=True)
    scene.file("named1", OLD)
    assert swept(scene) == ({"named1"}, {own})


def test_lines_of_other_files_are_listed_once_and_by_whole_words(world):
    path = world.put("CLAUDE.md", "Use pnpm\n  Run `NPM` ci\n")
    paths = [path, path, world.root / "absent.md"]
    found = sweep.in_files(Correction("Use pnpm", ["npm"], []), paths)
    assert found == [sweep.Mention(str(path), 2, "Run `NPM` ci")]


def test_a_wording_is_no_regular_expression(world):
    path = world.put("CLAUDE.md", "Write c\nWrite c++(17)\n")
    found = sweep.in_files(Correction("Write Rust", ["c++(17)"], []), [path])
    assert [mention.line for mention in found] == [2]
