"""`knowlint memory`."""

import sys
from typing import Any, BinaryIO

import click

from knowlint.api.evaluation import evaluate, read_questions
from knowlint.cli.options import InputFile, as_role, dry_run, output_format, print_json, read_input, stderr, stdout
from knowlint.cli.recall import F, search_options
from knowlint.formats.memory_items import service as memory
from knowlint.formats.memory_items.items import KINDS
from knowlint.formats.memory_items.results import Written
from knowlint.output.console import plural, printable, progress
from knowlint.text.controls import printable_lines
from knowlint.text.json_edit import one_line
from knowlint.text.source import clip
from knowlint.text.values import get_text

_LISTED = 10
_STATUSES = ("todo", "doing", "done")


def _write_options(function: F) -> F:
    return as_role(dry_run(output_format(function)))


def _record_options(function: F) -> F:
    run_id = click.option("--run-id", help="For a decision: the run that its ledger record belongs to.")
    scope = click.option("--scope", help="For a decision: what it concerns.")
    next_step = click.option("--next-step", help="For a decision: what follows from it.")
    return run_id(scope(next_step(function)))


@click.group("memory")
def command() -> None:
    """Store facts, events, tasks, decisions and their evidence."""


@command.command()
@click.argument("text", required=False)
@click.option("--kind", type=click.Choice(KINDS), help="By default, what the text looks like.")
@click.option("--anchor", "anchors", multiple=True, help="Evidence: path#L10-20, a URL or an item's id.")
@click.option("--tag", "tags", multiple=True, help="A label.")
@click.option("--supersedes", multiple=True, metavar="ID", help="The item that this is a new version of.")
@click.option("--refutes", multiple=True, metavar="ID", help="An item that this contradicts.")
@click.option("--ts", metavar="TIME", help="When it was said or learned. By default, now.")
@click.option("--speaker", help="Who said it.")
@click.option("--owner", help="local, user or system.")
@click.option("--role", help="The role that it matters to.")
@click.option("--confidence", type=click.FloatRange(0, 1), help="For a fact: how sure it is.")
@click.option("--ttl-days", type=click.IntRange(0), help="For a fact or event: how long it stays fresh.")
@click.option("--topic", help="For an event: meeting, log or snapshot.")
@click.option("--status", help="For a task: todo, doing or done.")
@click.option("--priority", help="For a task: L, M or H.")
@click.option("--due", metavar="TIME", help="For a task: when it is due.")
@click.option("--href", help="For an anchor: where it leads.")
@_record_options
@_write_options
def add(text: str | None, dry_run: bool, output: str, **fields: Any) -> None:
    """Add one item. A TEXT of - is read from standard input."""
    fields["text"] = read_input(sys.stdin.buffer.read(), "the text") if text == "-" else text
    _report(memory.add(_given(fields), dry_run=dry_run), dry_run, output)


@command.command()
@click.argument("sources", nargs=-1, required=True, metavar="PATH|URL|-...")
@click.option("--kind", type=click.Choice(KINDS), help="Make every item of this kind.")
@_write_options
def ingest(sources: tuple[str, ...], kind: str | None, dry_run: bool, output: str) -> None:
    """Import files, folders, JSONL and web pages."""
    _report(memory.ingest(sources, kind=kind, progress=progress, dry_run=dry_run), dry_run, output)


@command.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Promote everything that is ready.")
@click.option("--approve", is_flag=True, help="Approve the tasks that are named.")
@_record_options
@_write_options
def promote(ids: tuple[str, ...], everything: bool, approve: bool, dry_run: bool, output: str, **record: Any) -> None:
    """Turn a repeated event into a fact, or an approved task into a decision."""
    if bool(ids) == everything:
        raise click.UsageError("give the ids of items, or --all")
    written = memory.promote(ids or None, approve=approve, record=_given(record), dry_run=dry_run)
    _report(written, dry_run, output)


