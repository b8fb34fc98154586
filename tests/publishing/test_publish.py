"""What `publish` writes, and how that follows memory."""

import pytest
import yaml

from recall_md import NotAllowed, Recall, RecallError
from tests.support.published import edit_by_hand, published, published_files
from tests.support.scene import day
from tests.support.world import RECALL


def kinds(team):
    return [problem.kind for problem in team.person.check()]


def test_nothing_is_published_until_a_person_asks(team):
    team.entry("Use pnpm", pin=True)
    with pytest.raises(NotAllowed, match="recall publish"):
        team.agent().publish()
    assert team.world.bash("recall publish")["permissionDecision"] == "ask"
    team.world.put(team.world.store / "recall.yaml", "publish: agents\n")
    team.entry("Use tabs", pin=True)
    assert published_files(team.world) == {}
    assert kinds(team) == []


def test_it_needs_init(world):
    assert "recall init" in world.refused("publish")
    assert [path.name for path in world.root.iterdir()] == [".git"]


def test_the_command_line(shop):
    id = shop.entry("Use pnpm", "--pin")
    done = shop.json("publish")
    assert (done["path"], done["entries"]) == (str(shop.root / ".claude/rules/recall-md"), [id])
    assert "is up to date, with 1 entry" in shop.run("publish")
    assert "Published 1 entry in AGENTS.md" in shop.run("publish", "--to", "agents")
    assert shop.json("publish")["to"] == shop.json("status")["publish"] == "agents"
    assert list(published_files(shop)) == ["AGENTS.md"]
    assert "Updated AGENTS.md; commit it too." in shop.call(*RECALL, "forget", id).stderr
    assert "claude or agents" in shop.refused("publish", "--to", "cursor")
    assert "no --to" in shop.refused("publish", "--to", "claude", "--off")


def test_only_shared_pins_and_rules_are_published_and_no_evidence(team, to):
    team.talk("Honestly, zebra, always use pnpm here", "Yes.")
    said = team.id_of("Honestly")
    pinned = team.note("Use pnpm", "behavior", why="it is strict", said=said)
    team.person.promote(pinned, pin=True)
    rule = team.entry("Never commit on main", commands="git commit", branches="main", guard=True)
    team.entry("zebra: shared, but neither")
    team.entry("zebra: private", pin=True, private=True)
    team.entry("zebra: for every project", pin=True, user=True)
    team.note("zebra: unreviewed", commands="make")
    team.person.forget(team.entry("zebra: forgotten", pin=True))
    team.person.archive(team.entry("zebra: archived", pin=True))
    team.file("expired", "zebra: expired", pinned=True, expires=day(-1))
    team.file("ignored", "zebra: git ignores it", pinned=True)
    team.world.put(".gitignore", "ignored.md\n")
    team.file("quoted", "Be <private>zebra</private> brief", pinned=True, quote="zebra")
    team.page("WORKING.md", "- zebra: on the working page")

    assert team.person.publish(to).entries == sorted([pinned, rule, "quoted"])
    text = published(team.world)
    assert "- Use pnpm\n  Why: it is strict\n" in text
    assert "Applies to a run of `git commit` on the branch `main`." in text
    assert "zebra" not in text
    assert said not in text


def test_a_page_is_published_with_its_lead_ins_and_a_runbook_once(team, to):
    lines = ["---", "pinned: true", "---", "Never:", "- force-push", "", "## Release"]
    team.page("registers/rules.md", *lines, "1. Tag it", "2. Push the tag")
    assert len(team.person.publish(to).entries) == 2
    assert "Never: force-push" in published(team.world)
    assert published(team.world).count("Push the tag") == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"paths": ["*.ts", "db/", "src/api/**"]}, ["**/*.ts", "**/db/**", "src/api/**"]),
        ({"paths": 'we"ird: name'}, ['**/we"ird: name']),
        ({"paths": "src/**", "pin": True}, None),
        ({"paths": "src/**", "commands": "make"}, None),
        ({"paths": "app/[id].tsx"}, None),
    ],
)
def test_a_rule_about_paths_alone_is_loaded_with_them(team, options, expected):
    team.entry("Mind these", **options)
    team.person.publish()
    before, _, _ = published(team.world).partition("<!--")
    assert (next(yaml.safe_load_all(before), None) or {}).get("paths") == expected
    assert kinds(team) == []


