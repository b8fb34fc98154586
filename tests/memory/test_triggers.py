"""Setting a trigger, and how it is stored and worded."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Gate
from recall_md.model.trigger import At, Trigger
from recall_md.store import entryfile, listfile, listwriter

ON_MAIN = {"commands": "git commit", "branches": "main", "guard": True}


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        (
            ["--command", "git commit", "--branch", "main", "--guard"],
            "Stops a run of `git commit` on the branch `main`.",
        ),
        (
            ["--path", "*.ts", "--contains", "as any", "--guard"],
            "Stops an edit of `*.ts` that adds `as any`.",
        ),
        (
            ["--command", "git push", "--unless-ran", "pnpm lint"],
            "Reminds the agent before a run of `git push`, unless `pnpm lint` has succeeded since "
            "the last edit.",
        ),
        (
            ["--path", "src/**", "--at", "finish", "--unless-edited", "tests/**"],
            "Sends the agent back when it ends a turn with an edit of `src/**`, unless `tests/**` "
            "was edited too.",
        ),
    ],
)
def test_each_command_takes_a_trigger_and_says_it_in_a_sentence(shop, options, sentence):
    proposed, promoted, edited = shop.note("A", *options), shop.note("B"), shop.entry("C")
    assert f"Once promoted: {sentence}" in shop.run("show", proposed)
    assert sentence in shop.run("promote", proposed)
    assert sentence in shop.run("promote", promoted, *options)
    assert sentence in shop.run("edit", edited, *options)
    assert shop.run("list", "--rules").count(f"    {sentence}\n") == 3


@pytest.mark.parametrize(
    ("trigger", "reason"),
    [
        ({"branches": "main"}, "needs a call"),
        ({"at": "finish"}, "needs a call"),
        ({"unless_ran": "pytest"}, "needs a call"),
        ({"guard": True}, "needs something to stop"),
        ({"commands": "# push"}, "runs no program"),
        ({"commands": "git push", "unless_ran": "CI=1"}, "runs no program"),
        ({"commands": "git push", "at": "start"}, "call or finish"),
        ({"commands": "git push", "branches": "main, master"}, "by itself"),
        ({"commands": "git push", "branches": "refs/heads/main"}, "name alone: main"),
        ({"commands": "git push", "branches": "!main"}, "cannot be negated"),
        ({"contains": " "}, "is empty"),
        ({"paths": "*.{ts,tsx}"}, "braces"),
        ({"paths": "."}, '"**"'),
        ({"paths": "src/**", "unless_edited": "src/**"}, "would never apply"),
        ({"paths": "src/*.py", "unless_edited": "*.py"}, "would never apply"),
        ({"contains": "TODO", "unless_edited": "**"}, "would never apply"),
    ],
)
def test_a_trigger_that_can_never_match_is_refused_with_the_reason(scene, trigger, reason):
    id = scene.note("Be careful")
    before = scene.files()
    for attempt in (scene.person.write, scene.person.promote):
        with pytest.raises(RecallError) as refusal:
            attempt(id, **trigger)
        assert reason in str(refusal.value)
    assert scene.files() == before


@pytest.mark.parametrize(
    ("paths", "excuse"), [("src/**", "*.test.ts"), ("src/**", "src/*/*.md"), ("*.py", "tests/**")]
)
def test_patterns_that_only_overlap_are_accepted(scene, paths, excuse):
    assert scene.get(scene.entry("Add tests", paths=paths, unless_edited=excuse)).has_triggers


def test_commands_move_between_their_keys_as_conditions_come_and_go(scene):
    id = scene.entry("Never commit on main", commands="git commit", guard=True)
    path = Path(scene.get(id).path)
    scene.person.edit(id, branches="main")
    assert "\ncommands:" not in path.read_text()
    assert '\nwhen_commands: ["git commit"]' in path.read_text()
    scene.person.edit(id, branches="")
    assert "when_commands" not in path.read_text()
    assert scene.get(id).trigger == Trigger(commands=("git commit",), guard=True)


def test_conditions_go_with_the_last_thing_that_they_were_about(scene):
    id = scene.entry("Never commit on main", **ON_MAIN)
    assert scene.person.edit(id, commands="").trigger == Trigger()


def test_a_correction_keeps_the_conditions_but_not_the_guard(scene):
    new = scene.person.correct("Ask before a commit on main", scene.entry("Not on main", **ON_MAIN))
    assert new.entry.trigger == Trigger(commands=("git commit",), branches=("main",))
    assert "\ncommands:" not in Path(new.entry.path).read_text()


def test_a_rule_can_be_typed_and_status_says_what_older_releases_make_of_it(scene):
    keys = ["Commands: git push", "unless-ran: pnpm lint", "branches: [main, release/*]"]
    keys += ["contains: f(a, b)", "at: Finish"]
    scene.page("registers/rules/push.md", "---", "id: typed1", *keys, "---", "Lint first")
    assert scene.get("typed1").trigger == Trigger(
        ("git push",), (), ("main", "release/*"), ("f(a, b)",), At.FINISH, ("pnpm lint",)
    )
    assert "enforce this rule always" in scene.world.problems()["trigger-always"]["message"]
    scene.person.edit("typed1", guard=True)
    assert "trigger-always" not in scene.world.problems()


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"branches": ["main"]}, "trigger"),
        ({"commands": ["git commit"], "branch": "main"}, "trigger"),
        ({"paths": ["src/**"], "at": "the end"}, "field"),
    ],
)
def test_status_names_a_typed_trigger_that_does_not_do_what_it_seems_to(scene, keys, kind):
    scene.file("typed1", "A rule", **keys)
    assert kind in scene.world.problems()


def test_the_same_words_in_prose_stay_prose(scene):
    scene.log("- 09:00 [fact] The box ^box111", "  - contains: nuts", "  - branches: two")
    scene.page("registers/facts.md", "## Standup", "- at: 9am", "- contains: no coffee")
    scene.file("meets1", "We meet on Mondays", at="9am")
    assert scene.get("box111").text == "The box\n- contains: nuts\n- branches: two"
    assert len(scene.person.entries(to="facts")) == 3
    assert scene.person.entries(rules=True) == []
    assert scene.get("meets1").extra == {"at": "9am"}
    assert "field" not in scene.world.problems()


@given(st.text(min_size=1).filter(lambda text: text.strip() and text[0] not in "“‘"))
def test_any_text_to_look_for_reads_back_as_it_was(text):
    rule = Entry("rule11", "A rule", contains=(text,))
    [in_a_file] = entryfile.parse(entryfile.render(rule)).entries
    [in_a_log] = listfile.parse(
        listwriter.note("09:00", rule._replace(gate=Gate.FACT)), log=True
    ).entries
    assert in_a_file.contains == in_a_log.contains == (text,)


@pytest.mark.parametrize(
    ("trigger", "remedy"),
    [
        ({"paths": "src/**,lib/**"}, "each pattern by itself"),
        ({"commands": "git commit", "branches": "origin/main"}, "name alone: main"),
        ({"commands": "git push", "paths": "src/**", "unless_edited": "src/**"}, "other files"),
    ],
)
def test_a_trigger_that_only_seems_to_hold_is_refused(scene, trigger, remedy):
    with pytest.raises(RecallError, match=remedy):
        scene.note("A rule", **trigger)


def test_a_sentence_keeps_the_spaces_of_a_text(scene):
    assert "` as any`" in scene.get(scene.entry("No casts", contains=" as any")).trigger.sentence


def test_a_rule_typed_with_the_hosts_word_for_a_finish_stops_no_edit(scene):
    scene.file("tests1", "Add tests", when_paths=["src/**"], at="Stop", guard=True)
    assert scene.get("tests1").trigger.sentence.startswith("Sends the agent back")
