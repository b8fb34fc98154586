"""A long session in a project with 200 rules, beside the heavy history's entries and logs."""

import json

from benchmarks import heavy

RULES = 200
EARLIER_TURNS = 40  # about 3 MB of transcript
# Those that the timed calls are about. The rest are of the same kinds, and about other things.
_IN_PLAY = [
    {"when_commands": ["git commit"], "branches": ["main"], "guard": True},
    {"when_paths": ["*.ts"], "contains": ["as any"], "guard": True},
    {"when_commands": ["git push"], "unless_ran": ["pnpm lint"], "guard": True},
    {"when_paths": ["src/**"], "at": "finish", "unless_edited": ["tests/**"]},
]


def _rule(number):
    if number < len(_IN_PLAY):
        return _IN_PLAY[number]
    kinds = [
        {"commands": [f"deploy{number} --force"], "guard": True},
        {"commands": [f"npm run task{number}"]},
        {"paths": [f"generated/part{number}/**"], "guard": True},
        {"paths": [f"*.kind{number}"]},
        {"when_commands": [f"git tag v{number}"], "branches": ["release/*"], "guard": True},
        {"when_paths": [f"lib/part{number}/*.py"], "contains": [f"old{number}("], "guard": True},
        {"when_commands": [f"make ship{number}"], "unless_ran": [f"make check{number}"]},
        {"when_paths": [f"app/part{number}/**"], "at": "finish", "unless_edited": ["docs/**"]},
    ]
    return kinds[number % len(kinds)]


class Session:
    """A method sets one run of a hook up, and gives its command, input and machine."""

    def __init__(self, world, python, *, with_rules):
        self.world = world
        self.recall = [python, "-P", "-m", "recall_md"]
        self.words = heavy.Words()
        self.agents = 0
        world.put(world.store / "recall.yaml", "semantic: false\n")
        world.call(*self.recall, "init").check_returncode()
        heavy.generate_memory(world)
        for number in range(RULES if with_rules else 0):
            fields = "".join(f"{k}: {json.dumps(v)}\n" for k, v in _rule(number).items())
            text = f"---\nid: r{number:07}\n{fields}---\n{self.words(20)}\n"
            world.put(f"memory/registers/decisions/{number}.md", text)
        self.talk = world.transcript("live")
        self._answer(self._hook("SessionStart", "--part", "briefing", source="startup"))
        for turn in range(EARLIER_TURNS):
            self._work(self.talk, "src/cart.ts", "tests/cart.ts")
            if turn % 10 == 9:
                self._answer(self._stop())

    def bash(self, command):
        return self._hook("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def edit(self, name, text):
        given = {"file_path": f"{self.world.root}/{name}", "old_string": "x", "new_string": text}
        return self._hook("PreToolUse", tool_name="Edit", tool_input=given)

    def push(self, *, linted):
        self._work(self.talk, "src/cart.ts", "tests/cart.ts")
        if linted:
            self.talk.tool("Bash", "No problems.", command="pnpm lint")
        self._answer(self._stop())  # or the next Stop that is timed would have two turns to capture
        return self.bash("git push")

    def turn(self, *edited):
        self._work(self.talk, *edited)
        return self._stop()

    def subagent(self, *edited):
        self.agents += 1
        name = f"a{self.agents % 5}"  # a session has a few, not one for each run
        talk = self.world.transcript("live", at=self.talk.time)
        talk.path = talk.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
        talk.path.unlink(missing_ok=True)
        self._work(talk, *edited)
        self.talk.time = talk.time
        fields = {"agent_id": name, "agent_type": "Explore"}
        return self._hook("SubagentStop", agent_transcript_path=str(talk.path), **fields)

    def check_answers(self):
        """A hook that has nothing to say would be quick for the wrong reason."""
        assert not self._answer(self.bash("cd web && npm test"))
        assert not self._answer(self.edit("docs/cart.md", "y"))
        assert "The branch is main" in self._answer(self.bash("git commit -m Cart"))
        assert not self._answer(self.edit("src/cart.ts", "y"))
        assert "pnpm lint" in self._answer(self.push(linted=False))
        assert not self._answer(self.push(linted=True))
        assert not self._answer(self.turn("README.md"))
        assert not self._answer(self.turn("src/cart.ts", "tests/cart.ts"))
        assert "tests/**" in self._answer(self.subagent_on_a_new_commit("src/cart.ts"))
        assert "tests/**" in self._answer(self.turn_on_a_new_commit("src/cart.ts"))

    def turn_on_a_new_commit(self, *edited):
        """Tests that were edited before a commit excuse nothing after it."""
        self.talk.tool("Bash", "[cart 1a2b3c4] Cart", command="git commit -m Cart")
        return self.turn(*edited)

    def subagent_on_a_new_commit(self, *edited):
        self.talk.tool("Bash", "[cart 1a2b3c4] Cart", command="git commit -m Cart")
        return self.subagent(*edited)

    def _work(self, talk, *edited):
        """One turn, less its answer: about a dozen calls and 80 KB."""
        words, root = self.words, self.world.root
        talk.user(words(20))
        for number in range(4):
            talk.tool("Bash", words(300), command=f"grep -rn 'cart{number}' src | head -20")
            talk.tool("Read", words(1800), file_path=f"{root}/src/m{number}.ts")
        for name in edited:
            change = {"old_string": words(30), "new_string": words(60)}
            talk.tool("Edit", "It has been updated.", file_path=f"{root}/{name}", **change)
        talk.tool("Bash", words(1000), command="cd web && npm test 2>&1 | tail -40")

    def _stop(self):
        self.talk.assistant(answer := self.words(80))
        return self._hook("Stop", last_assistant_message=answer)

    def _hook(self, event, *options, **fields):
        payload = {"hook_event_name": event, "session_id": "live", "cwd": str(self.world.root)}
        payload["transcript_path"] = str(self.talk.path)
        return [*self.recall, "hook", *options], json.dumps(payload | fields), self.world

    def _answer(self, hook):
        command, stdin, _ = hook
        return self.world.call(*command, stdin=stdin).stdout


def check_no_hook_failed(world, python):
    status = json.loads(world.call(python, "-P", "-m", "recall_md", "status", "--json").stdout)
    assert "hook-failure" not in [problem["kind"] for problem in status["problems"]]


def cases(plain, strict):
    """`plain` has only the heavy history's 50 reminders on commands, and `strict` the rules too."""
    return {
        "No conditional rule: PreToolUse": lambda: plain.bash("cd web && npm test"),
        "No conditional rule: Stop": lambda: plain.turn("src/cart.ts"),
        "No conditional rule: SubagentStop": lambda: plain.subagent("src/cart.ts"),
        "A command that no rule is about": lambda: strict.bash("cd web && npm test"),
        "An edit that no rule is about": lambda: strict.edit("docs/cart.md", "y"),
        "An edit that adds no `as any`": lambda: strict.edit("src/cart.ts", "y"),
        "`git push` after the lint": lambda: strict.push(linted=True),
        "`git push` without it, stopped": lambda: strict.push(linted=False),
        "`git commit` on main, stopped": lambda: strict.bash("git commit -m Cart"),
        "Stop, nothing matched": lambda: strict.turn("README.md"),
        "Stop, code and tests edited": lambda: strict.turn("src/cart.ts", "tests/cart.ts"),
        "Stop, only code edited, sent back": lambda: strict.turn_on_a_new_commit("src/cart.ts"),
        "SubagentStop, nothing matched": lambda: strict.subagent(),
    }
