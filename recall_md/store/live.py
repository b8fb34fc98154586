"""What hooks remember of a running session: what it was shown, and what the person typed."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.text import ids
from recall_md.typed import NamedTuple

_DAYS_KEPT = 45  # the host resumes no session older than this


class SlashCommand(NamedTuple):
    """One of ours, which the person typed in this turn or the one before."""

    name: str
    prompt_id: str = ""
    text: str = ""  # exactly what followed it
    secret: str = ""  # the kind of secret for which the text was not kept
    replies: int = 0


class LiveSession:
    """Each attribute is a key of the session's file."""

    def __init__(self, saved: Json) -> None:
        self.project: str = saved.get("project", "")
        self.root: str = saved.get("root", "")  # of the project's checkout
        self.source: str = saved.get("source", "")  # a `Start`
        self.attended: bool | None = saved.get("attended")
        # The host's process, and the installation of ours that answers it.
        self.owner: list[str] = saved.get("owner", [])
        self.answered: float = saved.get("answered", 0.0)
        self.compacted: float = saved.get("compacted", 0.0)  # when it last was
        self.ancestors: list[str] = saved.get("ancestors", [])  # of a fork: those it may have

        self.prompts: list[str] = saved.get("prompts", [])  # the last few
        self.typed = SlashCommand(**saved["typed"]) if saved.get("typed") else None
        # By agent, the id and time of the latest call that a rule may have to look back at.
        self.calls: dict[str, tuple[str, float]] = saved.get("calls", {})

        # These are kept by `context.ledger`, which says what they mean.
        self.parts: list[str] = saved.get("parts", [])
        self.shown: dict[str, str] = saved.get("shown", {})
        self.reminded: list[str] = saved.get("reminded", [])
        self.retold: list[str] = saved.get("retold", [])
        self.finishing: dict[str, list[str]] = saved.get("finishing", {})  # a turn, then rules
        self.from_the_host: dict[str, list[dict[str, str]]] = saved.get("from_the_host", {})
        self.unconfirmed: list[str] = saved.get("unconfirmed", [])
        self.unconfirmed_from: int = saved.get("unconfirmed_from", 0)
        self.since: float = saved.get("since", 0.0)
        self.old_news: list[str] = saved.get("old_news", [])
        self.injections: list[tuple[str, str, str, float]] = saved.get("injections", [])
        # Those that it was given and has not yet worked after, with how much work it had done then.
        self.handoffs: dict[str, int] = saved.get("handoffs", {})

    def saved(self) -> Json:
        return vars(self) | {"typed": self.typed and self.typed._asdict()}


def safe_name(session: str) -> str:
    """A session id that can name a file."""
    return session if re.fullmatch(r"\w[\w.-]{0,99}", session, re.A) else ids.derive(session)


def load(session: str) -> LiveSession:
    return LiveSession(files.load(_path(session)) if session else {})


@contextmanager
def editing(session: str) -> Iterator[LiveSession]:
    """Change a session's record. Hooks for one event run in parallel, hence the lock."""
    with files.locked(inventory.LIVE_SESSIONS.path):
        saved = files.load(_path(session))
        before = repr(saved)
        record = LiveSession(saved)
        yield record
        if repr(record.saved()) != before:
            files.save(_path(session), record.saved())


def of_project(project: str, prefix: str = "") -> list[LiveSession]:
    """The records of a project's sessions whose ids start with `prefix`, the latest first."""
    paths = [path for path in _paths() if path.stem.startswith(prefix)]
    records = [load(path.stem) for path in sorted(paths, key=files.modified, reverse=True)]
    return [record for record in records if record.project in ("", project)]


def prune() -> None:
    from recall_md.text import clock

    for path in _paths():
        if files.modified(path) < time.time() - _DAYS_KEPT * clock.DAY:
            files.remove(path)


def scrub() -> None:
    """Drop from every record the parts that hold the person's words."""
    for path in _paths():
        scrub_one(path.stem)


def scrub_one(session: str) -> None:
    if not _path(session).exists():
        return
    with editing(session) as record:
        record.prompts = []
        record.injections = []
        record.retold = []
        if record.typed:
            record.typed = record.typed._replace(text="")


def _path(session: str) -> Path:
    return inventory.LIVE_SESSIONS.path / f"{session}.json"


def _paths() -> list[Path]:
    return list(inventory.LIVE_SESSIONS.path.glob("*.json"))
