"""The trained encoder, run with onnxruntime."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tutee.errors import BadInput
from tutee.geometry.arrays import Floats
from tutee.perception.shape.inputs import EncoderInput

_SHIPPED = Path(__file__).with_name("encoder.onnx")


class Encoder:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._weights = path.read_bytes()
        except OSError as error:
            raise self._refusal() from error
        self.id = hashlib.sha256(self._weights).hexdigest()[:16]

    def __call__(self, inputs: Sequence[EncoderInput]) -> list[dict[str, Floats]]:
        """For each input, the fields of `network.Outputs`."""
        feed = {
            "points": np.stack([given.points for given in inputs]),
            "context": np.stack([given.context for given in inputs]),
        }
        names = [output.name for output in self._session.get_outputs()]
        rows = zip(*self._session.run(None, feed), strict=True)
        return [dict(zip(names, row, strict=True)) for row in rows]

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A cloud takes under a millisecond: more threads would only spin.
        options.intra_op_num_threads = 1
        try:
            return onnxruntime.InferenceSession(self._weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower base
            raise self._refusal() from error

    def _refusal(self) -> BadInput:
        return BadInput(
            "bad_encoder",
            f"{self._path} is not a readable encoder. Set TUTEE_ENCODER to the encoder.onnx that "
            "`tutee encoder train` wrote, or unset it.",
        )


def current_encoder() -> Encoder:
    """The one that `TUTEE_ENCODER` names, or the shipped one."""
    return _load(Path(os.environ.get("TUTEE_ENCODER") or _SHIPPED))


_load = cache(Encoder)
