"""A session's cursor: how far its transcript has been read, and all that is needed to read on.

It is cache, and only saves time. Message ids come from the transcript, so reading anything twice
adds nothing.
"""

from __future__ import annotations

from pathlib import Path

from recall_md.history.reader import Memo
from recall_md.history.state import State
from recall_md.history.transcript import Place
from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.store.project import Project

_RECENT_KEPT = 200


class Recent:
    """The ids, with their times, of all stored messages that are later than `after`."""

    def __init__(self, after: float, ids: dict[str, float]) -> None:
        self.after = after
        self.ids = ids

    def trim(self) -> None:
        oldest_first = sorted(self.ids, key=self.ids.__getitem__)
        for id in oldest_first[:-_RECENT_KEPT]:
            self.after = max(self.after, self.ids.pop(id))


class Cursor:
    """Each attribute is a key of the cursor's file."""

    def __init__(self, saved: Json) -> None:
        # The transcript.
        self.transcript: str = saved.get("transcript", "")
        self.host: str = saved.get("host", "")  # empty until a record has been read
        self.place = Place(**saved["place"]) if "place" in saved else None
        self.memo = Memo(saved.get("memo", {}))
        self.faulty: bool = saved.get("faulty", False)  # a later release may read more of it

        # The session.
        self.attended: bool | None = saved.get("attended")  # as the hooks saw it, if they did
        self.forked: bool = saved.get("forked", False)  # it starts with another's messages
        self.copied_from: list[str] = saved.get("copied_from", [])  # the sessions that have those
        self.orphaned: bool = saved.get("orphaned", False)  # and those are not to be relied on
        self.own: bool = saved.get("own", False)  # we are past any such messages
        self.turn: list[str] = saved.get("turn", [])  # marks of this turn's last answers
        self.early: list[str] = saved.get("early", [])  # marks of answers stored but not yet read

        # The history file, as we left it.
        self.stamp: str = saved.get("stamp", "")
        self.head: str = saved.get("head", "")  # a mark of its frontmatter
        self.before: Json = saved.get("before", {})  # its frontmatter when we last read that
        self.torn_after: int = saved.get("torn_after", 0)  # its size, while it is being added to
        self.recent = Recent(**saved["recent"]) if "recent" in saved else None  # if it is large
        self.past: float = saved.get("past", 0)  # an older release has read it up to this moment
        self.state = _state(saved.get("state"))
        self.inherited = _state(saved.get("inherited"))  # that of a fork, as it began

    def saved(self) -> Json:
        """What is not known is left out."""
        saved = {key: value for key, value in vars(self).items() if value}
        saved["stamp"] = self.stamp
        saved["memo"] = self.memo.saved()
        if self.attended is not None:
            saved["attended"] = self.attended
        if self.place:
            saved["place"] = vars(self.place)
        if self.recent:
            saved["recent"] = vars(self.recent)
        if self.state:
            saved["state"] = self.state.saved()
        if self.inherited:
            saved["inherited"] = self.inherited.saved()
        return saved


def _state(saved: Json | None) -> State | None:
    """One that another release has saved is worked out anew."""
    return State(saved) if saved and saved.get("version") == State.VERSION else None


def path_of(project: Project, session: str) -> Path:
    return inventory.CURSORS.of(project) / f"{session}.json"


def load(project: Project, session: str) -> Cursor:
    return Cursor(files.load(path_of(project, session)))


def save(project: Project, session: str, cursor: Cursor) -> None:
    files.save(path_of(project, session), cursor.saved())
