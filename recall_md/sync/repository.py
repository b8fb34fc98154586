"""Our bare copy of the remote. Git only stores and transports: it never sees a working tree."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError

BRANCH = "refs/heads/recall-sync"
SECONDS = 300
_FETCHED, _NEXT = "refs/fetched/recall-sync", "refs/next"
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.askPass=",
    "protocol.ext.allow=never",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "push.gpgSign=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=30",
)
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_DEFAULT_HASH": "sha1",
    "LC_ALL": "C",
}
# Set when we are called from a git hook, and about somebody else's repository.
_INHERITED = r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|.*OBJECT_DIR.*|QUARANTINE.*)"

Changes = dict[str, bytes | None]  # None deletes


class GitFailed(RecallError):
    """The message is git's own reason."""


def blob_id(content: bytes) -> str:
    """What git calls `content`."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)


class Repository:
    """The caller holds the lock that keeps other syncs out."""

    def __init__(self, folder: Path) -> None:
        if not shutil.which("git"):
            raise RecallError("sync needs git, which is not on PATH. Install it and try again.")
        self.folder = folder
        self._trees: dict[str, dict[str, str]] = {"": {}}
        self._reader: subprocess.Popen[bytes] | None = None
        folder.mkdir(exist_ok=True)
        for stale in list(folder.rglob("*.lock")):  # left by a killed git
            stale.unlink(missing_ok=True)
        self._run("init", "--quiet", "--bare", "--template=")

    def close(self) -> None:
        if self._reader:
            self._reader.communicate()

    def fetch(self, remote: str) -> str:
        """The remote's newest commit; empty if nothing was ever synced to it."""
        # A pattern, unlike a name, may match nothing.
        self._run("fetch", "--quiet", "--prune", "--no-tags", remote, f"+{BRANCH}*:{_FETCHED}*")
        return self._run("for-each-ref", "--format=%(objectname)", _FETCHED).decode().strip()

    def push(self, remote: str, commit: str) -> None:
        # A remote on this disk would take its hooks from the user's global settings.
        local = os.path.isabs(remote) or remote.startswith("file://")
        own_hooks = ["--receive-pack=git -c core.hooksPath=hooks receive-pack"] * local
        self._run("push", "--quiet", "--no-verify", *own_hooks, remote, f"{commit}:{BRANCH}")

    def ancestry(self, commit: str) -> set[str]:
        return set(self._run("rev-list", commit).decode().split()) if commit else set()

    def tree(self, commit: str) -> dict[str, str]:
        """The blob of each plain file, by its path. Links and submodules are left out."""
        if commit not in self._trees:
            listing = self._run("ls-tree", "-r", "-z", commit).decode(errors="replace")
            rows = [row.partition("\t") for row in listing.split("\0")]
            plain = ("100644", "100755")
            self._trees[commit] = {p: row[-40:] for row, _, p in rows if row.startswith(plain)}
        return self._trees[commit]

    def read(self, blob: str) -> bytes:
        reader = self._reader = self._reader or self._start("cat-file", "--batch")
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{blob}\n".encode())
        reader.stdin.flush()
        if len(head := reader.stdout.readline().split()) != 3:
            raise RecallError(f"{self.folder} is damaged. Delete it and sync again.")
        return reader.stdout.read(int(head[2]) + 1)[:-1]

    def commit(self, parent: str, changes: Changes) -> str:
        """A commit on top of `parent`. This way needs no identity, and converts no line ends."""
        who = f"recall <recall@localhost> {int(time.time())} +0000"
        script = [f"commit {_NEXT}\ncommitter {who}\ndata 5\nSync\n".encode()]
        script += [f"from {parent}\n".encode()] * bool(parent)
        for path, content in changes.items():
            if content is None:
                script.append(f"D {path}\n".encode())
            else:
                script += [f"M 100644 inline {path}\ndata {len(content)}\n".encode(), content]
        self._run("fast-import", "--quiet", "--force", "--done", given=b"".join(script) + b"done\n")
        return self._run("rev-parse", _NEXT).decode().strip()

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        inherited = {k: v for k, v in os.environ.items() if not re.fullmatch(_INHERITED, k)}
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        return subprocess.Popen(
            ["git", f"--git-dir={self.folder}", *settings, *arguments],
            cwd=self.folder,
            env=inherited | _UNATTENDED,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # with no terminal, ssh cannot ask anything
        )

    def _run(self, *arguments: str, given: bytes = b"") -> bytes:
        process = self._start(*arguments)
        try:
            output, errors = process.communicate(given, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            raise GitFailed(f"git {arguments[0]} did not finish in {SECONDS} seconds") from None
        finally:
            if process.poll() is None:
                _stop(process)
        if process.returncode:
            lines = errors.decode(errors="replace").strip().splitlines() or ["git failed"]
            reason = " ".join(lines[0].removeprefix("fatal: ").split())
            if refusal := next((line for line in lines if "rejected]" in line), ""):
                reason = refusal.rpartition("(")[2].rstrip(") ")
            raise GitFailed(without_password(reason).rstrip("."))
        return output


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End git, and the ssh that it started, in a way that lets it remove its locks."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGTERM)
