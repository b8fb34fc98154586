"""History that comes back unasked: python -m benchmarks.unasked DECISIONS.json HISTORIES

DECISIONS.json is as for `benchmarks.decisions`, and the folder HISTORIES as for
`benchmarks.histories`. Every prompt and failure goes through the hook, as a new session's first.
"""

import argparse
import json
import re
import uuid
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import machine, recall, table
from benchmarks.decisions import lay_out_all
from benchmarks.histories import telling_words, unpack
from recall_md.context import past
from recall_md.history.transcript import records
from recall_md.hooks.main import handle
from recall_md.hosts.claude.content import text_of

EARLIER = 0.7  # the share of a project's sessions that make its history


class Project(NamedTuple):
    name: str
    archive: Path
    sessions: list  # as `export` gives them, the oldest first

    @property
    def earlier(self):
        return self.sessions[: int(EARLIER * len(self.sessions))]

    @property
    def later(self):
        return self.sessions[len(self.earlier) :]


def told(world, event, session="", **fields):
    payload = {"hook_event_name": event, "session_id": session or str(uuid.uuid4())}
    reply = handle(json.dumps(payload | {"cwd": str(world.root)} | fields).encode())
    return json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""


def on_prompt(world, prompt):
    """The history that comes with it, less any reminder."""
    _, title, exchanges = told(world, "UserPromptSubmit", prompt=prompt).partition(past.TITLE)
    return title + exchanges


def sessions_in(text):
    """Those of the messages that `text` names, in its order."""
    ids = re.findall(r"(?m) \^(\w+)$", text)
    return [recall("show", id)["session"] for id in ids]


def prompts_of(sessions):
    """What the person typed."""
    found = []
    for session in sessions:
        for message in session["messages"]:
            if message["kind"] == "user" and not message["detail"]:
                found.append(message["text"])
    return found


def failures_in(transcript):
    """Each command that failed, with its whole error. History keeps only the ends of that."""
    commands = {}
    for record in records(transcript):
        content = record.get("message", {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "tool_use" and block["name"] == "Bash":
                commands[block["id"]] = block["input"].get("command", "")
            elif block.get("is_error") and block.get("tool_use_id") in commands:
                error = text_of(block["content"])
                if error.startswith("Exit code"):
                    yield commands.pop(block["tool_use_id"]), error


def has_last_answer(text, prompt, conversation):
    """Whether `text` has half the words of the agent's last turn, other than the prompt's."""
    answers = [turn["text"] for turn in conversation if turn["role"] != "user"]
    wanted = telling_words(answers[-1]) - telling_words(prompt)
    return 2 * len(wanted & telling_words(text)) >= len(wanted)


def share(marks):
    return f"{sum(marks)} of {len(marks)} ({100 * sum(marks) / max(len(marks), 1):.1f}%)"


def read(archive):
    with machine() as world:
        unpack(archive, world.folder / "transcripts")
        recall("import", world.folder / "transcripts")
        sessions = sorted(recall("export")["sessions"], key=lambda session: session["started_at"])
    return Project(archive.name.removesuffix(".tar.xz"), archive, sessions)


def among_decoys(data, projects, show):
    changed = {task["name"]: task["later"] for task in data["amended"]}
    found, shown, later_first = [], [], []
    with machine() as world:
        lay_out_all(world, data)
        for task in data["tasks"]:
            text = show(task["prompt"], on_prompt(world, task["prompt"]))
            wanted = task["name"] + "-later" * (task["name"] in changed)
            found.append(wanted in sessions_in(text))
            conversation = changed.get(task["name"], task["conversation"])
            shown.append(found[-1] and has_last_answer(text, task["prompt"], conversation))
        for task in data["amended"]:
            sessions = sessions_in(on_prompt(world, task["prompt"]))
            later_first.append(sessions[:1] == [f"{task['name']}-later"])
        yield "Tasks that bring back the conversation with the decision", share(found)
        yield "Tasks for which its last answer is shown", share(shown)
        yield "The later of two decisions comes first", share(later_first)
        for project in projects:
            prompts = prompts_of(project.sessions)
            marks = [bool(show(prompt, on_prompt(world, prompt))) for prompt in prompts]
            yield f"{project.name}: prompts that get an unrelated project's history", share(marks)
        assert "hook-failure" not in world.problems()


def in_its_own_history(project, show):
    with machine() as world:
        folder = world.folder / "transcripts"
        unpack(project.archive, folder)
        earlier = {session["id"] for session in project.earlier}
        for path in list(folder.iterdir()):
            if path.stem not in earlier:
                path.unlink()
        recall("import", folder)
        marks = [bool(show(each, on_prompt(world, each))) for each in prompts_of(project.later)]
        yield f"{project.name}: later prompts that get its own history", share(marks)
        assert "hook-failure" not in world.problems()


def on_questions(project, show):
    """The questions of `benchmarks.histories`, put as prompts with all of the history behind."""
    labels = project.archive.with_name(f"{project.name}.json")
    questions = json.loads(labels.read_text(encoding="utf-8"))["questions"]
    answered, right = [], []
    with machine() as world:
        unpack(project.archive, world.folder / "transcripts")
        recall("import", world.folder / "transcripts")
        for each in questions:
            sessions = sessions_in(show(each["question"], on_prompt(world, each["question"])))
            answered.append(bool(sessions))
            if sessions:
                right.append(any(id.startswith(tuple(each["sessions"])) for id in sessions))
    yield f"{project.name}: questions about the past that get history", share(answered)
    yield f"{project.name}: of those, with the right session", share(right)


def at_failures(project, show):
    """Each session's failures meet the history of all the sessions before it."""
    marks = []
    with machine() as world:
        folder = world.folder / "transcripts"
        unpack(project.archive, folder)
        for session in project.sessions:
            transcript = folder / f"{session['id']}.jsonl"
            for command, error in failures_in(transcript):
                fields = {"tool_name": "Bash", "tool_input": {"command": command}, "error": error}
                text = told(world, "PostToolUseFailure", session["id"], **fields)
                marks.append(bool(show(f"{command}\n{error}", text)))
            recall("import", transcript)
        yield f"{project.name}: failed commands that get history", share(marks)
        assert "hook-failure" not in world.problems()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decisions", type=Path)
    parser.add_argument("histories", type=Path)
    parser.add_argument("--show", action="store_true", help="print all that is injected")
    options = parser.parse_args()
    data = json.loads(options.decisions.read_text(encoding="utf-8"))
    projects = list(map(read, sorted(options.histories.resolve().glob("*.tar.xz"))))

    def show(occasion, text):
        if text and options.show:
            print(f">>> {occasion[:500]}\n{text}\n")
        return text

    rows = list(among_decoys(data, projects, show))
    for project in projects:
        for measure in (in_its_own_history, on_questions, at_failures):
            rows += measure(project, show)
    table(["Measure", "Result"], *rows)


if __name__ == "__main__":
    main()
