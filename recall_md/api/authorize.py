"""Who may do what. Every door asks here: the hook before a tool call, MCP, HTTP and Python.

This prevents accidents. It is no security boundary: whoever has a shell can write the files.
"""

from __future__ import annotations

from enum import Enum, StrEnum, auto

from recall_md.model.actor import Actor, Party
from recall_md.model.hook import Verdict
from recall_md.store.live import SlashCommand
from recall_md.typed import NamedTuple


class Action(StrEnum):
    """A command's name is its action."""

    ARCHIVE = auto()
    CONTEXT = auto()
    CORRECT = auto()
    DISMISS = auto()
    DONE = auto()
    EDIT = auto()
    EXPORT = auto()
    FORGET = auto()
    HANDOFF = auto()
    HISTORY = auto()
    IMPORT = auto()
    INIT = auto()
    INSTALL = auto()
    LEARN = auto()
    LINK = auto()
    LIST = auto()
    LOG = auto()
    MAINTAIN = auto()
    PIN = auto()
    PROMOTE = auto()
    PUBLISH = auto()
    PURGE = auto()
    REINDEX = auto()
    REPLAY = auto()
    RESTORE = auto()
    REVIEW = auto()
    SEARCH = auto()
    SESSIONS = auto()
    SHOW = auto()
    STATS = auto()
    STATUS = auto()
    SYNC = auto()
    UNDO = auto()
    UNINSTALL = auto()
    VERIFY = auto()
    WRITE = auto()

    HELP = "--help"
    EDIT_BY_HAND = "an edit of a memory file"
    OTHER = "any other command"

    @classmethod
    def of_command(cls, name: str) -> Action:
        return cls(name) if name in list(cls) else cls.OTHER


class Rule(Enum):
    READING = auto()  # anyone may
    READING_IN_BULK = auto()  # anyone may, but we do not wave it past the host's own question
    NOTING = auto()  # an agent may: it adds to the log, which the person reviews
    ON_A_QUOTE = auto()  # an agent may, if the person's own words vouch for it
    THE_PERSONS = auto()


# What is not listed is the person's.
RULES = {
    Action.HELP: Rule.READING,
    Action.CONTEXT: Rule.READING,
    Action.HISTORY: Rule.READING,
    Action.LIST: Rule.READING,
    Action.MAINTAIN: Rule.READING,
    Action.REPLAY: Rule.READING,
    Action.REVIEW: Rule.READING,
    Action.SEARCH: Rule.READING,
    Action.SESSIONS: Rule.READING,
    Action.SHOW: Rule.READING,
    Action.STATS: Rule.READING,
    Action.STATUS: Rule.READING,
    Action.EXPORT: Rule.READING_IN_BULK,
    Action.WRITE: Rule.NOTING,
    Action.LEARN: Rule.NOTING,
    Action.LOG: Rule.NOTING,
    Action.HANDOFF: Rule.NOTING,
    Action.DONE: Rule.NOTING,
    Action.CORRECT: Rule.ON_A_QUOTE,
}

# What the person allows by typing a slash command. The model cannot invoke these itself.
LIFTED_BY = {
    "recall-init": {Action.INIT, Action.IMPORT, Action.LINK},
    "recall-promote": {Action.PROMOTE, Action.DISMISS, Action.PIN},
    "recall-learn": {Action.IMPORT},
    "recall-correct": {Action.CORRECT},
    "recall-forget": {Action.FORGET, Action.ARCHIVE, Action.RESTORE},
    "recall-search": {Action.SEARCH, Action.SHOW},
    "recall-maintain": {
        Action.MAINTAIN,
        Action.VERIFY,
        Action.ARCHIVE,
        Action.PIN,
        Action.DISMISS,
        Action.RESTORE,
        Action.CORRECT,
    },
}
# What they allow besides by answering the question in which it ends.
LIFTED_BY_A_REPLY = {"recall-learn": LIFTED_BY["recall-promote"]}


class Request(NamedTuple):
    action: Action
    everywhere: bool = False  # in other projects too
    writes: bool = False  # though its action only reads, as with `maintain --apply`
    vouched: bool = False  # by a quote


def authorize(actor: Actor, request: Request, typed: SlashCommand | None = None) -> Verdict | None:
    """None leaves it to the host. `typed` is what the person has just typed, if anything."""
    rule = RULES.get(request.action, Rule.THE_PERSONS)
    only_reads = rule in (Rule.READING, Rule.READING_IN_BULK) and not request.writes
    if actor.party is Party.VISITOR:
        return Verdict.ALLOW if only_reads else Verdict.DENY
    if actor.is_person or actor.cleared or (typed and _is_lifted(request, typed)):
        return Verdict.ALLOW

    if request.everywhere or request.writes or rule is Rule.THE_PERSONS:
        return Verdict.ASK
    if rule is Rule.ON_A_QUOTE and not request.vouched:
        return Verdict.ASK
    return None if rule is Rule.READING_IN_BULK else Verdict.ALLOW


def _is_lifted(request: Request, typed: SlashCommand) -> bool:
    if request.action is Action.IMPORT and request.everywhere:
        return False  # setting one project up is no consent to reading all
    if typed.replies and request.action in LIFTED_BY_A_REPLY.get(typed.name, ()):
        return True
    return request.action in LIFTED_BY.get(typed.name, ())
