"""The hosts' instruction files: which they are, and what they say on the subject of a text."""

from __future__ import annotations

from pathlib import Path

from recall_md.hosts import registry
from recall_md.hosts.claude import places
from recall_md.model.entry import Tier
from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.shelf import Shelf
from recall_md.store import instructions, tree
from recall_md.store.project import Project
from recall_md.text import words
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.memory.review import Review
    from recall_md.model.instruction import Instruction

_MOST_RELATED = 2
_LENGTH = 180


def paths(project: Project) -> list[Path]:
    """Of every host, whether or not it is installed here. Our own rules file is left out."""
    each = [host.instructions() for host in registry.HOSTS]
    found = [path for host in each for path in host.paths(project)]
    found += tree.at_any_depth(project, [pattern for host in each for pattern in host.NESTED])
    theirs = [path for path in found if not path.match(str(places.OUR_RULES))]
    return instructions.with_imports(theirs, project.root)


def related(shelf: Shelf, text: str, *, is_a_message: bool = False) -> list[Instruction]:
    """Those that may say the same as `text`, or the opposite. The closest comes first."""
    from recall_md.retrieval.related import CLOSE_TO_A_MESSAGE, CLOSE_TO_A_NOTE, SameInstruction
    from recall_md.retrieval.retriever import Retriever

    if not shelf.instructions:
        return []
    coverage = Coverage([shelf], frozenset([Tier.INSTRUCTIONS]))
    bar = SameInstruction(text, CLOSE_TO_A_MESSAGE if is_a_message else CLOSE_TO_A_NOTE)
    hits = Retriever(coverage, bar).hits()
    found = [hit.instruction for hit in hits[:_MOST_RELATED] if hit.instruction]
    return [_cut_to(instruction, text) for instruction in found]


def in_review(shelf: Shelf, review: Review) -> Review:
    from recall_md.memory import delivery

    candidates = []
    for candidate in review.candidates:
        if found := related(shelf, candidate.note.text):
            suggestion = delivery.beside_an_instruction(candidate.note)
            candidate = candidate._replace(instructions=found, suggestion=suggestion)
        candidates.append(candidate)
    return review._replace(candidates=candidates)


def _cut_to(instruction: Instruction, text: str) -> Instruction:
    """The part of a long one that bears on `text`."""
    from recall_md.retrieval.snippet import snippet

    part = snippet(instruction.text, words.subjects(text), _LENGTH)
    return instruction._replace(text=part, line=instruction.line_about(text))
