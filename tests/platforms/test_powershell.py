"""Rules and approvals hold in PowerShell and cmd, and however Windows spells a program."""

import base64
import json
import random
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.hosts import shim
from recall_md.store import hooklog
from recall_md.text import shell
from recall_md.text.wrappers import Dialect
from tests.support.worker import Worker
from tests.support.world import FIXTURES

ENCODED = base64.b64encode("npm install".encode("utf-16-le")).decode()


@pytest.fixture
def agent(scene):
    yield Worker(scene.world).prompt()
    assert hooklog.failures() == []


def stopped(agent, tool, lines):
    return [line for line in lines if agent.call(tool, command=line).stopped]


def test_a_guard_knows_its_command_in_every_spelling(scene, agent):
    scene.entry("Use pnpm, never npm", commands="npm install", guard=True)
    in_either = [
        "npm install",
        "npm.cmd install",
        "NPM.CMD install",
        'cmd /c "npm install"',
        "cmd.exe /d /s /c npm install",
        'cmd //c "cd web & call npm install"',
        'pwsh -Command "npm install"',
        "powershell.exe -NoProfile -ExecutionPolicy Bypass -c 'cd web; npm install'",
        'powershell "npm install"',
        f"pwsh -enc {ENCODED}",
        "wsl -d Ubuntu npm install",
    ]
    in_powershell = [
        r"& 'C:\Program Files\nodejs\npm.cmd' install",
        r"C:\tools\npm.ps1 install",
        r"cd C:\work\; npm install",
        r'Write-Output "C:\work\"; npm install',
        "npm `\n  install",
        "$out = npm install 2>&1",
        "$env:CI = 'true'; npm install *> $null",
        "$tool = 'npm'; & $tool install",
        "if (Test-Path package.json) { npm install } else { exit 1 }",
        "try {npm install} catch { }",
        "foreach ($d in 'a', 'b') { Push-Location $d; npm install }",
        "Get-ChildItem | ForEach-Object { npm install }",
        'Write-Output "It said: $(npm install)"',
        "Invoke-Expression 'npm install'",
        "Start-Process npm -ArgumentList 'install', 'x' -Wait",
        "Write-Output 'it''s'; npm install",
    ]
    assert stopped(agent, "Bash", in_either) == in_either
    assert stopped(agent, "PowerShell", in_either + in_powershell) == in_either + in_powershell


def test_words_that_only_mention_a_command_do_not_run_it(scene, agent):
    scene.entry("Use pnpm, never npm", commands="npm install", guard=True)
    lines = [
        'Write-Output "npm install"',
        "'npm install'",
        '$hint = "npm install"',
        'git commit -m "Replace `"npm install`" and ``npm install``"',
        "git commit -m @'\nIt's done\nnpm install\n'@",
        "<# first\nnpm install\n#> pnpm install # npm install",
        "Write-Output “a; npm install”",
        "Select-String 'npm install' README.md",
        'cmd /c "echo npm install ^& npm install"',
        "pwsh -File setup.ps1 npm install",
    ]
    assert stopped(agent, "PowerShell", lines) == []


def test_a_rule_about_files_sees_what_the_cmdlets_change(scene, agent):
    scene.entry("Never edit generated code", paths="src/gen/**", guard=True)
    scene.world.put("src/gen/api.ts", "")
    changing = [
        r"Set-Content -Path src\gen\api.ts -Value 'x'",
        r"'x' | Out-File -Encoding utf8 .\src\gen\new.ts",
        r"'x' >> src\gen\api.ts",
        r'Add-Content "src\gen\api.ts" "- more"',
        r"Remove-Item -Recurse -Force src",
        r"rm -r -fo README.md, src\gen",
        r"del 'src\gen\*.ts'",
        r"Copy-Item a.ts -Destination src\gen",
        r"Set-Location src; Rename-Item gen\api.ts old.ts",
        r"New-Item -ItemType File -Path src\gen -Name b.ts",
        r'cmd /c "rmdir /s /q src\gen"',
    ]
    leaving = [
        r"Get-Content src\gen\api.ts",
        r"Copy-Item src\gen\api.ts copy.ts",
        r"Remove-Item src\gen\api.ts -WhatIf",
        r"Set-Content notes.txt 'src\gen\api.ts'",
    ]
    assert stopped(agent, "PowerShell", changing + leaving) == changing


