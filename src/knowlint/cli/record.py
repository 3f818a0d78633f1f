"""`knowlint record`."""

from typing import BinaryIO

import click

from knowlint.cli.options import InputFile, as_role, dry_run, output_format, print_json, project, stdout
from knowlint.formats.knowledge_layer.results import Report
from knowlint.formats.knowledge_layer.service.recording import record_file
from knowlint.output.console import plural, printable


@click.command("record")
@click.argument("batch", type=InputFile(), metavar="FILE|-")
@project
@dry_run
@as_role
@output_format
def command(batch: BinaryIO, project: str | None, dry_run: bool, output: str) -> int:
    """Add a batch of entities, events and patterns to a project.

    The batch is JSON, as in schemas/batch.schema.json, or events one to a line. All of it goes in or nothing does. The
    project is created if it does not exist, and is then pruned and regenerated.

    \b
    {"extracted_entities": [{"name": "Northwind", "type": "vendor"}],
     "events": [{"source": "manual", "type": "message", "entities": ["Northwind"], "summary": "Demo booked"}]}
    """
    name = str(getattr(batch, "name", "<stdin>"))
    print_report(record_file(batch.read(), name, project, ".", dry_run=dry_run), output, dry_run=dry_run)
    return 0


def print_report(report: Report, output: str, *, dry_run: bool, verb: str = "prune") -> None:
    if output == "json":
        print_json(report)
        return
    console = stdout()
    for subject, action, name, detail in report.outcomes:
        label = console.style(action, "warning" if action == "skipped" else "good")
        console.print(f"{label} {printable(' '.join(filter(None, (subject, name))))}: {printable(detail)}")
    for _, what, why in report.pruned:
        console.print(
            f"{console.style(f'would {verb}' if dry_run else f'{verb}d', 'warning')} {printable(f'{what}: {why}')}"
        )
    if report.copy:
        console.print(f"A copy of what git does not hold {'would be' if dry_run else 'is'} kept in {report.copy}")
    if report.repeated:
        console.print("This batch has been recorded today already, so nothing changed.")
    else:
        changed = f"{'Would change' if dry_run else 'Changed'} {plural(len(report.files), 'file')}"
        console.print(f"{changed if report.files else 'Nothing to change'} in {printable(report.project)}.")
