"""Whether a value is a secret, or the placeholder, code or prose that stands in the same places."""

from __future__ import annotations

import re

from recall_md.text.english import STOP_WORDS

SHORTEST_PASSWORD = 4
_SHORTEST_GUESS = 6  # where prose can stand too
_SHORTEST_KEY = 10
_SHORTEST_RANDOM = 12
_LONG_WORD = 15  # few are longer
_LONGEST_WORD = 20

_PLACEHOLDER_STARTS = ("<", "{", "[", "(", "${", "$(", "#{", "%(", "%s", "**", "••", "~/", "./")
_PLACEHOLDER_WORDS = ("xxx", "your", "redacted", "placeholder", "changeme", "dummy", "fake")
_VARIABLE = r"\$(?:[A-Z_\d]+|[A-Za-z_]+\d?)\b|%\w+%$|@\w+@$|\^[a-z\d]{6,10}$"  # last: our own ids
_ADDRESS = r"[a-z]{2,12}://|arn:|(?:\.\.)?/[a-z.]{2,12}/|[A-Z]:\\"
_FILE_NAME = r"\.(?:pem|key|crt|p12|json|ya?ml|toml|txt|env|md|py|[jt]sx?|go|rs|rb|sh)(?::\d+)*$"

# What is said of a password, or stands for one in an example.
_STAND_INS = frozenset(
    """
    password passphrase pass passwd pwd secret token true false none null nil undefined empty blank
    unset string text hidden required optional missing invalid incorrect wrong flag option argument
    parameter prompt value
    """.split()
)
_CREDENTIAL_WORDS = tuple("password passwd secret token key credentials auth".split())
_EXPRESSION = (
    r"[&*!@]?(?P<name>(?:[A-Za-z_]\w*(?:\??\.|::|->))*[A-Za-z_]\w*)(?:(?P<bracket>[(\[<])|$)"
)

# Words of the trade that hold digits: an algorithm, encoding or type, or a version.
_TERM = (
    r"(?i)(?:argon|pbkdf|sha|md|aes|rsa|blake|ed|[ehpr]s(?=256|384|512)|base|utf|crc|u?int|float"
    r"|oauth|pkcs|ipv|tls|http|ntlmv|uuidv|(?<![a-z\d])[vx])-?\d+(?:id|[bdis]|url)?(?![a-z\d])"
    r"|b\d\d(?:en|de)code"
    r"|(?<![a-z\d])(?:1password|2fa|k8s|s3|ec2|auth0|e2e|i18n|u?int\d+array)(?![a-z\d])"
)
# English puts the head of a compound last: `bcrypt-hashed`, `case-insensitive`, `12-character`.
_ADJECTIVE_ENDINGS = tuple("ed ing ive able ible ific atic ical ent ant less ory ous ly".split())
_ADJECTIVE_HEADS = frozenset(
    "free safe long proof side bit bits byte bytes char chars character characters digit digits"
    " day days use time".split()
)
_LETTERS_AT_DIGITS = r"(?i)[a-z]{3}\d|\d[a-z]{3}|\d[a-z]+\d|[a-z]\d{5}"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_NOT_A_WORD = r"(?i)[^aeiouy]{5}|^[^aeiouy]+$|^[a-f]+$"


def is_placeholder(value: str) -> bool:
    """Whether `value` stands in for a secret, or says where one is."""
    lowered = value.lower()
    if lowered in _STAND_INS or value.startswith(_PLACEHOLDER_STARTS):
        return True
    if "..." in value or "…" in value or "***" in value or "${" in value or "{{" in value:
        return True
    if lowered.startswith(_PLACEHOLDER_WORDS) and not has_digit(value):
        return True
    if value.isupper() and "_" in value and value.replace("_", "").isalpha():  # a variable's name
        return True
    if not value[:1].isalnum() and not any(map(str.isalnum, value)):
        return True
    if not value[0].isalnum() and re.match(_VARIABLE, value):
        return True
    if (":" in value or "/" in value) and re.match(_ADDRESS, value):
        return True
    return "." in value and bool(re.search(_FILE_NAME, value))


def is_code(value: str) -> bool:
    """Whether a value with no quotes is a call or a lookup."""
    start = re.match(_EXPRESSION, value)
    if not start:
        return False
    name = start["name"]
    if start["bracket"]:
        return not name.isalnum() or not is_random(name)
    if name.isidentifier():
        return False
    return names_a_credential(name) or not (is_random(name) or re.match(r"[a-z]+\d", name))


def names_a_credential(value: str) -> bool:
    """Whether a value reads as a variable or a type, such as `hashedPassword2` or `RSAKey`."""
    if not re.fullmatch(r"[\w.]+", value) or value[-2:].isdigit():  # as `myPassword99` does not
        return False
    words = [word for word in pieces(value) if not word.isdigit()]
    if len(words) < 2:
        return False
    if words[-1].endswith(_CREDENTIAL_WORDS) and not re.match(r"[a-z]{3,}\d+[a-z]", value):
        return True
    return (
        any(word in _CREDENTIAL_WORDS for word in words) and "_" in value and not is_random(value)
    )


