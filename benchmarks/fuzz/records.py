"""The targets whose input is JSON: transcripts and hook payloads."""

import io
import json
import os
import re
from itertools import chain
from pathlib import Path

from recall_md.history import authors, transcript
from recall_md.history.reader import Memo
from recall_md.history.state import State
from recall_md.history.transcript import STRANGE
from recall_md.hooks.main import handle
from recall_md.hosts.claude import steps as claude_steps
from recall_md.hosts.claude.reader import ClaudeReader
from recall_md.hosts.codex import steps as codex_steps
from recall_md.hosts.codex.reader import CodexReader
from recall_md.model.message import Message
from recall_md.store import files, historyfile, hooklog, inventory
from recall_md.text import prose
from tests.support.world import FIXTURES

_READ = rb'"message"|"attachment"|title"|"queue-operation"'
_SOURCE = Path("a.jsonl")
_TRANSCRIPTS = FIXTURES / "transcripts"


def claude(data):
    _transcript(ClaudeReader, claude_steps, data)


def codex(data):
    _transcript(CodexReader, codex_steps, data)


def _transcript(kind, steps, data):
    """Reading may stop at any line, and what was read can be stored and read back."""
    found = list(transcript.Transcript(io.BytesIO(data)).records(len(data) + 1))
    if found:
        kind.identify(_SOURCE, found)
    steps.read(found, "")
    reader, memo, messages, resumed = kind(Memo({}), _SOURCE), Memo({}), [], []
    for record in found:
        messages += _read(reader, record)
        later = kind(memo, _SOURCE)
        resumed += _read(later, record)
        later.pause()
        memo = Memo(json.loads(json.dumps(memo.saved())))
    assert messages == resumed, "a later process reads on differently"
    messages = _as_stored(messages)
    body = "".join(historyfile.render(m._replace(time=1e9)) for m in messages).encode()
    stored = [s.message for s in historyfile.parse(io.BytesIO(body))]
    assert stored == [m._replace(time=1e9) for m in messages], "history changes a message"
    historyfile.render_header(memo.saved()["about"]).encode()
    state = State()
    for message in messages:
        state.add(message)
        state = State(json.loads(json.dumps(state.saved())))
    assert vars(state) == vars(State.of(messages)), "the state does not survive being saved"
    assert len(state.render("main", "/shop", 500)) <= 500, "the state is over its limit"


def _read(reader, record):
    try:
        return list(reader.read(record))
    except STRANGE:
        return []


def _as_stored(readings):
    whole = [reading for reading in readings if isinstance(reading, Message)]
    return [part for message in whole for part in authors.split(message)]


def converse(text):
    """`text` as a prompt, an answer, a command and its output, through reader and state."""
    call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": f"commit {text}"}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": f"{text}</a>"}
    turns = [("user", text), ("assistant", text), ("assistant", [call]), ("user", [result])]
    reader = ClaudeReader(Memo({}), _SOURCE)
    said = (reader.read({"type": kind, "message": {"content": body}}) for kind, body in turns)
    State.of(_as_stored(chain.from_iterable(said))).render("main", "/shop")


def transcript_seeds(host):
    """Runs of a few neighbouring records, so that a call comes with its result."""
    paths = sorted(_TRANSCRIPTS.glob("*/*-*-*.jsonl"))
    for path in (p for p in paths if (p.parent.name == "codex") == (host == "codex")):
        lines = path.read_bytes().splitlines(keepends=True)
        lines = [n for n in lines if len(n) < 2500 and (host == "codex" or re.search(_READ, n))]
        yield from (b"".join(lines[n : n + 4]) for n in range(0, len(lines), 2))


def hook_seeds():
    for path in sorted(_TRANSCRIPTS.glob("*/hook-payloads.jsonl")):
        yield from path.read_bytes().splitlines()
    for command in ("npm install", "recall forget k7m2", "recall correct 'No npm' --quote 'no'"):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        common = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": "."}
        yield json.dumps(common | call).encode()


def furnish(world):
    """Give the hooks a memory and a transcript to work on."""
    world.run("init")
    world.entry("Install packages with pnpm", "--pin", "--command", "npm install", "--guard")
    world.entry("The lockfile is generated", "--path", "*.lock")
    source = world.transcript().chat("Never use npm here", "Understood.").path
    source.rename(world.root / "session.jsonl")


def hook(data):
    """A hook answers in the host's protocol, and records no failure that is a bug of ours."""
    try:
        payload = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        data = json.dumps(_confined(payload)).encode()
    part = ("", "memory-1", "briefing" if b"SessionStart" in data else "")[len(data) % 3]
    patience = files.patience
    try:
        answer = handle(data, part, "codex" if len(data) % 4 == 0 else "")
    finally:
        files.patience = patience
    failures = hooklog.failures()
    inventory.HOOK_FAILURES.path.unlink(missing_ok=True)
    for failure in failures:
        assert not failure.traceback, f"{failure.traceback[-1]}{failure.reason}"
    if answer and payload["hook_event_name"] != "PreCompact":
        specific = json.loads(answer).get("hookSpecificOutput", {})
        assert prose.units(specific.get("additionalContext", "")) <= 9500, "too long an answer"


def _confined(payload):
    """`payload` with each path inside the throwaway project, which is the current folder."""
    for key in ("cwd", "workspace_cwd", "transcript_path"):
        if isinstance(path := payload.get(key), str) and path:
            # Most stay real, or few calls would get as far as the project's memory.
            real = "session.jsonl" if key == "transcript_path" else ""
            odd = path.replace("..", "").lstrip("/")
            payload[key] = os.path.join(os.getcwd(), real if path.startswith("/") else odd)
    if "tool_input" in payload:
        text = json.dumps(payload["tool_input"])
        payload["tool_input"] = json.loads(re.sub(r"(?<!\w\w)/|\.(?=\.)|~", "", text))
    return payload
