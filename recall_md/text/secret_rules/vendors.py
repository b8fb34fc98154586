"""Tokens that say whose they are: a vendor's prefix, then a long run that is not words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.text.secret_rules import LONG_RUN, Found

# The prefixes, by the least that must follow. One that could start an ordinary name needs more.
_PREFIXES = {
    10: "xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- FLWSECK_TEST- FLWSECK-",
    16: """
        sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ sk-ant- sk-proj- sm_aat_ sm_pat_
        sm_sat_ AKIA ASIA ABIA ACCA
        """,
    20: """
        ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glft- glcbt- glptt- glimt- gloas-
        glsoat- glffct- glagent- GR1348941 xapp- sk- whsec_ ya29. GOCSPX- dop_v1_ doo_v1_ dor_v1_
        shpat_ shpca_ shppa_ shpss_ dckr_pat_ dckr_oat_ hvs. hvb. hvr. gsk_ pplx- xai- r8_ tvly-
        nvapi- csk- pcsk_ lsv2_pt_ lsv2_sk_ sbp_ sb_secret_ nfp_ tskey- lin_api_ lin_oauth_ ntn_
        figd_ glc_ glsa_ sntrys_ sntryu_ sgp_ squ_ sqp_ sqa_ sq0atp- sq0csp- pscale_tkn_ pscale_pw_
        pscale_oauth_ PMAK- pnu_ pul- rdme_ rubygems_ CLOJARS_ xkeysib- xsmtpsib- shippo_live_
        shippo_test_ duffel_live_ duffel_test_ dp.pt. dp.st. dp.sa. dp.ct. dt0c01. dnkey- fio-u-
        fo1_ fm1a_ fm1r_ fm2_ HRKU- NRAK- NRII- ops_eyJ p8e- tfp_ tk-us- s-s4t2ud- s-s4t2af- sha256~
        AGE-SECRET-KEY-1 ATATT3 ATBB LTAI bedrock-api-key- bkua_ CFPAT- pat-na1- pat-eu1- api_org_
        scauth_ authress_
        """,
    24: "s.",  # Vault's older tokens
    30: "npm_ hf_ AIza pypi-AgE SG. AQVN",
    50: "AKCp cmVmd ABSK EZAK EZTK EAAA EAAC EAAM eyJrIjoi ZXlK sl. sk.eyJ v1.0- pat. sat. t1.",
}
_LEAST = {prefix: least for least, row in _PREFIXES.items() for prefix in row.split()}
_LONGEST_PREFIX = max(map(len, _LEAST))
_OPENINGS = frozenset(prefix.partition(".")[0][:3] for prefix in _LEAST)
_IN_CAPITALS = ("AKIA", "ASIA", "ABIA", "ACCA")
_ALSO_VARIABLES = ("sl.", "t1.", "pat.", "sat.")
_IN_BASE64 = ("glc_", "sntrys_", "fm1", "fm2_", "ops_", "ABSK", "bedrock-", "xoxd-", "ZXlK")
_BODY = r"[A-Za-z0-9_=-]++(?:\.[A-Za-z0-9_=-]{6,}+)*+"
_BASE64_BODY = r"[A-Za-z0-9_=+/%-]+"
_MOSTLY_WORDS = 0.8  # as in `sk-learn-style-estimators`

# Tokens whose prefix is too common or absent, so that the whole shape counts. Each is tried on a
# run that holds its key.
_SHAPES = {
    "eyJ": r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w.-]{7,}[\w-]",  # a JSON Web Token
    "SK": r"SK[0-9a-f]{32}",  # Twilio
    "dapi": r"dapi[0-9a-f]{32}(?:-\d)?",  # Databricks
    "key-": r"key-[0-9a-f]{32}",  # Mailgun
    "-us": r"[0-9a-f]{32}-us\d\d?",  # Mailchimp
    "API-": r"API-[A-Z\d]{26,32}",  # Octopus Deploy
    "A3-": r"A3(?:-[A-Z\d]{5,11}){5,6}",  # 1Password
    "Q~": r"[\w.~]{3}\dQ~[\w.~-]{30,40}",  # Microsoft Entra
    ".atlasv1.": r"\w{14}\.atlasv1\.[\w-]{40,}",  # Terraform Cloud
    "_mmk": r"\w{36}_mmk",  # MaxMind
    "AA": r"(?<=\d{5}:)AA[\w-]{32,34}",  # Telegram
    "pat": r"pat\w{14}\.[0-9a-f]{64}",  # Airtable
}
_SHORTEST_SHAPE = 30
_JUDGED = 80  # characters of a token


def find(text: str, mask: bytes) -> Iterator[Found]:
    """The tokens in the long runs of `text`, which `mask` shows."""
    start = mask.find(LONG_RUN)
    while start >= 0:
        end = mask.find(b" ", start)
        if end < 0:
            end = len(mask)
        if text[start - 1 : start] == "\\" and text[start] in "nrt":  # an escaped line break
            start += 1
        elif text[start - 1 : start] == "%" and text[start].isdigit():  # as in `token%3D`
            start += 2
        for span in _tokens_in(text, start, end):
            yield *span, "API key"
        start = mask.find(LONG_RUN, end)


def _tokens_in(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    run = text[start:end]
    if len(run) >= _SHORTEST_SHAPE:
        for key, shape in _SHAPES.items():
            if key in run:
                pattern = re.compile(rf"(?:(?<![\w-])|(?<=\\[nrt])){shape}(?!\w)")
                for match in pattern.finditer(text, start, end):
                    yield match.span()

    # A token may start anywhere in a path or a dotted name.
    done = 0
    position = start
    for part in run.replace("/", ".").replace("+", ".").split("."):
        word = part.lstrip("-_")
        at = position + len(part) - len(word)
        position += len(part) + 1
        if word[:3] in _OPENINGS and at >= done and (stop := _end_of_token(text, at)):
            done = stop
            yield at, stop


def _end_of_token(text: str, start: int) -> int:
    """Where the token that starts at `start` ends; 0 if none starts there."""
    prefix = text[start : start + _LONGEST_PREFIX]
    while prefix and prefix not in _LEAST:
        prefix = prefix[:-1]
    if not prefix:
        return 0
    pattern = re.compile(_BASE64_BODY if prefix.startswith(_IN_BASE64) else _BODY)
    after = start + len(prefix)
    sample = pattern.match(text, after, after + _JUDGED)
    if not sample or len(sample[0]) < _LEAST[prefix] or _is_a_name(prefix, sample[0]):
        return 0
    body = pattern.match(text, after) or sample
    return body.end()


def _is_a_name(prefix: str, body: str) -> bool:
    """Whether this is an ordinary name that happens to start as a token does."""
    from recall_md.text.secret_rules import values

    if prefix in _IN_CAPITALS:
        return body != body.upper()
    if prefix == "s.":
        return len(body) != _LEAST[prefix] or values.share_of_words(body) > _MOSTLY_WORDS
    if prefix in _ALSO_VARIABLES:
        return not values.has_a_mixed_run(body)
    return not body.isalnum() and values.share_of_words(body) > _MOSTLY_WORDS
