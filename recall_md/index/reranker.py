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


class Reranker:
    def __init__(self, folder: Path) -> None:
        with model.loading(folder):
            self.tokenize = model.tokenizer(folder)
            config = json.loads((folder / "config.json").read_bytes())
            self.heads, self.layers = config["num_attention_heads"], config["num_hidden_layers"]
            self.weights = _safetensors(folder / "model.safetensors")
            self.relevance("a", ["b"])  # any other architecture fails here, and not in a search

    def relevance(self, question: str, texts: list[str]) -> list[float]:
        """The log-odds that each text answers `question`. The pairs stand end to end, unpadded."""
        first = self.tokenize(question[:300])
        pairs = [first + self.tokenize(text)[1:] for text in texts]
        places = np.concatenate([np.arange(len(pair)) for pair in pairs])
        keys = {
            "word": np.concatenate(pairs),
            "position": places,
            "token_type": 1 * (places >= len(first)),
        }
        starts = np.flatnonzero(places == 0)
        parts = [self.weights[f"embeddings.{k}_embeddings.weight"][ids] for k, ids in keys.items()]
        x = self._norm("embeddings", np.sum(parts, axis=0))
        for layer in (f"encoder.layer.{n}" for n in range(self.layers)):
            x = self._norm(
                f"{layer}.attention.output", x + self._attend(f"{layer}.attention", x, starts)
            )
            wide = self._linear(f"{layer}.intermediate.dense", x)
            for rows in np.split(wide, starts[1:]):  # GELU, in pieces that fit the cache
                rows *= 0.5 + 0.5 * np.tanh(0.7978846 * rows * (1 + 0.044715 * rows * rows))
            x = self._norm(f"{layer}.output", x + self._linear(f"{layer}.output.dense", wide))
        pooled = np.tanh(self._linear("pooler.dense", x[starts]))
        return [float(odds) for odds in self._linear("classifier", pooled)[:, 0]]

    def _attend(self, name: str, x: Array, starts: NDArray[np.intp]) -> Array:
        projected = (self._linear(f"{name}.self.{part}", x) for part in ("query", "key", "value"))
        by_head = (p.reshape(len(x), self.heads, -1).swapaxes(0, 1) for p in projected)
        mixed = []
        for query, key, value in zip(
            *(np.split(p, starts[1:], axis=1) for p in by_head), strict=True
        ):
            scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
            scores = np.exp(scores - scores.max(-1, keepdims=True))
            mixed.append((scores / scores.sum(-1, keepdims=True)) @ value)
        joined = np.concatenate(mixed, axis=1).swapaxes(0, 1).reshape(x.shape)
        return self._linear(f"{name}.output.dense", joined)

    def _linear(self, name: str, x: Array) -> Array:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, name: str, x: Array) -> Array:
        scaled: Array = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return (
            scaled * self.weights[f"{name}.LayerNorm.weight"]
            + self.weights[f"{name}.LayerNorm.bias"]
        )


@cache
def load(folder: Path) -> Reranker:
    return Reranker(folder)


def _safetensors(path: Path) -> dict[str, Array]:
    """The format is a length, a JSON table of contents, and the arrays end to end."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name.removeprefix("bert."): data[start:][slice(*about["data_offsets"])]
        .view(np.float32)
        .reshape(about["shape"])
        for name, about in json.loads(data[8:start].tobytes()).items()
        if about.get("dtype") == "F32"
    }
