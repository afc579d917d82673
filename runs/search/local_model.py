"""A small embedding model on this machine, in ONNX form. It needs the `embeddings` extra."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from editor.graph.problems import quoted
from runs.llm.errors import ProviderError

FILES = ("tokenizer.json", "onnx/model.onnx")
MAX_TOKENS = 256


class LocalModel:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        editable = Tokenizer.from_file(str(tokenizer))
        editable.truncation, editable.padding = Truncation(max_length=MAX_TOKENS), None
        self._tokenizer = editable.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Idle threads must rest.
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, text: str) -> NDArray[np.float32]:
        """One at a time: on a CPU, padding a batch costs more than batching saves."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [tokens] = np.asarray(self._session.run(None, {name: given[name] for name in self._inputs})[0])
        return np.asarray(np.atleast_2d(tokens).mean(0), np.float32)


@lru_cache(maxsize=1)
def load(name: str) -> LocalModel:
    """Never reaches the network."""
    return _open(name, download=False)


def download(name: str) -> None:
    _open(name, download=True)


def _open(name: str, *, download: bool) -> LocalModel:
    """`name` is a folder, or a repository on the Hugging Face Hub."""
    try:
        from huggingface_hub import hf_hub_download

        if Path(name).is_absolute():
            return LocalModel(*(Path(name, file) for file in FILES))
        return LocalModel(
            *(Path(hf_hub_download(name, file, local_files_only=not download)) for file in FILES)
        )
    except ImportError:
        raise ProviderError('A local model needs an extra: pip install "swarm-canvas[embeddings]"') from None
    except Exception as error:  # Three libraries, of which two raise plain Exception.
        mend = f"It needs the files {' and '.join(FILES)}." if download else "Choose it again to download it."
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
        raise ProviderError(f"The local model {quoted(name)} could not be loaded: {cause}. {mend}") from None