def test_it_follows_every_change(team, to):
    memory, world = team.person, team.world
    memory.publish(to)

    def has(*texts):
        assert kinds(team) == []
        assert [word for word in ("npm", "yarn", "bun") if f"Use {word}" in published(world)] == [
            *texts
        ]

    id = team.entry("Use npm", pin=True)
    has("npm")
    memory.edit(id, "Use yarn")
    has("yarn")
    new = memory.correct("Use bun", id).id
    has("bun")
    memory.undo()
    has("yarn")
    new = memory.correct("Use bun", id).id
    for change in (memory.forget, memory.unpin, lambda id: memory.edit(id, private=True)):
        change(new)
        has()
        memory.undo()
        has("bun")
    memory.purge(memory.plan_purge(text="Use bun"))
    has()
    assert all(remark.startswith("Updated ") for remark in team.remarks)


def test_every_clone_publishes_the_same_whatever_its_logs_say(team, to):
    world = team.world
    id = team.entry("Use pnpm", pin=True)
    team.person.publish(to)
    world.commit()
    world.git("switch", "-qc", "other")
    team.person.forget(id)
    team.entry("Only on the other branch", pin=True)
    world.commit()
    world.git("switch", "-q", "main")
    assert not team.get(id).current
    assert not team.person.publish().changed
    world.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone")
    assert not Recall(world.folder / "clone").publish().changed
    assert Recall(world.folder / "clone").check() == []


def test_a_worktree_goes_by_its_own_setting_and_files(team):
    team.entry("Use pnpm", pin=True)
    team.world.commit()
    team.world.git("worktree", "add", "-q", "../side")
    team.person.publish()
    side = team.world.at("side")
    side.entry("Use tabs", "--pin")
    assert published_files(side) == {}
    assert len(side.json("publish")["entries"]) == 2
    assert "Use tabs" not in published(team.world)


def test_two_branches_that_each_publish_an_entry_merge(team):
    world = team.world
    team.person.publish()
    world.commit()
    for branch in ("one", "two"):
        world.git("switch", "-qc", branch, "main")
        team.entry(f"From branch {branch}", pin=True)
        world.commit()
    world.git("merge", "-q", "--no-edit", "one")
    assert kinds(team) == []
    assert len(published_files(world)) == 2


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_publishing_again_settles_a_conflict(team, to, style):
    world = team.world
    id = team.entry("Use npm", pin=True)
    team.person.publish(to)
    world.commit()
    for branch in ("yarn", "bun"):
        world.git("switch", "-qc", branch, "main")
        team.person.edit(id, f"Use {branch}")
        world.commit()
    world.call("git", "-c", f"merge.conflictStyle={style}", "merge", "yarn")
    assert f"Disregard ^{id}: it is in a merge conflict" in world.start()
    with pytest.raises(RecallError, match=r"use-npm-\w+.md:\d+: .* Resolve that"):
        team.person.publish()
    world.git("checkout", "--ours", "memory")
    assert "<<<<<<<" in published(world)
    assert kinds(team) == ["published"]
    team.person.publish()
    assert [word in published(world) for word in ("<<<", "yarn", "bun")] == [False, False, True]


def test_the_check_fails_while_it_is_out_of_date(team, to):
    team.person.publish(to)
    team.file("byhand", "Use pnpm", pinned=True)
    done = team.world.call(*RECALL, "status", "--check")
    assert (done.returncode, "out of date for byhand" in done.stdout) == (1, True)
    assert "published" in team.world.problems()
    team.person.publish()
    assert kinds(team) == []
    team.set(format=1)
    assert "--off" in team.person.check()[0].remedy


@pytest.mark.parametrize("typed", ["Use pnpm 9", "Use pnpm\n- And tabs"])
def test_a_hand_edit_is_kept_until_the_person_lets_it_go(team, to, typed):
    id = team.entry("Use pnpm", pin=True)
    team.person.publish(to)
    edit_by_hand(team.world, "Use pnpm", typed)
    edited = published_files(team.world)
    for options in ({}, {"off": True}, {"to": "claude"}, {"to": "agents"}):
        with pytest.raises(RecallError, match=r"edited by hand.* To keep the edit.*--force"):
            team.person.publish(**options)
    team.person.edit(id, "Use bun")
    assert "To keep the edit" in team.remarks[-1]
    assert published_files(team.world) == edited
    assert kinds(team) == ["published-edited"]
    team.person.publish(force=True)
    assert "Use bun" in published(team.world)


