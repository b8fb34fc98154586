"""The command that serves memory to MCP clients."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from recall_md.cli.declare import Option
from recall_md.errors import MissingExtra, RecallError


def mcp(
    project: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="The project to serve; by default the current one."),
    ] = None,
) -> None:
    """Serve this project's memory to an MCP client, over standard input and output.

    Example: recall mcp --project ~/code/shop
    """
    folder = (project or Path()).expanduser().resolve()
    if not folder.is_dir():
        raise RecallError(f"{folder} is not a folder. Give the project's folder with --project.")
    if not project and folder == folder.parent:  # where desktop apps start their servers
        raise RecallError(f"This was started in {folder}, not in a project. Add --project FOLDER.")
    if not (find_spec("mcp") and find_spec("mcp.server") and find_spec("mcp.server.mcpserver")):
        raise MissingExtra("mcp")
    from recall_md.mcp import server

    server.build(folder).run()
