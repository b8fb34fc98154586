"""Two homes and a bare repository."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from tests.support.world import World
from tests.sync.machines import answers, edit, in_remote, meet, sync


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


def test_history_travels_by_the_users_own_setting(desk, remote):
    desk.transcript().chat("Why do otters hold hands?", "So as not to drift.")
    desk.run("import")
    desk.put(desk.store / "recall.yaml", "sync_history: true\n")
    sync(desk, remote)
    assert "hold hands" in in_remote(desk, remote)
    desk.run("purge", "--session", "s1", "--yes")
    sync(desk, history=False)
    assert "hold hands" not in in_remote(desk, remote)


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


def test_the_remotes_layout_and_the_local_state_are_those_that_other_releases_read(desk, remote):
    desk.run("init")
    desk.put(desk.store / "memory/WORKING.md", "- Otters everywhere\n")
    desk.put("memory/daily/2020-01-02.md", "- 10:00 [fact] Otters swim ^abcdefgh\n")
    desk.put("memory/private/facts/otters.md", "Otters are private\n")
    desk.transcript("s1").chat("Why do otters hold hands?", "So as not to drift.")
    desk.transcript("s2").chat("Why do beavers build?", "To be safe.")
    desk.run("import")
    desk.run("purge", "--session", "s2", "--yes")
    sync(desk, remote, history=True)

    project = f"projects/commit-{desk.git('rev-parse', 'HEAD')[:16]}/"
    paths = desk.git("-C", remote, "ls-tree", "-r", "--name-only", "recall-sync").split()
    assert {path for path in paths if not path.startswith(project + "clones/")} == {
        "user/name",
        "user/WORKING.md",
        project + "name",
        project + "purged.txt",
        project + "history/s1.md",
        project + "memory/WORKING.md",
        project + "memory/daily/2020-01-02.md",
        project + "memory/private/facts/otters.md",
    }
    head = desk.git("-C", remote, "rev-parse", "recall-sync").strip()
    [data] = (desk.store / "projects").iterdir()
    state = json.loads((desk.store / "sync/state.json").read_text())
    assert state.pop("machine")
    assert {key: state[key] for key in ("remote", "history", "level")} == {
        "remote": str(remote),
        "history": True,
        "level": {
            f"user/ {desk.store / 'memory'}": [head],
            f"{project}memory/ {desk.memory}": [head],
            f"{project}history/ {data.name}": [head],
        },
    }


def test_a_remote_that_refuses_is_quoted_and_conflicts_wait_to_be_reported(desk, laptop, remote):
    id = desk.entry("Otters eat at noon", "--user")
    meet(remote, desk, laptop)
    desk.run("edit", id, "--text", "Otters eat at dawn")
    laptop.run("edit", id, "--text", "Otters eat at dusk")
    sync(desk)
    hook = desk.put(remote / "hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert "pre-receive hook declined" in laptop.refused("sync")
    hook.unlink()
    assert len(sync(laptop)["conflicts"]) == 1
    assert sync(laptop)["conflicts"] == []
