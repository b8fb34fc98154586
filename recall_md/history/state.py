"""A session's working state: what someone who takes over would need, picked from its messages."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable

from recall_md.history import agenda, answers, authors, prompts, reader, runs
from recall_md.history.agenda import Request
from recall_md.history.prompts import Intent, Prompt
from recall_md.model.message import Message, MessageKind, Outcome, Reply
from recall_md.store.files import Json
from recall_md.text import clock, prose

# Looking up an enum's member is slow, and these are needed for every message.
_USER = MessageKind.USER
_ASSISTANT = MessageKind.ASSISTANT
_COMMAND = MessageKind.COMMAND
_EDIT = MessageKind.EDIT
_READ = MessageKind.READ
_TITLE = MessageKind.TITLE
CONVERSATION = (_USER, _ASSISTANT)

_A_BREAK = 4 * clock.HOUR
_OUR_LABELS = ("redacted", "private", "purged")
_LONGEST_COMMAND = 200
_A_FULL_REPORT = 600  # characters

# The effort that each step of the agent's stands for.
_LOOKING = 1
_DELEGATING = 3
_CHANGING = 4


class State:
    """It grows by one message at a time, and can be saved, so a hook adds only the new ones."""

    VERSION = 3  # raise it when a saved state would no longer do

    def __init__(self, saved: Json | None = None) -> None:
        self.version = self.VERSION
        self.count = 0  # of the messages in `CONVERSATION`
        self.started = 0.0
        self.ended = 0.0
        self.last_id = ""
        self.title = ""
        self.has_undone = False
        self.work = 0  # it grows with real work, and not with greetings or a quick question

        # In each list, the latest is last.
        self.requests: list[Request] = []
        self.constraints: list[str] = []
        self.replies: list[str] = []  # what the person said in dialogs
        self.open_tasks: list[str] = []
        self.edited: list[str] = []
        self.read: list[str] = []
        self.commands: list[str] = []
        self.failures: list[str] = []  # commands, until they work
        self.commits: list[str] = []
        self.topics: dict[str, int] = {}  # how often the person has used each word

        # The turn in hand.
        self.answer = ""  # the start of the last one that was more than narration
        self.question = ""  # the agent's, while it has no reply
        self.is_answered = True  # whether an answer has followed the last prompt and change
        self.is_housekeeping = False  # so what the agent does is not for the last request
        self.is_small_talk = False  # the same, until the agent gets to work
        self.has_committed = False  # since the last request
        self.has_acted = False  # whether the agent has used a tool
        self.report_size = 0  # of the request's report, which no much shorter answer replaces
        vars(self).update(saved or {})

    @classmethod
    def of(cls, messages: Iterable[Message]) -> State:
        state = cls()
        state.add_all(messages)
        return state

    def copy(self) -> State:
        return State(json.loads(json.dumps(self.saved())))

    def add_all(self, messages: Iterable[Message]) -> None:
        """Stored messages, among which may be prompts that release 0.1 did not take apart."""
        for message in messages:
            for part in authors.split(message):
                self.add(part)

    def saved(self) -> Json:
        return vars(self)

    def add(self, message: Message) -> None:
        kind = message.kind
        if kind == _TITLE:
            self.title = message.text
        elif message.undone:
            self.has_undone = True
        else:
            self._take_in(message)

        if kind in CONVERSATION:
            self.count += 1
        self.started = self.started or message.time
        self.ended = max(self.ended, message.time)
        self.last_id = message.id

    @property
    def task(self) -> str:
        """The request that began the work in hand."""
        return agenda.tasks(self.requests)[-1].first["text"] if self.requests else ""

    def has_substance(self) -> bool:
        """Whether anything was asked for or changed."""
        return bool(self.requests or self.edited or self.commits or self.work)

    def tags(self) -> list[str]:
        """What the person spoke of most."""
        return [word for word, _ in Counter(self.topics).most_common(8)]

    def files(self) -> list[str]:
        """The files touched, with the edited ones last."""
        return [path for path in self.read if path not in self.edited] + self.edited

    def render(self, branch: str, cwd: str, limit: int = 100_000) -> str:
        """The state as markdown, within `limit` characters."""
        from recall_md.history import state_page

        return state_page.render(self, branch, cwd, limit)

    def _take_in(self, message: Message) -> None:
        kind, text = message.kind, message.text
        if kind == _ASSISTANT:
            self._answered(text)
        elif kind == _COMMAND:
            self._ran(message)
        elif kind == _READ:
            self._acted(_LOOKING)
            _put_last(self.read, text, most=200)
        elif kind == _EDIT:
            self._edited(text)
        elif kind == _USER and message.is_a_prompt:
            self._prompted(Prompt(text), message.time)
        elif kind == _USER:
            self._replied(text, message.detail)
        elif kind == MessageKind.PLAN:
            self._planned(answers.plan_title(text), is_carried=message.is_a_prompt)
        elif kind == MessageKind.PASTE and message.is_a_prompt:
            self._begin_turn(Intent.REQUEST)
        elif kind == MessageKind.QUESTION:
            self.question = prose.clip(text, 200)
        elif kind == MessageKind.SUBAGENT:
            self._acted(_DELEGATING)
        elif kind == MessageKind.TEAMMATE:
            self._acted(_LOOKING)
        elif kind == MessageKind.COMMIT:
            self._committed(text)
        elif kind == MessageKind.TASKS:
            self.open_tasks = reader.open_tasks(message)

    # The person

    def _prompted(self, prompt: Prompt, moment: float) -> None:
        intent = prompt.intent()
        if intent is Intent.REQUEST:
            self._note_request(prompt, moment)
            self._note_topics(prompt.telling_words[:60])
        elif intent is Intent.GO_AHEAD and prompts.offers_work(self.question):
            self._add_request(agenda.new_request(self._with_question(prompt), opens=False))
        if prompt.slash_command and intent is not Intent.REQUEST:
            self.is_housekeeping = self.is_answered  # `/compact` may come in the middle of the work
            return
        self._note_rules(prompt)
        self._begin_turn(intent)

    def _begin_turn(self, intent: Intent) -> None:
        self.question = ""
        self.is_housekeeping = intent is Intent.HOUSEKEEPING
        self.is_small_talk = intent is Intent.SMALL_TALK
        if intent in (Intent.REQUEST, Intent.GO_AHEAD):
            self.is_answered = False
        self.has_acted = False

    def _note_request(self, prompt: Prompt, moment: float) -> None:
        is_a_reply = not prompt.stands_alone() and not prompt.is_a_question()
        text = self._with_question(prompt) if is_a_reply else prompt.shortened()
        if self.requests and agenda.is_sent_again(text, self.requests[-1]):
            self.requests[-1]["text"] = text
            return
        opens = True
        if self.requests:
            current = agenda.tasks(self.requests)[-1]
            has_paused = self.has_committed or moment - self.ended > _A_BREAK
            opens = agenda.opens_a_task(prompt, current, self.answer, after_a_pause=has_paused)
        self._add_request(agenda.new_request(text, opens=opens, is_question=prompt.is_a_question()))

    def _add_request(self, request: Request) -> None:
        agenda.add(self.requests, request)
        self.report_size = 0
        self.has_committed = False
        if request["opens"]:
            self._forget_passing_failures()

    def _with_question(self, prompt: Prompt) -> str:
        """A "yes" means nothing without what it answers."""
        if not self.question:
            return prompt.shortened()
        return f'{prompt.shortened()} [in answer to "{self.question}"]'

    def _replied(self, text: str, how: str) -> None:
        prompt = Prompt(text)
        if how == Reply.ANSWERING:  # often the agent's own wording of a choice, so no constraint
            _put_last(self.replies, self._with_question(prompt), most=20)
            self.question = ""
            return
        self._note_rules(prompt)
        if text not in self.constraints:
            _put_last(self.replies, f"{prompt.shortened()} [{how} a step]", most=20)
        self._note_topics(prompt.telling_words[:60])

    def _note_rules(self, prompt: Prompt) -> None:
        if not prompt.may_have_rules():
            return
        for sentence in prompt.sentences():
            if sentence not in self.constraints and prompts.is_a_rule(sentence):
                self.constraints.append(sentence)
                del self.constraints[10:-10]  # the first rules last, and so do the latest

    def _note_topics(self, words: list[str]) -> None:
        topics = self.topics
        for word in words:
            if word in topics:
                topics[word] += 1
            elif 3 < len(word) < 25 and word.isalpha() and word not in _OUR_LABELS:
                topics[word] = 1
        if len(topics) > 200:
            rarest_first = sorted(topics, key=topics.__getitem__)
            self.topics = {word: topics[word] for word in rarest_first[100:]}

    # The agent

    def _planned(self, title: str, *, is_carried: bool) -> None:
        if not is_carried:
            self._acted(_DELEGATING)
            self.report_size = 0
            self._answered(f"Proposed a plan: {title}")
            return
        request = agenda.new_request(title or "A plan without a title", opens=True)
        request["is_plan"] = True
        self._add_request(request)
        self._begin_turn(Intent.REQUEST)

    def _answered(self, text: str) -> None:
        self.question = answers.closing_question(text)
        if answers.is_narration(text):
            return
        self.answer = answers.start_of(text)
        self.is_answered = True
        if not self.requests or self.is_housekeeping or self.is_small_talk:
            return
        request = self.requests[-1]
        if not request["is_question"] or request["effort"] >= agenda.AN_INQUIRY:
            self.work += 1
        size = min(len(text), _A_FULL_REPORT)
        if 2 * size >= self.report_size:
            request["report"] = self.answer
            self.report_size = size

    def _acted(self, effort: int) -> None:
        self.question = ""
        self.is_small_talk = False
        if self.is_housekeeping:
            return
        if not self.has_acted:  # what was reported before was a proposal
            self.has_acted = True
            self.report_size = 0
        if self.requests:
            self.requests[-1]["effort"] += effort

    def _edited(self, path: str) -> None:
        _put_last(self.edited, path, most=200)
        if is_the_hosts(path):
            self._acted(_LOOKING)
            return
        self._acted(_CHANGING)
        self.work += 1
        self.is_answered = False
        if self.requests and not self.is_housekeeping:
            self.requests[-1]["changes"] += 1
            self.report_size = 0

    def _committed(self, commit: str) -> None:
        _put_last(self.commits, commit[:200], most=20)
        self.work += 1
        self.has_committed = True
        self._forget_passing_failures()

    def _ran(self, message: Message) -> None:
        self._acted(_LOOKING)
        line, outcome = reader.command_line(message), message.detail
        if outcome not in (Outcome.OK, Outcome.FAILED):  # it says nothing of whether it works
            return
        is_short = len(line) <= _LONGEST_COMMAND and "\n" not in line
        may_settle = self.failures and outcome == Outcome.OK and len(line) < 10 * _LONGEST_COMMAND
        steps = runs.steps(line) if is_short or may_settle else ()
        if not steps:
            return
        self.work += 1
        if outcome == Outcome.OK:
            self.failures = [each for each in self.failures if runs.still_failing(each, steps)]
            if is_short:
                self._forget_command(line)
                _put_last(self.commands, line, most=8)
        elif runs.is_a_real_failure(line, message.text[len(line) :]):
            self._failed(line, steps)

    def _failed(self, line: str, steps: tuple[runs.Step, ...]) -> None:
        """It takes the place of an earlier try at the same, but of no other check."""
        self._forget_command(line)
        self._forget_passing_failures()
        self.failures = [each for each in self.failures if runs.still_failing(each, steps)]
        _put_last(self.failures, line, most=3)

    def _forget_command(self, line: str) -> None:
        run = runs.without_filters(line)
        self.commands = [each for each in self.commands if runs.without_filters(each) != run]

    def _forget_passing_failures(self) -> None:
        """A failing check stays open until it passes. Any other matters until the work moves on."""
        self.failures = list(filter(runs.is_a_check, self.failures))


def is_the_hosts(path: str) -> bool:
    """Whether it is a plan or a note that the host keeps, and no part of the project."""
    path = path.replace("\\", "/")
    return "/.claude/plans/" in path or ("/.claude/projects/" in path and "/memory/" in path)


def _put_last(items: list[str], item: str, *, most: int) -> None:
    if item in items:
        items.remove(item)
    items.append(item)
    del items[:-most]
