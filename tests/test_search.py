"""Search, ranked and exact."""

import shutil
import sqlite3
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md import Recall
from recall_md.retrieval.shelf import Shelf
from recall_md.store.project import locate

NOTES = {
    "pve-01": "The hypervisor is pve-01",
    "pve-02": "The spare is pve-02",
    "2026.4.10": "Pinned to 2026.4.10 for now",
    "@scope/pkg": "Import from @scope/pkg",
    "don't": "We don't rebase",
    "NOT": "Do NOT squash",
    '"': 'A lone " breaks the parser',
    "to be or": "To be or whatever",
    "1.0.21": "Release 1.0.21 leaks",
    "DEC-0054": "See DEC-0054",
    "atomic_write_json": "Save through atomic_write_json",
    "atomicWriteJson": "Save through atomic_write_json",
    "max_retry_count": "Raise maxRetryCount",
    "github": "Issues live on GitHub",
    "src/a.py": "Start in src/a.py",
    "C++": "The engine is C++",
    "plan C": "We fell back on plan C",
    "!=": "Compare with != here",
    "用户": "验证用户身份后重跑gen-itgc后完成",
    "用户身份": "验证用户身份后重跑gen-itgc后完成",
    "itgc": "验证用户身份后重跑gen-itgc后完成",
    "resume": "Her résumé is attached",
    "what did we choose for caching?": "We chose Redis as the cache",
    "prod db": "The production database is in Dublin",
    "hypervsior": "The hypervisor is pve-01",
    "c1d5e7b": "Fixed by 3f2a9c1d5e7b8a6f",
}


@pytest.fixture
def notes(world):
    world.put("memory/recall.yaml", "format: 1\n")
    world.put("memory/registers/facts.md", "".join(f"- {n}\n" for n in set(NOTES.values())))
    return Recall()


@pytest.mark.parametrize("query", NOTES)
def test_the_right_note_comes_first(notes, query):
    assert notes.search(query)[0].text == NOTES[query]


@given(
    st.text(
        alphabet=st.sampled_from("\"'*:^()-+{}.,\\ \0NEAROT用é_") | st.characters(codec="utf-8"),
        min_size=1,
    )
)
def test_no_query_is_syntax(notes, query):
    if query.strip():
        assert len(notes.search(query)) <= 10
        assert all(
            query.strip("\n") in hit.text
            for hit in notes.search(query, exact=True)
            if hit.entry and query == query.strip() and "-" not in query
        )


def test_the_output_says_when_a_word_was_respelt(world, notes):
    assert 'Nothing has "hypervsior"; also looked for "hypervisor"' in world.run(
        "search", "hypervsior"
    )
    assert world.found("zebra") == world.found("pve03x") == []


def test_curated_ranks_above_raw_and_current_above_retired(shop):
    shop.transcript().chat("Is the heron grey?", "Yes.")
    shop.run("import")
    shop.run("archive", shop.entry("The heron is tall"))
    shop.note("The heron is quiet")
    shop.entry("The heron is patient")
    assert [hit["tier"] for hit in shop.hits("heron")][:2] == ["register", "daily"]
    assert [hit["tier"] for hit in shop.hits("heron", "--tier", "archive,history")] != []
    assert shop.found("heron", "--tier", "history") == ["Is the heron grey?"]


def test_copies_collapse_into_the_curated_one(shop):
    for session in "ab":
        shop.transcript(session).chat("Deploy on Tuesdays")
    shop.run("import")
    id = shop.entry("Deploy on Tuesdays.")
    assert [(hit["id"], hit["copies"]) for hit in shop.hits("deploy")] == [(id, 3)]


def test_an_answer_is_found_by_its_question_and_a_period_by_its_name(world):
    for session, month in (("a", 3), ("b", 6)):
        start = datetime(2025, month, 10).timestamp()
        world.transcript(session, at=start).chat(
            f"Pick a queue for billing, take {month}", f"SQS {month}."
        )
    world.run("import")
    for month, name in ((3, "March"), (6, "June")):
        question, answer = world.found(f"which queue did we pick for billing in {name}?")[:2]
        assert (question[-1], answer) == (str(month), f"SQS {month}.")
    assert len(world.found("billing queue")) == 2
    assert len(world.found("billing", "--since", "2025-05-01", "--until", "June 2025")) == 1


def test_a_hit_in_a_long_message_is_the_piece_that_matches(world):
    world.transcript().chat(
        "Explain", "Filler line.\n" * 500 + "The heron is here.\n" + "More filler.\n" * 500
    )
    world.run("import")
    for mode in ([], ["--exact"], ["--regex"]):
        [hit] = world.hits("heron", *mode)
        assert "heron" in hit["snippet"] and len(hit["text"]) < 2100
        assert len(world.json("show", hit["id"])["text"]) > 12_000


