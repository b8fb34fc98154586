"""What a stemmer does not know about English, and about the way programmers shorten it."""

from __future__ import annotations

from functools import cache

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any anything are aren as at be because been before being
    both but by can cannot could couldn d did didn do does doesn doing don done during each either
    else ever for from had hadn has hasn have haven having he her here hers herself him himself his
    how i if in into is isn it its itself just let ll m many may me might more most much must my
    myself no nor not now of off on once one only onto or other our ours out over own please re s
    same shall she should shouldn so some something such t than that the their theirs them
    themselves then there these they this those through to too under until up upon us ve very via
    was wasn we were weren what when where whether which while who whom whose why will with within
    won would wouldn yet you your yours
    """.split()
)

_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove,
    eat ate eaten, fall fell fallen, feel felt, fight fought, find found, fly flew flown,
    forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone,
    grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept,
    know knew known, lead led, leave left, lose lost, make made, mean meant, meet met, pay paid,
    person people, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said,
    see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept,
    speak spoke spoken, spend spent, stand stood, stick stuck, swim swam, take took taken,
    teach taught, tell told, think thought, throw threw thrown, understand understood,
    wake woke, wear wore worn, write wrote written, decide decision
"""
_SHORTENED = """
    admin administrator, app application, arg argument, auth authentication, cert certificate,
    config configuration, db database, dep dependency, dev development, dir directory folder,
    doc documentation, env environment, fn func function, js javascript, k8s kubernetes,
    lib library, lint linter, max maximum, min minimum, msg message, param parameter,
    perf performance, pkg package, postgres postgresql pg, prod production, py python,
    repo repository, spec specification, ts typescript, tz timezone, var variable, deploy deployment
"""


def other_forms(word: str) -> list[str]:
    """Words that say the same as `word`, but have another stem."""
    group = _groups().get(word) or _groups().get(word.removesuffix("s"), [])
    return [other for other in group if other not in (word, word.removesuffix("s"))]


@cache
def _groups() -> dict[str, list[str]]:
    groups = [group.split() for group in f"{_IRREGULAR},{_SHORTENED}".split(",")]
    return {word: group for group in groups for word in group}
