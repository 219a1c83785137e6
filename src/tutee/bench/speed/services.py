"""The stack's services and actions, called as a ROS program would."""

from __future__ import annotations

from typing import Any

from tutee_ros import action, srv

from tutee.bench.speed.workload import Workload
from tutee.concepts.builtin import BUILTIN
from tutee.geometry.bodies import State
from tutee.ros.calls import ActionCaller, Caller, checked
from tutee.ros.convert import body_from
from tutee.ros.runtime import NodeRuntime


class Services:
    def __init__(self, runtime: NodeRuntime, work: Workload) -> None:
        self._runtime, self.work = runtime, work
        self._services: dict[str, Caller] = {}
        self._actions: dict[str, ActionCaller] = {}

    def call(self, service: str, kind: str, /, **fields: Any) -> Any:
        if service not in self._services:
            name = f"teacher/{service}"
            self._services[service] = Caller(self._runtime, getattr(srv, kind), name)
        return self._services[service](**fields)

    def act(self, name: str, kind: str, /, **fields: Any) -> Any:
        if name not in self._actions:
            self._actions[name] = ActionCaller(self._runtime, getattr(action, kind), name)
        return checked(self._actions[name].run(getattr(action, kind).Goal(**fields)).result)

    def teach_near(self, name: str) -> Any:
        near = BUILTIN["near"]
        roles = {"moving": list(near.moving or ()), "anchor": list(near.anchor or ())}
        query = self.call("teach_concept", "TeachConcept", name=name, brief=True, **roles).query
        for _ in range(self.work.labels):
            label = near.teacher(State(body_from(query.moving), body_from(query.anchor)))
            query = self.call("answer", "Answer", answer=str(label)).query
        return self.call("finish_concept", "FinishConcept")
