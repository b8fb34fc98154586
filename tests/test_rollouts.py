"""What is read from Codex's rollouts: who said what, what was taken back, and the older shapes."""

import json
import sys

import pytest

from recall_md.history import capture, cursor
from recall_md.store import historyfile
from recall_md.text import clock, ids
from tests.support.rollout import BareRollout, Rollout

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

RUNNING = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"
PATCHED = "Success. Updated the following files:\nA cart.py\nM shop/tax.py\n"


def stored(scene, session="s1"):
    """A session's messages, after an import that has found nothing wrong."""
    assert scene.person.import_transcripts().problems == []
    return list(historyfile.messages(scene.project.history_of(session)))


def said(scene, session="s1"):
    return [(message.kind, message.text, message.detail) for message in stored(scene, session)]


def standing(scene, session="s1"):
    return [message.text for message in stored(scene, session) if not message.undone]


def state(scene, session):
    return capture.state_of(scene.project, session).render("", "")


def compress(rollout):
    packed = rollout.path.with_name(rollout.path.name + ".zst")
    packed.write_bytes(zstd.compress(rollout.path.read_bytes()))
    return packed


# Who wrote it


@pytest.mark.parametrize(
    "context",
    [
        "# Context from my IDE setup:\n\n## Active selection of the file:\nnever cache prices\n"
        "## My request for Codex:\nin the selection\n\n## My request for Codex:\n",
        "# Files mentioned by the user:\n\n## never cache prices: /a.png\n\n## My request:\n",
    ],
)
def test_only_the_request_below_an_editors_context_is_the_persons(scene, context):
    Rollout(scene.world, "s1").chat(context + "Explain this line", "It caches.")
    assert [message.author for message in stored(scene)] == ["person", "host", "agent"]
    assert scene.person.session("s1").session.user_messages == ("Explain this line",)
    assert "never cache" not in state(scene, "s1")
    write = ("write", "A rule", "--gate", "behavior", "--quote")
    codex = scene.world.with_env(CODEX_THREAD_ID="s1")
    assert "quote is not" in codex.refused(*write, "never cache prices")
    assert codex.json(*write, "Explain this line")["source"] == "user"


@pytest.mark.parametrize(
    "opening",
    [
        "PLEASE IMPLEMENT THIS PLAN:\n",
        "A previous agent produced the plan below to accomplish the user's task. Do it.\n\n",
    ],
)
def test_a_plan_that_the_host_carries_into_a_prompt_is_the_agents(scene, opening):
    Rollout(scene.world, "s1").chat(opening + "# Cart\n\nNever round prices.")
    assert said(scene) == [("plan", "# Cart\n\nNever round prices.", "as a prompt")]


def test_answers_are_the_persons_and_questions_and_plans_the_agents(scene):
    questions = [{"id": name, "question": f"Which {name}?"} for name in ("queue", "port", "host")]
    questions.append({"id": "pin", "question": "Your PIN?", "isSecret": True})
    answers = {
        "queue": {"answers": ["Kafka"]},
        "port": {"answers": ["None of the above", "user_note: It is 6543"]},
        "host": {"answers": []},
        "pin": {"answers": ["user_note: 90210"]},
    }
    rollout = Rollout(scene.world, "s1", cli_version="0.99.0").chat("Plan the cart")
    rollout.call("a", "request_user_input", json.dumps({"answers": answers}), questions=questions)
    rollout.call("b", "request_user_input", "aborted by user after 2.0s", questions=questions)
    rollout.completed("Plan", "c", text="# Cart\n\nUse ocelot.\n")
    assert said(scene)[1:] == [
        ("question", "Which queue?", ""),
        ("user", "Kafka", "answering"),
        ("question", "Which port?", ""),
        ("user", "It is 6543", "answering"),
        ("plan", "# Cart\n\nUse ocelot.", ""),
    ]
    assert scene.person.session("s1").session.version == "0.99.0"


