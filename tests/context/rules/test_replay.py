"""`replay`: the hooks' matcher, over past sessions."""

import shutil
import time
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.api import replay
from recall_md.errors import RecallError
from recall_md.index.history import SessionFile
from recall_md.model.step import StepKind
from recall_md.store.historyfile import SessionHeader
from tests.support.worker import Worker

ON_MAIN = {"commands": "git commit", "branches": "main", "guard": True}
NO_CASTS = {"paths": "*.ts", "contains": "as any", "guard": True}
LINT_FIRST = {"commands": "git push", "unless_ran": "pnpm lint", "guard": True}
ADD_TESTS = {"paths": "src/**", "at": "finish", "unless_edited": "tests/**"}
RULES = [ON_MAIN, NO_CASTS, LINT_FIRST, ADD_TESTS]


@pytest.fixture
def past(scene):
    """A session with every lapse, one with none, and one that only talks."""
    careless = Worker(scene.world, "careless").prompt()
    careless.edit("src/a.ts", "x", "x as any")
    careless.run("git add -A && git commit -m 'Add the zebra' && git push")
    careless.finish()
    careful = Worker(scene.world, "careful", branch="feature").prompt()
    careful.edit("src/a.ts", "x as any", "x")
    careful.edit("tests/a.ts")
    careful.run("pnpm lint")
    careful.run("git commit -am 'Add tax' && git push")
    careful.finish()
    Worker(scene.world, "idle").prompt().finish()
    scene.person.import_transcripts()
    return scene


def tried(scene, **trigger):
    [found] = scene.person.replay(**trigger)
    return found


def lose_the_transcripts(scene):
    shutil.rmtree(scene.world.home / ".claude")


@pytest.mark.parametrize("rule", RULES)
def test_it_counts_the_sessions_with_a_lapse(past, rule):
    found = tried(past, **rule)
    assert (found.tally.fired, found.tally.sessions, found.said_again) == (1, 3, None)
    assert [example.session for example in found.examples] == ["careless"]


def test_the_command_tells_of_every_rule_and_changes_nothing(past):
    id = past.entry("Never commit on main", **ON_MAIN)
    past.entry("A plain fact")
    before = past.world.files()
    [rule] = past.world.json("replay")["rules"]
    assert (rule["id"], rule["sessions"], rule["fired"], rule["said_again"]) == (id, 3, 1, 0)
    [example] = rule["examples"]
    assert example["text"] == "git commit -m 'Add the zebra' && git push"
    assert "git add -A" in past.world.run("show", example["message"])
    assert "would have fired in 1 of 3 sessions (33%)" in past.world.agent().run("replay", id)
    assert past.world.files() == before


def test_a_change_to_a_rule_can_be_tried_and_a_hopeless_one_is_refused(past):
    id = past.entry("Never commit on main", **ON_MAIN)
    assert past.person.replay(id, branches="*")[0].tally.fired == 2
    with pytest.raises(RecallError, match="needs a call"):
        past.person.replay(branches="main")


@pytest.mark.parametrize("rule", [ON_MAIN, LINT_FIRST, ADD_TESTS])
def test_history_alone_serves_for_commands_paths_and_a_branch_that_was_never_left(past, rule):
    lose_the_transcripts(past)
    assert tried(past, **rule).tally.fired == 1


def test_what_history_does_not_keep_is_unknown_and_not_zero(past):
    lose_the_transcripts(past)
    [rule] = past.world.json("replay", "--contains", "as any")["rules"]
    assert (rule["fired"], rule["unknown"]) == (None, 2)
    assert "It is not known" in past.world.run("replay", "--contains", "as any")
    assert tried(past, **LINT_FIRST).tally.unknown == 1  # a later edit of a.ts would not be kept
    assert tried(past, commands="terraform").tally.fired == 0


def test_a_subagents_calls_count_while_its_transcript_exists(scene):
    agent = Worker(scene.world).prompt()
    helper = agent.subagent()
    helper.run("git commit -m zebra")
    scene.person.import_transcripts()
    assert tried(scene, **ON_MAIN).examples[0].text == "(a subagent ran `git commit`)"
    helper.transcript.path.unlink()
    tally = tried(scene, **ON_MAIN).tally
    assert (tally.fired, tally.without_subagents) == (None, 1)


def test_the_branch_is_the_one_of_that_time_and_place(scene):
    agent = Worker(scene.world).prompt()
    agent.run("git worktree add ../gone -b feature")
    agent.run("cd ../gone && git commit -m x")
    agent.edit("../gone/db/schema.sql")
    scene.person.import_transcripts()
    assert tried(scene, **ON_MAIN).tally.fired == 0
    assert tried(scene, paths="db/**", branches="feature").tally.fired == 1
    agent.run("git -C ../unheard-of commit -m x")
    assert tried(scene, **ON_MAIN).tally.fired is None


