"""The targets whose input is text. Each takes bytes, and raises if a property does not hold."""

import io
import shlex
import sqlite3
from contextlib import suppress
from datetime import datetime
from functools import cache

from recall_md.errors import RecallError
from recall_md.memory import duplicates
from recall_md.model.entry import Entry, Form, Gate
from recall_md.retrieval import query
from recall_md.store import entryfile, header, historyfile, listfile, listwriter
from recall_md.text import clock, dates, encoding, shell, words

ENTRY = """\
---
id: k7m2qx4a
gate: behavior
created: 2026-03-02
last_verified: 2 March 2026  # by Zoë
pinned: true
commands: ["npm install"]
was:
  - npm
---
Install packages with pnpm, never npm.

Why: the lockfile is pnpm's.
"""
PAGE = """\
# 2026-03-02

<!-- a comment -->
- 14:32 [decision] Use Postgres ^p4w9hd6e
  - why: concurrent writers
- 15:10 [promoted] ^p4w9hd6e
* [ ] Migrate the schema
  - due: 2026-04-01

A paragraph that is
wrapped.

## Queue ^tr0123456789
- **Decision**: Use SQS
"""
HISTORY = """\
---
session: "s1"
messages: 2
tokens: {"a": {"input": 1}}
---

## user · 2026-03-02T10:00:00+00:00 ^abcdefghij

Open the café

## command (failed) · 2026-03-02T10:00:05+00:00 ^bcdefghijk

make
"""
QUERIES = [
    *("maxRetryCount in C++", '"a" OR b* NEAR(c)', "用户 设置", "what broke last Tuesday evening"),
    *("yesterday 2pm", "3 days ago", "in two weeks", "2nd of March 2026", "2026-03-02T10:00Z"),
]
COMMANDS = [
    *("recall write 'a b' --gate fact", 'recall log "a \\" b"', "recall log - <<'E'\ntext\nE"),
    *("A=1 sudo -u me npm i && sh -c 'make' > out 2>&1", 'echo "$(date)" `id` ${A} # c'),
]


_NOTE = Entry("k7m2qx4a", "Added", gate=Gate.FACT, form=Form.NOTE)


def entry(data):
    """Any bytes parse; any text reads back; a patch changes one field and keeps the rest."""
    text = encoding.decode(data)
    if encoding.sniff(data)[1] == "utf-8" or len(data) % 2 == 0:
        assert encoding.encode_like(data, text) == data, "an empty edit changes the bytes"
    before, _, problems = entryfile.parse(text)
    if before and before[0].id and not problems:
        with suppress(RecallError):  # it may refuse
            after, _, problems = entryfile.parse(header.patch(text, {"pinned": False}))
            assert not problems, "a patch breaks the frontmatter"
            assert _said(after) == _said([before[0]._replace(pinned=False)]), "a patch does more"
    if text := text.strip():
        file = entryfile.render(Entry("k7m2qx4a", text, was=(text,)))
        [read], _, problems = entryfile.parse(file)
        assert (read.full, read.was, problems) == (text, (text,), []), "round trip"


def page(data):
    """The same for a list file, where a note must also survive whatever stands before it."""
    text, log = encoding.decode(data), len(data) % 2 == 0
    before, _, problems = listfile.parse(text, log=log)
    if before and not problems:
        place = len(data) // 2 % len(before)
        patched = listwriter.patch(text, before[place], {"pinned": True})
        after = listfile.parse(patched, log=log).entries
        before[place] = before[place]._replace(pinned=True)
        assert _said(after) == _said(before), "a patch does more, or less"
    if said := text.strip():
        note = listwriter.note("14:32", _NOTE._replace(text=said, why=said))
        [read], _, problems = listfile.parse(note, log=True)
        assert (read.text, read.why, problems) == (said, said, []), "round trip"
    note = listwriter.note("14:32", _NOTE)
    found = listfile.parse(f"{text}\n{note}", log=True).entries
    assert [(e.id, e.text) for e in found[-1:]] == [("k7m2qx4a", "Added")], "an added note is lost"


def _said(entries):
    """Less where they are. A lead-in that is given a field becomes an entry of its own."""
    nowhere = {"line": 0, "end": 0, "first_step": 0, "leads_in": False}
    return [e._replace(text=" ".join(e.text.split()), **nowhere) for e in entries]


def history(data):
    """Offsets and lines point at the text, and any message reads back."""
    historyfile.parse_header(data)
    for stored in historyfile.parse(io.BytesIO(data)):
        assert data[stored.start :].startswith(stored.raw), "wrong offset"
        assert stored.line == data.count(b"\n", 0, stored.start) + 1, "wrong line"
        clock.iso(stored.message.time)
    if text := encoding.decode(data).strip():
        said = [historyfile.Message(id, "user", 1e9, text) for id in "ab"]
        body = "".join(map(historyfile.render, said)).encode()
        assert [s.message for s in historyfile.parse(io.BytesIO(body))] == said, "round trip"
        head = historyfile.render_header({"title": text}).encode()
        assert historyfile.parse_header(head) == {"title": text}, "round trip of the frontmatter"


def question(data):
    """FTS5 accepts every term, and a date is a period or a RecallError."""
    text, now = encoding.decode(data), datetime(2026, 3, 4, 12)
    for term in query.parse(text):
        _index().execute("SELECT * FROM t WHERE t MATCH ?", [term.match]).fetchall()
    words.subjects(text), words.negated(text), duplicates.claim(text)
    assert len(words.unaccented(text)) == len(text), "a character has moved"
    periods, _ = dates.named_in(text, now)
    for ahead in (False, True):
        with suppress(RecallError):
            periods.append(dates.parse(text, now, ahead=ahead))
    assert all(period.start <= period.end for period in periods), "a period runs backwards"
    if day := clock.spelled_day(text):
        assert clock.spelled_day(day) == day, "a date does not read back"


@cache
def _index():
    db = sqlite3.connect(":memory:")
    db.execute(f"CREATE VIRTUAL TABLE t USING fts5(text, tokenize='{words.TOKENIZER}')")
    return db


def command(data):
    """A plain line has the words that shlex finds, and quoted words read back. Nothing is run."""
    text = encoding.decode(data)
    line = shell.parse(text)
    assert all(shell.invocations(text)), "a call without a program"
    if line.plain and "\n" not in text:
        assert line.commands[0].words == shlex.split(text), "a plain line is split unlike shlex"
    arguments = ["recall", *text.split(",")]
    assert shell.parse(shlex.join(arguments)).commands[0].words == arguments, "round trip"