@pytest.mark.parametrize("in_index", [True, False])
def test_a_session_has_the_last_name_that_it_was_given(scene, in_index):
    rollout = Rollout(scene.world, "s1").chat("Add single sign-on", "Added.")
    for name in ("sso", "sso-rollout"):
        rollout.event("thread_name_updated", thread_id="s1", thread_name=name)
        if in_index:
            with open(scene.world.home / ".codex/session_index.jsonl", "a") as index:
                print(json.dumps({"id": "s1", "thread_name": name}), file=index)
        scene.person.import_transcripts()
    cursor.path_of(scene.project, "s1").unlink()
    assert [text for kind, text, _ in said(scene) if kind == "title"] == ["sso", "sso-rollout"]
    assert scene.person.session("s1").session.title == "sso-rollout"


@pytest.mark.parametrize(("event", "unread"), [("user_message", []), ("human_message", ["user"])])
def test_a_side_whose_events_are_unknown_is_noted_as_unread(scene, event, unread):
    rollout = Rollout(scene.world, "s1").sent("user", "<environment_context></environment_context>")
    rollout.sent("user", "Why?").event(event, message="Why?")
    rollout.event("agent_message", message="Because.").sent("assistant", "Because.")
    scene.person.import_transcripts()
    assert cursor.load(scene.project, "s1").memo.unread_sides() == unread


# What happened


@pytest.mark.parametrize("captured_first", [False, True])
def test_a_turn_that_was_rolled_back_is_kept_but_counts_for_nothing(scene, captured_first):
    rollout = Rollout(scene.world, "s1").chat("Always use the dodo cache", "Dodo it is.")
    if captured_first:
        assert len(standing(scene)) == 2
    rollout.event("thread_rolled_back", num_turns=1).chat("Use the heron cache", "Heron it is.")
    assert standing(scene) == ["Use the heron cache", "Heron it is."]
    assert "dodo" not in (state(scene, "s1") + scene.person.session("s1").session.summary).lower()
    assert {said.status for said in scene.person.session("s1").messages[:2]} == {"undone"}
    assert not scene.world.can_quote("use the dodo cache")


@pytest.mark.parametrize(
    ("rollbacks", "left"),
    [([0], 5), ([1], 3), ([2], 2), ([1, 1], 2), ([3], 0), ([9], 0), ([2, 9, 1], 0)],
)
def test_a_rollback_counts_each_prompt_that_still_stands(scene, rollbacks, left):
    texts = ["Add a cart", "Added.", "Add tax", "and round it, typed mid-turn", "Both done."]
    rollout = Rollout(scene.world, "s1").chat(*texts[:3]).chat(*texts[3:])
    for turns in rollbacks:
        rollout.event("thread_rolled_back", num_turns=turns)
    rollout.chat("Ship it")
    assert standing(scene) == [*texts[:left], "Ship it"]
    cursor.path_of(scene.project, "s1").unlink()
    assert standing(scene) == [*texts[:left], "Ship it"]


def test_a_rollback_of_an_image_leaves_the_turn_before_it(scene):
    rollout = Rollout(scene.world, "s1").chat("Add a cart", "Added.", "", "A nice picture.")
    rollout.event("thread_rolled_back", num_turns=1)
    assert standing(scene) == ["Add a cart", "Added."]


def test_only_a_patch_that_was_applied_has_touched_its_files(scene):
    rollout = Rollout(scene.world, "s1").chat("Add the cart page")
    for id, path, success in [("a", "/shop/cart.py", True), ("b", "/shop/no.py", False)]:
        rollout.item("custom_tool_call", call_id=id, name="apply_patch", input="*** Begin Patch")
        rollout.event("patch_apply_end", call_id=id, success=success, changes={path: {}})
        rollout.item("custom_tool_call_output", call_id=id, output=PATCHED if success else "No.")
    stored(scene)
    assert scene.person.session("s1").session.files == ["/shop/cart.py"]


def test_a_patch_without_an_event_is_known_by_its_output(scene):
    rollout = Rollout(scene.world, "s1").chat("Add the cart page")
    rollout.item("custom_tool_call", call_id="a", name="apply_patch", input="*** Begin Patch")
    output = json.dumps({"output": PATCHED, "metadata": {"exit_code": 0}})
    rollout.item("custom_tool_call_output", call_id="a", output=output)
    rollout.call("b", "exec_command", f"Exit code: 0\nOutput:\n{PATCHED}x", cmd="cat patch.log")
    assert [text for kind, text, _ in said(scene) if kind == "edit"] == ["cart.py", "shop/tax.py"]


