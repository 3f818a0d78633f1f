"""The `knowlint` program."""

import sys


def main() -> None:
    # A commit should not wait for click to load, so the hooks are dispatched ahead of it.
    if sys.argv[1:2] == ["hook"]:
        from knowlint.hooks.main import main as run_hook

        sys.exit(run_hook(sys.argv[2:]))

    from knowlint.cli.main import main as run_command

    sys.exit(run_command())


if __name__ == "__main__":
    main()
