"""Domains that the planner was not run on while it was developed."""

from itertools import pairwise

from tutee.bench.tasks.draft import Draft


def recycling(draft: Draft) -> None:
    rooms, materials = draft.share("room", 0.1, 0.3, least=2), draft.some("material", 3)
    draft.connect("door", rooms)
    draft.init += [f"in {rooms[0]}", "hand-free", *(f"sink {r}" for r in draft.few(rooms, 0.2))]
    for at, each in enumerate(draft.share("bin", 0.06, 0.12, least=3)):
        draft.init += [f"stands {each} {draft.any(rooms)}", f"takes {each} {materials[at % 3]}"]
    for item in draft.rest("item"):
        draft.init += [f"lies {item} {draft.any(rooms)}", f"made-of {item} {draft.any(materials)}"]
        draft.init.append(f"{draft.any(['dirty', 'clean'])} {item}")
        draft.goal.append(f"recycled {item}")


def elevators(draft: Draft) -> None:
    floors, counts = draft.share("floor", 0.1, 0.25, least=3), draft.some("count", 4)
    draft.init += [f"next {less} {more}" for less, more in pairwise(counts)]
    middle = len(floors) // 2
    for at, car in enumerate(draft.share("car", 0.02, 0.04, least=2)):
        served = floors[middle:] if at % 2 else floors[: middle + 1]
        draft.init += [f"stopped {car} {draft.any(served)}", f"load {car} {counts[0]}"]
        draft.init += [f"serves {car} {floor}" for floor in served]
    draft.deliver(draft.rest("person"), floors)


def laying(draft: Draft) -> None:
    places = draft.share("place", 0.06, 0.14, least=3)
    seats = draft.some("seat", (draft.size - len(places)) // 3)
    draft.init += [f"near {places[0]}", "hand-free"]
    for thing in draft.some("plate", len(seats)) + draft.rest("napkin"):
        draft.init.append(f"stored {thing} {draft.any(places[:2])}")
    for seat in seats:
        draft.init += [f"belongs {seat} {draft.any(places[2:])}", f"crumbs {seat}"]
        draft.goal += [f"has-plate {seat}", f"has-napkin {seat}"]


def pipetting(draft: Draft) -> None:
    reagents = draft.share("reagent", 0.05, 0.12, least=2)
    draft.init += ["bare", "empty"]
    for tip in draft.some("tip", 2 * len(reagents)):
        draft.init += [f"racked {tip}", f"fresh {tip}"]
    for well in draft.rest("well"):
        draft.init.append(f"uncovered {well}")
        mixture = draft.random.sample(reagents, draft.random.randint(1, 2))
        draft.goal += [f"covered {well}", *(f"contains {well} {each}" for each in mixture)]


def forklift(draft: Draft) -> None:
    aisles, crates = draft.share("aisle", 0.08, 0.18, least=2), draft.share("crate", 0.25, 0.36)
    draft.connect("joins", aisles)
    bays = draft.few(draft.rest("bay"), 1)
    draft.init += [f"in {aisles[0]}", "forks-free", *(f"vacant {b}" for b in bays[len(crates) :])]
    draft.init += [f"faces {bay} {draft.any(aisles)}" for bay in bays]
    for crate, start, end in zip(crates, bays, draft.few(bays, 1), strict=False):
        draft.init.append(f"rests {crate} {start}")
        draft.goal.append(f"rests {crate} {end}")


GENERATORS = (recycling, elevators, laying, pipetting, forklift)
