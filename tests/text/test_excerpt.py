from recall_md.text import prose
from recall_md.text.excerpt import excerpt

STORY = "The page is slow today. Somebody should look. "


def test_a_short_message_is_quoted_whole_on_one_line():
    assert excerpt("No.\nUse  pnpm.", "Install with pnpm", 50) == "No. Use pnpm."


def test_a_long_one_starts_at_the_sentence_that_says_it():
    quote = excerpt(f"{STORY * 3}We install with pnpm. {STORY}", "Install with pnpm", 40)
    assert quote == "…We install with pnpm. The page is slow…"


def test_with_no_word_in_common_it_starts_at_the_start():
    assert excerpt(STORY * 3, "Install with pnpm", 30) == "The page is slow today.…"


def test_a_tail_is_cut_between_words():
    assert prose.tail(STORY * 50, 18) == "…should look."