def test_scopes(world):
    world.transcript("one").chat("Heron one")
    world.transcript("two").chat("Heron two")
    world.at("other").transcript("three").chat("Heron three")
    assert world.json("import")["sessions"] == 2
    assert world.json("import", "--global")["sessions"] == 1
    assert world.agent("two").found("heron", "--session", "current") == ["Heron two"]
    assert (len(world.found("heron")), len(world.found("heron", "--global"))) == (2, 3)


def test_hand_edits_are_seen_by_the_next_search(shop):
    path = shop.put("memory/registers/facts/a.md", "Herons fish")
    shop.transcript().chat("Otters swim", "They do.")
    shop.run("import")
    assert len(shop.found("herons otters")) == 2
    path.write_text("Egrets fish")
    [history] = shop.store.glob("projects/*/history/*.md")
    history.write_text(history.read_text().replace("Otters", "Beavers"))
    assert shop.found("herons otters") == []
    assert shop.found("egrets beavers") == ["Egrets fish", "Beavers swim"]
    path.unlink()
    history.unlink()
    assert shop.found("egrets beavers") == []


def test_exact_search_finds_what_the_binding_would_skip(shop):
    shop.put(".gitignore", "*\n")
    shop.put(
        "memory/daily/2026-01-01.md",
        b"- bad \xff\xfe needle\r\n- later needle\r\n<!-- needle -->\n",
    )
    shop.put("memory/registers/a:1:b/odd.md", "a.b (needle)")
    hits = shop.hits("--exact", "needle", "--limit", "0")
    assert sorted(hit["line"] for hit in hits) == [1, 1, 2, 3]
    assert len(shop.hits("--regex", "needle$")) == 2
    assert shop.found("--exact", "a.b (") == ["a.b (needle)"]
    assert shop.found("--exact", "NEEDLE") == []
    assert len(shop.found("--exact", "NEEDLE", "-i")) == 4


def test_a_bounded_refresh_banks_its_progress(world, monkeypatch):
    monkeypatch.setattr("recall_md.index.base._COMMIT_SECONDS", 0)
    world.put("memory/recall.yaml", "format: 1\n")
    for n in range(4):
        world.put(f"memory/registers/facts/{n}.md", f"Fact {n}")
    assert [Shelf(locate(), seconds=0).catalog.index.behind for _ in range(2)] == [3, 2]
    catalog = Shelf(locate()).catalog
    assert (len(catalog.all()), catalog.index.repairs) == (4, 0)


def test_a_copied_home_forgets_the_originals_files(world):
    world.transcript().chat("Herons fish")
    world.run("import")
    copy = shutil.copytree(world.store, world.folder / "copy")
    [hit] = world.with_env(RECALL_HOME=str(copy)).hits("herons")
    assert hit["path"].startswith(str(copy)) and hit["copies"] == 1


@pytest.mark.parametrize("fault", ["junk", "damaged", "missing", "locked", "in the way"])
def test_search_answers_whatever_state_the_index_is_in(shop, fault):
    for n in range(60):
        shop.transcript(f"s{n}").chat(f"Talk of {'herons' if n == 7 else 'otters'}")
    shop.run("import")
    shop.entry("Herons fish")
    indexes, held = list(shop.store.glob("cache/*/*.db")), []
    for index in indexes:
        data = index.read_bytes()
        if fault == "locked":
            held.append(sqlite3.connect(index, isolation_level=None))
            held[-1].execute("BEGIN EXCLUSIVE")
        elif fault in ("junk", "damaged"):
            index.write_bytes(
                (data[:16384] if fault == "damaged" else b"").ljust(len(data), b"\xaa")
            )
    if fault in ("missing", "in the way"):
        shutil.rmtree(shop.store / "cache")
    if fault == "in the way":
        (shop.store / "cache").write_text("")
    assert shop.found("herons") == ["Herons fish", "Talk of herons"]
    if fault in ("junk", "damaged", "missing"):
        for index in indexes:
            assert sqlite3.connect(index).execute("PRAGMA quick_check").fetchone() == ("ok",)


def test_the_quick_way_to_a_plain_search_answers_as_the_full_one(world, notes):
    for options in ([], ["--json", "--limit", "1"]):
        assert world.run("search", "pve", "01", *options) == world.run(
            "search", *options, "--", "pve 01"
        )
