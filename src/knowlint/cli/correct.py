"""`knowlint correct`."""

from collections.abc import Callable
from typing import Any

import click

from knowlint.cli.options import as_role, dry_run, output_format, project
from knowlint.cli.record import print_report
from knowlint.formats.knowledge_layer.service.recording import Correction, correct

_reason = click.option("--reason", default="", metavar="TEXT", help="Why.")


@click.group("correct")
def command() -> None:
    """Merge, split, rename or remove an entity, or set its state.

    An entity is given by its id, name or alias. Events stay as they are, and are still found.
    """


def _correction(function: Callable[..., int]) -> click.Command:
    return command.command()(click.argument("entity")(project(dry_run(as_role(output_format(function))))))


def _run(action: Correction, entity: str, output: str, **options: Any) -> int:
    print_report(correct(action, entity, **options), output, dry_run=options["dry_run"], verb="remove")
    return 0


@_correction
@click.argument("value", metavar="INTO")
def merge(**options: Any) -> int:
    """Make two entities one, with the id and name of INTO."""
    return _run("merge", **options)


@_correction
@click.argument("value", metavar="ALIAS")
def split(**options: Any) -> int:
    """Take an alias off, as an entity of its own."""
    return _run("split", **options)


@_correction
@click.argument("value", metavar="NAME")
def rename(**options: Any) -> int:
    """Give an entity another name. The old one becomes an alias."""
    return _run("rename", **options)


@_correction
@_reason
def remove(**options: Any) -> int:
    """Remove an entity and its relationships."""
    return _run("remove", **options)


@_correction
@click.argument("value", metavar="STATE")
@click.option("--since", metavar="DATE", help="When it began, if not now. What the history has after that goes.")
@_reason
def state(**options: Any) -> int:
    """Set an entity's state, or clear it with `unknown`."""
    return _run("state", **options)
