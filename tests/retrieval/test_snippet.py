"""The part of a text that shows why it is a hit."""

import pytest

from recall_md.retrieval.snippet import LENGTH, snippet

FILLER = "Much else is said. " * 30


def test_a_short_text_is_whole_and_on_one_line():
    assert snippet("The heron\n  wades", ["wades"]) == "The heron wades"


@pytest.mark.parametrize("wanted", [[], [""], ["absent"], ["else"]])
def test_with_no_match_or_an_early_one_a_text_is_shown_from_its_start(wanted):
    shown = snippet(FILLER, wanted)
    assert shown.startswith("Much else")
    assert len(shown) <= LENGTH


def test_a_late_match_is_led_in_by_whole_words():
    shown = snippet(f"{FILLER}The heron wades. {FILLER}", ["heron"])
    assert shown.startswith("…")
    assert shown[1:].split()[0] in FILLER.split()
    assert "said. The heron wades" in shown
    assert len(shown) <= LENGTH + 1


def test_the_stretch_with_the_most_different_words_wins():
    text = f"heron heron heron {FILLER} heron pond {FILLER}"
    assert "heron pond" in snippet(text, ["heron", "pond"])


@pytest.mark.parametrize(("wanted", "written"), [("cafe", "Café"), ("herons", "HERON")])
def test_a_word_is_found_in_another_case_accent_or_form(wanted, written):
    assert written in snippet(f"{FILLER}{written} {FILLER}", [wanted])


def test_a_match_is_shown_in_a_script_without_spaces():
    assert "数据库" in snippet("字" * 400 + "数据库" + "字" * 400, ["数据库"])
