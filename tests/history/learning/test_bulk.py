"""What was pasted goes, and what was typed around it stays."""

import pytest

from recall_md.history.learning.bulk import without_bulk

LOG = "\n".join(f"2026-03-02 10:00:{n:02} ERROR worker[{n}] lost 10.0.0.{n}" for n in range(60))
TRACE = "\n".join(f"    at handler (server.js:{n}:12)" for n in range(60))
FENCED = "```\n" + "Plain words that stand in a fence\n" * 60 + "```"
AFTER = "and please put logs in var/log/app.log, not in /tmp/x_1.log"


@pytest.mark.parametrize("paste", [LOG, TRACE, FENCED], ids=["log", "trace", "fence"])
def test_a_paste_between_typed_lines_is_counted_and_left_out(paste):
    kept = without_bulk(f"This keeps happening:\n{paste}\n\n{AFTER}")
    first, pasted, last = kept.split("\n")
    assert (first, last) == ("This keeps happening:", AFTER)
    assert pasted.endswith("lines pasted]") and len(pasted) < 200


@pytest.mark.parametrize(
    "typed",
    [
        "\n".join(f"{n}. Move `src/a{n}.ts` to `lib/b{n}.ts` with its test" for n in range(1, 15)),
        " ".join(f"This is thought number {n} on how we should work." for n in range(35)),
        "\n".join(["コミットの前に必ずテストを実行して、結果を教えてください。"] * 20),
        "\n".join(["कमिट करने से पहले हमेशा सारे टेस्ट चलाओ और मुझे नतीजा बताओ"] * 12),
    ],
    ids=["list", "paragraph", "japanese", "hindi"],
)
def test_a_long_typed_message_stays_whole(typed):
    assert without_bulk(typed) == typed


def test_indented_sentences_are_typed():
    rules = [
        "    keep the pull requests small enough to read",
        "    tests come before the code",
    ] * 8
    assert without_bulk("\n".join(["Rules:", *rules])).count("\n") == 16


def test_of_very_long_prose_the_ends_and_the_orders_between_them_stay():
    story = "The report goes on about the quarter. " * 200
    kept = without_bulk(f"Read this. {story}Never email the customer. {story}Then sum it up.")
    assert kept.startswith("Read this.") and kept.endswith("Then sum it up.")
    assert "Never email the customer." in kept
    assert len(kept) < 2000


def test_one_enormous_word_is_cut():
    assert without_bulk(f"Decode {'QUJD' * 100_000} for me") == f"Decode {'QUJD' * 10}… for me"
