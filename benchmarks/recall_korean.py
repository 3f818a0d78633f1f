"""How well recall finds the sentence that answers a Korean question: `python -m benchmarks.recall_korean FILE`.

FILE is `dataset/KorQuAD_v1.0_dev.json` of korquad/korquad.github.io (KorQuAD 1.0, Lim et al., CC BY-ND 2.0 KR). Its
articles are shuffled, and the first 70 are held back. The sentences of the others go into one file, with no titles,
and a question's answer is the sentence in which its labelled span starts.
"""

import json
import random
import re
import sys
import tempfile
from bisect import bisect_right
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import Report
from benchmarks.recall import evaluate, write_set

HELD_BACK, BAR = 70, 0.96


def articles_in(path: Path) -> list[dict]:
    articles = json.loads(path.read_bytes())["data"]
    random.Random(0).shuffle(articles)
    return articles[HELD_BACK:]


def sentences_and_questions(articles: list[dict]) -> tuple[list[dict], list[dict]]:
    items, queries = [], []
    for paragraph in (each for article in articles for each in article["paragraphs"]):
        text, first = paragraph["context"], len(items)
        starts = [0, *(gap.end() for gap in re.finditer(r"(?<=[.!?])\s+(?=\S)", text))]
        for start, end in pairwise([*starts, len(text)]):
            items.append({"id": f"S{len(items)}", "text": text[start:end].strip()})
        for question in paragraph["qas"]:
            place = bisect_right(starts, question["answers"][0]["answer_start"]) - 1
            queries.append({"q": question["question"], "relevant": [f"S{first + place}"]})
    return items, queries


def measure(report: Report, path: Path) -> None:
    items, queries = sentences_and_questions(articles_in(path))
    with tempfile.TemporaryDirectory() as folder:
        scores = evaluate(write_set(Path(folder), items, queries), ["keyword"], ())["keyword"]
    detail = f"MRR {scores['mrr']:.3f}; {len(queries):,} questions, {len(items):,} sentences"
    report.at_least("KorQuAD by sentence, keyword: recall@10", scores["recall"], BAR, detail)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    measure(report := Report(), Path(sys.argv[1]))
    raise SystemExit(report.missed)
