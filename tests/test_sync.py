"""Two homes and a bare repository."""

import os
import shutil
import subprocess
import sys
import time
from unittest import mock

import pytest

from recall_md.store.project import locate
from recall_md.sync import keys, merge, purges, run
from recall_md.wire import transfers
from tests.support.world import World


@pytest.fixture
def remote(world):
    world.git("init", "-q", "--bare", path := world.folder / "remote.git")
    return path


@pytest.fixture
def desk(world):
    world.commit("First")
    return world


@pytest.fixture
def laptop(desk):
    """Another home, with a clone under another name."""
    other = World(desk.folder / "laptop", "store-front")
    other.git("pull", "-q", desk.root, "main")
    return other


def sync(world, remote="", history=None):
    """Sync without the cost of starting Python."""
    with mock.patch.dict(os.environ, world.env, clear=True):
        report = run.sync(locate(world.root), str(remote), history)
    assert report.problems == []
    return transfers.synced(report)


def meet(remote, first, second, history=None):
    return [sync(each, remote, history) for each in (first, second, first)]


def answers(world, query):
    return sorted((h["id"], h["tier"], h["status"], h["text"]) for h in world.hits(query))


def in_remote(world, remote):
    """The names and contents in the newest commit."""
    return world.git("-C", remote, "grep", "", "recall-sync").lower()


def edit(folder, pattern, old, new):
    [path] = [p for p in folder.rglob(pattern) if old in p.read_text()]
    path.write_text(path.read_text().replace(old, new))


def test_both_write_offline_both_sync_and_both_answer_alike(desk, laptop, remote):
    desk.entry("Otters sign every commit", "--user")
    desk.entry("Otters deploy on Fridays")
    laptop.note("Staging listens to otters on port 8443")
    laptop.transcript("s2").chat("Why do otters hold hands?", "So as not to drift.")
    laptop.run("import")
    assert "Cannot reach" in desk.refused("sync", desk.folder / "missing.git")
    sync(laptop, remote)
    assert "hold hands" not in in_remote(desk, remote)
    for each in (laptop, desk, laptop):
        each.run("sync", remote, "--history")
    assert answers(desk, "otters") == answers(laptop, "otters")
    assert len(answers(desk, "otters")) == 4
    again = laptop.json("sync")
    assert again["history"] and again["sent"] == again["received"] == again["conflicts"] == []


def test_local_files_follow_after_init_and_git_clean_deletes_nothing(desk, laptop, remote):
    desk.entry("Otters are private", "--private")
    sync(desk, remote)
    desk.run("init")
    desk.commit()
    desk.put("memory/WORKING.md", "- Otters come first\n")
    laptop.note("Early otters swim")
    laptop.git("pull", "-q", desk.root, "main")
    meet(remote, desk, laptop)
    laptop.git("clean", "-fdxq")
    shutil.rmtree(next(laptop.store.glob("projects/*/backup")))
    laptop.note("After cleaning come otters")
    meet(remote, laptop, desk)
    assert answers(desk, "otters") == answers(laptop, "otters")
    assert len(answers(desk, "otters")) == 4
    assert desk.git("status", "--short") == laptop.git("status", "--short") == ""


def test_an_init_that_is_thrown_away_deletes_nothing(desk, remote):
    desk.entry("Otters were here first")
    sync(desk, remote)
    desk.run("init")
    desk.note("Beavers came after init")
    desk.git("clean", "-fdxq")
    (desk.root / ".git/info/exclude").unlink()
    sync(desk)
    assert desk.found("otters") and "otters were here" in in_remote(desk, remote)


def test_a_clone_met_later_and_a_first_commit_made_later(world, remote):
    world.note("Otters before any commit")
    assert world.json("sync", remote)["separate"] == ["shop"]
    world.commit()
    world.run("sync")
    assert "local-" not in in_remote(world, remote)
    other = World(world.folder / "other")
    assert other.json("sync", "--remote", remote)["waiting"] == ["shop"]
    assert not other.found("otters")
    clone = other.at("clone")
    clone.git("clone", "-q", world.root, ".")
    clone.run("sync")
    assert clone.found("otters") == ["Otters before any commit"]


def test_a_shallow_clone_meets_a_full_one_through_their_remote(desk, remote):
    desk.commit("Second")
    desk.git("remote", "add", "origin", url := desk.root.as_uri())
    shallow = World(desk.folder / "other").at("clone")
    shallow.git("clone", "-q", "--depth=1", url, ".")
    shallow.note("Otters wade")
    desk.note("Deep water suits otters")
    meet(remote, shallow, desk)
    assert len(shallow.found("otters")) == len(desk.found("otters")) == 2


