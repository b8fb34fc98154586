"""Why a rule has fired, in words from which the agent can tell what to do."""

from __future__ import annotations

from recall_md.context.rules.checkouts import name_below
from recall_md.context.rules.judge import Firing
from recall_md.model.trigger import Trigger, either

_HOW_TO_RUN_IT = (
    "A pipe, `;`, `||` or the background hides whether it passed: run it by itself, join it with "
    "`&&`, or start the line with `set -o pipefail;`."
)


def why(trigger: Trigger, firing: Firing) -> str:
    """Empty for a trigger with no condition, where the call itself says it all."""
    said = []
    if trigger.branches:
        said.append(f"The branch is {firing.branch}.")
    if firing.text and firing.command:
        said.append(f"The command contains {either((firing.text,))}.")
    elif firing.text:
        said.append(f"It adds {either((firing.text,))} to {_name(firing, firing.path)}.")
    if firing.lack:
        said += _what_is_missing(trigger, firing)
    return " ".join(said)


def _what_is_missing(trigger: Trigger, firing: Firing) -> list[str]:
    from recall_md.context.rules.past import Result

    assert firing.lack
    said = []
    edited = _name(firing, firing.lack.edited)
    if trigger.unless_edited:
        beside = f", to go with {edited}" if edited else ""
        said.append(f"Missing: an edit of {either(trigger.unless_edited)}{beside}.")
    if trigger.unless_ran:
        since = f"since {edited} was edited" if edited else "in this session"
        lead = "Or else" if said else "Missing"
        said.append(f"{lead}: a successful run of {either(trigger.unless_ran)} {since}.")
    if firing.lack.last_try is Result.FAILED:
        said.append("The last line that ran it failed.")
    elif firing.lack.last_try is Result.HIDDEN:
        said.append(_HOW_TO_RUN_IT)
    return said


def _name(firing: Firing, path: str) -> str:
    assert firing.deed
    root = firing.deed.act.checkouts.root_of(path)
    if root and root == path:
        return "the working tree"
    return name_below(root, path) or path
