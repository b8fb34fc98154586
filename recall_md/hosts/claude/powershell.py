"""The `PATH` that a hook sets reaches only the Bash tool, so PowerShell is told the full path."""

import os
import re
import sys

from recall_md.model.hook import HookCall

_NOT_FOUND = r"\Wrecall\W is not recognized|\(recall:String\)"  # the second, in any language


def at_a_start() -> str:
    if sys.platform != "win32" and not os.environ.get("CLAUDE_CODE_USE_POWERSHELL_TOOL"):
        return ""
    import shutil

    return "" if shutil.which("recall") else _advice()


def after_a_failure(call: HookCall) -> str:
    """A subagent was told nothing at its start."""
    return _advice() if call.tool.is_powershell and re.search(_NOT_FOUND, call.error) else ""


def _advice() -> str:
    from recall_md.hosts import shim

    return f"In PowerShell, run `recall` as: {shim.for_powershell()}"
