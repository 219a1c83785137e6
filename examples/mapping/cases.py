"""The sorting and assembly cases of Fitzgerald et al., with both mappers.

The objects, their affordances and the order of hints follow the paper. It gives no hues, sizes or
positions, so those are made up.
"""

from tutee import Item, Mapper
from tutee.mapping.published import PublishedMapper

USES = {"bowl": {"fill", "stack"}, "cup": {"fill", "pour"}, "utensil": {"scoop", "pour"}}
RED, YELLOW, BLUE = 0, 55, 225


def dish(kind, hue, square_cm, x, y):
    return Item(hue, square_cm / 1e4, (x, y), USES[kind], {"empty", "full", "upright"})


def block(hue, square_cm, x, y):
    return Item(hue, square_cm / 1e4, (x, y), {"stack"})


def sorting():
    """Dishes are put away by kind, so any bowl may stand for any bowl."""
    sources = [
        dish("bowl", None, 120, 0.35, 0.30),
        dish("utensil", 210, 45, 0.45, 0.22),
        dish("cup", 10, 60, 0.38, 0.10),
        dish("bowl", 120, 260, 0.55, 0.02),
        dish("cup", 220, 75, 0.42, -0.12),
        dish("utensil", 30, 80, 0.58, -0.20),
        dish("bowl", 350, 190, 0.40, -0.31),
    ]
    targets = [
        dish("utensil", 100, 70, 0.52, 0.28),
        dish("bowl", 215, 230, 0.36, 0.17),
        dish("bowl", 55, 110, 0.50, -0.27),
        dish("utensil", 355, 40, 0.37, -0.02),
        dish("cup", 130, 85, 0.57, 0.08),
        dish("cup", 40, 55, 0.34, -0.19),
        dish("bowl", 280, 170, 0.48, -0.10),
    ]

    def right(mapping):
        return all(sources[s].affordances == targets[t].affordances for s, t in mapping.items())

    return sources, targets, {0: 2, 1: 0, 2: 5, 3: 6, 4: 4, 5: 3, 6: 1}, right


def assembly():
    """Blocks are stacked red, yellow, blue, the large ones first. The new blocks are smaller."""
    sources = [
        block(RED, 64, 0.40, 0.25),
        block(BLUE, 20, 0.52, 0.15),
        block(YELLOW, 55, 0.38, 0.03),
        block(RED, 33, 0.55, -0.06),
        block(BLUE, 45, 0.42, -0.17),
        block(YELLOW, 26, 0.50, -0.28),
    ]
    targets = [
        block(BLUE - 8, 27, 0.55, 0.22),
        block(RED + 5, 40, 0.37, -0.24),
        block(YELLOW - 4, 33, 0.53, -0.12),
        block(RED + 4, 19, 0.41, 0.11),
        block(YELLOW - 5, 16, 0.36, 0.29),
        block(BLUE - 7, 12, 0.46, -0.01),
    ]
    truth = {0: 1, 2: 2, 4: 0, 3: 3, 5: 4, 1: 5}
    return sources, targets, truth, truth.__eq__


def hints_needed(case, mapper_class):
    """The teacher gives hints in the order of the task's steps, until the mapping is right."""
    sources, targets, truth, right = case()
    mapper = mapper_class(sources, targets)
    for count, (source, target) in enumerate(truth.items(), 1):
        mapper.hint(source, target)
        if right(mapper.predict()):
            return count
    raise AssertionError("every object has its hint, so the mapping is right")


if __name__ == "__main__":
    for case in (sorting, assembly):
        for mapper_class in (PublishedMapper, Mapper):
            print(f"{case.__name__}, {mapper_class.__name__}: {hints_needed(case, mapper_class)}")
