"""A session's messages, told a step at a time."""

import json

from recall_md.history import digest
from recall_md.history.state import State
from recall_md.model.message import Message


class Story:
    def __init__(self):
        self.messages = []

    def add(self, kind, text, detail="", *, undone=False):
        number = len(self.messages)
        self.messages.append(Message(f"m{number}", kind, 1e9 + number, text, detail, undone))
        return self

    def turn(self, prompt, answer="Done.", *, edits=0):
        self.add("user", prompt)
        for number in range(edits):
            self.add("edit", f"/shop/file{number}.py")
        return self.add("assistant", answer)

    def ran(self, line, outcome="ok", error=""):
        return self.add("command", f"{line}\n--- error ---\n{error}" if error else line, outcome)

    @property
    def state(self):
        """As hooks make it: saved after each message."""
        state = State()
        for message in self.messages:
            state.add_all([message])
            state = State(json.loads(json.dumps(state.saved())))
        return state

    @property
    def digest(self):
        lines = digest.describe(self.state, "/shop").splitlines()
        return dict(line.split(": ", 1) for line in lines)

    def page(self, limit=2800):
        return self.state.render("main", "/shop", limit)

    def section(self, title):
        body = self.page().partition(f"### {title}")[2].partition("\n\n### ")[0]
        return [line.removeprefix("- ") for line in body.split("\n")[1:]]
