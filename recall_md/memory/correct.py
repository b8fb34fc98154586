"""The correction protocol.

One line appended to the log is the whole change: from then on the old claims read as superseded,
and the line itself stands in for the new entry. The files that follow carry it to git. So a crash
leaves the old state or the new one, and the correction holds on branches that lack those files.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from recall_md.errors import RecallError
from recall_md.memory import duplicates, gate, old_claim, registers, sweep
from recall_md.memory.catalog import Catalog
from recall_md.memory.change import Change
from recall_md.memory.old_claim import OldClaim
from recall_md.memory.registers import Destination, Placing, Related
from recall_md.memory.sweep import Mention
from recall_md.model.entry import Audience, Entry, Form, Gate, Kind, Scope, Status
from recall_md.model.trigger import Trigger
from recall_md.store.project import Project
from recall_md.text import prose
from recall_md.typed import NamedTuple


class Corrected(NamedTuple):
    entry: Entry
    superseded: Sequence[Entry] = ()
    also_found: Sequence[Mention] = ()  # where the old wording was left as it is
    outdated: int = 0  # the passages of history and digests that are now labelled
    applied: bool = True  # if not, `entry` is a proposal that waits for the person
    mentioned: int = 0  # the other passages that have the old wording

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def old_claim(self) -> OldClaim:
        old_texts = [old.text for old in self.superseded if duplicates.stands_alone(old)]
        return OldClaim(self.entry.text, self.entry.was, old_texts)

    @property
    def unguarded(self) -> bool:
        """Whether it only reminds, where what it replaced stopped the call."""
        return self.entry.only_reminds and any(old.guard for old in self.superseded)


def draft(text: str, was: Sequence[str], why: str) -> Entry:
    """A correction that has passed the checks which need no look at memory."""
    return Entry(
        "",
        gate.checked(text, "correction"),
        was=tuple(gate.checked(old, "old wording") for old in was),
        why=gate.checked_if_any(why, "reason"),
        form=Form.NOTE,
    )


def correct(change: Change, new: Entry, replaces: Sequence[str], related: Related) -> Corrected:
    """Make a draft current, and retire what it replaces."""
    return _apply(change, new, change.catalog.get_each(replaces), Placing(), related)


def propose(change: Change, new: Entry, replaces: Sequence[str]) -> Corrected:
    """Log a correction that nobody has vouched for. It takes effect when a person promotes it."""
    gate.refuse_forgotten(change.catalog, new.text)
    named = tuple(old.id for old in change.catalog.get_each(replaces))
    return Corrected(change.note(new._replace(gate=Gate.FACT, replaces=named)), applied=False)


def accept(change: Change, proposal: Entry, placing: Placing, related: Related) -> None:
    """Carry out a proposed correction."""
    named = [old for old in change.catalog.by_ids(proposal.replaces) if old.active]
    new = Entry(
        proposal.id,
        proposal.text,
        why=proposal.why,
        source=proposal.source,
        was=proposal.was,
        pinned=proposal.pinned,
        cues=proposal.cues,
    ).with_trigger(proposal.trigger)
    _apply(change, new, named, placing, related)


def carried_over(note: Entry) -> Entry:
    """The start of an entry file for `note`. The quote and the session stay in the local log."""
    stands_alone = duplicates.stands_alone(note)
    return Entry(
        note.id,
        note.text if stands_alone else note.in_context(note.text),
        context=note.context if stands_alone and note.kind is Kind.CORRECTION else "",
        why=note.why,
        gate=note.gate,
        source=note.source,
        last_verified=date.today(),
        due=note.due,
        expires=note.expires,
        pinned=note.pinned,
        cues=note.cues,
        supersedes=note.supersedes,
        was=note.was,
        logged=note.logged,
    ).with_trigger(note.trigger)


def write_file(change: Change, note: Entry, where: Destination) -> None:
    """Write the entry for which a correction's line in the log stands in."""
    today = date.today()
    entry = carried_over(note)
    entry = entry._replace(created=today, confidence="high", evidence=f"corrected on {today}")
    if where.audience is Audience.SHARED:
        entry = entry._replace(was=wording_for_git(change.catalog, entry))
    change.create(where, entry)


def wording_for_git(catalog: Catalog, correction: Entry) -> tuple[str, ...]:
    """What of the old wording git already has. The rest stays in the log, where it still counts."""
    in_git = [old for old in catalog.by_ids(correction.supersedes) if _is_in_git(old)]
    kept = []
    for wording in correction.was:
        if any(old_claim.mentions(old.full, wording) for old in in_git):
            kept.append(wording)
    return tuple(kept)


def destination(catalog: Catalog, new: Entry, named: list[Entry], related: Related) -> Destination:
    """Where a correction would go, if nobody says otherwise."""
    swept = sweep.in_memory(catalog, OldClaim(new.text, new.was, [e.text for e in named]), named)
    return _destination(catalog.project, new, swept.retired, related)


