"""What git is given of the daily logs, in a team where somebody tracks theirs."""

import time

import pytest

from recall_md.api.recall import Recall
from recall_md.memory import change, withdraw
from recall_md.memory.catalog import Catalog
from recall_md.store.project import locate
from tests.support.scene import day, texts
from tests.support.world import World
from tests.sync.machines import meet


def memory(world):
    return Recall(world.root)


def staged(world):
    world.git("add", "-A")
    return world.call("git", "grep", "--cached", "-h", "").stdout


def clone_of(world, name="clone"):
    made = world.at(name)
    made.git("clone", "-q", world.root, ".")
    return made


def pull(world, source):
    world.git("pull", "-q", "--no-rebase", "--no-edit", source.root, "main")


def session(world, id, goal, at):
    world.transcript(id, at=at).user(goal).tool("Edit", file_path="a.py").assistant("Done.")


def init_as_release_01_did(world, *, track_daily=False):
    """It opened every log to git whenever the setting was there, whoever had put it there."""
    if track_daily:
        world.put("memory/recall.yaml", "format: 1\ntrack_daily: true\n")
    for name in ("memory/.gitignore", ".git/info/exclude"):
        lines = (world.root / name).read_text().splitlines(keepends=True)
        world.put(name, "".join(line for line in lines if "daily/" not in line))


@pytest.fixture
def team(world):
    """A repository with memory, in which nobody tracks logs yet."""
    memory(world).init()
    world.commit("First")
    return world


def test_what_was_logged_before_the_choice_stays_local(team):
    team.put(f"memory/daily/{day(-40)}.md", "- An old secret\n")
    team.put(f"memory/archive/daily/{day(-90)}.md", "- An older secret\n")
    memory(team).promote(memory(team).write("The secret day rate is 950").id, private=True)
    loop = memory(team).write("Send the secret audit", "commitment").id
    session(team, "ended", "Draft the secret letter", at=time.time() - 600)
    team.hook("SessionEnd", "ended")
    session(team, "running", "Plan the secret move", at=time.time() - 600)

    memory(team).init(track_daily=True)
    team.hook("SessionEnd", "running")
    memory(team).forget(loop, reason="a secret reason")
    memory(team).log("Builds are slow")
    session(team, "later", "Speed the builds up", at=time.time() + 1)
    team.hook("SessionEnd", "later")
    team.run("maintain", "--apply")

    given = staged(team)
    assert "Builds are slow" in given and "Speed the builds up" in given
    assert "secret" not in given
    assert "Plan the secret move" in "".join(team.found("move", "--tier", "daily"))
    assert team.json("show", loop)["status"] == "forgotten"


def test_notes_from_before_init_stay_local(world):
    memory(world).log("A secret from before")
    memory(world).init(track_daily=True)
    assert "secret" not in staged(world)


@pytest.mark.parametrize("runs_init", [True, False])
def test_a_teammates_choice_tracks_none_of_my_logs(team, runs_init):
    me = clone_of(team)
    memory(me).log("My old secret")
    memory(team).init(track_daily=True)
    memory(team).log("Builds are slow")
    team.commit()
    pull(me, team)
    if runs_init:
        assert "yours stay local" in me.run("init")
    memory(me).log("My new secret")
    assert "secret" not in staged(me) and me.git("status", "--porcelain") == ""
    assert len(memory(me).entries()) == 3
    assert "tracked-local" not in me.problems()


@pytest.mark.parametrize("setting", ["is there", "was removed"])
def test_nothing_of_mine_goes_into_a_tracked_log_of_today(team, setting):
    init_as_release_01_did(team, track_daily=True)
    theirs = memory(team).write("Send the audit", "commitment").id
    team.commit()
    if setting == "was removed":
        team.put("memory/recall.yaml", "format: 1\n")
        team.commit()
    me = clone_of(team)
    memory(me).promote(memory(me).write("Kim is ill").id, private=True)
    memory(me).done(theirs)
    assert "Kim" not in staged(me) and me.git("status", "--porcelain") == ""
    assert me.json("show", theirs)["status"] == "done"


def test_a_log_that_a_pull_overwrote_is_restored_beside_it(team):
    me = clone_of(team)
    memory(me).log("My secret")
    init_as_release_01_did(team, track_daily=True)
    memory(team).log("Builds are slow")
    team.commit()
    pull(me, team)
    memory(me).import_backup()
    assert sorted(texts(memory(me).entries())) == ["Builds are slow", "My secret"]
    assert "secret" not in staged(me)


