"""The main job, from an empty memory to a rearranged table."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.concepts.records import KIND
from tutee.geometry.arrays import Floats
from tutee.goals.facts import Fact

MUG, CAN = (0.52, 0.22), (0.46, -0.18)
SENTENCE = "Swap the blue one and the yellow one, then put the orange one near the blue one."
_TABLE = [
    {"name": "mug", "category": "mug", "at": MUG, "yaw_deg": 60, "color": (0.9, 0.45, 0.15)},
    {"name": "can", "category": "can", "at": CAN, "color": (0.2, 0.45, 0.85)},
    {
        "name": "banana",
        "category": "banana",
        "at": (0.66, 0.02),
        "yaw_deg": 80,
        "color": (0.95, 0.85, 0.25),
    },
]


@dataclass(frozen=True, eq=False)
class Demo:
    words: str
    score: float  # of `near`, as the robot saw it afterwards
    understood: str
    steps: list[str]
    kept: bool  # False if the memory already had a `near`, which stays as it was
    scene: Path
    animation: Path
    true_poses: dict[str, Floats]


def run_demo(agent: Agent, folder: Path = Path("tutee-output/demo")) -> Demo:
    """Teach `near`, and use it in a job in simulation. Files go to a folder that is new."""
    if "near" not in agent.memory.counts(KIND):
        return _run(agent, _new_folder(folder), kept=True)
    with tempfile.TemporaryDirectory() as scratch:
        return _run(Agent(scratch, progress=agent.progress), _new_folder(folder), kept=False)


def point(at: tuple[float, float]) -> str:
    return "@{},{}".format(*at)


def _run(agent: Agent, folder: Path, *, kept: bool) -> Demo:
    from tutee.formats.scene_file import SceneFile, write_scene_file
    from tutee.sim.recorder import Recorder

    say = agent.progress
    say("[1/4] A simulated teacher answers yes or no about 'near'.")
    concept = agent.teach_concept("near", "builtin:near")

    say("[2/4] A depth camera looks at a simulated table with a Panda.")
    scene, animation = folder / "scene.yaml", folder / "demo.gif"
    write_scene_file(scene, SceneFile.model_validate({"objects": _TABLE}))
    cell = open_sim(scene)
    assert cell.simulation is not None
    recorder = Recorder(cell.simulation.world)

    def caption(_: object) -> None:
        recorder.caption = job.planned[0].words

    say(f"[3/4] The arm is told: {SENTENCE}")
    job = agent.begin_job(cell, SENTENCE)
    outcome = agent.carry_out_job(cell, job, on_plan=caption)
    world = job.world
    mug, can = (agent.find_object(world, f"the {color} one").id for color in ("orange", "blue"))
    score = agent.jobs.score(world, Fact("near", mug, (can,)))

    say("[4/4] Drawing the animation.")
    recorder.caption = f"seen afterwards: near (score {score:.2f})"
    recorder.save(animation)
    steps, poses = [step.words for step in outcome.steps], cell.simulation.world.true_poses()
    return Demo(concept.words, score, outcome.understood, steps, kept, scene, animation, poses)


def _new_folder(wanted: Path) -> Path:
    numbered = (wanted.with_name(f"{wanted.name}-{n}") if n > 1 else wanted for n in count(1))
    folder = next(path for path in numbered if not path.exists())
    folder.mkdir(parents=True)
    return folder
