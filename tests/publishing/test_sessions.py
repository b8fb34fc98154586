"""Whoever has recall is told a published entry once, and a correction wins over its copy."""

import json
import subprocess
import sys

import pytest

from tests.support.published import edit_by_hand, published_files
from tests.support.worker import Worker

PNPM = "Install packages with pnpm"


@pytest.fixture
def pinned(team):
    team.entry("Keep answers short", pin=True, private=True)
    id = team.entry(PNPM, pin=True)
    team.person.publish()
    return id


def leave_out_of_date(team, change):
    """As when a teammate has committed an entry, and not its copy."""
    before = published_files(team.world)
    done = change()
    for name in published_files(team.world):
        (team.world.root / name).unlink()
    for name, content in before.items():
        team.world.put(name, content)
    return done


def to_a_subagent(world, kind):
    answer = world.hook("SubagentStart", agent_id="a1", agent_type=kind)
    return answer.get("additionalContext", "")


def test_what_the_host_loads_is_not_told_again(team, pinned, to):
    team.person.publish(to)
    for source in ("startup", "compact", "resume"):
        told = team.world.start(source=source)
        assert PNPM not in told
        assert ("Keep answers short" in told) == (source != "resume")
        assert PNPM not in team.world.prompt("How do I install packages with pnpm here?")
    assert PNPM not in team.world.hook("SessionStart", "s2", source="startup")["additionalContext"]


@pytest.mark.parametrize(
    ("name", "content", "is_told"),
    [
        ("CLAUDE.md", "Ours\n", True),
        ("CLAUDE.local.md", "Mine\n", True),
        (".claude/CLAUDE.md", "Ours\n", True),
        ("../CLAUDE.md", "Above\n", True),
        ("CLAUDE.md", "See `@AGENTS.md`\n", True),
        ("CLAUDE.md", "See @AGENTS.md\n", False),
        ("../home/.claude/CLAUDE.md", "The user's\n", False),
        (".claude/settings.json", '{"claudeMdExcludes": ["AGENTS.md"]}', True),
    ],
)
def test_where_claude_code_may_not_read_it_we_tell_it(team, pinned, name, content, is_told):
    team.person.publish("agents")
    team.world.put(name, content)
    assert (PNPM in team.world.start()) == is_told


@pytest.mark.skipif(sys.platform == "win32", reason="there, every start is in doubt")
@pytest.mark.parametrize(
    ("arguments", "is_told"),
    [
        (["--setting-sources", "user"], True),
        (["--setting-sources="], True),
        (["--setting-sources=user,project"], False),
        (["--settings", '{"claudeMdExcludes": ["**"]}'], True),
        (["--model", "opus"], False),
    ],
)
def test_so_we_do_if_it_was_started_without_the_projects_files(team, pinned, arguments, is_told):
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()", *arguments]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE) as host:
        assert (PNPM in team.world.with_env(CLAUDE_PID=str(host.pid)).start()) == is_told


@pytest.mark.parametrize("was_sent", [True, False])
def test_what_the_transcript_shows_it_did_not_load_comes_with_the_next_prompt(
    team, pinned, was_sent
):
    team.world.start()
    talk = team.world.transcript().user("Hello")
    sent = f"- {PNPM} ^{pinned}" if was_sent else "Only the user's own"
    talk.add("attachment", attachment={"type": "instructions"}, rendered=[{"content": sent}])
    talk.assistant("Hello.")
    assert [PNPM in team.world.prompt("Go on") for _ in range(2)] == [not was_sent, False]


def loading(talk, text):
    return talk.add("attachment", attachment={"type": "instructions"}, rendered=[{"content": text}])


@pytest.mark.parametrize("was_confirmed", [True, False])
@pytest.mark.parametrize("was_sent", [True, False])
def test_on_resuming_the_host_need_only_send_what_is_new(team, pinned, was_confirmed, was_sent):
    world = team.world
    world.start()
    talk = world.transcript().user("Hello")
    loading(talk, f"- {PNPM} ^{pinned}").assistant("Hello.")
    if was_confirmed:
        world.prompt("Go on")
    later = team.entry("Indent with tabs", pin=True)
    assert "with tabs" not in world.start(source="resume")
    assert world.prompt("Again") == ""
    if was_sent:
        loading(talk, f"- Indent with tabs ^{later}")
    talk.assistant("Yes.")
    told = world.prompt("Go on")
    assert (PNPM in told, "with tabs" in told) == (False, not was_sent)


def test_our_own_mention_of_a_copy_is_no_sign_that_it_was_loaded(team, pinned):
    team.world.start()
    talk = team.world.transcript().user("Hello")
    ours = {"type": "hook_additional_context"}
    talk.add("attachment", attachment=ours, rendered=[{"content": f"See ^{pinned}"}])
    loading(talk, f"- Another ^{pinned}-2").assistant("Hello.")
    assert PNPM in team.world.prompt("Go on")


