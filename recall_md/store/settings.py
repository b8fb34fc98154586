"""Settings: the user's `recall.yaml`, then the project's."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from recall_md.errors import RecallError
from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.home import home

FORMAT = 1


class Settings:
    """Every setting, with its default."""

    format: int = FORMAT
    capture: bool = True
    summarize: bool = False
    prompt_recall: bool = True
    semantic: bool = True
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    rerank_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    sync_history: bool = False
    track_daily: bool = False
    working_words: int = 1500
    briefing_chars: int = 4000
    daily_days: int = 30
    private_registers: list[str] = ["people"]  # noqa: RUF012
    # Days that an entry stays fresh after it was verified, by register. 0 is for ever.
    stale_days: dict[str, int] = {  # noqa: RUF012
        "default": 180,
        "preferences": 365,
        "decisions": 365,
        "tech-stack": 90,
        "projects": 60,
        "open-loops": 30,
    }

    def __init__(self, values: Json, problems: list[str]) -> None:
        vars(self).update(values)
        self.problems = problems


# These run a program, fetch a model or send data away, so a repository cannot set them.
_PERSONAL = {"summarize", "semantic", "embedding_model", "rerank_model", "sync_history"}


def load(cache: Path, own: list[Path], tracked: list[Path]) -> Settings:
    """The settings in force. They are cached, so that hooks need not import yaml."""
    user = (home() / "recall.yaml").resolve()
    stamps = {str(path): stamp for path in [user, *own, *tracked] if (stamp := files.stamp(path))}
    if not stamps:
        return Settings({}, [])
    record = files.load(cache / "settings.json")
    if record.get("stamps") != stamps:
        record = {"stamps": stamps, "values": {}, "problems": []}
        for path in map(Path, stamps):
            _merge(path, path == user, record["values"], record["problems"])
        with suppress(OSError, RecallError):
            files.save(cache / "settings.json", record)
    return Settings(record["values"], record["problems"])


def _merge(path: Path, personal: bool, values: Json, problems: list[str]) -> None:
    from recall_md.store import header

    try:
        found = header.parse(files.read(path))
    except header.Unreadable as error:
        problems.append(f"{path}:{error.line}: {error}; capture is off until it parses")
        values["capture"] = False  # it may well have said so
        return
    for key, raw in found.items():
        if key == "dir" or raw == "":
            continue
        if key not in Settings.__annotations__:
            problems.append(f"{path}: there is no setting `{key}`")
        elif key in _PERSONAL and not personal:
            problems.append(f"{path}: `{key}` is read only from your own recall.yaml")
        else:
            try:
                values[key] = _combine(key, raw, values.get(key, getattr(Settings, key)))
            except ValueError as error:
                problems.append(f"{path}: `{key}` {error}")
                if key == "capture":
                    values[key] = False


def _combine(key: str, raw: Any, current: Any) -> Any:
    """The value of `key` once `raw` is laid over `current`."""
    from recall_md.store import fields

    if isinstance(current, bool):
        return fields.flag(raw) and (current or key != "capture")  # capture can only go off
    if isinstance(current, int):
        return max(current, _number(raw)) if key == "format" else _number(raw)
    if isinstance(current, list):
        return fields.names(raw)
    if isinstance(current, dict):
        given = raw if isinstance(raw, dict) else dict.fromkeys(current, raw)
        return current | {name.lower(): _number(days) for name, days in given.items()}
    return str(raw)


def _number(raw: object) -> int:
    digits = re.sub(r"[,_ ](?=\d{3}\b)", "", str(raw)).removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise ValueError(f"must be a whole number, not {raw!r}")
    return int(digits)
