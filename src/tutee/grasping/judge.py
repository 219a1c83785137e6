"""Settle, check and score batches of hand poses around one object."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats, Ints, Mask
from tutee.geometry.poses import transform
from tutee.grasping.clearance import AMPLE, clearances, height_over_table
from tutee.grasping.contact import feel
from tutee.grasping.grasp import Grasp
from tutee.grasping.obstacles import find_obstacles
from tutee.grasping.quality import balance_costs, grip_costs
from tutee.perception.scene import Scene
from tutee.robot.hand import MAX_WIDTH, TIP_REACH
from tutee.world.grid import grown
from tutee.world.sight import Sight
from tutee.world.world import World

_WORST_GRIP = 3.0  # cost of a grip, from `quality`, above which a grasp is dropped
_FURTHEST_RAISED = 0.03  # metres that a hand may be raised to clear the table


@dataclass(frozen=True, eq=False)
class Trials:
    """Grasps as parallel arrays."""

    poses: Floats
    widths: Floats
    openings: Floats
    costs: Floats
    families: Ints  # the caller's tag for each, such as the direction that it started from

    def __len__(self) -> int:
        return len(self.costs)

    def select(self, which: Ints | Mask) -> Trials:
        return Trials(*(column[which] for column in vars(self).values()))

    @staticmethod
    def joined(batches: Sequence[Trials]) -> Trials:
        return Trials(*map(np.concatenate, zip(*(vars(b).values() for b in batches), strict=True)))

    def best_of_each_family(self, count: int) -> Trials:
        """The cheapest first."""
        order = np.lexsort((self.costs, self.families))
        families = self.families[order]
        kept = order[np.arange(len(order)) - np.searchsorted(families, families) < count]
        return self.select(kept[np.argsort(self.costs[kept], kind="stable")])

    def grasp(self, index: int, *, taught: bool = False) -> Grasp:
        score = float(np.exp(-self.costs[index] / 2))
        width, opening = float(self.widths[index]), float(self.openings[index])
        return Grasp(self.poses[index].copy(), width, score, taught, opening)


class Judge:
    def __init__(self, scene: Scene, object_id: int) -> None:
        world, in_view = World.of(scene), sorted(item.id for item in scene.objects)
        if object_id not in world.entities:
            raise BadInput("no_such_object", f"There is no object {object_id}. In view: {in_view}.")
        if object_id not in in_view:
            raise CannotDo(
                "object_hidden", f"Object {object_id} is hidden from the camera. Uncover it."
            )
        self.sight, self.solid = Sight(world, object_id), world.solid_of(object_id)
        self._in_view = grown(grown(self.solid.grid.marked(self.solid.seen)))
        self._obstacles = find_obstacles(self.solid, object_id, self.sight, world.out_of_sight())

    def gripping(self, poses: Floats, spans: Floats, families: Ints) -> Trials:
        """Raises each hand off the table and centres it on what its fingers meet."""
        poses = poses.copy()
        lack = np.maximum(-height_over_table(poses, np.minimum(spans + 0.04, MAX_WIDTH)), 0)
        poses[:, 2, 3] += lack
        low = lack < _FURTHEST_RAISED
        poses, spans, families = poses[low], spans[low], families[low]
        reach = feel(self.solid, poses, spans)
        first = reach[:, :, 1:4, 1:4].max(axis=(2, 3))
        widths = first.sum(axis=1)
        met = (widths > 0) & (widths < MAX_WIDTH - 0.001)
        poses, first, widths = poses[met], first[met], widths[met].astype(float)
        poses[:, :3, 3] += poses[:, :3, 1] * (first[:, :1] - first[:, 1:]) / 2
        grip = np.sum(list(grip_costs(reach[met]).values()), axis=0)
        balance = np.sum(list(balance_costs(poses, self.solid).values()), axis=0)
        trials = Trials(poses, widths, widths, grip + balance, families[met])
        return trials.select(grip < _WORST_GRIP)

    def clear(self, trials: Trials) -> Trials:
        """Those that touch nothing on the way in, each with its opening and its cost of risk."""
        room, openings = clearances(trials.poses, trials.widths, self._obstacles)
        costs = trials.costs + 0.7 * (1 - room / AMPLE) ** 2
        # The hidden side is only a guess, which matters most where the fingers have no slack.
        tight = np.clip(1 - (openings - trials.widths) / 0.03, 0, 1)
        costs += (0.5 + 1.5 * tight) * self._unseen_share(trials.poses, openings)
        costs += 1.5 * self._holds_only_a_guess(trials.poses, trials.widths)
        return Trials(trials.poses, trials.widths, openings, costs, trials.families).select(
            room >= 0
        )

    def _unseen_share(self, poses: Floats, openings: Floats) -> Floats:
        """How much of the worse finger would be where the camera cannot see."""
        along = np.linspace(TIP_REACH, -0.03, 4)
        probes = np.zeros((len(poses), 2, len(along), 3))
        probes[..., 1] = (openings[:, None, None] / 2 + 0.004) * [[1], [-1]]
        probes[..., 2] = along
        behind = self.sight.look_up(transform(poses[:, None], probes))[0]
        share: Floats = (~(behind < 0.002)).mean(axis=2).max(axis=1)
        return share

    def _holds_only_a_guess(self, poses: Floats, widths: Floats) -> Mask:
        """Symmetry can invent a part, such as a second handle behind a mug."""
        across, along = np.meshgrid(np.linspace(-0.5, 0.5, 7), np.linspace(0.005, -0.035, 5))
        probes = np.zeros((len(poses), across.size, 3))
        probes[..., 1], probes[..., 2] = widths[:, None] * across.ravel(), along.ravel()
        in_view = self._in_view[self.solid.grid.cells_of(transform(poses, probes))]
        return np.asarray(~in_view.any(axis=1))
