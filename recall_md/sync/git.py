"""Running git unattended, and out of reach of the person's hooks and prompts."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError

SECONDS = 300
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
# What a fetch and a push say, in each version of the protocol.
_OTHER_HASH = r"mismatched algorithms|support this repository's (hash algorithm|object format)"


class GitFailed(RecallError):
    """The message is git's own reason."""


class OtherHash(GitFailed):
    """The remote names its objects with another hash than our repository does."""


def without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)


def start(repository: Path, *arguments: str) -> subprocess.Popen[bytes]:
    command = ["git", f"--git-dir={repository}"]
    for setting in _SETTINGS:
        command += ["-c", setting]
    environment = {}
    for name, value in os.environ.items():
        if not re.fullmatch(_INHERITED, name):
            environment[name] = value
    return subprocess.Popen(
        [*command, *arguments],
        cwd=repository,
        env=environment | _UNATTENDED,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,  # with no terminal, ssh cannot ask anything
    )


def run(repository: Path, *arguments: str, given: bytes = b"") -> str:
    """What git prints. It must succeed."""
    process = start(repository, *arguments)
    try:
        output, errors = process.communicate(given, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git {arguments[0]} did not finish in {SECONDS} seconds") from None
    finally:
        if process.poll() is None:
            _stop(process)
    if process.returncode:
        complaint = errors.decode(errors="replace")
        failure = OtherHash if re.search(_OTHER_HASH, complaint) else GitFailed
        raise failure(without_password(_reason(complaint)).rstrip("."))
    return output.decode(errors="replace")


def _reason(errors: str) -> str:
    """The few words of git's complaint that are worth showing."""
    lines = errors.strip().splitlines() or ["git failed"]
    for line in lines:
        if "rejected]" in line:  # ! [remote rejected] main -> main (the reason)
            _, _, reason = line.rpartition("(")
            return reason.rstrip(") ")
    return " ".join(lines[0].removeprefix("fatal: ").split())


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End git, and the ssh that it started, in a way that lets it remove its locks."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGTERM)
