"""An agent's shell line or edit as requests to `authorize`, and the question for the person."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from recall_md.api.authorize import Action, Request, authorize
from recall_md.api.session.running import Running
from recall_md.context.rules.act import Act
from recall_md.errors import RecallError
from recall_md.model.actor import Actor
from recall_md.model.hook import YOURS_TO_APPROVE, Verdict
from recall_md.text import prose
from recall_md.typed import NamedTuple

_OUR_NAMES = ("recall", "recall_md", "recall-md")
_FLAGS_OF_CORRECT = ("--json", "--typed")  # its other options take a value
_MOST_QUESTIONS = 5
_MOST_IDS = 20
_READ_AS_WE_DO = ("Bash", "PowerShell")


class _Call(NamedTuple):
    """One call of `recall` in a shell line."""

    arguments: list[str]
    stdin: str

    def has(self, option: str) -> bool:
        return any(argument.partition("=")[0] == option for argument in self.arguments)


def decide(running: Running, act: Act, curated: list[Path]) -> None:
    """Answer a tool call that runs `recall`, or changes `curated` files, if we have an opinion."""
    tool = act.call
    if curated and _verdict(running, Request(Action.EDIT_BY_HAND)) is Verdict.ASK:
        place = running.project.show(curated[0])
        new = prose.clip(tool.command or tool.new_text, 600)
        question = f"This changes memory by hand, past review: {place}\n{new}"
        running.answer.decide(Verdict.ASK, question)
        return

    calls = []
    for command in act.commands:
        if command.program in _OUR_NAMES:
            calls.append(_Call(command.arguments, command.stdin))
    verdicts = [_verdict(running, _request(running, call)) for call in calls]
    doubtful = [call for call, v in zip(calls, verdicts, strict=True) if v is Verdict.ASK]
    if doubtful:
        questions = [_question(running, call) for call in doubtful[:_MOST_QUESTIONS]]
        running.answer.decide(Verdict.ASK, "\n".join(questions))
    elif verdicts == [Verdict.ALLOW] and _is_only_recall(act):
        running.answer.decide(Verdict.ALLOW, "recall: this call needs no approval")


def _is_only_recall(act: Act) -> bool:
    if act.call.tool not in _READ_AS_WE_DO or not act.line or not act.line.plain:
        return False
    program = act.commands[0].words[0]
    if act.call.is_powershell and program != "recall":
        from recall_md.hosts import shim

        return program == str(shim.program())
    return program == "recall"


def _verdict(running: Running, request: Request) -> Verdict | None:
    # What the person has typed was said to the agent, not to its subagents.
    typed = None if running.call.subagent else running.record.typed
    return authorize(Actor.agent(running.id), request, typed)


def _request(running: Running, call: _Call) -> Request:
    arguments = call.arguments
    if arguments in ([], ["--version"], ["--help"]) or arguments[1:] == ["--help"]:
        return Request(Action.HELP)
    action = Action.of_command(arguments[0])
    return Request(
        action,
        everywhere=call.has("--global"),
        writes=call.has("--apply") or call.has("--output"),
        vouched=action is Action.CORRECT and _is_vouched_for(running, call),
    )


def _is_vouched_for(running: Running, call: _Call) -> bool:
    from recall_md.api import provenance

    quotes, others = [], [call.stdin]
    words = iter(call.arguments[1:])
    for word in words:
        option, equals, value = word.partition("=")
        if word == "--":
            others += words
        elif not option.startswith("--"):
            others.append(word)
        elif option not in _FLAGS_OF_CORRECT:
            value = value if equals else next(words, "")
            if option == "--quote":
                quotes.append(value)
            else:
                others.append(value)
    if len(quotes) != 1:
        return False
    return provenance.vouches(running.project, running.id, quotes[0], " ".join(others))


def _question(running: Running, call: _Call) -> str:
    """The call, with the text of each entry that it names: nobody can approve a bare id."""
    why = "This reads other projects" if call.has("--global") else YOURS_TO_APPROVE
    lines = [f"{why}: {prose.clip('recall ' + ' '.join(call.arguments), 400)}"]
    if call.stdin:
        lines.append(f"  text: {prose.clip(call.stdin, 400)}")
    for word in call.arguments[1 : _MOST_IDS + 1]:
        id = word.rpartition("=")[2].lstrip("^")
        if id.replace("-", "").isalnum() and not id.startswith("-"):
            with suppress(RecallError):
                entry = running.shelf.catalog.get(id)
                lines.append(f"  {entry.id}: {prose.clip(entry.full, 300)}")
                if entry.unreviewed and entry.has_triggers:
                    lines.append(f"    Once promoted: {prose.clip(entry.trigger.sentence, 300)}")
    if call.arguments[0] == Action.UNDO:
        lines += _what_would_be_undone(running)
    return "\n".join(lines)


def _what_would_be_undone(running: Running) -> list[str]:
    from recall_md.store import undolog

    with suppress(RecallError):
        if record := undolog.latest(running.project):
            entries = running.shelf.catalog.by_ids(record.ids[:_MOST_IDS])
            return [f"  {record.action} {e.id}: {prose.clip(e.full, 300)}" for e in entries]
    return []
