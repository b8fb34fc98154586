"""Build recall's own environment: `build_env.py SOURCE ENVIRONMENT [--for-json] [--force]`.

This runs before anything is installed, so it uses the standard library alone. Hooks race to call
it: one builds, and the others wait for the lock and find the work done. On failure it prints why.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from importlib import metadata
from pathlib import Path
from typing import BinaryIO

DEADLINE = 500  # seconds; the host gives SessionStart 600
RETRY_AFTER = 5  # seconds; hooks that started together do not each repeat a failed build
INPUTS = ("pyproject.toml", ".claude-plugin/plugin.json")  # a change to these calls for a build
EXTRAS = ("mcp", "semantic", "web")  # a person may have added these, and a build keeps them

Recipe = list[list[str]]  # commands, to be run in order


def main() -> int:
    source = sys.argv[1]
    try:
        environment = Path(sys.argv[2]).absolute()
        problem = ensure_built(source, environment, force="--force" in sys.argv)
    except (OSError, subprocess.TimeoutExpired) as error:
        problem = f"recall could not build its environment: {error}"
    if not problem:
        return 0
    if "--for-json" in sys.argv:
        problem = json.dumps(problem)[1:-1]  # the caller puts it between its own quotes
    print(problem)
    return 1


def ensure_built(source: str, environment: Path, force: bool) -> str:
    """Build the environment unless it is up to date. Returns what went wrong, or nothing."""
    started = time.time()
    log = Path(f"{environment}.log")  # it is there only after a build has failed
    environment.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(f"{environment}.lock", "a") as lock:
        if not wait_for_lock(lock.fileno(), until=started + DEADLINE):
            return "recall is still being set up by another session."
        if not force:
            if is_built(source, environment):
                return ""
            if log.exists() and log.stat().st_mtime > started - RETRY_AFTER:
                return describe_failure(log)
        if not build(source, environment, log):
            return describe_failure(log)
    return ""


def describe_failure(log: Path) -> str:
    lines = log.read_text(errors="replace").strip().splitlines()
    last_line = lines[-1].strip() if lines else "no output"
    return (
        f"recall could not build its environment ({last_line[:200]}). See {log}. "
        "It needs to reach PyPI once; offline, set RECALL_PYTHON."
    )


def is_built(source: str, environment: Path) -> bool:
    """Whether the environment was built from `source` as it is now."""
    stamp = stamp_of(environment)
    if not stamp.exists() or not python_of(environment).exists():
        return False
    if stamp.read_bytes() != stamp_content(source):
        return False
    return stamp.stat().st_mtime >= inputs_changed_at(source)


def build(source: str, environment: Path, log: Path) -> bool:
    """Build from nothing, and say whether that worked. If not, the output is left in `log`."""
    stamp_of(environment).unlink(missing_ok=True)
    owed = Path(f"{environment}.extras")  # which outlives the environment, and a failed build
    extras = sorted({*installed_extras(source, environment), *words_in(owed)})
    owed.write_text(" ".join(extras), encoding="utf-8")
    log_so_far = Path(f"{environment}.building")
    with open(log_so_far, "wb") as output:
        install = try_recipes(source, environment, output)
        if install:
            extras = [
                name for name in extras if not follow([[*install, f".[{name}]"]], source, output)
            ]
    log_so_far.replace(log)
    if not install:
        return False
    log.unlink()
    owed.write_text(" ".join(extras), encoding="utf-8")
    if extras:
        report_missing(extras, environment)
    write_stamp(source, environment)
    return True


def installed_extras(source: str, environment: Path) -> list[str]:
    """Those of which the environment has every package. It need not be able to run."""
    folders = [*environment.glob("lib/python*/site-packages"), environment / "Lib/site-packages"]
    found = metadata.distributions(path=list(map(str, folders)))
    installed = {package_in(each.name or "") for each in found}
    project = tomllib.loads(Path(source, "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["optional-dependencies"]
    return [name for name in EXTRAS if installed.issuperset(map(package_in, wanted[name]))]


def package_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def words_in(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def report_missing(extras: list[str], environment: Path) -> None:
    """Any of a start's hooks may be the one that builds, so the notice is left for the first."""
    notice = (
        f"the update could not install these extras again: {', '.join(extras)}. "
        "The next update will try, and a command that needs one says how to add it now."
    )
    (environment / "recall-notice").write_text(notice, encoding="utf-8")
    print(notice, file=sys.stderr)


def try_recipes(source: str, environment: Path, output: BinaryIO) -> list[str]:
    """Try uv, which is faster, and then pip. Returns the command that installs, if one worked."""
    python = str(python_of(environment))
    create = [sys.executable, "-m", "venv", str(environment)]
    recipes = [(create, [python, "-m", "pip", "install", "--quiet", "--retries=1"])]
    if uv := shutil.which("uv"):
        create = [uv, "venv", "--python", sys.executable, str(environment)]
        options = ["--compile-bytecode", "--reinstall-package=recall-md", "--python", python]
        recipes.insert(0, (create, [uv, "pip", "install", *options]))
    for create, install in recipes:
        shutil.rmtree(environment, ignore_errors=True)
        if follow([create, [*install, "."]], source, output):
            return install
    return []


def follow(recipe: Recipe, source: str, output: BinaryIO) -> bool:
    """Run the commands until one fails, and say whether none did."""
    for command in recipe:
        done = subprocess.run(command, cwd=source, stdout=output, stderr=output, timeout=DEADLINE)
        if done.returncode != 0:
            return False
    return True


def write_stamp(source: str, environment: Path) -> None:
    stamp = stamp_of(environment)
    stamp.write_bytes(stamp_content(source))
    changed = inputs_changed_at(source)
    if changed > time.time():  # or a slow clock rebuilds for ever
        os.utime(stamp, (changed + 1, changed + 1))


def stamp_of(environment: Path) -> Path:
    """The file that says what the environment was built from, and by its time, when."""
    return environment / "built-from"


def stamp_content(source: str) -> bytes:
    return os.fsencode(source) + b"\n"


def inputs_changed_at(source: str) -> float:
    return max(Path(source, name).stat().st_mtime for name in INPUTS)


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def wait_for_lock(descriptor: int, until: float) -> bool:
    while not try_lock(descriptor):
        if time.time() > until:
            return False
        time.sleep(0.1)
    return True


def try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(main())
