"""A step: something in a session that a rule may care about, as a host's transcript tells it."""

import re
from enum import Enum, auto

from recall_md.model.hook import ToolCall
from recall_md.model.message import COMMIT_MADE, Outcome
from recall_md.typed import NamedTuple


class StepKind(Enum):
    PROMPT = auto()  # whatever begins a turn
    CALL = auto()
    DELEGATION = auto()  # a subagent is started
    FINISH = auto()  # the agent ends its turn
    INTERRUPTION = auto()  # the person does


class Step(NamedTuple):
    kind: StepKind
    id: str  # the same in a fork's copy
    time: float
    agent: str = ""  # the subagent's id, if it is one's

    # Of a call.
    call: ToolCall = ToolCall()
    cwd: str = ""
    branch: str = ""  # the one that was checked out there, if the host says
    worktree: str = ""  # the root of one that the host has made, if it worked there
    outcome: Outcome | None = None  # until it has had its result
    ended: float = 0.0  # of one that ran in the background
    committed: bool = False  # whether git announced a commit, even if the line then failed
    from_history: bool = False  # and so with less than its transcript had


def announces_a_commit(output: str) -> bool:
    return bool(re.search(COMMIT_MADE, output))
