"""Training the encoder. Everything is kept in one folder, so a stopped run resumes."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import safetensors.numpy
import safetensors.torch
import torch
from torch import Tensor

from tutee.errors import BadInput
from tutee.geometry.poses import rotation_from_vector
from tutee.perception.muon import Muon
from tutee.perception.shape.examples import make_examples
from tutee.perception.shape.inputs import CONTEXT_FEATURES, POINT_FEATURES, POINTS
from tutee.perception.shape.network import Outputs, ShapeNetwork, Targets
from tutee.shapes.library import Library

_SEED = 0
_SHARD = 5000
_BATCH = 192
_STEPS_A_CHECKPOINT = 500
_LEARNING_RATE = 3e-3  # at its peak, between the warm-up and the decay


def train_encoder(
    folder: Path, library: Library, views: int, steps: int, progress: Callable[[str], None]
) -> Path:
    """Trains on a GPU if there is one. Returns the ONNX file, which each checkpoint rewrites."""
    _claim(folder, library)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    examples = _examples(folder, library, views, progress)
    torch.manual_seed(_SEED)
    network = ShapeNetwork(len(library.categories)).to(device)
    checkpoint, exported = folder / "checkpoint.safetensors", folder / "encoder.onnx"
    meshes = " --meshes MESHES" if any(library.files.values()) else ""
    command = f"tutee encoder train FOLDER{meshes} --views {views} --steps {steps}"
    first = 0
    if checkpoint.exists():
        saved = safetensors.torch.load_file(checkpoint)
        first = int(saved.pop("step"))
        network.load_state_dict(saved)
    muons, adam = _optimizers(network)
    # Compiling takes about a minute, which only a long run earns back.
    loss_of = torch.compile(network.loss) if steps - first > 1000 else network.loss
    in_bfloat16 = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()

    recent = []
    for step in range(first, steps):
        # Momentum is not saved, so a resumed run warms up again.
        rate = _LEARNING_RATE * min((step - first + 1) / 100, 1.0, (steps - step) / (0.7 * steps))
        points, context, truth = _batch(examples, np.random.default_rng(step), device)
        with torch.autocast(device.type, torch.bfloat16, enabled=in_bfloat16):
            losses = loss_of(points, context, truth)
        torch.autograd.backward(losses.sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, error_if_nonfinite=True)
        for muon in muons:
            muon.step(rate)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        adam.zero_grad()
        recent.append(losses.detach().cpu().numpy())
        if (step + 1) % _STEPS_A_CHECKPOINT == 0 or step + 1 == steps:
            state = {**network.state_dict(), "step": torch.tensor(step + 1)}
            _write(checkpoint, safetensors.torch.save(state))
            _export(network, exported, device, {"command": command, "seed": str(_SEED)})
            progress(f"Step {step + 1} of {steps}: losses {np.mean(recent, axis=0).round(3)}")
            recent.clear()
    return exported


def _claim(folder: Path, library: Library) -> None:
    """Refuse to resume from views of other objects."""
    folder.mkdir(parents=True, exist_ok=True)
    names = [
        *library.categories,
        *(path.name for paths in library.files.values() for path in paths),
    ]
    listing, objects = folder / "objects.txt", "\n".join(names).encode()
    if listing.exists() and listing.read_bytes() != objects:
        raise BadInput(
            "other_training", f"{folder} holds a run on other meshes. Name a new folder."
        )
    _write(listing, objects)


def _examples(
    folder: Path, library: Library, views: int, progress: Callable[[str], None]
) -> dict[str, Tensor]:
    shards = []
    for start in range(0, views, _SHARD):
        count = min(_SHARD, views - start)
        path = folder / f"views-{start}-{count}.safetensors"
        if not path.exists():
            _write(path, safetensors.numpy.save(make_examples(library, count, seed=start)))
            progress(f"Rendered {start + count} of {views} views")
        shards.append(safetensors.torch.load_file(path))
    return {name: torch.cat([shard[name] for shard in shards]) for name in shards[0]}


def _optimizers(network: ShapeNetwork) -> tuple[list[Muon], torch.optim.Optimizer]:
    """Muon for the hidden matrices, which needs fewer steps than Adam; Adam for the rest."""
    hidden: dict[torch.Size, list[Tensor]] = {}
    others: list[Tensor] = []
    for name, weights in network.named_parameters():
        is_hidden = weights.ndim == 2 and "_stem" not in name and "_head" not in name
        (hidden.setdefault(weights.shape, []) if is_hidden else others).append(weights)
    muons = [Muon(alike, decay=0.05) for alike in hidden.values()]
    return muons, torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0)


def _batch(
    examples: dict[str, Tensor], rng: np.random.Generator, device: torch.device
) -> tuple[Tensor, Tensor, Targets]:
    """Random examples, each with its principal frame nudged and sometimes flipped."""
    rows = torch.from_numpy(rng.integers(len(examples["points"]), size=_BATCH))
    batch = {name: values[rows].to(device) for name, values in examples.items()}
    flips = np.where(rng.random((_BATCH, 1, 3)) < (0.12, 0.3, 0.0), -1, 1)
    nudges = rotation_from_vector(rng.normal(0, 0.06, (_BATCH, 3))) * flips
    turn = torch.from_numpy(nudges).float().to(device)
    points, context = batch["points"].float(), batch["context"]
    points[..., :9] = (points[..., :9].reshape(_BATCH, -1, 3) @ turn).reshape(_BATCH, POINTS, 9)
    context[:, :6] = (context[:, :6].reshape(_BATCH, 2, 3) @ turn).reshape(_BATCH, 6)
    centre = (batch["centre"][:, None] @ turn)[:, 0]
    return points, context, Targets(centre, batch["axes"] @ turn, batch["size"], batch["category"])


def _export(
    network: ShapeNetwork, path: Path, device: torch.device, origin: dict[str, str]
) -> None:
    points = torch.zeros(2, POINTS, POINT_FEATURES, device=device)
    context = torch.zeros(2, CONTEXT_FEATURES, device=device)
    inputs, partial = ["points", "context"], path.with_suffix(".partial")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the newer exporter writes source paths into the file
        torch.onnx.export(
            network,
            (points, context),
            partial,
            dynamo=False,
            opset_version=17,
            input_names=inputs,
            output_names=list(Outputs._fields),
            dynamic_axes={name: {0: "batch"} for name in (*inputs, *Outputs._fields)},
        )
    model = onnx.load(partial)
    onnx.helper.set_model_props(model, origin)
    _write(path, model.SerializeToString())


def _write(path: Path, content: bytes) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)
