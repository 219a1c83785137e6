"""Print a random problem: `python examples/tasks/generate.py stacking 200 > problem.pddl`."""

import argparse

from tutee.bench.tasks.problems import GENERATORS, generate

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("domain", choices=GENERATORS)
parser.add_argument("objects", type=int)
parser.add_argument("--seed", type=int, default=0)
given = parser.parse_args()
print(generate(given.domain, given.objects, given.seed), end="")
