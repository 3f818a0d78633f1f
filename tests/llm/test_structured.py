"""Structured output and model names, as the server on loopback receives them."""

import pytest
from jsonschema import Draft202012Validator

from tests.scratch import ENTITIES

SUPPORTED = {"type", "enum", "description", "properties", "required", "additionalProperties", "items"}


def sent_schema(model):
    output = model.requests[-1]["output_config"]["format"]
    assert output["type"] == "json_schema"
    return output["schema"]


def nodes(schema):
    yield schema
    for child in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from nodes(child)


def filled(schema, given):
    """An answer with every key, as a model that is held to the schema must give it."""
    if isinstance(given, list):
        return [filled(schema["items"], each) for each in given]
    if not isinstance(given, dict):
        return given
    return {key: filled(each, given.get(key, nothing(each))) for key, each in schema["properties"].items()}


def nothing(schema):
    kind = schema.get("type", "string")
    return None if isinstance(kind, list) else {"string": "", "array": []}[kind]


def answered_strictly(example, model, command, answer):
    """Run a command once to learn its schema, and again with an answer that fits that."""
    model.answers("{}")
    example.knowlint(*command, "--dry-run", stdin="Northwind signed.")
    strict = filled(sent_schema(model), answer)
    Draft202012Validator(sent_schema(model)).validate(strict)
    model.responses.clear()
    model.answers(strict)
    return example.knowlint(*command, stdin="Northwind signed.")


@pytest.mark.parametrize(
    "command", [("extract", "-"), ("assistant", "extract", "-"), ("assistant", "say", "rename the stretch rule")]
)
def test_the_schema_is_one_that_the_api_takes(example, model, command):
    model.answers({})
    example.knowlint(*command, stdin="I like rain")
    found = list(nodes(sent_schema(model)))
    assert set().union(*found) <= SUPPORTED
    assert sum(isinstance(node.get("type"), list) for node in found) <= 16
    objects = [node for node in found if "object" in node.get("type", ())]
    assert objects
    for node in objects:
        assert (node["additionalProperties"], node["required"]) == (False, list(node["properties"]))
        assert node["properties"]


def test_a_strict_batch_loses_its_empty_keys_and_gets_its_objects_back(example, model):
    entity = {"name": "Zephyr", "type": "vendor", "matched_existing_id": None, "basis": "direct"}
    event = {"source": "gmail", "type": "decision", "summary": "Signed"}
    answer = {
        "extracted_entities": [entity | {"new_attributes": [{"key": "city", "value": "Busan"}]}],
        "events": [event | {"data": [{"key": "urgency", "value": "HIGH"}]}],
        "summary": {},
    }
    result = answered_strictly(example, model, ("extract", "-"), answer)
    assert result.json == {
        "extracted_entities": [entity | {"new_attributes": {"city": "Busan"}}],
        "events": [event | {"data": {"urgency": "HIGH"}}],
    }
    assert example.knowlint("record", "-", stdin=result.out).code == 0
    assert "Busan" in example.read(ENTITIES)


def test_a_strict_edit_changes_only_the_fields_that_it_fills(example, model):
    [before] = example.load("assistant_memory/explicit_rules.json")
    answer = {"action": "edit", "rule": {"id": "stretch", "active": False}, "confidence": 0.9}
    assert answered_strictly(example, model, ("assistant", "say", "rename the stretch rule"), answer).code == 0
    assert example.load("assistant_memory/explicit_rules.json") == [before | {"active": False}]


def test_a_server_without_structured_output_is_asked_plainly(example, model):
    model.fails(400, "output_config: Extra inputs are not permitted")
    model.answers({"notes": [{"kind": "fact", "section": "Work", "text": "shift: nights", "confidence": 1}]})
    assert "shift: nights" in example.knowlint("assistant", "extract", "I work nights").out
    assert ["output_config" in request for request in model.requests] == [True, False]


@pytest.mark.parametrize(
    ("variable", "stored", "sent"),
    [
        ("opus", "mine", "claude-opus-5-6"),
        ("Sonnet[1m]", "mine", "claude-sonnet-5-6"),
        ("haiku", "mine", "pinned-haiku"),
        ("claude-opus-4-6[1m]", "mine", "claude-opus-4-6"),
        ("opusplan", "mine", "mine"),
        ("default", "default", "claude-sonnet-5-6"),
        ("", "opus", "claude-opus-5-6"),
    ],
)
def test_a_clients_alias_is_not_sent_as_a_model(example, model, monkeypatch, settings_folder, variable, stored, sent):
    monkeypatch.setenv("ANTHROPIC_MODEL", variable)
    monkeypatch.setenv("ANTHROPIC_DEFAULT_HAIKU_MODEL", "pinned-haiku")
    settings_folder.write("settings.json", {"model": stored})
    model.answers({})
    example.knowlint("extract", "-", stdin="Northwind signed.")
    assert model.requests[0]["model"] == sent
