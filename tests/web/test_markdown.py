import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.web.markdown import passage, tree

TAGS = {*"p em strong code pre a ul ol li blockquote hr table thead tbody tr th td".split()}
TAGS |= {f"h{level}" for level in range(1, 7)}
PIECES = [
    "[a]",
    "(",
    ")",
    "!",
    "<",
    ">",
    "javascript:x",
    "https://a.example",
    "<b>",
    "*",
    "`",
    "\n",
]


def elements(nodes):
    for node in nodes:
        if isinstance(node, list):
            yield node
            yield from elements(node[2:])


def text_of(nodes):
    return "".join(node if isinstance(node, str) else text_of(node[2:]) for node in nodes)


def test_emphasis_lists_tables_and_code_become_elements():
    found = tree("**Do** `this`\n\n3. one\n\n| a |\n|---|\n| b |\n\n```sh\nls <dir>\n```")
    assert [block[:2] for block in found[:3]] == [["p", {}], ["ol", {"start": 3}], ["table", {}]]
    assert ["strong", {}, "Do"] in found[0] and ["code", {}, "this"] in found[0]
    assert found[3] == ["pre", {"language": "sh"}, "ls <dir>"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[click](javascript:alert(1))",
        "[click](data:text/html,x)",
        "[click](/promote)",
        "![chart](https://a.example/chart.png)",
        "Open pkg/__init__.py",
        "Match *.ts and src/*",
        r"C:\Users\*\_x &amp; more",
    ],
)
def test_what_is_unsafe_or_only_looks_like_markdown_stays_as_it_was_typed(text):
    found = tree(text)
    assert [element[0] for element in elements(found)] == ["p"]
    assert text_of(found) == text


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_only_plain_elements_and_web_links_come_out(text):
    for tag, attributes, *_ in elements(tree(text)):
        assert tag in TAGS
        assert attributes.get("href", "https://").startswith("https://")


def test_a_passage_is_the_whole_blocks_from_the_snippet_on():
    text = "An opening.\n\nWe chose **SQLite** for privacy.\n\nIt is local.\n\n" + "More. " * 50
    found = passage(text, "…chose **SQLite** for", 100)
    assert text_of(found) == "We chose SQLite for privacy.It is local."


def test_of_a_long_list_a_passage_has_the_items_that_fit():
    text = "\n".join(f"{number}. step number {number}" for number in range(1, 60))
    [found] = passage(text, "step number 40", 60)
    assert (found[0], text_of(found[2:3])) == ("ul", "step number 40")
    assert len(found) < 10


def test_a_paragraph_that_does_not_fit_gives_no_passage():
    assert passage("so many words " * 100, "many words", 100) == []
