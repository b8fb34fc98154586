"""The tools. Their docstrings and field descriptions are what the model reads.

The caller is always an agent, sees one project, and has no way to promote.
"""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from recall_md.api import actors
from recall_md.api.recall import Recall
from recall_md.mcp import replies
from recall_md.model.actor import Actor
from recall_md.model.entry import Gate
from recall_md.wire import Json, history, hits, learning, memory

Tier = Literal["working", "register", "daily", "archive", "history", "instructions"]
Limit = Annotated[int, Field(ge=1, le=50, description="At most this many.")]
Since = Annotated[str, Field(description='From this time: 2026-03-02, "monday", "3 days ago".')]
Until = Annotated[str, Field(description="Up to the end of this time.")]
Claim = Annotated[str, Field(description="One claim that stands alone.")]
Texts = list[str] | str

_ROOM_TO_LEARN = 12_000  # characters; as JSON a batch is about twice that


class Tools:
    def __init__(self, folder: Path) -> None:
        self._remarks: list[str] = []
        agent = Actor.agent(actors.calling_session())
        self.recall = Recall(folder, agent, on_remark=self._remarks.append)

    def context(self) -> str:
        """Get the user's working memory and a briefing on recent work in this project.

        Call it once at the start of a conversation, unless a hook has already given you both.
        """
        found = self._for("context").context()
        parts = filter(None, [*found.pages, found.briefing])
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
        """Search this project's memory, instructions and past conversations, the best hit first.

        Use it when the user refers to earlier work, and before you say that you do not know.
        A hit that has `corrected_by` is wrong, and one that is `undone` was taken back. One that is
        `unreviewed` or `stale` is a lead to check. Only `prompt`, and a `text` whose `author` is
        `person`, are the user's words. `show` opens a hit in full.
        """
        found = self._for("search").search(
            query, exact=exact, tiers=tiers or (), since=since, until=until, limit=limit
        )
        listed = [replies.hit(hits.hit(hit)) for hit in found.to_read()]
        return {"hits": listed} | hits.remarks(found)

    def show(
        self,
        id: Annotated[str, Field(description="Of an entry, message or session, or its start.")],
        around: Annotated[int, Field(ge=0, le=10, description="Messages on each side.")] = 2,
        offset: Annotated[int, Field(ge=0, description="The `next_offset` of a reply.")] = 0,
    ) -> Json:
        """Open an entry with its evidence and corrections, a message with its neighbours, or a
        session's conversation. A long one comes in pages: pass `next_offset` as `offset`.
        """
        return replies.shown(history.shown(self._for("show").show(id, around=around)), offset)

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
        found = self._for("sessions").sessions(
            query, since=since, until=until, file_pattern=file_pattern, limit=limit
        )
        listed = [replies.session(history.session(session)) for session in found]
        return {"sessions": listed, "more": found.more}

    def write(
        self,
        text: Claim,
        gate: Annotated[
            str, Field(description="The check it passes.", json_schema_extra={"enum": [*Gate]})
        ],
        why: Annotated[str, Field(description="The reason. A decision needs one.")] = "",
        quote: Annotated[str, Field(description="The user's own words, exactly as typed.")] = "",
        due: Annotated[str, Field(description='For a commitment: 2026-03-02, "friday".')] = "",
        expires: Annotated[str, Field(description="The last day on which it holds.")] = "",
        confidence: Annotated[str, Field(description="high, medium or low.")] = "",
        said: Annotated[
            Texts,
            Field(description='Ids of messages in which the user said it; with hooks, "last".'),
        ] = "",
        cues: Annotated[
            Texts, Field(description="Three to six other words to find it by; never shown.")
        ] = "",
        commands: Annotated[Texts, Field(description="Propose showing it when these run.")] = "",
        paths: Annotated[Texts, Field(description="The same for files with these globs.")] = "",
        branches: Annotated[Texts, Field(description="Only on such a branch.")] = "",
        contains: Annotated[
            Texts, Field(description="Only if the command, or what an edit adds, has this text.")
        ] = "",
        at: Annotated[
            str, Field(description='"finish": at the end of such a turn, not before the call.')
        ] = "",
        unless_ran: Annotated[
            Texts, Field(description="Unless this command has succeeded since the last edit.")
        ] = "",
        unless_edited: Annotated[Texts, Field(description="Unless such a file was edited.")] = "",
        guard: Annotated[bool, Field(description="Propose stopping such a call.")] = False,
    ) -> Json:
        """Add a note to today's log, for the user to review. It must pass one of these checks:

        {checks}

        Never write a secret. If the note contradicts one of the `related` entries in the reply,
        call `correct`. If one of the `instructions` says it already, or disagrees, tell the user.
        """
        recall = self._for("write")
        written = recall.write(
            text,
            gate,
            why=why,
            quote=quote,
            due=due,
            expires=expires,
            confidence=confidence,
            said=said or (),
            cues=cues,
            commands=commands or (),
            paths=paths or (),
            branches=branches or (),
            contains=contains or (),
            at=at,
            unless_ran=unless_ran or (),
            unless_edited=unless_edited or (),
            guard=guard,
        )
        related = {"related": [replies.entry(each) for each in written.related]}
        return memory.written(written) | related | memory.warning(recall.warning)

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
        recall = self._for("correct")
        done = recall.correct(text, replaces or (), was=was or (), quote=quote, why=why)
        reply = memory.corrected(done) if done.applied else replies.proposed(done.entry)
        reply |= memory.warning(recall.warning_about([done.entry]))
        if self._remarks:
            reply["tell_the_user"] = " ".join(self._remarks)
            self._remarks.clear()
        return reply

    def learn(
        self,
        done: Annotated[str, Field(description="The `mark` of the batch that you have read.")] = "",
        all: Annotated[bool, Field(description="Start again, with all of history.")] = False,
    ) -> Json:
        """Get the next batch of what the user has said in past sessions, the newest first. Use it
        when they ask you to learn from their history.

        A rule is what they would want done, unasked, on any other task: what they state as lasting,
        or ask for again and again. Leave out tasks, pasted text and what they went back on.
        `failures` are leads only. `write` few rules, about fifteen in all, each with `cues` and
        with `said` for every message that says it; the same text again adds evidence. Then call
        this with `done`, until `mark` is empty. End by listing the rules for `recall review`.
        """
        return learning.batch(self._for("learn").learn(done=done, all=all, room=_ROOM_TO_LEARN))

    def _for(self, tool: str) -> Recall:
        self.recall.count_use(f"mcp {tool}")
        return self.recall
