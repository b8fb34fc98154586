"""Who is calling, as far as the environment tells."""

from __future__ import annotations

from recall_md.hosts import registry
from recall_md.model.actor import Actor, Party
from recall_md.store import live


def from_environment() -> Actor:
    """The person, unless a host's agent has started this process."""
    if registry.caller():
        return Actor(Party.AGENT, calling_session(), hooked=True)
    return Actor(Party.PERSON, calling_session())


def calling_session() -> str:
    session = registry.calling_session()
    return live.safe_name(session) if session else ""
