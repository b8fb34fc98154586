"""Where a corrected claim still stands."""

import pytest

from recall_md.memory import sweep
from recall_md.memory.old_claim import OldClaim
from tests.support.scene import ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


def swept(scene):
    """The ids that fall and those that are only listed, when `named1` is corrected."""
    old = OldClaim(NEW, ["5432"], [OLD])
    retired, mentions = sweep.in_memory(scene.catalog, old, [scene.get("named1")])
    return set(ids(retired)), set(ids(mentions))


@pytest.mark.parametrize(
    ("old", "new", "was", "true"),
    [
        (
            "The staging database port is 5432",
            "The staging database port is 6543",
            "5432",
            "The production database port is 5432",
        ),
        ("Use tabs", "Use spaces", "tabs", "Never use tabs in YAML"),
        ("The frontend uses Vue", "The frontend uses React", "Vue", "The legacy frontend uses Vue"),
        (
            "Die Datenbank läuft auf Port 5432",
            "Die Datenbank läuft auf Port 6543",
            "5432",
            "Die Rechnung 5432 ist bezahlt",
        ),
        (
            "База данных работает на порту 5432",
            "База данных работает на порту 6543",
            "5432",
            "Счёт 5432 отправлен на оплату",
        ),
        ("数据库端口是5432", "数据库端口是6543", "5432", "发票5432已付款"),
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_what_only_shares_words_stays_and_is_listed(scene, old, new, was, true, named):
    scene.talk(true, "Noted.", old)
    wrong, note = scene.entry(old), scene.note(true)
    done = scene.person.correct(new, [wrong] * named, was=was)
    assert ids(done.superseded) == [wrong]
    [mention] = done.also_found
    assert mention.id == note and note in mention.command
    assert scene.get(note).current
    labels = {said.text: said.status for said in scene.person.history(roles="user")}
    assert labels == {true: "active", old: "outdated"}
    assert (done.outdated, done.mentioned) == (1, 1)


def test_one_text_under_two_headings_is_two_claims(scene):
    scene.page(
        "registers/ports.md", "## Staging", f"- {OLD} ^staging", "## Live", f"- {OLD} ^online"
    )
    assert scene.person.correct(NEW, was="5432").superseded == []
    done = scene.person.correct("The staging port is 6543", "staging", was="5432")
    assert (ids(done.superseded), ids(done.also_found)) == (["staging"], ["online"])
    assert scene.get("online").current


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
    found = sweep.in_files(OldClaim("Use pnpm", ["npm"], []), paths)
    assert found == [sweep.Mention(str(path), 2, "Run `NPM` ci")]


def test_a_wording_is_no_regular_expression(world):
    path = world.put("CLAUDE.md", "Write c\nWrite c++(17)\n")
    found = sweep.in_files(OldClaim("Write Rust", ["c++(17)"], []), [path])
    assert [mention.line for mention in found] == [2]
