"""A hint to the model that a prompt may be worth a note. It never writes one."""

from __future__ import annotations

from recall_md.history import instructions
from recall_md.history.prompts import Prompt
from recall_md.store.settings import Settings

_REMINDER = (
    "recall-md: this sounds like a lasting rule or a correction. If it holds beyond this "
    "task, run `recall write 'RULE' --gate behavior{}`, and say in one line what you saved."
)


def for_prompt(typed: str, settings: Settings) -> str:
    """`typed` is the person's own words."""
    if not settings.prompt_recall or Prompt(typed).runs_our_command_or_the_hosts():
        return ""
    if not instructions.sounds_lasting(typed):
        return ""
    return _REMINDER.format(" --said last" if settings.capture else "")  # else none is kept
