"""UserPromptSubmit and UserPromptExpansion."""

from __future__ import annotations

from recall_md.hooks.call import Call
from recall_md.store import live, usage
from recall_md.text import encoding, redact

_MAX_KEPT = 20_000


def submitted(call: Call) -> None:
    text = encoding.mend(call.get("prompt")).strip()
    from_a_person = not text.startswith("<task-notification>")
    with call.attempt("noting the prompt"), live.editing(call.session) as record:
        # A typed command counts for its own turn and for the person's reply.
        typed = record.get("typed")
        if typed and from_a_person and typed.get("prompt_id") != (call.get("prompt_id") or None):
            typed["replies"] = typed.get("replies", 0) + 1
            if typed["replies"] > 1 or text.startswith("/"):
                del record["typed"]
        if from_a_person and text and call.project.settings.capture:
            record["prompts"] = [*record.get("prompts", [])[-2:], redact.redact(text)[:_MAX_KEPT]]
    call.capture()
    with call.attempt("recall for a prompt"):
        _recall(call, text if from_a_person and not text.startswith("/recall") else "")


def expanded(call: Call) -> None:
    """Record the command with its exact text. The host's `$ARGUMENTS` is not byte-exact."""
    plugin, _, name = call.get("command_name").lstrip("/").rpartition(":")
    text = encoding.mend(call.get("command_args")).replace("\r\n", "\n").strip()[:_MAX_KEPT]
    text = redact.without_private(text, closed_only=True)
    secret = redact.find_secret(text)
    with live.editing(call.session) as record:
        record.pop("typed", None)
        if plugin in ("", "recall") and name.startswith("recall-"):
            record["typed"] = {"name": name, "prompt_id": call.get("prompt_id")}
            record["typed"] |= {"secret": secret[0]} if secret else {"text": text}


def _recall(call: Call, text: str) -> None:
    from recall_md.context import lines, prompt

    record, catalog = call.record, call.catalog
    if "since" not in record:  # we missed its start, or the cache was deleted
        with live.editing(call.session) as record:
            record |= prompt.baseline(catalog)
    held, since = set(record.get("shown", {})), record["since"]
    found, own = prompt.news(catalog, call.session, since, held | set(record.get("old_news", [])))
    if text and call.project.settings.prompt_recall:
        found += prompt.relevant(catalog, text, held | {entry.id for entry in own})
    context, chosen = prompt.render(catalog, found)
    call.context.append(context)
    if not (chosen or own):
        return
    ids = [item.entry.id for item in chosen]
    with live.editing(call.session) as record:
        told = {entry.id: lines.version(entry) for entry in own + [item.entry for item in chosen]}
        record["shown"] = record.get("shown", {}) | told
        record["old_news"] = [*record.get("old_news", []), *told]
        live.note_injected(record, "prompt", {item.entry.id: item.why for item in chosen})
    if chosen:
        usage.record(call.project, "prompt", ids, len(context))
