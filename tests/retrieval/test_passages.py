"""The passage of a message that answers."""

from recall_md.retrieval.passages import passage

FILLER = "Much else is said here. " * 30


def test_a_short_text_is_whole_and_on_one_line():
    assert passage("## Why\n\nIt is **slow**.", ["slow"], 200, by_agent=True) == "Why It is slow."


def test_the_persons_words_keep_their_marks():
    assert passage("# 1 is **bad**", [], 200, by_agent=False) == "# 1 is **bad**"


def test_the_sentence_after_a_match_is_shown_with_it():
    text = f"{FILLER}The heron is late. Its train broke down. {FILLER}"
    shown = passage(text, ["heron"], 50, by_agent=True)
    assert shown == "…The heron is late. Its train broke down. …"


def test_an_announcement_and_code_give_way_to_the_finding():
    text = "Let me look at the heron.\n```py\nheron = load()\n```\nThe heron has no key."
    assert passage(text, ["heron"], 30, by_agent=True) == "…The heron has no key."


def test_a_match_is_shown_in_a_sentence_that_is_too_long():
    shown = passage("word " * 300 + "heron " + "word " * 300, ["heron"], 200, by_agent=True)
    assert "heron" in shown
    assert len(shown) <= 201


def test_a_text_of_nothing_but_layout_is_still_shown():
    assert passage("-----", [], 200, by_agent=True) == "-----"