def test_a_legacy_command_ends_as_the_model_was_told(scene):
    rollout = Rollout(scene.world, "s1").chat("Run them")
    rollout.call("a", "exec_command", "Wall time: 1.9 seconds\naborted by user", cmd="sleep 40")
    rollout.call("b", "shell", "exec command rejected by user", command=["rm", "x"])
    rollout.call("c", "exec_command", RUNNING, cmd="make test")
    rollout.call("d", "write_stdin", "aborted by user after 2.0s", session_id=7)
    rollout.event("turn_aborted")
    rollout.sent("user", "<user_shell_command>\n<command>\nls\n</command>\n</user_shell_command>")
    assert [(text, detail) for _, text, detail in said(scene)[1:]] == [
        ("sleep 40", "interrupted"),
        ("rm x", "refused"),
        ("make test", "unfinished"),
        ("ls", "run by the user"),
    ]
    rollout.chat("And?").call("e", "write_stdin", "Process exited with code 7", session_id=7)
    assert said(scene)[3] == ("command", "make test", "failed")


@pytest.mark.parametrize(
    ("output", "status", "code", "outcome"),
    [
        (RUNNING, "completed", 0, "ok"),
        (RUNNING, "failed", 7, "failed"),
        (RUNNING, "failed", -1, "interrupted"),
        ("aborted by user after 2.0s", "failed", 137, "interrupted"),
    ],
)
def test_a_command_that_outlives_its_turn_is_told_once(scene, output, status, code, outcome):
    rollout = Rollout(scene.world, "s1", history_mode="paginated")
    rollout.call("a", "exec_command", output, cmd="make test").event("task_complete")
    assert stored(scene)[0].detail in ("unfinished", "interrupted")
    rollout.completed("CommandExecution", "a", command="make test", status=status, exit_code=code)
    assert said(scene) == [("command", "make test", outcome)]


def test_messages_keep_the_ids_that_the_first_release_gave_them(scene):
    failure = json.dumps({"output": "No rule", "metadata": {"exit_code": 2}})
    rollout = Rollout(scene.world, "s1").chat("Build it")
    asked_at = rollout.stamp()
    rollout.call("a", "shell", failure, command=["make"])
    rollout.call("b", "exec_command", RUNNING, cmd="make test")
    rollout.call("c", "write_stdin", "Process exited with code 1\nOutput:\nBoom", session_id=7)
    assert [message.id for message in stored(scene)] == [
        ids.derive(asked_at, "user", "Build it", length=10),
        ids.derive("a", "command", f"make\n--- error ---\n{failure}", length=10),
        ids.derive("b", "command", "make test", length=10),
    ]


# Bare rollouts


@pytest.mark.parametrize("place", ["<cwd>{}</cwd>", "Current working directory: {}\n"])
def test_a_bare_rollout_is_found_by_the_folder_that_its_model_was_told(scene, place):
    for world, session in [(scene.world, "s1"), (scene.world.at("other"), "s2")]:
        rollout = BareRollout(world, session)
        rollout.sent("user", "<user_instructions>\nAlways rebase.\n</user_instructions>")
        rollout.sent(
            "user", f"<environment_context>\n{place.format(world.root)}</environment_context>"
        )
        rollout.chat("continue", "Done.", "continue").item("reasoning", summary=[])
        output = {"output": "[cart 1234abc] Cart\n", "metadata": {"exit_code": 0}}
        rollout.item("local_shell_call", call_id="a", action={"command": ["git", "commit"]})
        rollout.item("function_call_output", call_id="a", output=json.dumps(output))
    messages = stored(scene)
    texts = ["continue", "Done.", "continue", "git commit", "1234abc Cart"]
    assert [message.text for message in messages] == texts
    [session] = scene.person.sessions()
    assert (session.host, session.branch, session.cwd) == ("codex", "cart", str(scene.world.root))
    assert clock.iso(session.started) == clock.iso(messages[-1].time)
    scene.project.history_of("s1").unlink()
    assert stored(scene) == messages


