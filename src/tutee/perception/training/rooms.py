"""A room around some clutter: a table, a floor or a bin, and what else a camera there sees."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tutee.geometry.arrays import Floats, length
from tutee.geometry.poses import look_at, make_pose, rotation_from_vector, transform, yaw_rotation
from tutee.perception.grouping.network import Kind
from tutee.perception.training import bodies
from tutee.perception.training.bodies import Body, ball, box, drum, limbs
from tutee.perception.training.clutter import Rng
from tutee.shapes.render import Item

_SIDES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


@dataclass(eq=False)
class Room:
    """The table is the first body, and its top is z = 0."""

    world_from_camera: Floats
    distance: float  # from the camera to the clutter
    low: Floats  # corners of the rectangle that is taken up so far
    high: Floats
    bodies: list[Body] = field(default_factory=list)
    robot: Body | None = None

    def edge(self, side: int) -> float:
        """How far the rectangle reaches toward one of its four sides."""
        return float(max(self.low @ _SIDES[side], self.high @ _SIDES[side]))

    def faces_camera(self, side: int) -> bool:
        return bool(self.world_from_camera[:2, 3] @ _SIDES[side] > self.edge(side) - 0.05)

    def take_in(self, centre: Floats, half: Floats | float) -> None:
        self.low = np.minimum(self.low, centre - half)
        self.high = np.maximum(self.high, centre + half)

    def add_at(self, side: int, kind: Kind, parts: Sequence[Item]) -> None:
        """The parts are given with x = 0 at that edge, and +x outward."""
        motion = make_pose(yaw_rotation(side * np.pi / 2), (*self.edge(side) * _SIDES[side], 0))
        self.bodies.append(Body(kind, parts).moved(motion))


def random_room(
    rng: Rng, clutter: Sequence[Item], spare: Sequence[Item], far: float = 0.06
) -> Room:
    """`spare` things may go on furniture. `far` is the share of cameras over 1.2 m away."""
    things, half = _centred(rng, clutter)
    setting = rng.choice(["bare", "furnished", "bin"], p=(0.33, 0.49, 0.18))
    distance = rng.uniform(1.2, 1.9) if rng.random() < far else rng.triangular(0.4, 0.8, 1.25)
    distance = max(distance, 1.6 * half.max())
    pose = _camera(rng, things, distance, lowest=48 if setting == "bin" else 14)
    room = Room(pose, distance, -half, half)
    if setting == "bin":
        _in_bin(rng, room, things)
        return room
    is_furnished = setting == "furnished"
    if is_furnished and half.max() < 0.24 and rng.random() < 0.2:
        _add_furniture(rng, room, things, half, None)
    else:
        room.bodies += things
    for _ in range(rng.choice(3, p=(0.5, 0.4, 0.1)) * is_furnished):
        borne = _centred(rng, spare if rng.random() < 0.55 else [])
        _add_furniture(rng, room, *borne, _side_in_view(rng, room))
    if is_furnished and rng.random() < 0.55:
        _add_robot(rng, room)
    taken = room.low, room.high
    floor = _add_table(rng, room)
    if rng.random() < (0.55 if is_furnished else 0.25):
        _add_walls(rng, room, floor)
    if is_furnished:
        _add_surroundings(rng, room, floor, spare)
        if rng.random() < 0.25:
            _add_person(rng, room, taken)
        if rng.random() < 0.15:
            _add_intruder(rng, room)
    if floor and rng.random() < 0.15:
        _add_parked_arms(rng, room)
    return room


def _centred(rng: Rng, items: Sequence[Item]) -> tuple[list[Body], Floats]:
    """Turned at random, about the origin, and with their half size."""
    if not items:
        return [], np.full(2, 0.05)
    turn = make_pose(yaw_rotation(rng.uniform(0, 2 * np.pi)))
    places = np.vstack([transform(turn @ one.pose, one.mesh.vertices[::3]) for one in items])
    low, high = places.min(axis=0)[:2], places.max(axis=0)[:2]
    turn[:2, 3] = -(low + high) / 2
    return [Body(Kind.MOVABLE, [one]).moved(turn) for one in items], (high - low) / 2


def _camera(rng: Rng, things: Sequence[Body], distance: float, lowest: float) -> Floats:
    elevation = rng.triangular(lowest, lowest + 28, 90) if rng.random() < 0.88 else 88.0
    azimuth = rng.choice([rng.uniform(0, 7), rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)])
    if len(things) > 1 and lowest < 22 and rng.random() < 0.3:  # one hides part of another
        pair = [things[index].parts[0].pose[:3, 3] for index in rng.permutation(len(things))[:2]]
        behind, before = sorted(pair, key=lambda at: at[2])
        azimuth = np.arctan2(*(before - behind)[1::-1]) + rng.normal(0, 0.12)
        elevation = rng.uniform(22, 52)
    up = np.radians(elevation)
    way = np.array([np.cos(up) * np.cos(azimuth), np.cos(up) * np.sin(azimuth), np.sin(up)])
    target = np.append(rng.normal(0, rng.choice([0.04, 0.14]) * distance, 2), 0.05)
    roll = rng.normal(0, 0.05) + (rng.integers(4) * np.pi / 2 if rng.random() < 0.1 else 0)
    return look_at(target + distance * way, target) @ make_pose(yaw_rotation(roll))


def _side_in_view(rng: Rng, room: Room) -> int:
    odds = np.exp(-2 * _SIDES @ room.world_from_camera[:2, 3] / room.distance)
    return int(rng.choice(4, p=odds / odds.sum()))


def _in_bin(rng: Rng, room: Room, things: list[Body]) -> None:
    """The bin's floor is the table. Things near its walls lean into them."""
    half = np.maximum(room.high + rng.uniform(-0.03, 0.08, 2), rng.permutation([0.16, 0.09]))
    walls, outer = bodies.bin_walls(rng, half, None)
    floor = [box((*-half, -0.01), (*half, 0))]
    for _ in range(rng.choice([0, 0, 4])):  # ribs
        corner = rng.uniform(-half, 0.3 * half)
        floor.append(box((*corner, 0), (*corner + rng.uniform(0.1, 0.7, 2) * half, 0.003)))
    room.bodies += [Body(Kind.NOTHING, floor), Body(Kind.FIXED, [walls]), *things]
    room.low, room.high = -outer, outer
    ground = -rng.uniform(0.05, 0.8)
    room.bodies.append(Body(Kind.NOTHING, [box((-3, -3, ground - 0.1), (3, 3, ground))]))
    for side in np.flatnonzero(rng.random(4) < 0.3).tolist():
        beside = Body(Kind.FIXED, [walls]).moved(make_pose(position=(outer[0] + 0.03, 0, -0.04)))
        room.add_at(side, Kind.NOTHING, beside.parts)
    _add_surroundings(rng, room, ground, [])
    if rng.random() < 0.25:
        _add_intruder(rng, room)


