"""A learner whose lessons live in the memory."""

from tutee.geometry.cloud import Cloud
from tutee.memory.records import Payload
from tutee.memory.store import Memory
from tutee.names import canonical_name
from tutee.objects.default import DefaultLearner
from tutee.objects.learner import Answer
from tutee.objects.view import View


class Catalogue:
    """The categories of one memory kind, such as `category` or `affordance`."""

    def __init__(self, memory: Memory, kind: str) -> None:
        self._memory = memory
        self._kind = kind
        self._learner = DefaultLearner()
        self._revision = -1

    def teach(self, name: str, cloud: Cloud) -> int:
        """Store the view, and return how many the category has."""
        name = canonical_name(name)
        self._learner.describe(View(cloud))
        with self._memory.change(f"a view of the {self._kind} {name}") as change:
            change.add(self._kind, name, "view", Payload({}, cloud.to_arrays()))
        return self._memory.counts(self._kind, "view")[name]

    def correct(self, name: str, cloud: Cloud) -> int:
        return self.teach(name, cloud)

    def ask(self, cloud: Cloud) -> Answer:
        if (revision := self._memory.revision(self._kind)) != self._revision:
            self._learner, self._revision = DefaultLearner(), revision
            for record in self._memory.records(self._kind, part="view"):
                self._learner.teach(record.name, View(Cloud(**record.arrays)))
        return self._learner.ask(View(cloud))
