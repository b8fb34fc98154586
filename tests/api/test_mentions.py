"""What a correction says of history."""

import pytest


@pytest.mark.parametrize(
    ("old", "new", "was", "repeated", "mentioned"),
    [
        ("The port is 5432", "The port is 6543", "5432", "Note: the port is 5432.", "5432 rows"),
        (
            "Set maxRetries to 3",
            "Set retries to 3",
            "maxRetries",
            "Set maxRetries to 3",
            "MAXRETRIES",
        ),
        ("We write C++", "We write Rust", "C++", "Yes, we write C++.", "Is c++ slow?"),
        ("使用数据库", "使用缓存", "数据库", "使用数据库", "数据库很慢"),
    ],
)
def test_it_counts_what_repeats_the_old_claim_and_what_only_has_its_wording(
    scene, old, new, was, repeated, mentioned
):
    id = scene.entry(old)
    scene.talk(repeated, mentioned, "Something else", "Done.")
    done = scene.person.correct(new, [id], was=[was])
    assert (done.outdated, done.mentioned) == (1, 1)
