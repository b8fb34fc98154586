"""Texts that hold a made-up secret, and texts that only resemble them. All are model-written."""

import string
from typing import NamedTuple

HEX = "0123456789abcdef"
CAPITALS = string.ascii_uppercase + string.digits
BASE62 = string.ascii_letters + string.digits
BASE64 = BASE62 + "+/"
URL_SAFE = BASE62 + "-_"


class Sample(NamedTuple):
    text: str
    secret: str


# In each, VALUE is replaced by a password or by a key.
WITH_A_PASSWORD = {
    "Settings": [
        "DB_PASSWORD=VALUE",
        "export PGPASSWORD='VALUE'",
        "password      = VALUE",
        "password\t=\tVALUE",
        "  password:        VALUE",
        '{"dbPass": "VALUE"}',
        r"{\"password\":\"VALUE\"}",
        "spring.datasource.password=VALUE",
        "SMTP_PASS_PROD: VALUE",
        "Server=db;Uid=app;Pwd=VALUE;Encrypt=true",
        "<password>VALUE</password>",
        '<add key="ClearTextPassword" value="VALUE" />',
        "- name: DB_PASSWORD\n  value: VALUE",
        "ENV MYSQL_ROOT_PASSWORD VALUE",
        "requirepass VALUE",
    ],
    "Code": [
        'os.environ["DB_PASSWORD"] = "VALUE"',
        "ENV['DB_PASSWORD'] ||= 'VALUE'",
        "$ENV{'DB_PASSWORD'} = 'VALUE';",
        "$env:DB_PASSWORD = 'VALUE'",
        'config[:password] = "VALUE"',
        "'password' => 'VALUE',",
        'password := "VALUE"',
        'let password: &str = "VALUE";',
        'var password string = "VALUE"',
        'char password[] = "VALUE";',
        'password <- "VALUE"',
        'os.Setenv("DB_PASSWORD", "VALUE")',
        "define('DB_PASSWORD', 'VALUE');",
        'System.setProperty("db.password", "VALUE");',
        'password =\n    "VALUE"',
        'source.setPassword("VALUE");',
        "process.env.DB_PASSWORD ?? 'VALUE'",
        'connect(user="app", passwd=b"VALUE")',
    ],
    "Clients": [
        "sshpass -p VALUE ssh -p 2222 db",
        "docker login -u dev -p VALUE registry.example.com",
        "helm registry login example.com -u dev -p 'VALUE'",
        "az login --service-principal -u app \\\n  -p VALUE",
        "redis-cli -h cache -p 6379 -a VALUE ping",
        "docker exec db mysql -uroot -pVALUE shop",
        "mariadb-dump -u root -p'VALUE' shop",
        "mongosh mongodb://db/shop -u app -p VALUE",
        "ldapsearch -x -D cn=admin -w VALUE",
        "sqlcmd -S db -U sa -P VALUE",
        "unzip -P VALUE backup.zip",
        "curl -su admin:VALUE https://example.com",
        "smbclient //nas/share -U dev%VALUE",
        "htpasswd -bc users dev VALUE",
        "echo VALUE | docker login --password-stdin",
        "keytool -list -storepass VALUE",
        "openssl rsa -passin pass:VALUE",
        "migrate --db-password VALUE",
    ],
    "SQL": [
        "CREATE USER app WITH PASSWORD 'VALUE';",
        "alter role app with encrypted password 'VALUE';",
        "CREATE USER 'app'@'%' IDENTIFIED BY 'VALUE';",
        "ALTER USER app IDENTIFIED WITH caching_sha2_password BY 'VALUE';",
        'create user app identified by "VALUE";',
        "SET PASSWORD FOR 'app'@'%' = 'VALUE';",
        "CREATE LOGIN app WITH PASSWORD = N'VALUE';",
    ],
    "URLs": ["postgres://app:VALUE@db/shop", "https://example.com/in?user=dev&password=VALUE&x=1"],
    "Prose": [
        "The password is VALUE",
        "The password for the staging database is `VALUE`.",
        "I changed the password to VALUE, try again",
        "**Password:** VALUE",
        "Log in as admin with password VALUE",
    ],
}
WITH_A_KEY = {
    "Named keys": [
        '{"secretKey": "VALUE"}',
        '{"privateKey": "VALUE"}',
        "accessKey: VALUE",
        "client_secret = 'VALUE'",
        "SECRET_KEY_BASE=VALUE",
        "MAILER_KEY=VALUE",
        "//registry.npmjs.org/:_authToken=VALUE",
        "aws configure set aws_secret_access_key VALUE",
        "My API key is VALUE.",
    ],
    "Options": [
        "deploy --token VALUE",
        "deploy --token \\\n  VALUE",
        "deploy --api-key VALUE --verbose",
        "deploy --client-secret='VALUE'",
        'run(["deploy", "--token", "VALUE"])',
    ],
    "Headers": [
        "Cookie: theme=dark; session=VALUE",
        "Set-Cookie: sid=VALUE; Path=/; HttpOnly",
        "curl -b 'session=VALUE' https://example.com",
        "Authorization: Token VALUE",
        "curl -H 'Authorization: Bearer VALUE'",
        "Proxy-Authorization: VALUE",
        'headers["Authorization"] = "ApiKey VALUE"',
        "X-Api-Key: VALUE",
    ],
}

