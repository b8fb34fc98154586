"""Recall on long conversations: python -m benchmarks.locomo LOCOMO.json [--semantic]

LoCoMo (Maharana et al., 2024; CC BY-NC 4.0) is not in this repository. The questions and the
evidence labels are its authors'.
"""

import argparse
import json
import re
from collections import defaultdict
from datetime import UTC, datetime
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


def lay_out(world, conversation, named):
    """Write each session as a transcript. Returns each turn's text, by its label."""
    texts = {}
    for name, turns in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            start = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            talk = world.transcript(
                name.replace("session_", "D"), at=start.replace(tzinfo=UTC).timestamp()
            )
            for turn in turns:
                photo = f" [photo: {turn['blip_caption']}]" if "blip_caption" in turn else ""
                text = (f"{turn['speaker']}: " * named + turn["text"] + photo).strip()
                (talk.user if turn["speaker"] == conversation["speaker_a"] else talk.assistant)(
                    text
                )
                texts[turn["dia_id"]] = text
    return texts


def score(ranked, evidence):
    sessions = list(dict.fromkeys(turn.partition(":")[0] for turn in ranked))
    wanted = {turn.partition(":")[0] for turn in evidence}
    return (
        len(evidence & set(ranked[:10])) / len(evidence),
        bool(wanted & set(sessions[:1])),
        bool(wanted & set(sessions[:5])),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--no-names", action="store_true", help="leave out who speaks each turn")
    add_model_options(parser)
    options = parser.parse_args()
    results = defaultdict(list)
    for sample in json.loads(options.path.read_text(encoding="utf-8")):
        with machine(settings(options)) as world:
            texts = lay_out(world, sample["conversation"], not options.no_names)
            recall("import")
            recall("reindex")
            baseline = PlainBM25(texts)
            labels = {(turn.partition(":")[0], text): turn for turn, text in texts.items()}
            for question in sample["qa"]:
                evidence = (
                    set(re.findall(r"D\d+:\d+", " ".join(question["evidence"]))) & texts.keys()
                )
                if question["category"] <= 4 and evidence:
                    hits = recall("search", "--limit", 50, "--", question["question"])["hits"]
                    ranked = [
                        labels.get((hit["session"], hit["text"]), hit["session"]) for hit in hits
                    ]
                    results["plain bm25"].append(
                        score(baseline.search(question["question"]), evidence)
                    )
                    results["recall search"].append(score(ranked, evidence))
    header = [
        f"{len(results['plain bm25'])} questions",
        "Turn recall@10",
        "Session hit@1",
        "Session hit@5",
    ]
    table(
        header, *([name, *map(percent, zip(*rows, strict=True))] for name, rows in results.items())
    )


if __name__ == "__main__":
    main()
