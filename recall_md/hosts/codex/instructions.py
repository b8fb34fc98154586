"""The instruction files that Codex loads by itself."""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path

from recall_md.hosts import codex
from recall_md.model.hook import HookCall
from recall_md.model.published import Copy, Target, is_within
from recall_md.store.project import Project

NESTED = ("AGENTS.md", "AGENTS.override.md")
TARGETS = (Target.AGENTS,)

_BYTES_LOOKED_AT = 1024 * 1024  # at the rollout's end


def paths(project: Project) -> list[Path]:
    return [folder / name for folder in (project.root, codex.home()) for name in NESTED]


def loads(call: HookCall, project: Project, copies: list[Copy]) -> list[Copy]:
    """By the time of our hook, its rollout has what it has loaded."""
    rollout = call.subagent_transcript if call.subagent else call.transcript
    sent = _in_the_context(Path(rollout)) if rollout else ""
    return [copy for copy in copies if is_within(copy.text, sent)]


def has_sent(transcript: Path, since: int) -> str | None:
    """There is nothing to confirm, as `loads` has presumed nothing."""
    return None


def _in_the_context(rollout: Path) -> str:
    from recall_md.history.transcript import STRANGE, opened
    from recall_md.hosts.codex import content

    sent: list[str] = []
    with suppress(OSError), opened(rollout) as source:
        source.offset = max(rollout.stat().st_size - _BYTES_LOOKED_AT, 0)
        for record in source.records(sys.maxsize):
            with suppress(*STRANGE):
                items = [record["payload"]] if record["type"] == "response_item" else []
                if record["type"] == "compacted":
                    sent = []
                    items = record["payload"]["replacement_history"]
                texts = [content.text_of(i["content"]) for i in items if i.get("role") == "user"]
                sent += [text for text in texts if content.AGENTS_MD in text]
    return "\n".join(sent)
