"""Passwords on the command lines of clients that take them after a one-letter option.

An option that says what it is, such as `--password`, needs no client: `names` finds it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.secret_rules import Found, positions
from recall_md.typed import NamedTuple


class _Client(NamedTuple):
    options: tuple[str, ...]
    operands: int = 3  # after more than these, the line is prose or another program's
    joined: bool = False  # `-pVALUE` only: after a space, the next word is something else
    after_user: str = ""  # what parts the password from the user's name, in `-u dev:VALUE`


_CLIENTS = {
    "sshpass": _Client(("-p",), operands=0),
    "login": _Client(("-p",)),
    "mysql": _Client(("-p",), joined=True),
    "mariadb": _Client(("-p",), joined=True),
    "7z": _Client(("-p",), joined=True),
    "rar": _Client(("-p",), joined=True),
    "mongo": _Client(("-p",)),
    "cqlsh": _Client(("-p",)),
    "cypher-shell": _Client(("-p",)),
    "rabbitmqadmin": _Client(("-p",)),
    "redis-": _Client(("-a",)),
    "valkey-": _Client(("-a",)),
    "keydb-": _Client(("-a",)),
    "ldap": _Client(("-w",)),
    "sqlcmd": _Client(("-P",)),
    "bcp": _Client(("-P",)),
    "mosquitto_": _Client(("-P",)),
    "ipmitool": _Client(("-P",)),
    "zip": _Client(("-P",)),
    "curl": _Client(("-u", "-U", "--user", "--proxy-user"), after_user=":"),
    "http ": _Client(("-a", "--auth"), after_user=":"),
    "smbclient": _Client(("-U", "--user"), after_user="%"),
    "lftp": _Client(("-u",), after_user=","),
}
_LOG_IN = tuple(
    f"{tool} "
    for tool in "docker podman buildah skopeo nerdctl oras registry auth az oc cf".split()
)
_SEVERAL_LETTERS = r"-[sSfLkvi]+u"  # curl -su dev:VALUE
_MOST_WORDS = 40
_WORD = (
    r"""(?:[ \t]|\\\n){1,200}"""
    r"""(?P<word>(?:[^\s"'`;|&\\]|"[^"\n]{0,400}"|'[^'\n]{0,400}'|\\[^\nn"]){1,400}+)"""
)
_PORTS = r"(?:[\d.]+:)?[\d-]+:[\d-]+(?:/\w+)?"
_PIPED = (
    r"""\b(?:echo|printf) (?:-n )?["']?(?P<secret>[^\s"']{1,200})["']? ?\| ?"""
    r"(?:sudo -S|[^\n|]{0,200}--password-stdin)"
)
_HTPASSWD = (
    r"""htpasswd -\w{0,5}b\w{0,5}(?: [^\s|>;&]{1,200}){1,2} ["']?(?P<secret>[^\s"'`|>;&]+)"""
)


def find(text: str, lowered: str) -> Iterator[Found]:
    for start, end in _candidates(text, lowered):
        from recall_md.text.secret_rules import values

        value = text[start:end]
        if values.is_given_password(value) and not values.is_everyday_word(value):
            yield start, end, "password"


def _candidates(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    for name in [name for name in _CLIENTS if name in lowered]:
        for start in positions(lowered, [name]):
            if _is_run(name, text, start):
                yield from _passwords_of(name, text, start)
    if "sudo -S" in text or "--password-stdin" in text:
        for match in re.finditer(_PIPED, text):
            yield match.span("secret")
    if "htpasswd -" in text:
        for match in re.finditer(_HTPASSWD, text):
            yield match.span("secret")


def _is_run(name: str, text: str, start: int) -> bool:
    """Whether the client's name at `start` may be that of a program being run."""
    if text[start - 1 : start].isalpha() and not text.endswith("un", 0, start):
        return False  # in another word, but for `unzip` and `unrar`
    if name == "login":
        return text.endswith(_LOG_IN, 0, start) or " -u " in text[start : start + 60]
    return not text.endswith(("--name ", "--name="), 0, start)


def _passwords_of(name: str, text: str, start: int) -> Iterator[tuple[int, int]]:
    client = _CLIENTS[name]
    operands = 0
    previous = ""
    for match in _arguments(text, start, name):
        word = match["word"]
        span = None
        if previous in client.options and not client.joined and word[0] != "-":
            span = match.span("word")
        elif word.startswith(client.options) and word not in client.options:
            option, equals, _ = word.partition("=")
            if not word.startswith("--"):
                span = match.start("word") + 2, match.end()
            elif equals and option in client.options:
                span = match.start("word") + len(option) + 1, match.end()
        elif word[0] != "-" and not previous.startswith("-"):
            operands += 1
            if operands > client.operands:
                return
        if span and (password := _password_in(text, *span, client)):
            yield password
        previous = "-u" if name == "curl" and re.fullmatch(_SEVERAL_LETTERS, word) else word


def _arguments(text: str, start: int, name: str) -> Iterator[re.Match[str]]:
    """The words after the program at `start`, up to the end of its command."""
    program = re.compile(r"[\w.-]{1,30}").match(text, start)
    position = program.end() if program else start
    for _ in range(_MOST_WORDS):
        match = re.compile(_WORD).match(text, position)
        if not match or match["word"] == name:  # what follows that one is read on its own
            return
        yield match
        position = match.end()


def _password_in(text: str, start: int, end: int, client: _Client) -> tuple[int, int] | None:
    """An option's value, less its quotes and the user's name."""
    if client.after_user:
        start = text.find(client.after_user, start, end) + 1
        if not start:
            return None
    word = text[start:end]
    value = word.strip("\"'") if word.endswith(('"', "'")) else word.rstrip(".,)")
    is_one_port = value.isdigit() and len(value) <= 5
    if re.fullmatch(_PORTS, value) or (
        is_one_port and " run " in text[max(0, start - 200) : start]
    ):
        return None
    start += word.find(value)
    return start, start + len(value)
