"""Settings: the user's `recall.yaml`, then the project's."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.typed import Any, NamedTuple

FORMAT = 1
# These run a program, fetch a model or send data away, so a repository cannot set them.
_PERSONAL = {"summarize", "semantic", "embedding_model", "rerank_model", "sync_history"}


class BadSetting(NamedTuple):
    path: str
    line: int  # 0 if it is not known
    message: str
    stops_capture: bool = False


class Settings:
    """Every setting, with its default."""

    format: int = FORMAT
    capture: bool = True
    summarize: bool = False
    prompt_recall: bool = True
    prompt_history: bool = True
    semantic: bool = True
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    rerank_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    sync_history: bool = False
    track_daily: bool = False
    publish: str = ""  # a `Target`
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

    def __init__(self, values: Json, problems: list[BadSetting]) -> None:
        vars(self).update(values)
        self.problems = problems


def load(cache: Path, project_files: list[Path], of_the_tree: Path | None) -> Settings:
    """The settings in force. They are kept in `cache`, so that hooks need not import yaml.

    Only the file `of_the_tree` says where to publish, as that is to be the same in every clone.
    """
    user = inventory.USER_SETTINGS.path.resolve()
    stamps = {}
    for path in [user, *project_files]:
        if stamp := files.stamp(path):
            stamps[str(path)] = stamp
    if not stamps:
        return Settings({}, [])
    cached = files.load(cache)
    if cached.get("files") == stamps and cached.get("tree") == str(of_the_tree):
        return Settings(cached["values"], [BadSetting(*saved) for saved in cached["problems"]])
    values: Json = {}
    problems = []
    for path in map(Path, stamps):
        problems += _read_into(values, path, personal=path == user)
        if path != of_the_tree:
            values.pop("publish", None)
    with suppress(OSError, RecallError):
        saved = {"files": stamps, "tree": str(of_the_tree), "values": values, "problems": problems}
        files.save(cache, saved)
    return Settings(values, problems)


def is_own(key: str) -> bool:
    """Whether the user's own file switches this on."""
    values: Json = {}
    _read_into(values, inventory.USER_SETTINGS.path.resolve(), personal=True)
    return values.get(key) is True


def _read_into(values: Json, path: Path, *, personal: bool) -> list[BadSetting]:
    """Lay one file over `values`, and return what is wrong with it."""
    from recall_md.store import header

    try:
        found = header.parse(files.read(path))
    except header.Unreadable as error:
        values["capture"] = False  # it may well have said so
        message = f"{error}; capture is off until it parses"
        return [BadSetting(str(path), error.line, message, stops_capture=True)]
    problems = []
    for key, raw in found.items():
        if key == "dir" or raw == "":
            continue
        if message := _set(values, key, raw, personal):
            problems.append(BadSetting(str(path), 0, message, stops_capture=key == "capture"))
    if any(problem.stops_capture for problem in problems):
        values["capture"] = False
    return problems


def _set(values: Json, key: str, raw: object, personal: bool) -> str:
    """Set one key, or say why not."""
    if key not in Settings.__annotations__:
        return f"there is no setting `{key}`"
    if key in _PERSONAL and not personal:
        return f"`{key}` is read only from your own recall.yaml"
    try:
        values[key] = _combine(key, raw, values.get(key, getattr(Settings, key)))
    except ValueError as error:
        return f"`{key}` {error}"
    return ""


def _combine(key: str, raw: object, current: Any) -> object:
    """The value of `key` once `raw` is laid over `current`."""
    from recall_md.store import fields

    if key == "capture":  # it can only go off
        return fields.flag(raw) and current
    if key == "publish":
        return _place(raw)
    if key == "format":
        return max(current, _number(raw))
    if isinstance(current, bool):
        return fields.flag(raw)
    if isinstance(current, int):
        return _number(raw)
    if isinstance(current, list):
        return fields.names(raw)
    if isinstance(current, dict):
        given = raw if isinstance(raw, dict) else dict.fromkeys(current, raw)
        return current | {name.lower(): _number(days) for name, days in given.items()}
    return str(raw)


def _place(raw: object) -> str:
    from recall_md.model.published import Target
    from recall_md.store import fields

    if (name := str(raw).strip().lower()) in list(Target):
        return name
    try:
        return Target.CLAUDE.value if fields.flag(raw) else ""
    except ValueError:
        raise ValueError(f"must be claude or agents, not {raw!r}") from None


def _number(raw: object) -> int:
    digits = re.sub(r"[,_ ](?=\d{3}\b)", "", str(raw)).removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise ValueError(f"must be a whole number, not {raw!r}")
    return int(digits)
