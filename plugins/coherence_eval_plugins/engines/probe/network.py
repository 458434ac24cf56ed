"""Running the base model over a stream of tokens, a piece at a time."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import ml_dtypes  # noqa: F401  (It teaches NumPy the bfloat16 of the model's file.)
import numpy as np
import onnxruntime
from safetensors import safe_open
from tokenizers import Tokenizer

from coherence_eval import IntArray, PluginError
from coherence_eval_plugins.engines.probe.graph import Floats, Graph, Precision, Shape, turned

TAPS = (8, 12, 16)
"""The layers whose states are read. Those above the last are never run."""

STEP, CONTEXT = 128, 384
"""The tokens that are read at once, and the earlier ones that they see."""


@dataclass(frozen=True)
class Memory:
    """Each layer's keys and values, and the number of each token's sentence.

    The first token opens every text, belongs to sentence -1, and is never forgotten: heads that
    find nothing to attend to rest on it.
    """

    layers: list[Floats]
    sentences: IntArray

    def before(self, sentence: int) -> "Memory":
        count = int(np.searchsorted(self.sentences, sentence))
        return Memory([each[:, :count] for each in self.layers], self.sentences[:count])

    def recent(self) -> "Memory":
        if len(self.sentences) <= CONTEXT:
            return self
        kept: IntArray = np.r_[0, 1 - CONTEXT : 0]
        return Memory([each.take(kept, axis=1) for each in self.layers], self.sentences[kept])


class Network:
    def __init__(self, folder: Path, device: str, precision: Precision) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        keys = ("hidden_size", "num_attention_heads", "num_key_value_heads", "rms_norm_eps")
        shape = Shape(*(config[key] for key in keys))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # In a user's text they are text.
        with safe_open(folder / "model.safetensors", "numpy") as file:
            self._embeddings = file.get_tensor("model.embed_tokens.weight")
            self._graph = Graph(
                shape, lambda name: file.get_tensor(name).astype(np.float32), TAPS, precision
            )
        self._centre = self.embed(np.arange(0, len(self._embeddings), 16)).mean(axis=0)
        self.folder = folder
        self.mark = crc32(self.embed(np.arange(200)).tobytes())
        self._session = _session(self._graph, device)
        rates = config["rope_theta"] ** -np.linspace(0, 1, shape.head_width // 2, endpoint=False)
        angles = np.outer(np.arange(CONTEXT + STEP), rates)
        self._cos = np.hstack([np.cos(angles), np.cos(angles)]).astype(np.float32)
        self._sin = np.hstack([-np.sin(angles), np.sin(angles)]).astype(np.float32)
        nothing = np.zeros((shape.key_heads, 0, shape.head_width), np.float32)
        blank = Memory([nothing] * len(self._graph.memories), np.zeros(0, np.int64))
        self.opening = self.step(np.array([0]), np.array([-1]), blank)[2]

    def embed(self, tokens: IntArray) -> Floats:
        return np.asarray(self._embeddings[tokens].astype(np.float32))

    def meanings(self, tokens: IntArray) -> Floats:
        """Return unit vectors, whose cosines tell how alike two tokens are."""
        centred = self.embed(tokens) - self._centre
        return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))

    def step(
        self, tokens: IntArray, sentences: IntArray, memory: Memory
    ) -> tuple[Floats, Floats, Memory]:
        """Read up to `STEP` tokens. Return their states, their attention, and the new memory.

        For each token and head, the attention is the share that goes to the opening token, to
        the sentence before, and to all earlier ones.
        """
        memory = memory.recent()
        everyone = np.concatenate([memory.sentences, sentences])
        past, total = len(memory.sentences), len(everyone)
        # Group 0 is the opening, 1 the distant past, and 2 the sentence before the first new one.
        groups = np.where(everyone < 0, 0, np.maximum(everyone - sentences[0] + 3, 1))
        feed = {
            "tokens": turned(self.embed(tokens)),
            "cos": self._cos[:total],
            "sin": self._sin[:total],
            "mask": np.triu(np.full((len(tokens), total), -1e9, np.float32), past + 1),
            "groups": np.eye(max(groups.max(), 3) + 1, dtype=np.float32)[groups],
        } | dict(zip(self._graph.memories, memory.layers, strict=True))
        states, shares, *layers = self._session.run(None, feed)
        rows, previous = np.arange(len(tokens)), sentences - sentences[0] + 2
        earlier = np.cumsum(shares[:, :, 1:], axis=2)[:, rows, previous - 2]
        attention = np.concatenate([shares[:, :, 0], shares[:, rows, previous], earlier]).T
        return states.reshape(len(tokens), -1), attention, Memory(layers, everyone)


def _session(graph: Graph, device: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It would keep a plan for every length of text.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in graph.weights.values()]
    options.add_external_initializers(list(graph.weights), values)
    return onnxruntime.InferenceSession(graph.serialised(), options, providers=providers(device))


def _threads() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked):
        return int(asked)
    from joblib import cpu_count  # It knows a container's quota, which the runtime does not.

    return int(cpu_count(only_physical_cores=True))


def providers(device: str) -> list[str | tuple[str, dict[str, str]]]:
    if device == "cpu":
        return ["CPUExecutionProvider"]
    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        raise PluginError(
            f"the device {device!r} needs the package onnxruntime-gpu in place of onnxruntime"
        )
    card = {"device_id": device.partition(":")[2] or "0"}
    return [("CUDAExecutionProvider", card), "CPUExecutionProvider"]