def _apply(
    change: Change, new: Entry, named: list[Entry], placing: Placing, related: Related
) -> Corrected:
    catalog = change.catalog
    made = _already_made(catalog, new)
    if made and {old.id for old in named} <= set(made.supersedes) and set(new.was) <= set(made.was):
        return _write_files(change, made, catalog.by_ids(made.supersedes))  # as after a crash
    for old in named:
        _require_correctable(old, new.text)
    gate.refuse_forgotten(catalog, new.text)

    swept = sweep.in_memory(catalog, OldClaim(new.text, new.was, [e.text for e in named]), named)
    olds = [old for old in swept.retired if old.id != new.id]
    if named and not new.was:
        new = new._replace(was=_swapped(new.text, named[0].text))
    if made:  # it is being taken further, and there is to be one copy of it
        olds.append(made)
        new = new._replace(was=tuple(dict.fromkeys(made.was + new.was)), guard=made.guard)
    for old in olds:
        if old.has_a_file_here:
            change.require_editable(old)
    where = placing.instead_of(_destination(change.project, new, olds, related), change.project)
    note = _inheriting(new, olds, where)._replace(
        kind=Kind.CORRECTION,
        supersedes=_all_replaced(olds),
        register=where.register,
        audience=where.audience,
    )
    done = _write_files(change, change.note(note), olds)
    retired = [old for old in done.superseded if not made or old.id != made.id]
    return done._replace(superseded=retired, also_found=swept.mentions)


def _already_made(catalog: Catalog, new: Entry) -> Entry | None:
    """A correction in force that has the same text."""
    return next((made for made in catalog.saying(new.text) if made.active and made.logged), None)


def _require_correctable(old: Entry, text: str) -> None:
    if old.status is Status.SUPERSEDED:
        by = old.superseded_by[-1] if old.superseded_by else "its successor"
        raise RecallError(f"{old.id} was already corrected, by {by}. Correct that one instead.")
    if duplicates.claim(old.text) == duplicates.claim(text) and duplicates.stands_alone(old):
        raise RecallError(
            f"{old.id} already says that. To confirm it: recall verify {old.id}",
            plain="It says that already. Change the text, or verify it as it is.",
        )


def _swapped(text: str, old_text: str) -> tuple[str, ...]:
    """The old wording, for the record, where a correction plainly swaps one word."""
    word = old_claim.changed_word(text, old_text)
    return (word,) if word and old_claim.explains(word, text, old_text) else ()


def _all_replaced(olds: list[Entry]) -> tuple[str, ...]:
    """Their ids. Where a chain has a link that this branch lacks, a clone of it needs the rest."""
    found = [old.id for old in olds]
    for old in olds:
        if not old.has_a_file_here:
            found += old.supersedes
    return tuple(dict.fromkeys(found))


def _is_in_git(entry: Entry) -> bool:
    return entry.shared and not entry.is_note


def _destination(project: Project, new: Entry, olds: list[Entry], related: Related) -> Destination:
    """As visible as what it replaces, and private when it replaces no entry."""
    curated = [old for old in olds if not old.unreviewed]
    widest = max(curated, key=lambda old: (old.shared, old.scope is Scope.USER), default=None)
    if widest and widest.register:
        return Destination.of(widest, project)
    register = registers.suggest(olds[0] if olds else new, related)
    if widest:
        return Destination.of(widest, project)._replace(register=register)
    return Destination(register, Audience.PRIVATE)


def _inheriting(new: Entry, olds: list[Entry], where: Destination) -> Entry:
    """`new`, to be delivered as what it replaces was. It may reverse a guard, so it has none."""
    # What a private entry or a note says must not reach git by way of a shared entry.
    in_git = [old for old in olds if _is_in_git(old)]
    sources = in_git if in_git and where.audience is Audience.SHARED else olds
    gates = [old.gate for old in sources if old.gate and old.kind is Kind.CLAIM]
    dues = [old.due for old in sources if old.due]
    cues: list[str] = []
    for old in sources:
        cues += old.cues
    triggers = [old.trigger for old in sources if old.has_triggers]
    if triggers and not new.has_triggers:
        new = new.with_trigger(_joined(triggers)._replace(guard=new.guard))
    is_a_task = any(old.is_loop for old in sources)
    # A bullet with one word swapped means what it does under its lead-in. Other texts stand alone.
    contexts = [old.context for old in sources if not old.step and _swapped(new.text, old.text)]
    return new._replace(
        context=next(iter(contexts), ""),
        gate=Gate.COMMITMENT if is_a_task else next(iter(gates), Gate.EXPLICIT),
        due=dues[0] if dues else None,
        pinned=new.pinned or any(old.pinned for old in olds),
        cues=new.cues or tuple(dict.fromkeys(cues)),
    )


def _joined(triggers: list[Trigger]) -> Trigger:
    """The first, with the commands and paths of any other that has the same conditions."""
    commands: list[str] = []
    paths: list[str] = []
    conditions = [each._replace(commands=(), paths=(), guard=False) for each in triggers]
    for trigger, its_conditions in zip(triggers, conditions, strict=True):
        if its_conditions == conditions[0]:
            commands += trigger.commands
            paths += trigger.paths
    return conditions[0]._replace(
        commands=tuple(dict.fromkeys(commands)), paths=tuple(dict.fromkeys(paths))
    )


def _write_files(change: Change, new: Entry, olds: list[Entry]) -> Corrected:
    """Write to the registers what the log already says. Repeating this changes nothing."""
    where = Destination.of(new, change.project)
    if new.is_note:
        write_file(change, new, where)
    for old in olds:
        if not old.has_a_file_here:
            continue
        # The reason for a private correction stays out of a shared file.
        why = "" if old.shared and where.audience is not Audience.SHARED else new.why
        change.set_fields(
            old,
            status=Status.SUPERSEDED,
            superseded_by=(new.id,),
            retired=old.retired or date.today(),
            reason=old.reason or prose.clip(why or "corrected", 200),
        )
    [now] = change.reread([new])
    retired = {old.id: old for old in change.catalog.by_ids(old.id for old in olds)}
    return Corrected(now, [retired.get(old.id, old) for old in olds])
