"""The one node that moves the arm. It runs pick-and-place, with the other nodes as its stages."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
from std_msgs.msg import Empty
from tutee_ros import action, srv

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.errors import BadInput, CannotDo
from tutee.motion.executor import Placement
from tutee.motion.intent import intent
from tutee.motion.plans import NoGrasp, Plan
from tutee.motion.supervised_arm import EMPTY, FINGER_TOLERANCE
from tutee.robot.arm import Trajectory
from tutee.robot.hand import MAX_WIDTH
from tutee.ros import cell, convert, markers
from tutee.ros.callers import Gone, client_gone, halting_when, node_gone, sender_gone
from tutee.ros.calls import PATIENCE, published_twice, stopped
from tutee.ros.convert_plans import plan_message, step_from
from tutee.ros.convert_world import world_from, world_message
from tutee.ros.eyes import RosEyes
from tutee.ros.failures import keeping_the_frame
from tutee.ros.hand import DurableArm, hand_message
from tutee.ros.hotline import Hotline
from tutee.ros.moveit.choice import open_motion
from tutee.ros.proposals import Proposals, question
from tutee.ros.rest import fields_but, rest_message
from tutee.ros.runtime import ALIVE, Fields, Job, NodeRuntime
from tutee.ros.stages import RosStages
from tutee.world.world import World


class Execution:
    def __init__(self, runtime: NodeRuntime) -> None:
        self._runtime, parameters = runtime, runtime.parameters
        settings, eyes = cell.settings_from(parameters), RosEyes(runtime)
        self._arm, planner = open_motion(runtime, settings)
        self._eyes, self._rig = eyes, DurableArm(self._arm, eyes, settings, planner)
        failed = cell.own_state_file(runtime, cell.FAILED)
        self._recording = partial(keeping_the_frame, eyes, failed)
        self._rig.keep_in(cell.own_state_file(runtime, cell.HAND_FILE))
        self._cell = Cell(eyes, settings, self._rig, RosStages(runtime, self._rig.stopping))
        self._agent = Agent(cell.open_memory_folder(runtime))
        self._confirms = parameters["confirm"] or parameters["arm.driver"] != "generic"
        self._proposals = Proposals(parameters["plan_lifetime"])
        self._canvas = markers.Canvas(runtime)
        self._stops = runtime.node.create_publisher(Empty, "~/stopped", 1)
        self._cleared, self._clearing = False, threading.Lock()
        self._hotline = Hotline(runtime, lambda: str(self.stop(None)["message"]))

        runtime.serve_action(action.Place, "~/place", self.place)
        runtime.serve_action(action.Place, "~/lift", self.lift)
        runtime.serve(srv.PlanStep, "~/plan", self.plan)
        runtime.serve(srv.Home, "~/home", self.home)
        for command in (self.stop, self.recover, self.release):
            runtime.serve(srv.Command, f"~/{command.__name__}", command)
        runtime.serve(srv.GetArm, "~/get_arm", self.get_arm)
        runtime.serve(srv.GetPlan, "~/get_plan", self.get_plan)
        runtime.checks.append(self._arm.problem)
        runtime.on_close.append(self._rig.stop)
        runtime.spawn(self._clear_at_start)
        runtime.spawn(self._name_what_is_missing)
        waits = "waits for confirmation" if self._confirms else "starts unconfirmed"
        runtime.say(
            f"Planner: {parameters['planner']}. Speed: {settings.speed:.0%}. Each motion {waits}."
        )

    def place(self, job: Job) -> Fields:
        goal = job.goal
        asked = goal.moving, goal.relation, goal.anchor or None
        return self._run(
            job, "place", partial(self._agent.place, self._cell, *asked, hold=goal.hold)
        )

    def lift(self, job: Job) -> Fields:
        return self._run(job, "lift", partial(self._agent.try_grasp, self._cell, job.goal.moving))

    def plan(self, request: Any) -> Fields:
        """For a caller that runs the verbs itself, and then sends the plan's id to `place`."""
        world, step = world_from(request.scene), step_from(request.step)
        with self._request(), self._recording():
            self._eyes.last_frame = world.frame
            self._rig.adopt(world)
            try:
                plan = self._agent.placing.executor(self._cell).plan(world, step)
            except NoGrasp as failure:
                failure.details["plan"] = [self._message(failure.plan, world)]
                raise
            self._draw(plan)
            proposal = self._proposals.add(["place"], plan, is_open=True, aside=step.lifts)
        return {"plan_id": proposal.id, "plan": [self._message(plan, world)]}

    def home(self, request: Any) -> Fields:
        with self._request(caller=request.caller):
            if request.plan_id and not request.plan_only:
                world, way = self._proposals.claim(request.plan_id, ["home"]).plan
                self._rig.adopt(world)
            elif self._at_home() or not (way := self._rig.way_home(world := self._rig.look())):
                return {"message": "The arm is at home already."}
            elif self._confirms or request.plan_only:
                proposal = self._proposals.add(["home"], (world, way), is_open=True)
                self._canvas.show(lambda: [self._path([way])])
                words = f"The arm would go home, in {way.duration:.0f} s."
                if not request.plan_only:
                    raise question(proposal.id, words)
                return {"plan_id": proposal.id, "message": words}
            self._proposals.withdraw()
            self._rig.follow(way)
        return {"message": "The arm is at home."}

    def stop(self, _: Any) -> Fields:
        self._rig.stop()
        self._proposals.withdraw()
        self._stops.publish(Empty())
        self._arm.cancel_all()
        return {"message": "Stopped. The hand is as it was."}

    def recover(self, _: Any) -> Fields:
        with self._request(moves=False):
            self._arm.recover()
        return {"message": "The robot may move again."}

    def release(self, _: Any) -> Fields:
        with self._request(moves=False):
            self._proposals.withdraw()
            self._rig.release()
        return {"message": "The hand is open."}

    def get_arm(self, request: Any) -> Fields:
        state = self._arm.state()
        held = self._rig.held
        if held and not EMPTY <= state.width <= max(
            MAX_WIDTH - EMPTY, held.grasp.width + FINGER_TOLERANCE
        ):
            held = None
        return {
            "hand": hand_message(held if request.whole else None, self._rig.opening),
            "joints": np.asarray(state.joints, float),
            "width": float(state.width),
            "error": state.error,
            "held": int(held.thing.id) if held else 0,
            "force": convert.packed(state.force, "d"),
            "stamp": float(state.stamp),
            "confirms": self._confirms,
        }

    def get_plan(self, request: Any) -> Fields:
        proposal = self._proposals.find(request.plan_id)
        if not isinstance(proposal.plan, Plan):
            raise BadInput("bad_usage", "The way home is drawn on execution/markers only.")
        done, base = proposal.done, cell.world_frame(self._runtime.parameters)
        return {
            "plan": self._message(proposal.plan),
            "after": [world_message(done.world, base)] if done and done.world else [],
            "rest": rest_message(fields_but(done, "plan", "world") if done else {}),
        }

    def _run(self, job: Job, kind: str, verb: Callable[..., Placement]) -> Fields:
        goal = job.goal
        words = (kind, goal.moving, goal.relation, goal.anchor, goal.hold)

        def ask(plan: Plan) -> None:
            proposal = self._proposals.add(words, plan, is_open=True)
            raise question(
                proposal.id,
                " ".join([*plan.step.caveats, intent(plan)]),
                **_fields(Placement(plan, plan.score)),
            )

        with self._request(job, goal.caller), self._recording():
            if goal.plan_id and not goal.plan_only:
                plan = self._proposals.claim(goal.plan_id, words).plan
                self._rig.adopt(plan.world)
                retry = not (self._confirms or goal.exact)
                done = self._agent.carry_out(self._cell, plan, retry=retry)
            else:
                self._cell.confirm = ask if self._confirms else None
                self._proposals.withdraw()
                done = verb(plan_only=goal.plan_only, on_plan=self._draw)
            proposal = self._proposals.add(words, done.plan, is_open=goal.plan_only)
            proposal.done = None if goal.plan_only else done
        step, outcome = done.plan.step, intent(done.plan)
        if not goal.plan_only and step.lifts:
            outcome = f"The arm holds object {step.moving}."
        elif not goal.plan_only and (done.plan.moves or done.picks):
            seen = f"score {done.score:.2f}, seen afterwards"
            outcome = f"Object {step.moving} is now as asked ({seen})."
        message = " ".join([outcome, *step.caveats])
        return {**_fields(done), "plan_id": proposal.id, "message": message}

    @contextmanager
    def _request(
        self, job: Job | None = None, caller: str | None = None, *, moves: bool = True
    ) -> Iterator[None]:
        runtime, halt = self._runtime, self._rig.stop
        with self._rig.request(), ExitStack() as heeding:
            self._agent.progress = job.progress if job else runtime.say
            if job:
                heeding.enter_context(job.heeded(halt))
            if job or caller is not None:
                heeding.enter_context(halting_when(runtime, self._gone(job, caller), halt))
            self._arm.require_driver()
            self._require_alone()
            if moves:
                self._arm.require_controller()
            self._clear_leftovers()
            if self._rig.stopping.is_set() or runtime.closing.is_set():
                raise stopped()
            yield

    def _gone(self, job: Job | None, caller: str | None) -> Gone:
        if not caller:
            return sender_gone(self._runtime, job) if job else client_gone(self._runtime, "~/home")
        left = node_gone(self._runtime, caller)
        return lambda: self._hotline.hung_up(caller) or left()

    def _at_home(self) -> bool:
        self._rig.state()  # which fails if it may not move
        return self._rig.at_home()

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

    def _message(self, plan: Plan, known: World | None = None) -> Any:
        parameters = self._runtime.parameters
        return plan_message(plan, cell.world_frame(parameters), parameters["arm.joints"], known)

    def _draw(self, plan: Plan) -> None:
        self._canvas.show(lambda: self._drawing(plan))

    def _drawing(self, plan: Plan) -> Iterator[Any]:
        if plan.trajectories:
            yield self._path(plan.trajectories)
        if plan.grasp:
            yield markers.grasp(plan.grasp)
            if plan.goal is not None:
                yield markers.grasp(plan.grasp, markers.YELLOW, plan.goal)
                yield from markers.goals(plan.shape, plan.goal[None])

    def _path(self, legs: Sequence[Trajectory]) -> Any:
        joints = np.vstack([leg.at(np.linspace(0, leg.duration, 20)) for leg in legs])
        return markers.path(self._rig.kinematics.tcp(joints)[:, :3, 3])


def _fields(done: Placement) -> Fields:
    plan = done.plan
    return {
        "object": int(plan.step.moving),
        "score": float(done.score),
        "picks": int(done.picks),
        "goal": convert.pose_message(np.eye(4) if plan.goal is None else plan.goal),
    }


start = Execution
