"""`unsolvable` needs a proof, and a problem with a plan gets one, whatever the schema does."""

import random
from collections import deque
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee.bench.tasks.referee import accepts
from tutee.errors import CannotDo
from tutee.tasks.experience import Experience
from tutee.tasks.learning.learner import learn
from tutee.tasks.planning import grounding
from tutee.tasks.planning.planner import plan, solve
from tutee.tasks.strips import Action, Domain, Operator, Problem, holds, negate, validate

# A cart gets about in three ways, of which only the way out onto the yard is plain travel.
SHED = """(define (domain shed) (:requirements :strips :typing)
  (:types stall yard - spot cart pot spot)
  (:predicates (at ?c - cart ?s - spot) (next ?a ?b - spot) (free ?s - stall) (empty ?c - cart)
               (outside ?p - pot) (bears ?c - cart ?p - pot) (housed ?p - pot))
  (:action roll :parameters (?c - cart ?a ?b - stall)
    :precondition (and (at ?c ?a) (next ?a ?b) (free ?b))
    :effect (and (at ?c ?b) (free ?a) (not (at ?c ?a)) (not (free ?b))))
  (:action leave :parameters (?c - cart ?a - stall ?b - yard)
    :precondition (and (at ?c ?a) (next ?a ?b)) :effect (and (at ?c ?b) (free ?a) (not (at ?c ?a))))
  (:action enter :parameters (?c - cart ?a - yard ?b - stall)
    :precondition (and (at ?c ?a) (next ?a ?b) (free ?b))
    :effect (and (at ?c ?b) (not (at ?c ?a)) (not (free ?b))))
  (:action load :parameters (?c - cart ?p - pot ?y - yard)
    :precondition (and (at ?c ?y) (outside ?p) (empty ?c))
    :effect (and (bears ?c ?p) (not (outside ?p)) (not (empty ?c))))
  (:action house :parameters (?c - cart ?p - pot ?a - spot ?b - stall)
    :precondition (and (at ?c ?a) (next ?a ?b) (free ?b) (bears ?c ?p))
    :effect (and (housed ?p) (empty ?c) (not (bears ?c ?p)) (not (free ?b)))))"""


def shed(stalls, pots):
    """The stalls lie in a row, with the cart in the last."""
    row, pots = [f"s{at}" for at in range(stalls)], [f"p{at}" for at in range(pots)]
    init = [f"(next {a} {b}) (next {b} {a})" for a, b in pairwise(["y", *row])]
    init += [f"(free {stall})" for stall in row[:-1]] + [f"(outside {pot})" for pot in pots]
    return (
        f"(define (problem p) (:domain shed) (:objects c - cart y - yard {' '.join(row)} - stall "
        f"{' '.join(pots)} - pot) (:init (at c {row[-1]}) (empty c) {' '.join(init)}) "
        f"(:goal (and {' '.join(f'(housed {pot})' for pot in pots)})))"
    )


def test_travel_of_several_kinds_is_no_proof_of_anything(learn_from, plan_for, tmp_path):
    steps = "(roll c s1 s0) (leave c s0 y) (load c p0 y) (house c p0 y s0)"
    learn_from("", task="shed", domain=SHED, problem=shed(2, 1), plan=steps)
    for stalls, pots in ((2, 1), (4, 4), (7, 5)):
        reply = plan_for("shed", shed(stalls, pots))
        assert accepts(tmp_path / "given.domain", tmp_path / "problem.pddl", reply["plan"])
    assert plan_for("shed", shed(3, 4), status=1)["reason"] == "unsolvable"
    reply = plan_for("shed", shed(30, 31), "--time-limit", 0.3, status=1)
    assert reply["reason"] in ("no_plan", "out_of_scope")


def random_problem(seed):
    chance, arities = random.Random(seed), {"p": 0, "q": 1, "r": 1, "at": 1, "link": 2}

    def atoms(most, terms, predicates=tuple(arities)):
        chosen = chance.choices(predicates, k=chance.randint(1, most))
        return tuple(dict.fromkeys((p, *chance.choices(terms, k=arities[p])) for p in chosen))

    def literals(most, terms):
        return tuple(negate(a) if chance.random() < 0.2 else a for a in atoms(most, terms))

    terms, changing, operators = ("?x", "?y"), ("p", "q", "r", "at"), {}
    for name in "abcd":
        effects = atoms(2, terms, changing), atoms(2, terms, changing)
        operators[name] = Operator(name, terms, (("object",),) * 2, literals(2, terms), *effects)
    domain = Domain("any", {}, {}, arities, operators)
    return Problem(domain, dict.fromkeys("uv", "object"), atoms(6, "uv"), literals(4, "uv"))


def shortest_plan(problem):
    actions = [
        Action(operator, dict(zip(operator.parameters, names, strict=True)))
        for operator in problem.domain.operators.values()
        for names in product(problem.objects, repeat=2)
    ]
    plans = {frozenset(problem.start): ()}
    waiting = deque(plans)
    while waiting:
        state = waiting.popleft()
        if all(holds(goal, state) for goal in problem.goal):
            return plans[state]
        for action in actions:
            after = state.difference(action.deletes).union(action.adds)
            if after not in plans and all(holds(need, state) for need in action.needs):
                plans[after] = (*plans[state], action.call)
                waiting.append(after)
    return None


@settings(max_examples=400)
@given(st.integers(0, 10**9), st.booleans())
def test_the_verdict_is_that_of_trying_everything(seed, too_large_to_ground):
    problem = random_problem(seed)
    shortest = shortest_plan(problem)
    with pytest.MonkeyPatch.context() as patch:
        if too_large_to_ground:
            patch.setattr(grounding, "_MOST_ACTIONS", 0)
        if shortest is None:
            with pytest.raises(CannotDo) as refusal:
                solve(problem)
            assert refusal.value.reason == "unsolvable"
            return
        assert too_large_to_ground or len(solve(problem)) == len(shortest)
        validate(problem, [action.call for action in solve(problem)])
        if shortest:
            validate(problem, plan([learn(Experience(problem, shortest))], problem).steps)
