"""Reading a model's answer. Like any other input, it is parsed strictly and validated against a schema."""

import re
from typing import Any

from knowlint.errors import RefusedError
from knowlint.llm.structured import Definition, restored
from knowlint.model.schema import Schema
from knowlint.text.json_file import JsonFile
from knowlint.text.secrets import mask
from knowlint.text.values import normalized


class InvalidAnswerError(RefusedError):
    """An answer is not JSON, or does not fit its schema."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"the answer cannot be used: {reason}")


def read_answer(answer: str, schema: Schema, requested: Definition | None = None) -> Any:
    """The JSON of an answer, which may have a code fence or prose around it, but no second object.

    `requested` is the schema for which structured output was asked, if it was.
    """
    fenced = re.findall(r"^```\w*[ \t\r]*\n(.*?)\n?```", answer, re.MULTILINE | re.DOTALL)
    text = mask(fenced[0] if len(fenced) == 1 else answer).strip()
    if "{" not in text:
        raise InvalidAnswerError("it is not a JSON object")
    if not text.startswith("["):
        text = text[text.index("{") : text.rfind("}") + 1 or None]
    parsed = JsonFile(text)
    if parsed.faults:
        raise InvalidAnswerError(f"it is not valid JSON: {parsed.faults[0].message}")
    if parsed.repeated_keys:
        raise InvalidAnswerError(f"the key {text[slice(*parsed.repeated_keys[0])]} is repeated")
    value = normalized(restored(parsed.value, requested) if requested else parsed.value)
    if violations := list(schema.violations(value)):
        raise InvalidAnswerError(
            "; ".join(f"/{'/'.join(map(str, each.pointer))}: {each.message} ({each.hint})" for each in violations[:5])
        )
    return value
