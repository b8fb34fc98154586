"""The models of the `semantic` extra: finding them, and running the encoder. None needs torch."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from recall_md.errors import RecallError
from recall_md.store.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The files of each model, by the setting that names it.
FILES = {
    "embedding_model": ("tokenizer.json", "onnx/model.onnx"),
    "rerank_model": ("tokenizer.json", "config.json", "model.safetensors"),
}
_MAX_TOKENS = 256


def is_wanted(settings: Settings, role: str) -> bool:
    """Whether the extra is installed, and this model is not switched off."""
    named = settings.semantic and getattr(settings, role).lower() not in ("none", "off", "false")
    return named and is_installed()


def is_installed() -> bool:
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers", "numpy"))


def on_disk(settings: Settings, role: str) -> Path | None:
    """The folder of a wanted model that is here. The hub's client is too slow to import for it."""
    if not is_wanted(settings, role):
        return None
    name = getattr(settings, role)
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "huggingface"
    hub = Path(os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME") or default) / "hub")
    snapshots = hub.expanduser() / f"models--{name.replace('/', '--')}" / "snapshots"
    folders = [Path(name).expanduser(), *sorted(snapshots.glob("*"))]
    return next((f for f in folders if all(_file(f, n).is_file() for n in FILES[role])), None)


def download(settings: Settings, role: str) -> None:
    """Fetch a model from Hugging Face. This is the only time that search uses the network."""
    from huggingface_hub import hf_hub_download

    try:
        for file in FILES[role]:
            hf_hub_download(getattr(settings, role), file)
    except Exception as error:  # the client raises its HTTP library's errors too
        raise RecallError(
            f"The model {getattr(settings, role)} could not be fetched ({type(error).__name__}). "
            f"Offline, set `{role}` to a folder with {', '.join(FILES[role])}."
        ) from None


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # these libraries have no base class for their errors
        raise RecallError(f"The model in {folder} does not load ({error}). Replace it.") from None


def tokenizer(folder: Path) -> Callable[[str], list[int]]:
    from tokenizers import Tokenizer

    compiled = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def tokenize(text: str) -> list[int]:
        *ids, last = compiled.encode(text[:4000], padding=None, truncation=None).ids
        return [*ids[: _MAX_TOKENS - 1], last]

    return tokenize


class Encoder:
    def __init__(self, folder: Path) -> None:
        with loading(folder):
            import onnxruntime

            self.tokenize, weights = tokenizer(folder), str(_file(folder, "onnx/model.onnx"))
            self.session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """A unit vector for each text. Texts of like length waste the least padding."""
        import numpy as np

        tokens = list(map(self.tokenize, texts))
        ids = np.zeros((len(tokens), max(map(len, tokens))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, sequence in enumerate(tokens):
            ids[row, : len(sequence)], mask[row, : len(sequence)] = sequence, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self.session.run(None, {i.name: given[i.name] for i in self.session.get_inputs()})[
            0
        ]
        pooled = (states * mask[:, :, None]).sum(axis=1)
        unit: NDArray[np.float32] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return unit.astype(np.float32)


@cache
def encoder(folder: Path) -> Encoder:
    """Loaded once, for the servers' sake."""
    return Encoder(folder)


def _file(folder: Path, name: str) -> Path:
    """A folder of the user's own need not have the hub's subfolders."""
    return folder / name if (folder / name).exists() else folder / Path(name).name
