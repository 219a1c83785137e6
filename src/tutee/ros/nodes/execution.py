"""The one node that moves the arm. It runs pick-and-place, with the other nodes as its stages."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import numpy as np
from std_msgs.msg import Empty
from tutee_ros import action, srv

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import BadInput, CannotDo
from tutee.motion.executor import Placement
from tutee.motion.plans import Plan
from tutee.motion.supervised_arm import EMPTY
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.ros import cell, convert, markers
from tutee.ros.calls import GO_AHEAD, PATIENCE, published_twice, stopped
from tutee.ros.convert_plans import plan_message
from tutee.ros.eyes import RosEyes
from tutee.ros.failures import keeping_the_frame
from tutee.ros.hand import DurableArm, hand_message
from tutee.ros.moveit.choice import open_motion
from tutee.ros.proposals import Proposal, Proposals
from tutee.ros.runtime import ALIVE, Fields, Job, NodeRuntime
from tutee.ros.stages import RosStages


class Execution:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._runtime, parameters = runtime, runtime.parameters
        settings, eyes = cell.settings_from(parameters), RosEyes(runtime)
        self._arm, planner = open_motion(runtime, settings)
        self._rig = DurableArm(self._arm, eyes, settings, planner)
        self._recording = partial(keeping_the_frame, eyes, cell.own_state_file(runtime, "failed"))
        self._rig.keep_in(cell.own_state_file(runtime, cell.HAND_FILE))
        self._cell = Cell(eyes, settings, self._rig, RosStages(runtime, self._rig.stopping))
        self._agent = Agent(cell.open_memory_folder(runtime))
        self._confirm = parameters["confirm"] or parameters["arm.driver"] != "generic"
        self._proposals = Proposals(parameters["plan_lifetime"])
        self._canvas = markers.Canvas(runtime)
        self._stops = runtime.node.create_publisher(Empty, "~/stopped", 1)
        self._cleared, self._clearing = False, threading.Lock()

        runtime.serve_action(action.Place, "~/place", self.place)
        runtime.serve_action(action.Place, "~/lift", self.lift)
        runtime.serve(srv.Home, "~/home", self.home)
        for command in (self.stop, self.recover, self.release):
            runtime.serve(srv.Command, f"~/{command.__name__}", command)
        runtime.serve(srv.GetArm, "~/get_arm", self.get_arm)
        runtime.serve(srv.GetPlan, "~/get_plan", self.get_plan)
        runtime.checks.append(self._arm.problem)
        runtime.on_close.append(self._rig.stop)
        runtime.spawn(self._clear_at_start)
        runtime.spawn(self._name_what_is_missing)
        waits = "waits for confirmation" if self._confirm else "starts unconfirmed"
        runtime.say(
            f"Planner: {parameters['planner']}. Speed: {settings.speed:.0%}. Each motion {waits}."
        )

    def place(self, job: Job) -> Fields:
        goal, agent = job.goal, self._agent
        asked = (self._cell, goal.moving, goal.relation, goal.anchor or None)
        return self._run(
            job,
            "place",
            lambda: agent.plan_place(*asked, hold=goal.hold),
            lambda plan, retry: agent.carry_out(self._cell, plan, retry=retry),
        )

    def lift(self, job: Job) -> Fields:
        def plan() -> Plan:
            self._rig.require_empty_hand()
            return self._agent.plan_grasp(self._cell, job.goal.moving)

        def carry_out(plan: Plan, retry: bool) -> Placement:
            lift = self._agent.carry_out_grasp(self._cell, plan, retry=retry)
            return Placement(lift.plan, lift.plan.score, lift.picks, lift.plan.scene)

        return self._run(job, "lift", plan, carry_out)

    def home(self, request: Any) -> Fields:
        with self._request():
            if request.plan_id and not request.plan_only:
                frame, way = self._proposals.claim(request.plan_id, ["home"]).plan
                self._rig.require_unchanged(frame)
            elif (way := self._rig.way_home()) is None:
                return {"message": "The arm is at home already."}
            elif self._confirm or request.plan_only:
                held = self._rig.held
                frame = self._rig.eyes.glance(held.load if held else None)
                proposal = self._proposals.add(["home"], (frame, way), is_open=True)
                self._canvas.show(lambda: [self._path([way])])
                words = f"The arm would go home, in {way.duration:.0f} s."
                return self._offer(proposal, words, {"plan_id": proposal.id}, request.plan_only)
            self._rig.follow(way)
        return {"message": "The arm is at home."}

    def stop(self, _: Any) -> Fields:
        self._rig.stop()
        self._proposals.withdraw()
        self._stops.publish(Empty())
        self._arm.cancel_all()
        return {"message": "Stopped. The hand is as it was."}

    def recover(self, _: Any) -> Fields:
        with self._request():
            self._arm.recover()
        return {"message": "The robot may move again."}

    def release(self, _: Any) -> Fields:
        with self._request():
            self._proposals.withdraw()
            self._rig.release()
        return {"message": "The hand is open."}

    def get_arm(self, request: Any) -> Fields:
        state = self._arm.state()
        held = self._rig.held if EMPTY <= state.width <= MAX_WIDTH - EMPTY else None
        hand = hand_message(held if request.whole else None)
        measured = {"joints": state.joints, "width": state.width, "error": state.error}
        return {**measured, "held": held.thing.id if held else 0, "hand": hand}

    def get_plan(self, request: Any) -> Fields:
        proposal, parameters = self._proposals.find(request.plan_id), self._runtime.parameters
        if not isinstance(proposal.plan, Plan):
            raise BadInput("bad_usage", "The way home is drawn on execution/markers only.")
        base, after = cell.world_frame(parameters), proposal.after
        return {
            "plan": plan_message(proposal.plan, base, parameters["arm.joints"]),
            "after": [convert.scene_message(after, base)] if after else [],
        }

    def _run(
        self,
        job: Job,
        kind: str,
        make_plan: Callable[[], Plan],
        carry_out: Callable[[Plan, bool], Placement],
    ) -> Fields:
        goal = job.goal
        words = (kind, goal.moving, goal.relation, goal.anchor, goal.hold)
        with self._request(job), self._recording():
            if goal.plan_id and not goal.plan_only:
                plan = self._proposals.claim(goal.plan_id, words).plan
            else:
                waits = self._confirm or goal.plan_only
                if not waits and not (kind == "lift" and self._rig.held):
                    self._rig.home()
                plan = make_plan()
                self._canvas.show(lambda: self._drawing(plan))
                if waits:
                    proposal = self._proposals.add(words, plan, is_open=True)
                    fields = _fields(proposal, Placement(plan, plan.score))
                    return self._offer(
                        proposal, _intent(plan), fields, goal.plan_only or not plan.moves
                    )
            self._proposals.withdraw()
            done = carry_out(plan, not self._confirm)
            proposal = self._proposals.add(words, done.plan, is_open=False)
            proposal.after = done.scene
        aim = done.plan.aim
        if kind == "lift":
            outcome = f"The arm holds object {aim.moving}."
        elif done.plan.moves or done.picks:
            outcome = (
                f"Object {aim.moving} is now as asked (score {done.score:.2f}, seen afterwards)."
            )
        else:
            outcome = _intent(done.plan)
        return {**_fields(proposal, done), "message": " ".join([outcome, *aim.caveats])}

    def _offer(self, proposal: Proposal, words: str, fields: Fields, only_shown: bool) -> Fields:
        if only_shown:
            return {**fields, "message": words}
        raise CannotDo(
            "needs_confirmation",
            f"{words}{GO_AHEAD}, send the request again within {self._proposals.lifetime:g} s "
            f"with plan_id: {proposal.id}",
            **fields,
        )

    @contextmanager
    def _request(self, job: Job | None = None) -> Iterator[None]:
        with self._rig.request():
            self._agent.progress = job.progress if job else self._runtime.say
            with job.heeded(self._rig.stop) if job else nullcontext():
                self._arm.require_driver()
                self._require_alone()
                self._clear_leftovers()
                if self._rig.stopping.is_set() or self._runtime.closing.is_set():
                    raise stopped()
                yield

    def _require_alone(self) -> None:
        """Two of this node would both take each goal."""
        alive = self._runtime.node.resolve_topic_name(f"~/{ALIVE}")
        if published_twice(self._runtime, alive, self._rig.stopping):
            raise CannotDo(
                "two_stacks", "Another execution node has this name. End it, or use a namespace."
            )

    def _name_what_is_missing(self) -> None:
        if not self._runtime.closing.wait(PATIENCE) and (problem := self._arm.problem()):
            self._runtime.log.warning(f"The arm cannot move yet. {problem}")

    def _clear_at_start(self) -> None:
        while not (self._cleared or self._runtime.closing.wait(0.05)):
            if self._arm.cancel_all.peer.ready():
                with suppress(CannotDo):
                    self._clear_leftovers()

    def _clear_leftovers(self) -> None:
        """An earlier life of this node may have left a motion running."""
        with self._clearing:
            if not self._cleared and self._arm.cancel_all():
                self._runtime.say("Cancelled a motion that was left running.")
                self._arm.wait(0.5)
            self._cleared = True

    def _drawing(self, plan: Plan) -> Iterator[Any]:
        if plan.grasp:
            yield markers.grasp(plan.grasp)
            yield self._path(plan.trajectories)
            if plan.goal is not None:
                yield markers.grasp(plan.grasp, markers.YELLOW, plan.goal)
                yield from markers.goals(plan.shape, plan.goal[None])

    def _path(self, legs: Sequence[Trajectory]) -> Any:
        joints = np.vstack([leg.at(np.linspace(0, leg.duration, 20)) for leg in legs])
        return markers.path(self._rig.kinematics.tcp(joints)[:, :3, 3])


def _fields(proposal: Proposal, done: Placement) -> Fields:
    plan = done.plan
    return {
        "plan_id": proposal.id,
        "object": int(plan.aim.moving),
        "score": float(done.score),
        "picks": int(done.picks),
        "goal": convert.pose_message(np.eye(4) if plan.goal is None else plan.goal),
    }


def _intent(plan: Plan) -> str:
    subject = f"Object {plan.aim.moving}"
    if not plan.moves:
        return f"{subject} is as asked already (score {plan.score:.2f}). Nothing needs to move."
    subject += " (@{:.2f},{:.2f})".format(*plan.shape.centre)
    seconds = sum(leg.duration for leg in plan.trajectories)
    if plan.goal is None:
        return f"{subject} would be lifted, in {seconds:.0f} s."
    x, y, _ = plan.shape.moved(plan.goal).centre
    why = ", to take another grasp" if plan.halfway else ""
    return f"{subject} would go to {x:.2f},{y:.2f}{why}, in {seconds:.0f} s."


start = Execution
