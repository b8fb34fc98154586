"""Finding secrets and cutting them out."""

import pytest

from recall_md.text import redact

# Each secret is written in two pieces, so that scanners do not report this file.
KEY = "AKIA" + "IOSFODNN7EXAMPL3"


@pytest.mark.parametrize(
    "secret",
    [
        "sk-ant-" + "api03-Zx8" * 4,
        "ghp_" + "a1B2" * 9,
        "eyJhbGciOiJI" + ".eyJzdWIiOiIx.c2lnbmF0dXJl",
        "DB_PASSWORD=" + "correcthorse",
        '"api_key": "' + 'f00dfeed12345678"',
        "STRIPE_KEY=" + "abc123def456ghi789jkl",
        "AWS_SECRET_ACCESS_KEY=" + "/JalrXUtnFEMI1K7MDENG",
        "DB_PASSWORD=" + "$up3rS3cret!",
        "postgres://u:" + "ab/cd99Zq@host/db",
        "curl -s -u admin:" + "Hunter2xyz9 https://example.com",
        "mysql -u root -p" + "S3cr3tPw99",
        "the password is " + "hunter22",
        "Authorization: Bearer " + "abc123def456ghi789",
        "redis://:" + "p@ssw0rd@cache:6379",
        "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow",
    ],
)
def test_secrets_are_recognised(secret):
    assert "[redacted" in redact.redact(f"Try {secret}")
    assert redact.find_secret(redact.redact(secret)) is None


@pytest.mark.parametrize(
    "text",
    [
        "Reverted 3f2a9c1d5e7b8a6f4c2d0e9b1a3c5d7f9e8b6a4c",
        "API_KEY=$API_KEY and token = get_token_v2(user)",
        "max_tokens: 4096; the password is required; password=os.environ['P']",
        "Use https://example.com:8080/a@b or postgres://user:${PASSWORD}@db",
        "The token: refresh_v2_endpoint is in sk-learn-pipeline-v2-features",
        "The task-runner-for-nightly-builds uses sk-learn-style-estimators-everywhere",
    ],
)
def test_talk_about_secrets_is_not_a_secret(text):
    assert redact.redact(text) == text


def test_only_the_secret_is_cut():
    url = "postgres://app:" + "hunter2@db/shop"
    assert redact.redact(f"Use {url} or {KEY}.") == (
        "Use postgres://app:[redacted password]@db/shop or [redacted API key]."
    )


def test_a_secret_that_two_rules_find_gets_one_label():
    assert redact.redact(f"token={KEY}") == "token=[redacted API key]"


def test_a_private_key_is_cut_to_its_end_or_else_to_that_of_the_text():
    start = "-----BEGIN " + "PRIVATE KEY-----\nMIIEow\n"
    end = "-----END " + "PRIVATE KEY-----"
    assert redact.redact(f"{start}{end} after") == "[redacted private key] after"
    assert redact.redact(f"{start} after") == "[redacted private key]"


def test_the_first_secret_is_reported_by_kind_and_line():
    text = f"Fine\n{KEY}\nDB_PASSWORD=" + "correcthorse"
    assert redact.find_secret(text) == redact.Secret("API key", line=2)


def test_private_spans_are_cut_in_any_case():
    assert redact.redact("a <PRIVATE>b\nc</Private> d") == "a [private] d"


def test_an_unclosed_private_span_runs_to_the_end_unless_told():
    text = "a <private>b"
    assert redact.without_private(text) == "a [private]"
    assert redact.without_private(text, closed_only=True) == text
