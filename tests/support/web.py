"""`recall serve` as a real process on a free loopback port, and a client for it."""

import json
import re
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from tests.support.world import RECALL


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    def __init__(self, process):
        self.process = process
        self.url, port = re.search(r"http://127.0.0.1:(\d+)/", process.stdout.readline()).group(
            0, 1
        )
        self.port = int(port)

    def call(self, path, method="GET", body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            found = {name.lower(): value for name, value in response.getheaders()}
            return Reply(response.status, found, response.read().decode())

    def data(self, path, **parameters):
        reply = self.call(f"{path}?{urlencode(parameters)}")
        assert reply.status == 200 and reply.json["success"], reply.text
        return reply.json["data"]

    def token(self):
        return re.search(r'name="recall-token" content="(.+?)"', self.call("/").text)[1]

    def post(self, path, headers=None, **body):
        usual = {"Content-Type": "application/json", "X-Recall-Token": self.token()}
        return self.call(path, "POST", json.dumps(body), usual | (headers or {}))


@contextmanager
def serving(world, *options, recall=RECALL):
    command = [*recall, "serve", "--port", "0", *options]
    with subprocess.Popen(
        command, cwd=world.root, env=world.env, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
