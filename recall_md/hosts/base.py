"""All that one host differs in from another.

A host is a folder here, and a line in `registry.py`. Every hook imports its `__init__.py`, so the
reader and the installer are loaded only when asked for.
"""

from __future__ import annotations

from pathlib import Path

from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.typed import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from recall_md.history.reader import Reader
    from recall_md.history.steps import StepReader
    from recall_md.model.hook import Answer, HookCall
    from recall_md.model.published import Copy, Target


class Installer(Protocol):
    """Wires our hooks in. It is a module with these functions."""

    def settings_path(self, project: Project, *, user: bool) -> Path:
        """The file that the hooks go in."""

    def hooks(self) -> Json:
        """What `install` wires, by event."""

    def install(self, project: Project, *, user: bool) -> list[Path]:
        """Wire everything, and return the paths written. Running it again updates them."""

    def uninstall(self, project: Project, *, user: bool) -> list[Path]:
        """Remove what `install` wrote, and return the paths. Memory is not touched."""

    def advice(self) -> str:
        """What is left for the person to do after `install`."""

    def has_plugin(self, project: Project) -> bool:
        """Whether our hooks are wired in as a plugin."""


class Instructions(Protocol):
    """The files that it loads into a session by itself. It is a module with these members."""

    @property
    def NESTED(self) -> tuple[str, ...]:
        """Patterns for those that may lie in any folder of a project."""

    @property
    def TARGETS(self) -> tuple[Target, ...]:
        """Where it can find what we publish."""

    def paths(self, project: Project) -> list[Path]:
        """Those that have a fixed place. They need not exist."""

    def loads(self, call: HookCall, project: Project, copies: list[Copy]) -> list[Copy]:
        """Those that it gives the context which is starting. In doubt, none."""

    def has_sent(self, transcript: Path, since: int) -> str | None:
        """What the host has really given a context since this offset. None if that is not told."""


class Host(Protocol):
    name: str  # as in `--host`, and in history files
    title: str
    review_command: str  # with which its user reviews notes
    to_learn: str  # what its user does to have rules drawn from history
    to_run: str  # what its user does to have a command run

    def is_our_caller(self) -> bool:
        """Whether its agent has started this process."""

    def calling_session(self) -> str:
        """The session that this process was started from; empty if none was."""

    def parse(self, payload: Json) -> HookCall | None:
        """A hook's payload in our terms; None if there is nothing for us to do."""

    def reply(self, call: HookCall, answer: Answer) -> str:
        """What the hook is to print."""

    def put_recall_on_path(self) -> None:
        """Let the shell of a session that is starting find `recall`, if a hook can."""

    def shell_advice(self, after: HookCall | None = None) -> str:
        """How to run `recall` where it is not found: at a start, or `after` a failure."""

    def is_in_the_cloud(self) -> bool:
        """Whether it runs on a machine that is thrown away afterwards."""

    def protocol(self, project: Project, rules: str) -> str:
        """What to tell its model in place of our `rules`; nothing if it loads them itself."""

    def wrote(self, first_record: Json) -> bool:
        """Whether a transcript that starts like this is one of its own."""

    def reader(self) -> type[Reader]:
        """What finds and reads its transcripts."""

    def steps(self) -> StepReader:
        """What reads its transcripts for the sake of rules."""

    def installer(self) -> Installer: ...

    def instructions(self) -> Instructions: ...

    def sandbox_advice(self, folder: Path) -> str:
        """How to let its sandboxed commands write to `folder`."""
