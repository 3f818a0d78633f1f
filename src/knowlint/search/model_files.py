"""Which embedding model is meant, and where its files are. Only the user chooses it, never the repository."""

import os
from contextlib import suppress
from importlib.util import find_spec

from knowlint.errors import KnowlintError
from knowlint.search.model_settings import MODULES, PROMPTS, TRANSFORMER, pooling_file

DEFAULT_MODEL = "intfloat/e5-small-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")
"""In order of preference."""

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "safetensors", "tokenizers")


def model_name(named: str | None) -> str:
    return named or os.environ.get("KNOWLINT_MODEL") or DEFAULT_MODEL


def present_model(name: str, state_folder: str) -> str | None:
    """The model's folder, if it can be used without the network."""
    folder = _local_folder(name)
    if not folder:
        with suppress(OSError, UnicodeError), open(_location_file(name, state_folder), encoding="utf-8") as file:
            folder = file.read()
    return folder if folder and weights_in(folder) and _has_packages() else None


def fetched_model(name: str, state_folder: str) -> str:
    """The model's folder, after a download if it needs one."""
    if not _has_packages():
        raise KnowlintError("hybrid search needs the extra `semantic`; install it, or use --mode keyword")
    if folder := present_model(name, state_folder):
        return folder
    if _local_folder(name):
        raise KnowlintError(f"{name} has no model: none of {', '.join(WEIGHTS)}")
    folder = _download(name)
    with suppress(OSError), open(_location_file(name, state_folder), "w", encoding="utf-8") as file:
        file.write(folder)
    return folder


def weights_in(folder: str) -> str | None:
    return next((path for name in WEIGHTS if os.path.isfile(path := os.path.join(folder, name))), None)


def _local_folder(name: str) -> str | None:
    """The folder that a model's name is a path to, if it is a path.

    A name like `owner/model` never is, or a repository could ship a model of its own under it.
    """
    path = os.path.expanduser(name)
    if not os.path.isabs(path) and not path.startswith("."):
        return None
    if not os.path.isdir(path):
        raise KnowlintError(f"no model folder {name}")
    return os.path.abspath(path)


def _has_packages() -> bool:
    return all(map(find_spec, _PACKAGES))


def _location_file(name: str, state_folder: str) -> str:
    """The file that says where a download is, which spares each later query the hub's client."""
    return os.path.join(state_folder, f"model-{name.replace('/', '--')}")


def _download(name: str) -> str:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        folder = os.path.dirname(hf_hub_download(name, "config.json"))
        hf_hub_download(name, "tokenizer.json")
        for settings in (MODULES, PROMPTS, TRANSFORMER):
            with suppress(EntryNotFoundError):
                hf_hub_download(name, settings)
        with suppress(EntryNotFoundError):
            hf_hub_download(name, pooling_file(folder))
        for weights in WEIGHTS:
            with suppress(EntryNotFoundError):
                hf_hub_download(name, weights)
                return folder
    except Exception as error:  # The client has many errors, and passes on those of its HTTP library.
        cause = str(error).strip().partition("\n")[0]
        raise KnowlintError(f"cannot download the model {name} (a folder starts with / or ./): {cause}") from None
    raise KnowlintError(f"cannot download the model {name}: it has none of {', '.join(WEIGHTS)}")
