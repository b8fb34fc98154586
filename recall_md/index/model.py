"""The models of the `semantic` extra: finding them, and running the encoder. None needs torch."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store.settings import Settings
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_ENCODER_WEIGHTS = "onnx/model.onnx"
# The files of each model by its role, which is the setting that names the model.
FILES = {
    "embedding_model": ("tokenizer.json", _ENCODER_WEIGHTS),
    "rerank_model": ("tokenizer.json", "config.json", "model.safetensors"),
}
_SWITCHED_OFF = ("none", "off", "false")
_MAX_TOKENS = 256
_MAX_CHARACTERS = 4000  # more than that many tokens can hold, so the rest need not be read


def is_wanted(settings: Settings, role: str) -> bool:
    """Whether the extra is installed, and this model is not switched off."""
    if not settings.semantic or _name(settings, role).lower() in _SWITCHED_OFF:
        return False
    return is_installed()


def is_installed() -> bool:
    """Whether the extra's libraries are here. None of them is imported to find out."""
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers", "numpy"))


def on_disk(settings: Settings, role: str) -> Path | None:
    """The folder of a wanted model that is here. The hub's client is too slow to import for it."""
    if not is_wanted(settings, role):
        return None
    name = _name(settings, role)
    snapshots = _hub_cache().expanduser() / f"models--{name.replace('/', '--')}" / "snapshots"
    for folder in [Path(name).expanduser(), *sorted(snapshots.glob("*"))]:
        if all(_file(folder, file).is_file() for file in FILES[role]):
            return folder
    return None


def _name(settings: Settings, role: str) -> str:
    """The model's name on the hub, or its folder."""
    name: str = getattr(settings, role)
    return name


def _hub_cache() -> Path:
    """Where the hub's client keeps its downloads."""
    if hub_cache := os.environ.get("HF_HUB_CACHE"):
        return Path(hub_cache)
    if hub_home := os.environ.get("HF_HOME"):
        return Path(hub_home) / "hub"
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches) / "huggingface" / "hub"


def download(settings: Settings, role: str) -> None:
    """Fetch a model from Hugging Face. This is the only time that search uses the network."""
    from huggingface_hub import hf_hub_download

    name = _name(settings, role)
    try:
        for file in FILES[role]:
            hf_hub_download(name, file)
    except Exception as error:  # the client raises its HTTP library's errors too
        raise RecallError(
            f"The model {name} could not be fetched ({type(error).__name__}). "
            f"Offline, set `{role}` to a folder with {', '.join(FILES[role])}."
        ) from None


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Turn whatever goes wrong in the block into an error that names the model's folder."""
    try:
        yield
    except Exception as error:  # these libraries have no base class for their errors
        raise RecallError(f"The model in {folder} does not load ({error}). Replace it.") from None


def tokenizer(folder: Path) -> Callable[[str], list[int]]:
    """A function from a text to its token ids, cut to the length that the models take."""
    from tokenizers import Tokenizer

    compiled = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def tokenize(text: str) -> list[int]:
        encoded = compiled.encode(text[:_MAX_CHARACTERS], padding=None, truncation=None)
        *ids, end_marker = encoded.ids
        return [*ids[: _MAX_TOKENS - 1], end_marker]

    return tokenize


class Encoder:
    """Turns texts into vectors, which lie close together when the texts mean much the same."""

    def __init__(self, folder: Path) -> None:
        with loading(folder):
            import onnxruntime

            self.tokenize = tokenizer(folder)
            weights = str(_file(folder, _ENCODER_WEIGHTS))
            self.session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """A unit vector for each text. Texts of like length waste the least padding."""
        import numpy as np

        ids, mask = _pad([self.tokenize(text) for text in texts])
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {wanted.name: offered[wanted.name] for wanted in self.session.get_inputs()}
        token_vectors = self.session.run(None, inputs)[0]
        pooled = (token_vectors * mask[:, :, None]).sum(axis=1)
        unit: NDArray[np.float32] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return unit.astype(np.float32)


def _pad(sequences: list[list[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The sequences as rows of one length, and a mask that is 0 over the padding."""
    import numpy as np

    longest = max(len(sequence) for sequence in sequences)
    ids = np.zeros((len(sequences), longest), dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, sequence in enumerate(sequences):
        ids[row, : len(sequence)] = sequence
        mask[row, : len(sequence)] = 1
    return ids, mask


@cache
def encoder(folder: Path) -> Encoder:
    """Loaded once, for the servers' sake."""
    return Encoder(folder)


def _file(folder: Path, name: str) -> Path:
    """A folder of the user's own need not have the hub's subfolders."""
    if (folder / name).exists():
        return folder / name
    return folder / Path(name).name
