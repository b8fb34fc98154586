"""What an answer of the agent's tells, less its cheer, its narration and its layout."""

from __future__ import annotations

import re

from recall_md.history.prompts import outside_code
from recall_md.text import prose

_KEPT = 900  # characters, of which a gist is made

_ABOUT_TO = ("let me ", "let's ", "i'll ", "i will ", "i'm going to ", "now i need to ")
_LONGEST_NARRATION = 300
_SENTENCE_END = r"(?<=[.!?])\s+"
_LINK = r"\[([^][]*)\]\([^()]*\)"
_SAYS_NOTHING = (
    r"(?i)(?:perfect|excellent|great|good|awesome|ok|okay|alright|sure)[!.]$"
    r"|(?:good|great|excellent) (?:question|catch|point|idea|call)[!.]$"
    r"|you(?:'re| are| were) (?:absolutely )?right[!.]$"
    r"|(?:good\W+)?(?:now )?i (?:now )?have (?:a|the|everything|all)\b[^:]{0,60}\.$"
    r"|(?:now,? )?let me\b"
    r"|here(?:'s| is| are) .{0,70}[:.]$"
)
_BARE_HEADING = (
    r"(?i)(?:final |implementation )?(?:summary|overview|changes|what (?:was|i|changed))\b"
)
_ASIDE_OPENING = "★ Insight"
_ASIDE = rf"(?s)`?{_ASIDE_OPENING}[^\n]*\n.*?─────+`?"
_TABLE_HEADER = r"(?m)^\|.*\n(?=\|[ :]*-)"
_DRAWN = "-─━═=*_|:` "  # a line of only these is a rule, or is under a table's header


def start_of(answer: str) -> str:
    """Enough for a gist, less the asides of the host's explanatory style if there is more."""
    start = answer[: 4 * _KEPT]
    if _ASIDE_OPENING in start:
        rest = re.sub(_ASIDE, "", start)
        if len(rest) > _KEPT // 6:
            start = rest
    return start[:_KEPT]


def is_narration(answer: str) -> bool:
    """Whether it only leads up to the agent's next step, as in "Now let me run the tests"."""
    if len(answer) > _LONGEST_NARRATION:
        return False
    if answer.endswith(":"):
        return True
    last = answer.replace("! ", ". ").replace("\n", ". ").rpartition(". ")[2]
    last = last.lower()
    if "let me know" in last or " once " in last or " after " in last:  # it waits for the person
        return False
    return last.removeprefix("now ").startswith(_ABOUT_TO) or " let me " in last


def closing_question(answer: str) -> str:
    """Its last sentence, if that is a question."""
    end = answer[-300:].replace("**", "")
    if not end.endswith("?"):
        return ""
    return re.split(r"(?<=[.!?:])\s+|\n", end)[-1]


def plan_title(plan: str) -> str:
    """Its first heading that says something, or else its first line of prose."""
    lines = [line.strip() for line in plan[:2000].split("\n") if line.strip(_DRAWN)]
    for line in lines:
        title = re.sub(r"(?i)^(?:implementation )?plan\b\s*(?:[:–—-]\s*|$)", "", line.lstrip("# "))
        if title and title.lower() not in ("context", "overview", "summary", "goal", "problem"):
            return prose.clip(title, 200)
    return ""


def gist(answer: str, length: int) -> str:
    """The start of an answer as one line of prose."""
    text = "".join(outside_code(answer))
    if len(text) < len(answer) // 4:  # the block is the answer
        text = re.sub(r"```\w*", "", answer)
    text = re.sub(_LINK, r"\1", text.replace("**", ""))
    text = re.sub(_TABLE_HEADER, "", text)
    lines = [_as_prose(line.strip()) for line in text.split("\n")]
    return prose.clip(" ".join(lines), length)


def _as_prose(line: str) -> str:
    if not line.strip(_DRAWN) or "─────" in line:
        return ""
    if line.startswith("|"):
        return ", ".join(cell.strip() for cell in line.strip("|").split("|")) + ";"
    if line.startswith("#"):
        heading = line.lstrip("# ").rstrip(":")
        is_bare = len(heading.split()) < 5 and re.match(_BARE_HEADING, heading)
        return "" if is_bare else f"{heading}:"
    sentences = re.split(_SENTENCE_END, line)
    return " ".join(sentence for sentence in sentences if not re.match(_SAYS_NOTHING, sentence))
