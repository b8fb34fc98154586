"""`recall` in a forked process, which can be killed, capped or given another clock.

The parent has imported everything, so a child starts at the command's own work.
"""

import gc
import importlib
import json
import os
import pkgutil
import resource
import select
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import machine, recall
from recall_md.cli.main import main
from recall_md.hooks.main import handle

_CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.chmod", "os.truncate", "sqlite3.connect"}


class Done(NamedTuple):
    code: int  # minus the signal, if one ended it
    out: str
    err: str
    cpu: float
    calls: int = 0  # to the file system, of the kinds that a kill is aimed at
    seconds: float = 0  # from the first such call to the end
    read: int = 0  # bytes

    @property
    def killed(self):
        return self.code == -signal.SIGKILL and not self.calls


PACKAGES = "api cli context history hooks hosts index memory model retrieval store text".split()
PACKAGES += ["api.session", "hosts.claude", "wire"]


def preload():
    """Import the product once, for all children."""
    for package in PACKAGES:
        for module in pkgutil.iter_modules(
            importlib.import_module(f"recall_md.{package}").__path__
        ):
            if module.name not in ("model", "reranker", "semantic"):
                importlib.import_module(f"recall_md.{package}.{module.name}")
    with machine():  # typer, the product and `re` load much only when it is first used
        recall("init")
        recall("promote", id := recall("write", "The port is 80")["id"], "--pin")
        recall("correct", "The port is 81", "--replaces", id)
        for command in ("import", "status", "context", "maintain"):
            recall(command)


def run(world, *arguments, stdin="", before=None, kill_at=0, kill_after=None):
    """Run a command, calling `before` in its process first.

    It gets SIGKILL at file-system call number `kill_at`, or `kill_after` seconds after its first.
    """
    streams = [tempfile.TemporaryFile() for _ in range(4)]  # noqa: SIM115
    streams[0].write(stdin.encode())
    streams[0].seek(0)
    started, starting = os.pipe()
    if not (pid := os.fork()):
        try:
            os._exit(_child(world, arguments, streams, starting, before, kill_at))
        finally:
            os._exit(70)
    os.close(starting)
    # The pipe gives a byte at the first call, and closes when the child ends.
    aimed = kill_after is not None and os.read(started, 1)
    if aimed and not select.select([started], [], [], kill_after)[0]:
        os.kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    os.close(started)
    _, out, err, measures = map(_drain, streams)
    cpu = usage.ru_utime + usage.ru_stime
    return Done(os.waitstatus_to_exitcode(status), out, err, cpu, *json.loads(measures or "[]"))


def payload(world, event, session="s1", **fields):
    """What the host sends to a hook."""
    found = {"hook_event_name": event, "session_id": session, "cwd": str(world.root)}
    return json.dumps(found | {"transcript_path": str(world.transcript(session).path)} | fields)


def hook(world, event, session="s1", before=None, **fields):
    return run(world, "hook", stdin=payload(world, event, session, **fields), before=before)


def capped(megabytes, seconds):
    """For `before`: caps on the address space and on processor time."""

    def apply():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))

    return apply


def shifted(days):
    """For `before`: a wall clock that is off by so many days, in that process alone."""

    def apply():
        real, local = time.time, time.localtime
        time.time = lambda: real() + days * 86400
        time.localtime = lambda moment=None: local(time.time() if moment is None else moment)

    return apply


def _child(world, arguments, streams, starting, before, kill_at):
    gc.freeze()  # closing a database of the parent's would drop our locks on it
    signal.alarm(300)
    for number in range(3):
        os.dup2(streams[number].fileno(), number)
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, closefd=False)  # noqa: SIM115
        for number, mode in enumerate("rww")
    )
    os.environ.clear()
    os.environ.update(world.env)
    os.chdir(world.root)
    if before:
        before()
    times = []

    def count(event, details):
        # An open by descriptor flags is a lock, or the sync of a folder after a change.
        if event in _CHANGES or (event == "open" and details[1] != "r"):
            if not times:
                os.write(starting, b".")
            times.append(time.monotonic())
            if len(times) == kill_at:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    code = _command(list(map(str, arguments)))
    sys.stdout.flush()
    sys.stderr.flush()
    seconds = time.monotonic() - times[0] if times else 0
    os.write(streams[3].fileno(), json.dumps([len(times) or 1, seconds, _bytes_read()]).encode())
    return code


def _command(arguments):
    try:
        if arguments == ["hook"]:  # below the catch-all of its `main`, so that a crash shows
            sys.stdout.write(handle(sys.stdin.buffer.read()))
        else:
            main(arguments)
    except SystemExit as done:
        return done.code or 0
    except BaseException:
        traceback.print_exc()
        return 70
    return 0


def _bytes_read():
    counters = Path("/proc/self/io")
    return int(counters.read_text().split()[1]) if counters.exists() else 0


def _drain(stream):
    with stream:
        stream.seek(0)
        return stream.read().decode(errors="replace")