def test_a_bare_rollout_that_names_no_folder_is_reported_until_it_is_given_by_path(scene):
    rollouts = [BareRollout(scene.world, session).chat("Add a cart") for session in ("s1", "s2")]
    problems = scene.person.import_transcripts().problems
    assert [problem.partition(": ")[0] for problem in problems] == [str(r.path) for r in rollouts]
    assert "give this path to `recall import`" in problems[0]
    assert scene.person.import_transcripts(*(rollout.path for rollout in rollouts)).messages == 2
    assert standing(scene, "s1") == standing(scene, "s2") == ["Add a cart"]


# Compressed rollouts


def test_a_rollout_is_read_whether_compressed_or_plain_again(scene):
    rollout = Rollout(scene.world, "s1").chat("Add a cart", "Added.")
    compress(rollout)
    plain = rollout.path.read_bytes()
    rollout.path.unlink()
    assert standing(scene) == ["Add a cart", "Added."]
    assert scene.person.import_transcripts(rollout.path.parent).transcripts == 1

    rollout.path.write_bytes(plain)
    rollout.chat("Add tax")
    report = scene.person.import_transcripts()
    assert (report.transcripts, report.messages) == (1, 1)
    assert standing(scene) == ["Add a cart", "Added.", "Add tax"]


def test_a_compressed_rollout_is_read_to_its_end_in_steps(scene, monkeypatch):
    monkeypatch.setattr(capture, "STEP_BYTES", 200)
    texts = [f"Message {number}" for number in range(40)]
    rollout = Rollout(scene.world, "s1").chat(*texts)
    compress(rollout)
    rollout.path.unlink()
    assert standing(scene) == texts


@pytest.mark.parametrize("kept", [0.0, 0.5, 0.999])
def test_a_damaged_rollout_is_named_and_the_others_are_read(scene, kept):
    damaged = Rollout(scene.world, "s1").chat(*(ids.derive(n) * 900 for n in range(80)))
    packed = compress(damaged)
    damaged.path.unlink()
    data = packed.read_bytes()
    packed.write_bytes(data[: int(len(data) * kept)] or b"no frame")
    Rollout(scene.world, "s2").chat("Add a cart")
    report = scene.person.import_transcripts()
    [problem] = report.problems
    assert problem.startswith(f"{packed}: it is damaged") and "zstd -dc" in problem
    assert scene.person.session("s2").session.user_messages == ("Add a cart",)


def test_without_zstandard_a_compressed_rollout_is_named_with_the_remedy(scene, monkeypatch):
    rollout = Rollout(scene.world, "s1").chat("Add a cart")
    packed = compress(rollout)
    rollout.path.unlink()
    monkeypatch.setitem(sys.modules, zstd.__name__.partition(".")[0], None)
    [problem] = scene.person.import_transcripts().problems
    assert problem.startswith(str(packed)) and "`zstd -d`" in problem


# Legacy forks


@pytest.fixture
def parent(world):
    return Rollout(world, "parent").chat("Add the cart page", "Added.", "continue", "Styled.")


def test_a_forks_copies_are_its_parents_and_its_own_repeats_are_its_own(scene, parent):
    fork = parent.fork("a-fork").chat("continue", "Styled.", "Add the cart page")
    fork.fork("a-fork-of-it").chat("continue", "Tested.")
    Rollout(scene.world, "unrelated").chat("Add the cart page")
    assert standing(scene, "parent") == ["Add the cart page", "Added.", "continue", "Styled."]
    assert standing(scene, "a-fork") == ["continue", "Styled.", "Add the cart page"]
    assert standing(scene, "a-fork-of-it") == ["continue", "Tested."]
    assert standing(scene, "unrelated") == ["Add the cart page"]
    header = historyfile.header_of(scene.project.history_of("a-fork"))
    assert (header.forked, header.parent) == (True, "parent")


def test_a_fork_is_the_same_when_it_is_captured_a_record_at_a_time(scene, parent):
    fork = parent.fork("fork").chat("continue", "Tested.")
    lines = fork.path.read_text().splitlines(keepends=True)
    for count in range(1, len(lines)):
        fork.path.write_text("".join(lines[:count]))
        scene.person.import_transcripts()
    fork.path.write_text("".join(lines))
    assert standing(scene, "fork") == ["continue", "Tested."]


