"""Search by meaning, with the real models. They are fetched once, into the usual cache."""

import json
import os
import sys

import pytest

from tests.support.world import REAL_HOME, RECALL

NOTES = [
    "Uploads are scanned by ClamAV for malware",
    "Invoices are numbered per tenant",
    "Lunch is at noon",
]
QUESTION = "virus checking of files"
HF_HOME = os.environ.get("HF_HOME") or str(REAL_HOME / ".cache" / "huggingface")


@pytest.fixture
def notes(shop):
    shop.put("memory/registers/facts.md", "".join(f"- {note}\n" for note in NOTES))
    return shop


@pytest.fixture
def embedded(notes):
    world = notes.with_env(HF_HOME=HF_HOME)
    done = world.call(*RECALL, "reindex", "--json")
    if "could not be fetched" in done.stderr:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(done.stderr)
    assert json.loads(done.stdout)["embedded"] == len(NOTES)
    return world


def test_a_question_that_shares_no_word_finds_its_answer(embedded):
    assert embedded.found(QUESTION) == NOTES[:1]
    embedded.transcript().chat("The kitten sleeps on the sofa", "Good for her.")
    embedded.run("import")
    assert embedded.found("where does the cat nap")[0] == "The kitten sleeps on the sofa"
    embedded.note("Only this one is new")
    assert embedded.json("reindex")["embedded"] == 1
    embedded.put(embedded.store / "recall.yaml", "semantic: false\n")
    assert embedded.found(QUESTION) == []


def test_the_cross_encoder_tells_an_answer_from_a_text_on_the_same_subject(embedded, monkeypatch):
    from recall_md.index import model, reranker
    from recall_md.store.settings import Settings

    monkeypatch.setenv("HF_HOME", HF_HOME)
    judge = reranker.load(model.on_disk(Settings({}, []), "rerank_model"))
    texts = ["Paris has about two million residents.", "Paris is known for its museums."]
    together = judge.relevance("How many people live in Paris?", texts)
    assert together[0] > 3 and together[1] < 0
    assert judge.relevance("How many people live in Paris?", texts[1:]) == pytest.approx(
        together[1:], abs=1e-3
    )


def test_hooks_never_load_a_model(embedded):
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": QUESTION})
    imports = embedded.call(
        sys.executable, "-X", "importtime", "-m", "recall_md", "hook", stdin=payload
    )
    assert "recall_md.retrieval.unasked" in imports.stderr and "numpy" not in imports.stderr


def test_offline_or_with_a_broken_model_search_by_words_is_unchanged(notes):
    done = notes.with_env(HF_HUB_OFFLINE="1").call(*RECALL, "reindex")
    assert done.returncode == 0 and "embedding_model" in done.stderr
    for name in ("tokenizer.json", "model.onnx"):
        notes.put(f"../model/{name}", "junk")
    notes.put(notes.store / "recall.yaml", f"embedding_model: {notes.folder / 'model'}\n")
    found = notes.json("search", "malware")
    assert [hit["text"] for hit in found["hits"]] == NOTES[:1] and "does not load" in found[
        "notice"
    ]