def test_a_hand_edit_that_is_put_in_the_entry_is_settled(team, to):
    id = team.entry("Use pnpm", pin=True)
    team.person.publish(to)
    edit_by_hand(team.world, "Use pnpm", "Use pnpm 9")
    team.person.edit(id, "Use pnpm 9")
    team.person.edit(id, "Use pnpm 10")
    assert "Use pnpm 10" in published(team.world)


def test_a_copy_that_was_deleted_by_hand_does_not_come_back_silently(team):
    id = team.entry("Use pnpm", pin=True)
    team.person.publish()
    (team.world.root / f".claude/rules/recall-md/{id}.md").unlink()
    team.entry("Use tabs", pin=True)
    assert f"It lacked {id}. To keep an entry out" in team.remarks[-1]


def test_off_removes_what_was_written_and_nothing_else(team, to):
    team.entry("Use pnpm", pin=True)
    team.world.put(".claude/rules/recall-md/theirs.md", "- Not ours\n")
    before = team.world.files(team.world.root)
    team.person.publish(to)
    assert team.person.publish(off=True).changed
    assert team.world.files(team.world.root) == before
    assert not team.person.publish(off=True).changed


@pytest.mark.parametrize(
    ("to", "link", "target", "remedy"),
    [
        ("agents", "AGENTS.md", "CLAUDE.md", "--to claude"),
        ("agents", "AGENTS.md", "CLAUDE.local.md", "--to claude"),
        ("agents", "AGENTS.md", "../outside/AGENTS.md", "Replace the link"),
        ("agents", "AGENTS.md", ".git/description", "Replace the link"),
        ("claude", ".claude", "../outside", "Replace the link"),
    ],
)
def test_a_link_that_leads_astray_is_refused(team, to, link, target, remedy):
    world = team.world
    team.entry("Use pnpm", pin=True)
    world.put("CLAUDE.md", "Ours\n")
    world.put("../outside/AGENTS.md", "Theirs\n")
    (world.root / link).symlink_to(target)
    before = world.files()
    with pytest.raises(RecallError, match=remedy):
        team.person.publish(to)
    assert world.files() == before
    assert team.person.publish("claude" if to == "agents" else "agents").entries


def test_a_link_within_the_repository_stays_one(team):
    team.entry("Use pnpm", pin=True)
    real = team.world.put("docs/agents.md", "Ours\n")
    (team.world.root / "AGENTS.md").symlink_to("docs/agents.md")
    team.person.publish("agents")
    assert (team.world.root / "AGENTS.md").is_symlink()
    assert "Use pnpm" in real.read_text()


def test_a_change_stands_though_its_copy_cannot_follow(team):
    team.person.publish("agents")
    edit_by_hand(team.world, "<!-- recall-md:end -->", "")
    assert team.get(team.entry("Use pnpm", pin=True)).pinned
    assert "AGENTS.md is now out of date" in team.remarks[-1]
    assert kinds(team) == ["published"]


def test_it_says_who_will_not_get_it(team):
    team.entry("Use pnpm", pin=True)
    team.world.put(".gitignore", ".claude/\n")
    assert "Git ignores" in team.person.publish().advice[0]
    team.world.put("CLAUDE.md", "Ours\n")
    team.world.put("AGENTS.md", "A long file.\n" * 3000)
    unread, cut = team.person.publish("agents").advice
    assert ("@AGENTS.md" in unread, "32 KB" in cut) == (True, True)
    team.world.put("CLAUDE.md", "@AGENTS.md\n")
    assert team.person.publish().advice == (cut,)


@pytest.mark.parametrize(("typed", "meant"), [("true", "claude"), ("Agents", "agents"), ("no", "")])
def test_the_setting_as_people_type_it(team, typed, meant):
    team.set(publish=typed)
    assert (team.project.settings.publish, team.project.settings.problems) == (meant, [])


@pytest.mark.parametrize("id", ["adr-1.2", "team/style", "../../up", "a:b", "élan"])
def test_an_id_that_was_typed_by_hand(team, to, id):
    team.page("registers/facts/one.md", "---", f'id: "{id}"', "pinned: true", "---", "Use pnpm")
    assert team.person.publish(to).entries == [id]
    assert kinds(team) == []
    assert "Use pnpm" not in team.world.start()
    team.person.forget(id)
    assert "Use pnpm" not in published(team.world)