def is_given_password(value: str) -> bool:
    """Where only a password can stand, anything is one but a placeholder or a message."""
    if len(value) < SHORTEST_PASSWORD or is_placeholder(value):
        return False
    if " " not in value:
        return True
    words = value.lower().split()
    if value != value.strip() or not value.isascii():
        return False
    if not STOP_WORDS.isdisjoint(words) or not _STAND_INS.isdisjoint(words):
        return False
    is_passphrase = len(words) > 3 and value.islower() and "".join(words).isalpha()
    return is_passphrase or (len(words) < 6 and any(map(is_coined, value.split())))


def is_likely_password(value: str) -> bool:
    """Where prose can stand too, a password is what neither describes nor names anything."""
    if len(value) < _SHORTEST_GUESS or " " in value or is_placeholder(value):
        return False
    if value.isdigit():
        return True
    if "@" in value and re.fullmatch(r"[\w.+-]+@[a-z\d.-]+\.[a-z]{2,6}", value):
        return False
    if value.isalpha() and value[1:].islower() and len(value) <= _LONG_WORD:
        return False
    words = pieces(value)
    if len("".join(words)) * 2 < len(value):  # prose in another script
        return False
    if is_random(value) or _has_symbols(value):
        return True
    if _ends_as_an_adjective(words):
        return False
    if has_digit(value):
        return has_digit(_without_terms(value)) and any(map(str.isalpha, value))
    is_passphrase = len(words) == 1 or (len(words) > 3 and "-" in value)
    return is_passphrase and len(value) > _LONG_WORD and STOP_WORDS.isdisjoint(words)


def is_key(value: str) -> bool:
    """Whether a credential's value is one, and not the name of one, as `tls-cert-v2` is."""
    if len(value) < _SHORTEST_KEY or " " in value or not value.isascii() or is_placeholder(value):
        return False
    if is_random(value):
        return True
    if value.isdigit():
        return len(value) > _LONG_WORD
    if value.isalpha():
        return len(value) > _LONG_WORD and value.islower() and not _ends_as_an_adjective([value])
    return is_coined(value)


def is_generated(value: str) -> bool:
    """Whether a value is neither words nor words with a number, as `customerId2024` is."""
    if not has_digit(value) and value.islower():
        return False
    if is_random(value):
        return is_key(value)
    return is_key(value) and bool(
        re.search(r"[a-z]{3}\d+[a-z]{2}|\d[a-z]+\d", _without_terms(value))
    )


def is_random(value: str) -> bool:
    if len(value) < _SHORTEST_RANDOM or not any(map(str.isalpha, value)):
        return False
    if not re.search(r"[A-Za-z\d]{8}", value):  # else it is abbreviations, or a date
        return False
    return share_of_words(value) < 0.5


def share_of_words(value: str) -> float:
    """How much of the letters and digits of `value` reads as words, from 0 to 1."""
    in_words = 0
    total = 0
    for run in re.findall(r"[A-Za-z\d]+", _without_terms(value)):
        parts = re.findall(_PIECE, run)
        if sum(map(str.isdigit, parts)) > 2:
            total += len(run)
            continue
        for part in parts:
            if len(parts) == 1 and len(part) <= 4:
                continue  # an abbreviation or a year says nothing either way
            total += len(part)
            if part.isupper() and len(parts) > 1:
                continue
            if 3 <= len(part) <= _LONGEST_WORD and not re.search(_NOT_A_WORD, part):
                in_words += len(part)
    return in_words / total if total else 1


def pieces(name: str) -> list[str]:
    """The words and numbers of `dbPass2`, `DB_PASS_2` or `db-pass-2`, in lower case."""
    return [piece.lower() for piece in re.findall(_PIECE, name)]


def has_digit(value: str) -> bool:
    return bool(re.search(r"\d", value))


def has_a_mixed_run(value: str) -> bool:
    """Whether both cases occur in one long run, as they do not in hexadecimal."""
    runs = re.findall(r"[A-Za-z\d]{12,}", value)
    return any(not run.islower() and not run.isupper() and is_random(run) for run in runs)


def is_everyday_word(value: str) -> bool:
    return value.lower() in STOP_WORDS


def is_coined(value: str) -> bool:
    """Whether letters are joined to digits or symbols, in something other than a known term."""
    if _has_symbols(value):
        return True
    return has_digit(value) and bool(re.search(_LETTERS_AT_DIGITS, _without_terms(value)))


def _has_symbols(value: str) -> bool:
    return bool(re.search(r"[A-Za-z\d][!@#$%^&*]+[A-Za-z\d]", value))


def _ends_as_an_adjective(words: list[str]) -> bool:
    head = words[-1]
    if head in _ADJECTIVE_HEADS:
        return len(words) > 1
    return len(head) > 3 and head.endswith(_ADJECTIVE_ENDINGS)


def _without_terms(value: str) -> str:
    return re.sub(_TERM, " ", value) if has_digit(value) else value
