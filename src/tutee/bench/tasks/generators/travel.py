"""Development domains in which most steps are travel."""

from itertools import combinations, pairwise

from tutee.bench.tasks.draft import Draft


def ferry(draft: Draft) -> None:
    ports = draft.share("port", 0.06, 0.4, least=2)
    draft.init += [f"moored {draft.any(ports)}", "empty"]
    draft.deliver(draft.rest("car"), ports)


def lift(draft: Draft) -> None:
    floors = draft.share("floor", 0.15, 0.65, least=2)
    draft.init += [f"lift-at {floors[0]}"]
    draft.init += [f"above {high} {low}" for low, high in combinations(floors, 2)]
    for passenger in draft.rest("passenger"):
        start, end = draft.random.sample(floors, 2)
        draft.init += [f"waits {passenger} {start}", f"wants {passenger} {end}"]
        draft.goal.append(f"served {passenger}")


def logistics(draft: Draft) -> None:
    cities = draft.share("city", 0.04, 0.1)
    airports, trucks = draft.some("airport", len(cities)), draft.some("truck", len(cities))
    places = airports + draft.some("place", 2 * len(cities))
    draft.init += [f"within {place} {cities[at % len(cities)]}" for at, place in enumerate(places)]
    for at, truck in enumerate(trucks):
        draft.init.append(f"at {truck} {draft.any(places[at :: len(cities)])}")
    draft.init += [
        f"at {plane} {draft.any(airports)}" for plane in draft.share("plane", 0.01, 0.04)
    ]
    draft.deliver(draft.rest("parcel"), places)


def transport(draft: Draft) -> None:
    towns, levels = draft.share("town", 0.15, 0.4, least=2), draft.some("level", 4)
    draft.connect("road", towns)
    draft.init += [f"next {less} {more}" for less, more in pairwise(levels)]
    for van in draft.share("van", 0.02, 0.06):
        draft.init += [f"parked {van} {draft.any(towns)}", f"room {van} {draft.any(levels[2:])}"]
    draft.deliver(draft.rest("parcel"), towns)


def drivers(draft: Draft) -> None:
    towns = draft.share("town", 0.15, 0.35, least=2)
    draft.connect("road", towns)
    draft.connect("path", towns)
    draft.deliver(draft.share("driver", 0.02, 0.05), towns, "stands")
    for van in draft.share("van", 0.02, 0.05):
        draft.init += [f"parked {van} {draft.any(towns)}", f"vacant {van}"]
    draft.deliver(draft.rest("parcel"), towns)


def doors(draft: Draft) -> None:
    rooms = draft.share("room", 0.25, 0.5, least=3)
    draft.connect("next", rooms)
    locked = draft.few(rooms[1:], 0.3)
    draft.init += [f"in {rooms[0]}", "free"]
    draft.init += [f"{'locked' if room in locked else 'open'} {room}" for room in rooms]
    for key, room in zip(draft.some("key", len(locked)), locked, strict=True):
        earlier = rooms[: rooms.index(room)]
        draft.init += [f"opens {key} {room}", f"key-at {key} {draft.any(earlier)}"]
    draft.deliver(draft.rest("thing"), rooms)


def grippers(draft: Draft) -> None:
    rooms, robots = draft.share("room", 0.02, 0.15, least=2), draft.share("robot", 0.01, 0.04)
    draft.init += [f"in {robot} {draft.any(rooms)}" for robot in robots]
    for at, gripper in enumerate(draft.some("gripper", 2 * len(robots))):
        draft.init += [f"part {gripper} {robots[at // 2]}", f"free {gripper}"]
    draft.deliver(draft.rest("ball"), rooms)


def trays(draft: Draft) -> None:
    places, trays = draft.share("place", 0.06, 0.15, least=2), draft.share("tray", 0.02, 0.04)
    draft.init += [f"near {places[0]}", "free", *(f"rests {t} {draft.any(places)}" for t in trays)]
    draft.deliver(draft.rest("cup"), places)


def rover(draft: Draft) -> None:
    rovers, sites = draft.share("rover", 0.02, 0.06, least=2), draft.rest("site")
    draft.connect("track", sites)
    for each in rovers:
        draft.init += [f"at {each} {draft.any(sites)}", f"empty {each}"]
    for tool in ("drill", "camera"):
        draft.init += [f"has-{tool} {each}" for each in draft.few(rovers, 0.7)]
    for mark in ("in-sight", "marker"):
        draft.init += [f"{mark} {site}" for site in draft.few(sites, 0.3)]
    for site in draft.few(sites, 0.4):
        draft.init.append(f"soil {site}")
        draft.goal.append(f"soil-reported {site}")
    draft.goal += [f"picture-reported {site}" for site in draft.few(sites, 0.25)]


def sweeping(draft: Draft) -> None:
    tiles, width = draft.rest("tile"), int(draft.size**0.5)
    draft.both_ways("beside", (pair for at, pair in enumerate(pairwise(tiles), 1) if at % width))
    draft.both_ways("beside", zip(tiles, tiles[width:], strict=False))
    start = draft.any(tiles)
    draft.init += [f"at {start}", f"swept {start}"]
    draft.goal += [f"swept {tile}" for tile in draft.few(tiles, draft.random.choice([0.5, 1]))]


def garden(draft: Draft) -> None:
    spots = draft.share("spot", 0.15, 0.4, least=2)
    draft.connect("path", spots)
    draft.init += [f"at {spots[0]}", "can-empty", *(f"tap {s}" for s in draft.few(spots, 0.2))]
    for bed in draft.rest("bed"):
        draft.init += [f"lies {bed} {draft.any(spots)}", f"{draft.any(['weedy', 'bare'])} {bed}"]
        draft.goal.append(f"watered {bed}")


def library(draft: Draft) -> None:
    places = draft.share("place", 0.15, 0.4, least=2)
    draft.connect("aisle", places)
    draft.init += [f"trolley-at {draft.any(places)}", f"desk {draft.any(places)}"]
    for book in draft.rest("book"):
        draft.init += [f"{how} {book} {draft.any(places)}" for how in ("lying", "belongs")]
        draft.goal.append(f"shelved {book}")


def elevators(draft: Draft) -> None:
    floors, counts = draft.share("floor", 0.1, 0.25, least=3), draft.some("count", 4)
    draft.init += [f"next {less} {more}" for less, more in pairwise(counts)]
    middle = len(floors) // 2
    for at, car in enumerate(draft.share("car", 0.02, 0.04, least=2)):
        served = floors[middle:] if at % 2 else floors[: middle + 1]
        draft.init += [f"stopped {car} {draft.any(served)}", f"load {car} {counts[0]}"]
        draft.init += [f"serves {car} {floor}" for floor in served]
    draft.deliver(draft.rest("person"), floors)


def forklift(draft: Draft) -> None:
    aisles, crates = draft.share("aisle", 0.08, 0.18, least=2), draft.share("crate", 0.25, 0.36)
    draft.connect("joins", aisles)
    bays = draft.few(draft.rest("bay"), 1)
    draft.init += [f"in {aisles[0]}", "forks-free", *(f"vacant {b}" for b in bays[len(crates) :])]
    draft.init += [f"faces {bay} {draft.any(aisles)}" for bay in bays]
    for crate, start, end in zip(crates, bays, draft.few(bays, 1), strict=False):
        draft.init.append(f"rests {crate} {start}")
        draft.goal.append(f"rests {crate} {end}")


GENERATORS = (
    elevators,
    forklift,
    ferry,
    lift,
    logistics,
    transport,
    drivers,
    doors,
    grippers,
    trays,
    rover,
    sweeping,
    garden,
    library,
)
