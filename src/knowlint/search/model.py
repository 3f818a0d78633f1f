"""An embedding model in a folder: from texts to vectors of length 1."""

import os
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from knowlint.errors import KnowlintError
from knowlint.search.model_files import weights_in
from knowlint.search.model_settings import read_json, read_settings
from knowlint.storage.stamps import stamp

Floats = NDArray[np.float32]
Encoder = Callable[[NDArray[np.int64]], Floats]


class Model:
    """A sentence embedding model, run by ONNX Runtime or by `Bert`."""

    def __init__(self, folder: str) -> None:
        weights, self._settings = weights_in(folder) or "", read_settings(folder)
        self.version = f"{os.path.realpath(weights)} {stamp(os.path.realpath(weights))} {self._settings}"
        self._encode = _onnx(weights) if weights.endswith(".onnx") else Bert(weights, read_json(folder, "config.json"))
        self._tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json")).compile()
        self.knows_korean = any(self._tokenizer.token_to_id(token) is not None for token in ("한국", "▁한국"))

    def embed(self, text: str, label: str) -> Floats:
        """Embed a text as a `query` or a `passage`. One at a time: in a quantized model, a batch changes the result."""
        prompt = self._settings.prompts[label]
        states = self._encode(np.array([self._tokens(prompt + text)], np.int64))[0]
        skipped = 0 if self._settings.pools_prompt or not prompt else self._prompt_length(prompt)
        first = min(skipped, len(states) - 1)
        vector: Floats = np.concatenate([_pooled(mode, states, first) for mode in self._settings.pooling])
        return vector / np.linalg.norm(vector)

    def readable_share(self, text: str) -> float:
        """The share of a text that is in a script which the model knows. An English model makes noise of Korean."""
        if self.knows_korean or text.isascii():
            return 1
        words = re.findall(r"[^\W\d_]+", text)
        return sum(max(word) < "\u0250" for word in words) / (len(words) or 1)

    def _tokens(self, text: str) -> list[int]:
        text = text.lower() if self._settings.lowers_case else text
        return list(self._tokenizer.encode(text, padding=None, truncation=Truncation(self._settings.max_tokens)).ids)

    def _prompt_length(self, prompt: str) -> int:
        """Count a prompt's tokens, without the special one that ends every text."""
        tokens = self._tokens(prompt)
        return len(tokens) - (tokens[-1:] == self._tokens("")[-1:])


def _pooled(mode: str, states: Floats, first: int) -> Floats:
    """Make one vector of those of the tokens from `first` on."""
    kept = states[first:]
    poolers: dict[str, Callable[[], Floats]] = {
        "cls": lambda: kept[0],
        "lasttoken": lambda: kept[-1],
        "max": lambda: kept.max(0),
        "mean": lambda: kept.mean(0),
        "mean_sqrt_len_tokens": lambda: kept.sum(0) / len(kept) ** 0.5,
        "weightedmean": lambda: np.average(kept, 0, np.arange(first + 1, len(states) + 1, dtype=np.float32)),
    }
    return poolers[mode]()


@lru_cache(maxsize=1)
def load_model(folder: str) -> Model:
    try:
        return Model(folder)
    except Exception as error:  # Each of the three native libraries has exceptions of its own.
        raise KnowlintError(f"cannot load the model in {folder}: {error}") from None


def _onnx(path: str) -> Encoder:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]

    def encode(tokens: NDArray[np.int64]) -> Floats:
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        states: Floats = session.run(None, {name: inputs[name] for name in names})[0]
        return states

    return encode


class Bert:
    """A BERT encoder on NumPy, for the models that are published as safetensors with no ONNX export."""

    def __init__(self, path: str, config: Mapping[str, Any]) -> None:
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("only BERT models can be read from safetensors; give an ONNX export")
        self._weights = {
            name.removeprefix("bert."): value.astype(np.float32, copy=False) for name, value in load_file(path).items()
        }
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]

    def __call__(self, tokens: NDArray[np.int64]) -> Floats:
        """A vector for each token of texts that have the same length, and so need no padding."""
        texts, length = tokens.shape
        state = (
            self._weights["embeddings.word_embeddings.weight"][tokens]
            + self._weights["embeddings.position_embeddings.weight"][:length]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        state = self._normalized("embeddings", state.reshape(texts * length, -1))
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(layer, state, texts))
            state = self._normalized(f"{layer}.attention.output", state + attended)
            expand = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._normalized(f"{layer}.output", state + self._linear(f"{layer}.output.dense", expand))
        return state.reshape(texts, length, -1)

    def _attend(self, layer: str, state: Floats, texts: int) -> Floats:
        width = state.shape[1] // self._heads
        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", state).reshape(texts, -1, self._heads, width).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / width**0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed: Floats = (shares / shares.sum(-1, keepdims=True)) @ value
        return mixed.swapaxes(1, 2).reshape(state.shape)

    def _linear(self, name: str, state: Floats) -> Floats:
        result: Floats = state @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalized(self, name: str, state: Floats) -> Floats:
        state = (state - state.mean(-1, keepdims=True)) / np.sqrt(state.var(-1, keepdims=True) + self._epsilon)
        result: Floats = state * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return result


def _gelu(state: Floats) -> Floats:
    """GELU in its tanh form, since NumPy has no erf. The two differ by less than 0.001."""
    result: Floats = 0.5 * state * (1 + np.tanh(0.7978846 * state * (1 + 0.044715 * state * state)))
    return result
