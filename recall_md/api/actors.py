"""Who is calling, as far as the environment tells."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.hosts import registry
from recall_md.model.actor import Actor, Party
from recall_md.store import live, project


def from_environment() -> Actor:
    """The person, unless a host's agent has started this process."""
    if registry.caller():
        return Actor(Party.AGENT, calling_session(), hooked=True)
    return Actor(Party.PERSON, calling_session())


def calling_session() -> str:
    session = registry.calling_session()
    return live.safe_name(session) if session else ""


def folder_meant(actor: Actor) -> Path:
    """An agent's commands work on the memory that its hooks use, wherever it has gone with `cd`."""
    here = Path(os.path.realpath(os.getcwd()))
    root = "" if actor.is_person else live.load(actor.session).root
    return project.of_a_session(Path(root), here) if root else here