def test_what_a_parent_says_after_the_fork_is_not_in_the_fork(scene, parent):
    fork = parent.fork("fork").chat("Run the tests", "They fail.")
    parent.time = fork.time - 30
    parent.chat("Run the tests", "They pass.")
    assert standing(scene, "fork") == ["Run the tests", "They fail."]


def test_a_fork_whose_clock_is_behind_its_parents_still_knows_its_copies(scene, parent):
    stored(scene, "parent")
    parent.time -= 3600
    parent.fork("fork").chat("Add tax")
    assert standing(scene, "fork") == ["Add tax"]


def test_forks_from_an_earlier_turn_have_only_their_own_messages(scene, parent):
    parent.chat("Add tax", "Taxed.")
    parent.fork("fork", records=3).chat("Add tax", "Taxed too.").fork("last").chat("Ship it")
    assert standing(scene, "fork") == ["Add tax", "Taxed too."]
    assert standing(scene, "last") == ["Ship it"]


def test_a_fork_of_a_fork_that_said_nothing_still_knows_its_copies(scene, parent):
    parent.fork("silent").fork("fork").chat("Add tax")
    assert standing(scene, "fork") == ["Add tax"]


def test_a_fork_does_not_carry_on_a_turn_that_its_parent_took_back(scene, parent):
    parent.chat("Always use the dodo cache", "Dodo.").event("thread_rolled_back", num_turns=1)
    parent.chat("Always use the heron cache")
    stored(scene, "parent")
    fork = parent.fork("fork").chat("Add the tax page")
    payload = {"hook_event_name": "Stop", "session_id": "fork", "transcript_path": str(fork.path)}
    scene.world.run("hook", "--host", "codex", stdin=json.dumps(payload))
    assert "dodo" not in state(scene, "fork") and "heron" in state(scene, "fork")
    assert standing(scene, "fork") == ["Add the tax page"]


def test_the_copies_of_a_parent_that_was_never_seen_stay_the_forks(scene, parent):
    parent.fork("fork", records=3).chat("Add tax")
    parent.path.unlink()
    assert standing(scene, "fork") == ["Add the cart page", "Added.", "Add tax"]


def test_a_fork_that_is_read_before_its_parent_leaves_it_the_copies(scene, parent):
    scene.person.import_transcripts(parent.fork("fork").chat("Add tax").path)
    assert standing(scene, "fork") == ["Add tax"]
    assert len(standing(scene, "parent")) == 4


def test_a_paginated_fork_has_no_copies(scene):
    for session, meta in [("parent", {}), ("fork", {"forked_from_id": "parent"})]:
        rollout = Rollout(scene.world, session, history_mode="paginated", **meta)
        rollout.completed("UserMessage", session, content=[{"text": "continue"}])
    assert standing(scene, "fork") == ["continue"]


@pytest.mark.parametrize("transcript_is_gone", [False, True])
def test_a_purged_parent_does_not_come_back_in_its_fork(scene, parent, transcript_is_gone):
    stored(scene, "parent")
    scene.person.purge(scene.person.plan_purge(session="parent"))
    parent.fork("fork").chat("Add tax", "Taxed.")
    if transcript_is_gone:
        parent.path.unlink()
    assert standing(scene, "fork") == ["Add tax", "Taxed."]
    assert not scene.world.holding("cart")


def test_a_parent_from_before_a_purge_does_not_come_in_with_its_fork(scene, parent):
    Rollout(scene.world, "other").chat("Hello")
    scene.person.import_transcripts(parent.path.with_name("rollout-2026-other.jsonl"))
    scene.person.purge(scene.person.plan_purge(before=clock.iso(parent.time + 30)))
    parent.fork("fork").chat("Add tax")
    assert standing(scene, "fork") == ["Add tax"]
    assert not scene.world.holding("cart")


def test_text_that_was_purged_from_a_parent_does_not_come_back_in_its_fork(scene, parent):
    stored(scene, "parent")
    scene.person.purge(scene.person.plan_purge(text="the cart"))
    parent.fork("fork").chat("Add tax")
    assert standing(scene, "fork") == ["Add tax"]
    assert not scene.world.holding("cart")
