"""Search and prompt recall on a project's notes: python -m benchmarks.coding [--semantic]

Both sets are model-written and model-labelled. Ranking was tuned on one, and not on the other.
Each is measured with and without its notes' cues. With --histories, real prompts of other projects
are put to the notes as well, from a folder such as benchmarks/labelled.py describes.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

from benchmarks import labelled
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
        options = ["--gate", note["gate"], "--why", note.get("why", "")]
        id = recall("write", *options, "--cues", note.get("cues", ""), "--", note["text"])["id"]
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


def without_cues(data):
    return data | {"notes": [note | {"cues": ""} for note in data["notes"]]}


def searchable(note):
    return " ".join(note.get(field, "") for field in ("text", "why", "cues"))


def real_prompts(folder):
    prompts = []
    for archive in sorted(folder.resolve().glob("*.tar.xz")):
        with labelled.imported(archive) as history:
            prompts += [prompt["text"] for prompt in history.prompts()]
    return prompts


def measure(data, real, options):
    found = defaultdict(list)
    with machine(settings(options)):
        keys = load(data["notes"])
        baseline = PlainBM25({note["key"]: searchable(note) for note in data["notes"]})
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
        for n, prompt in enumerate(real):
            found["real"].append(bool(injected(prompt, f"h{n}", keys)))
    columns = ("bm25", "all", *KINDS, "served", "disturbed", "real")
    return [percent(found[name]) for name in columns if found[name]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=["tuning", "held-out"], help="only this set")
    parser.add_argument("--histories", type=Path, metavar="FOLDER", help="real prompts too")
    add_model_options(parser)
    options = parser.parse_args()
    names = [options.set] if options.set else ["tuning", "held-out"]
    sets = {
        name: json.loads((DATA / f"coding-{name}.json").read_text(encoding="utf-8"))
        for name in names
    }
    header = [
        "Set",
        "Cues",
        "Plain bm25 hit@3",
        "Hit@3",
        *KINDS,
        "Relevant prompts served",
        "Unrelated disturbed",
    ]
    real = real_prompts(options.histories) if options.histories else []
    if real:
        header.append(f"Real prompts given a note ({len(real)})")
    rows = []
    for name, data in sets.items():
        rows.append([name, "without", *measure(without_cues(data), real, options)])
        rows.append([name, "with", *measure(data, real, options)])
    table(header, *rows)


if __name__ == "__main__":
    main()
