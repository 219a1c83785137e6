"""Random solvable problems for the domains in `domains/`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

DOMAINS = Path(__file__).with_name("domains")


@dataclass
class Draft:
    """A problem under way."""

    size: int
    random: Random
    objects: dict[str, list[str]] = field(default_factory=dict)
    init: list[str] = field(default_factory=list)
    goal: list[str] = field(default_factory=list)

    def some(self, kind: str, count: int) -> list[str]:
        self.objects[kind] = [f"{kind}{number + 1}" for number in range(max(1, count))]
        return self.objects[kind]

    def rest(self, kind: str) -> list[str]:
        """As many as make up the problem's size."""
        return self.some(kind, self.size - sum(map(len, self.objects.values())))

    def share(self, kind: str, low: float, high: float, least: int = 1) -> list[str]:
        return self.some(kind, max(least, int(self.size * self.random.uniform(low, high))))

    def any(self, names: Sequence[str]) -> str:
        return self.random.choice(names)

    def few(self, names: Sequence[str], share: float) -> list[str]:
        return self.random.sample(names, max(1, int(len(names) * share)))

    def connect(self, predicate: str, names: Sequence[str]) -> None:
        """A connected map with about three ways out of each place."""
        links = [(name, self.any(names[:at])) for at, name in enumerate(names) if at]
        links += [(self.any(names), self.any(names)) for _ in names[::2]]
        self.both_ways(predicate, (link for link in links if link[0] != link[1]))

    def both_ways(self, predicate: str, links: Iterable[tuple[str, str]]) -> None:
        for one, other in links:
            self.init += [f"{predicate} {one} {other}", f"{predicate} {other} {one}"]

    def towers(self, names: Sequence[str]) -> list[list[str]]:
        shuffled = self.random.sample(names, len(names))
        cuts = self.random.sample(range(1, len(names)), self.random.randint(0, len(names) // 5))
        return [shuffled[low:high] for low, high in pairwise([0, *sorted(cuts), len(names)])]


GENERATORS: dict[str, Callable[[Draft], None]] = {}


def generate(domain: str, size: int, seed: int) -> str:
    """PDDL for a problem with `size` objects, or the fewest that the domain allows."""
    draft = Draft(size, Random(f"{domain} {size} {seed}"))
    GENERATORS[domain](draft)
    objects = "\n    ".join(f"{' '.join(names)} - {kind}" for kind, names in draft.objects.items())
    init, goal = (
        "\n    ".join(f"({fact})" for fact in dict.fromkeys(facts))
        for facts in (draft.init, draft.goal)
    )
    return (
        f"(define (problem {domain}-{size})\n  (:domain {domain})\n  (:objects\n    {objects})\n"
        f"  (:init\n    {init})\n  (:goal (and\n    {goal})))\n"
    )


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
