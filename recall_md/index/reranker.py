"""The cross-encoder of the `semantic` extra: it reads a question and a text together.

It is a small BERT, run with numpy straight from the weights that its authors publish.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recall_md.index import model

Array = NDArray[np.float32]
Indexes = NDArray[np.intp]

_MAX_QUESTION_CHARACTERS = 300
_NORM_EPSILON = 1e-12
_LENGTH_BYTES = 8  # at the start of a safetensors file


class Reranker:
    """BERT's forward pass, on the weights under the names that they are published with.

    Nothing is padded. All pairs of question and text stand end to end in `states`, which has a row
    for each token, and `starts` has the row at which each pair begins.
    """

    def __init__(self, folder: Path) -> None:
        with model.loading(folder):
            self.tokenize = model.tokenizer(folder)
            config = json.loads((folder / "config.json").read_bytes())
            self.heads = config["num_attention_heads"]
            self.layers = config["num_hidden_layers"]
            self.weights = _read_safetensors(folder / "model.safetensors")
            self.relevance("a", ["b"])  # any other architecture fails here, and not in a search

    def relevance(self, question: str, texts: list[str]) -> list[float]:
        """The log-odds that each text answers `question`."""
        asked = self.tokenize(question[:_MAX_QUESTION_CHARACTERS])
        pairs = [asked + self.tokenize(text)[1:] for text in texts]  # one start marker to a pair
        positions = np.concatenate([np.arange(len(pair)) for pair in pairs])
        starts = np.flatnonzero(positions == 0)

        states = self._embed(np.concatenate(pairs), positions, question_length=len(asked))
        for number in range(self.layers):
            states = self._layer(f"encoder.layer.{number}", states, starts)
        pooled = np.tanh(self._linear("pooler.dense", states[starts]))
        return [float(odds) for odds in self._linear("classifier", pooled)[:, 0]]

    def _embed(self, tokens: Indexes, positions: Indexes, question_length: int) -> Array:
        token_types = np.where(positions < question_length, 0, 1)
        embedded = (
            self.weights["embeddings.word_embeddings.weight"][tokens]
            + self.weights["embeddings.position_embeddings.weight"][positions]
            + self.weights["embeddings.token_type_embeddings.weight"][token_types]
        )
        return self._norm("embeddings", embedded)

    def _layer(self, name: str, states: Array, starts: Indexes) -> Array:
        attended = self._attend(f"{name}.attention", states, starts)
        states = self._norm(f"{name}.attention.output", states + attended)
        wide = self._linear(f"{name}.intermediate.dense", states)
        for pair in np.split(wide, starts[1:]):  # in pieces that fit the processor's cache
            _gelu_in_place(pair)
        narrow = self._linear(f"{name}.output.dense", wide)
        return self._norm(f"{name}.output", states + narrow)

    def _attend(self, name: str, states: Array, starts: Indexes) -> Array:
        """Self-attention, in which a token sees only its own pair."""
        queries = self._project(f"{name}.self.query", states, starts)
        keys = self._project(f"{name}.self.key", states, starts)
        values = self._project(f"{name}.self.value", states, starts)
        mixed = []
        for query, key, value in zip(queries, keys, values, strict=True):
            head_size = query.shape[-1]
            attention = _softmax(query @ key.swapaxes(1, 2) / head_size**0.5)
            mixed.append(attention @ value)
        joined = np.concatenate(mixed, axis=1).swapaxes(0, 1).reshape(states.shape)
        return self._linear(f"{name}.output.dense", joined)

    def _project(self, name: str, states: Array, starts: Indexes) -> list[Array]:
        """For each pair, an array by head, token and feature."""
        by_token = self._linear(name, states).reshape(len(states), self.heads, -1)
        by_head = by_token.swapaxes(0, 1)
        return np.split(by_head, starts[1:], axis=1)

    def _linear(self, name: str, x: Array) -> Array:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, name: str, x: Array) -> Array:
        centred = x - x.mean(-1, keepdims=True)
        scaled: Array = centred / np.sqrt(x.var(-1, keepdims=True) + _NORM_EPSILON)
        gain = self.weights[f"{name}.LayerNorm.weight"]
        bias = self.weights[f"{name}.LayerNorm.bias"]
        return scaled * gain + bias


@cache
def load(folder: Path) -> Reranker:
    """Loaded once, for the servers' sake."""
    return Reranker(folder)


def _gelu_in_place(x: Array) -> None:
    """The usual approximation by tanh, as numpy has no erf."""
    x *= 0.5 + 0.5 * np.tanh(0.7978846 * x * (1 + 0.044715 * x * x))


def _softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(-1, keepdims=True))
    shares: Array = powers / powers.sum(-1, keepdims=True)
    return shares


def _read_safetensors(path: Path) -> dict[str, Array]:
    """The format is a length, a JSON table of contents, and the arrays end to end."""
    data = np.asarray(np.memmap(path, mode="r"))
    table_end = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES].tobytes(), "little")
    table = json.loads(data[_LENGTH_BYTES:table_end].tobytes())
    arrays = data[table_end:]
    weights = {}
    for name, about in table.items():
        if about.get("dtype") == "F32":
            start, end = about["data_offsets"]
            array = arrays[start:end].view(np.float32).reshape(about["shape"])
            weights[name.removeprefix("bert.")] = array
    return weights
