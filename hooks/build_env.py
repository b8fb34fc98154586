"""Build recall's own environment: `build_env.py SOURCE ENVIRONMENT [--for-json] [--force]`.

This runs before anything is installed, so it uses the standard library alone. Hooks race to call
it: one builds, and the others wait for the lock and find the work done. On failure it prints why.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

DEADLINE = 500  # seconds; the host gives SessionStart 600


def main(source: str, environment: Path, force: bool) -> str:
    """Returns what went wrong, or nothing."""
    started, log = time.time(), Path(f"{environment}.log")
    environment.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(f"{environment}.lock", "a") as lock:
        while not try_lock(lock.fileno()):
            if time.time() > started + DEADLINE:
                return "recall is still being set up by another session."
            time.sleep(0.1)
        if is_built(source, environment) and not force:
            return ""
        failed_just_now = log.exists() and log.stat().st_mtime > started - 5 and not force
        if failed_just_now or not build(source, environment, log):
            lines = log.read_text(errors="replace").strip().splitlines() or ["no output"]
            return (
                f"recall could not build its environment ({lines[-1].strip()[:200]}). See {log}. "
                "It needs to reach PyPI once; offline, set RECALL_PYTHON."
            )
    return ""


def inputs_changed(source: str) -> float:
    return max(
        Path(source, name).stat().st_mtime
        for name in ("pyproject.toml", ".claude-plugin/plugin.json")
    )


def is_built(source: str, environment: Path) -> bool:
    stamp = environment / "built-from"
    if not stamp.exists() or not python_of(environment).exists():
        return False
    return stamp.read_bytes() == os.fsencode(
        source
    ) + b"\n" and stamp.stat().st_mtime >= inputs_changed(source)


def build(source: str, environment: Path, log: Path) -> bool:
    python, stamp = str(python_of(environment)), environment / "built-from"
    stamp.unlink(missing_ok=True)
    recipes = [
        [
            [sys.executable, "-m", "venv", str(environment)],
            [python, "-m", "pip", "install", "--quiet", "--retries=1", "."],
        ]
    ]
    if uv := shutil.which("uv"):
        install = [
            "pip",
            "install",
            "--compile-bytecode",
            "--reinstall-package=recall-md",
            "--python",
            python,
            ".",
        ]
        recipes.insert(
            0, [[uv, "venv", "--python", sys.executable, str(environment)], [uv, *install]]
        )
    attempt = Path(f"{environment}.building")  # the log's presence means that a build has failed
    with open(attempt, "wb") as output:
        for steps in recipes:
            shutil.rmtree(environment, ignore_errors=True)
            if built := all(
                subprocess.run(
                    step, cwd=source, stdout=output, stderr=output, timeout=DEADLINE
                ).returncode
                == 0
                for step in steps
            ):
                break
    attempt.replace(log)
    if built:
        log.unlink()
        stamp.write_bytes(os.fsencode(source) + b"\n")
        if (changed := inputs_changed(source)) > time.time():  # or a slow clock rebuilds for ever
            os.utime(stamp, (changed + 1, changed + 1))
    return built


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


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
    try:
        problem = main(sys.argv[1], Path(sys.argv[2]).absolute(), "--force" in sys.argv)
    except (OSError, subprocess.TimeoutExpired) as error:
        problem = f"recall could not build its environment: {error}"
    if problem:
        print(json.dumps(problem)[1:-1] if "--for-json" in sys.argv else problem)
        sys.exit(1)
