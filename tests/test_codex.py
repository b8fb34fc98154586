"""Codex's rollouts, installer and hook payloads, without Codex itself."""

import json

import pytest

from recall_md.history import capture, cursor
from recall_md.hosts import registry
from recall_md.store.project import locate
from tests.support.world import FIXTURES, RECALL

[RECORDED] = (FIXTURES / "transcripts" / "codex").glob("rollout-*.jsonl")
SESSION = RECORDED.stem[-36:]
SECRET = "ghp_" + "a1B2" * 9


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def item(kind, id, **fields):
    return event("item_completed", item={"type": kind, "id": id, **fields})


def called(id, tool, **arguments):
    call = {"type": "function_call", "name": tool, "arguments": json.dumps(arguments)}
    return {"type": "response_item", "payload": call | {"call_id": id}}


def answered(id, output):
    result = {"type": "function_call_output", "call_id": id, "output": output}
    return {"type": "response_item", "payload": result}


MORE = [
    called("p", "update_plan", plan=[{"step": "Filter", "status": "completed"}]),
    called("a", "exec_command", cmd=f"deploy --token {SECRET}"),
    answered("a", "Process exited with code 1\nOutput:\nRead-only file system\n"),
    called("b", "exec_command", cmd="npm install"),
    answered("b", "Command blocked by PreToolUse hook: no"),
    called("c", "exec_command", cmd="git commit -m Filter"),
    answered("c", "Process running with session ID 7\nOutput:\n"),
    item("CommandExecution", "c", command=["bash", "-lc", "git commit -m Filter"],
         status="completed", aggregated_output="[main 1234abc] Filter\n"),
    item("FileChange", "d", changes={"mail.py": {"type": "update"}}, status="completed"),
    item("FileChange", "e", changes={"no.py": {"type": "add"}}, status="declined"),
    called("f", "exec_command", cmd="sleep 999"),
    {"type": "compacted", "payload": {"message": "We built a filter."}},
    {"type": "of_a_later_version", "payload": {}},
    item("UserMessage", "g", content=[{"type": "text", "text": "Stop"}, {"type": "image"}]),
]  # fmt: skip


def lines_of(world, more=(), **meta):
    """The recorded rollout as if it had run in this project, with more records after it."""
    text = RECORDED.read_text().replace("/home/dev/shop", world.root.as_posix())
    records = [json.loads(line) for line in text.splitlines()]
    records[0]["payload"] |= meta
    records += [{"timestamp": f"2026-12-25T08:48:{n:02}Z"} | r for n, r in enumerate(more)]
    return [json.dumps(record) + "\n" for record in records]


def rollout(world, lines, name=RECORDED.name):
    return world.put(
        world.home / ".codex" / "sessions" / "2026" / "12" / "25" / name, "".join(lines)
    )


def said(world):
    messages = world.json("history", "--last", "0")["messages"]
    return [(message["kind"], message["text"], message["detail"]) for message in messages]


def hook(world, event, **fields):
    payload = {"hook_event_name": event, "session_id": SESSION, "cwd": str(world.root)} | fields
    answer = json.loads(world.run("hook", "--host", "codex", stdin=json.dumps(payload)) or "{}")
    return answer | answer.pop("hookSpecificOutput", {})


def test_import_reads_this_projects_rollouts_and_none_of_the_injected_text(world):
    rollout(world, lines_of(world, MORE, git={"branch": "filter"}))
    rollout(world, lines_of(world.at("other"), id="other"), "rollout-other.jsonl")
    rollout(world, lines_of(world, id="sub", source={"subagent": {}}), "rollout-sub.jsonl")
    assert world.json("import")["problems"] == []
    messages = said(world)
    assert messages.pop(4)[1].endswith("--- error ---\nRead-only file system")
    assert messages == [
        ("user", "say hi", ""),
        ("command", "echo hi", "ok"),
        ("assistant", "Done.", ""),
        ("tasks", "- [x] Filter", ""),
        ("command", "npm install", "refused"),
        ("command", "git commit -m Filter", "ok"),
        ("commit", "1234abc Filter", ""),
        ("edit", "mail.py", ""),
        ("summary", "We built a filter.", "written by the host at compaction"),
        ("command", "sleep 999", "unfinished"),
        ("user", "Stop", ""),
    ]
    [session] = world.json("sessions")["sessions"]
    assert (session["id"], session["host"], session["git_branch"]) == (SESSION, "codex", "filter")
    assert (session["input_tokens"], session["output_tokens"]) == (200, 20)
    assert not session["attended"]
    assert not world.holding(SECRET)


