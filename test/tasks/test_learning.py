import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutee.bench.tasks.problems import DOMAINS, generate
from tutee.tasks.learning.loops import find_loops

FERRY = {
    key: (DOMAINS / "ferry" / file).read_text()
    for key, file in (
        ("domain", "domain.pddl"),
        ("problem", "experience.pddl"),
        ("plan", "experience.plan"),
    )
}


def written(folds, keys):
    return "".join(f"({written(f.body, keys)})" if f.body else keys[f.places[0]] for f in folds)


@pytest.mark.parametrize(
    ("keys", "loops"),
    [("abc", "abc"), ("xababy", "x(ab)y"), ("ababcdcd", "(ab)(cd)"), ("ppddpd", "((p)(d))")],
)
def test_adjacent_repeats_become_loops(keys, loops):
    assert written(find_loops(keys), keys) == loops


@given(st.text("abc", max_size=30))
def test_the_loops_still_spell_the_plan(keys):
    assert re.fullmatch(written(find_loops(keys), keys).replace(")", ")+"), keys)


def test_a_schema_reads_as_a_loop_with_variables_features_and_scope(learn_from, cli):
    learn_from("stacking")
    words = cli("task", "show", " Stacking")["message"]
    assert "repeat:\n    (pick-up ?block1), towards (on ?block1 _)" in words
    assert "(end on ?block1 ?block2)" in words
    assert "(on ?x) before (on _ ?x)" in words
    assert "several: block [init clear, init on-table]" in words


def without_goal(text):
    return text.split("(:goal")[0] + "(:goal (and)))"


def test_a_goal_is_inferred_for_every_guest(learn_from, plan_for):
    text = without_goal((DOMAINS / "coffee/experience.pddl").read_text())
    assert "Goal:\n  (served <every guest>)\nSteps" in learn_from("coffee", problem=text)["message"]
    large = generate("coffee", 30, 50)
    served = {
        step[2] for step in plan_for("coffee", without_goal(large))["plan"] if step[0] == "serve"
    }
    assert served == set(re.findall(r"guest\d+", large))


def test_a_goal_is_inferred_from_the_chain_between_the_tasks_arguments(learn_from, plan_for):
    text = without_goal((DOMAINS / "coffee/experience.pddl").read_text())
    steps = "(drive table1 counter) (take mug1 counter) (drive counter table1) (put mug1 table1)"
    words = learn_from("coffee", "mug1", "Ann", problem=text, plan=steps)["message"]
    assert "(at mug1 table1)\n  where (seated ann table1)" in words
    other = text.replace("table1 -", "table1 table2 -").replace("bo table1", "bo table2")
    assert plan_for("coffee", other, "mug2", "bo")["plan"][-1] == ["put", "mug2", "table2"]
    assert plan_for("coffee", other, status=2)["reason"] == "bad_arguments"


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: ("; caf\xe9 (\n" + text.replace("\n", " ; ) note\n")).encode("latin-1"),
        lambda text: text.replace(" ", "\t").replace(":negative-preconditions", ""),
    ],
)
def test_files_as_people_save_them(learn_from, retype):
    clean = learn_from("ferry", task="clean")["schemata"]
    assert (
        learn_from("ferry", **{key: retype(text) for key, text in FERRY.items()})["schemata"]
        == clean
    )


def test_plans_as_planners_print_them(learn_from):
    clean = learn_from("ferry", task="clean")["schemata"]
    timed = "".join(
        f"{at}.000: {line} [1.0]\n" for at, line in enumerate(FERRY["plan"].splitlines())
    )
    assert learn_from("ferry", plan=timed + "; cost = 7 (unit cost)")["schemata"] == clean


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(:action sail", "(:constants home - port) (:action sail"),
        ("(:action sail", "(:action wait :precondition (empty) :effect (empty)) (:action sail"),
        (":effect (and (moored ?to)", ":effect (and (and (moored ?to))"),
        ("aboard", "assign"),
        ("c1", "1st"),
    ],
)
def test_what_common_planners_accept_is_read(learn_from, plan_for, old, new):
    files = {key: text.replace(old, new) for key, text in FERRY.items()}
    assert files != FERRY
    learn_from("ferry", **files)
    assert len(plan_for("ferry", files["problem"])["plan"]) == 7


def test_blocks_of_two_colours_make_two_loops(learn_from):
    steps = learn_from("piles")["message"].split("Steps:")[1].split("Order")[0]
    blue, red = steps.split("repeat:")[1:]
    assert "(static blue ?block1)" in blue and "(static red ?block2)" in red


