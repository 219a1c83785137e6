from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee.bench.tasks.problems import DOMAINS, GENERATORS, generate
from tutee.bench.tasks.referee import accepts
from tutee.tasks.experience import Experience
from tutee.tasks.learning.learner import learn
from tutee.tasks.pddl import read_domain, read_plan, read_problem
from tutee.tasks.planning.planner import plan
from tutee.tasks.planning.shorten import shorten
from tutee.tasks.strips import validate

EXAMPLES = Path(__file__).parents[2] / "examples/tasks"


def problem_text(domain, objects, init, goal):
    return (
        f"(define (problem p) (:domain {domain}) (:objects {objects}) (:init {init}) "
        f"(:goal (and {goal})))"
    )


def blocks(names, goal):
    init = " ".join(f"(on-table {name}) (clear {name})" for name in names)
    return problem_text("stacking", f"{' '.join(names)} - block", f"(hand-empty) {init}", goal)


def read(name, text, folder):
    domain = read_domain(DOMAINS / name / "domain.pddl")
    (folder / "read.pddl").write_text(text)
    return read_problem(folder / "read.pddl", {name: domain})


@pytest.mark.parametrize("name", GENERATORS)
def test_one_small_experience_solves_a_larger_problem(name, learn_from, plan_for, tmp_path):
    text = (DOMAINS / name / "experience.pddl").read_text()
    experience = read(name, text, tmp_path)
    assert len(experience.objects) - len(experience.domain.constants) <= 6
    learn_from(name)
    reply = plan_for(name, generate(name, 24, 50))
    assert not reply["searched"]
    assert accepts(DOMAINS / name / "domain.pddl", tmp_path / "problem.pddl", reply["plan"])


@pytest.mark.parametrize("name", ["stacking", "clearing", "coffee", "piles"])
def test_200_objects_need_no_search(name, learn_from, plan_for):
    learn_from(name)
    reply = plan_for(name, generate(name, 200, 50))
    assert not reply["searched"] and 200 < len(reply["plan"]) < 1600


def test_the_referee_refuses_half_a_plan():
    files = (EXAMPLES / "coffee/domain.pddl", EXAMPLES / "coffee/experience.pddl")
    steps = read_plan(EXAMPLES / "coffee/experience.plan")
    assert accepts(*files, steps) and not accepts(*files, steps[:5])


@given(st.sampled_from(sorted(GENERATORS)), st.integers(14, 24), st.integers(50, 999))
def test_any_generated_problem_is_solved(tmp_path_factory, name, size, seed):
    folder = tmp_path_factory.mktemp("problem")
    small = read(name, (DOMAINS / name / "experience.pddl").read_text(), folder)
    schema = learn(Experience(small, tuple(read_plan(DOMAINS / name / "experience.plan"))))
    problem = read(name, generate(name, size, seed), folder)
    found = plan([schema], problem, time_limit=300)
    assert len(validate(problem, found.steps)) == len(found.steps) and not found.searched


def test_a_tower_from_the_table_takes_the_fewest_steps(learn_from, plan_for):
    learn_from("stacking")
    names = [f"b{number}" for number in range(60)]
    goal = " ".join(f"(on {names[at]} {names[at + 1]})" for at in range(59))
    reply = plan_for("stacking", blocks(names, goal))
    assert len(reply["plan"]) == 2 * 59 and not reply["departures"] and not reply["scope_misfits"]


def test_an_order_that_the_experience_is_too_small_to_show(learn_from, plan_for):
    learn_from("stacking", problem=blocks("ab", "(on a b)"), plan="(pick-up a) (stack a b)")
    reply = plan_for("stacking", blocks("abcde", "(on a b) (on b c) (on c d) (on d e)"))
    assert len(reply["plan"]) == 8 and not reply["searched"]


def test_sites_along_a_track_are_visited_in_one_sweep(learn_from, plan_for):
    learn_from("rover")
    sites = [f"s{number}" for number in range(40)]
    wanted = sites[1::2] + sites[2::2]
    tracks = "".join(f"(track {a} {b}) (track {b} {a})" for a, b in pairwise(sites))
    text = problem_text(
        "rover",
        f"r - rover {' '.join(sites)} - site",
        f"(at r s0) (empty r) (has-drill r) (in-sight s39) {tracks}"
        + "".join(f"(soil {site})" for site in wanted),
        "".join(f"(soil-reported {site})" for site in reversed(wanted)),
    )
    assert [step[0] for step in plan_for("rover", text)["plan"]].count("drive") == 39


