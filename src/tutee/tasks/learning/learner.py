"""From one experience to a schema: goal, abstraction, features, loops, variables and scope."""

from __future__ import annotations

from dataclasses import replace

from tutee.errors import BadInput, Unknown
from tutee.tasks.experience import Experience
from tutee.tasks.learning.causal_links import CausalLinks
from tutee.tasks.learning.generalisation import Generaliser
from tutee.tasks.learning.goal_inference import generalise, infer_goal
from tutee.tasks.learning.goal_order import learn_order
from tutee.tasks.learning.schema import (
    Schema,
)
from tutee.tasks.learning.scope import Scope
from tutee.tasks.strips import validate

MOST_STEPS = 2000


def learn(experience: Experience) -> Schema:
    if len(experience.plan) > MOST_STEPS:
        raise BadInput(
            "too_large", f"An experience may have {MOST_STEPS} steps. A small one teaches as much."
        )
    for name in experience.arguments:
        if name not in experience.problem.objects:
            raise Unknown("object", name, experience.problem.objects)
    actions = validate(experience.problem, experience.plan)
    if not actions:
        raise BadInput("empty_plan", "The plan has no steps, so there is nothing to learn from.")
    inferred, givens = infer_goal(experience, actions)
    problem = replace(experience.problem, goal=experience.problem.goal or inferred)
    if not problem.goal:
        raise BadInput("no_goal", "The plan changes nothing that could be a goal. State the goal.")
    experience = replace(experience, problem=problem)
    causes = CausalLinks.of(problem, actions)
    return Schema(
        experience,
        Generaliser(experience, actions, causes).body(),
        generalise(problem.goal, problem.objects, experience.arguments),
        givens,
        *learn_order(problem, causes.reached),
        Scope.of(problem, experience.hierarchy),
    )
