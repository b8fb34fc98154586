"""What the model is told when a command fails as one did before."""

from __future__ import annotations

from recall_md.context import past
from recall_md.context.ledger import Reason, Retold
from recall_md.context.past import Told
from recall_md.index.history import HistoryIndex
from recall_md.model.message import MessageKind, Outcome
from recall_md.retrieval.past import retired, sequel
from recall_md.retrieval.past.failures import Failure, Occurrence
from recall_md.retrieval.past.sequel import Ran, Sequel
from recall_md.retrieval.past.talk import Line
from recall_md.retrieval.shelf import Shelf
from recall_md.text import prose, words
from recall_md.text.prose import ERASED

_TITLE = (
    "From history (recall-md): this has failed the same way before. What followed is a lead, "
    "and may not have been the fix. `recall show ID` has the rest."
)
_LOOKED_AT = 5  # occurrences
# With the title, these come to less than the budget of a prompt.
_COMMAND = 100
_FILE = 40
_SAID = 190
_MOST_FILES = 2


def compose(now: Failure, earlier: list[Occurrence], index: HistoryIndex, shelf: Shelf) -> Told:
    """The latest time after which the command passed, or else the latest."""
    sequels = []
    for occurrence in earlier[:_LOOKED_AT]:
        if ERASED not in occurrence.line and (found := sequel.of(occurrence, index)):
            sequels.append((occurrence, found))
    if not sequels:
        return Told()
    failed, after = max(sequels, key=lambda each: (each[1].passed, each[0].time))
    if retired.any_among(after.lines, shelf):
        return Told()

    start = f"- {past.dated(failed.time)}. `{prose.clip(failed.line, _COMMAND)}` failed."
    text = " ".join([start, *_steps(now, after), f"^{failed.id}"])
    retold = Retold(failed.id, failed.id, Reason.FAILED_BEFORE)
    return Told(f"{_TITLE}\n{text}", (retold,))


def _steps(now: Failure, after: Sequel) -> list[str]:
    """The first and the last of each kind, in the order in which they came."""
    steps = {}
    wanted = words.tokens(prose.clip(now.error, 300))
    for line in _worth_quoting(after.said):
        steps[line.row] = past.quoted(line, wanted, _SAID, attended=after.attended)
    for ran in [*after.commands[:2], *after.commands[-1:] * after.passed]:
        steps[ran.line.row] = _command(ran)
    if after.edited:
        names = dict.fromkeys(_file_name(line.text) for line in after.edited)
        steps[after.edited[0].row] = f"Edited {', '.join(list(names)[:_MOST_FILES])}."
    return [steps[row] for row in sorted(steps)]


def _worth_quoting(said: list[Line]) -> list[Line]:
    """The person's words if there are any, or else the agent's first; and the last of all."""
    persons = [line for line in said if line.kind == MessageKind.USER]
    return [*(persons or said)[:1], *said[-1:]]


def _command(ran: Ran) -> str:
    outcome = "passed" if ran.outcome == Outcome.OK else ran.outcome
    return f"Ran `{prose.clip(ran.line.text, _COMMAND)}` ({outcome})."


def _file_name(path: str) -> str:
    return prose.clip(path.replace("\\", "/").rpartition("/")[2], _FILE)
