"""Renaming and forgetting a taught thing of any kind, and taking changes back."""

from dataclasses import replace

from tutee.agent.base import Context, Part
from tutee.agent.concepts import Concepts
from tutee.agent.grasps import Grasps
from tutee.agent.objects import Objects
from tutee.agent.regions import Regions
from tutee.agent.tasks import Tasks
from tutee.concepts.answers import Features
from tutee.concepts.records import StoredLesson, find_lesson, unfinished_names
from tutee.errors import BadInput, Unknown
from tutee.grasping.records import AFFORDANCE, GRASP
from tutee.names import canonical_name
from tutee.objects.traits import KIND as CATEGORY
from tutee.objects.traits import drop_own_name, merge_categories

_KINDS = ("concept", CATEGORY, "region", AFFORDANCE, "task")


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
        from tutee.language.chains import concept_name

        _check_kind(kind)
        old, new = canonical_name(old), (concept_name if kind == "concept" else canonical_name)(new)
        with self.memory.change(f"renaming the {kind} {old} to {new}") as change:
            if old == new and old in self.memory.counts(kind):
                return
            change.rename(kind, old, new)
            if kind == AFFORDANCE and new in self.memory.counts(GRASP):
                raise BadInput("name_taken", f"{new!r} has grasps. Pick another name.")
            if kind == AFFORDANCE and old in self.memory.counts(GRASP):
                change.rename(GRASP, old, new)
            if kind == CATEGORY:
                drop_own_name(self.memory, change, new)

    def merge_objects(self, old: str, into: str) -> None:
        """All that was taught of the category `old` then counts for `into`, and `old` is gone."""
        merge_categories(self.memory, old, into)

    def forget(self, kind: str, name: str) -> None:
        """Refused while a task uses it."""
        _check_kind(kind)
        verbs = {
            "concept": self._concepts.forget_concept,
            CATEGORY: self._objects.forget_object,
            "region": self._regions.forget_region,
            AFFORDANCE: self._grasps.forget_affordance,
            "task": self._tasks.forget_task,
        }
        verbs[kind](name)

    def undo(self, change: int | None = None, *, plan_only: bool = False) -> str:
        """Take back the latest change to the memory, or that very one, and say what it was."""
        return self.memory.undo(change, plan_only=plan_only).summary

    def redo(self, *, plan_only: bool = False) -> str:
        """Take back the latest `undo`, and say what is back."""
        return self.memory.redo(plan_only=plan_only).summary

    def discard_lesson(self, name: str) -> None:
        """Drop an unfinished lesson. A finished concept of its name stays."""
        name = canonical_name(name)
        with self.memory.change(f"discarding the lesson on {name}") as change:
            change.remove(self._unfinished(name).record_ids)

    def revise_lesson(self, name: str, features: Features) -> None:
        """Give an unfinished lesson new answers to the feature questions. Its others stay."""
        name = canonical_name(name)
        with self.memory.change(f"new opening answers on {name}") as change:
            lesson = self._unfinished(name)
            features = replace(features, single_object=lesson.settings.features.single_object)
            change.remove(lesson.record_ids)
            replace(lesson, settings=replace(lesson.settings, features=features)).write(change)

    def _unfinished(self, name: str) -> StoredLesson:
        lesson = find_lesson(self.memory, name, finished=False)
        if lesson is None:
            raise Unknown("lesson", name, unfinished_names(self.memory))
        return lesson


def _check_kind(kind: str) -> None:
    if kind not in _KINDS:
        raise Unknown("kind", kind, _KINDS)
