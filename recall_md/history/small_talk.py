"""The words of prompts that steer a conversation, and bring no work of their own."""

from __future__ import annotations

from recall_md.text.english import STOP_WORDS

# They tell the agent to do what it has proposed, or to get on with it.
ASSENT = frozenset(
    """
    absolutely accept accepted agree agreed ahead alright approve approved certainly confirm
    confirmed continue correct definitely exactly go k kk ok okay proceed resume retry sgtm sure y
    ya yea yeah yep yes yup
    ja oui si sí sim weiter continuer continúa continua vale
    да продолжай 好 好的 可以 继续 是的 はい 続けて 네
    """.split()
)
GREETINGS = frozenset(
    """
    afternoon assistant back buddy bye cheers claude codex day evening everyone folks friend goodbye
    greetings happy hello hey hi hiya holiday hope how's howdy later mate morning night sup team
    today tomorrow tonight week weekend welcome what's yo ready awake alive ping
    monday tuesday wednesday thursday friday saturday sunday
    bonjour salut merci hallo guten morgen danke hola buenos días gracias olá obrigado ciao grazie
    привет спасибо 你好 您好 早上好 谢谢
    こんにちは おはよう ありがとう ありがとうございます
    안녕하세요 감사합니다
    """.split()
)
_PRAISE = """
    amazing appreciate appreciated awesome beautiful better brilliant cool excellent fantastic fine
    good great helpful job lgtm lot love lovely neat nice perfect right super superb sweet thank
    thanks thx ty understood noted wonderful worked working works wow
    """
_PADDING = """
    actually ah anyway carry course enough everything finish finished gonna got ha haha hm hmm keep
    going know lets like lol look looking looks make makes n nah need next nope nothing oh pls plz
    really see seem seems sense sorry sound sounds start started get stuff things think time try
    use wait want well whats work
    """
FILLER = STOP_WORDS | ASSENT | GREETINGS | {*_PRAISE.split(), *_PADDING.split()}
FILLER |= {
    f"{word}'{end}"
    for word in "i you we it that let there".split()
    for end in ("s", "ll", "d", "m", "re", "ve")
}
FILLER |= {"", "don't", "can't", "didn't", "doesn't", "isn't", "won't"}

# A prompt is about handing work in if it has one of the first words, and none but the second.
_HANDING_IN = frozenset(
    """
    commit commits committed committing uncommitted push pushed pushing merge merged merging pr prs
    mr pull pulled rebase rebased squash ship shipped stage staged amend land landed checkout lgtm
    """.split()
)
_AROUND_HANDING_IN = _HANDING_IN | frozenset(
    """
    branch branches change changes clean cleanup code create created current delete description
    descriptive details develop direct directly draft feature file files first fixes force full gh
    git github gitlab last latest local main manually master message new open opened origin proper
    raise remote repo request review run save separate short submit switch trunk upstream worktree
    """.split()
)
_INTERRUPTIONS = frozenset(
    """
    accident accidentally connection crashed credits cut disconnected enabled extra internet
    interrupted left limit limits lost network pick quota rate reset restarted restored stopped
    usage
    """.split()
)
_GOING_ON = frozenset("carry continue going left proceed resume retry try".split())
_DENYING = frozenset("no not nope nah nothing doesn't didn't isn't won't".split())
_CHOOSING = frozenset(
    """
    approach choose first follow last latter former option options pick plan prefer recommendation
    recommendations recommended run second suggested suggestion suggestions third take implement
    apply b c e
    """.split()
)


def is_about_handing_in(telling: list[str]) -> bool:
    """As are "ok, commit and push" and "merged the PR". `telling` are the words but for filler."""
    if _HANDING_IN.isdisjoint(telling):
        return False
    return all(word in _AROUND_HANDING_IN or _is_a_number(word) for word in telling)


def is_going_on(words: list[str], telling: list[str]) -> bool:
    """As is "the limits are reset, continue where you left off"."""
    return not _GOING_ON.isdisjoint(words) and _INTERRUPTIONS.issuperset(telling)


def is_a_complaint(words: list[str]) -> bool:
    """As is "it doesn't work", though each word is filler."""
    is_of_working = any(word.startswith("work") for word in words)
    return is_of_working and not _DENYING.isdisjoint(words[1:])


def is_yes_or_no(words: list[str]) -> bool:
    if words[:1] == ["do"] or words[:2] == ["please", "do"] or words[-2:] == ["do", "it"]:
        return True
    return not ASSENT.isdisjoint(words) or not _DENYING.isdisjoint(words[:1])


def is_a_choice(telling: list[str]) -> bool:
    """As are "2" and "go with option B", which mean nothing without what was offered."""
    return bool(telling) and all(word in _CHOOSING or _is_a_number(word) for word in telling)


def _is_a_number(word: str) -> bool:
    return word.strip("#").replace("+", "").replace(",", "").isdigit()
