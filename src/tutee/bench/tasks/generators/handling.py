"""Development domains in which most steps are work on objects."""

from itertools import pairwise

from tutee.bench.tasks.draft import Draft


def piles(draft: Draft) -> None:
    piles = draft.some("pile", draft.random.randint(1, 3))
    pallets, blocks = draft.some("pallet", len(piles)), draft.rest("block")
    piled = draft.few(blocks, draft.any([0, 0.5, 1]))
    draft.init += ["at-table", "empty"]
    draft.init += [f"on-table {block}" for block in blocks if block not in piled]
    draft.init += [
        f"{'blue' if 2 * at < len(blocks) else 'red'} {b}" for at, b in enumerate(blocks)
    ]

    def pile_up(facts: list[str], names: list[str]) -> dict[str, str]:
        tops = dict(zip(piles, pallets, strict=True))
        for block in names:
            pile = draft.any(piles)
            facts.append(f"on {block} {tops[pile]}")
            tops[pile] = block
        return tops

    tops = pile_up(draft.init, piled)
    draft.init += [f"top {top} {pile}" for pile, top in tops.items()]
    pile_up(draft.goal, blocks)


def workshop(draft: Draft) -> None:
    colours = draft.share("colour", 0.04, 0.1, least=2)
    draft.init.append("hand-free")
    for at, machine in enumerate(draft.some("machine", draft.random.randint(3, 6))):
        kind = ("drill", "sander", "sprayer")[at % 3]
        draft.init += [f"vacant {machine}", f"{kind} {machine}"]
        draft.init += [f"loaded {machine} {colours[0]}"] * (kind == "sprayer")
    for part in draft.rest("part"):
        draft.init += [f"on-bench {part}", f"raw {part}"]
        jobs = [f"painted {part} {draft.any(colours)}", f"drilled {part}"]
        draft.goal += [f"on-bench {part}", *draft.few(jobs, draft.any([0.5, 0.5, 1]))]


def painting(draft: Draft) -> None:
    colours = draft.share("colour", 0.04, 0.15, least=2)
    draft.init += ["free", "brush-clean"]
    for block in draft.rest("block"):
        draft.init += [f"on-table {block}", f"bare {block}"]
        draft.goal += [f"coloured {block} {draft.any(colours)}", f"boxed {block}"]


def assembly(draft: Draft) -> None:
    tools, parts = draft.share("tool", 0.04, 0.15), draft.rest("part")
    draft.init += ["hand-free", f"fastened {parts[0]}", *(f"racked {tool}" for tool in tools)]
    for at, part in enumerate(parts[1:], 1):
        draft.init += [f"rests-on {part} {draft.any(parts[:at])}", f"stocked {part}"]
        draft.init.append(f"takes {part} {draft.any(tools)}")
    draft.goal += [f"fastened {part}" for part in draft.few(parts, 1)]


def laundry(draft: Draft) -> None:
    draft.init += [f"vacant {washer}" for washer in draft.share("washer", 0.02, 0.06)]
    drawers = draft.share("drawer", 0.05, 0.2)
    draft.init += [f"{draft.any(['open', 'shut'])} {drawer}" for drawer in drawers]
    draft.goal += [f"shut {drawer}" for drawer in drawers]
    for garment in draft.rest("garment"):
        draft.init.append(f"{draft.any(['dirty', 'dirty', 'wet', 'dry'])} {garment}")
        draft.goal.append(f"in {garment} {draft.any(drawers)}")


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


def spanner(draft: Draft) -> None:
    spots, nuts = draft.share("spot", 0.1, 0.25, least=2), draft.share("nut", 0.25, 0.36)
    draft.init += [f"fitter-at {spots[0]}", *(f"path {a} {b}" for a, b in pairwise(spots))]
    for each in draft.rest("spanner"):
        draft.init += [f"lies {each} {draft.any(spots[:-1])}", f"sound {each}"]
    for nut in nuts:
        draft.init += [f"fixed {nut} {spots[-1]}", f"loose {nut}"]
        draft.goal.append(f"tight {nut}")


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


def repair(draft: Draft) -> None:
    drivers, devices = draft.share("driver", 0.04, 0.1), draft.share("device", 0.35, 0.44)
    draft.init += ["clamp-free", "hand-free", *(f"spare {each}" for each in draft.rest("battery"))]
    for each in devices:
        draft.init += [f"{state} {each}" for state in ("queued", "shut", "flat")]
        draft.init.append(f"fits {draft.any(drivers)} {each}")
        draft.goal += [f"powered {each}", f"returned {each}"]


GENERATORS = (repair, piles, workshop, painting, assembly, laundry, snacks, spanner, satellite)
