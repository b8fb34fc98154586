"""Commands that show how things stand."""

from collections.abc import Iterator
from typing import Annotated

from recall_md.api.faults import Diagnosis
from recall_md.api.health import Health
from recall_md.api.preview import Context, LeftOut
from recall_md.api.recall import Recall
from recall_md.api.tracking import LogsInGit
from recall_md.cli.common import AsJson, SessionId
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import bright, dim, print_json, say
from recall_md.errors import RecallError
from recall_md.text import clock, prose
from recall_md.wire import state as wire

Check = Annotated[
    bool, Option("--check", help="For CI: fail on faults, secrets or outdated copies in git.")
]
_SHOWN = 20


def context(session: SessionId = None, as_json: AsJson = False) -> None:
    """Show what sessions are told.

    First exactly what a start injects, with its size and what was left out; then what the running
    or latest session has been given since, and why.

    Example: recall context
    """
    memory = memory_for("context")
    found = memory.context(session)
    if as_json:
        return print_json(wire.context(found))
    page = memory.short_path(found.working_page)
    say(found.text or f"Nothing yet. Pin an entry, or write in {page}.")
    say(dim(_sizes(found)), *_left_out(found))
    for item in found.injected[-_SHOWN:]:
        _, minute = clock.minute(item.time).split()
        why = dim(f"({item.reason.worded(item.detail)})")
        say(f"Injected at {minute}: {bright(item.id)}  {prose.clip(item.text, 80)} {why}")


def status(check: Check = False, as_json: AsJson = False) -> None:
    """Check the wiring, the files and the budgets. Each problem comes with its remedy.

    Example: recall status --check
    """
    memory = memory_for("status")
    if check:
        return _check(memory, as_json)
    health = memory.status()
    if as_json:
        return print_json(wire.health(health))
    for label, text in _overview(memory, health):
        say(f"{dim(label.ljust(9))} {text}")
    _say_problems(memory, health.problems)


def _check(memory: Recall, as_json: bool) -> None:
    problems = memory.check()
    if as_json:
        print_json(wire.problems(problems))
    else:
        _say_problems(memory, problems)
    if problems:
        raise RecallError(f"Tracked memory has {prose.count(len(problems), 'problem')}.")


def _sizes(found: Context) -> str:
    working = _words(found.working_words, found.working_budget)
    briefing = f"{len(found.briefing):,} of {found.briefing_budget:,} characters"
    total = sum(map(len, found.parts))
    return f"\n{total:,} characters. Working memory: {working}. Briefing: {briefing}."


def _left_out(found: Context) -> Iterator[str]:
    items = [LeftOut(cost.entry.id, cost.entry.text) for cost in found.working if not cost.fits]
    items += found.briefing_left_out
    for item in items[:_SHOWN]:
        yield f"Left out: {bright(item.id)}  {prose.clip(item.text, 80)}"
    if len(items) > _SHOWN:
        yield f"Left out: {len(items) - _SHOWN} more; --json lists all."


def _overview(memory: Recall, health: Health) -> Iterator[tuple[str, str]]:
    yield "Project", f"{health.project}, with its memory in {memory.short_path(health.memory)}/"
    if not health.initialised:
        yield "", "`recall init` moves it into the project, for git to share"
    waiting = prose.count(health.pending, "note awaits", "notes await")
    yield "Memory", f"{prose.count(health.entries, 'entry', 'entries')}; {waiting} review"
    if health.logs is LogsInGit.OWN:
        yield "Logs", "git sees what you log in this clone"
    elif health.logs is LogsInGit.TEAMMATES:
        yield "Logs", "yours stay local; `recall init --track-daily` shares those to come"
    if health.published_to:
        yield "Published", f"to {health.published_to}, for those who do not have recall"
    yield "Working", _words(health.working_words, health.working_budget)
    capture = "on" if health.capture else "off"
    yield "History", f"{prose.count(health.sessions, 'session')}; capture is {capture}"
    yield "Index", "up to date" if health.index_on_disk else "in memory only"
    places: set[str] = set()
    for hook in health.hooks.values():
        places.update(hook.wired)
    wired = f"wired by {', '.join(sorted(places))}"
    yield "Hooks", wired if places else "not in any settings file"
    for event, hook in health.hooks.items():
        if hook.last_success:
            yield "", f"{event} last worked {clock.age(hook.last_success)}"
    built_in = "also on" if health.built_in_memory else "off"
    yield "Built-in", f"Claude Code's own memory is {built_in}"


def _say_problems(memory: Recall, problems: list[Diagnosis]) -> None:
    for problem in problems:
        place = memory.short_path(problem.path) if problem.path else "Problem"
        if problem.line:
            place += f":{problem.line}"
        say(f"\n{place}: {problem.message}\n  → {problem.remedy}")
    if not problems:
        say("No problems.")


def _words(used: int, budget: int) -> str:
    return f"{used:,} of {budget:,} words"
