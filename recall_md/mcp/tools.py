"""The tools. Their docstrings and field descriptions are what the model reads.

The caller is always an agent, sees one project, and has no way to promote.
"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from recall_md.api import lookup
from recall_md.context.start import Opening
from recall_md.errors import RecallError
from recall_md.history import browse, receipts
from recall_md.mcp import replies
from recall_md.memory import backup
from recall_md.memory import correct as correction
from recall_md.memory import gate as gatekeeper
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import GATES
from recall_md.retrieval import find
from recall_md.retrieval.hit import TIERS, Scope
from recall_md.store import live, usage
from recall_md.store.files import Json
from recall_md.store.project import Project, locate
from recall_md.text import dates

Tier = Literal["working", "register", "daily", "archive", "history"]
Limit = Annotated[int, Field(ge=1, le=50, description="At most this many.")]
Since = Annotated[str, Field(description='From this time: 2026-03-02, "monday", "3 days ago".')]
Until = Annotated[str, Field(description="Up to the end of this time.")]
Claim = Annotated[str, Field(description="One claim that stands alone.")]


class Tools:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.writer = gatekeeper.Writer(agent=True, session=live.current_session())

    def context(self) -> str:
        """Get the user's working memory and a briefing on recent work in this project.

        Call it once at the start of a conversation, unless a hook has already given you both.
        """
        opening = Opening(Catalog.open(self._project("context")), self.writer.session)
        parts = filter(None, [*opening.pages.texts, opening.briefing.text])
        return "\n\n".join(parts) or "Nothing is pinned yet. `search` covers the rest of memory."

    def search(
        self,
        query: Annotated[str, Field(description="A plain question, or some words.")],
        exact: Annotated[bool, Field(description="Match the text itself, as grep does.")] = False,
        tiers: Annotated[list[Tier] | None, Field(description="Only these.")] = None,
        since: Since = "",
        until: Until = "",
        limit: Limit = 10,
    ) -> Json:
        """Search this project's memory and past conversations, the best hit first.

        Use it when the user refers to earlier work, and before you say that you do not know.
        A hit that has `corrected_by` is wrong. One that is `unreviewed` or `stale` is a lead to
        check. `show` opens a hit in full.
        """
        scope = self._scope("search", since, until)._replace(tiers=tuple(tiers or TIERS))
        results = (find.matching if exact else find.ranked)(query, scope, limit)
        return results.as_json() | {"hits": [replies.hit(hit.as_json()) for hit in results.hits]}

    def show(
        self,
        id: Annotated[str, Field(description="Of an entry, message or session, or its start.")],
        around: Annotated[int, Field(ge=0, le=10, description="Messages on each side.")] = 2,
        offset: Annotated[int, Field(ge=0, description="The `next_offset` of a reply.")] = 0,
    ) -> Json:
        """Open an entry with its evidence and corrections, a message with its neighbours, or a
        session's conversation. A long one comes in pages: pass `next_offset` as `offset`.
        """
        return replies.shown(lookup.show([self._project("show")], id, around), offset)

    def sessions(
        self,
        query: Annotated[str, Field(description="Rank by these words, not by time.")] = "",
        since: Since = "",
        until: Until = "",
        file_pattern: Annotated[
            str,
            Field(description="Only those that touched such a file: part of a path, or a glob."),
        ] = "",
        limit: Limit = 5,
    ) -> Json:
        """List past coding sessions in this project, each with its goal and outcome.

        Use it for "where did we leave off?" and "when did we work on this?".
        """
        scope = self._scope("sessions", since, until)
        found, more = browse.sessions(scope, query, file_pattern=file_pattern, limit=limit)
        corrections = Corrections(Catalog.open(scope.projects[0]))
        described = [replies.session(lookup.described(about, corrections)) for about in found]
        return {"sessions": described, "more": more}

    def write(
        self,
        text: Claim,
        gate: Annotated[
            str, Field(description="The check it passes.", json_schema_extra={"enum": [*GATES]})
        ],
        why: Annotated[str, Field(description="The reason. A decision needs one.")] = "",
        quote: Annotated[str, Field(description="The user's own words, exactly as typed.")] = "",
        due: Annotated[str, Field(description='For a commitment: 2026-03-02, "friday".')] = "",
        expires: Annotated[str, Field(description="The last day on which it holds.")] = "",
        confidence: Annotated[str, Field(description="high, medium or low.")] = "",
    ) -> Json:
        """Add a note to today's log, for the user to review. It must pass one of these checks:

        {checks}

        Never write a secret. If the note contradicts one of the `related` entries in the reply,
        call `correct`.
        """
        project, session = self._project("write"), self.writer.session
        # We hear no prompts of a client without hooks, so its quotes are unproven, not false.
        heard = quote and (
            receipts.in_session(project, session) or receipts.find(project, session, quote)
        )
        written = gatekeeper.write(
            project,
            self.writer,
            text,
            gate,
            why=why,
            quote=quote if heard else "",
            due=due,
            expires=expires,
            confidence=confidence,
        )
        _back_up(project)
        return written.as_json() | {"related": [replies.entry(e) for e in written.related]}

    def correct(
        self,
        text: Claim,
        replaces: Annotated[list[str] | None, Field(description="Ids of what is wrong.")] = None,
        was: Annotated[list[str] | None, Field(description="The wrong wording.")] = None,
        quote: Annotated[str, Field(description="A whole clause the user just typed.")] = "",
        why: Annotated[str, Field(description="Why it changed.")] = "",
    ) -> Json:
        """Replace a claim that the user has corrected. Find the old one with `search` first.

        It is `applied` at once only if `quote` can be verified against the user's last three
        messages. Otherwise it waits for their review, and you must tell them so.
        """
        project, writer = self._project("correct"), self.writer
        change = (project, writer, text, replaces or [], was or [])
        if project.settings.capture and receipts.find_clause(project, writer.session, quote):
            reply = {"applied": True} | correction.correct(*change, quote=quote, why=why).as_json()
        else:
            reply = replies.proposed(correction.propose(*change, why=why))
        _back_up(project)
        return reply

    def _project(self, tool: str) -> Project:
        """Found anew for each call, as `recall init` or a setting may have changed it."""
        project = locate(self.folder)
        usage.record(project, f"mcp {tool}")
        return project

    def _scope(self, tool: str, since: str, until: str) -> Scope:
        return Scope(
            [self._project(tool)], period=dates.between(since or None, until or None, None)
        )


def _back_up(project: Project) -> None:
    with suppress(OSError, RecallError):
        backup.save(project)
