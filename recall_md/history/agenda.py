"""What a session was asked for, which requests belong together, and which were most of its work.

A task is a request that opens one, with the follow-ups up to the next.
"""

from __future__ import annotations

from recall_md.history.prompts import Prompt
from recall_md.typed import TypedDict

_MOST_REQUESTS = 24
_LATEST_KEPT = 8
_ASKING = 2  # the effort of a request for which no tool was used
AN_INQUIRY = 10  # the effort from which a request is work, even if it changes nothing
_SUBJECTS_OF_A_BRIEF = 7
_STEM = 5  # letters, by which "migrate" is "migration"


class Request(TypedDict):
    """It is a dictionary, so that a state is saved as it stands."""

    text: str
    opens: bool  # a task
    is_plan: bool  # the text is the title of the agent's plan, which the person has approved
    is_question: bool
    effort: int  # how much the agent did about it
    changes: int  # edits
    report: str  # the start of the answer that best tells what came of it


class Task:
    def __init__(self, first: Request) -> None:
        self.first = first
        self.follow_ups: list[Request] = []

    @property
    def requests(self) -> list[Request]:
        return [self.first, *self.follow_ups]

    def effort(self) -> int:
        return sum(request["effort"] for request in self.requests)

    def has_changed_something(self) -> bool:
        return any(request["changes"] for request in self.requests)

    def is_a_routine(self) -> bool:
        """Whether it is a slash command, such as `/release`, which often follows the real work."""
        return bool(Prompt(self.first["text"]).slash_command)

    def is_only_talk(self) -> bool:
        """Whether it was a few words or a rule, for which the agent had nothing to do."""
        if self.follow_ups or self.first["is_plan"] or self.effort() > _ASKING:
            return False
        prompt = Prompt(self.first["text"])
        return prompt.is_chat() or prompt.is_only_rules()


def new_request(text: str, *, opens: bool, is_question: bool = False) -> Request:
    return Request(
        text=text,
        opens=opens,
        is_plan=False,
        is_question=is_question,
        effort=_ASKING,
        changes=0,
        report="",
    )


def tasks(requests: list[Request]) -> list[Task]:
    found: list[Task] = []
    for request in requests:
        if request["opens"] or not found:
            found.append(Task(request))
        else:
            found[-1].follow_ups.append(request)
    return found


def main_task(requests: list[Request]) -> Task | None:
    """What the session was about: its first task that is not small beside the largest."""
    found = tasks(requests)
    found = [task for task in found if not task.is_only_talk()] or found
    largest = max(map(Task.effort, found), default=0)
    typed = [task for task in found if not task.is_a_routine()]
    if any(4 * task.effort() >= largest for task in typed):
        found = typed
    largest = max(map(Task.effort, found), default=0)
    for place, task in enumerate(found):
        times_smaller = 3 if task.has_changed_something() else 2
        if times_smaller * task.effort() >= largest:
            return _with_its_lead_up(task, found[:place])
    return None


def _with_its_lead_up(task: Task, before: list[Task]) -> Task:
    """Work that grew out of a discussion is best named by the request that began that."""
    if not before or any(map(Task.has_changed_something, before)) or task.first["is_plan"]:
        return task
    own, opening = Prompt(task.first["text"]), Prompt(before[0].first["text"])
    begins_afresh = own.moves_on() or own.changes_the_subject() or own.is_an_order()
    if begins_afresh or len(opening.subjects) < _SUBJECTS_OF_A_BRIEF:
        return task
    whole = Task(before[0].first)
    whole.follow_ups = [request for each in (*before, task) for request in each.requests][1:]
    return whole


def best_report(requests: list[Request], main: Task) -> str:
    """That of the last large step of `main`. A later step may have reversed an earlier one."""
    steps = main.requests
    if not main.has_changed_something():  # an inquiry is best told by the changes that it led to
        for task in tasks(requests):
            if task.has_changed_something() and not task.is_a_routine():
                steps += task.requests
    reported = [step for step in steps if step["report"]]
    most_changes = max((step["changes"] for step in reported), default=0)
    most_effort = max((step["effort"] for step in reported), default=0)
    for step in reversed(reported):
        if most_changes and 2 * step["changes"] >= most_changes:
            return step["report"]
        if not most_changes and 2 * step["effort"] >= most_effort:
            return step["report"]
    return ""


def opens_a_task(prompt: Prompt, current: Task, answer: str, *, after_a_pause: bool) -> bool:
    """Whether `prompt` turns to other work than `current`, whose last answer was `answer`.

    In doubt it does not: a follow-up taken for a task would hide the work in hand.
    """
    if prompt.slash_command:
        return len(prompt.words) > 1 and current.first["text"] != prompt.text
    if prompt.changes_the_subject():
        return True
    is_new = prompt.moves_on()
    if prompt.refines() or (prompt.leans_on_the_past() and not is_new):
        return False
    if current.is_only_talk() or (current.is_a_routine() and not prompt.is_a_question()):
        return prompt.is_an_order() or len(prompt.subjects) >= 2

    is_new = is_new or after_a_pause or (prompt.is_an_order() and current.first["is_question"])
    if prompt.is_a_question():
        needed = 8
    elif is_new or prompt.takes_something_up() or len(Prompt(current.first["text"]).subjects) <= 2:
        needed = 2
    else:
        needed = 3
    if prompt.moves_on() and prompt.is_an_order():
        needed = 1
    if len(prompt.subjects) < needed:
        return False

    lately = [current.first, *current.follow_ups[-2:]]
    spoken_of = " ".join([answer, *(request["text"] for request in lately)]).lower()
    known = sum(subject[:_STEM] in spoken_of for subject in prompt.subjects)
    share = known / len(prompt.subjects)
    return share < (0.5 if is_new else 0.3) and not prompt.is_only_rules()


def is_sent_again(text: str, last: Request) -> bool:
    """Whether the person has stopped the agent, to send the same request with more to it."""
    return not last["report"] and text.startswith(last["text"][:60])


def add(requests: list[Request], request: Request) -> None:
    """When there are too many, the least of the older ones goes, and a follow-up before a task."""
    requests.append(request)
    if len(requests) <= _MOST_REQUESTS:
        return

    def importance(place: int) -> int:
        older = requests[place]
        size = older["effort"] + min(len(older["text"]) // 20, 5)
        return 3 * size if older["opens"] else size

    in_hand = tasks(requests)[-1].first
    older_places = range(1, len(requests) - _LATEST_KEPT)
    place = min((at for at in older_places if requests[at] is not in_hand), key=importance)
    dropped = requests.pop(place)
    if not dropped["opens"]:
        requests[place - 1]["effort"] += dropped["effort"]
        requests[place - 1]["changes"] += dropped["changes"]
    elif not requests[place]["opens"]:
        requests[place]["opens"] = True  # or it would seem to follow up on another task