def test_action_costs_equality_and_negative_goals(learn_from, plan_for):
    domain = FERRY["domain"].replace("(not (moored ?to))", "(not (= ?from ?to))")
    domain = domain.replace("(moored ?to) (not", "(increase (total-cost) 2) (moored ?to) (not")
    domain = domain.replace("(:action sail", "(:functions (total-cost)) (:action sail")
    learn_from("ferry", domain=domain)
    text = FERRY["problem"].replace("(:init", "(:init (= (total-cost) 0)").split("(:goal")[0]
    reply = plan_for("ferry", text + "(:goal (and (not (at c2 p3)) (not (moored p3)))))")
    assert [step[0] for step in reply["plan"]] == ["sail", "board", "sail"]


@pytest.mark.parametrize(
    ("key", "old", "new", "reason", "words"),
    [
        ("plan", "(sail p1 p2)\n", "", "invalid_plan", "Step 2, (land c1 p2), fails: it needs"),
        ("plan", "(land c2 p1)", "", "invalid_plan", "(at c2 p1) is still false"),
        ("plan", "board c1 p1", "embark c1 p1", "invalid_plan", "no such action"),
        ("plan", "board c1 p1", "board p1 c1", "invalid_plan", "p1 is a port, not a car"),
        ("plan", "board c1 p1", "board c1", "invalid_plan", "takes 2 objects"),
        ("plan", "board c1 p1", "board c9 p1", "invalid_plan", "no object c9"),
        ("plan", "(board c1 p1)", "board c1 p1", "bad_pddl", "line 1"),
        ("problem", "(:domain ferry)", "(:domain boat)", "wrong_domain", "'boat'"),
        ("problem", "(empty)", "(emty)", "unknown_predicate", "Did you mean 'empty'"),
        ("problem", "(at c1 p1)", "(at c1)", "bad_pddl", "2 arguments"),
        ("problem", "(at c1 p1)", "(at c7 p1)", "bad_pddl", "c7 in (at c7 p1) is not declared"),
        ("problem", "- car", "- cars", "unknown_type", "Did you mean 'car'"),
        ("problem", "p1))))", "p1)))", "bad_pddl", "`)` is missing"),
        (
            "domain",
            "(and (aboard ?c) (moored",
            "(or (aboard ?c) (moored",
            "unsupported_pddl",
            "`or`",
        ),
        ("domain", "(aboard ?c) (moored", "(aboard ?x) (moored", "bad_pddl", "?x in (aboard ?x)"),
        ("domain", "(?from ?to", "(?to ?from ?to", "bad_pddl", "repeats a parameter"),
        ("domain", "(and (moored ?to)", "(and (= ?to ?from)", "bad_pddl", "`=` as an effect"),
        ("domain", "(:predicates", "(:predicates (empty ?c)", "bad_pddl", "two arities"),
        ("problem", "(at c1 p2)", "(at ?c1 p2)", "bad_pddl", "?c1 in (at ?c1 p2)"),
        pytest.param(
            "problem", "(at c1 p2)", "(and " * 2000 + ")" * 2000, "bad_pddl", "deeply", id="deep"
        ),
    ],
)
def test_bad_files_are_refused_with_the_cause(learn_from, cli, key, old, new, reason, words):
    assert old in FERRY[key]
    reply = learn_from("ferry", status=2, **{key: FERRY[key].replace(old, new)})
    assert reply["reason"] == reason and words in reply["message"]
    assert cli("task", "list")["tasks"] == []


@pytest.mark.parametrize(
    ("text", "words"),
    [("operators: {sale: null}", "Did you mean 'sail'"), ("predicates: {at: a b}", "like `near`")],
)
def test_a_bad_hierarchy_is_refused(learn_from, tmp_path, text, words):
    (tmp_path / "h.yaml").write_text(text)
    assert words in learn_from("ferry", "--hierarchy", "h.yaml", status=2)["message"]


@pytest.mark.parametrize("nothing", ["null", "nil", "None"])
def test_a_hierarchy_hides_what_maps_to_nothing(learn_from, tmp_path, nothing):
    (tmp_path / "h.yaml").write_text(f"operators:\n  SAIL: {nothing}\npredicates:\n")
    assert "as needed" not in learn_from("ferry", "--hierarchy", "h.yaml")["message"]


def test_list_forget_undo_and_export(learn_from, cli, plan_for, tmp_path):
    learn_from("ferry")
    learn_from("ferry")
    assert cli("task", "list")["tasks"] == [
        {"name": "ferry", "schemata": 1, "on_robot": False, "watched": False}
    ]
    cli("memory", "export", "ferry.tutee", "ferry")
    assert cli("task", "forget", "ferry")["tasks"] == []
    assert plan_for("ferry", FERRY["problem"], status=2)["reason"] == "unknown_task"
    cli("memory", "import", "ferry.tutee")
    assert len(plan_for("ferry", FERRY["problem"])["plan"]) == 7
