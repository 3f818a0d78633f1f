"""How a model is meant to be used, from the files that sentence-transformers saves beside its weights."""

import json
import os
import re
from typing import Any, NamedTuple

MODULES, PROMPTS, TRANSFORMER = "modules.json", "config_sentence_transformers.json", "sentence_bert_config.json"
MAX_TOKENS = 256

# Older releases saved a flag for each mode. Several modes are joined in this order.
_POOLING_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}
_PROMPT_NAMES = {"query": ("query",), "passage": ("document", "passage", "corpus")}


class Settings(NamedTuple):
    """All that decides a text's vector, apart from the weights and the tokenizer."""

    pooling: tuple[str, ...]
    pools_prompt: bool
    prompts: dict[str, str]
    """What is put before a `query` and before a `passage`."""
    max_tokens: int
    lowers_case: bool


def read_settings(folder: str) -> Settings:
    """Read a model's settings. Raises `ValueError` for one that cannot be followed."""
    pooling, transformer = read_json(folder, pooling_file(folder)), read_json(folder, TRANSFORMER)
    return Settings(
        _pooling_modes(pooling),
        pooling.get("include_prompt", True),
        _prompts(folder),
        min(transformer.get("max_seq_length") or MAX_TOKENS, MAX_TOKENS),
        transformer.get("do_lower_case", False),
    )


def pooling_file(folder: str) -> str:
    """The path of the pooling module's configuration, from the model's folder."""
    paths = (each["path"] for each in read_json(folder, MODULES) if each["type"].endswith(".Pooling"))
    return f"{next(paths, '1_Pooling')}/config.json"


def read_json(folder: str, name: str) -> Any:
    """The content of one of a model's files, which is empty if the model has no such file."""
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return json.load(file)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ValueError(f"{name} is not JSON: {error}") from None


def _pooling_modes(config: dict[str, Any]) -> tuple[str, ...]:
    named = config.get("pooling_mode") or [mode for mode, flag in _POOLING_FLAGS.items() if config.get(flag)] or "mean"
    modes = (named,) if isinstance(named, str) else tuple(named)
    for mode in modes:
        if mode not in _POOLING_FLAGS:
            raise ValueError(f"no pooling mode {mode}; the modes are {', '.join(_POOLING_FLAGS)}")
    return modes


def _prompts(folder: str) -> dict[str, str]:
    config = read_json(folder, PROMPTS)
    saved = config.get("prompts") or {}
    if not any(saved.values()):
        # The E5 family was trained with these prompts, and nothing in its files says so.
        is_e5 = re.search(r"\be5\b", f"{folder} {read_json(folder, 'config.json').get('_name_or_path')}".lower())
        return {label: f"{label}: " if is_e5 else "" for label in _PROMPT_NAMES}
    # A model is saved with empty `query` and `document` prompts unless it was given others.
    default = config.get("default_prompt_name")
    return {label: next(filter(None, map(saved.get, (*names, default))), "") for label, names in _PROMPT_NAMES.items()}
