"""Files of queries, and how well recall answers those whose answers are known."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from knowlint import clock
from knowlint.api.recall import Answer, Result, recalling
from knowlint.api.recall_options import DEFAULT_RESULTS, RecallOptions
from knowlint.errors import KnowlintError
from knowlint.git.location import locate
from knowlint.search.indexing import Progress, no_progress
from knowlint.storage.local_records import log
from knowlint.text.encoding import decode_input
from knowlint.text.jsonl_file import JsonlFile
from knowlint.text.values import get_list, get_text, normalized

EVALUATION_LOG = "evaluations"


class Question(NamedTuple):
    """One line of a file of queries."""

    line: int
    text: str = ""
    relevant: frozenset[str] = frozenset()
    error: str = ""
    fields: Mapping[str, Any] = {}
    """All that the line has."""


class Scores(NamedTuple):
    """How well a set of questions was answered, as means over them."""

    queries: int
    recall: float
    hit: float
    mrr: float
    freshness: float | None
    """None if there were no results."""


def read_questions(data: bytes) -> list[Question]:
    """Read a question from each record of JSONL, in order. One that is not a question has an `error`."""
    source, fault = decode_input(data)
    if fault:
        raise KnowlintError(f"cannot read the queries: {fault.message}")
    parsed = JsonlFile(source.text)
    found = [Question(source.position(each.start)[0], error=each.message) for each in parsed.faults]
    for (start, _), record in zip(parsed.extents, normalized(parsed.value), strict=True):
        text = get_text(record, "q")
        relevant = frozenset(map(str, get_list(record, "relevant") or filter(None, [get_text(record, "relevant")])))
        error = "" if text.strip() else 'no query in "q"'
        found.append(Question(source.position(start)[0], text, relevant, error, {} if error else record))
    return sorted(found, key=lambda question: question.line)


def evaluate(
    questions: Sequence[Question], root: str = ".", progress: Progress = no_progress, **options: Unpack[RecallOptions]
) -> Scores:
    """Asks each question, and keeps the scores for the report."""
    with recalling(root, progress, **options) as session:
        scores = score((question, session.ask(question.text)) for question in progress(questions, "Query"))
    record = {"ts": clock.now().isoformat(), "k": options.get("k", DEFAULT_RESULTS), **scores._asdict()}
    log(locate(root).state_folder, EVALUATION_LOG, record)
    return scores


def score(answered: Iterable[tuple[Question, Answer]]) -> Scores:
    """Score the answers. A result is relevant if its `id` or its `source.ref` is."""
    recalls, ranks, fresh = [], [], []
    for question, answer in answered:
        found = [_names(result) & question.relevant for result in answer.results]
        recalls.append(len(set().union(*found)) / len(question.relevant))
        ranks.append(next((1 / rank for rank, names in enumerate(found, 1) if names), 0))
        fresh += [result.fresh for result in answer.results]
    if not recalls:
        raise KnowlintError('no query says what is relevant; a line looks like {"q": "...", "relevant": ["ID"]}')
    return Scores(len(recalls), fmean(recalls), fmean(map(bool, ranks)), fmean(ranks), fmean(fresh) if fresh else None)


def _names(result: Result) -> set[str]:
    return {result.id, get_text(result.source, "ref")}