def _add_furniture(
    rng: Rng, room: Room, borne: list[Body], least: Floats, side: int | None
) -> None:
    piece = bodies.furniture(rng, least)
    centre, half = np.zeros(2), piece.half
    if side is not None:
        out = room.edge(side) + abs(half @ _SIDES[side]) + rng.uniform(-0.01, 0.08)
        centre = out * _SIDES[side] + rng.normal(0, 0.08) * _SIDES[side - 1]
    motion = make_pose(yaw_rotation(rng.normal(0, 0.1)), (*centre, 0))
    lifted = motion @ make_pose(position=piece.place)
    room.bodies += [body.moved(motion) for body in piece.bodies]
    room.bodies += [thing.moved(lifted) for thing in borne]
    room.take_in(centre, half)


def _add_robot(rng: Rng, room: Room) -> None:
    side = _side_in_view(rng, room)
    centre = (room.edge(side) + rng.uniform(0.12, 0.33)) * _SIDES[side]
    centre += rng.normal(0, 0.15) * _SIDES[side - 1]
    heading = np.arctan2(*-centre[::-1]) + rng.normal(0, 0.3)
    room.robot = bodies.robot(rng).moved(make_pose(yaw_rotation(heading), (*centre, 0)))
    room.bodies.append(room.robot)
    if rng.random() < 0.6:
        room.take_in(centre, 0.12)