@pytest.mark.parametrize("step", [97, 1500])
def test_capturing_in_steps_equals_capturing_at_once(world, step):
    text, project = "".join(lines_of(world, MORE)), locate(world.root)

    def captured(sizes):
        project.history_of(SESSION).unlink(missing_ok=True)
        for size in sizes:
            with capture.capturing(
                project, SESSION, lambda id: False, registry.reader_for
            ) as capturing:
                capturing.read(rollout(world, text[:size]))
                capturing.save(final=True)
            assert not capturing.faults
            assert SECRET not in cursor.path_of(project, SESSION).read_text()
        return project.history_of(SESSION).read_text()

    assert captured(range(step, len(text) + step, step)) == captured([len(text)])


def test_a_rollout_without_items_is_read_and_a_strange_record_is_reported(world):
    usage = {"input_tokens": 100, "cached_input_tokens": 60, "total_tokens": 100}
    count = event("token_count", info={"total_token_usage": usage, "last_token_usage": usage})
    more = [event("user_message", message="Why?"), event("item_completed", item=7)]
    more += [event("agent_message", message="Because."), count, count]
    lines = lines_of(world, more, history_mode="legacy", source="cli")
    done = world.call(*RECALL, "import", rollout(world, lines[:1] + lines[-len(more) :]))
    assert "1 record(s) have a shape" in done.stdout + done.stderr
    [session] = world.json("sessions")["sessions"]
    assert (session["user_messages"], session["message_count"]) == (["Why?"], 2)
    assert (session["input_tokens"], session["cache_read_tokens"]) == (40, 60)
    assert session["attended"]


def test_install_keeps_other_hooks_and_uninstall_restores_the_file(world):
    theirs = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}'
    path = world.put(world.home / ".codex" / "hooks.json", theirs)
    assert "trust" in world.run("install", "--host", "codex")
    once = path.read_text()
    assert "say done" in once
    assert world.json("install", "--host", "codex", "--user")["paths"] == [str(path)]
    assert path.read_text() == once
    world.run("uninstall", "--host", "codex")
    assert world.files(path.parent) == {path: theirs.encode()}
    assert not world.files(world.root)
    path.write_text("{oops")
    assert "not valid JSON" in world.refused("install", "--host", "codex")


def test_a_guard_holds_on_a_second_try_and_for_every_file_of_a_patch(shop):
    shop.entry("Never edit the lockfile", "--path", "*.lock", "--guard")
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** Delete File: b.lock\n*** Add File: c\n+x"
    for _ in range(2):
        answer = hook(shop, "PreToolUse", tool_name="apply_patch", tool_input={"command": patch})
        assert answer["permissionDecision"] == "deny"
        assert "Never edit the lockfile" in answer["permissionDecisionReason"]


def test_what_a_subagent_is_told_is_not_the_persons_word(shop):
    hook(shop, "UserPromptSubmit", prompt="Always use yarn", agent_id="helper")
    hook(shop, "UserPromptSubmit", prompt="Always use pnpm")
    codex, write = shop.with_env(CODEX_THREAD_ID=SESSION), ("write", "A rule", "--gate", "behavior")
    assert "quote is not" in codex.refused(*write, "--quote", "Always use yarn")
    assert codex.json(*write, "--quote", "Always use pnpm")["source"] == "user"


def test_another_session_does_not_take_a_running_codex_for_dead(shop):
    path = str(rollout(shop, lines_of(shop, MORE)))
    hook(shop, "SessionStart", source="startup", transcript_path=path)
    shop.hook("SessionStart", "claude", source="startup")
    assert list(shop.store.glob(f"projects/*/running/{SESSION}.json"))


def test_claude_codes_hooks_do_not_load_the_codex_reader(world):
    path = world.put("s1.jsonl", '{"type": "user", "message": {"content": "Hello there"}}\n')
    payload = {"hook_event_name": "Stop", "session_id": "s1", "transcript_path": str(path)}
    done = world.call(RECALL[0], "-Ximporttime", *RECALL[1:], "hook", stdin=json.dumps(payload))
    assert "recall_md.hosts.claude.reader" in done.stderr
    assert "codex.reader" not in done.stderr


def test_a_patch_among_other_commands_meets_the_guards(shop):
    shop.entry("No casts to any", "--path", "web/*.ts", "--contains", "as any", "--guard")
    patch = "*** Begin Patch\n*** Add File: a.ts\n+x as any\n*** End Patch"

    def verdict(folder):
        given = {"command": f"cd {folder} && apply_patch <<'EOF'\n{patch}\nEOF\npnpm lint"}
        return hook(shop, "PreToolUse", tool_name="Bash", tool_input=given).get(
            "permissionDecision"
        )

    assert (verdict("web"), verdict("api")) == ("deny", None)