# A token's parts: text as it stands, or an alphabet and how many characters to draw from it.
TOKENS = {
    "1Password": ("ops_eyJ", (BASE64, 260)),
    "age": ("AGE-SECRET-KEY-1", ("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58)),
    "Anthropic": ("sk-ant-api03-", (URL_SAFE, 93), "AA"),
    "Atlassian": ("ATATT3", (URL_SAFE, 186)),
    "AWS": ("AKIA", (string.ascii_uppercase + "234567", 16)),
    "Databricks": ("dapi", (HEX, 32)),
    "DigitalOcean": ("dop_v1_", (HEX, 64)),
    "Docker Hub": ("dckr_pat_", (URL_SAFE, 27)),
    "Doppler": ("dp.pt.", (BASE62, 43)),
    "GitHub": ("ghp_", (BASE62, 36)),
    "GitLab": ("glpat-", (URL_SAFE, 20)),
    "Google": ("AIza", (URL_SAFE, 35)),
    "Grafana": ("glc_", (BASE64, 80)),
    "Groq": ("gsk_", (BASE62, 52)),
    "Hugging Face": ("hf_", (string.ascii_letters, 34)),
    "JWT": ("eyJ", (BASE62, 33), ".eyJ", (BASE62, 60), ".", (URL_SAFE, 43)),
    "Linear": ("lin_api_", (BASE62, 40)),
    "Mailchimp": ((HEX, 32), "-us12"),
    "npm": ("npm_", (BASE62, 36)),
    "OpenAI": ("sk-proj-", (URL_SAFE, 74), "T3BlbkFJ", (URL_SAFE, 74)),
    "Postman": ("PMAK-", (HEX, 24), "-", (HEX, 34)),
    "PyPI": ("pypi-AgEIcHlwaS5vcmc", (URL_SAFE, 80)),
    "SendGrid": ("SG.", (URL_SAFE, 22), ".", (URL_SAFE, 43)),
    "Shopify": ("shpat_", (HEX, 32)),
    "Slack": ("xoxb-", (string.digits, 12), "-", (string.digits, 12), "-", (BASE62, 24)),
    "Stripe": ("sk_live_", (BASE62, 24)),
    "Twilio": ("SK", (HEX, 32)),
    "Vault": ("hvs.", (URL_SAFE, 95)),
    "Vault, older": ("s.", (BASE62, 24)),
}
_AROUND_A_TOKEN = ["Try VALUE now", "Use `VALUE`.", '["VALUE"]', r"one\nVALUE\ntwo", "VALUE"]
_WORDS = "hunter maple tiger winter copper falcon example garden silver orbit".split()

ORDINARY = [
    "The password is argon2id-hashed",
    "The password is case-insensitive",
    "The password is base64-encoded, and the token is AES-256-encrypted.",
    "The password is SHA-256, the old password was MD5.",
    "The password is auto-generated and the secret is environment-specific",
    "The password is 12-character at least; the password is required.",
    "Keep the password in 1Password. The password is cryptographically random.",
    "Password: 8-64 characters",
    "Password: 必须至少8个字符",
    "Move the password to config/secrets2.yml",
    "partition_key = customerId2024",
    'sortKey: "createdAt2024", cache_key = "3f2a9c1d5e7b8a6f4c2d0e9b1a3c5d7f"',
    'STORAGE_KEY = "app-settings-v2"; TENANT_KEY = "tenantId2024"',
    "Idempotency-Key: 550e8400-e29b-41d4-a716-446655440000",
    '<li key="550e8400-e29b-41d4-a716-446655440000">',
    "secretName: shop-tls-2024, secret: shop-tls-cert-v2",
    "token_url = https://example.com/oauth2/token, password_hash = argon2id13",
    "max_tokens: 4096, first_pass = results_v2, bypass=always2024",
    "--- PASS: TestUpload2GB (0.01s)",
    "password: string; privateKey: Uint8Array; token: Option<String>",
    "connect(password=secret_value, token=settings.oauth2_token)",
    "password = request.form['password']; apiKey = process.env.API_KEY",
    'password: "Enter your password", PASSWORD_FIELD = "password"',
    "password: 'must be at least 8 characters'",
    '["password", "username"]',
    "token = base64.b64encode(digest); private_key: Ed25519PrivateKey; DB_PASSWORD: Final",
    "arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-db-a1b2c3",
    "Use the --username and --password options.",
    "pytest -k login -p no:cacheprovider; docker run mongo -p 27017",
    "Send the password to dev2@example.com; token = cl100k_base",
    "s.writeCheckpointMetadataV2 and ASIAPacificRegionalSalesTeam",
    "PWD=/home/dev/shop2",
    'apiKey: "your-api-key-here", token: "<token>", password: "${DB_PASSWORD}"',
    "deploy --token $TOKEN --api-key ${KEY} --password-file secrets.txt",
    "The --password option is ignored, and --password overrides the file",
    "docker run --name mysql -p3306:3306 mysql:8",
    "docker run -d mariadb -p127.0.0.1:3307:3306",
    "mysql -u root -p shop",
    "ssh -p 2222 db; mkdir -p build/out2; docker run -u 1000:1000 -p 8080:80 app",
    "sshpass -f file ssh -p 2222 db",
    "redis-cli -p 6380 ping && ls -a backups2024",
    "docker login -p is insecure, and so is the sshpass -p option",
    "After the login page loads we run mkdir -p output2",
    "curl -u $USER:$PASSWORD https://example.com",
    "Rows are identified by 'order_id2' or identified by uuid4",
    "CREATE USER app WITH PASSWORD :'password';",
    "Cookie: theme=dark; lang=en-US",
    "Set-Cookie: session=<id>; Domain=app2.example.com; Max-Age=31536000",
    "Authorization: Bearer $TOKEN. Authorization: role-based, with bearer authentication",
    "A key file starts with -----BEGIN RSA PRIVATE " + "KEY-----. Deploy on Tuesdays.",
    "From -----BEGIN PRIVATE " + "KEY----- to -----END PRIVATE KEY----- is the key.",
    "sk-learn-style-estimators-everywhere, npm_config_registry_override_for_tests",
    "hf_hub_download_with_retries_and_backoff, xai-explainability-dashboard",
    "Reverted 3f2a9c1d5e7b8a6f4c2d0e9b1a3c5d7f9e8b6a4c",
    "ssh -i <private key> db, and PKey<Private> holds it",
]


def secrets(rng, each):
    """For each shape, `each` samples of every way of writing it."""
    shapes = {}
    for templates, make in ((WITH_A_PASSWORD, password), (WITH_A_KEY, key)):
        for shape, ways in templates.items():
            shapes[shape] = [_filled(way, make(rng)) for way in ways for _ in range(each)]
    shapes["Vendors' tokens"] = [
        _filled(rng.choice(_AROUND_A_TOKEN), token(rng, vendor))
        for vendor in TOKENS
        for _ in range(each)
    ]
    shapes["Private keys"] = [sample for _ in range(each) for sample in private_keys(rng)]
    return shapes


def password(rng):
    """As a person makes one up, or as a program does."""
    first, second = rng.sample(_WORDS, 2)
    number = rng.randrange(2, 100)
    return rng.choice(
        [
            f"{first}{number}-{second}",
            f"{first}{number}{second}",
            f"{first.title()}{rng.randrange(1990, 2030)}!",
            _drawn(rng, BASE62, 16),
            _drawn(rng, BASE62, 7) + rng.choice("!#*^") + _drawn(rng, BASE62, 8),
        ]
    )


def key(rng):
    first, second = rng.sample(_WORDS, 2)
    return rng.choice(
        [
            f"{first}{rng.randrange(2, 10)}{second}99",
            _drawn(rng, HEX, 32),
            _drawn(rng, BASE62, 24),
            _drawn(rng, BASE64, 40),
            "-".join(_drawn(rng, HEX, length) for length in (8, 4, 4, 4, 12)),
        ]
    )


def token(rng, vendor):
    return "".join(part if isinstance(part, str) else _drawn(rng, *part) for part in TOKENS[vendor])


def private_keys(rng):
    what = rng.choice(["", "RSA ", "EC ", "OPENSSH "]) + "PRIVATE KEY"
    begin, end = f"-----BEGIN {what}-----", f"-----END {what}-----"
    lines = ["MII" + _drawn(rng, BASE64, 61), _drawn(rng, BASE64, 64), _drawn(rng, BASE64, 22)]
    headers = ["Proc-Type: 4,ENCRYPTED", f"DEK-Info: AES-128-CBC,{_drawn(rng, HEX, 32)}", ""]
    for joint in ("\n", r"\n", " ", "\n> "):
        for parts in ([begin, *lines, end], [begin, *lines], [begin, *headers, *lines]):
            yield Sample(joint.join(parts), joint.join(lines))


def _filled(template, secret):
    return Sample(template.replace("VALUE", secret), secret)


def _drawn(rng, alphabet, length):
    return "".join(rng.choices(alphabet, k=length))
