"""A host's call of a hook, and our answer, in terms that hold for every host."""

from enum import StrEnum

from recall_md.typed import NamedTuple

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
    SUBAGENT_END = "SubagentStop"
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


class Rewrite(NamedTuple):
    """Text that a call puts in the place of other text."""

    path: str
    new: str
    old: str | None = None  # None if it replaces all that is there, and the call does not say what
    cell: str = ""  # of a notebook: the only part that is replaced

    @classmethod
    def of_a_diff(cls, path: str, lines: list[str]) -> "Rewrite":
        new = [line[1:] for line in lines if not line.startswith("-")]
        old = [line[1:] for line in lines if not line.startswith("+")]
        return cls(path, "\n".join(new), "\n".join(old))


class ToolCall(NamedTuple):
    tool: str = ""
    command: str = ""  # of a shell
    edited: tuple[str, ...] = ()
    read: tuple[str, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()  # a stored history has none

    @property
    def is_powershell(self) -> bool:
        return self.tool == "PowerShell"

    @property
    def new_text(self) -> str:
        return "\n".join(rewrite.new for rewrite in self.rewrites)


class HookCall(NamedTuple):
    event: Event
    session: str
    cwd: str
    launched_in: str = ""
    transcript: str = ""
    subagent: str = ""  # its id, if the call comes from one
    subagent_kind: str = ""
    subagent_transcript: str = ""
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
    unrecorded_call: str = ""  # its id, if the transcript may not have got that far yet
    error: str = ""  # of a command that has failed; empty if it was interrupted
    last_answer: str = ""
    was_sent_back: bool = False  # whether a hook has already prolonged the turn that ends
    in_background: str = ""  # what the host says of the tasks that still run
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
