"""One very large transcript: imported in little memory, and followed by hooks in bounded steps."""

import json
import shutil
import subprocess
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.common import machine
from benchmarks.faults import checks
from benchmarks.faults.checks import Skipped, expect, works
from benchmarks.faults.process import hook
from recall_md.history import cursor
from recall_md.index.history import HistoryIndex
from recall_md.store import historyfile
from recall_md.store.project import locate
from tests.support.world import RECALL

MEMORY_MB = 150
HOOK_SECONDS = 3  # of processor time; the hooks' own budgets add up to about half of this


def campaign(megabytes, chance):
    if not Path("/proc/self/status").exists():
        raise Skipped("memory is read from Linux's /proc")
    with machine() as world:
        works(world, "init")
        count = _write_transcript(world, megabytes, chance)
        first = _follow(world, banked=_offset)
        started = time.monotonic()
        peak = _peak_of_import(world)
        seconds = time.monotonic() - started
        expect(peak < MEMORY_MB, f"the import took {peak} MB")
        project = locate(world.root)
        ids = [m.id for m in historyfile.messages(project.history_of("s1"))]
        expect(len(ids) == len(set(ids)) == count, f"{len(ids)} messages of {count}")
        last = f"m{count - 1}"
        expect(any(t.startswith(last) for t in checks.found(world, last)), "the end is not found")
        # Now the session goes on, with the cache and then without it.
        second = _follow(world, banked=_offset, talking=True)
        HistoryIndex(project).discard()
        third = _follow(world, banked=_indexed, events=["SessionEnd"] * 2)
        shutil.rmtree(project.cache)
        third = max(third, _follow(world, banked=_offset, events=["Stop"] * 2))
        checks.hooks_are_well()
    return (
        f"{count:,} messages imported in {seconds:.0f} s and {peak} MB. Slowest hook, in processor "
        f"time: {first:.2f} s before the import, {second:.2f} s after it, {third:.2f} s with the "
        "index or the whole cache deleted"
    )


def _write_transcript(world, megabytes, chance):
    """All of it is conversation, three messages a second, which is the most to keep."""
    transcript = world.transcript()
    transcript.path.parent.mkdir(parents=True)
    words = ["".join(chance.choices("aeioubdgklmnprst", k=6)) for _ in range(5000)]
    texts = [" ".join(chance.choices(words, k=chance.randint(10, 300))) for _ in range(500)]
    count = 0
    with open(transcript.path, "w") as file:
        size = 0
        while size < megabytes * 1_000_000:
            role = ("user", "assistant")[count % 2]
            stamp = datetime.fromtimestamp(1.7e9 + count / 3, UTC).isoformat()
            content = [{"type": "text", "text": f"m{count} {chance.choice(texts)}"}]
            record = {"type": role, "uuid": f"u{count}", "timestamp": stamp} | transcript.common
            record["message"] = {"role": role, "id": f"r{count}", "content": content}
            size += file.write(json.dumps(record) + "\n")
            count += 1
    return count


def _follow(world, banked, talking=False, events=None):
    """Run hooks, each of which must get further in bounded time. Returns the longest."""
    longest = hook(world, "SessionStart", source="resume").cpu
    expect(longest < HOOK_SECONDS, f"SessionStart took {longest:.1f} s")
    for event in events or ("UserPromptSubmit", "Stop", "PreCompact", "Stop", "SessionEnd"):
        if talking:
            world.transcript(at=1.8e9).user(f"One more thing before {event}")
        before, _ = banked(world)
        done = hook(world, event, prompt="And the invoices?")
        after, complete = banked(world)
        expect(not done.code and (complete or after > before), f"{event} banked nothing")
        longest = max(longest, done.cpu)
        expect(longest < HOOK_SECONDS, f"{event} took {longest:.1f} s")
    return longest


def _offset(world):
    place = cursor.load(locate(world.root), "s1").place
    offset = place.offset if place else 0
    return offset, offset == world.transcript().path.stat().st_size


def _indexed(world):
    with closing(HistoryIndex(locate(world.root))) as index:
        return index.size(), index.was_complete()


def _peak_of_import(world):
    """The peak resident memory of a real `recall import`, plus that of its helper, in MB."""
    peaks = {}
    with subprocess.Popen(
        [*RECALL, "import"], cwd=world.root, env=world.env, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                helpers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                for pid in [process.pid, *helpers.split()]:
                    status = Path(f"/proc/{pid}/status").read_text()
                    if "python" in status.partition("\n")[0]:
                        peaks[pid] = int(status.partition("VmHWM:")[2].split()[0])
            time.sleep(0.05)
    expect(not process.returncode, "the import failed")
    return round(sum(peaks.values()) * 1024 / 1e6)
