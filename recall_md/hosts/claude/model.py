"""Asking a model through `claude -p`, for those who have set `summarize`."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile

_SECONDS = 45


def ask(prompt: str) -> str:
    """The answer; empty on any failure."""
    environment = dict(os.environ)
    environment.pop("CLAUDECODE", None)
    # Our hooks would capture that session too, and ask for its digest in turn.
    environment["RECALL_HOOKS_OFF"] = "1"
    program = shutil.which("claude") or "claude"
    try:
        done = subprocess.run(
            [program, "-p", "--no-session-persistence", "--tools", ""],
            input=prompt,
            cwd=tempfile.gettempdir(),
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout
