"""A user's machine in a temporary folder, and the real `recall` run as a process in it."""

import copy
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.transcript import Transcript

REPOSITORY = Path(__file__).parents[2]
FIXTURES = REPOSITORY / "tests" / "fixtures"
RECALL = [sys.executable, "-P", "-m", "recall_md"]
REAL_HOME = Path.home()
_DROPPED = ("CLAUDE", "ANTHROPIC", "CODEX", "OPENAI", "RECALL", "XDG_", "GIT_DIR", "PYTHONDONT")


def needs(program):
    """Windows may lack it. Anywhere else that is a failure."""
    if sys.platform == "win32" and not shutil.which(program):
        pytest.skip(f"There is no {program}")


def copy_of_plugin(folder):
    """What a clone holds, without the test tools."""
    names = (".claude-plugin", "hooks", "rules", "skills", "templates", "recall_md")
    for name in names:
        shutil.copytree(REPOSITORY / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", "install.sh"):
        shutil.copy(REPOSITORY / name, folder)
    return folder


class World:
    def __init__(self, folder, name="shop"):
        self.folder = Path(folder).resolve()
        self.home = self.folder / "home"
        self.home.mkdir(parents=True)
        self.store = self.home / ".recall-md"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(_DROPPED)}
        self.env |= {"HOME": str(self.home), "USERPROFILE": str(self.home), "TZ": "UTC"}
        self.env |= {"CLAUDE_CONFIG_DIR": str(self.home / ".claude")}
        self.env |= {"CODEX_HOME": str(self.home / ".codex"), "RECALL_HOME": str(self.store)}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "Dev", f"GIT_{role}_EMAIL": "dev@example.com"}
        self.root = self.folder / name
        self.root.mkdir(parents=True)
        if shutil.which("git"):
            self.git("init", "-q", "-b", "main")
        else:  # as under wine. This is as much of a repository as we read for ourselves.
            self.put(".git/HEAD", "ref: refs/heads/main\n")

    @property
    def memory(self):
        return self.root / "memory"

    def at(self, folder):
        """The same machine, seen from another folder."""
        other = copy.copy(self)
        other.root = self.folder / folder
        other.root.mkdir(parents=True, exist_ok=True)
        return other

    def with_env(self, **variables):
        other = copy.copy(self)
        other.env = self.env | variables
        return other

    def agent(self, session="s1"):
        """The same, as the model's shell sees it."""
        return self.with_env(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID=session)

    def call(self, *command, stdin=""):
        if command[0] in ("git", "sh", "bash"):
            needs(command[0])
        return subprocess.run(
            list(map(str, command)), cwd=self.root, env=self.env, input=stdin,
            capture_output=True, encoding="utf-8", timeout=300,
        )  # fmt: skip

    def run(self, *arguments, stdin=""):
        """What `recall` prints. It must succeed."""
        done = self.call(*RECALL, *arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, command, *arguments, stdin=""):
        return json.loads(self.run(command, "--json", *arguments, stdin=stdin))

    def refused(self, *arguments, stdin=""):
        """The one line with which `recall` refuses."""
        done = self.call(*RECALL, *arguments, stdin=stdin)
        assert done.returncode == 1, done.stdout + done.stderr
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    def git(self, *arguments):
        done = self.call("git", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def put(self, name, content):
        """Write a file below the project, as a person would."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def note(self, text, *options):
        return self.json("write", "-", *options, stdin=text)["id"]

    def entry(self, text, *options):
        """Write and promote."""
        self.run("promote", id := self.note(text), *options)
        return id

    def can_quote(self, quote):
        """Whether the agent of a session with hooks may give these as the person's words."""
        arguments = ("write", f"Noted: {quote}", "--gate", "fact", "--quote", quote)
        done = self.agent().call(*RECALL, *arguments)
        assert done.returncode == 0 or "The quote is not" in done.stderr, done.stderr
        return done.returncode == 0

    def hits(self, *arguments):
        return self.json("search", *arguments)["hits"]

    def found(self, *arguments):
        return [hit["text"] for hit in self.hits(*arguments)]

    def problems(self):
        return {problem["kind"]: problem for problem in self.json("status")["problems"]}

    def files(self, folder=None):
        """The content of every file that is not cache, by its path."""
        paths = (path for path in (folder or self.folder).rglob("*") if path.is_file())
        kept = (p for p in paths if not {"cache", ".git"} & set(p.parts) and p.name != ".lock")
        return {path: path.read_bytes() for path in kept}

    def holding(self, text):
        """Every file of ours, the cache included, that holds `text`. Sync's past commits are no
        part of that: a purge leaves them, and git stores some small objects uncompressed."""
        commits = self.store / "sync/repo.git/objects"
        paths = (path for root in (self.store, self.memory) for path in root.rglob("*"))
        paths = (path for path in paths if commits not in path.parents)
        return [p for p in paths if p.is_file() and text.lower().encode() in p.read_bytes().lower()]

    def transcript(self, session="s1", **options):
        return Transcript(self, session, **options)

    def hook(self, event, session="s1", part="", **fields):
        """Send a payload to `recall hook`. Returns its answer, flattened."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root)}
        payload |= {"transcript_path": str(self.transcript(session).path)} | fields
        output = self.run("hook", *["--part", part] * bool(part), stdin=json.dumps(payload))
        answer = json.loads(output) if output.startswith("{") else {"plain": output}
        return answer | answer.pop("hookSpecificOutput", {})

    def start(self, session="s1", source="startup", **fields):
        """All that the model is told at a start, by the four hooks that a host runs."""
        parts = ("briefing", "memory-1", "memory-2", "memory-3")
        answers = [self.hook("SessionStart", session, p, source=source, **fields) for p in parts]
        texts = [answer.get("additionalContext", "") for answer in answers]
        assert all(len(text.encode("utf-16-le")) // 2 <= 9500 for text in texts)
        return "\n\n".join(filter(None, texts))

    def prompt(self, text, session="s1"):
        return self.hook("UserPromptSubmit", session, prompt=text).get("additionalContext", "")

    def failure(self, command, error, session="s1", **fields):
        """What the model is told when a shell command has failed."""
        fields |= {"tool_name": "Bash", "tool_input": {"command": command}, "error": error}
        return self.hook("PostToolUseFailure", session, **fields).get("additionalContext", "")

    def bash(self, command, session="s1", **fields):
        """PreToolUse's answer to a shell command."""
        given = {"command": command}
        return self.hook("PreToolUse", session, tool_name="Bash", tool_input=given, **fields)
