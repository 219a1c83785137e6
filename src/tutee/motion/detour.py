"""Taking the camera on the wrist to where it can see what the others could not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from tutee.geometry.arrays import Floats, length, unit
from tutee.geometry.poses import invert, look_at, make_pose, rotation_angle, transform, yaw_rotation
from tutee.grasping.grasp import Grasp
from tutee.motion.step import Step
from tutee.motion.supervised_arm import SupervisedArm
from tutee.robot.arm import Trajectory
from tutee.robot.hand import TIP_REACH
from tutee.world.grid import Grid
from tutee.world.terrain import NO_DEPTH
from tutee.world.unseen import around, cut_off, under, unseen
from tutee.world.world import World

_DISTANCE = 0.38  # metres from the camera to its target; a RealSense D435 reads from 0.28 m on
_ELEVATIONS, _BEARINGS = np.radians([85, 60, 42, 25]), np.radians(np.arange(0, 360, 30))
_ROLLS = make_pose(yaw_rotation(np.radians([0, 90, 180, 270])))
_MOSTLY = 0.5  # least share: of a finger's room that is unseen, and of the best view's gain
_BLIND_PLACE = 0.3  # share of an object's new place that must be unseen to call for a look
_LEAST_GAIN = 0.25  # share of the unseen space that a view must show to be worth the time
_PER_RADIAN = 0.06  # off that share, for each radian of the joint that turns farthest
_FEWEST_PROBES, _MOST_TRIED = 3, 6
_SAME_TARGET = 0.12  # metres; a target this near to an earlier one gets no second look
_ABOVE_THINGS = 0.3  # over table that was never seen, the hand stays this high
_CELL = 0.01  # metres, of the grid on which lines of sight are traced


@dataclass(frozen=True, eq=False)
class Detour:
    there: Trajectory
    back: Trajectory
    target: Floats  # what it looks at

    def take(self, rig: SupervisedArm) -> None:
        """The view stays among those of the next looks."""
        rig.looked_at.append(self.target)
        rig.follow(self.there)
        rig.look()
        rig.follow(self.back)


def blind_spots(world: World, step: Step, grasp: Grasp, goal: Floats | None) -> Floats:
    """Where this plan would put a finger or the object, though no camera has seen that place."""
    shape = world.entity(step.moving).shape
    places, found = [shape.centre], []
    for side, depth in product((1, -1), [np.linspace(TIP_REACH - 0.004, -0.03, 6)]):
        across = np.full_like(depth, side * (grasp.opening / 2 + 0.004))
        finger = transform(grasp.world_from_tcp, np.column_stack([0 * depth, across, depth]))
        found.append(_unseen_if(world, finger, _MOSTLY))
    if goal is not None and not step.hold:
        there = shape.moved(goal)
        places.append(there.centre)
        floor = under(there)
        vacated = world.terrain.only(step.moving).gaps(floor, 0.01) < 0
        found.append(_unseen_if(world, floor[~vacated], _BLIND_PLACE))
    return np.vstack([*found, cut_off(world, np.array(places))])


def unseen_around(world: World, step: Step) -> Floats:
    """What might show a way, where no plan was found."""
    shape = world.entity(step.moving).shape
    points = [around(world.entity(number).shape) for number in step.objects]
    if spot := step.spot:
        points.append(under(shape) + np.append((spot.x, spot.y) - shape.centre[:2], 0))
    return _unseen_if(world, np.vstack(points), 0.1)


def find_detour(
    world: World,
    wanted: Floats,
    rig: SupervisedArm,
    allowed: Callable[[list[Trajectory]], bool] = lambda _: True,
) -> Detour | None:
    """From where the arm looks from, and back. None if no reachable view would show enough."""
    if world.wrist is None or len(wanted) < _FEWEST_PROBES:
        return None
    # What lies far apart is looked at in turn.
    middle = wanted[length(wanted - np.median(wanted, axis=0)).argmin()]
    wanted = wanted[length(wanted - middle) < _DISTANCE / 2]
    target = wanted.mean(axis=0)
    earlier = [one for one in rig.looked_at if length(one - target) < _SAME_TARGET]
    if len(rig.looked_at) >= rig.settings.extra_looks or earlier:
        return None
    router, home = rig.router(world), np.array(rig.settings.look_joints)
    space = router.space(rig.state().width)
    vantages = sorted(_vantages(world, wanted, rig), key=lambda pair: -pair[0])
    clear = (joints for _, joints in vantages if space.free(joints[None])[0])
    for joints in islice(clear, _MOST_TRIED):
        if (there := router.travel(home, joints, space)) and allowed([there]):
            return Detour(there, there.reversed(), target)
    return None


def _unseen_if(world: World, points: Floats, share: float) -> Floats:
    hidden: Floats = points[unseen(world, points)]
    return hidden if len(hidden) > share * len(points) else hidden[:0]


def _vantages(world: World, wanted: Floats, rig: SupervisedArm) -> Iterator[tuple[float, Floats]]:
    """The merit and the joints of each view that the arm can reach."""
    assert world.wrist
    up, about = np.array(list(product(_ELEVATIONS, _BEARINGS))).T
    ways = np.column_stack([np.cos(up) * np.cos(about), np.cos(up) * np.sin(about), np.sin(up)])
    target, home = wanted.mean(axis=0), np.array(rig.settings.look_joints)
    eyes = target + _DISTANCE * ways
    gains = _shares_in_sight(world, wanted, eyes)
    good = gains > max(_LEAST_GAIN, _MOSTLY * gains.max())
    at_home = rig.kinematics.tcp(home)
    for eye, gain in zip(eyes[good], gains[good], strict=True):
        hands = look_at(eye, target) @ _ROLLS @ invert(world.wrist.hand_from_camera)
        hand = hands[rotation_angle(invert(at_home) @ hands).argmin()]
        if hand[2, 3] > _ABOVE_THINGS or not world.unseen(hand[:3, 3]):
            for joints in rig.kinematics.solutions(hand, home)[:2]:
                yield gain - _PER_RADIAN * float(np.abs(joints - home).max()), joints


def _shares_in_sight(world: World, wanted: Floats, eyes: Floats) -> Floats:
    """For each eye, past all the surfaces that are known."""
    grid = Grid.around(wanted, _DISTANCE, _CELL, 10**6)
    surfaces = np.vstack([body for key, body in world.terrain.bodies.items() if key != NO_DEPTH])
    blocked = grid.marked(surfaces[grid.holds(surfaces)])
    steps = np.arange(1.5 * _CELL, _DISTANCE, 0.7 * _CELL)[:, None, None, None]
    rays = wanted + steps * unit(eyes[:, None] - wanted)
    shares: Floats = (~blocked[grid.cells_of(rays)].any(axis=0)).mean(axis=1)
    return shares
