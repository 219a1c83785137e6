"""Random solvable problems for the domains in `domains/`."""

from pathlib import Path
from random import Random

from tutee.bench.tasks.draft import Draft
from tutee.bench.tasks.generators import examples, handling, held_out, travel

DOMAINS = Path(__file__).with_name("domains")
_GROUPS = {
    "Examples": examples.GENERATORS,
    "Held out": held_out.GENERATORS,
    "Development": travel.GENERATORS + handling.GENERATORS,
}
GENERATORS = {each.__name__: each for group in _GROUPS.values() for each in group}
GROUPS = {title: tuple(each.__name__ for each in group) for title, group in _GROUPS.items()}


def generate(domain: str, size: int, seed: int) -> str:
    """PDDL for a problem with `size` objects, or the fewest that the domain allows."""
    draft = Draft(size, Random(f"{domain} {size} {seed}"))
    GENERATORS[domain](draft)
    return draft.pddl(domain)