def test_two_crates_swap_bays_by_way_of_a_third(learn_from, plan_for):
    learn_from("forklift")
    text = problem_text(
        "forklift",
        "near far - aisle a b c - bay x y - crate",
        "(in near) (forks-free) (joins near far) (joins far near) (faces a near) (faces b near) "
        "(faces c far) (rests x a) (rests y b) (vacant c)",
        "(rests x b) (rests y a)",
    )
    reply = plan_for("forklift", text)
    assert len(reply["plan"]) == 10 and not reply["searched"]


def test_a_chain_that_cannot_be_built_from_the_bottom(learn_from, plan_for):
    domain = """(define (domain chain) (:predicates (loose ?x) (hangs ?x ?y))
      (:action hook :parameters (?x ?y) :precondition (and (loose ?x) (loose ?y))
        :effect (and (hangs ?x ?y) (not (loose ?x)))))"""

    def chain(names):
        goal = "".join(f"(hangs {x} {y})" for x, y in pairwise(names))
        return problem_text("chain", " ".join(names), "".join(f"(loose {x})" for x in names), goal)

    learn_from("", task="chain", domain=domain, problem=chain("ab"), plan="(hook a b)")
    reply = plan_for("chain", chain("abcdefgh"))
    assert len(reply["plan"]) == 7 and not reply["searched"]


def test_both_arms_fill_before_the_robot_drives(learn_from, plan_for):
    learn_from("clearing")
    items = [f"i{number}" for number in range(7)]
    text = problem_text(
        "clearing",
        f"t - table c - counter l r - arm {' '.join(items)} - item",
        "(robot-at t) (free l) (free r)" + "".join(f"(at {item} t)" for item in items),
        "".join(f"(at {item} c)" for item in items),
    )
    assert [step[0] for step in plan_for("clearing", text)["plan"]].count("drive") == 7


def test_the_hierarchy_leaves_driving_to_the_concrete_level(learn_from, plan_for, tmp_path):
    shown = learn_from("coffee", "--hierarchy", EXAMPLES / "coffee/hierarchy.yaml")["message"]
    assert "drive" not in shown and "waiter-at" not in shown and "(serve ?mug1 ?guest1)" in shown
    reply = plan_for("coffee", generate("coffee", 20, 50))
    assert {step[0] for step in reply["abstract_plan"]} == {"take", "fill", "serve"}
    assert "drive" in {step[0] for step in reply["plan"]}
    assert accepts(DOMAINS / "coffee/domain.pddl", tmp_path / "problem.pddl", reply["plan"])


WASHING = """(define (domain washing) (:predicates (dirty ?d) (clean ?d) (fragile ?d))
  (:action by-machine :parameters (?d) :precondition (dirty ?d) :effect (clean ?d))
  (:action by-hand :parameters (?d) :precondition (dirty ?d) :effect (clean ?d)))"""


def dishes(names, fragile):
    init = [f"(dirty {name})" for name in names] + [f"(fragile {name})" for name in fragile]
    return problem_text(
        "washing", " ".join(names), "".join(init), "".join(f"(clean {n})" for n in names)
    )


def test_scope_picks_the_schema_and_the_plan_follows_it(learn_from, plan_for):
    for fragile, way in (("ab", "by-hand"), ("", "by-machine")):
        steps = f"({way} a) ({way} b)"
        learn_from("", task="wash", domain=WASHING, problem=dishes("ab", fragile), plan=steps)
    for fragile, way, schema in (("wxyz", "by-hand", 1), ("", "by-machine", 2)):
        reply = plan_for("wash", dishes("wxyz", fragile))
        assert {step[0] for step in reply["plan"]} == {way} and reply["schema"] == schema


def test_features_pick_the_step_for_each_object(learn_from, plan_for):
    steps = "(by-hand a) (by-hand b) (by-machine c) (by-machine d)"
    learn_from("", task="wash", domain=WASHING, problem=dishes("abcd", "ab"), plan=steps)
    reply = plan_for("wash", dishes("uvwxyz", "vxz"))
    assert [step[0] for step in reply["plan"]] == ["by-hand"] * 3 + ["by-machine"] * 3
    assert {step[1] for step in reply["plan"][:3]} == set("vxz")


