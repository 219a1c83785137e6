"""PDDL files, parsed with the grammar of the `pddl` package."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from pddl.parser import GRAMMAR_FILE

from tutee.errors import BadInput, Unknown
from tutee.formats.files import reading
from tutee.tasks.strips import ANY_TYPE, NOT, Atom, Call, Domain, Operator, Problem, negate, spell

MOST_BYTES = 5_000_000

Node = Tree[Token]
_MOST_DEPTH = 50
_COST = "total-cost"
# What planners print around a step: `3: (pick a) [1]`.
_STEP_MARKS = re.compile(r"^[ \t]*(?:step[ \t]+)?[\d.]+[ \t]*[:.)]|\[[\d.]+\]", re.MULTILINE)
# What common planners accept beyond that grammar: sections in any order, an action without
# `:parameters`, nested effects, and names such as `1st` or `assign`.
_LENIENCY = r"""
%override domain: LPAR DEFINE domain_def _section* RPAR
_section: requirements | types | constants | predicates | functions | structure_def
%override action_def: LPAR ACTION NAME [PARAMETERS action_parameters] action_body_def RPAR
%override effect: LPAR AND effect* RPAR | c_effect
%override ?assign_op: INCREASE | DECREASE
%override NAME: /\d*[^\W\d][\w.-]*/
"""


def read_domain(path: Path) -> Domain:
    tree = _parse(path, "domain")
    if _children(tree, "derived_predicates"):
        raise _unsupported(path, ":derived")
    parents = {name: kinds[0] for name, kinds in _typed(path, tree, "types")}
    kinds = {ANY_TYPE, *parents, *parents.values()}
    constants = _objects(path, tree, "constants", kinds)
    predicates: dict[str, int] = {}
    for skeleton in tree.find_data("atomic_formula_skeleton"):
        predicate, arity = str(skeleton.children[1]), len([*_typed_list(skeleton.children[2])])
        if predicates.setdefault(predicate, arity) != arity:
            raise BadInput("bad_pddl", f"{path} declares {predicate} with two arities. Keep one.")
    operators: dict[str, Operator] = {}
    for node in _children(tree, "action_def"):
        operator = _operator(path, node)
        if operators.setdefault(operator.name, operator) is not operator:
            raise BadInput("bad_pddl", f"{path} defines the action {operator.name} twice.")
        for kind in (kind for either in operator.types for kind in either if kind not in kinds):
            raise Unknown("type", kind, kinds, f"See the action {operator.name} in {path}.")
        known = {*operator.parameters, *constants}
        for atom in operator.needs + operator.adds + operator.deletes:
            _check_atom(f"{path}, action {operator.name}", atom, predicates, known)
    name = _children(tree, "domain_def")[0].children[2]
    return Domain(str(name), parents, constants, predicates, operators)


def read_problem(path: Path, domains: Mapping[str, Domain]) -> Problem:
    """The problem names its domain, which must be one of `domains`."""
    tree = _parse(path, "problem")
    named = str(_children(tree, "problem_domain")[0].children[2])
    if named not in domains:
        raise BadInput(
            "wrong_domain",
            f"{path} is a problem of the domain {named!r}, not of {' or '.join(domains)}.",
        )
    domain = domains[named]
    kinds = {ANY_TYPE, *domain.parents, *domain.parents.values()}
    objects = {**domain.constants, **_objects(path, tree, "objects", kinds)}
    stated = [
        atom
        for element in _children(_children(tree, "init")[0], "init_el")
        for literal in _children(element, "literal_name")
        for atom in _literals(path, literal)
    ]
    goal = tuple(dict.fromkeys(_literals(path, _children(tree, "goal")[0].children[2])))
    for atom in (*stated, *goal):
        _check_atom(str(path), atom, domain.predicates, objects)
    init = tuple(dict.fromkeys(atom for atom in stated if not atom[0].startswith(NOT)))
    return Problem(domain, objects, init, goal)


def read_plan(path: Path) -> list[Call]:
    return [tuple(map(str, step.children[1:-1])) for step in _children(_parse(path, "plan"))]


@cache
def _parser(start: str) -> Lark:
    return Lark(GRAMMAR_FILE.read_text() + _LENIENCY, parser="lalr", start=start)


def _parse(path: Path, start: str) -> Node:
    with reading(path, f"a PDDL {start}"):
        if path.stat().st_size > MOST_BYTES:
            raise BadInput("too_large", f"{path} is over the limit of 5 MB for a PDDL file.")
        # In a comment, another encoding does no harm. In a name, the grammar refuses it.
        text = path.read_text(encoding="utf-8-sig", errors="replace").lower()
        if "\0" in text:
            raise BadInput("bad_pddl", f"{path} is not plain text. Save it as UTF-8.")
        try:
            return _parser(start).parse(_STEP_MARKS.sub("", text) if start == "plan" else text)
        except UnexpectedInput as error:
            at = error.pos_in_stream or 0
            ended = getattr(getattr(error, "token", None), "type", "") == "$END"
            fault = "a `)` is missing" if ended else f"did not expect {text[at:].split()[0]!r:.40}"
            raise BadInput(
                "bad_pddl",
                f"{path}, line {error.line}: {fault}. It should be a PDDL {start}"
                f"{', one `(action object ...)` a line' if start == 'plan' else ''}.",
            ) from error


def _children(node: Node, rule: str | None = None) -> list[Any]:
    return [part for part in node.children if isinstance(part, Tree) and rule in (None, part.data)]


def _typed_list(node: Any) -> Iterator[tuple[str, tuple[str, ...]]]:
    names: list[str] = []
    parts = iter(node.children)
    for part in parts:
        if part != "-":
            names.append(str(part))
            continue
        kind = next(parts)
        words = kind.children if isinstance(kind, Tree) else [kind]
        kinds = tuple(map(str, words[2:-1] if len(words) > 1 else words))
        yield from ((name, kinds) for name in names)
        names = []
    yield from ((name, (ANY_TYPE,)) for name in names)


def _typed(path: Path, tree: Node, section: str) -> list[tuple[str, tuple[str, ...]]]:
    typed = [pair for node in _children(tree, section) for pair in _typed_list(node.children[2])]
    first: dict[str, tuple[str, ...]] = {}
    for name, kinds in typed:
        if first.setdefault(name, kinds) not in (kinds, (ANY_TYPE,)):
            raise BadInput("bad_pddl", f"{path} gives {name} two types. Keep one.")
    return typed


def _objects(path: Path, tree: Node, section: str, kinds: set[str]) -> dict[str, str]:
    objects = {name: either[0] for name, either in _typed(path, tree, section)}
    for kind in sorted(set(objects.values()) - kinds):
        raise Unknown("type", kind, kinds, f"See :{section} in {path}.")
    return objects


def _operator(path: Path, node: Any) -> Operator:
    listed = _children(node, "action_parameters")
    parameters = [pair for each in listed for pair in _typed_list(each.children[1])]
    body = node.children[5]
    needs, effects = (
        tuple(dict.fromkeys(atom for part in parts for atom in _literals(path, part)))
        for parts in (_children(body, "emptyor_pregd"), _children(body, "emptyor_effect"))
    )
    if len(dict(parameters)) < len(parameters):
        raise BadInput("bad_pddl", f"{path}: the action {node.children[2]} repeats a parameter.")
    if any(atom[0].removeprefix(NOT) == "=" for atom in effects):
        raise BadInput("bad_pddl", f"{path}: the action {node.children[2]} has `=` as an effect.")
    return Operator(
        str(node.children[2]),
        tuple(f"?{name}" for name, _ in parameters),
        tuple(kinds for _, kinds in parameters),
        needs,
        tuple(atom for atom in effects if not atom[0].startswith(NOT)),
        tuple(negate(atom) for atom in effects if atom[0].startswith(NOT)),
    )


def _literals(path: Path, node: Any, depth: int = 0) -> Iterator[Atom]:
    """Of a conjunction."""
    parts = node.children
    if depth > _MOST_DEPTH:
        raise BadInput("bad_pddl", f"{path} nests its formulas too deeply. Flatten them.")
    if node.data == "atomic_formula_name":
        yield tuple(map(str, parts[1:-1]))
    elif node.data == "atomic_formula_term":
        # The grammar wraps a constant, and drops the `?` of a variable.
        terms = [str(t.children[0]) if isinstance(t, Tree) else f"?{t}" for t in parts[2:-1]]
        yield (str(parts[1]), *terms)
    elif len(parts) == 1 or parts[1] in ("and", ")"):
        for part in _children(node):
            yield from _literals(path, part, depth + 1)
    elif parts[1] == "not" and len(inner := list(_literals(path, parts[2], depth + 1))) == 1:
        yield negate(inner[0])
    elif not (parts[1] == "increase" and _COST in parts[2].children):
        raise _unsupported(path, f"`{parts[1]}` (line {parts[1].line})")


def _check_atom(
    where: str, atom: Atom, predicates: Mapping[str, int], known: Collection[str]
) -> None:
    predicate = atom[0].removeprefix(NOT)
    arity = 2 if predicate == "=" else predicates.get(predicate)
    if arity is None:
        raise Unknown("predicate", predicate, predicates, f"See {spell(atom)} in {where}.")
    if arity != len(atom) - 1:
        raise BadInput("bad_pddl", f"{where}: {spell(atom)} should have {arity} arguments.")
    for term in atom[1:]:
        if term not in known:
            raise BadInput("bad_pddl", f"{where}: {term} in {spell(atom)} is not declared.")


def _unsupported(path: Path, what: str) -> BadInput:
    return BadInput(
        "unsupported_pddl",
        f"{path} uses {what}. tutee reads typed STRIPS, with negation, equality and constants.",
    )
