"""`recall mcp` as a real process, and the SDK's client for it."""

import json
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.world import RECALL


class Server:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def text(self, tool, failing=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert bool(result.is_error) == failing, result.content
        return result.content[0].text

    def json(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))

    def refused(self, tool, **arguments):
        return self.text(tool, failing=True, **arguments)


@contextmanager
def serving(world, *options):
    arguments = [*RECALL[1:], "mcp", *map(str, options)]
    started = StdioServerParameters(
        command=RECALL[0], args=arguments, env=world.env, cwd=world.root
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(started, read_timeout_seconds=60)) as client,
    ):
        yield Server(portal, client)
