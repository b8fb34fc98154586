"""Cutting a page into blocks.

Fingerprints are made from blocks. If one of these changes, a repeated import adds duplicates.
"""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.importers import pages


def texts(page, **options):
    return [block.text for block in pages.blocks(page, **options)]


@pytest.mark.parametrize("bullet", ["-", "*", "+", "•", "1.", "7)", "-\t"])
def test_each_bullet_is_a_block_even_right_below_a_paragraph(bullet):
    page = f"We ship weekly.\n{bullet} Tag first\n{bullet} Then build\n"
    assert texts(page) == ["We ship weekly.", "Tag first", "Then build"]


def test_a_paragraph_runs_to_the_next_blank_line():
    page = "We moved in\n2024. It went well.\n\nRent is due monthly.\n"
    assert texts(page) == ["We moved in\n2024. It went well.", "Rent is due monthly."]


def test_what_is_nested_stays_with_its_bullet():
    page = "- Deploy\n  - staging first\n\n  Then wait.\n- Announce\n"
    assert texts(page) == ["Deploy\n- staging first\n\nThen wait.", "Announce"]


def test_a_deep_list_does_not_hide_what_follows():
    deep = "".join("  " * depth + "- deeper\n" for depth in range(30))
    assert pages.blocks(f"{deep}\n## Billing\n- Net thirty\n")[-1] == ("Net thirty", ["Billing"])


def test_a_time_starts_a_block_and_an_id_ends_one():
    page = "[09:05] Load test\n10:30 Chose Oban ^tr0000a1\nRedis stays\n"
    assert texts(page) == ["[09:05] Load test", "10:30 Chose Oban ^tr0000a1", "Redis stays"]


def test_a_lead_in_takes_its_list_but_no_open_task():
    page = "Before a release:\n- tag\n- build\n- [ ] Renew the key\n"
    assert texts(page) == ["Before a release:\n- tag\n- build", "[ ] Renew the key"]


def test_a_claim_takes_the_fields_that_follow_it():
    page = "- **claim**: Tabs\n- **confidence**: high\n- **claim**: Short names\n"
    assert texts(page) == ["**claim**: Tabs\n- **confidence**: high", "**claim**: Short names"]


def test_a_block_knows_the_headings_above_it():
    page = "# Shop\n## Billing\n### Tax\n- Rounds up\n## Search\n- Uses FTS\n"
    assert [block.headings for block in pages.blocks(page)] == [
        ["Shop", "Billing", "Tax"],
        ["Shop", "Search"],
    ]


def test_the_subject_leaves_out_marks_and_headings_that_only_sort():
    headings = ["People Register", "Imogen: [superseded: 2026-03-01]", "Notes", "Pay ^tr0000a1"]
    assert pages.Block("Monthly", headings).subject == "Imogen / Pay"


def test_a_heading_over_fields_is_one_block():
    page = "# Shop\n## Queue\n- **Decision**: Oban\n- **Why**: one database\n"
    assert pages.blocks(page) == [
        ("Queue\n- **Decision**: Oban\n- **Why**: one database", ["Shop"])
    ]


def test_a_bullet_with_its_own_id_is_not_part_of_a_heading_with_another():
    page = "## Queue ^tr0000a1\n- Oban\n- Five retries ^tr0000a2\n"
    assert texts(page) == ["Queue ^tr0000a1\n- Oban", "Five retries ^tr0000a2"]


def test_a_heading_alone_is_kept_only_if_it_says_something():
    page = "# All about the shop\n## Billing\n## Never deploy on a Friday\n"
    assert texts(page) == ["Never deploy on a Friday"]


def test_whole_sections_are_not_cut():
    page = "## Summary\nFixed VAT.\n\n- Added a test\n## Next\n- Refunds\n"
    assert texts(page, whole_sections=True) == ["Fixed VAT.\n- Added a test", "- Refunds"]


@pytest.mark.parametrize("line", ["#urgent", "#", "    # indented", "> # quoted"])
def test_only_hashes_and_a_space_at_the_margin_make_a_heading(line):
    assert pages.blocks(f"## Billing\n{line}\n- Net thirty\n")[-1].headings == ["Billing"]


