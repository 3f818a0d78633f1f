"""`knowlint recall`."""

from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

import click

from knowlint.api.recall import Answer, Result, Session, recalling, require_query
from knowlint.api.recall_options import DEFAULT_RESULTS, options_in
from knowlint.cli.options import InputFile, as_role, output_format, print_json, stderr, stdout
from knowlint.errors import KnowlintError
from knowlint.output.console import Console, printable, progress
from knowlint.search.model_files import DEFAULT_MODEL, MULTILINGUAL_MODEL, model_name
from knowlint.text.json_edit import one_line
from knowlint.text.source import clip

F = TypeVar("F", bound=Callable[..., Any])

_SHOWN_LINES, _SHOWN_CHARACTERS = 8, 500


def _boosts(context: click.Context, parameter: click.Parameter, written: tuple[str, ...]) -> dict[str, Any]:
    parts = (part.partition("=") for each in written for part in each.split(","))
    given = [(name.strip(), value) for name, _, value in parts]
    return {**dict(given), "role": [value for name, value in given if name == "role"]}


_OPTIONS = (
    click.option("-k", "k", type=int, default=DEFAULT_RESULTS, show_default=True, help="The number of results."),
    click.option("--kind", multiple=True, help="Only this kind, such as fact or note. May be repeated."),
    click.option("--from", "since", metavar="DATE", help="Only what is from this date or time, or later."),
    click.option("--to", "until", metavar="DATE", help="Only what was known by this date or time."),
    click.option(
        "--boost", multiple=True, callback=_boosts, help="recency=W, centrality=W or role=NAME. May be repeated."
    ),
    click.option("--fresh", is_flag=True, help="Only what is within its half-life and ttl_days."),
    click.option("--gate", is_flag=True, help="Give nothing if the query needs no memory or nothing matches well."),
    click.option("--refine", is_flag=True, help="If the results are poor, reword the query and search again."),
    click.option("--mode", type=click.Choice(["keyword", "hybrid"]), help="hybrid downloads a model the first time."),
    click.option("--model", metavar="NAME|FOLDER", help="The embedding model, in place of KNOWLINT_MODEL."),
    as_role,
)


def search_options(function: F) -> F:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


@click.command("recall")
@click.argument("query", nargs=-1)
@search_options
@click.option("--batch", type=InputFile(), help="Answer each query of a JSONL file with a line of JSON.")
@output_format
def command(query: tuple[str, ...], batch: BinaryIO | None, output: str, **options: Any) -> int:
    """Search all the knowledge in the repository.

    \b
    In a batch, a query needs only "q", and its other keys take the place of the options:
    {"q": "outage", "kinds": ["event"], "k": 5, "time_range": {"from": "2026-03-01", "to": null},
     "boost": {"recency": 1, "centrality": 0, "role": ["ops"]}, "need_fresh": true}
    """
    if batch and query:
        raise click.UsageError("give a query or --batch, not both")
    if batch:
        return _answer_all(batch.read(), options)
    require_query(text := " ".join(query))
    with recalling(".", progress, **options) as session:
        answer = session.ask(text)
        _suggest_model(session, options, is_empty=not answer and output == "text")
    if output == "json":
        print_json(answer)
    else:
        _print_answer(stdout(), answer)
    return 0


def _answer_all(data: bytes, options: dict[str, Any]) -> int:
    """Print an answer for each query.

    A bad line gets an answer too, so that the lines out stay in step with the lines in.
    """
    from knowlint.api.evaluation import read_questions

    questions, ignored = read_questions(data), set[str]()
    with recalling(".", progress, **options) as session:
        _suggest_model(session, options, is_empty=False)
        for question in questions:
            try:
                if question.error:
                    raise KnowlintError(question.error)
                own, unknown = options_in(question.fields)
                answer = session.ask(question.text, own).to_json()
            except KnowlintError as error:
                stderr().print(printable(f"knowlint: line {question.line}: {error}"))
                answer, unknown = {"results": [], "error": str(error)}, []
            for key in (key for key in unknown if key not in ignored):
                ignored.add(key)
                stderr().print(
                    printable(f'knowlint: line {question.line}: "{key}" is no part of a query, and is ignored')
                )
            stdout().print_json(one_line(answer))
    return 0


def _suggest_model(session: Session, options: dict[str, Any], *, is_empty: bool) -> None:
    """Tell of the model that crosses languages, where the default one is in use or words alone have found nothing."""
    if (session.is_hybrid or is_empty) and model_name(options["model"]) == DEFAULT_MODEL and session.has_both_languages:
        hint = f"--mode hybrid --model {MULTILINGUAL_MODEL}"
        stderr().print(f"knowlint: this knowledge is in Korean and English; to find one by the other, use {hint}")


def _print_answer(console: Console, answer: Answer) -> None:
    if answer.added_terms:
        console.print(console.style(f"Also searched for: {', '.join(answer.added_terms)}\n", "dim"))
    if not answer.results:
        console.print(f"Nothing recalled: {answer.reason}." if answer.reason else "Nothing found.")
    for rank, result in enumerate(answer.results):
        if rank:
            console.print()
        _print_result(console, result)


def _print_result(console: Console, result: Result) -> None:
    first, *others = (_anchor(console, result, anchor) for anchor in result.anchors)
    name = result.id if result.id not in result.anchors else None
    confidence = None if result.confidence is None else f"confidence {result.confidence:g}"
    facts = [result.kind, name, result.ts and result.ts[:10], result.speaker, confidence, f"{result.score:.2f}"]
    expired = f"  {console.style('(expired)', 'warning')}" if result.expired else ""
    console.print(f"{first}  {console.style(printable('  '.join(filter(None, facts))), 'dim')}{expired}")
    lines = [line for line in result.text.split("\n") if line.strip()]
    for line in lines[:_SHOWN_LINES] + ["…"] * (len(lines) > _SHOWN_LINES):
        console.print(f"  {printable(clip(line, _SHOWN_CHARACTERS))}")
    for anchor in others:
        console.print(f"  → {anchor}")
    for message in result.stale:
        console.print(f"  {console.style('stale:', 'warning')} {printable(message)}")
    if result.masked:
        console.print(f"  {console.style('masked: ' + ', '.join(result.masked), 'dim')}")
    if result.cited_code_changed:
        console.print(f"  {console.style('The code that it cites has changed since.', 'warning')}")


def _anchor(console: Console, result: Result, anchor: str) -> str:
    is_lost = anchor in result.lost_anchors
    return console.style(printable(anchor), "bold") + is_lost * f" {console.style('(lost anchor)', 'warning')}"
