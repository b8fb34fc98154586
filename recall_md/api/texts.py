"""Arguments that may be one text or several."""

from __future__ import annotations

from collections.abc import Iterable

Texts = str | Iterable[str]


def each(*given: Texts) -> tuple[str, ...]:
    """A lone text is one text, not its characters."""
    found: list[str] = []
    for texts in given:
        if isinstance(texts, str):
            found.append(texts)
        elif hasattr(texts, "id"):  # a result is a named tuple, and would pass for several texts
            raise TypeError(f"Give the id as text, such as `entry.id`, not {type(texts).__name__}.")
        else:
            found += each(*texts)
    return tuple(found)


def if_given(texts: Texts | None) -> tuple[str, ...] | None:
    return None if texts is None else each(texts)