@command.command()
@click.argument("source", metavar="FILE|-")
@click.option("--name", help="Its path inside the evidence folder. By default, the file's name.")
@click.option("--label", help="What it shows.")
@_write_options
def evidence(source: str, name: str | None, label: str | None, dry_run: bool, output: str) -> None:
    """Keep a copy of a file as evidence, with an item that leads to it."""
    _report(memory.evidence(source, name=name, label=label, dry_run=dry_run), dry_run, output)


@command.command()
@_write_options
def snapshot(dry_run: bool, output: str) -> None:
    """Record which items exist, with the hashes of their evidence."""
    _report(memory.snapshot(dry_run=dry_run), dry_run, output)


@command.command("list")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Only this kind. May be repeated.")
@click.option("--status", "statuses", multiple=True, type=click.Choice(_STATUSES), help="Only tasks with this status.")
@click.option("--superseded", is_flag=True, help="Old versions too.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the newest N.")
@as_role
@output_format
def list_items(limit: int | None, output: str, **filters: Any) -> None:
    """List items, newest first."""
    items = memory.list_items(**filters)[:limit]
    if output == "json":
        print_json({"items": items})
        return
    console = stdout()
    for item in items:
        kind = " ".join(filter(None, (get_text(item, "kind"), get_text(item, "status"))))
        text = clip(get_text(item, "text") or get_text(item, "href"), 80)
        console.print(printable(f"{get_text(item, 'id')}  {get_text(item, 'ts')[:10]}  {kind:<10}  {text}"))
    if not items:
        console.print("No items.")


@command.command()
@click.argument("name", metavar="ID")
@as_role
@output_format
def show(name: str, output: str) -> None:
    """Show one item, and those that supersede or refute it."""
    found = memory.show(name)
    if output == "json":
        print_json(found)
        return
    later = {"superseded by": found.superseded_by, "refuted by": found.refuted_by}
    for key, value in (found.item | {"file": found.path} | later).items():
        if key not in ("text", "schema", "hash", "metrics") and value != []:
            stdout().print(printable(f"{key}: {value if isinstance(value, str) else one_line(value)}"))
    stdout().print("\n" + printable_lines(get_text(found.item, "text")))


@command.command("eval")
@click.argument("queries", type=InputFile())
@search_options
@output_format
def measure(queries: BinaryIO, output: str, **options: Any) -> None:
    """Measure recall on a JSONL file of {"q": ..., "relevant": [ID, ...]}."""
    usable = []
    for question in read_questions(queries.read()):
        if question.relevant and not question.error:
            usable.append(question)
        else:
            stderr().print(
                printable(f"knowlint: skipped line {question.line}: {question.error or 'nothing is relevant'}")
            )
    scores = evaluate(usable, ".", progress, **options)
    if output == "json":
        print_json({"k": options["k"], **scores._asdict()})
        return
    names = f"recall@{options['k']}", f"hit@{options['k']}", "MRR", "freshness"
    stdout().print(f"{'queries':<12}{scores.queries}")
    for name, value in zip(names, scores[1:], strict=True):
        stdout().print(f"{name:<12}{'-' if value is None else f'{value:.3f}'}")


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in fields.items() if value not in (None, ())}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}


def _report(written: Written, is_dry: bool, output: str) -> None:
    for source, reason, line in written.skipped:
        stderr().print(printable(f"knowlint: skipped {source}{f', line {line}' if line else ''}: {reason}"))
    if output == "json":
        print_json(written)
        return
    lines = [f"added {item['kind']} {item['id']}  {clip(item.get('text', ''), 60)}" for item in written.items[:_LISTED]]
    if len(written.items) > _LISTED:
        lines = [f"added {plural(len(written.items), 'item')}"]
    lines += [f"quarantined {path} ({', '.join(reasons)})" for path, reasons in written.quarantined]
    lines += [f"masked: {', '.join(written.masked)}"] * bool(written.masked)
    lines += [f"{action} {path}" for path, action in written.changes]
    for each in lines:
        stdout().print(printable(f"to be {each}" if is_dry else each))
    if written.known or not lines:
        stdout().print(f"Already stored: {plural(written.known, 'item')}." if written.known else "Nothing to add.")
