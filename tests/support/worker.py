"""An agent at work: each call goes through our hook, and then into its transcript."""

import copy
import json
from typing import NamedTuple

from recall_md.hooks.main import handle


class Told(NamedTuple):
    """What the hook answered."""

    verdict: str | None
    text: str

    @property
    def stopped(self):
        return self.verdict in ("deny", "ask")


class Worker:
    """Nothing is really run. `on` stands for the branch that a command would have switched to."""

    def __init__(self, world, session="s1", **options):
        self.world, self.session = world, session
        self.transcript = self.main = world.transcript(session, **options)
        self.fields = {}

    def subagent(self, id="a1"):
        self.transcript.tool("Agent", "Done", prompt="Do a part of it")
        other = copy.copy(self)
        other.transcript = copy.copy(self.transcript)
        other.transcript.path = self.main.path.with_suffix("") / "subagents" / f"agent-{id}.jsonl"
        other.transcript.common = self.transcript.common | {"isSidechain": True}
        other.fields = {"agent_id": id, "agent_type": "general-purpose"}
        other.transcript.user("Do a part of it")
        return other

    def on(self, branch):
        self.world.git("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        self.transcript.common["gitBranch"] = branch
        return self

    def prompt(self, text="Carry on with the cart"):
        self.transcript.user(text)
        return self

    def call(self, tool, output="", *, failed=False, details=None, **given):
        id = f"toolu_{self.transcript.time}"
        self.transcript.time = max(self.transcript.time, self.main.time)
        self.transcript.assistant({"type": "tool_use", "id": id, "name": tool, "input": given})
        told = self._hook("PreToolUse", tool_name=tool, tool_input=given, tool_use_id=id)
        if told.stopped:
            output, failed = f"PreToolUse:{tool} hook error: {told.text}", True
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        self.transcript.user([result], toolUseResult=details or {})
        self.main.time = max(self.transcript.time, self.main.time)
        return told

    def run(self, command, output="", **how):
        return self.call("Bash", output, command=command, **how)

    def edit(self, name, old="one", new="two", **how):
        path = str(self.world.root / name)
        return self.call("Edit", file_path=path, old_string=old, new_string=new, **how)

    def write(self, name, content):
        path = self.world.root / name
        details = {"type": "create"}
        if path.exists():
            details = {"type": "update", "originalFile": path.read_text()}
        told = self.call("Write", file_path=str(path), content=content, details=details)
        if not told.stopped:
            self.world.put(name, content)
        return told

    def finish(self, **fields):
        """What it is sent back with; nothing if it may stop."""
        self.transcript.assistant("That is done.")
        if self.fields:
            fields["agent_transcript_path"] = str(self.transcript.path)
        return self._hook("SubagentStop" if self.fields else "Stop", **fields).text

    def _hook(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": self.session}
        payload |= {"cwd": self.transcript.common["cwd"], "transcript_path": str(self.main.path)}
        answer = json.loads(handle(json.dumps(payload | self.fields | fields).encode()) or "{}")
        said = answer.get("hookSpecificOutput", {})
        text = said.get("permissionDecisionReason", "") + said.get("additionalContext", "")
        return Told(said.get("permissionDecision"), text)
