"""`knowlint entity`."""

import click

from knowlint.cli.options import as_role, output_format, print_json, project, stdout
from knowlint.formats.knowledge_layer.results import entity_sections
from knowlint.formats.knowledge_layer.service.projects import entity
from knowlint.output.console import printable


@click.command("entity")
@click.argument("name", metavar="ID_OR_NAME")
@project
@as_role
@output_format
def command(name: str, project: str | None, output: str) -> int:
    """Show one entity, with its history and relationships.

    `knowlint correct` merges, splits, renames or removes one, or sets its state.
    """
    found = entity(name, project=project)
    if output == "json":
        print_json(found)
        return 0
    console = stdout()
    for number, (title, lines) in enumerate(entity_sections(found)):
        console.print("\n" * bool(number) + console.style(printable(title), "bold"))
        for line in lines:
            console.print(f"  {printable(line)}")
    return 0
