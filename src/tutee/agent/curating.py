"""Renaming and forgetting a taught thing of any kind."""

from tutee.agent.base import Context, Part
from tutee.agent.concepts import Concepts
from tutee.agent.grasps import Grasps
from tutee.agent.objects import Objects
from tutee.agent.regions import Regions
from tutee.agent.tasks import Tasks
from tutee.concepts.records import find_lesson, unfinished_names
from tutee.errors import BadInput, Unknown
from tutee.grasping.records import AFFORDANCE, GRASP
from tutee.names import canonical_name

# Besides its own, the kinds whose names a thing may not take: a reference could mean either.
_RIVALS = {
    "concept": (),
    "category": ("region",),
    "region": ("category",),
    AFFORDANCE: (GRASP,),
    "task": (),
}


class Curating(Part):
    def __init__(
        self,
        context: Context,
        objects: Objects,
        regions: Regions,
        concepts: Concepts,
        grasps: Grasps,
        tasks: Tasks,
    ) -> None:
        super().__init__(context)
        self._objects = objects
        self._regions = regions
        self._concepts = concepts
        self._grasps = grasps
        self._tasks = tasks

    def rename(self, kind: str, old: str, new: str) -> None:
        """Refused while a task uses the name, since that task would no longer run."""
        from tutee.concepts.relation import concept_name

        _check_kind(kind)
        old, new = canonical_name(old), (concept_name if kind == "concept" else canonical_name)(new)
        if old == new:
            return
        with self.memory.change(f"renaming the {kind} {old} to {new}") as change:
            if tasks := self.tasks_using(kind, old):
                message = f"The task {tasks[0]!r} uses {old!r}. Forget that first."
                raise BadInput("name_in_use", message)
            for rival in _RIVALS[kind]:
                if new in self.memory.counts(rival):
                    raise BadInput("name_taken", f"{new!r} is a {rival}. Pick another name.")
            change.rename(kind, old, new)
            if kind == AFFORDANCE and old in self.memory.counts(GRASP):
                change.rename(GRASP, old, new)

    def forget(self, kind: str, name: str) -> None:
        _check_kind(kind)
        verbs = {
            "concept": self._concepts.forget_concept,
            "category": self._objects.forget_object,
            "region": self._regions.forget_region,
            AFFORDANCE: self._grasps.forget_affordance,
            "task": self._tasks.forget_task,
        }
        verbs[kind](name)

    def tasks_using(self, kind: str, name: str) -> list[str]:
        wanted, tasks = [kind, canonical_name(name)], self.memory.records("task", arrays=False)
        return sorted({task.name for task in tasks if wanted in task.data.get("needs", ())})

    def discard_lesson(self, name: str) -> None:
        """Drop an unfinished lesson. A finished concept of its name stays."""
        name = canonical_name(name)
        with self.memory.change(f"discarding the lesson on {name}") as change:
            lesson = find_lesson(self.memory, name, finished=False)
            if lesson is None:
                raise Unknown("lesson", name, unfinished_names(self.memory))
            change.remove(lesson.record_ids)


def _check_kind(kind: str) -> None:
    if kind not in _RIVALS:
        raise Unknown("kind", kind, _RIVALS)
