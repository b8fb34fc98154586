"""Finding the names of credentials in any spelling, and telling how surely each is one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from recall_md.text.secret_rules import Found
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Literal

    # What a name stands for. The less sure that is, the more the value has to look like a secret.
    Meaning = Literal["password", "maybe a password", "credential", "maybe a credential"]


_LONGEST_NAME = 60
_NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

# The last word of a name decides, once these are dropped: `DB_PASSWORD_PROD`, but not `token_url`.
_VARIANTS = frozenset(
    """
    prod production dev development stage staging test live local old new current confirm
    confirmation value base b hex str string plain raw primary secondary v
    """.split()
)
_PASSWORDS = ("password", "passwd", "passphrase", "passcode")
_SHORT_FOR_PASSWORD = ("pass", "pwd", "pw")
_ACCOUNTS = frozenset(
    """
    db database sql mysql pg postgres redis mongo rabbitmq smtp mail email imap ftp ssh ldap proxy
    admin root user login auth sudo become store key keystore truststore require wifi vpn app my
    """.split()
)
_CREDENTIALS = ("secret", "token", "credential", "credentials", "creds")
# `key` means many things. The word before it may settle which.
_KEYS_THAT_OPEN = frozenset(
    """
    api secret private priv access auth signing sign encryption encrypt decryption crypto master
    license licence client app application account admin session ssh deploy service subscription
    shared hmac aes jwt consumer webhook role security stripe openai anthropic aws
    """.split()
)
_DATA = frozenset(
    """
    partition sort primary foreign unique composite natural surrogate range hash row shard sharding
    cache index lookup idempotency dedup dedupe object storage bucket s routing group message query
    translation public pub publishable host gpg page next continuation pagination cursor sync
    starting forward backward request lock change cancellation design color
    """.split()
)


def find(text: str, anchors: list[int]) -> Iterator[Found]:
    """The values given to the names that stand at `anchors`."""
    done = 0
    for anchor in anchors:
        if anchor < done:
            continue
        after = text[anchor : anchor + _LONGEST_NAME]
        done = end = anchor + len(after) - len(after.lstrip(_NAME_CHARACTERS))
        before = text[max(0, anchor - _LONGEST_NAME) : anchor]
        start = anchor - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        if not _may_have_a_value(text[start:end], text[end : end + 80]):
            continue
        name = text[start:end]
        if name == "AUTH" and text[end] == " ":  # the command of Redis
            name = "password"
        if name.lower() == "key":  # as in "API key"
            name = text[max(0, start - 20) : start].rstrip(" ").rpartition(" ")[2] + " key"
        if meaning := _meaning(name):
            from recall_md.text.secret_rules import assignments

            if span := assignments.secret_after(text, start, end, meaning):
                yield *span, "credential"
                done = span[1]


def _may_have_a_value(name: str, rest: str) -> bool:
    """A quick look, which spares most prose the cost of compiling anything."""
    if not rest or rest[0] in ".,;)/?!":
        return rest.startswith(("?=", "?:"))
    if rest[0] == "\n":
        return rest.lstrip().startswith("value")
    if rest[0] != " " or not rest[1:2].isalpha() or name[0] == "-" or name.isupper():
        return True
    for word in rest.partition("\n")[0].split()[:6]:
        if len(word) > 15 or word[0] in "\"'`=" or (len(word) > 5 and any(map(str.isdigit, word))):
            return True
    return False


@lru_cache(maxsize=1024)
def _meaning(name: str) -> Meaning | None:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    while words and words[-1] in _VARIANTS:
        words.pop()
    if words[-2:] == ["key", "data"]:
        words.pop()
    if not words:
        return None
    last = words[-1]
    qualifier = words[-2] if len(words) > 1 else ""

    if last.endswith(_PASSWORDS):
        return "password"
    for short in _SHORT_FOR_PASSWORD:
        if last == short:
            is_variable = name.isupper() and bool(qualifier)
            return "password" if qualifier in _ACCOUNTS or is_variable else "maybe a password"
        if last.endswith(short) and last.removesuffix(short) in _ACCOUNTS:
            return "password"
    if qualifier in _DATA:
        return None
    if last.endswith(_CREDENTIALS):
        return "credential"
    if last == "key":
        return "credential" if qualifier in _KEYS_THAT_OPEN else "maybe a credential"
    if last.endswith("key") and last.removesuffix("key") in _KEYS_THAT_OPEN:
        return "credential"
    return "maybe a credential" if last in ("auth", "masterauth") else None
