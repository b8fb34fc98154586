"""Listening on loopback, and running the application there."""

import errno
import gc
import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

import uvicorn

from recall_md.api.recall import Recall
from recall_md.errors import RecallError
from recall_md.model.actor import Actor, Party
from recall_md.web.app import create

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """A socket that accepts connections from this machine only."""
    # asyncio sends small replies without delay only on a socket that names its protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # restart at once; on Windows this would let two servers share a port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((HOST, port))
        listener.listen()
    except OSError as error:
        listener.close()
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is closed: {error.strerror}"
        raise RecallError(f"Port {port} {cause}. Choose another with --port.") from error
    return listener


def run(listener: socket.socket, root: Path, everywhere: bool) -> None:
    """Serve the project at `root` until interrupted."""
    app = create(root, listener.getsockname()[1], everywhere)
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", proxy_headers=False, loop="asyncio"
    )
    gc.freeze()  # or every full collection walks the whole framework
    threading.Thread(target=_read_ahead, args=[root], daemon=True).start()
    uvicorn.Server(config).run([listener])


def _read_ahead(root: Path) -> None:
    """Sum sessions up before a search asks for them, as that is half the cost of one."""
    with suppress(RecallError):
        for _ in Recall(root, Actor(Party.VISITOR)).summarise_ahead():
            time.sleep(0.0002)  # let a request go first
