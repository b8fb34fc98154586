"""A machine with a long history, and what an agent and its hooks run there."""

import json
from datetime import UTC, datetime
from itertools import count, cycle

from benchmarks import heavy, histories

LOG_LINES = 5000


class Machine:
    """A case sets one run up, and gives its command, its input and where it runs."""

    def __init__(self, world, python):
        self.world = world
        self.python = python
        self.words = heavy.Words()
        self.words.random.seed(2)
        self.questions = iter(lambda: self.words(7), None)
        self.prompts = iter(lambda: self.words(20), None)
        self.numbers = count(100)  # of entries, past those that are pinned
        self.talk = world.transcript("live")
        self.empty, self.long = world.at("empty"), world.at("long")
        world.put(world.store / "recall.yaml", "semantic: false\n")
        for project in (world, self.empty, self.long):
            project.git("init", "-q", "-b", "main")
            self._run(self.command("init", where=project))
        has_list = world.call(python.with_name("recall"), "list").returncode == 0
        self.listing = "list" if has_list else "review"  # the nearest that release 0.1 has

    def fill(self, archive, scale):
        """Returns the folder of transcripts. A real history is asked its own questions."""
        lines = [f"- 09:00 [fact] {self.words(15)} ^l{n:07}\n" for n in range(LOG_LINES)]
        self.long.put(f"memory/daily/{datetime.now(UTC):%Y-%m-%d}.md", "".join(lines))
        if not archive:
            return heavy.generate(self.world, scale)[0].parent
        heavy.generate_memory(self.world)
        histories.unpack(archive, folder := self.world.folder / "transcripts")
        asked = [each["question"] for each in histories.questions_about(archive)]
        self.questions, self.prompts = cycle(asked), cycle(reversed(asked))
        return folder

    def warm_up(self):
        for case in self.cases().values():
            self._run(case())

    def cases(self):
        return {
            "SessionStart, briefing": lambda: self._start("briefing"),
            "SessionStart, a page of memory": lambda: self._start("memory-1"),
            "UserPromptSubmit": lambda: self._hook("UserPromptSubmit", prompt=next(self.prompts)),
            "PreToolUse, a command": lambda: self._again(
                self._bash("PreToolUse", "cd web && npm test")
            ),
            "PreToolUse, an edit": lambda: self._again(self._edit()),
            "PreToolUse, the first after a change to memory": self._after_a_change,
            "PostToolUseFailure": lambda: self._bash(
                "PostToolUseFailure", "make", error=self.words(20)
            ),
            "Stop": self._stop,
            "search": lambda: self._search(),
            "search --tier history --days 400": lambda: self._search(
                "--tier", "history", "--days", "400"
            ),
            "search --global --json": lambda: self._again(self._search("--global", "--json")),
            "search --exact": lambda: self.command("search", "--exact", "tests/test_3.py"),
            "show": lambda: self.command("show", "e0000077"),
            "list": lambda: self.command(self.listing),
            "write": lambda: self._write(self.world),
            "correct": self._correct,
            "write, into an empty log": lambda: self._write_twice(self.empty),
            f"write, into a log of {LOG_LINES:,} lines": lambda: self._write_twice(self.long),
        }

    def command(self, *arguments, where=None):
        return [self.python.with_name("recall"), *arguments], "", where or self.world

    def _search(self, *options):
        return self.command("search", next(self.questions), *options)

    def _write(self, project):
        return self.command("write", self.words(15), "--gate", "fact", where=project)

    def _write_twice(self, project):
        """The second is timed. It is the one that has to index the first."""
        self._run(self._write(project))
        return self._write(project)

    def _correct(self):
        return self.command("correct", self.words(20), "--replaces", f"e{next(self.numbers):07}")

    def _start(self, part):
        return self._hook("SessionStart", "--part", part, source="startup")

    def _bash(self, event, command, **fields):
        return self._hook(event, tool_name="Bash", tool_input={"command": command}, **fields)

    def _edit(self):
        given = {"file_path": f"{self.world.root}/src/a.py", "old_string": "x", "new_string": "y"}
        return self._hook("PreToolUse", tool_name="Edit", tool_input=given)

    def _again(self, case):
        """Other cases change memory between two runs of this, which few real calls follow."""
        self._run(case)
        return case

    def _after_a_change(self):
        self._run(self._write(self.world))
        return self._edit()

    def _stop(self):
        self.talk.user(self.words(20)).tool("Bash", self.words(1000), command="make")
        self.talk.assistant(answer := self.words(80))
        return self._hook("Stop", last_assistant_message=answer)

    def _hook(self, event, *options, **fields):
        payload = {"hook_event_name": event, "session_id": "live", "cwd": str(self.world.root)}
        payload["transcript_path"] = str(self.talk.path)
        command = [self.python, "-P", "-m", "recall_md", "hook", *options]
        return command, json.dumps(payload | fields), self.world

    def _run(self, case):
        command, stdin, world = case
        done = world.call(*command, stdin=stdin)
        assert done.returncode == 0, done.stderr
