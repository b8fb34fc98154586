"""Rollouts in the shapes that Codex writes, or once wrote."""

import json
import time
from datetime import UTC, datetime


class Rollout:
    """A legacy one, unless `meta` says otherwise. Its records are a second apart."""

    def __init__(self, world, session, *, at=None, **meta):
        self.world, self.session = world, session
        self.path = world.home / ".codex/sessions/2026/03/02" / f"rollout-2026-{session}.jsonl"
        self.time = at or time.time() - 7200
        self.records = []
        self.begin({"id": session, "cwd": str(world.root), "source": "cli"} | meta)

    def begin(self, meta):
        self.add("session_meta", meta)

    def stamp(self):
        return datetime.fromtimestamp(self.time, UTC).isoformat()

    def write(self, record):
        self.records.append(record)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with open(self.path, "a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
        return self

    def add(self, kind, payload, after=1):
        self.time += after
        return self.write({"timestamp": self.stamp(), "type": kind, "payload": payload})

    def event(self, kind, **fields):
        return self.add("event_msg", {"type": kind, **fields})

    def completed(self, kind, id, **fields):
        return self.event("item_completed", item={"type": kind, "id": id, **fields})

    def item(self, kind, **fields):
        return self.add("response_item", {"type": kind, **fields})

    def sent(self, role, *texts):
        content = [{"type": "input_text", "text": text} for text in texts]
        return self.item("message", role=role, content=content)

    def chat(self, *texts):
        """Turns that alternate, starting with the person's."""
        for number, text in enumerate(texts):
            self.event("agent_message" if number % 2 else "user_message", message=text)
        return self

    def call(self, id, tool, output=None, **arguments):
        self.item("function_call", call_id=id, name=tool, arguments=json.dumps(arguments))
        if output is not None:
            self.item("function_call_output", call_id=id, output=output)
        return self

    def fork(self, session, *, records=None):
        """With copies of its first few records, written at once. The person then takes a minute."""
        fork = Rollout(self.world, session, at=self.time + 60, forked_from_id=self.session)
        for record in self.records[:records]:
            fork.add(record["type"], record["payload"], after=0.001)
        fork.time += 60
        return fork


class BareRollout(Rollout):
    """One of the oldest, which has no envelope and no time but that of its start."""

    def begin(self, meta):
        header = {"id": self.session, "timestamp": self.stamp(), "instructions": "Be brief."}
        self.write(header | {"git": {"branch": "cart"}}).write({"record_type": "state"})

    def item(self, kind, **fields):
        return self.write({"type": kind, **fields})

    def chat(self, *texts):
        for number, text in enumerate(texts):
            self.sent("assistant" if number % 2 else "user", text)
        return self
