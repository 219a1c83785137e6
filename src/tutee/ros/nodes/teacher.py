"""Everything that a person can teach, as services."""

from tutee.ros.station import Station
from tutee.ros.teaching.concepts import ConceptServices
from tutee.ros.teaching.desk import Desk
from tutee.ros.teaching.memory import serve_memory
from tutee.ros.teaching.objects import ObjectServices
from tutee.ros.teaching.tasks import TaskServices


def start(station: Station) -> None:
    desk = Desk(station)
    for offer in (ObjectServices, ConceptServices, TaskServices, serve_memory):
        offer(desk)
