"""The `recall` command."""

import gc
import sys


def main() -> None:
    gc.disable()  # most runs are over before a collection would pay
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["hook"] and "--help" not in arguments:
        from recall_md.hooks.main import main as hook

        hook(arguments)
    from recall_md.cli.main import main as run

    run(command + arguments)


if __name__ == "__main__":
    main()
