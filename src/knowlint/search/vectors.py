"""Semantic search. Vectors are stored by their text, so a new index or a moved passage costs no embedding."""

import hashlib

import numpy as np

from knowlint.search.index import Index, Scope
from knowlint.search.indexing import Progress
from knowlint.search.model import Model
from knowlint.search.relevance import VectorMatches
from knowlint.storage.sealed_database import SealedDatabase

TABLES = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB);"

_NEAREST, _BATCH_SIZE, _MIN_READABLE = 250, 64, 0.5


class Vectors:
    """The embeddings of all indexed passages. Creating it embeds those that are not stored yet."""

    def __init__(self, database: SealedDatabase, model: Model, index: Index, progress: Progress) -> None:
        self._model, self._index = model, index
        texts = {
            entry.number: f"{entry.speaker}: {entry.text}" if entry.speaker else entry.text
            for entry in index.everything()
            if model.readable_share(entry.text) >= _MIN_READABLE
        }
        known = _embed_missing(database, model, {_key(text): text for text in texts.values()}, progress)
        self._numbers = list(texts)
        self._matrix = np.frombuffer(b"".join(known[_key(text)] for text in texts.values()), np.float32)

    def search(self, text: str, scope: Scope, limit: int) -> VectorMatches:
        """Find the passages nearest to a text.

        Scores run from the mean similarity (0) to the greatest (1), since each model has a range of its own.
        """
        readable_share = self._model.readable_share(text)
        if not self._numbers or readable_share < _MIN_READABLE:
            return VectorMatches()
        similarity = self._matrix.reshape(len(self._numbers), -1) @ self._model.embed(text, "query")
        allowed = self._index.allowed(self._numbers, scope)
        similarity = similarity - similarity.mean()
        above = (at for at in np.argsort(-similarity, kind="stable")[: np.count_nonzero(similarity >= 0)])
        nearest = [at for at in above if self._numbers[at] in allowed][: _NEAREST + 2 * limit]
        best = float(similarity.max())
        scores = {self._numbers[at]: float(similarity[at]) / best if best else 1 for at in nearest}
        lead = float(similarity[nearest[0]]) if nearest else 0
        return VectorMatches(scores, readable_share, self._model.knows_korean, lead)


def _embed_missing(
    database: SealedDatabase, model: Model, texts: dict[bytes, str], progress: Progress
) -> dict[bytes, bytes]:
    """Return the vectors by key. New ones are saved in batches, so that an interrupted run is not lost."""
    known: dict[bytes, bytes] = dict(database.sql.execute("SELECT key, vector FROM vectors"))
    # Some vectors that are out of use are kept, for the branch that the user will switch back to.
    if len(unused := known.keys() - texts.keys()) > len(texts):
        with database.writing() as sql:
            sql.executemany("DELETE FROM vectors WHERE key = ?", ((key,) for key in unused))
    missing = [key for key in texts if key not in known]
    unsaved = []
    for key in progress(missing, "Embedding passage"):
        known[key] = model.embed(texts[key], "passage").astype(np.float32).tobytes()
        unsaved.append((key, known[key]))
        if len(unsaved) == _BATCH_SIZE or key == missing[-1]:
            with database.writing() as sql:
                sql.executemany("INSERT INTO vectors VALUES (?, ?)", unsaved)
            unsaved = []
    return known


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
