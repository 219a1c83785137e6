"""Lifting each object of five-object tables, beside a grasp from above at the centroid."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tutee.agent.agent import Agent
from tutee.agent.cell import Cell
from tutee.bench.graspable import holding_grasps, is_graspable
from tutee.bench.grasps.trial import LiftScene, Outcome
from tutee.bench.tables import FLAT, Specimen, scatter
from tutee.errors import BadInput
from tutee.formats.scene_file import CameraEntry
from tutee.geometry.cloud import Cloud
from tutee.geometry.poses import make_pose, rotation_from_axes
from tutee.grasping.grasp import Grasp
from tutee.robot.hand import TIP_REACH

_PER_TABLE = 5
_FEWEST_PIXELS = 30


@dataclass(frozen=True)
class LiftTrial:
    specimen: str
    group: str
    table: int
    void: str = ""  # why no robot could have done it
    baseline: str = ""  # these three are causes of failure
    first_try: str = ""
    with_retries: str = ""
    turn_deg: float = 0.0
    search_seconds: float = 0.0


def lift_trials(
    agent: Agent, pool: Sequence[Specimen], number: int, seed: int
) -> Iterator[LiftTrial]:
    """One for each graspable object of the table with this number."""
    chosen, table = lay_table(pool, number, seed)
    for index, specimen in enumerate(chosen):
        if is_graspable(specimen.mesh):
            yield _trial(agent, table, number, index, specimen)


def lay_table(pool: Sequence[Specimen], number: int, seed: int) -> tuple[list[Specimen], LiftScene]:
    """Tables deal the pool out in turn. Every other one has its camera somewhere else."""
    if len(pool) < _PER_TABLE:
        raise BadInput("no_meshes", f"A table needs {_PER_TABLE} meshes, not {len(pool)}.")
    deal, hand = divmod(number, len(pool) // _PER_TABLE)
    order = np.random.default_rng([seed, deal, 0]).permutation(len(pool))
    chosen = [pool[i] for i in order[hand * _PER_TABLE :][:_PER_TABLE]]
    rng, camera = np.random.default_rng([seed, number, 1]), CameraEntry()
    if number % 2:
        azimuth, elevation = np.radians(rng.uniform((-100, 35), (100, 65)))
        across, up = 0.95 * np.cos(elevation), 0.95 * np.sin(elevation)
        camera = CameraEntry(at=(0.5 + across * np.cos(azimuth), across * np.sin(azimuth), up))
    return chosen, LiftScene(scatter(chosen, rng), camera, number)


def centroid_grasp(cloud: Cloud) -> Grasp:
    """From above, wide open, closing across the narrower principal axis."""
    centre = cloud.points.mean(axis=0)
    longer = np.linalg.eigh(np.cov(cloud.points[:, :2].T))[1][:, 1]
    turn = rotation_from_axes(np.array([0.0, 0.0, -1.0]), np.append(longer, 0.0))
    height = max(centre[2], cloud.points[:, 2].max() - 0.03, TIP_REACH + 0.003)
    return Grasp(make_pose(turn, (*centre[:2], height)), 0.04, 1.0)


def _trial(
    agent: Agent, table: LiftScene, table_number: int, index: int, specimen: Specimen
) -> LiftTrial:
    group = "flat" if specimen.category in FLAT else specimen.half
    if table.pixels_of(index) < _FEWEST_PIXELS:
        return LiftTrial(specimen.name, group, table_number, "out of sight")
    number = table.number_of(index)
    baseline = first = final = Outcome("not_segmented")
    seconds = 0.0
    if number is not None:
        cloud = agent.find_object(table.scene, number).cloud
        baseline = table.lift_once(index, number, [centroid_grasp(cloud)])
        started = time.process_time()
        grasps = agent.grasps_for(table.scene, number)
        seconds = time.process_time() - started
        first = final = table.lift_once(index, number, grasps)

        def as_the_command_does(cell: Cell) -> tuple[Grasp | None, int]:
            done = agent.try_grasp(cell, number)
            return done.plan.grasp, done.picks

        if first.failure:
            final = table.score(index, as_the_command_does)
    # A lift by either robot proves that there was a way, so only the rest need the search.
    nobody = baseline.failure and first.failure and final.failure
    hemmed_in = nobody and next(holding_grasps(table.world, str(index)), None) is None
    return LiftTrial(
        specimen.name,
        group,
        table_number,
        "hemmed in" if hemmed_in else "",
        baseline.failure,
        first.failure,
        final.failure,
        first.turn_deg,
        seconds,
    )
