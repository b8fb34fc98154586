"""The real Codex, from npm, against a scripted Responses API on loopback."""

import json
import re
import subprocess
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.host import program, text_of

# Everything that would reach for the network is off: the scripted model is all that Codex contacts.
_CONFIG = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
{settings}

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false

[feedback]
enabled = false

[otel]
metrics_exporter = "none"

[features]
"""
_OFF = (
    "apps plugins remote_plugin plugin_sharing tool_suggest api_key_model_discovery "
    "model_catalog_lookup daemon_auto_start daemon_updates in_app_updates system_proxy_fallback "
    "skill_mcp_dependency_install unbounded_connection_retries enable_request_compression "
    "shell_snapshot"
).split()


def call(tool, **arguments):
    """A scripted turn that calls a tool."""
    return {"type": "function_call", "name": tool, "arguments": json.dumps(arguments)}


def shell(command, **options):
    return call("exec_command", cmd=command, **{"yield_time_ms": 30_000} | options)


def patch(name, line, folder="."):
    """A scripted turn that adds a file."""
    text = f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch"
    return shell(f"cd {folder} && apply_patch <<'EOF'\n{text}\nEOF")


def delegation(task, *script, **options):
    """Scripted turns that start a subagent, which has a `script` of its own, and wait for it."""
    tools = {"namespace": "multi_agent_v1"}

    def wait(request):
        agent = re.findall(r'"agent_id":"(.+?)"', text_of(request["input"]))[-1]
        return call("wait_agent", targets=[agent], timeout_ms=60_000) | tools

    return [call("spawn_agent", message=task, **options) | tools, *map(_OfASubagent, script), wait]


class _OfASubagent:
    def __init__(self, turn):
        self.turn = turn


class Run:
    """What one run sent to the model."""

    def __init__(self, requests, done):
        self.bodies, self.log = requests, done.stdout + done.stderr
        self.requests = [text_of(request["input"]) for request in requests]
        last = requests[-1]["input"]
        self.outputs = [text_of(i["output"]) for i in last if "call_output" in i.get("type", "")]
        self.id = json.loads(done.stdout.splitlines()[0])["thread_id"]


class Codex:
    def __init__(self, world, settings='sandbox_mode = "danger-full-access"'):
        self.world, self.settings = world, settings
        self.home = world.home / ".codex"
        for folder in (self.home, world.home / "tmp"):
            folder.mkdir(exist_ok=True)
        # Nothing is inherited, and `recall` is not on this PATH.
        own = ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "RECALL_HOME", "TZ")
        self.env = {key: world.env[key] for key in own} | {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "TMPDIR": str(world.home / "tmp"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }

    def talk(self, prompt, script, *arguments, trusted=True):
        """One `codex exec`. A person trusts hooks in the UI; automation has a flag for it."""
        command = [program("codex"), "exec", "--json"]
        command += ["--dangerously-bypass-hook-trust"] * trusted
        with _Model(script) as model:
            self._configure(model)
            done = subprocess.run(
                [*command, *arguments, prompt], cwd=self.world.root, env=self.env,
                stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=120,
            )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
        assert not model.unused, "scripted turns were never asked for"
        return Run(model.requests, done)

    @contextmanager
    def app(self):
        """Codex as its terminal UI and its editor extension drive it."""
        with _Model([]) as model:
            self._configure(model)
            with subprocess.Popen(
                [program("codex"), "app-server"], cwd=self.world.root, env=self.env,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                encoding="utf-8",
            ) as process:  # fmt: skip
                deadline = threading.Timer(120, process.terminate)
                deadline.start()
                try:
                    yield App(process, model)
                finally:
                    process.stdin.close()
                    process.stdout.read()
                    deadline.cancel()

    def _configure(self, model):
        config = _CONFIG.format(url=model.url, settings=self.settings)
        (self.home / "config.toml").write_text(config + "".join(f"{n} = false\n" for n in _OFF))


class App:
    """A client of Codex's app server."""

    def __init__(self, process, model):
        self.process, self.model = process, model
        client = {"name": "test", "version": "1"}
        self.ask("initialize", clientInfo=client, capabilities={"experimentalApi": True})
        self._send({"method": "initialized"})

    def ask(self, method, **parameters):
        id = uuid.uuid4().hex
        self._send({"id": id, "method": method, "params": parameters})
        reply = next(message for message in self._messages() if message.get("id") == id)
        assert "result" in reply, reply
        return reply["result"]

    def turn(self, thread, prompt, script, *, answers=None, mode="default"):
        """Returns the turn's id. The `answers` are for the model's questions."""
        self.model.unused = list(script)
        turn = self.ask(
            "turn/start",
            threadId=thread,
            input=[{"type": "text", "text": prompt}],
            collaborationMode={"mode": mode, "settings": {"model": "scripted"}},
        )
        for message in self._messages():
            if message.get("method") == "item/tool/requestUserInput":
                self._send({"id": message["id"], "result": {"answers": answers}})
            elif (
                message.get("method") == "turn/completed"
                and message["params"]["threadId"] == thread  # and not a subagent's
            ):
                return turn["turn"]["id"]
        raise AssertionError("Codex ended in the middle of a turn")

    def _send(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def _messages(self):
        return map(json.loads, self.process.stdout)


class _Model(ThreadingHTTPServer):
    """Answers each request with the next turn.

    That is a text, an output item, a list of items, or a function from the request to one of these.
    """

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.unused, self.requests = list(script), []
        self._of_subagents = []
        self._lock = threading.Lock()

    def sent(self, *, to_a_subagent=False):
        """The text of each request."""
        requests = self._of_subagents if to_a_subagent else self.requests
        return [text_of(request["input"]) for request in requests]

    def next_turn(self, request, *, of_a_subagent):
        with self._lock:
            (self._of_subagents if of_a_subagent else self.requests).append(request)
            for turn in self.unused:
                if isinstance(turn, _OfASubagent) == of_a_subagent:
                    self.unused.remove(turn)
                    return turn.turn if of_a_subagent else turn
        return "(unscripted)"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


def _item(turn):
    id = uuid.uuid4().hex
    if isinstance(turn, str):
        content = [{"type": "output_text", "text": turn}]
        return {"type": "message", "id": f"msg_{id}", "role": "assistant", "content": content}
    return turn | {"call_id": f"call_{id}"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        of_a_subagent = self.headers.get("x-openai-subagent") == "collab_spawn"
        turn = self.server.next_turn(request, of_a_subagent=of_a_subagent)
        turn = turn(request) if callable(turn) else turn
        items = map(_item, turn if isinstance(turn, list) else [turn])
        id = uuid.uuid4().hex
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        usage["input_tokens_details"] = {"cached_tokens": 60}
        events = [
            {"type": "response.created", "response": {"id": id}},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {"id": id, "usage": usage}},
        ]
        body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        """Keep test output quiet."""