def _add_table(rng: Rng, room: Room) -> float:
    """Gives the height of the floor."""
    if rng.random() < 0.1:  # things on the floor itself
        room.low, room.high = room.low - rng.uniform(0, 1, 2), room.high + rng.uniform(0, 1, 2)
        room.bodies.insert(0, Body(Kind.NOTHING, [box((-4, -4, -0.1), (4, 4, 0))]))
        return 0.0
    margins = rng.exponential(rng.choice([0.06, 0.2, 0.4]), (2, 2))
    low, high = np.minimum(room.low - margins[0], -0.16), np.maximum(room.high + margins[1], 0.16)
    floor, thickness = -rng.uniform(0.33, 0.9), rng.uniform(0.02, 0.1)
    parts = [box((*low, -thickness), (*high, 0))]
    if rng.random() < 0.08:
        radius = float(length(room.high - room.low)) / 2 + margins[0, 0] / 2
        middle = (room.low + room.high) / 2
        low, high = middle - radius, middle + radius
        parts = [drum((*middle, -thickness), radius, thickness)]
    elif rng.random() < 0.15:  # a raised rim
        wide, top = rng.uniform(0.01, 0.04), rng.uniform(0.004, 0.035)
        for side in _SIDES[rng.random(4) < 0.7]:
            start = np.where(side > 0, high, low - wide * (side < 0))
            end = np.where(side < 0, low, high + wide * (side > 0))
            parts.append(box((*start, -thickness), (*end, top)))
    room.low, room.high = low, high
    room.bodies.insert(0, Body(Kind.NOTHING, parts))
    middle, half = (low + high) / 2, (high - low) * 0.34
    legs = [drum((*middle + half * (x, y), floor), 0.03, -floor - 0.01) for x, y in
            ((1, 1), (1, -1), (-1, 1), (-1, -1))]  # fmt: skip
    room.bodies.append(Body(Kind.NOTHING, [box((-4, -4, floor - 0.1), (4, 4, floor)), *legs]))
    return floor


def _add_walls(rng: Rng, room: Room, floor: float) -> None:
    for side in range(4):
        if room.faces_camera(side) or rng.random() < 0.45:
            continue
        gap = rng.choice([0, 0, rng.uniform(0, 0.15), rng.uniform(0, 1.5)])
        top = rng.choice([2.0, rng.uniform(0.15, 0.6)])
        ends = rng.choice([2.5, rng.uniform(0.3, 0.7)], 2)
        parts = [box((gap, -ends[0], floor), (gap + 0.04, ends[1], top))]
        for _ in range(rng.choice([0, 0, 2, 4])):  # posts, rails and sockets
            y, z = rng.uniform((-0.6, 0), (0.6, top))
            wide, tall = ((0.04, 2), (2, 0.04), (0.08, 0.08))[rng.integers(3)]
            low, high = (y - wide / 2, z - tall / 2), (y + wide / 2, min(z + tall / 2, top))
            parts.append(box((gap - rng.uniform(0.005, 0.04), *low), (gap, *high)))
        if rng.random() < 0.12:  # a curtain
            folds = np.cumsum(rng.uniform(0.04, 0.12, 20)) - 0.8
            parts += [drum((gap + 0.03, y, floor), rng.uniform(0.03, 0.06), 2) for y in folds]
        lean = make_pose(rotation_from_vector((0, rng.choice([0, 0, rng.uniform(0, 0.4)]), 0)))
        room.add_at(side, Kind.NOTHING, Body(Kind.NOTHING, parts).moved(lean).parts)


