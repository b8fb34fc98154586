"""The hosts that we know."""

from __future__ import annotations

from recall_md.errors import RecallError
from recall_md.hosts.claude import ClaudeCode
from recall_md.hosts.codex import Codex
from recall_md.store.files import Json
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.history.reader import Reader
    from recall_md.hosts.base import Host

# One host may be started from another and inherit its variables, so the later ones are asked first.
HOSTS: list[Host] = [ClaudeCode(), Codex()]
DEFAULT = HOSTS[0]


def named(name: str) -> Host:
    for host in HOSTS:
        if host.name == name.lower():
            return host
    choices = ", ".join(host.name for host in HOSTS)
    raise RecallError(f"There is no host {name!r}. Choose from: {choices}.")


def caller() -> Host | None:
    """The host whose agent has started this process; None at a person's terminal."""
    return next((host for host in reversed(HOSTS) if host.is_our_caller()), None)


def calling_session() -> str:
    for host in reversed(HOSTS):
        if session := host.calling_session():
            return session
    return ""


def reader_for(name: str, first_record: Json) -> type[Reader]:
    """The reader of a transcript: by its host's name if that is known, or else by how it starts."""
    if name:
        return named(name).reader()
    return next((host for host in HOSTS if host.wrote(first_record)), DEFAULT).reader()
