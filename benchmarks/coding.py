"""Search and prompt recall on a project's notes: python -m benchmarks.coding [--semantic]

Both sets are model-written and model-labelled. Ranking was tuned on one, and not on the other.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.common import (
    PlainBM25,
    add_model_options,
    machine,
    percent,
    recall,
    settings,
    table,
)
from recall_md.hooks.main import handle

DATA = Path(__file__).parent / "data"
KINDS = ("plain", "paraphrase", "identifier", "typo")


def load(notes):
    """Write and promote every note. Returns each one's key, by its id."""
    keys = {}
    for note in notes:
        id = recall(
            "write", "--gate", note["gate"], "--why", note.get("why", ""), "--", note["text"]
        )["id"]
        keys[id] = note["key"]
        recall("promote", id, "--to", note["register"])
    recall("reindex")
    return keys


def injected(prompt, session, keys):
    """The notes that the prompt hook adds in a session that has been told nothing."""
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": prompt}
    return {
        keys[id]
        for id in re.findall(r"\^(\w{8})", handle(json.dumps(payload).encode()))
        if id in keys
    }


def measure(data, options):
    found = defaultdict(list)
    with machine(settings(options)):
        keys = load(data["notes"])
        baseline = PlainBM25({n["key"]: f"{n['text']} {n.get('why', '')}" for n in data["notes"]})
        for question in data["questions"]:
            hits = recall("search", "--limit", 3, "--", question["text"])["hits"]
            answers = set(question["answers"])
            found["bm25"].append(bool(answers & set(baseline.search(question["text"])[:3])))
            for kind in ("all", question["kind"]):
                found[kind].append(any(keys[hit["id"]] in answers for hit in hits))
        for n, prompt in enumerate(data["relevant_prompts"]):
            found["served"].append(
                bool(injected(prompt["text"], f"r{n}", keys) & set(prompt["answers"]))
            )
        for n, prompt in enumerate(data["unrelated_prompts"]):
            found["disturbed"].append(bool(injected(prompt, f"u{n}", keys)))
    return [percent(found[name]) for name in ("bm25", "all", *KINDS, "served", "disturbed")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=["tuning", "held-out"], help="only this set")
    add_model_options(parser)
    options = parser.parse_args()
    names = [options.set] if options.set else ["tuning", "held-out"]
    sets = {
        name: json.loads((DATA / f"coding-{name}.json").read_text(encoding="utf-8"))
        for name in names
    }
    header = [
        "Set",
        "Plain bm25 hit@3",
        "Hit@3",
        *KINDS,
        "Relevant prompts served",
        "Unrelated disturbed",
    ]
    table(header, *([name, *measure(data, options)] for name, data in sets.items()))


if __name__ == "__main__":
    main()
