"""The three domains of `examples/tasks`."""

from itertools import pairwise

from tutee.bench.tasks.draft import Draft


def stacking(draft: Draft) -> None:
    blocks = draft.rest("block")
    draft.init.append("hand-empty")
    for tower in draft.towers(blocks):
        draft.init += [f"on-table {tower[0]}", f"clear {tower[-1]}"]
        draft.init += [f"on {top} {below}" for below, top in pairwise(tower)]
    draft.goal += [
        f"on {top} {low}" for tower in draft.towers(blocks) for low, top in pairwise(tower)
    ]


def clearing(draft: Draft) -> None:
    tables, (counter,) = draft.share("table", 0.02, 0.15), draft.some("counter", 1)
    draft.init += [f"robot-at {counter}", *(f"free {arm}" for arm in draft.some("arm", 2))]
    for item in draft.rest("item"):
        draft.init.append(f"at {item} {draft.any(tables)}")
        draft.goal.append(f"at {item} {counter}")
    draft.goal += [f"wiped {table}" for table in tables]


def coffee(draft: Draft) -> None:
    places, guests = draft.share("place", 0.05, 0.2, least=2), draft.share("guest", 0.25, 0.38)
    draft.init += [f"waiter-at {draft.any(places)}", f"machine-at {places[0]}", "hand-free"]
    for mug in draft.rest("mug"):
        draft.init += [f"at {mug} {draft.any(places)}", f"clean {mug}"]
    draft.init += [f"seated {guest} {draft.any(places[1:])}" for guest in guests]
    draft.goal += [f"served {guest}" for guest in guests]


GENERATORS = (stacking, clearing, coffee)
