"""How a trigger has fared when it was replayed over past sessions."""

from recall_md.text import prose
from recall_md.typed import NamedTuple


class Tally(NamedTuple):
    sessions: int
    seen_firing: int
    # Of the other sessions:
    unknown: int  # those with a call that cannot be judged from what was kept
    without_subagents: int  # those in which only subagents could have set it off, unseen

    @property
    def fired(self) -> int | None:
        """In at least so many. None stands for a zero that would say more than we know."""
        is_blind = self.unknown or 0 < self.without_subagents == self.sessions
        return None if is_blind and not self.seen_firing else self.seen_firing

    @property
    def is_in_most(self) -> bool:
        return self.seen_firing > max((self.sessions - self.unknown) / 2, 1)

    @property
    def sentences(self) -> list[str]:
        if not self.sessions:
            return ["There is no past session to try it on."]
        every = prose.count(self.sessions, "session")
        if self.fired is None:
            said = [f"It is not known whether it would have fired in any of {every}."]
        elif not self.fired:
            said = [f"It would have fired in 0 of {every}."]
        else:
            at_least = "at least " if self.unknown or self.without_subagents else ""
            share = f"{self.fired / self.sessions:.0%}"
            said = [f"It would have fired in {at_least}{self.fired:,} of {every} ({share})."]
        rest = "of the rest" if self.fired else "of them"
        if self.unknown:
            said.append(f"For {self.unknown:,} {rest}, what it takes to tell was not kept.")
        if self.without_subagents:
            said.append(f"For {self.without_subagents:,} {rest}, the subagents' calls are gone.")
        if self.is_in_most:
            said.append("Warning: that is most sessions, so it may be a nuisance. Narrow it?")
        return said
