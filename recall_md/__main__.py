"""The `recall` command."""

import sys


def main() -> None:
    """Run a command. Hooks are dispatched first: importing typer costs more than a whole hook."""
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from recall_md.hooks.main import main as hook

        hook(arguments[1:])
    else:
        from recall_md.cli.main import main as command

        command(arguments)


if __name__ == "__main__":
    main()
