"""What followed a failed command. It may have been the fix, or have had nothing to do with it."""

from __future__ import annotations

import re

from recall_md.history import reader
from recall_md.history.work import work_in
from recall_md.index import outline
from recall_md.index.history import FILE_SHIFT, PLACE_MASK, HistoryIndex
from recall_md.index.outline import Part
from recall_md.model.message import MessageKind, Outcome
from recall_md.retrieval.past import talk
from recall_md.retrieval.past.failures import Occurrence
from recall_md.retrieval.past.talk import Line
from recall_md.typed import NamedTuple

_REACH = 14  # pieces
# Ways to get past a check, or over a refusal, without meeting it.
_BYPASS = r"""(?x)
    --no-(?:verify|gpg-sign|check-certificate|hooks)\b | --(?:force|insecure|admin|hard)\b
  | --(?:ignore-scripts|legacy-peer-deps|break-system-packages|dangerously|skip-|deselect)
  | \b(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED)=0 | \bSKIP\w*=
  | \bgit\b[^\n|;&]*\s-[fD]\b | \bgit\ commit\b[^\n|;&"']*\s-[a-z]*n | \.git/hooks
  | \bcurl\b[^\n|;&]*\s-[a-z]*k\b | \bsudo\s | \bchmod\ (?:-R\ )?777 | \|\|\ true\b
  | (?i:hookspath | ssl_?(?:no_)?verify | \bbypass | \bforce[-\ ](?:push|add))
"""


class Ran(NamedTuple):
    line: Line  # without its error
    outcome: str


class Sequel(NamedTuple):
    commands: list[Ran]  # those that did more than look
    edited: list[Line]
    said: list[Line]  # by the agent and the person
    passed: bool  # whether the last of the commands is the same work, and has succeeded
    attended: bool

    @property
    def lines(self) -> list[Line]:
        return [*(ran.line for ran in self.commands), *self.edited, *self.said]


def of(failed: Occurrence, index: HistoryIndex) -> Sequel | None:
    """None if nothing followed, or if the failure was only got around."""
    number = failed.row >> FILE_SHIFT
    shape = index.outline_of(number)
    place = failed.row & PLACE_MASK
    first_row = failed.row - place
    end = outline.exchange_end(shape, place)
    # The fix may have been the person's, in the next prompt.
    reach = min(outline.exchange_end(shape, end), place + 1 + _REACH)
    rows = list(range(failed.row + 1, first_row + reach))
    pieces = [piece for piece in index.pieces(rows) if not piece.undone and "-" not in piece.id]
    lines = talk.lines_of(index, [piece.row for piece in pieces])

    work = work_in(failed.line)
    commands: list[Ran] = []
    last, passed = first_row + end - 1, False
    for piece in pieces:
        if piece.kind != MessageKind.COMMAND or piece.row not in lines:
            continue
        text, _ = reader.line_and_error(lines[piece.row].text)
        if theirs := work_in(text):
            commands.append(Ran(lines[piece.row]._replace(text=text), piece.detail))
        if piece.detail == Outcome.OK and work <= theirs:
            last, passed = piece.row, True
            break

    commands = [ran for ran in commands if ran.line.row <= last]
    if any(is_a_bypass(ran.line.text) and not is_a_bypass(failed.line) for ran in commands):
        return None
    commands = [ran for ran in commands if not is_a_bypass(ran.line.text)]
    edited, said = [], []
    for row, line in lines.items():
        concludes = row == last + 1 and shape[row - first_row] in outline.ANSWERS
        if row > last and not concludes:
            continue
        if line.kind == MessageKind.EDIT:
            edited.append(line)
        elif _is_talk(line, shape[row - first_row]) and not is_a_bypass(line.text):
            said.append(line)
    if not commands and not edited and not said:
        return None
    attended = index.numbered([number])[number].header.attended
    return Sequel(commands, edited, said, passed and bool(commands), attended)


def is_a_bypass(text: str) -> bool:
    return bool(re.search(_BYPASS, text))


def _is_talk(line: Line, part: str) -> bool:
    is_the_persons = line.kind == MessageKind.USER and part in (Part.PROMPT, Part.REPLY)
    return is_the_persons or line.kind == MessageKind.ASSISTANT
