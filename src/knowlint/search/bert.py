"""A BERT encoder on NumPy, for the models that are published as safetensors with no ONNX export."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float32]


class Bert:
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
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._normalized(f"{layer}.output", state + self._linear(f"{layer}.output.dense", widened))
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
    """The tanh form, since NumPy has no erf. The two differ by less than 0.001."""
    result: Floats = 0.5 * state * (1 + np.tanh(0.7978846 * state * (1 + 0.044715 * state * state)))
    return result
