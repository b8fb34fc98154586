"""A host's call of a hook, and our answer, in terms that hold for every host."""

from enum import StrEnum
from typing import NamedTuple

# How our reasons for holding up a tool call begin. A host's transcript gives the reason as the
# call's output, and its reader knows by these that the call never ran.
STOPPED_BY_MEMORY = "Stopped by memory"
YOURS_TO_APPROVE = "This is yours to approve"


class Event(StrEnum):
    SESSION_START = "SessionStart"
    SUBAGENT_START = "SubagentStart"
    PROMPT = "UserPromptSubmit"
    SLASH_COMMAND = "UserPromptExpansion"
    BEFORE_TOOL = "PreToolUse"
    TOOL_FAILED = "PostToolUseFailure"
    TURN_END = "Stop"
    BEFORE_COMPACTION = "PreCompact"
    AFTER_COMPACTION = "PostCompact"
    SESSION_END = "SessionEnd"


class Start(StrEnum):
    """Why a context begins."""

    STARTUP = "startup"
    RESUME = "resume"
    CLEAR = "clear"
    COMPACT = "compact"
    FORK = "fork"


class Verdict(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"


class ToolCall(NamedTuple):
    tool: str = ""
    command: str = ""  # of a shell
    edited: tuple[str, ...] = ()
    read: tuple[str, ...] = ()
    new_text: str = ""


class HookCall(NamedTuple):
    event: Event
    session: str
    cwd: str
    launched_in: str = ""
    transcript: str = ""
    subagent: str = ""  # its id, if the call comes from one
    attended: bool = True
    process: str = ""  # the id of the host's process
    installation: str = ""  # what tells this copy of recall from another that is wired in too

    start: Start | None = None
    forked_from: str = ""  # empty if the host does not say
    idle_seconds: float = 0.0  # since the session that this one carries on last answered

    prompt: str = ""  # or what follows a slash command
    prompt_id: str = ""
    typed_by_person: bool = True
    slash_command: str = ""  # one of ours, without its slash

    tool: ToolCall = ToolCall()
    error: str = ""  # of a command that has failed; empty if it was interrupted
    last_answer: str = ""
    compacted_by_hand: bool = False


class Answer:
    """It is filled in step by step, so that a step that fails does not cost the others."""

    def __init__(self) -> None:
        self.context: list[str] = []  # for the model
        self.notices: list[str] = []  # for the person
        self.for_summariser = ""
        self.verdict: Verdict | None = None  # on a tool call; None leaves it to the host
        self.reason = ""

    def decide(self, verdict: Verdict, reason: str) -> None:
        self.verdict = verdict
        self.reason = reason
