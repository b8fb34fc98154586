"""Finding secrets and cutting them out."""

import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import redaction, secret_shapes
from recall_md.errors import RecallError
from recall_md.memory import gate
from recall_md.text import redact

# Each secret is written in two pieces, so that scanners do not report this file.
KEY = "AKIA" + "IOSFODNN7EXAMPL3"
BEGIN = "-----BEGIN " + "PRIVATE KEY-----"
END = "-----END " + "PRIVATE KEY-----"
SAMPLES = secret_shapes.secrets(random.Random(0), each=3)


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
        "bot 123456789:" + "AA" + "hX3k" * 8 + "Q",
        "pat" + "Ab3dEf6hIj9lMn." + "0f3c" * 16,
        "aB3d" * 3 + "Zz.atlasv1." + "x7Kq" * 16,
        "abc8" + "Q~" + "x7Kq" * 8 + "zz",
        "A3-" + "AB12CD-EF34GH56JK7-LM8NP-QR9ST-UV2WX",
        "AccountKey=" + "x7Kq9ZpW2m/" * 7 + "Qw==;",
        "https://" + "0f3c" * 10 + "@example.com/shop.git",
        "https://discord.com/api/" + "webhooks/1234567890/" + "x7Kq" * 8,
        "https://example.com/a.zip?sv=1&sig=" + "x7Kq" * 10,
        "Authorization: Basic " + "dXNlcjpwYXNz",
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


@pytest.mark.parametrize("value", ["hunter2-example", "hunter2example99"])
@pytest.mark.parametrize(
    "template",
    [
        '{"secretKey": "VALUE"}',
        '{"privateKey": "VALUE", "accessKey": "VALUE", "dbPass": "VALUE"}',
        "password      = VALUE",
        "password\t:\tVALUE",
        'os.environ["DB_PASSWORD"] = "VALUE"',
        "deploy --token VALUE --api-key VALUE now",
        "sshpass -p VALUE ssh -p 2222 db",
        "docker login -u dev -p VALUE",
        "redis-cli -a VALUE ping",
        "CREATE USER app WITH PASSWORD 'VALUE';",
        "CREATE USER app IDENTIFIED BY 'VALUE';",
        "Cookie: session=VALUE; theme=dark",
        "Set-Cookie: id=VALUE; Path=/",
        "Authorization: Token VALUE",
        "The password is VALUE. Keep it.",
        "İİİ 用户 token=VALUE&page=2",
    ],
)
def test_the_value_goes_and_all_around_it_stays(template, value):
    left = redact.redact(template.replace("VALUE", value))
    for kind in ("credential", "password", "token"):
        left = left.replace(f"[redacted {kind}]", "VALUE")
    assert left == template


@pytest.mark.parametrize("shape", SAMPLES)
def test_every_shape_is_cut_from_history_and_refused_in_a_note(shape):
    assert [sample.text for sample in SAMPLES[shape] if redaction.is_missed(sample)] == []
    for sample in SAMPLES[shape]:
        with pytest.raises(RecallError, match="secret"):
            gate.checked(sample.text)
        assert gate.checked(redact.redact(sample.text))


def test_what_only_resembles_a_secret_is_kept_in_both():
    for text in secret_shapes.ORDINARY:
        assert redact.redact(text) == text
        assert gate.checked(text) == text


@pytest.mark.parametrize("ending", ["the password", "--password", "sshpass -p", "DB_PASSWORD:"])
def test_the_id_after_a_note_is_not_its_password(ending):
    assert redact.find_secret(f"- 10:00 [fact] Never type {ending} ^k3x9ab2c") is None


@given(
    st.lists(
        st.sampled_from(
            [
                *"=:'\"\\(<> \nİ",
                *"password key -p mysql Cookie: a1b2c3d4e5".split(),
                KEY,
                BEGIN,
                END,
            ]
        )
    ).map("".join)
)
def test_a_secret_is_found_exactly_when_something_is_cut(text):
    assert (redact.find_secret(text) is None) == (redact.redact(text) == text)


@pytest.mark.parametrize("end", [END, ""])
def test_a_private_key_is_cut_and_what_follows_it_stays(end):
    text = f"{BEGIN}\nMIIEow{'Ab1/' * 14}\nZx8=\n{end}".strip() + "\nDeploy on Tuesdays."
    assert redact.redact(text) == "[redacted private key]\nDeploy on Tuesdays."


def test_a_mention_of_a_key_does_not_hide_a_later_one():
    text = f"It starts with {BEGIN}, like so:\n{BEGIN}\nMIIEow\n{END}"
    assert redact.redact(text) == f"It starts with {BEGIN}, like so:\n[redacted private key]"


def test_the_first_secret_is_reported_by_kind_and_line():
    text = f"Fine\n{KEY}\nDB_PASSWORD=" + "correcthorse"
    assert redact.find_secret(text) == redact.Secret("API key", line=2)


def test_private_spans_are_cut_in_any_case():
    assert redact.redact("a <PRIVATE>b\nc</Private> d") == "a [private] d"


def test_an_unclosed_private_span_runs_to_the_end_unless_told():
    text = "a <private>b"
    assert redact.without_private(text) == "a [private]"
    assert redact.without_private(text, closed_only=True) == text


@pytest.mark.parametrize("closed_only", [False, True])
@pytest.mark.parametrize(
    "span",
    [
        "<private>a <private>b</private> Dana</private>",
        "<private><private><private>a</private></private>Dana</private>",
        "<private >Dana</private >",
        "< private >Dana< / private >",
        '<private reason="hr">Dana</private>',
        "<Private\n  reason='a > b' hr>Dana</private\n>",
        "<private hr>Dana</private>",
    ],
)
def test_private_tags_may_be_nested_or_loosely_spelt(span, closed_only):
    text = f"One {span} two {span} three"
    hidden = redact.without_private(text, closed_only=closed_only)
    assert hidden == "One [private] two [private] three"


def test_an_inner_span_does_not_close_the_outer_one():
    text = "a <private>b <private>c</private> Dana"
    assert redact.without_private(text, closed_only=True) == "a [private]"


@pytest.mark.parametrize("text", ["<private-key>a</private-key>", "<private/> a", "a</private> b"])
def test_other_tags_hide_nothing(text):
    assert redact.redact(text) == text


def test_a_session_reads_back_without_its_secrets_and_with_its_prose(shop):
    prose = f"The password is case-insensitive. A key starts with {BEGIN}. Deploy on Tuesdays."
    transcript = shop.transcript()
    transcript.chat(f"{prose} Run sshpass -p hunter2-example ssh db <private >Dana</private>", "Ok")
    shop.run("import")
    assert shop.holding("hunter2") == shop.holding("Dana") == []
    assert shop.holding(prose)
    assert "secret" in shop.refused("write", "redis-cli -a hunter2-example ping", "--gate", "fact")


def test_an_ordinary_prompt_loads_no_rules(world):
    program = (
        "import sys; from recall_md.text.redact import redact;"
        "redact('Why does the build fail? See a.py: line 3');"
        "print([name for name in sys.modules if 'secret_rules.' in name])"
    )
    assert world.call(sys.executable, "-c", program).stdout.strip() == "[]"


def test_the_benchmark_lists_the_cuts_in_a_transcript(world, capsys):
    transcript = world.transcript()
    transcript.chat("Run redis-cli -a hunter2-example ping", "Done.")
    redaction.report_cuts(redaction.captured_texts(transcript.path))
    assert "1 password: 'Run redis-cli -a ' 'hunter2-example'" in capsys.readouterr().out
