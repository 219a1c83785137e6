"""SAM 2.1 tiny, prompted at what rises over the classical segmenter's plane."""

import hashlib
import time
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tutee.bench.segmentation.classical import Prism
from tutee.errors import needs_extra
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.camera import Frame

_MODEL, _SIDE = "facebook/sam2.1-hiera-tiny", 1024
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_MOST_PROMPTS = 24
_RAISED, _SMALLEST = 0.008, 0.0005  # metres over the plane; square metres
_SURE = 0.7  # its own estimate of a mask's overlap


def cached_sam(frame: Frame, folder: Path) -> tuple[Ints, float]:
    """The labels, and the CPU seconds that they took when they were made."""
    file = folder / f"{hashlib.sha256(frame.depth.tobytes()).hexdigest()[:16]}.npz"
    if not file.exists():
        _model()
        start = time.process_time()
        labels = _segment(frame)
        folder.mkdir(exist_ok=True)
        np.savez_compressed(file, labels=labels, seconds=time.process_time() - start)
    with np.load(file) as saved:
        return saved["labels"], float(saved["seconds"])


@cache
def _model() -> Any:
    with needs_extra("sam"):
        import torch
        from transformers import Sam2Model

    model: Any = Sam2Model.from_pretrained(_MODEL, dtype=torch.bfloat16)
    return model.eval().requires_grad_(False)


def _segment(frame: Frame) -> Ints:
    """Each prompt is the middle of what is still unexplained; its largest sure mask is taken."""
    import torch

    prism = Prism.of(frame)
    labels = np.zeros(prism.heights.shape, np.int32)
    if frame.color is None:
        return prism.enlarged(labels)
    image = (cv2.resize(frame.color, (_SIDE, _SIDE)) / 255 - _MEAN) / _DEVIATION
    embedded = _model().get_image_embeddings(torch.tensor(image).permute(2, 0, 1)[None].bfloat16())
    read, left = prism.areas > 0, prism.heights > _RAISED
    for _ in range(_MOST_PROMPTS):
        room = cv2.distanceTransform(np.pad(left, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        if room.max() < 3:
            break
        row, column = divmod(int(room.argmax()), room.shape[1])
        masks, scores = _masks_at(embedded, row, column, room.shape)
        fitting = [
            mask
            for mask, sure in zip(masks, scores >= min(_SURE, scores.max()), strict=True)
            if sure
            and prism.fits_an_object(mask & read, _SMALLEST)
            and np.mean(prism.heights[mask & read] > 0) > 0.6
        ]
        taken = max(fitting, key=np.count_nonzero) if fitting else masks[scores.argmax()]
        if fitting and np.mean(labels[taken] == 0) > 0.4:
            labels[taken & (labels == 0)] = labels.max() + 1
        left &= cv2.dilate(taken.view(np.uint8), np.ones((5, 5), np.uint8)) == 0
        cv2.circle(left.view(np.uint8), (column, row), int(room.max()) + 1, (0,), -1)
    return prism.enlarged(labels)


def _masks_at(embedded: Any, row: int, column: int, shape: tuple[int, ...]) -> tuple[Mask, Floats]:
    import torch

    point = torch.tensor([[[[column / shape[1], row / shape[0]]]]]) * _SIDE
    answer = _model()(image_embeddings=embedded, input_points=point, multimask_output=True)
    masks = [cv2.resize(mask, shape[::-1]) > 0 for mask in answer.pred_masks[0, 0].float().numpy()]
    return np.array(masks), answer.iou_scores[0, 0].float().numpy()
