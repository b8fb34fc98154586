"""The command that opens memory to a browser and to scripts."""

from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.errors import MissingExtra


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 for any free port.")] = 3847,
    everywhere: Annotated[
        bool, Option("--global", help="Search and list the sessions of all projects.")
    ] = False,
) -> None:
    """Browse and review memory on a page, and query it over HTTP. For this machine only.

    Example: recall serve --port 4000
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise MissingExtra("web")
    from recall_md.web import server

    memory = memory_for("serve")
    with suppress(KeyboardInterrupt), server.listen(port) as listener:
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/"
        print(f"The memory of {memory.name} is at {address} (Ctrl+C stops it)", flush=True)
        server.run(listener, memory.folder, everywhere)
