"""The MCP server: our tools, registered with the official SDK."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from recall_md import __version__
from recall_md.errors import RecallError
from recall_md.mcp import wording
from recall_md.mcp.tools import Tools
from recall_md.text import encoding

_READING = ("context", "search", "show", "sessions")
_WRITING = ("write", "correct", "learn")


def build(folder: Path) -> MCPServer[Any]:
    """A server for the project in `folder`."""
    server: MCPServer[Any] = MCPServer(
        "recall", instructions=wording.instructions(), version=__version__, log_level="WARNING"
    )
    tools = Tools(folder)
    for name in (*_READING, *_WRITING):
        tool = getattr(tools, name)
        description = inspect.cleandoc(tool.__doc__).format(checks=wording.checks())
        hints = ToolAnnotations(
            read_only_hint=name in _READING, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(
            _answering(tool), description=description, annotations=hints, structured_output=False
        )
    return server


def _answering(tool: Callable[..., object]) -> Callable[..., str]:
    """The one place where a result becomes text, and a failure a message for the model."""

    @wraps(tool)
    def answer(**arguments: object) -> str:
        try:
            found = tool(**arguments)
        except RecallError as error:
            raise ToolError(wording.refusal(str(error))) from None
        text = found if isinstance(found, str) else json.dumps(found, ensure_ascii=False)
        return encoding.mend(text)

    return answer
