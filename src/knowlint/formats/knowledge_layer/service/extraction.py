"""Asking a model to turn mail, chat or meeting text into a batch for `record`."""

from typing import Any

from knowlint import clock
from knowlint.api.transaction import Folder, transaction
from knowlint.errors import RefusedError
from knowlint.formats.knowledge_layer import files, reading
from knowlint.formats.knowledge_layer.extraction import answer_schema, extraction_prompt, requested_schema
from knowlint.formats.knowledge_layer.service.projects import open_project, require_files
from knowlint.llm.answer import read_answer
from knowlint.llm.client import ask
from knowlint.llm.settings import load_settings
from knowlint.model.schema import Schema
from knowlint.notices import notify

_MAX_CHARACTERS = 500_000


def extract(text: str, *, project: str | None = None, root: Folder = ".") -> dict[str, Any]:
    """Return the batch that the model makes of a text, given what the project knows. Nothing is written."""
    prompt, schema = prompt_for(text, project=project, root=root), _schema(project, root)
    batch: dict[str, Any] = ask(prompt, schema, load_settings(), requested_schema(schema.definition))
    return batch


def prompt_for(text: str, *, project: str | None = None, root: Folder = ".") -> str:
    """Return what `extract` asks the model, with secrets masked."""
    if not text.strip():
        raise RefusedError("there is no text to extract from")
    if len(text) > _MAX_CHARACTERS:
        raise RefusedError(f"the text has {len(text):,} characters; split it into parts of at most {_MAX_CHARACTERS:,}")
    with transaction(root) as current:
        found = open_project(current, project, create=True)
        require_files(current, found, "read", files.ENTITIES, files.PATTERNS, files.EVENTS)
        notify(reading.unreadable(found, files.STATE, files.ENTITIES, files.PATTERNS))
        return extraction_prompt(found, text, clock.now())


def batch_from(answer: str, *, project: str | None = None, root: Folder = ".") -> dict[str, Any]:
    """Return the batch in an answer to that prompt, checked as the model's own would be."""
    batch: dict[str, Any] = read_answer(answer, _schema(project, root))
    return batch


def _schema(project: str | None, root: Folder) -> Schema:
    with transaction(root) as current:
        return Schema(answer_schema(open_project(current, project, create=True)))