def _add_surroundings(rng: Rng, room: Room, floor: float, spare: Sequence[Item]) -> None:
    """Chairs, stands, and other furniture with things on it, past the table's edge."""
    for _ in range(rng.choice([0, 1, 3, 5]) if floor else 0):
        side, y = _side_in_view(rng, room), rng.normal(0, 0.3)
        gap, form = rng.uniform(0.01, 0.2), rng.integers(4)
        top = rng.uniform(0, 0.12 if room.faces_camera(side) else 0.55)
        deep, wide = rng.uniform((0.02, 0.03), (0.4, 0.3))
        parts = [box((gap, y - wide, floor), (gap + deep, y + wide, top))]
        if form == 1:
            parts = [ball((gap + 0.05, y, top - 0.2), (0.05, 0.22, 0.25))]
        elif form == 2:
            bend = (gap + 0.03, y, top)
            joints = np.array([(gap + 0.03, y, floor), bend, bend + rng.normal((0.1, 0, 0), 0.12)])
            parts = limbs(list(joints), rng.uniform(0.008, 0.03))
        elif form == 3:
            things, half = _centred(rng, spare)
            centre = np.array(
                [gap + 0.03 + half[0], y, rng.choice([floor, -rng.uniform(0.05, 0.2)])]
            )
            parts = [box((*centre[:2] - half, floor - 0.01), centre + np.append(half, 0))]
            parts += [thing.moved(make_pose(position=centre)).parts[0] for thing in things]
        room.add_at(side, Kind.NOTHING, parts)


def _add_parked_arms(rng: Rng, room: Room) -> None:
    """Thick links that rest beside the table, and reach a little over its edge."""
    side = int(rng.integers(4))
    for y in rng.normal(0, 0.2, rng.integers(1, 3)):
        radius = rng.uniform(0.04, 0.1)
        joint = np.array([rng.uniform(-0.3, 1) * radius, y, rng.uniform(0.2, 2) * radius])
        ends = joint + rng.normal((0.2, 0, 0), (0.1, 0.2, 0.07), (2, 3))
        parts = [ball(joint, radius * rng.uniform(0.9, 1.3, 3))]
        room.add_at(side, Kind.NOTHING, parts + limbs([ends[0], joint, ends[1]], radius))


def _add_person(rng: Rng, room: Room, taken: tuple[Floats, Floats]) -> None:
    side, gap = _side_in_view(rng, room), rng.uniform(0.13, 0.3)
    free = room.edge(side) - max(corner @ _SIDES[side] for corner in taken)
    place = make_pose(yaw_rotation(np.pi + rng.normal(0, 0.2)), (gap, rng.normal(0, 0.2), 0))
    body = bodies.person(rng, min(gap + free - 0.05, 0.55)).moved(place)
    room.add_at(side, Kind.NOTHING, body.parts)


def _add_intruder(rng: Rng, room: Room) -> None:
    """An arm that enters the image from one side, well above the table."""
    for _ in range(rng.integers(1, 3)):
        turn = rng.uniform(0, 2 * np.pi)
        way = np.array([np.cos(turn), 0.75 * np.sin(turn), 0])
        depth = room.distance * rng.uniform(0.5, 0.85)
        ends = depth * (np.outer([1.3, rng.uniform(0.4, 0.65)], way) + np.array([0, 0, 1]))
        outside, inside = np.maximum(transform(room.world_from_camera, ends), (-9, -9, 0.12))
        parts = limbs([outside, inside], rng.uniform(0.025, 0.07))
        if inside[2] > 0.25 and rng.random() < 0.6:
            parts += bodies.gripper(rng, inside)
        room.bodies.append(Body(Kind.NOTHING, parts))
