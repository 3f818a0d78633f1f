"""Real models from the hub."""

import tempfile
from functools import cache

from knowlint.errors import KnowlintError
from knowlint.search.model_files import fetched_model
from tests.scratch import lacking

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"


@cache
def folder_of(name):
    try:
        with tempfile.TemporaryDirectory() as state:
            return fetched_model(name, state)
    except KnowlintError as error:
        return lacking(str(error))
