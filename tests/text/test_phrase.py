import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from recall_md.text.phrase import Phrase


@pytest.mark.parametrize(
    ("phrase", "text", "left"),
    [
        ("Eve", "Never ask EVE, even Eve's team", "Never ask [purged], even [purged]'s team"),
        ("Don", "Don't tell Don it is done", "Don't tell [purged] it is done"),
        ("Ada", "Ada made 9ada41f", "[purged] made 9ada41f"),
        ("Acme", "acme_db, AcmeClient, acmes", "[purged]_db, [purged]Client, acmes"),
        ("Ned", r'printf "hi\nNed"', r'printf "hi\n[purged]"'),
        ("Jose", "Jose\u0301 and Jose", "Jose\u0301 and [purged]"),
        ("张三丰", "请问张三丰在吗", "请问[purged]在吗"),
        ("Zorblatt", "exzorblattian", "ex[purged]ian"),
        ("hunter2", "myhunter22", "my[purged]2"),
    ],
)
def test_a_short_text_goes_as_a_word_and_a_long_one_anywhere(phrase, text, left):
    assert Phrase(phrase).erase(text) == left


@pytest.mark.parametrize(
    ("phrase", "copy"),
    [
        (r"CORP\jdoe", r"corp\\jdoe"),
        (r"CORP\jdoe", r"CORP\\\\jdoe"),
        ("O'Brien", "O''Brien"),
        ("O'Brien", r"O'\''Brien"),
        ("O'Brien", "O’Brien"),
        ('the "big" one', r"the \"big\" one"),
        ("Zoë Müller", r"ZO\u00cb M\u00fcller"),
        ("Zoë Müller", "Zoe\u0308\n  Mu\u0308ller"),
        ("Acme Holdings", r"Acme\nHoldings"),
        ("Acme Holdings", r"Acme\ Holdings"),
        ("Acme Holdings", "Acme\n> Holdings"),
        ("p@ss w0rd!", "p%40ss%20w0rd%21"),
        ("Kim is on leave until the spring, at least", "Kim is on leave until the…"),
    ],
)
def test_it_is_found_however_it_was_escaped_wrapped_or_cut(phrase, copy):
    assert Phrase(phrase).erase(f"({copy})") == "([purged])"


def test_another_text_that_starts_alike_stays():
    text = "Kim is on leave until Monday…"
    assert Phrase("Kim is on leave until the spring").erase(text) == text


@pytest.mark.parametrize("phrase", ["purged", "private", "password", "redacted"])
def test_our_labels_stay(phrase):
    labels = "[purged] [private] [redacted password]"
    assert Phrase(phrase).erase(f"{labels} {phrase}") == f"{labels} [purged]"


@given(st.text(st.characters(categories=("L", "N", "P", "S")), min_size=3, max_size=30))
def test_any_text_is_found_as_typed_and_as_json_has_it(text):
    phrase = Phrase(text)
    assume(phrase.text == text)
    assert phrase.is_in(f"a {text} b")
    assert phrase.is_in(json.dumps(f"a {text} b"))
