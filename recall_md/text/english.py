"""What a stemmer does not know about English, and about the way programmers shorten it."""

from __future__ import annotations

from functools import cache

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any anything are aren as at be because been before being
    between both but by can cannot could couldn d did didn do does doesn doing don done during each
    either else ever for from had hadn has hasn have haven having he her here hers herself him
    himself his how i if in into is isn it its itself just let ll m many may me might more most much
    must my myself no nor not now of off on once one only onto or other our ours out over own please
    re s same shall she should shouldn so some something such t than that the their theirs them
    themselves then there these they this those through to too under until up upon us ve very via
    was wasn we were weren what when where whether which while who whom whose why will with within
    won would wouldn yet you your yours
    """.split()
)

# The "t" is what the tokenizer leaves of "don't".
NEGATIONS = frozenset("not no never t without avoid than instead over".split())

# Words of nearly any request to a coding agent. Sharing one with a note says little.
EVERYDAY_WORDS = frozenset(
    """
    able actually add always another around ask back bad better big bit block break bug build call
    case change check class clean code come comment create current data day default difference
    different else end error every example explain fail field file find fine first fix follow
    function get give go good got great handle help instead issue keep know last later left less
    like line list little long look lot make mean method move name need never new next number ok
    okay old open order page part pass place point problem put quick read real really remove return
    right run say second see seem set show simple small start still stop string sure take tell test
    text thank thing think three time today try turn two type update use user value want way well
    without word work write wrong yes
    """.split()
)

# In the tables below, commas part the groups of words that belong together.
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
    teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke,
    wear wore worn, write wrote written, decide decision
"""
_SHORTENED = """
    admin administrator, app application, arg argument, auth authentication, cert certificate,
    config configuration, db database, dep dependency, dev development, dir directory folder,
    doc documentation, env environment, fn func function, js javascript, k8s kubernetes,
    lib library, lint linter, max maximum, min minimum, msg message, param parameter,
    perf performance, pkg package, postgres postgresql pg, prod production, py python,
    repo repository, spec specification, ts typescript, tz timezone, var variable,
    deploy deployment, pr pull-request, mr merge-request, mfa 2fa two-factor, sso single-sign-on,
    e2e end-to-end
"""


# Words that engineers use for one another. They count for less than the word itself.
_KINDRED = """
    add create new generate, remove delete drop erase purge, change modify edit update alter,
    start launch boot startup, stop halt shutdown kill terminate, restart reboot relaunch,
    release ship deploy rollout publish, rollback revert undo, upgrade bump update,
    error exception failure fail crash, bug defect issue problem, fix repair patch workaround,
    slow latency sluggish lag performance, fast quick speed, limit cap maximum quota throttle,
    timeout deadline expire ttl, retry attempt resend, flaky intermittent unreliable random,
    login signin authentication sso, logout signout, permission access role authorization privilege,
    secret credential password key token, user customer client account,
    owner maintainer responsible, approve review signoff, money currency price amount,
    bill invoice payment charge, store save persist keep, retention retain keep,
    fetch load retrieve download, upload attachment, send deliver dispatch, email mail,
    notify notification alert, alert alarm page, log logging trace, monitor metric dashboard,
    schedule cron periodic recurring, nightly daily overnight, job task worker background,
    queue broker, endpoint route api url, request call, server host machine box node,
    container image docker, local laptop localhost, ci pipeline build, test spec, mock stub fake,
    fixture seed sample, format style formatter, name naming convention,
    setting option configuration, flag toggle switch, table schema column, migration schema,
    id identifier uuid, duplicate twice dedupe idempotent, concurrent parallel simultaneous,
    memory ram oom heap, disk storage space, size large big huge, small tiny, old legacy deprecated,
    backup snapshot restore, encrypt tls ssl, outage incident downtime, date time timestamp,
    translation locale language i18n, frontend ui web browser, mobile phone,
    library package dependency, prefer favour favor, forbid ban disallow prohibit,
    require mandatory need, allow permit enable, disable deactivate, check verify validate,
    search lookup find, sort order, picture image photo, pr merge, meeting standup sync,
    vendor supplier provider, cost spend budget expensive
"""

_ENDINGS = ("", "s", "es", "d", "ed", "ing")


def is_everyday(text: str) -> bool:
    """Whether `text` has only words that are in nearly any request."""
    return all(_is_everyday_word(word) for word in text.split())


def _is_everyday_word(word: str) -> bool:
    return word in STOP_WORDS or word in EVERYDAY_WORDS or word.removesuffix("s") in EVERYDAY_WORDS


def kindred(word: str) -> list[str]:
    """Words that may mean the same as `word`."""
    kin = _kin_by_word()
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        for base in (stem, stem + "e"):  # "deleting" has lost its e
            if base in kin:
                return [other for other in kin[base] if other != base]
    return []


def other_forms(word: str) -> list[str]:
    """Words that say the same as `word`, but have another stem."""
    forms = _forms_by_word()
    singular = word.removesuffix("s")
    group = forms.get(word) or forms.get(singular, [])
    return [other for other in group if other not in (word, singular)]


@cache
def _kin_by_word() -> dict[str, list[str]]:
    """A word that is in several groups has the kin of them all."""
    kin: dict[str, list[str]] = {}
    for group in _groups(_KINDRED):
        for word in group:
            kin.setdefault(word, []).extend(group)
    return kin


@cache
def _forms_by_word() -> dict[str, list[str]]:
    forms = {}
    for group in _groups(_IRREGULAR) + _groups(_SHORTENED):
        for word in group:
            forms[word] = group
    return forms


def _groups(table: str) -> list[list[str]]:
    return [group.split() for group in table.split(",")]