@pytest.mark.parametrize("underline", ["---", "==="])
def test_an_underlined_heading_is_a_block_as_in_earlier_releases(underline):
    page = f"Billing\n{underline}\nNet thirty\n"
    assert pages.blocks(page) == [("Billing", []), ("Net thirty", [])]


def test_closing_hashes_stay_in_a_heading_as_in_earlier_releases():
    assert pages.blocks("## Billing ##\n- Net thirty\n")[0].subject == "Billing ##"


@pytest.mark.parametrize("rule", ["---", "***", "___", "====="])
def test_a_rule_parts_blocks_and_is_dropped(rule):
    assert texts(f"- Tag first\n{rule}\nThen build\n") == ["Tag first", "Then build"]


@pytest.mark.parametrize("fence", ["```", "~~~", "````"])
def test_a_sample_stays_whole_with_what_it_illustrates(fence):
    sample = f"Reset it so\n\n{fence}sh\n# wipe\n\n- x\n---\n{fence}"
    assert texts(f"{sample}\n\nThen log in.\n") == [sample, "Then log in."]


@pytest.mark.parametrize(
    "sample",
    [
        "- Reset\n  ```sh\nmake reset\n  ```",
        "```markdown\n```sh\nmake reset\n```\n```",
        "```make reset``` wipes it",
        "Reset\n~~~~~~~~",
    ],
)
def test_loosely_written_fences_do_not_swallow_the_page(sample):
    found = pages.blocks(f"{sample}\n\n## Billing\n- Net thirty\n")
    assert found[-1] == ("Net thirty", ["Billing"])


def test_a_fence_that_is_never_closed_runs_to_the_end():
    assert texts("```\nmake\n\n# wipe\n") == ["```\nmake\n\n# wipe"]


def test_comments_are_dropped_with_all_that_is_in_them():
    page = "<!-- Shape:\n\n## Title\n```\nx\n```\n-->\n- Net <!-- ask Imogen -->thirty\n"
    assert pages.blocks(page) == [("Net thirty", [])]


@pytest.mark.parametrize(
    "page", ["Write `<!-- x -->` there", "```\n<!-- x -->\n```", "<!-- never closed"]
)
def test_a_comment_that_is_shown_as_code_or_left_open_is_text(page):
    assert texts(page) == [page]


def test_html_hides_no_bullets():
    page = "<details>\n- Tag first\n- Then build\n"
    assert texts(page) == ["<details>", "Tag first", "Then build"]


@pytest.mark.parametrize(
    "unfilled", ["", "- [None yet]", "TBD", "**Blockers**: [none]", "| Host | Use |\n|---|---|"]
)
def test_what_a_template_left_unfilled_is_dropped(unfilled):
    assert texts(f"## Notes\n{unfilled}\n") == []


def test_a_sentence_in_brackets_is_no_placeholder():
    assert texts("[Ask Imogen before any refund]") == ["[Ask Imogen before any refund]"]


SAYING = ["@", "@:", "- @", "  - @", "3. @", "> @", "    @", "[09:05] @", "**Why**: @", "| @ |"]
SAYING += ["[name]: @", "<p>@</p>", "- @ ^tr0000a1", "# A long heading on @", "### Four words on @"]
LAYOUT = ["", "---", "===", "```", "  ```sh", "~~~", "-", "<details>"]


@given(st.lists(st.sampled_from(SAYING + LAYOUT), max_size=25), st.booleans())
def test_every_sentence_lands_in_a_block(shapes, whole_sections):
    lines = [shape.replace("@", f"word{number}") for number, shape in enumerate(shapes)]
    page = "\n".join([*lines, "", "The end."])
    kept = ""
    for block in pages.blocks(page, whole_sections=whole_sections):
        kept += " ".join([*block.headings, block.text, ""])
    assert set(re.findall(r"word\d+", kept)) == set(re.findall(r"word\d+", page))
