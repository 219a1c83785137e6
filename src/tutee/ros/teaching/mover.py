"""What the teacher's requests that move the arm share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tutee.agent.agent import Agent
from tutee.errors import CannotDo
from tutee.ros.callers import client_gone, halting_when, sender_gone
from tutee.ros.proposals import mismatch
from tutee.ros.runtime import Job
from tutee.ros.teaching.context import TeacherContext


class Mover:
    """It has an agent of its own, so the other services answer while the arm works."""

    def __init__(self, context: TeacherContext) -> None:
        self.runtime, self.cell = context.runtime, context.cell
        self.agent = Agent(context.agent.memory.folder)
        self._asked: tuple[str, object] = ("", None)  # the latest plan_id, and what it is for
        self.runtime.on_close.append(self.cell.rig.stop)

    @contextmanager
    def request(self, source: Job | str, words: object = None, plan_id: str = "") -> Iterator[None]:
        """`source` is an action's goal or a service's name. `words` say what is asked for."""
        runtime, rig = self.runtime, self.cell.rig
        with rig.request(), ExitStack() as heeding:
            if plan_id and plan_id == self._asked[0] and words != self._asked[1]:
                raise mismatch(plan_id)
            if isinstance(source, Job):
                progress, gone = source.progress, sender_gone(runtime, source)
                heeding.enter_context(source.heeded(rig.stop))
            else:
                progress, gone = runtime.say, client_gone(runtime, source)
            heeding.enter_context(halting_when(runtime, gone, rig.stop))
            self.agent.progress = self.cell.executor.progress = progress
            rig.approved = plan_id
            try:
                yield
            except CannotDo as failure:
                if failure.reason == "needs_confirmation":
                    self._asked = failure.details["plan_id"], words
                raise
