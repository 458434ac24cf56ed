"""The lower layers of a Llama-style model as an ONNX graph that also tells what it attends to.

Plain 8-bit arithmetic ruins such a model, because a few of its channels are far larger than the
rest. So every vector that is rounded is first turned by a Hadamard matrix, which spreads those
channels over their neighbours, and gets a scale for each token. The weights undo the turn.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
Precision = Literal["int8", "float32"]

_RUNTIME = "com.microsoft"
_BLOCK, _INNER_BLOCK = 64, 32
# With larger weights, a processor that has only AVX2 overflows, and gives other scores.
_LARGEST_WEIGHT = 64


@dataclass(frozen=True)
class Shape:
    width: int
    heads: int
    key_heads: int
    epsilon: float

    @property
    def head_width(self) -> int:
        return self.width // self.heads


@cache
def _hadamard(size: int) -> Floats:
    if size == 1:
        return np.ones((1, 1), np.float32)
    return np.asarray(np.kron([[1, 1], [1, -1]], _hadamard(size // 2)) / np.sqrt(2), np.float32)


def turned(matrix: Floats, block: int = _BLOCK) -> Floats:
    """Turn each row. Doing so twice gives the row back."""
    return (matrix.reshape(-1, block) @ _hadamard(block)).reshape(matrix.shape)


def _turned_columns(matrix: Floats) -> Floats:
    return (_hadamard(_BLOCK) @ matrix.reshape(-1, _BLOCK, matrix.shape[1])).reshape(matrix.shape)


class Graph:
    """The graph's inputs are these, for T new tokens that follow P earlier ones.

    `tokens` [T, width] are turned embeddings. `keys0`, `values0` and so on [key heads, P, head
    width] are each layer's memory. `cos` and `sin` [P + T, head width] give the positions, `mask`
    [T, P + T] hides the future, and `groups` [P + T, G] sorts the tokens into groups.

    It returns the `states` [T, taps, width] after the layers in `taps`, the `attention`
    [layers * heads, T, G] that each group gets, and each layer's memory with the new tokens.
    `weights` holds the large arrays, which the runtime is given apart, to spare copies.
    """

    def __init__(
        self, shape: Shape, read: Callable[[str], Floats], taps: tuple[int, ...], kind: Precision
    ) -> None:
        self._shape, self._read, self._precision = shape, read, kind
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self.weights: dict[str, NDArray[Any]] = {}
        self.memories = [
            f"{part}{layer}" for layer in range(max(taps)) for part in ("keys", "values")
        ]
        first_new = self._op("Neg", self._op("Shape", "tokens", end=1))
        self._new_angles = [
            self._op("Slice", each, first_new, self._whole(1 << 30)) for each in ("cos", "sin")
        ]
        state, states, attention = "tokens", [], []
        for layer in range(max(taps)):
            change, attended = self._attend(self._normed(state), layer)
            state = self._op("Add", state, change)
            state = self._op("Add", state, self._feed_forward(self._normed(state), layer))
            attention.append(attended)
            if layer + 1 in taps:
                states.append(self._op("Unsqueeze", self._normed(state), self._whole(1)))
        self._op("Concat", *states, axis=1, out="states")
        self._op("Concat", *attention, axis=0, out="attention")

    def serialised(self) -> bytes:
        inputs = ["tokens", "cos", "sin", "mask", "groups", *self.memories]
        outputs = ["states", "attention", *(f"all_{name}" for name in self.memories)]
        taken, given = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
            for names in (inputs, outputs)
        )
        graph = helper.make_graph(self._nodes, "probe", taken, given, initializer=self._constants)
        sets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString())

    def _attend(self, state: str, layer: int) -> tuple[str, str]:
        shape, name = self._shape, f"model.layers.{layer}."
        size = shape.head_width
        query, key, value, out = (self._read(f"{name}self_attn.{x}_proj.weight") for x in "qkvo")
        joined = np.vstack([query / np.float32(np.sqrt(size)), key, _turned_columns(value)])
        mixed = self._linear(state, turned(joined * self._read(name + "input_layernorm.weight")))
        heads = self._op("Transpose", self._reshaped(mixed, 0, -1, size), perm=[1, 0, 2])
        queries, keys, values = self._split(heads, 0, shape.heads, shape.key_heads, shape.key_heads)
        keys, values = (
            self._op("Concat", f"{part}{layer}", new, axis=1, out=f"all_{part}{layer}")
            for part, new in (("keys", keys), ("values", values))
        )
        queries = self._reshaped(
            self._placed(queries, *self._new_angles), shape.key_heads, -1, size
        )
        keys = self._op("Transpose", self._placed(keys, "cos", "sin"), perm=[0, 2, 1])
        shared = self._op("MatMul", queries, keys)
        by_head = self._op("Add", self._reshaped(shared, shape.heads, -1, 0), "mask")
        shares = self._op("Softmax", by_head)
        taken = self._op("MatMul", self._reshaped(shares, shape.key_heads, -1, 0), values)
        taken = self._op("Transpose", self._reshaped(taken, shape.heads, -1, size), perm=[1, 0, 2])
        change = self._linear(self._reshaped(taken, 0, -1), _turned_columns(turned(out)))
        return change, self._op("MatMul", shares, "groups")

    def _feed_forward(self, state: str, layer: int) -> str:
        name = f"model.layers.{layer}."
        gate, up, down = (self._read(f"{name}mlp.{x}_proj.weight") for x in ("gate", "up", "down"))
        scale = self._read(name + "post_attention_layernorm.weight")
        both = self._linear(state, turned(np.vstack([gate, up]) * scale))
        gates, inner = self._split(both, 1, len(gate), len(up))
        inner = self._op("Mul", self._op("QuickGelu", gates, alpha=1.0, domain=_RUNTIME), inner)
        blocks = self._reshaped(inner, 0, -1, _INNER_BLOCK)
        blocks = self._op("MatMul", blocks, self._constant(_hadamard(_INNER_BLOCK)))
        weights = _turned_columns(turned(down, _INNER_BLOCK))
        return self._linear(self._reshaped(blocks, 0, -1), weights)

    def _linear(self, rows: str, weights: Floats) -> str:
        if self._precision == "float32":
            return self._op("MatMul", rows, self._weight(weights.T))
        steps = np.maximum(np.abs(weights).max(axis=1), np.float32(1e-12)) / _LARGEST_WEIGHT
        rounded = self._weight(np.rint(weights / steps[:, None]).astype(np.int8).T)
        largest = self._op("ReduceMax", self._op("Abs", rows), self._whole(1))
        largest = self._op("Max", largest, self._constant(np.float32(1e-12)))
        step, zero = self._constant(np.float32(1 / 127)), self._constant(np.uint8(128))
        scaled = self._op("Mul", rows, self._op("Reciprocal", largest))
        factors = (self._op("QuantizeLinear", scaled, step, zero), rounded)
        scales = (step, self._constant(steps), zero)
        product = self._op("MatMulIntegerToFloat", *factors, *scales, domain=_RUNTIME)
        return self._op("Mul", product, largest)

    def _placed(self, heads: str, cos: str, sin: str) -> str:
        """Rotary positions. The first half of `sin` comes negated."""
        half = self._shape.head_width // 2
        swapped = self._op("Concat", *reversed(self._split(heads, 2, half, half)), axis=2)
        return self._op("Add", self._op("Mul", heads, cos), self._op("Mul", swapped, sin))

    def _normed(self, state: str) -> str:
        squares = self._op("ReduceMean", self._op("Mul", state, state), self._whole(1))
        squares = self._op("Add", squares, self._constant(np.float32(self._shape.epsilon)))
        return self._op("Mul", state, self._op("Reciprocal", self._op("Sqrt", squares)))

    def _reshaped(self, value: str, *sizes: int) -> str:
        return self._op("Reshape", value, self._whole(*sizes))

    def _split(self, value: str, axis: int, *sizes: int) -> list[str]:
        parts = [f"{value}.{number}" for number in range(len(sizes))]
        self._nodes.append(
            helper.make_node("Split", [value, self._whole(*sizes)], parts, axis=axis)
        )
        return parts

    def _op(self, kind: str, *inputs: str, out: str | None = None, **attributes: Any) -> str:
        out = out or f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [out], **attributes))
        return out

    def _whole(self, *numbers: int) -> str:
        return self._constant(np.array(numbers, np.int64))

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _weight(self, array: NDArray[Any]) -> str:
        name = f"weight{len(self.weights)}"
        self.weights[name] = np.ascontiguousarray(array)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        empty = TensorProto(name=name, dims=array.shape, data_type=kind)
        empty.data_location = TensorProto.EXTERNAL
        empty.external_data.add(key="location", value="given apart")
        self._constants.append(empty)
        return name
