"""The schemas and hook scripts that ship with the package."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def bundled_path(path: str) -> str:
    """Where `schemas/event.schema.json` or the like is: in the wheel, or in an editable install's checkout."""
    home = os.path.join(_PACKAGE, "_bundled")
    return os.path.join(home if os.path.isdir(home) else os.path.dirname(os.path.dirname(_PACKAGE)), path)


def read_bundled(path: str) -> str:
    with open(bundled_path(path), encoding="utf-8") as file:
        return file.read()
