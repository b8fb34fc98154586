"""The list of commands."""

from __future__ import annotations

from importlib import import_module

from recall_md.cli.declare import Command
from recall_md.typed import NamedTuple

# Each heading of the help, with its commands and the module of each.
HEADINGS = {
    "Every day": {
        "review": "review",
        "list": "listing",
        "search": "search",
        "show": "search",
        "write": "notes",
        "correct": "entries",
        "undo": "edit",
        "status": "status",
    },
    "Remember": {
        "learn": "learn",
        "promote": "review",
        "dismiss": "review",
        "replay": "replay",
        "log": "notes",
        "handoff": "notes",
    },
    "Keep it true": {
        "edit": "edit",
        "pin": "entries",
        "verify": "entries",
        "done": "entries",
        "forget": "entries",
        "archive": "entries",
        "restore": "entries",
        "maintain": "maintain",
        "purge": "purge",
    },
    "Look back": {
        "history": "history",
        "sessions": "history",
        "context": "status",
        "stats": "history",
        "export": "history",
    },
    "Share": {"publish": "publish", "sync": "sync", "serve": "serve", "mcp": "mcp"},
    "Set up": {
        "init": "setup",
        "install": "setup",
        "uninstall": "setup",
        "link": "setup",
        "import": "imports",
        "reindex": "reindex",
        "hook": "setup",
    },
}
# An agent runs these often. They ask nothing and raise no error of typer's, so they can skip it.
QUICK = ("search", "show", "list", "write", "correct", "log", "handoff", "history", "sessions")
_FUNCTIONS = {"import": "import_", "list": "list_"}  # where the name is Python's own


class Listed(NamedTuple):
    name: str
    module: str
    heading: str

    def load(self) -> Command:
        module = import_module(f"recall_md.cli.{self.module}")
        command: Command = getattr(module, _FUNCTIONS.get(self.name, self.name))
        return command


def by_name() -> dict[str, Listed]:
    found = {}
    for heading, modules in HEADINGS.items():
        for name, module in modules.items():
            found[name] = Listed(name, module, heading)
    return found
