"""A schema in the form that the API's structured output takes, and the way back for its answers.

The API takes only closed objects, and in one schema at most 24 optional keys and 16 with several types. So every key
becomes required, with an empty value for "nothing", and an object with free keys becomes a list of pairs.
"""

from typing import Any

Definition = dict[str, Any]

_PAIR = {
    "type": "object",
    "properties": {"key": {"type": "string"}, "value": {"type": "string"}},
    "required": ["key", "value"],
}
_KEPT = ("type", "enum", "description", "minimum", "maximum", "maxLength", "maxItems")


def strict_schema(definition: Definition) -> Definition:
    """Return the schema to send. What it cannot hold, such as a pattern, is checked when the answer is read."""
    from anthropic import transform_schema

    return transform_schema(_all_required(definition, definition))


def restored(value: Any, definition: Definition) -> Any:
    """Turn an answer to `strict_schema(definition)` into one to `definition`. Any other answer keeps its meaning."""
    if isinstance(value, list):
        if _is_open(definition) and all(_is_pair(each) for each in value):
            return {each["key"]: each["value"] for each in value}
        return [restored(each, definition.get("items", {})) for each in value]
    if not isinstance(value, dict):
        return value
    known = definition.get("properties", {})
    optional = known.keys() - definition.get("required", ())
    fields = {key: restored(each, known.get(key, {})) for key, each in value.items()}
    return {key: each for key, each in fields.items() if key not in optional or each not in (None, "", [], {})}


def _all_required(node: Definition, root: Definition, *, is_optional: bool = False) -> Definition:
    if "$ref" in node:
        shared = root["$defs"][node["$ref"].rpartition("/")[2]]
        node = shared | {"description": f"{node.get('description', '')} {shared['description']}".strip()}
    strict = {key: node[key] for key in _KEPT if key in node}
    if _is_open(node):
        strict |= {"type": "array", "items": _PAIR}
    elif "properties" in node:
        strict["required"] = list(node["properties"])
        strict["properties"] = {
            key: _all_required(each, root, is_optional=key not in node.get("required", ()))
            for key, each in node["properties"].items()
        }
    elif "items" in node:
        strict["items"] = _all_required(node["items"], root)
    return _emptiable(strict) if is_optional else strict


def _emptiable(node: Definition) -> Definition:
    """Let a key say "nothing", with a second type only where its own has no empty value."""
    description, types = node.get("description", ""), _types(node)
    if "enum" in node:
        return node | {"enum": [*node["enum"], ""], "description": f"{description} Empty if there is none.".strip()}
    if types[0] in ("string", "array"):
        return node | {"type": types[0], "description": f"{description} Empty if there is none.".strip()}
    return node | {"type": [types[0], "null"], "description": f"{description} Null if there is none.".strip()}


def _types(node: Definition) -> list[str]:
    types: str | list[str] = node.get("type", [])
    return [types] if isinstance(types, str) else types


def _is_open(node: Definition) -> bool:
    return "object" in _types(node) and "properties" not in node


def _is_pair(value: object) -> bool:
    return isinstance(value, dict) and value.keys() == {"key", "value"} and isinstance(value["key"], str)
