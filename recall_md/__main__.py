"""The `recall` command."""

import sys


def main() -> None:
    """Run a command. Hooks and plain searches go first: importing typer costs more than either."""
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["hook"] and "--help" not in arguments:
        from recall_md.hooks.main import main as hook

        hook(arguments)
    if command == ["search"]:
        from recall_md.cli.hits import quick_search

        if quick_search(arguments):
            return
    from recall_md.cli.main import main as run

    run(command + arguments)


if __name__ == "__main__":
    main()