def test_edits_merge_and_a_real_conflict_keeps_both(desk, laptop, remote):
    id = desk.entry("Otters eat at noon", "--user")
    desk.entry("Beavers build dams", "--user")
    meet(remote, desk, laptop)
    desk.run("archive", id)
    edit(laptop.store / "memory", "*.md", "at noon", "at dusk")
    edit(desk.store / "memory", "*.md", "build dams", "build lodges")
    edit(laptop.store / "memory", "*.md", "build dams", "build canals")
    assert len(meet(remote, desk, laptop)[1]["conflicts"]) == 1
    for each in (desk, laptop):
        assert {"Beavers build lodges", "Beavers build canals"} <= set(each.found("beavers"))
        [otters] = (each.store / "memory").rglob("otters*")
        assert "archive" in otters.parts and "at dusk" in otters.read_text()
        assert not each.holding("<<<<<<<")


@pytest.mark.parametrize(
    "what",
    [("--session", "s1"), ("--before", "2 days ago"), ("--project",), ("--text", "zebrafish")],
)
def test_a_purge_travels_although_the_other_machine_has_appended(desk, laptop, remote, what):
    desk.transcript(at=time.time() - 5 * 86400).chat("Never mention zebrafish", "Understood.")
    desk.hook("SessionEnd")
    if what[0] in ("--project", "--text"):
        desk.entry("Zebrafish are striped")
    laptop.run("init")
    meet(remote, desk, laptop, history=True)
    assert laptop.found("zebrafish")  # which also puts it in the cache
    laptop.note("Otters came later" + " than zebrafish" * (what[0] == "--text"))
    [history] = laptop.store.glob("projects/*/history/s1.md")
    with history.open("a") as file:
        file.write("\n## user · 2020-01-01T00:00:00+00:00 ^abcdefghjk\n\nMore zebrafish\n")
    desk.run("purge", *what, "--yes")
    meet(remote, *((laptop, desk) if what[0] == "--before" else (desk, laptop)))
    for each in (desk, laptop):
        assert each.holding("zebrafish") == list(each.folder.rglob("*zebrafish*")) == []
        assert each.found("otters")
    assert "zebrafish" not in in_remote(desk, remote)


def test_settings_links_and_stray_paths_neither_leave_nor_arrive(desk, laptop, remote):
    desk.entry("Otters travel", "--user")
    for name in ("recall.yaml", "memory/recall.yaml", "memory/state/s.md", "env/a.md"):
        desk.put(desk.store / name, "# stays-home\n")
    sync(desk, remote)
    assert "stays-home" not in in_remote(desk, remote)
    clone = desk.at("edited")
    clone.git("clone", "-q", "-b", "recall-sync", remote, ".")
    key = next((clone.root / "projects").iterdir()).name
    tracked = f"projects/{key}/memory/registers/a.md"
    for name in ("recall.yaml", "user/recall.yaml", "user/state/a.md", "user/..\\a.md", tracked):
        clone.put(name, "# uninvited\n")
    (clone.root / "user" / "link.md").symlink_to("uninvited")
    clone.commit()
    clone.git("push", "-q")
    sync(laptop, remote)
    assert laptop.found("otters") and not laptop.holding("uninvited")
    assert not list(laptop.store.rglob("link.md"))


def sync_with(world, patch):
    """Run a sync in which `patch` stands in for the push."""
    script = (
        "import os, subprocess, sys\n"
        "from recall_md.cli.main import main\n"
        "from recall_md.sync.repository import Repository\n"
        "push = Repository.push\n"
        f"def patched(*given):\n    Repository.push = push; {patch}\n"
        "Repository.push = patched\n"
        "main(['sync'])"
    )
    return world.call(sys.executable, "-c", script)


@pytest.mark.parametrize("patch", ["os._exit(9)", "push(*given); os._exit(9)"])
def test_a_run_killed_around_its_push_is_finished_by_the_next(desk, laptop, remote, patch):
    laptop.entry("Otters nap", "--user")
    sync(desk, remote)
    sync(laptop, remote)
    desk.entry("Beavers build dams", "--user")
    assert sync_with(desk, patch).returncode == 9
    desk.put(desk.store / "sync/repo.git/refs/next.lock", "")
    edit(desk.store / "memory", "*.md", "build dams", "build lodges")
    assert sync(desk)["conflicts"] == sync(laptop)["conflicts"] == []
    assert laptop.found("beavers") == ["Beavers build lodges"] and desk.found("otters")


def test_a_push_that_loses_a_race_tries_again(desk, laptop, remote):
    sync(desk, remote)
    desk.note("Otters at the desk")
    laptop.note("Travelling otters use a laptop")
    rival = [sys.executable, "-m", "recall_md", "sync", str(remote)]
    homes = {name: laptop.env[name] for name in ("HOME", "RECALL_HOME")}
    race = f"subprocess.run({rival}, cwd={str(laptop.root)!r}, env=os.environ | {homes})"
    assert sync_with(desk, f"{race}; push(*given)").returncode == 0
    sync(laptop)
    assert len(desk.found("otters")) == len(laptop.found("otters")) == 2


