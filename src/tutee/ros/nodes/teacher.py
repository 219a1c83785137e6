"""Everything that a person can teach, as services."""

from tutee.ros.runtime import NodeRuntime
from tutee.ros.teaching.concepts import ConceptServices
from tutee.ros.teaching.context import TeacherContext
from tutee.ros.teaching.jobs import JobAction
from tutee.ros.teaching.memory import serve_memory
from tutee.ros.teaching.mover import Mover
from tutee.ros.teaching.objects import ObjectServices
from tutee.ros.teaching.tasks import TaskServices
from tutee.ros.teaching.watching import WatchingServices


def start(runtime: NodeRuntime) -> None:
    context = TeacherContext(runtime)
    for offer in (ObjectServices, ConceptServices, serve_memory):
        offer(context)
    mover = Mover(context)
    TaskServices(mover)
    WatchingServices(mover)
    JobAction(mover)
