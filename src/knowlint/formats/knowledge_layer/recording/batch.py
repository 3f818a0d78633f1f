"""Reading a batch, and the confidence of what is in it."""

from datetime import datetime
from typing import Any

from knowlint.errors import RefusedError
from knowlint.formats.knowledge_layer.events import adapt_schema
from knowlint.model.config import Config
from knowlint.model.document import Document, Kind, Syntax
from knowlint.model.schema import Schema, load_bundled
from knowlint.text.encoding import decode_input
from knowlint.text.secrets import mask
from knowlint.text.values import get_text

MIN_CONFIDENCE = 0.5
CONFIDENCE_FIELDS = ("confidence", "basis", "support", "observed_at")

_KIND, _EVENTS = Kind("batch", Syntax.JSON), Kind("batch", Syntax.JSONL)
_BASIS = {"direct": 95, "inferred": 75, "contextual": 55}
_SUPPORT = {"multiple": 100, "single": 85, "metadata": 65}
_RECENCY = ((0, 100), (7, 90), (30, 70))
_SHOWN = 10


def read_batch(data: bytes, name: str, config: Config) -> dict[str, Any]:
    """Read a batch, or events alone, one to a line or in an array, and mask its secrets.

    One that is not valid is refused, with each position and reason.
    """
    source, fault = decode_input(data)
    document = Document(name, data if fault else source.text.encode(), _KIND, config)
    if not isinstance(document.value, dict) or _is_event(document.value):
        lines = Document(name, document.bytes, _EVENTS, config)
        document = lines if _is_only_events(lines) else document
    if faults := _syntax_faults(document) or _schema_faults(document):
        places = [f"{name}:{':'.join(map(str, document.source.position(at)))}: {why}" for at, why in sorted(faults)]
        more = [f"and {len(places) - _SHOWN} more"] if len(places) > _SHOWN else []
        raise RefusedError("\n".join(["the batch is not valid, so nothing was changed:", *places[:_SHOWN], *more]))
    batch: dict[str, Any] = _masked({"events": document.value} if _is_only_events(document) else document.value)
    return batch


def _is_only_events(document: Document) -> bool:
    return isinstance(document.value, list) and any(map(_is_event, document.value[:1]))


def _is_event(value: Any) -> bool:
    return bool(get_text(value, "summary") or get_text(value, "source"))


def _syntax_faults(document: Document) -> list[tuple[int, str]]:
    faults = [document.encoding_fault] if document.encoding_fault else document.parsed.faults
    found = [(fault.start, f"{fault.message}; {fault.hint}") for fault in faults]
    found += [(start, "a merge conflict marker") for start, _ in document.conflicts[:1]]
    return found + [(start, "this key is repeated") for start, _ in document.parsed.repeated_keys]


def _schema_faults(document: Document) -> list[tuple[int, str]]:
    schema = load_bundled("batch")
    adapt_schema(schema["properties"]["events"]["items"], document.config)
    if _is_only_events(document):
        schema = schema["properties"]["events"] | {"$defs": schema["$defs"]}
    return [
        ((document.at_name if found.of_name else document.at)(*found.pointer).start, f"{found.message}; {found.hint}")
        for found in Schema(schema).violations(document.value)
    ]


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        # Some secrets are known only by the name beside them.
        return {mask(key): _masked_field(key, item) for key, item in value.items()}
    return [*map(_masked, value)] if isinstance(value, list) else mask(value) if isinstance(value, str) else value


def _masked_field(key: str, value: Any) -> Any:
    return mask(f"{mask(key)}: {value}")[len(mask(key)) + 2 :] if isinstance(value, str) else _masked(value)


def confidence_of(record: dict[str, Any], now: datetime) -> float | None:
    """As stated, or else from how it is known, what backs it and how old it is. None if the record says neither."""
    if "confidence" in record:
        stated: float = record["confidence"]
        return stated
    if "basis" not in record:
        return None
    observed = datetime.fromisoformat(get_text(record, "observed_at") or now.isoformat())
    days = (now.date() - (observed.astimezone(now.tzinfo) if observed.tzinfo else observed).date()).days
    recency = next((weight for age, weight in _RECENCY if days <= age), 50)
    # In whole numbers, so that a product ending in 5 rounds up as it does on paper.
    return (_BASIS[record["basis"]] * _SUPPORT[record.get("support", "single")] * recency + 5000) // 10_000 / 100
