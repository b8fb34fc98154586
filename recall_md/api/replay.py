"""`replay`: how triggers would have behaved in the sessions that history has."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from recall_md.api import repeats
from recall_md.api.workspace import Workspace
from recall_md.context.rules.act import Match
from recall_md.context.rules.checkouts import name_below
from recall_md.context.rules.replay import Moment, Rerun
from recall_md.errors import RecallError
from recall_md.history import steps, stored_steps, transcript
from recall_md.history.reader import clean, command_line
from recall_md.hosts import registry
from recall_md.index.history import SessionFile
from recall_md.memory.review import Review
from recall_md.memory.triggers import Settings
from recall_md.model.entry import Entry
from recall_md.model.message import Message, MessageKind
from recall_md.model.tally import Tally
from recall_md.model.trigger import Trigger, either
from recall_md.store import files, historyfile, replays
from recall_md.store.project import Project
from recall_md.text import ids, prose
from recall_md.typed import NamedTuple

_EXAMPLES = 3
_LONGEST_EXAMPLE = 160


class Verdict(StrEnum):
    """On one trigger in one session."""

    FIRED = "fired"
    QUIET = "quiet"
    UNKNOWN = "unknown"
    QUIET_BUT_FOR_SUBAGENTS = "quiet-but-for-subagents"  # whose transcripts are gone


class Example(NamedTuple):
    session: str
    time: float
    text: str  # the command, or the file that was changed
    message: str = ""  # its id in history, which has nothing of subagents


class Replayed(NamedTuple):
    entry: Entry | None  # None for a trigger that is only proposed
    trigger: Trigger
    tally: Tally
    said_again: int | None  # in how many sessions, since the entry was written
    examples: list[Example]  # of the latest sessions


def run(space: Workspace, named: Sequence[str], settings: Settings) -> list[Replayed]:
    entries = _entries(space, named, settings)
    triggers = [settings.applied_to(entry.trigger if entry else Trigger()) for entry in entries]
    verdicts: list[list[Verdict]] = [[] for _ in triggers]
    examples: list[list[Example]] = [[] for _ in triggers]
    for session in space.shelf.history().sessions() if triggers else ():
        rerun = _rerun(space.project, session)
        for number, trigger in enumerate(triggers):
            verdict, moment = _judged(rerun, trigger)
            verdicts[number].append(verdict)
            if moment and len(examples[number]) < _EXAMPLES:
                examples[number].append(_example(session, moment))

    found = []
    for number, entry in enumerate(entries):
        again = repeats.sessions(space.shelf, entry) if entry else None
        tally = _tally(verdicts[number])
        found.append(Replayed(entry, triggers[number], tally, again, examples[number]))
    return found


def with_tallies(space: Workspace, review: Review) -> Review:
    """Each note that proposes a trigger gets the figures for it."""
    triggers = list({each.note.trigger for each in review.candidates if each.note.has_triggers})
    found = dict(zip(triggers, _tallies(space, triggers), strict=True))
    candidates = [each._replace(tally=found.get(each.note.trigger)) for each in review.candidates]
    return review._replace(candidates=candidates)


def _tallies(space: Workspace, triggers: list[Trigger]) -> list[Tally]:
    """Review asks the same again and again, so this goes only through what is new."""
    project = space.project
    kept = [replays.load(project, trigger) for trigger in triggers]
    fresh: list[replays.Verdicts] = [{} for _ in triggers]
    for session in space.shelf.history().sessions() if triggers else ():
        stamp = ids.derive(
            session.id, files.stamp(session.path), files.stamp(_source(session)), length=12
        )
        rerun = None
        for trigger, old, new in zip(triggers, kept, fresh, strict=True):
            verdict = old.get(stamp)
            if verdict not in list(Verdict):
                rerun = rerun or _rerun(project, session)
                verdict, _ = _judged(rerun, trigger)
            new[stamp] = str(verdict)
    for trigger, old, new in zip(triggers, kept, fresh, strict=True):
        if new != old:
            replays.save(project, trigger, new)
    return [_tally(list(map(Verdict, new.values()))) for new in fresh]


def _entries(space: Workspace, named: Sequence[str], settings: Settings) -> list[Entry | None]:
    if named:
        return list(space.catalog.get_each(named))
    if settings.given:
        return [None]
    return [entry for entry in space.catalog.with_triggers() if entry.current]


def _source(session: SessionFile) -> Path:
    """Its transcript, which the host may since have compressed."""
    path = Path(session.header.transcript)
    return path if path.exists() else Path(f"{path}{transcript.COMPRESSED}")


def _rerun(project: Project, session: SessionFile) -> Rerun:
    header, found = session.header, []
    if _source(session).is_file():
        with suppress(OSError, RecallError):
            found = steps.in_order(registry.named(header.host).steps(), _source(session))
    if not found:
        found = stored_steps.of(header, historyfile.messages(session.path))
    return Rerun(project, found, header.cwd, since=session.started if header.forked else 0)


def _judged(rerun: Rerun, trigger: Trigger) -> tuple[Verdict, Moment | None]:
    """With the first moment at which it fired."""
    verdict = Verdict.QUIET
    if rerun.lacks_subagents and trigger.names_a_call:
        verdict = Verdict.QUIET_BUT_FOR_SUBAGENTS
    for moment in rerun.moments(trigger):
        if moment.firing.match is Match.YES:
            return Verdict.FIRED, moment
        verdict = Verdict.UNKNOWN
    return verdict, None


def _tally(verdicts: list[Verdict]) -> Tally:
    return Tally(
        sessions=len(verdicts),
        seen_firing=verdicts.count(Verdict.FIRED),
        unknown=verdicts.count(Verdict.UNKNOWN),
        without_subagents=verdicts.count(Verdict.QUIET_BUT_FOR_SUBAGENTS),
    )


def _example(session: SessionFile, moment: Moment) -> Example:
    """Only what history has is quoted. The transcript still holds whatever was purged."""
    firing, deed = moment.firing, moment.firing.deed
    assert deed and deed.act.step
    step = deed.act.step
    subject = step.call.command or deed.file or "".join(step.call.read)
    stored = None if step.agent else _in_history(session, subject, step.time)
    if not stored:
        what = f"ran {either((firing.command,))}" if firing.command else "touched such a file"
        return Example(session.id, step.time, f"({'a subagent' if step.agent else 'it'} {what})")
    text = command_line(stored)
    if not step.call.command:
        text = name_below(firing.root, text) or text
    elif deed.command:
        text = _from_the_words_on(text, deed.command.words)
    return Example(session.id, step.time, prose.clip(text, _LONGEST_EXAMPLE), stored.id)


def _from_the_words_on(line: str, words: list[str]) -> str:
    """In a long line, the command that matters may be far in."""
    for count in (4, 3, 2):
        if (start := line.find(" ".join(words[:count]))) >= 0:
            return line[start:]
    return line


def _in_history(session: SessionFile, text: str, time: float) -> Message | None:
    """The message for a command line or a file that is nearest in time."""
    kinds, wanted = (MessageKind.COMMAND, MessageKind.EDIT, MessageKind.READ), clean(text)
    messages = historyfile.messages(session.path)
    same = [each for each in messages if each.kind in kinds and command_line(each) == wanted]
    return min(same, key=lambda message: abs(message.time - time), default=None)
