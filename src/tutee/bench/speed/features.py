"""Each feature, as it is called from Python, from a shell and over ROS. They run in this order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell, open_sim
from tutee.bench.speed.workload import ANCHOR, MOVING, OTHER, SPOT, WATCHED, Workload
from tutee.formats.clouds import read_cloud
from tutee.formats.photos import read_photo
from tutee.geometry.cloud import Cloud

if TYPE_CHECKING:
    from tutee.bench.speed.services import Services

_PAIR: dict[str, Any] = {"moving": MOVING, "relation": "near", "anchor": ANCHOR}
_HINTS = {MOVING: OTHER, ANCHOR: ANCHOR}
_TYPED_HINTS = [f"{source}={target}" for source, target in _HINTS.items()]
_STEP = f"place {MOVING} near {ANCHOR}"
_SENTENCE = f"swap {MOVING} and {ANCHOR}"
_FACT = "every thing 2 upright"


@dataclass(frozen=True)
class Embedded:
    agent: Agent
    cell: Cell
    work: Workload

    def cloud(self) -> Cloud:
        return self.agent.find_object(self.cell.look(), MOVING).cloud


@dataclass(frozen=True)
class Feature:
    name: str
    python: Callable[[Embedded], object] | None
    command: str  # as typed after `tutee`, in the workload's folder
    ros: Callable[[Services], object] | None = None  # no service takes a file
    slow: bool = False  # seconds of work or of motion: timed once, and left out of a quick run


def _afresh(it: Embedded) -> Cell:
    return open_sim(it.work.file("scene.yaml"))


def _plan_task(it: Embedded) -> object:
    return it.agent.plan_task("stack", it.work.file("problem.pddl"))


def _learn_task(it: Embedded) -> object:
    files = map(it.work.file, ("domain.pddl", "experience.pddl", "experience.plan"))
    return it.agent.learn_task("stack", *files)


FEATURES = (
    Feature("help", None, "--help"),
    Feature(
        "list",
        lambda it: it.agent.list_objects(),
        "object list",
        lambda ros: ros.call("list", "List"),
    ),
    Feature(
        "look",
        lambda it: it.agent.look(it.cell),
        "look --sim scene.yaml",
        lambda ros: ros.call("look", "Look"),
    ),
    Feature(
        "ask about a cloud file",
        lambda it: it.agent.ask_object(read_cloud(it.work.file("view.npy"))),
        "object ask view.npy",
    ),
    Feature(
        "ask about an object",
        lambda it: it.agent.ask_object(it.cloud()),
        f"object ask {MOVING} --sim scene.yaml",
        lambda ros: ros.call("ask", "Ask", object=MOVING),
    ),
    Feature(
        "teach an object",
        lambda it: it.agent.teach_object("can", it.cloud()),
        f"object teach {MOVING} can --sim scene.yaml",
        lambda ros: ros.call("teach", "Teach", object=MOVING, category="can"),
    ),
    Feature("undo", lambda it: it.agent.undo(), "undo", lambda ros: ros.call("undo", "Command")),
    Feature("redo", lambda it: it.agent.redo(), "redo", lambda ros: ros.call("redo", "Command")),
    Feature(
        "teach a region",
        lambda it: it.agent.teach_region("mat", 0.5, 0.0, 0.2, 0.2),
        "region teach mat 0.5,0,0.2,0.2",
        lambda ros: ros.call(
            "teach_region", "TeachRegion", name="mat", x=0.5, width=0.2, height=0.2
        ),
    ),
    Feature(
        "ask about a concept",
        lambda it: it.agent.ask_concept(it.cell.look(), **_PAIR),
        f"concept ask {MOVING} near {ANCHOR} --sim scene.yaml",
        lambda ros: ros.call("ask_concept", "AskConcept", **_PAIR),
    ),
    Feature(
        "plan a grasp",
        lambda it: it.agent.try_grasp(it.cell, MOVING, plan_only=True),
        f"grasp try {MOVING} --plan-only --sim scene.yaml",
        lambda ros: ros.act("execution/lift", "Place", moving=MOVING, plan_only=True),
    ),
    Feature(
        "plan a placement",
        lambda it: it.agent.place(it.cell, **_PAIR, plan_only=True),
        f"place {MOVING} near {ANCHOR} --plan-only --sim scene.yaml",
        lambda ros: ros.act("execution/place", "Place", **_PAIR, plan_only=True),
    ),
    Feature(
        "plan a sentence",
        lambda it: it.agent.do(it.cell, _SENTENCE, plan_only=True),
        f"do '{_SENTENCE}' --plan-only --sim scene.yaml",
        lambda ros: ros.act("teacher/do", "Do", sentence=_SENTENCE, plan_only=True),
    ),
    Feature(
        "watch a task",
        lambda it: it.agent.watch_task(_afresh(it), "shown", [it.work.file("after.yaml")]),
        "task watch shown --sim scene.yaml --then after.yaml",
        slow=True,
    ),
    Feature(
        "correct its goal",
        lambda it: it.agent.add_fact(WATCHED, _FACT),
        f"task goal {WATCHED} add '{_FACT}'",
        lambda ros: ros.call("correct_goal", "CorrectGoal", name=WATCHED, add=_FACT),
        slow=True,
    ),
    Feature(
        "teach a grasp",
        lambda it: it.agent.teach_grasp(it.cell.look(), MOVING, it.work.grasp, "top"),
        f"grasp teach {MOVING} --pose {{grasp}} --affordance top --sim scene.yaml",
        lambda ros: ros.call(
            "teach_grasp", "TeachGrasp", object=MOVING, pose=ros.work.grasp, affordance="top"
        ),
    ),
    Feature(
        "teach a concept",
        lambda it: it.agent.teach_concept("close", "builtin:near", it.work.labels),
        "concept teach close --teacher builtin:near --queries {labels}",
        lambda ros: ros.teach_near("close"),
        slow=True,
    ),
    Feature(
        "correct a concept",
        lambda it: it.agent.correct_concept(it.cell.look(), MOVING, "close", ANCHOR, False),
        f"concept correct {MOVING} close {ANCHOR} no --sim scene.yaml",
        lambda ros: ros.call("correct_concept", "CorrectConcept", **{**_PAIR, "relation": "close"}),
        slow=True,
    ),
    Feature(
        "teach a task of one step",
        lambda it: it.agent.teach_task(it.cell, "tidy", [_STEP]),
        f"task teach tidy --step '{_STEP}' --sim scene.yaml",
        lambda ros: ros.call("teach_task", "TeachTask", name="tidy", steps=[_STEP]),
        slow=True,
    ),
    Feature(
        "plan a task, with hints",
        lambda it: it.agent.do_task(it.cell, "tidy", hints=_HINTS, plan_only=True),
        f"task do tidy --hint {' --hint '.join(_TYPED_HINTS)} "
        "--plan-only --no-ask --sim scene.yaml",
        lambda ros: ros.act(
            "teacher/do_task", "DoTask", name="tidy", hints=_TYPED_HINTS, plan_only=True
        ),
        slow=True,
    ),
    Feature(
        "pick and place",
        lambda it: it.agent.place(it.cell, OTHER, "at", SPOT),
        f"place {OTHER} at {SPOT} --sim scene.yaml",
        lambda ros: ros.act("execution/place", "Place", moving=OTHER, relation="at", anchor=SPOT),
        slow=True,
    ),
    Feature(
        "learn from PDDL",
        _learn_task,
        "task learn stack --domain domain.pddl --problem experience.pddl --plan experience.plan",
    ),
    Feature("plan in PDDL", _plan_task, "task plan stack --problem problem.pddl"),
    Feature(
        "export",
        lambda it: it.agent.export_memory(it.work.file("all.tutee")),
        "memory export all.tutee",
    ),
    Feature(
        "import",
        lambda it: it.agent.import_memory(it.work.file("all.tutee"), "replace"),
        "memory import all.tutee --on-clash replace",
    ),
    Feature(
        "teach from a photo",
        lambda it: it.agent.teach_object("tin", read_photo(it.work.file("photo.jpg"))),
        "object teach photo.jpg tin",
        lambda ros: ros.call("teach", "Teach", photo=ros.work.file("photo.jpg"), category="tin"),
        slow=True,
    ),
)
