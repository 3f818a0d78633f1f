"""The command group. A command's module is loaded only when it runs."""

import sys
from importlib import import_module
from io import StringIO

import click

from knowlint.output.console import Console, run_guarded
from knowlint.version import __version__

SECTIONS = {
    "Start here": ("init", "check"),
    "Look and maintain": ("status", "sync", "prune", "explain", "report"),
    "Write and read knowledge": ("record", "correct", "extract", "context", "recall", "notes", "events", "entity"),
    "Other formats": ("memory", "vault", "assistant"),
    "Servers": ("lsp", "mcp"),
}


class _Commands(click.Group):
    """The commands in sections, each imported on first use."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"knowlint.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.list_commands(ctx) and not args[0].startswith("-") and not ctx.resilient_parsing:
            from knowlint.text.suggest import did_you_mean

            ctx.fail(f"no command {args[0]}; {did_you_mean(args[0], self.list_commands(ctx), 'see --help')}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl([(name, command.get_short_help_str(70)) for name, command in commands if command])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="knowlint %(version)s")
def knowlint() -> None:
    """Keep the memory that AI agents store in git valid, small and true."""


def main(arguments: list[str] | None = None) -> int:
    def run() -> int:
        try:
            return int(knowlint.main(arguments, prog_name="knowlint", standalone_mode=False) or 0)
        except click.ClickException as error:
            error.show(message := StringIO())  # It may quote a file's name.
            Console(sys.stderr).print(message.getvalue(), end="")
            return 2
        except click.Abort:
            return 130

    return run_guarded(run)