def test_a_copy_that_has_gone_wrong_by_a_resume_is_put_right_once(team, pinned):
    team.world.start()
    edit_by_hand(team.world, "with pnpm", "with yarn")
    assert [PNPM in team.world.start(source="resume") for _ in range(2)] == [True, False]


def test_codex_is_told_what_its_rollout_lacks(team, pinned):
    world = team.world
    team.person.publish("agents")
    text = "# AGENTS.md instructions for shop\n" + (world.root / "AGENTS.md").read_text()
    message = {"type": "message", "role": "user", "content": [{"text": text}]}
    loaded = {"type": "response_item", "payload": message}
    compacted = {"type": "compacted", "payload": {"replacement_history": []}}

    def is_told(*records):
        rollout = world.put("../rollout.jsonl", "".join(json.dumps(r) + "\n" for r in records))
        payload = {"hook_event_name": "SessionStart", "session_id": "c", "cwd": str(world.root)}
        payload |= {"source": "startup", "transcript_path": str(rollout)}
        return PNPM in world.run("hook", "--host", "codex", stdin=json.dumps(payload))

    assert [is_told(loaded), is_told(), is_told(loaded, compacted)] == [False, True, True]


def test_only_a_subagent_that_gets_the_files_goes_without(team, pinned):
    team.world.start()
    later = "Indent with tabs"
    team.entry(later, pin=True)
    assert PNPM in to_a_subagent(team.world, "Explore")
    told = to_a_subagent(team.world, "general-purpose")
    assert (PNPM in told, later in told) == (False, True)


def test_a_correction_wins_over_a_copy_that_is_out_of_date(team, pinned, to):
    team.person.publish(to)
    leave_out_of_date(team, lambda: team.person.correct("Install packages with bun", pinned))
    for told in (team.world.start(), to_a_subagent(team.world, "general-purpose")):
        assert f"Disregard ^{pinned}: it is superseded" in told
        assert told.count("Install packages with bun") == 1
    assert team.world.prompt("Go on") == ""


def test_so_does_one_that_is_made_in_the_course_of_a_session(team, pinned):
    team.world.start()
    team.person.correct("Install packages with bun", pinned)
    told = team.world.prompt("Go on")
    assert (f"Disregard ^{pinned}" in told, told.count("with bun")) == (True, 1)
    assert f"Disregard ^{pinned}" in to_a_subagent(team.world, "general-purpose")


def test_the_entry_wins_over_other_words_in_its_copy(team, pinned):
    edit_by_hand(team.world, "with pnpm", "with yarn")
    told = team.world.start()
    assert (told.count(PNPM), f"Disregard the published wording of ^{pinned}" in told) == (1, True)


def test_a_rule_that_is_not_pinned_is_put_right_too(team):
    id = team.entry("Migrations need a review", paths="db/**")
    team.person.publish()
    leave_out_of_date(team, lambda: team.person.edit(id, "Migrations need two reviews"))
    assert "Migrations need two reviews" in team.world.start()


def test_a_reminder_points_to_its_copy_and_a_guard_still_says_why(team):
    id = team.entry(PNPM, commands="npm install")
    team.entry("Never force-push", commands="git push --force", guard=True)
    team.person.publish()
    team.world.start()
    agent = Worker(team.world).prompt()
    told = agent.run("npm install").text
    assert (f"^{id} in your instructions applies" in told, PNPM in told) == (True, False)
    assert "Never force-push" in agent.run("git push --force").text


def test_a_rule_about_files_is_left_to_the_host_only_at_a_read(team):
    team.entry("Migrations need a review", paths="db/**")
    team.person.publish()
    path = str(team.world.put("db/one.sql", ""))
    reads, writes, misses = (Worker(team.world, name).prompt() for name in ("s1", "s2", "s3"))
    for agent in (reads, writes, misses):
        team.world.start(agent.session)
    assert reads.call("Read", file_path=path).text == reads.edit("db/one.sql").text == ""
    assert "Migrations need" in writes.write("db/two.sql", "").text
    assert "Migrations need" in misses.call("Read", file_path=f"{path}.gone").text


def test_a_subagent_is_told_to_doubt_the_copies_that_there_is_no_room_to_put_right(team):
    for number in range(30):
        team.file(f"rule{number}", f"The old rule number {number}", commands="make")
    team.person.publish()
    for number in range(30):
        team.file(f"rule{number}", f"The new rule number {number}", commands="make")
    told = to_a_subagent(team.world, "general-purpose")
    assert "more are out of date: go by `recall list`" in told


def test_a_checkout_without_the_memory_folder_has_nothing_to_hold_against_a_copy(team, pinned):
    team.person.publish("agents")
    team.world.commit()
    team.world.git("sparse-checkout", "set", "src")
    assert "Disregard" not in team.world.start()
    assert team.person.check() == []
