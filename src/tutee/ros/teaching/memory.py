"""Listing, forgetting and undoing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tutee_ros import srv

from tutee.errors import BadInput, Unknown
from tutee.names import canonical_name
from tutee.ros.runtime import Fields
from tutee.ros.teaching.context import TeacherContext


def serve_memory(context: TeacherContext) -> None:
    agent = context.agent
    kinds: dict[str, tuple[str, Callable[[str], None]]] = {
        "category": ("categories", agent.forget_object),
        "concept": ("concepts", agent.forget_concept),
        "affordance": ("affordances", agent.forget_affordance),
        "grasp": ("grasps", agent.forget_grasp),
        "region": ("regions", agent.forget_region),
        "task": ("tasks", agent.forget_task),
    }

    def listing(_: Any) -> Fields:
        names = {plural: list(agent.memory.counts(kind)) for kind, (plural, _) in kinds.items()}
        grasps = [f"{grasp.id}: {grasp.affordance}" for grasp in agent.list_grasps()]
        return {**names, "concepts": agent.concept_names(), "grasps": grasps}

    def kind_of(name: str) -> str:
        names = {kind: agent.memory.counts(kind) for kind in kinds}
        having = [kind for kind in kinds if name in names[kind]]
        if not having:
            raise Unknown("name", name, set().union(*names.values()))
        if len(having) > 1:
            raise BadInput("ambiguous_name", f"Give the kind of {name!r}: {' or '.join(having)}.")
        return having[0]

    def forget(request: Any) -> Fields:
        kind = request.kind.strip().casefold() or kind_of(canonical_name(request.name))
        kind = "category" if kind == "object" else kind
        if kind not in kinds:
            raise Unknown("kind", request.kind, kinds)
        kinds[kind][1](request.name)
        return {"message": f"Forgot the {kind} {request.name}. Undo brings it back."}

    context.serve(srv.List, "list", listing)
    context.serve(srv.Forget, "forget", forget)
    context.serve(srv.Command, "undo", lambda _: {"message": f"Undone: {agent.undo()}."})
    context.serve(srv.Command, "redo", lambda _: {"message": f"Redone: {agent.redo()}."})
