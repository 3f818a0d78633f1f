"""Notes for the tests of a vault."""

NOW = "2026-05-01T09:00:00Z"
CORE = "v/01_Core/core.md"
DUE = {"accessed_count": 5, "confidence": 0.8}


def note(layer, body="", **fields):
    fields = {"created": "2026-04-01", "updated": "2026-04-01", "tags": "[topic]", "layer": layer} | fields
    return "---\n" + "".join(f"{name}: {value}\n" for name, value in fields.items()) + f"---\n\n{body}\n"


def add(scratch, path, body="", **fields):
    """Write a note at a path of the vault `v`, and give its path from the root."""
    scratch.write(f"v/{path}", note(int(path[1]), body, **fields))
    return f"v/{path}"


def report(scratch, *arguments, code=0, **options):
    result = scratch.knowlint("vault", *arguments, "--format", "json", **options)
    assert result.code == code, result.text
    return result.json


def refusal(scratch, *arguments, code=1, **options):
    """The message of a command that must fail and change nothing."""
    before = scratch.contents()
    result = scratch.knowlint("vault", *arguments, **options)
    assert (result.code, scratch.contents()) == (code, before), result.text
    return result.err
