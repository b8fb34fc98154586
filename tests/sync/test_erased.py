import pytest

from recall_md.sync import erased
from recall_md.sync.merge.shapes import Holds


def worked_out(old, new):
    sides = ({"WORKING.md": f"{text}\n".encode()} for text in (old, new))
    return erased.texts_between(*sides, Holds.MEMORY)


@pytest.mark.parametrize(
    ("old", "new", "texts"),
    [
        ("- hunter2", "- [purged]", {"hunter2"}),
        ("- Use hunter2, not HUNTER2!", "- Use [purged], not [purged]!", {"hunter2"}),
        ("- Use hunter2 or tiger", "- Use [purged] or [purged]", {"hunter2", "tiger"}),
        ("- Use [project x] here", "- Use [purged] here", {"[project x]"}),
        ("- Never ask Eve", "- Never ask [purged] ^abcdefgh", {"Eve"}),
        ('- A\n  - was: ["CORP\\\\jdoe"]', '- A\n  - was: ["[purged]"]', {"CORP\\jdoe"}),
        ("- Use [purged] or tiger", "- Use [purged] or [purged]", {"tiger"}),
    ],
)
def test_purged_text_is_worked_out_from_where_it_stood(old, new, texts):
    assert worked_out(old, new) == texts


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- hunter2\n- other", "- [purged]"),
        ("- Use hunter2", "- Avoid [purged]"),
        ("- Use it", "- Use [purged]"),
        ("- Acme Corp Acme Corp", "- [purged] [purged]"),
        ("- A\n  - pinned: true", "- A\n  - pinned: [purged]"),
    ],
)
def test_nothing_is_guessed(old, new):
    assert worked_out(old, new) == set()
