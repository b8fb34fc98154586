"""`recall hook`: read a payload, answer it, and exit 0 whatever happens."""

from __future__ import annotations

import os
import sys


def main(arguments: list[str]) -> None:
    try:
        options = dict(zip(arguments[::2], arguments[1::2], strict=False))
        # Bytes both ways: on Windows, Python would use the console's code page.
        data = sys.stdin.buffer.read()
        answer = handle(data, options.get("--part", ""), options.get("--host", ""))
        sys.stdout.buffer.write(answer.encode(errors="replace"))
        sys.stdout.buffer.flush()
    finally:
        os._exit(0)  # tearing the interpreter down is a tenth of a hook's time


def handle(data: bytes, part: str = "", host_name: str = "") -> str:
    """What to print for a payload."""
    if os.environ.get("RECALL_HOOKS_OFF") or not data.strip():
        return ""
    if not host_name and b'"PreToolUse"' in data:
        from recall_md.hooks import glance

        if glance.is_clear(data):
            return ""
    from recall_md.api import session
    from recall_md.hosts import registry

    try:
        host = registry.named(host_name) if host_name else registry.DEFAULT
        call = host.parse(_payload(data))
    except Exception as error:
        session.note_failure("reading a hook's payload", error)
        return ""
    if not call:
        return ""
    return host.reply(call, session.answer(host, call, part))


def _payload(data: bytes) -> dict[str, object]:
    import json
    from contextlib import suppress

    from recall_md.errors import RecallError

    with suppress(ValueError, RecursionError):
        payload = json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
        if isinstance(payload, dict) and isinstance(payload.get("hook_event_name"), str):
            return payload
    raise RecallError("it is not a JSON object with a `hook_event_name`. Check the hook's command.")