def test_an_emptied_remote_deletes_nothing_and_is_filled_again(desk, remote):
    desk.note("Otters stay")
    sync(desk, remote)
    shutil.rmtree(remote)
    desk.git("init", "-q", "--bare", remote)
    sync(desk)
    assert desk.found("otters") and "otters stay" in in_remote(desk, remote)


def test_the_users_git_settings_do_not_matter(desk, remote):
    for name in ("pre-push", "reference-transaction", "pre-receive"):
        desk.put(desk.home / "hooks" / name, "#!/bin/sh\nexit 1\n").chmod(0o755)
    settings = f"[core]\nautocrlf = true\nhooksPath = {(desk.home / 'hooks').as_posix()}\n"
    desk.put(desk.home / ".gitconfig", settings + "[commit]\ngpgSign = true\n")
    desk.env = {k: v for k, v in desk.env.items() if not k.startswith("GIT_")}
    desk.put(desk.store / "memory/WORKING.md", page := b"- Otters\r\n")
    sync(desk, remote)
    show = ["git", "-C", remote, "show", "recall-sync:user/WORKING.md"]
    assert subprocess.check_output(show) == page


def test_bad_remotes_are_refused_and_do_not_replace_a_good_one(desk, remote):
    assert "No remote" in desk.refused("sync")
    assert "cannot be a remote" in desk.refused("sync", "--remote=-x")
    sync(desk, remote)
    desk.refused("sync", "missing")
    assert desk.json("sync")["remote"] == str(remote)


def test_logs_merge_by_entry_and_in_order_of_time():
    notes = [f"- 1{n}:00 [fact] Note {n} ^abcdefg{n}\n  - source: user\n" for n in range(4)]

    def log(*numbers):
        return {"daily/2026-03-02.md": ("# Day\n\n" + "".join(notes[n] for n in numbers)).encode()}

    assert merge.folder(log(0), log(0, 1, 3), log(0, 2), False) == (log(0, 1, 2, 3), [])


def test_a_line_reworded_on_both_sides_is_a_conflict():
    sides = [{"WORKING.md": f"# Now\n\n- Ship {day}\n".encode()} for day in ("Mon", "Tue", "Wed")]
    both = {"WORKING.md": b"# Now\n\n- Ship Wed\n- Ship Tue\n"}
    assert merge.folder(*sides, False) == (both, ["WORKING.md"])


def test_purged_text_is_worked_out_only_where_it_is_certain():
    new = {"WORKING.md": b"- [purged]\n"}
    assert purges.erased_texts({"WORKING.md": b"- hunter2\n"}, new, False) == {"hunter2"}
    assert not purges.erased_texts({"WORKING.md": b"- hunter2\n- other\n"}, new, False)


def test_spellings_of_one_remote_are_alike():
    urls = ("git@Host:t/shop.git", "https://me:pw@host/t/shop/", "ssh://git@host:22/t/shop")
    assert set(map(keys.normalise, urls)) == {"host/t/shop"}


def test_history_travels_by_the_users_own_setting(desk, remote):
    desk.transcript().chat("Why do otters hold hands?", "So as not to drift.")
    desk.run("import")
    desk.put(desk.store / "recall.yaml", "sync_history: true\n")
    sync(desk, remote)
    assert "hold hands" in in_remote(desk, remote)
    desk.run("purge", "--session", "s1", "--yes")
    sync(desk, history=False)
    assert "hold hands" not in in_remote(desk, remote)


def test_two_files_are_not_one_because_their_names_end_alike():
    old, new = "facts/staging-database.md", "facts/billing-database.md"
    edited = b"---\nstatus: forgotten\n---\nStaging"
    merged, conflicts = merge.folder({old: b"Staging"}, {new: b"Billing"}, {old: edited}, False)
    assert (merged, conflicts) == ({old: edited, new: b"Billing"}, [])


def test_races_over_one_entry_revive_and_double_nothing(desk, laptop, remote):
    edited, twice = desk.entry("Builds run on Jenkins"), desk.entry("The port is 6379")
    forgotten, promoted = desk.note("The logo is blue"), desk.note("Otters own billing")
    meet(remote, desk, laptop)
    for each, word, register in ((desk, "nightly", "facts"), (laptop, "hourly", "projects")):
        edit(each.store / "projects", f"*{edited}.md", "on Jenkins", f"on Jenkins {word}")
        each.run("correct", f"The port is set {word}", "--replaces", twice)
        each.run("promote", promoted, "--to", register)
    desk.run("correct", "Builds run on Buildkite", "--replaces", edited)
    laptop.run("promote", forgotten, "--pin")
    desk.run("forget", forgotten)
    assert len(meet(remote, desk, laptop)[1]["conflicts"]) == 2
    for each in (desk, laptop):
        active = [h["text"] for h in each.hits("builds logo otters") if h["status"] == "active"]
        assert sorted(active) == ["Builds run on Buildkite", "Otters own billing"]
        assert len(each.json("show", twice)["superseded_by"]) == 2
        assert "duplicate-id" not in each.problems()
    desk.run("restore", forgotten)
    assert "The logo is blue" in desk.start()
