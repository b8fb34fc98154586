"""Facts about the surface: how they are drawn from JSON, written down, and compared.

A file has a `[case]` for each call, and then lines of a subject and the words that hold of it.
The subject of a JSON object is its path, as `jq` spells it. Its words are:

    id:string       every such object has this key, with this type
    why?:string     some of them have it
    ids:[string]    an array of these; `[]` if it was empty, which any array satisfies
    tier=daily      one of the values that were seen

Any other word must simply be there again.
"""

import json
import re
import shlex
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

RECORDED = Path(__file__).with_name("recorded")
_WIDTH = 100
_TYPES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    dict: "object",
    type(None): "null",
}
# Keys whose values a program branches on.
_CHOICES = {"kind", "role", "scope", "source", "status", "tier", "type", "part", "host"}
_CHOICES |= {"success", "applied", "purged", "hookEventName", "permissionDecision"}
# Objects whose keys are data.
_MAPS = {"commands", "respelt"}
_KEY = re.compile(r"(?P<name>[\w*]+)(?P<optional>\?)?:(?P<type>.+)")


class Fact(NamedTuple):
    case: str
    subject: str
    word: str


def about(case, subject, *words):
    return {Fact(case, subject, str(word)) for word in words}


def shape(case, *replies):
    """The keys and types of JSON objects that answer the same kind of call, at every depth."""
    return _shape(case, "", replies)


def parameters(case, schema):
    """What a JSON schema of a call's parameters accepts."""
    found = set()
    for name, described in schema["properties"].items():
        found |= about(case, "takes", *(f"{name}={kind}" for kind in _accepted(described)))
        if name not in schema.get("required", []):
            found |= about(case, "optional", name)
    return found


def broken(recorded, seen):
    """A line for each recorded fact that no longer holds."""
    keys = _keys(seen)
    lines = []
    for fact in sorted(recorded - seen):
        now = keys.get(_place(fact))
        if not now or not _satisfies(now, fact):
            change = f"is now {now.word}" if now else "is gone"
            lines.append(f"[{fact.case}] {fact.subject} {fact.word} {change}")
    return lines


def added(recorded, seen):
    keys = _keys(recorded)
    return {fact for fact in seen - recorded if _place(fact) not in keys}


def read(door):
    found, case = set(), ""
    for line in (RECORDED / f"{door}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            case = line[1:-1]
        elif line:
            found |= about(case, *shlex.split(line))
    return found


def append(door, facts):
    cases = defaultdict(lambda: defaultdict(list))
    for case, subject, word in sorted(facts):
        cases[case][subject].append(word)
    with open(RECORDED / f"{door}.txt", "a", encoding="utf-8") as file:
        for case, subjects in cases.items():
            print(f"\n[{case}]" if file.tell() else f"[{case}]", file=file)
            for subject, words in subjects.items():
                print(*_wrapped(subject, words), sep="\n", file=file)


def _shape(case, path, objects):
    values = defaultdict(list)
    for each in objects:
        for key, value in each.items():
            values[key].append(value)
    found = set()
    for key, held in values.items():
        mark = "?" if len(held) < len(objects) else ""
        found |= about(case, path or ".", f"{key}{mark}:{_type_of(held)}")
        if key in _CHOICES:
            choices = [value for value in held if value != "" and isinstance(value, str | bool)]
            found |= about(case, path or ".", *(f"{key}={_spelled(c)}" for c in choices))
        inner = [value for value in held if isinstance(value, dict)]
        if key in _MAPS:
            inner = [{"*": value} for mapping in inner for value in mapping.values()]
        items = [item for item in _items(held) if isinstance(item, dict)]
        found |= _shape(case, f"{path}.{key}", inner) | _shape(case, f"{path}.{key}[]", items)
    return found


def _type_of(values):
    names = {_TYPES[type(value)] for value in values if not isinstance(value, list)}
    if any(isinstance(value, list) for value in values):
        names.add(f"[{_type_of(_items(values))}]")
    return "|".join(sorted(names))


def _items(values):
    return [item for value in values if isinstance(value, list) for item in value]


def _spelled(choice):
    return choice if isinstance(choice, str) else json.dumps(choice)


def _accepted(schema):
    if "anyOf" in schema:
        return [kind for option in schema["anyOf"] for kind in _accepted(option)]
    if "items" in schema:
        return [f"[{kind}]" for kind in _accepted(schema["items"])]
    return [schema["type"], *schema.get("enum", [])]


def _place(fact):
    """Which key a fact is about; None if it is about none."""
    key = _KEY.fullmatch(fact.word)
    return key and (fact.case, fact.subject, key["name"])


def _keys(facts):
    return {_place(fact): fact for fact in facts if _place(fact)}


def _satisfies(now, before):
    new, old = _KEY.fullmatch(now.word), _KEY.fullmatch(before.word)
    if new["optional"] and not old["optional"]:
        return False
    return new["type"] == old["type"] or (old["type"] == "[]" and new["type"].startswith("["))


def _wrapped(subject, words):
    line = subject
    for word in words:
        quoted = shlex.quote(word) if " " in word else word
        if line != subject and len(f"{line} {quoted}") > _WIDTH:
            yield line
            line = subject
        line += f" {quoted}"
    yield line