def test_a_copy_keeps_its_id_when_the_end_of_its_text_is_hidden(team, to):
    team.file("open", "Be brief <private> zebra", pinned=True)
    team.person.publish(to)
    assert "- Be brief [private] ^open" in published(team.world)
    assert kinds(team) == []


def test_the_bullets_between_private_tags_are_not_published(team, to):
    lines = ["---", "pinned: true", "---", "- Use pnpm", "", "<private>", "- zebra", "- zebra too"]
    team.page("registers/rules.md", *lines, "</private>", "", "# More", "- Use tabs")
    assert len(team.person.publish(to).entries) == 2
    assert "zebra" not in published(team.world)


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Use *pnpm*", "*pnpm*", "_pnpm_"),
        ("Use pnpm", "- Use", "* Use"),
        ("Use pnpm for [web] and my_app", "[web] and my_app", "\\[web\\] and my\\_app"),
        ("Use pnpm:\n1. here\n1. there", "1. there", "2. there"),
        ("Use pnpm:\n\n|a|b|\n|-|-|\n|1|2|", "|a|b|\n  |-|-|", "| a   | b   |\n  | --- | --- |"),
    ],
)
def test_what_a_formatter_does_is_no_hand_edit(team, to, text, before, after):
    id = team.entry(text, pin=True)
    team.person.publish(to)
    edit_by_hand(team.world, before, after)
    assert kinds(team) == []
    assert not team.person.publish().changed
    assert id not in team.world.start()
    team.person.forget(id)
    assert "pnpm" not in published(team.world)


@pytest.mark.parametrize("written", ["- 'db/it''s/**'", "- db/it's/**"])
def test_nor_is_another_way_to_quote_a_path(team, written):
    team.entry("Mind these", paths="db/it's/**")
    team.person.publish()
    edit_by_hand(team.world, '  - "db/it\'s/**"', written)
    assert kinds(team) == []


@pytest.mark.parametrize(("before", "after"), [("*.ts", "_.ts"), ("< 5", "> 5"), ("-f", "+f")])
def test_but_a_sign_that_means_something_is(team, to, before, after):
    team.entry("Keep `*.ts` < 5 lines, with -f", pin=True)
    team.person.publish(to)
    edit_by_hand(team.world, before, after)
    assert kinds(team) == ["published-edited"]


def test_the_id_is_no_row_of_a_table(team):
    team.entry("Ports:\n\n| a | b |\n|---|---|\n| 1 | 2 |", pin=True)
    team.person.publish()
    assert "| 1 | 2 |\n\n  ^" in published(team.world)


def test_one_hand_edit_holds_no_other_copy_back(team, to):
    team.entry("Use pnpm", pin=True)
    private, purged = team.entry("zebra one", pin=True), team.entry("zebra two", pin=True)
    team.person.publish(to)
    edit_by_hand(team.world, "Use pnpm", "Use pnpm 9\nand nothing\n\n\nelse")
    team.person.edit(private, private=True)
    team.person.purge(team.person.plan_purge(text=team.get(purged).text))
    team.entry("Use tabs", pin=True)
    text = published(team.world)
    assert "Use pnpm 9\nand nothing\n\n\nelse" in text
    assert ("zebra" in text, text.count("Use tabs"), text.count("Use pnpm")) == (False, 1, 1)


def test_the_remedy_for_a_hand_edit_does_what_was_asked(team):
    team.entry("Use pnpm", pin=True)
    team.person.publish()
    edit_by_hand(team.world, "Use pnpm", "Use bun")
    with pytest.raises(RecallError, match="recall publish --to agents --force"):
        team.person.publish("agents")


def test_it_says_why_nothing_would_arrive(team):
    team.world.put(".gitignore", ".claude/\n")
    assert "Git ignores .claude" in team.person.publish().advice[0]
    team.entry("Use pnpm", pin=True)
    team.world.put(".gitignore", "memory\n")
    assert "Git ignores memory" in team.person.publish().advice[0]
    team.world.put(".gitignore", "")
    team.world.put("AGENTS.override.md", "Ours\n")
    assert "AGENTS.override.md" in team.person.publish("agents").advice[0]


def test_a_setting_that_cannot_be_read_is_not_taken_for_a_wish_to_stop(team):
    team.entry("Use pnpm", pin=True)
    team.person.publish()
    team.set(publish="claud")
    assert "`recall publish` switches it on" in team.person.check()[-1].remedy
