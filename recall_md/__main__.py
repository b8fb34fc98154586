"""The `recall` command."""

import gc
import os
import sys


def main() -> None:
    gc.disable()  # most runs are over before a collection would pay
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["hook"] and "--help" not in arguments:
        from recall_md.hooks.main import main as hook

        hook(arguments)
    from recall_md.cli.main import main as run

    run(command + arguments)
    sys.stderr.flush()
    os._exit(0)  # tearing the interpreter down would be a tenth of the time


if __name__ == "__main__":
    main()
