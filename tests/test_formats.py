"""The two memory formats and the history format, in process."""

import io

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from recall_md.store import encoding, entryfile, header, historyfile, listfile

FRAGMENTS = [
    *(
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "- ",
        "# ",
        "## ",
        "---",
        "```",
        "\\",
        "word",
        "é用",
        "\u2028",
    ),
    *("- why: x", "- status: done", "**Why**:", " ^abcdefgh", "[x] ", "[fact] ", "12:30 ", "Why: "),
    *("<!--", "-->", "<<<<<<< HEAD", ">>>>>>> b", "=======", "`$(x)`", '"', "'", ": ", "\x85"),
    "## user · 2026-03-02T10:00:00+00:00 ^abcdefghij",
]
texts = st.lists(st.sampled_from(FRAGMENTS), min_size=1).map("".join).map(str.strip).filter(bool)


@given(texts, texts, texts)
def test_any_note_reads_back_from_a_log(text, why, other):
    log = "# 2026-03-02\n\n" + listfile.render("14:32", "fact", text, "k7m2qx4a", {"why": why})
    log += listfile.render("14:33", "note", other, "p4w9hd6e", {})
    (first, second), problems = listfile.parse(log, log=True)
    assert (first.id, first.text, first.fields, first.status) == (
        "k7m2qx4a",
        text,
        {"why": why},
        "active",
    )
    assert (second.text, problems) == (other, [])


@given(texts, texts)
def test_any_entry_reads_back_from_its_file(text, command):
    file = entryfile.render(text, {"id": "k7m2qx4a", "commands": [command]})
    [entry], problems = entryfile.parse(file)
    assert (entry.full, entry.fields["commands"], entry.status, problems) == (
        text,
        [command],
        "active",
        [],
    )


@given(st.lists(texts, min_size=1, max_size=4))
def test_any_messages_read_back_from_history(said):
    messages = [historyfile.Message(f"id{n}", "user", 1e9, text) for n, text in enumerate(said)]
    body = "".join(map(historyfile.render, messages)).encode()
    assert [stored.message for stored in historyfile.parse(io.BytesIO(body))] == messages


@given(st.text() | texts | st.sampled_from(["no", "0123456", "12:30", "1.10", "null"]))
def test_a_patched_value_is_text_to_any_yaml_reader(value):
    patched = header.patch("---\nkeep: 1\n---\nBody", {"reason": value})
    assert yaml.safe_load(patched.split("\n---\nBody")[0]) == {"keep": 1, "reason": value}


@given(st.binary())
def test_an_edit_that_changes_nothing_keeps_every_byte(data):
    data = b"x" * 10 * len(data) + data
    assert encoding.encode_like(data, encoding.decode(data)) == data


PAGE = """\
# Decisions

<!-- - a template
- in a comment -->
- [None yet]

## Empty heading

## Storage
- Use Postgres
  - why: concurrent writers
  - replicas come later
- [x] Migrate the schema

A paragraph that is
wrapped over two lines.

## Queue — 2026-02-23 ^tr0123456789
- **Decision**: Use SQS
- **Rationale**: no servers
"""


@pytest.mark.parametrize("bullet", ["-", "*", "+", "1."])
@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
def test_a_page_kept_by_hand(bullet, indent):
    page = PAGE.replace("\n- Use", f"\n{bullet} Use").replace("\n- [x]", f"\n{bullet} [x]")
    entries, problems = listfile.parse(page.replace("\n  - ", f"\n{indent}- "), log=False)
    assert [(" ".join(e.text.split()), e.status) for e in entries] == [
        ("Use Postgres - replicas come later", "active"),
        ("Migrate the schema", "done"),
        ("A paragraph that is wrapped over two lines.", "active"),
        ("Queue — 2026-02-23 - **Decision**: Use SQS - **Rationale**: no servers", "active"),
    ]
    assert entries[0].fields == {"why": "concurrent writers", "section": "Storage"}
    assert (entries[3].id, problems) == ("tr0123456789", [])


@pytest.mark.parametrize("place", range(4))
def test_setting_a_field_on_a_page_changes_only_that_entry(place):
    before, _ = listfile.parse(PAGE, log=False)
    after, _ = listfile.parse(listfile.patch(PAGE, before[place], {"pinned": True}), log=False)
    assert [e.text for e in after] == [e.text for e in before]
    assert [e.pinned for e in after] == [n == place for n in range(4)]


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-14",
        "2026/03/14",
        "14.3.2026",
        "March 14, 2026",
        "14 Mar 2026",
        "3/14/2026",
        "2026-03-14T09:00:00Z",
    ],
)
def test_frontmatter_as_people_spell_it(spelling):
    text = (
        f"\n\n---\nPinned:\tYes\nLast-Verified: {spelling}\ncommands: npm install\nsha: "
        "0123456\n---\nText"
    )
    [entry], problems = entryfile.parse(text)
    assert entry.fields == {
        "pinned": True,
        "last_verified": "2026-03-14",
        "commands": ["npm install"],
    }
    assert problems == []


@pytest.mark.parametrize(
    ("frontmatter", "line", "cause"),
    [
        ("due: 01/02/2026", 2, "not a clear date"),
        ("a: 1\npinned: maybe", 3, "true or false"),
        ("a: 1\ndescription: Rule: x", 3, "does not parse"),
        ("a: &a [1]\nb: *a", 3, "aliases"),
        ("a: " + "[" * 5000, 2, "nest"),
        ("a: " + "x" * 70_000, 2, "64 KB"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_named_and_the_text_is_kept(frontmatter, line, cause):
    [entry], [problem] = entryfile.parse(f"---\n{frontmatter}\n---\nText")
    assert (entry.text, problem.line) == ("Text", line)
    assert cause in problem.message


def test_prose_between_two_rules_is_not_frontmatter():
    [entry], problems = entryfile.parse("---\nJust a sentence\n---\nand another")
    assert "Just a sentence" in entry.text
    assert problems == []