@pytest.mark.parametrize("committed", [True, False])
def test_who_chose_under_release_01_goes_on_tracking(team, committed):
    init_as_release_01_did(team, track_daily=True)
    if committed:
        team.commit()
    team.put(f"memory/daily/{day(-1)}.md", "- Logged yesterday\n")
    memory(team).log("Builds are slow")
    memory(team).init()
    assert "Logged yesterday" in staged(team) and "Builds are slow" in staged(team)


def test_logs_that_release_01_opened_for_a_teammates_choice_are_closed(team):
    me = clone_of(team)
    memory(me).log("My old secret")
    init_as_release_01_did(team, track_daily=True)
    team.commit()
    pull(me, team)
    init_as_release_01_did(me)
    me.hook("SessionStart", source="startup")
    assert "secret" not in staged(me)


def test_the_setting_in_my_own_file_is_my_choice(team):
    memory(team).log("My old secret")
    team.put(team.store / "recall.yaml", "track_daily: true\n")
    memory(team).init()
    memory(team).log("Builds are slow")
    assert "Builds are slow" in staged(team) and "secret" not in staged(team)


def test_removing_the_setting_ends_the_tracking(team):
    memory(team).init(track_daily=True)
    memory(team).log("Builds are slow")
    team.commit()
    team.put("memory/recall.yaml", "format: 1\n")
    memory(team).log("A secret")
    assert "secret" not in staged(team)


def test_logs_stay_local_where_git_cannot_be_told(team):
    memory(team).init(track_daily=True)
    team.commit()
    me = clone_of(team)
    (me.root / ".git/info/exclude").unlink()
    (me.root / ".git/info").rmdir()
    me.put(".git/info", "")  # as good as a sandbox, and it holds for root too
    memory(me).log("A secret")
    assert "secret" not in staged(me)


def test_a_correction_of_a_private_entry_is_not_logged_for_git(team):
    memory(team).init(track_daily=True)
    team.put("memory/private/facts/rate.md", "The day rate is 950\n")
    [entry] = memory(team).entries()
    memory(team).correct("The day rate is 975", replaces=entry.id)
    assert "day rate" not in staged(team)


def withdraw_note(world, id):
    catalog = Catalog(locate(world.root))
    with change.begin(catalog) as changing:
        return withdraw.from_tracked_logs(changing, catalog.get(id))


def test_a_note_is_withdrawn_from_my_tracked_log_with_what_repeats_it(team):
    memory(team).init(track_daily=True)
    memory(team).log("Builds are slow")
    id = team.agent("s1").note("Kim goes on sick leave", "--gate", "decision", "--why", "a hernia")
    session(team, "s1", "Plan the rota", at=time.time() + 1)
    team.hook("SessionEnd", "s1")
    assert withdraw_note(team, id) == []
    memory(team).promote(id, private=True)
    given = staged(team)
    assert "Builds are slow" in given
    assert "Kim" not in given and "hernia" not in given and id not in given
    assert team.json("show", id)["why"] == "a hernia"


def test_a_line_typed_by_hand_keeps_its_id_when_it_is_withdrawn(team):
    memory(team).init(track_daily=True)
    team.put(f"memory/daily/{day()}.shared.md", "- Kim is ill\n")
    [note] = memory(team).entries()
    withdraw_note(team, note.id)
    assert [entry.id for entry in memory(team).entries()] == [note.id]
    assert "Kim" not in staged(team)


def test_a_withdrawal_names_the_log_in_which_git_already_has_the_note(team):
    memory(team).init(track_daily=True)
    note = memory(team).write("Kim is ill")
    team.commit()
    assert withdraw_note(team, note.id) == [team.memory / f"daily/{day()}.shared.md"]


def test_sync_carries_the_logs_that_git_does_not(team):
    init_as_release_01_did(team, track_daily=True)
    memory(team).log("Builds are slow")
    team.commit()
    desk = clone_of(team)
    laptop = clone_of(team, "laptop/shop").with_env(
        RECALL_HOME=str(World(team.folder / "other").store)
    )
    desk = desk.with_env(RECALL_HOME=str(team.folder / "desk-home"))
    desk.note("My secret")
    team.git("init", "-q", "--bare", remote := team.folder / "remote.git")
    meet(remote, desk, laptop)
    assert laptop.found("secret") == ["My secret"]
    assert "secret" not in staged(laptop)