def test_goals_that_block_the_way_are_reached_in_the_shown_order(learn_from, plan_for):
    domain = """(define (domain mop) (:predicates (at ?t) (next ?a ?b) (dry ?t) (mopped ?t))
      (:action on :parameters (?a ?b) :precondition (and (at ?a) (next ?a ?b) (dry ?b))
        :effect (and (at ?b) (not (at ?a))))
      (:action back :parameters (?a ?b) :precondition (and (at ?a) (next ?b ?a) (dry ?b))
        :effect (and (at ?b) (not (at ?a))))
      (:action mop :parameters (?a ?b) :precondition (and (at ?a) (next ?a ?b) (dry ?b))
        :effect (and (mopped ?b) (not (dry ?b)))))"""

    def corridor(length):
        tiles = [f"t{number}" for number in range(length + 1)]
        init = "".join(f"(next t{at} t{at + 1}) (dry t{at + 1})" for at in range(length))
        goal = "".join(f"(mopped {tile})" for tile in tiles[1:])
        return problem_text("mop", " ".join(tiles), f"(at t0) (dry t0) {init}", goal)

    steps = "(on t0 t1) (mop t1 t2) (back t1 t0) (mop t0 t1)"
    learn_from("", task="mop", domain=domain, problem=corridor(2), plan=steps)
    reply = plan_for("mop", corridor(30))
    assert len(reply["plan"]) == 88 and not reply["searched"]


def test_search_takes_over_where_the_schema_leads_nowhere(learn_from, plan_for):
    domain = """(define (domain fuse) (:predicates (whole) (lit) (rung) (spare))
      (:action light :parameters () :precondition (whole) :effect (and (lit) (not (whole))))
      (:action ring :parameters () :precondition (whole) :effect (and (rung) (not (whole))))
      (:action both :parameters () :precondition (and (whole) (spare))
        :effect (and (lit) (rung) (not (whole)))))"""
    for step, goal in (("(light)", "(lit)"), ("(ring)", "(rung)")):
        small = problem_text("fuse", "", "(whole)", goal)
        learn_from("", task="fuse", domain=domain, problem=small, plan=step)
    reply = plan_for("fuse", problem_text("fuse", "", "(whole) (spare)", "(lit) (rung)"))
    assert reply["plan"] == [["both"]] and reply["searched"]


def test_a_goal_that_holds_needs_no_steps(learn_from, plan_for):
    learn_from("stacking")
    assert plan_for("stacking", blocks("ab", "(on-table a)"))["plan"] == []


def test_unsolvable_problems_get_a_reason(learn_from, plan_for):
    learn_from("stacking")
    assert (
        plan_for("stacking", blocks("abc", "(on a b) (on b a)"), status=1)["reason"] == "unsolvable"
    )
    large = blocks([f"b{number}" for number in range(100)], "(on b1 b2) (on b2 b1)")
    reply = plan_for("stacking", large, "--time-limit", 0.3, status=1)
    assert reply["reason"] == "no_plan" and "0.3 s" in reply["message"]

    learn_from("coffee")
    text = generate("coffee", 100, 50).replace("(machine-at place1)", "")
    reply = plan_for("coffee", text, status=1)
    assert reply["reason"] == "unsolvable" and "(served guest1)" in reply["message"]


def test_a_goal_never_shown_is_outside_every_scope(learn_from, plan_for):
    learn_from(
        "rover",
        plan="(drive r1 s1 s2) (sample r1 s2) (drive r1 s2 s3) (report-soil r1 s2 s3)",
        problem=(DOMAINS / "rover/experience.pddl").read_text().split("(:goal")[0]
        + "(:goal (soil-reported s2)))",
    )
    reply = plan_for("rover", generate("rover", 20, 50), status=1)
    assert reply["reason"] == "out_of_scope" and "picture-reported" in reply["message"]


def test_needless_steps_are_dropped(tmp_path):
    problem = read("stacking", blocks("abc", "(on a b)"), tmp_path)
    wanted = [("pick-up", "a"), ("stack", "a", "b")]
    detour = [("pick-up", "c"), ("stack", "c", "b"), ("unstack", "c", "b"), ("put-down", "c")]
    actions = validate(problem, [*detour, *wanted, ("pick-up", "c")])
    assert [action.call for action in shorten(problem, actions)] == wanted
