"""What the memory holds about affordances and taught grasps. Cheap to import."""

from __future__ import annotations

from dataclasses import dataclass

from tutee.errors import Unknown
from tutee.memory.store import Memory
from tutee.names import canonical_name

AFFORDANCE = "affordance"
GRASP = "grasp"  # named after its affordance


@dataclass(frozen=True)
class Affordance:
    name: str
    views: int
    grasps: int


@dataclass(frozen=True)
class TaughtGrasp:
    id: int
    affordance: str
    width: float
    tilt_deg: float  # 0 is from above, 90 from the side


def list_affordances(memory: Memory) -> list[Affordance]:
    views, grasps = memory.counts(AFFORDANCE), memory.counts(GRASP)
    return [
        Affordance(name, views.get(name, 0), grasps.get(name, 0))
        for name in sorted({*views, *grasps})
    ]


def list_grasps(memory: Memory) -> list[TaughtGrasp]:
    return [
        TaughtGrasp(record.id, record.name, record.data["width"], record.data["tilt_deg"])
        for record in memory.records(GRASP, arrays=False)
    ]


def forget_affordance(memory: Memory, name: str) -> None:
    """With the grasps that are filed under it."""
    name = canonical_name(name)
    with memory.change(f"forgetting the affordance {name}") as change:
        known = [affordance.name for affordance in list_affordances(memory)]
        if name not in known:
            raise Unknown(AFFORDANCE, name, known)
        for kind in (AFFORDANCE, GRASP):
            change.remove(record.id for record in memory.records(kind, name, arrays=False))


def forget_grasp(memory: Memory, which: str | int) -> None:
    """One grasp by its number, or all of an affordance's by its name."""
    typed = str(which).strip()
    name = typed if typed.isdecimal() else canonical_name(typed)
    with memory.change(f"forgetting the grasp {name}") as change:
        grasps = list_grasps(memory)
        meant = [grasp.id for grasp in grasps if name in (str(grasp.id), grasp.affordance)]
        if not meant:
            known = {key for grasp in grasps for key in (str(grasp.id), grasp.affordance)}
            raise Unknown(
                GRASP, name, known, "Grasps go by number or affordance: `tutee grasp list`."
            )
        change.remove(meant)
