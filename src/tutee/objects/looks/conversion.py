"""DINOv2-small (Oquab et al., 2023) as an ONNX graph with 8-bit products.

Importing torch would take as long as a hundred pictures do. The weights are named as in
`transformers.Dinov2Model`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tutee.geometry.arrays import Floats

_PATCH, _WIDTH, _LAYERS, _HEADS = 14, 384, 12, 6
# ImageNet's colour statistics, by which the model's input is scaled.
_MEAN, _SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_LEVELS = 63  # of a weight, each way; with more, sums overflow on processors without VNNI
_FUSED = ("BiasGelu", "DynamicQuantizeMatMul", "MultiHeadAttention")  # onnxruntime's own


def convert(weights: Mapping[str, Floats], grid: int) -> bytes:
    """From `pixels`, a square RGB picture of `grid` patches a side, to `tokens`: the whole
    picture's and each patch's. `attention` is where each of the last layer's heads looks."""
    graph = _Graph(weights)
    tokens = graph.embedded("pixels", grid)
    for layer in range(_LAYERS):
        tokens, query, key = graph.layer(f"encoder.layer.{layer}", tokens)
    graph.add("Squeeze", graph.norm("layernorm", tokens), [0], name="tokens")
    first = graph.add("Reshape", graph.add("Gather", query, [0], axis=1), [1, _HEADS, -1])
    products = graph.add("Mul", graph.add("Reshape", key, [-1, _HEADS, _WIDTH // _HEADS]), first)
    scores = graph.add("ReduceSum", products, [2], keepdims=0)
    scaled = graph.add("Mul", scores, (_WIDTH / _HEADS) ** -0.5)
    graph.add("Softmax", scaled, axis=0, name="attention")

    describe, side = helper.make_tensor_value_info, grid * _PATCH
    inputs = [describe("pixels", TensorProto.UINT8, [side, side, 3])]
    outputs = [describe(name, TensorProto.FLOAT, None) for name in ("tokens", "attention")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dinov2", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """An input is an earlier result's name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = name or f"result{len(self.nodes)}"
        domain = "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [result], domain=domain, **attributes))
        return result

    def embedded(self, pixels: str, grid: int) -> str:
        weight, bias = self._affine("embeddings.patch_embeddings.projection")
        places = self._weights["embeddings.position_embeddings"][0]
        side = round(len(places) ** 0.5)
        scaling = _bicubic(grid, side)
        scaled = scaling @ (scaling @ places[1:].reshape(side, -1)).reshape(grid, side, _WIDTH)

        colors = self.add("Sub", self.add("Cast", pixels, to=TensorProto.FLOAT), 255 * _MEAN)
        colors = self.add("Div", colors, 255 * _SPREAD)
        patches = self.add("Reshape", colors, [grid, _PATCH, grid, _PATCH, 3])
        patches = self.add("Transpose", patches, perm=[0, 2, 4, 1, 3])
        patches = self.add("Reshape", patches, [1, grid**2, -1])
        tokens = self.add("MatMul", patches, weight.reshape(_WIDTH, -1).T)
        tokens = self.add("Add", tokens, scaled.reshape(-1, _WIDTH) + bias)
        return self.add("Concat", self._weights["embeddings.cls_token"] + places[0], tokens, axis=1)

    def layer(self, name: str, tokens: str) -> tuple[str, str, str]:
        """Its result, queries and keys."""
        normal = self.norm(f"{name}.norm1", tokens)
        query, key, value = (
            self._linear(normal, *self._affine(f"{name}.attention.attention.{part}"))
            for part in ("query", "key", "value")
        )
        mixed = self.add("MultiHeadAttention", query, key, value, num_heads=_HEADS)
        tokens = self._onto(tokens, mixed, f"{name}.attention.output.dense", f"{name}.layer_scale1")
        weight, bias = self._affine(f"{name}.mlp.fc1")
        hidden = self._linear(self.norm(f"{name}.norm2", tokens), weight, 0 * bias)
        hidden = self.add("BiasGelu", hidden, bias)
        return self._onto(tokens, hidden, f"{name}.mlp.fc2", f"{name}.layer_scale2"), query, key

    def norm(self, name: str, tokens: str) -> str:
        return self.add("LayerNormalization", tokens, *self._affine(name), epsilon=1e-6)

    def _onto(self, tokens: str, inputs: str, linear: str, scale: str) -> str:
        (weight, bias), gain = self._affine(linear), self._weights[f"{scale}.lambda1"]
        return self.add("Add", tokens, self._linear(inputs, weight * gain[:, None], bias * gain))

    def _linear(self, inputs: str, weight: Floats, bias: Floats) -> str:
        steps = np.abs(weight).max(axis=1) / _LEVELS + 1e-12
        levels = np.round(weight.T / steps).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", inputs, levels, steps, "", bias)

    def _affine(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"constant{len(self.constants)}"
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, name))
        return name


def _bicubic(count: int, side: int) -> Floats:
    """Count x side weights, as torch interpolates."""
    gap = np.abs((np.arange(count)[:, None] + 0.5) * side / count - 0.5 - np.arange(side))
    near, far = (1.25 * gap - 2.25) * gap**2 + 1, -0.75 * (gap - 1) * (gap - 2) ** 2
    weights: Floats = np.select([gap < 1, gap < 2], [near, far])
    return weights
