"""Random solvable problems for the domains in `domains/`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

from tutee.bench.tasks.draft import Draft

DOMAINS = Path(__file__).with_name("domains")
GENERATORS: dict[str, Callable[[Draft], None]] = {}


def generate(domain: str, size: int, seed: int) -> str:
    """PDDL for a problem with `size` objects, or the fewest that the domain allows."""
    draft = Draft(size, Random(f"{domain} {size} {seed}"))
    GENERATORS[domain](draft)
    return draft.pddl(domain)


def generator(function: Callable[[Draft], None]) -> Callable[[Draft], None]:
    GENERATORS[function.__name__] = function
    return function


@generator
def stacking(draft: Draft) -> None:
    blocks = draft.rest("block")
    draft.init.append("hand-empty")
    for tower in draft.towers(blocks):
        draft.init += [f"on-table {tower[0]}", f"clear {tower[-1]}"]
        draft.init += [f"on {top} {below}" for below, top in pairwise(tower)]
    draft.goal += [
        f"on {top} {low}" for tower in draft.towers(blocks) for low, top in pairwise(tower)
    ]


@generator
def clearing(draft: Draft) -> None:
    tables, (counter,) = draft.share("table", 0.02, 0.15), draft.some("counter", 1)
    draft.init += [f"robot-at {counter}", *(f"free {arm}" for arm in draft.some("arm", 2))]
    for item in draft.rest("item"):
        draft.init.append(f"at {item} {draft.any(tables)}")
        draft.goal.append(f"at {item} {counter}")
    draft.goal += [f"wiped {table}" for table in tables]


@generator
def coffee(draft: Draft) -> None:
    places, guests = draft.share("place", 0.05, 0.2, least=2), draft.share("guest", 0.25, 0.38)
    draft.init += [f"waiter-at {draft.any(places)}", f"machine-at {places[0]}", "hand-free"]
    for mug in draft.rest("mug"):
        draft.init += [f"at {mug} {draft.any(places)}", f"clean {mug}"]
    draft.init += [f"seated {guest} {draft.any(places[1:])}" for guest in guests]
    draft.goal += [f"served {guest}" for guest in guests]


@generator
def ferry(draft: Draft) -> None:
    ports = draft.share("port", 0.06, 0.4, least=2)
    draft.init += [f"moored {draft.any(ports)}", "empty"]
    for car in draft.rest("car"):
        draft.init.append(f"at {car} {draft.any(ports)}")
        draft.goal.append(f"at {car} {draft.any(ports)}")


@generator
def lift(draft: Draft) -> None:
    floors = draft.share("floor", 0.15, 0.65, least=2)
    draft.init += [f"lift-at {floors[0]}"]
    draft.init += [f"above {high} {low}" for low, high in combinations(floors, 2)]
    for passenger in draft.rest("passenger"):
        start, end = draft.random.sample(floors, 2)
        draft.init += [f"waits {passenger} {start}", f"wants {passenger} {end}"]
        draft.goal.append(f"served {passenger}")


@generator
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
    for parcel in draft.rest("parcel"):
        draft.init.append(f"at {parcel} {draft.any(places)}")
        draft.goal.append(f"at {parcel} {draft.any(places)}")


@generator
def satellite(draft: Draft) -> None:
    satellites, modes = draft.share("satellite", 0.02, 0.06), draft.some("mode", 3)
    instruments = draft.some("instrument", 2 * len(satellites) + 1)
    directions = draft.rest("direction")
    for at, each in enumerate(instruments):
        draft.init += [f"carries {satellites[at % len(satellites)]} {each}"]
        draft.init += [f"supports {each} {mode}" for mode in (modes[at % 3], draft.any(modes))]
        draft.init += [f"reference {each} {draft.any(directions)}"]
    for each in satellites:
        draft.init += [f"pointing {each} {draft.any(directions)}", f"spare-power {each}"]
    draft.goal += [
        f"pointing {each} {draft.any(directions)}" for each in draft.few(satellites, 0.5)
    ]
    draft.goal += [f"imaged {each} {draft.any(modes)}" for each in draft.few(directions, 0.9)]


@generator
def spanner(draft: Draft) -> None:
    spots, nuts = draft.share("spot", 0.1, 0.25, least=2), draft.share("nut", 0.25, 0.36)
    draft.init += [f"fitter-at {spots[0]}", *(f"path {a} {b}" for a, b in pairwise(spots))]
    for each in draft.rest("spanner"):
        draft.init += [f"lies {each} {draft.any(spots[:-1])}", f"sound {each}"]
    for nut in nuts:
        draft.init += [f"fixed {nut} {spots[-1]}", f"loose {nut}"]
        draft.goal.append(f"tight {nut}")


@generator
def transport(draft: Draft) -> None:
    towns, levels = draft.share("town", 0.15, 0.4, least=2), draft.some("level", 4)
    draft.connect("road", towns)
    draft.init += [f"next {less} {more}" for less, more in pairwise(levels)]
    for van in draft.share("van", 0.02, 0.06):
        draft.init += [f"parked {van} {draft.any(towns)}", f"room {van} {draft.any(levels[2:])}"]
    for parcel in draft.rest("parcel"):
        draft.init.append(f"at {parcel} {draft.any(towns)}")
        draft.goal.append(f"at {parcel} {draft.any(towns)}")


@generator
def snacks(draft: Draft) -> None:
    places = draft.some("place", 3)
    draft.init += [f"at {tray} kitchen" for tray in draft.some("tray", 2)]
    children = draft.some("child", (draft.size - 5) // 4)
    allergic = draft.few(children, 0.4)
    for kind in ("bread", "filling"):
        portions = draft.some(kind, len(children))
        draft.init += [f"unused-{kind} {each}" for each in portions]
        draft.init += [f"safe-{kind} {each}" for each in draft.few(portions, 0.4)]
    draft.init += [f"unmade {sandwich}" for sandwich in draft.rest("sandwich")]
    for child in children:
        diet = "allergic" if child in allergic else "tolerant"
        draft.init += [f"{diet} {child}", f"waiting {child} {draft.any(places)}"]
        draft.goal.append(f"fed {child}")


@generator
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


@generator
def sweeping(draft: Draft) -> None:
    tiles, width = draft.rest("tile"), int(draft.size**0.5)
    draft.both_ways("beside", (pair for at, pair in enumerate(pairwise(tiles), 1) if at % width))
    draft.both_ways("beside", zip(tiles, tiles[width:], strict=False))
    start = draft.any(tiles)
    draft.init += [f"at {start}", f"swept {start}"]
    draft.goal += [f"swept {tile}" for tile in draft.few(tiles, draft.random.choice([0.5, 1]))]


@generator
def grippers(draft: Draft) -> None:
    rooms, robots = draft.share("room", 0.02, 0.15, least=2), draft.share("robot", 0.01, 0.04)
    draft.init += [f"in {robot} {draft.any(rooms)}" for robot in robots]
    for at, gripper in enumerate(draft.some("gripper", 2 * len(robots))):
        draft.init += [f"part {gripper} {robots[at // 2]}", f"free {gripper}"]
    for ball in draft.rest("ball"):
        draft.init.append(f"at {ball} {draft.any(rooms)}")
        draft.goal.append(f"at {ball} {draft.any(rooms)}")


@generator
def laundry(draft: Draft) -> None:
    draft.init += [f"vacant {washer}" for washer in draft.share("washer", 0.02, 0.06)]
    drawers = draft.share("drawer", 0.05, 0.2)
    draft.init += [f"{draft.any(['open', 'shut'])} {drawer}" for drawer in drawers]
    draft.goal += [f"shut {drawer}" for drawer in drawers]
    for garment in draft.rest("garment"):
        draft.init.append(f"{draft.any(['dirty', 'dirty', 'wet', 'dry'])} {garment}")
        draft.goal.append(f"in {garment} {draft.any(drawers)}")


@generator
def garden(draft: Draft) -> None:
    spots = draft.share("spot", 0.15, 0.4, least=2)
    draft.connect("path", spots)
    draft.init += [f"at {spots[0]}", "can-empty", *(f"tap {s}" for s in draft.few(spots, 0.2))]
    for bed in draft.rest("bed"):
        draft.init += [f"lies {bed} {draft.any(spots)}", f"{draft.any(['weedy', 'bare'])} {bed}"]
        draft.goal.append(f"watered {bed}")


@generator
def assembly(draft: Draft) -> None:
    tools, parts = draft.share("tool", 0.04, 0.15), draft.rest("part")
    draft.init += ["hand-free", f"fastened {parts[0]}", *(f"racked {tool}" for tool in tools)]
    for at, part in enumerate(parts[1:], 1):
        draft.init += [f"rests-on {part} {draft.any(parts[:at])}", f"stocked {part}"]
        draft.init.append(f"takes {part} {draft.any(tools)}")
    draft.goal += [f"fastened {part}" for part in draft.few(parts, 1)]


@generator
def library(draft: Draft) -> None:
    places = draft.share("place", 0.15, 0.4, least=2)
    draft.connect("aisle", places)
    draft.init += [f"trolley-at {draft.any(places)}", f"desk {draft.any(places)}"]
    for book in draft.rest("book"):
        draft.init += [f"{how} {book} {draft.any(places)}" for how in ("lying", "belongs")]
        draft.goal.append(f"shelved {book}")
