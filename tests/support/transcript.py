"""Transcripts in the shape that Claude Code writes."""

import json
import re
import time
import uuid
from datetime import UTC, datetime


class Transcript:
    def __init__(self, world, session, *, at=None, branch="main", attended=True):
        folder = re.sub(r"[^A-Za-z0-9]", "-", str(world.root))
        self.path = world.home / ".claude" / "projects" / folder / f"{session}.jsonl"
        self.time = at or time.time() - 600
        self.common = {"sessionId": session, "cwd": str(world.root), "gitBranch": branch}
        self.common["entrypoint"] = "cli" if attended else "sdk-cli"

    def add(self, kind, **fields):
        self.time += 1
        stamp = datetime.fromtimestamp(self.time, UTC).isoformat()
        record = {"type": kind, "uuid": str(uuid.uuid4()), "timestamp": stamp}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with open(self.path, "a", encoding="utf-8") as file:
            file.write(json.dumps(record | self.common | fields) + "\n")
        return self

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, *blocks):
        content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
        message = {"id": f"msg_{uuid.uuid4().hex}", "model": "model-a", "content": content}
        return self.add(
            "assistant", message=message | {"usage": {"input_tokens": 10, "output_tokens": 2}}
        )

    def tool(self, name, output="", *, failed=False, **given):
        id = f"toolu_{uuid.uuid4().hex}"
        self.assistant({"type": "tool_use", "id": id, "name": name, "input": given})
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        return self.user([result])

    def chat(self, *texts):
        """Turns that alternate, starting with the person's."""
        for number, text in enumerate(texts):
            (self.assistant if number % 2 else self.user)(text)
        return self