def test_a_fork_is_not_blamed_for_its_copies(past):
    original = past.world.transcript("careless").path
    fork = Worker(past.world, "fork", at=time.time() - 60)
    fork.transcript.path.write_text(original.read_text().replace('"careless"', '"fork"'))
    fork.prompt("Now something else").finish()
    past.person.import_transcripts()
    tally = tried(past, **ON_MAIN).tally
    assert (tally.fired, tally.sessions) == (1, 4)


def test_what_was_purged_does_not_come_back_from_the_transcript(past):
    past.person.purge(past.person.plan_purge(text="zebra"))
    said = past.world.run("replay", "--command", "git commit", "--json")
    assert '"fired": 2' in said
    assert "zebra" not in said


def test_review_gives_the_figure_and_warns_of_a_trigger_that_fires_in_most_sessions(past):
    past.note("Never commit on main", "behavior", **ON_MAIN)
    shown = past.world.run("review")
    assert "would have fired in 1 of 3 sessions" in shown
    assert "most sessions" not in shown

    for session in ("fourth", "fifth"):
        Worker(past.world, session).prompt().run("git commit -m x")
    past.person.import_transcripts()
    [candidate] = past.world.json("review")["candidates"]
    assert (candidate["replay"]["fired"], candidate["replay"]["in_most_sessions"]) == (3, True)
    assert "Warning: that is most sessions" in past.world.run("review")


_LINES = [
    "pnpm lint",
    "pnpm lint | tail",
    "pnpm lint && git push",
    "pnpm lint; git push",
    "git push",
    "git commit -am x",
    "git commit -am x && git push",
    "sed -i 's/x/x as any/' src/a.ts",
    "echo ok >> tests/a.ts",
    "ls",
]
_TEXTS = st.sampled_from(["x", "x as any", "y as any as any"])
_FILES = st.sampled_from(["src/a.ts", "src/b.py", "tests/a.ts", "README.md"])
_EVENTS = st.one_of(
    st.tuples(st.just("run"), st.sampled_from(_LINES), st.booleans()),
    st.tuples(st.just("edit"), _FILES, _TEXTS, _TEXTS),
    st.tuples(st.just("write"), _FILES, _TEXTS),
    st.tuples(st.just("switch"), st.sampled_from(["main", "feature"])),
    st.tuples(st.sampled_from(["finish", "interrupt", "delegate"])),
)


class Trial:
    """Acts events out through the hooks, and keeps what they said at each step."""

    def __init__(self, world, session):
        self.main = self.agent = Worker(world, session).on("main").prompt()
        self.said = []

    def run(self, line, fails):
        self.said.append(self.agent.run(line, failed=fails).text)

    def edit(self, name, old, new):
        self.said.append(self.agent.edit(name, old, new).text)

    def write(self, name, text):
        self.said.append(self.agent.write(name, text).text)

    def switch(self, branch):
        self.said.append(self.agent.run(f"git switch {branch} && git commit -m x").text)
        if not self.said[-1]:
            self.main.on(branch)
            self.agent.on(branch)

    def finish(self):
        self.said.append(self.agent.finish())
        if self.agent is self.main:
            self.main.prompt()
        self.main.transcript.time = self.agent.transcript.time + 1
        self.agent = self.main

    def interrupt(self):
        if self.agent is self.main:
            self.main.prompt("[Request interrupted by user]").prompt()

    def delegate(self):
        if self.agent is self.main:
            self.agent = self.main.subagent(f"a{len(self.said)}")


def test_replay_and_the_hooks_agree_on_the_same_events(scene):
    others = [
        {"commands": "git commit", "paths": "src/**", "unless_edited": "tests/**", "guard": True},
        {"paths": "src/**", "at": "finish", "unless_ran": "pnpm lint", "branches": "main"},
        {"contains": "as any", "paths": "*.py", "at": "finish"},
    ]
    rules = [scene.get(scene.entry(f"Rule {n}", **rule)) for n, rule in enumerate(RULES + others)]
    sessions, fired = count(), set()

    @settings(max_examples=60)
    @given(st.lists(_EVENTS, min_size=5, max_size=14))
    def check(events):
        trial = Trial(scene.world, f"s{next(sessions)}")
        for name, *arguments in [*events, ("finish",)]:
            getattr(trial, name)(*arguments)

        path = str(trial.main.transcript.path)
        header = SessionHeader({"host": "claude", "transcript": path, "cwd": str(scene.world.root)})
        rerun = replay._rerun(scene.project, SessionFile(0, "", "", 0, 0, header))
        judged = [step for step in rerun._steps if step.kind in (StepKind.CALL, StepKind.FINISH)]
        for rule in rules:
            live = [step for step, said in zip(judged, trial.said, strict=True) if rule.id in said]
            assert [moment.step for moment in rerun.moments(rule.trigger)] == live, rule.trigger
            fired.update([rule.id] if live else [])

    check()
    assert len(fired) == len(rules)
