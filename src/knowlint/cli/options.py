"""What the commands have in common."""

import json
import sys

import click

from knowlint.errors import KnowlintError
from knowlint.output.console import Console
from knowlint.text.encoding import decode

output_format = click.option(
    "--format", "output", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)
dry_run = click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
project = click.option("--project", metavar="NAME", help="The project, if not the current one.")


def stdout() -> Console:
    return Console(sys.stdout)


def stderr() -> Console:
    return Console(sys.stderr)


def print_json(value: object) -> None:
    stdout().print(json.dumps(value, ensure_ascii=False, indent=2))


def read_input(data: bytes, name: str) -> str:
    source, fault = decode(data)
    if fault:
        raise KnowlintError(f"{name} cannot be read: {fault.message}; {fault.hint}")
    return source.text.strip()