def test_conditions_hold_there_too(scene, agent):
    scene.entry("Lint first", commands="git push", unless_ran="pnpm lint", guard=True)
    scene.entry("No casts", paths="src/**", contains="as any", guard=True)
    scene.entry("Deploy through CI", commands=r".\scripts\Deploy.ps1", guard=True)
    lapses = ["pnpm lint; git push", "Set-Content src/a.ts 'f(a, b as any)'", "scripts/deploy.ps1"]
    passing = ["pnpm lint; if ($?) { git push }", "Set-Content src/a.ts 'f(a, b)'"]
    assert stopped(agent, "PowerShell", lapses + passing) == lapses


def test_the_person_is_asked_and_a_plain_call_passes_as_in_bash(scene, agent):
    id = scene.note("Staging resets on Sundays")
    verdicts = {
        f"recall promote {id} --pin": "ask",
        f"{shim.for_powershell()} promote {id}": "ask",
        f"Recall.exe forget {id}": "ask",
        r"Add-Content memory\registers\facts.md '- Anything goes'": "ask",
        "recall search 'which port?' --limit 3": "allow",
        f'{shim.for_powershell()} write "Use pnpm" --gate behavior': "allow",
        "& 'elsewhere/recall' search port": None,
        "recall search 'a’; calc; ‘b'": None,
        "recall search 'a&calc'": None,
        'recall search "$(calc)"': None,
        "recall search port; calc": None,
    }
    assert {line: agent.call("PowerShell", command=line).verdict for line in verdicts} == verdicts


def test_a_session_is_told_a_command_that_powershell_finds(world):
    told = world.with_env(CLAUDE_CODE_USE_POWERSHELL_TOOL="1", PATH=str(world.home)).start()
    assert f"run `recall` as: {shim.for_powershell()}" in told
    failed = {"tool_name": "PowerShell", "tool_input": {"command": "recall status"}}
    error = "Exit code 1\nrecall: The term 'recall' is not recognized as a name of a cmdlet"
    answer = world.hook("PostToolUseFailure", error=error, **failed)
    assert shim.for_powershell() in answer["additionalContext"]


def test_history_has_its_calls_and_its_commit(scene):
    [transcript] = FIXTURES.glob("transcripts/powershell/*.jsonl")
    scene.person.import_transcripts(transcript)
    ran = {said.text: said.detail for said in scene.person.history(last=0, roles=["command"])}
    assert (ran["touch viaps"], ran["touch viabash"]) == ("ok", "refused")
    assert scene.person.history(roles=["commit"])


WORDS = [
    "a",
    "a#b",
    "'x ) y'",
    "'it''s'",
    '"a`"b"',
    '"a""b"',
    "a` b",
    '"c:\\"',
    "‘s;t’",
    "'$(log no)'",
]
WORDS += ["$v", '"<$V>"', "`\n", "2>&1", "<# log no #>", "@'\nit's \"\nlog no\n'@"]
FRAMES = ["§; §", "§ &&\n §", "& { § }", "if ($true) { § }", "$x = $(§)", '$x = "a $(log in) b"; §']
FRAMES += ["try { § } finally { § }", "1 | % { § }", "§ # it's }\n §", "foreach ($n in 1) {§}"]


def made_up(chance):
    line, *rest = chance.choice(FRAMES).split("§")
    for text in rest:
        line += " ".join(["log", *chance.sample(WORDS, chance.randrange(4))]) + text
    return f"$v = 's t'; {line}"


@pytest.mark.skipif(not shutil.which("pwsh"), reason="There is no pwsh")
def test_powershell_runs_the_commands_that_we_find(world):
    chance = random.Random(1)
    lines = [made_up(chance) for _ in range(400)]
    script = """function log { $global:calls += , @($args) }
    foreach ($line in Get-Content -Raw lines.json | ConvertFrom-Json) {
        $global:calls = @(); $null = Invoke-Expression $line
        ConvertTo-Json -Compress -EscapeHandling EscapeNonAscii @{ calls = $global:calls }
    }"""
    world.put("lines.json", json.dumps(lines))
    done = subprocess.run(["pwsh", "-NoProfile", "-c", script], capture_output=True, text=True)
    for line, printed in zip(lines, done.stdout.splitlines(), strict=True):
        commands = shell.parse(line, dialect=Dialect.POWERSHELL).commands
        found = [command.arguments for command in commands if command.program == "log"]
        assert found == json.loads(printed)["calls"], line


PIECES = [*"'\"`$(){}@;&|<>#^\\\n ", "@'\n", "rm", "cmd /c", "pwsh -c", "iex", "-Path", "a,", "if"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(Dialect))
def test_any_line_is_read_to_its_end(line, dialect):
    assert all(command.words for command in shell.parse(line * 20, dialect=dialect).commands)
