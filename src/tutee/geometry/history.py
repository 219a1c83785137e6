"""A tree of frames whose transforms change over time, as ROS's tf keeps it.

It keeps 30 s, and never extrapolates. A stamp outside the history is `stale_transform`, as is one
in a gap of over 0.5 s during which the link moved.
"""

from __future__ import annotations

import threading
from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from tutee.errors import BadInput, CannotDo
from tutee.geometry.arrays import Floats
from tutee.geometry.poses import invert, make_pose, rotation_from_vector

_HOLD = 0.005  # seconds for which the first and last samples still count
_LONGEST_GAP = 0.5  # between two different samples that may be interpolated
_OTHER_CLOCK = 3600.0  # seconds; a stamp this far from all samples is taken to be on another clock


@dataclass
class _Link:
    parent: str
    is_static: bool
    stamps: list[float] = field(default_factory=list)
    poses: list[Floats] = field(default_factory=list)


class TransformHistory:
    """Where a wrist camera was when it took a frame. Any thread may add and look up."""

    def __init__(self, keep_seconds: float = 30.0) -> None:
        self._keep_seconds = keep_seconds
        self._links: dict[str, _Link] = {}
        self._changed = threading.Condition()

    def frames(self) -> set[str]:
        with self._changed:
            return {*self._links, *(link.parent for link in self._links.values())}

    def add(
        self, parent: str, child: str, parent_from_child: Floats, stamp: float | None = None
    ) -> None:
        """Without a stamp the transform is fixed. Samples may arrive out of order."""
        if not np.isfinite(parent_from_child).all():
            raise BadInput("bad_transform", f"The transform of {child} in {parent} is not finite.")
        with self._changed:
            if child in self.ancestry(parent):
                raise BadInput("bad_transform", f"{child} under {parent} would close a loop.")
            link, when = self._links.get(child), stamp or 0.0
            if (
                link is None
                or stamp is None
                or (link.parent, link.is_static) != (parent, False)
                or when < link.stamps[-1] - self._keep_seconds  # the clock started again
            ):
                link = self._links[child] = _Link(parent, stamp is None)
            place = bisect_left(link.stamps, when)
            link.stamps.insert(place, when)
            link.poses.insert(place, np.array(parent_from_child, float))
            expired = bisect_left(link.stamps, link.stamps[-1] - self._keep_seconds)
            del link.stamps[:expired], link.poses[:expired]
            self._changed.notify_all()

    def lookup(self, target: str, source: str, stamp: float, *, wait: float = 0.0) -> Floats:
        """`target_from_source` at `stamp`, waiting up to `wait` seconds for later samples.

        It never extrapolates: `no_transform` if the frames are not linked, `stale_transform` if
        the history does not cover the stamp.
        """

        def is_known() -> bool:
            try:
                self._compose(target, source, stamp)
            except CannotDo:
                return False
            return True

        with self._changed:
            if wait > 0:
                self._changed.wait_for(is_known, wait)
            return self._compose(target, source, stamp)

    def ancestry(self, frame: str) -> list[str]:
        """The frame, its parent, and so on."""
        chain = [frame]
        while chain[-1] in self._links:
            chain.append(self._links[chain[-1]].parent)
        return chain

    def _compose(self, target: str, source: str, stamp: float) -> Floats:
        chains = self.ancestry(target), self.ancestry(source)
        if chains[0][-1] != chains[1][-1]:
            raise CannotDo(
                "no_transform",
                f"No transform links {source} to {target}. Publish the camera's calibration.",
            )
        shared = set(chains[0]) & set(chains[1])
        ends = []
        for chain in chains:
            shared_from_end = np.eye(4)
            for frame in chain[: -len(shared)]:
                shared_from_end = _pose_at(frame, self._links[frame], stamp) @ shared_from_end
            ends.append(shared_from_end)
        target_from_source: Floats = invert(ends[0]) @ ends[1]
        return target_from_source


def _pose_at(child: str, link: _Link, stamp: float) -> Floats:
    if link.is_static:
        return link.poses[0]
    outside = max(link.stamps[0] - stamp, stamp - link.stamps[-1])
    if outside > _HOLD:
        cause = "Check that joint states are published."
        if outside > _OTHER_CLOCK:
            cause = "Their clocks differ: one may use simulation time, and the other wall time."
        raise CannotDo(
            "stale_transform",
            f"The frame was taken {outside:.3f} s outside the known poses of {child}. {cause}",
        )
    after = min(bisect_left(link.stamps, stamp), len(link.stamps) - 1)
    if after == 0 or stamp >= link.stamps[after]:
        return link.poses[after]
    start, end = link.poses[after - 1 : after + 1]
    gap = link.stamps[after] - link.stamps[after - 1]
    if gap > _LONGEST_GAP and not np.allclose(start, end, atol=1e-3):
        raise CannotDo(
            "stale_transform",
            f"The frame was taken in a gap of {gap:.1f} s in the poses of {child}, which moved.",
        )
    share = (stamp - link.stamps[after - 1]) / gap
    turn = Rotation.from_matrix(start[:3, :3].T @ end[:3, :3]).as_rotvec()
    position = start[:3, 3] + share * (end[:3, 3] - start[:3, 3])
    return make_pose(start[:3, :3] @ rotation_from_vector(share * turn), position)
