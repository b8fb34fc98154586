"""Which of an agent's `recall` calls need no prompt, and which are the person's to approve.

This prevents accidents. It is no security boundary: whoever has a shell can write the files.
"""

from __future__ import annotations

from contextlib import suppress

from recall_md.errors import RecallError
from recall_md.hooks.call import Call
from recall_md.text import prose, shell

_HARMLESS = {"write", "log", "handoff", "done", "review", "context", "status", "stats", "maintain"}
_HARMLESS |= {"search", "show", "history", "sessions"}
# What each slash command may run without a question. They cannot be invoked by the model.
_LIFTED = {
    "recall-init": {"init", "import", "link"},
    "recall-promote": {"promote", "dismiss", "pin"},
    "recall-correct": {"correct"},
    "recall-forget": {"forget", "archive", "restore"},
    "recall-maintain": {"maintain", "verify", "archive", "pin", "dismiss", "restore", "correct"},
    "recall-search": {"search", "show"},
}
_OUR_NAMES = ("recall", "recall_md", "recall-md")
_WIDENING = ("--global", "--apply", "--output")


def decide(call: Call, command: str) -> tuple[str, str] | None:
    """`allow` or `ask`, with the reason; None where we have no opinion."""
    line = shell.parse(command)
    plain = line.plain and line.commands[0][0] == "recall"
    calls = [words[1:] for words in shell.invocations(command) if words[0] in _OUR_NAMES]
    if any(argument.startswith("--quote") for arguments in calls for argument in arguments):
        call.capture()  # the command itself may run in a sandbox, where it cannot
    doubtful = [
        arguments for arguments in calls if not _needs_no_approval(call, arguments, line.stdin)
    ]
    if doubtful:
        return "ask", "\n".join(
            _question(call, arguments, line.stdin) for arguments in doubtful[:5]
        )
    if plain and calls[0][:1] != ["export"]:
        return "allow", "recall: this call needs no approval"
    return None


def _needs_no_approval(call: Call, arguments: list[str], stdin: str) -> bool:
    if arguments in ([], ["--version"], ["--help"]) or arguments[1:] == ["--help"]:
        return True
    name = arguments[0]
    typed = {} if call.get("agent_id") else call.record.get("typed", {})
    if name in _LIFTED.get(typed.get("name", ""), ()) and not (
        name == "import" and "--global" in arguments
    ):
        return True
    if any(argument.partition("=")[0] in _WIDENING for argument in arguments):
        return False
    if name == "correct":
        return call.project.settings.capture and _is_vouched_for(call, arguments, stdin)
    return name in _HARMLESS or name == "export"


def _is_vouched_for(call: Call, arguments: list[str], stdin: str) -> bool:
    """Whether a correction quotes the person, from a message on its subject: "thanks" is none."""
    from recall_md.history import receipts
    from recall_md.text import words

    quotes = _values(arguments, "--quote")
    if len(quotes) != 1 or not (
        typed := receipts.find_clause(call.project, call.session, quotes[0])
    ):
        return False
    said = [word for word in [*arguments[1:], stdin] if not word.startswith("--")]
    if quotes[0] in said:
        said.remove(quotes[0])
    return bool(words.subjects(typed.text) & words.subjects(" ".join(said)))


def _values(arguments: list[str], option: str) -> list[str]:
    """The values of one option. Every option of `correct` but the two flags takes a value."""
    found, rest = [], iter(arguments)
    for argument in rest:
        name, equals, value = argument.partition("=")
        if argument == "--":
            break
        if name.startswith("--") and name not in ("--json", "--typed"):
            value = value if equals else next(rest, "")
            if name == option:
                found.append(value)
    return found


def _question(call: Call, arguments: list[str], stdin: str) -> str:
    """The call, with the text of each entry that it names: nobody can approve a bare id."""
    lines = [prose.clip("recall " + " ".join(arguments), 400)]
    if stdin:
        lines.append(f"  text: {prose.clip(stdin, 400)}")
    for word in arguments[1:21]:
        with suppress(RecallError):
            if (id := word.rpartition("=")[2].lstrip("^")).replace("-", "").isalnum() and id[
                0
            ] != "-":
                entry = call.catalog.get(id)
                lines.append(f"  {entry.id}: {prose.clip(entry.full, 300)}")
    reach = "reads other projects" if "--global" in arguments else "is yours to approve"
    return f"This {reach}: " + "\n".join(lines)
