"""The two memory formats and the history format, in process."""

import io

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Form, Gate
from recall_md.store import entryfile, fields, header, historyfile, listfile, listwriter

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
NOTE = Entry("k7m2qx4a", "Text", gate=Gate.FACT, form=Form.NOTE)
texts = st.lists(st.sampled_from(FRAGMENTS), min_size=1).map("".join).map(str.strip).filter(bool)


@given(texts, texts, texts)
def test_any_note_reads_back_from_a_log(text, why, other):
    log = "# 2026-03-02\n\n" + listwriter.note("14:32", NOTE._replace(text=text, why=why))
    log += listwriter.note("14:33", Entry("p4w9hd6e", other, form=Form.NOTE))
    (first, second), _, problems = listfile.parse(log, log=True)
    assert (first.id, first.text, first.why, first.status) == ("k7m2qx4a", text, why, "active")
    assert (second.text, problems) == (other, [])


@given(texts, texts)
def test_any_entry_reads_back_from_its_file(text, command):
    file = entryfile.render(Entry("k7m2qx4a", text, commands=(command,)))
    [entry], _, problems = entryfile.parse(file)
    assert (entry.full, list(entry.commands), entry.status, problems) == (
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
    entries, _, problems = listfile.parse(page.replace("\n  - ", f"\n{indent}- "), log=False)
    assert [(" ".join(e.text.split()), e.status) for e in entries] == [
        ("Use Postgres - replicas come later", "active"),
        ("Migrate the schema", "done"),
        ("A paragraph that is wrapped over two lines.", "active"),
        ("Queue — 2026-02-23 - **Decision**: Use SQS - **Rationale**: no servers", "active"),
    ]
    assert (entries[0].why, entries[0].section) == ("concurrent writers", "Storage")
    assert (entries[3].id, problems) == ("tr0123456789", [])


@pytest.mark.parametrize("place", range(4))
def test_setting_a_field_on_a_page_changes_only_that_entry(place):
    before = listfile.parse(PAGE, log=False).entries
    after = listfile.parse(
        listwriter.patch(PAGE, before[place], {"pinned": True}), log=False
    ).entries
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
    [entry], _, problems = entryfile.parse(text)
    assert fields.of_entry(entry) == {
        "sha": "0123456",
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
    [entry], _, [problem] = entryfile.parse(f"---\n{frontmatter}\n---\nText")
    assert (entry.text, problem.line) == ("Text", line)
    assert cause in problem.message


def test_prose_between_two_rules_is_not_frontmatter():
    [entry], _, problems = entryfile.parse("---\nJust a sentence\n---\nand another")
    assert "Just a sentence" in entry.text
    assert problems == []


@pytest.mark.parametrize(
    ("frontmatter", "values"),
    [
        ("lastVerified: Monday, March 2, 2026", {"last_verified": "2026-03-02"}),
        ("due: Mon, 02 Mar 2026 10:00:00 GMT", {"due": "2026-03-02"}),
        ("due: 1.2.2026", {"due": "2026-02-01"}),
        ("pinned:\xa0true", {"pinned": True}),
        ("pinned: true\npinned: true", {"pinned": True}),
        ("paths: a.json, b.json", {"paths": ["a.json", "b.json"]}),
        ("commands: [“npm install”]", {"commands": ["npm install"]}),
        ("commands: echo 'a, b'", {"commands": ["echo 'a, b'"]}),
        ("was: red, white and blue", {"was": ["red, white and blue"]}),
    ],
)
def test_values_as_people_type_and_paste_them(frontmatter, values):
    [entry], _, problems = entryfile.parse(f"---\n{frontmatter}\n---\nText")
    assert (entry.text, fields.of_entry(entry), problems) == ("Text", values, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\ndue: 1/2/2026 9.30\n---", "not a clear date"),
        ("---\nstatus: done\nStatus: active\n---", "`status` is set twice"),
        ('---\npaths: ["src\\new"]\n---', "backslash"),
        ("---\npinned:true\n---", "`key: value` lines"),
        ("+++\npinned = true\n+++", "`key: value` lines"),
        ("# Title\n---\nstatus: superseded\n---", "must come first"),
    ],
)
def test_frontmatter_that_could_be_misread_is_named(text, cause):
    [entry], _, [problem] = entryfile.parse(f"{text}\nText")
    assert entry.text.endswith("Text") and cause in problem.message


@pytest.mark.parametrize("field", ["   1. ", "  • ", " - ", "  -\xa0"])
def test_a_field_under_any_bullet_is_read_and_can_be_removed(field):
    page = f"-\xa0Use npm\n{field}status: superseded\n-\xa0[x]\xa0Ship it\n"
    entries = listfile.parse(page, log=False).entries
    assert [(e.text, e.status) for e in entries] == [("Use npm", "superseded"), ("Ship it", "done")]
    assert (
        listwriter.patch(page, entries[0], {"status": None})
        == "-\xa0Use npm\n-\xa0[x]\xa0Ship it\n"
    )


def test_a_patch_that_would_land_inside_a_quotation_is_refused():
    with pytest.raises(RecallError, match="cannot safely"):
        header.patch('---\nnote: "a\npinned: b\nc"\n---\nText', {"pinned": True})


def test_a_key_can_be_added_after_a_block_of_text():
    patched = header.patch("---\nnote: |\n  a\n---\nText", {"pinned": True})
    assert patched == "---\nnote: |\n  a\npinned: true\n---\nText"


def test_a_numbered_line_in_a_note_of_ours_stays_text():
    log = "- 14:32 [fact] Steps ^k7m2qx4a\n  1. status: done\n"
    [note] = listfile.parse(log, log=True).entries
    assert (note.text, note.status) == ("Steps\n1. status: done", "active")


def test_a_log_that_a_formatter_has_rewritten():
    [note] = listfile.parse("* 2:32\u202fPM \\[fact\\] Herons fish ^k7m2qx4a", log=True).entries
    assert (note.text, note.tag, note.time) == ("Herons fish", "fact", 14 * 3600 + 32 * 60)


@pytest.mark.parametrize("page", ["```\n- name: build\n```", "```\n- why:"])
def test_a_field_set_on_a_code_block_belongs_to_it(page):
    [before] = listfile.parse(page, log=False).entries
    [after] = listfile.parse(listwriter.patch(page, before, {"pinned": True}), log=False).entries
    assert (after.text, after.pinned) == (page, True)


def test_a_reason_that_yaml_would_take_for_nothing_is_kept():
    note = listwriter.note("14:32", NOTE._replace(why="null"))
    assert listfile.parse(note, log=True).entries[0].why == "null"
