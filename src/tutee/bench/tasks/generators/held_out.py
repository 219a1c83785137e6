"""Domains that no change of the planner was made for."""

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


def mail(draft: Draft) -> None:
    streets, houses = draft.share("street", 0.1, 0.25, least=2), draft.share("house", 0.1, 0.3)
    draft.connect("leads", streets)
    draft.init += [f"in {streets[0]}", f"office {draft.any(streets)}"]
    draft.init += [f"stands {house} {draft.any(streets)}" for house in houses]
    letters = draft.rest("letter")
    draft.init += [f"stamped {letter}" for letter in draft.few(letters, 0.5)]
    for letter in letters:
        draft.init.append(f"posted {letter} {draft.any(streets)}")
        draft.init.append(f"addressed {letter} {draft.any(houses)}")
        draft.goal.append(f"delivered {letter}")


GENERATORS = (recycling, laying, pipetting, mail)
