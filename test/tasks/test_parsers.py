"""Whatever is typed, the outcome is a result or a TuteeError."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee.agent.agent import Agent
from tutee.bench.tasks.problems import DOMAINS
from tutee.errors import TuteeError

FILES = ("domain.pddl", "experience.pddl", "experience.plan", "hierarchy.yaml")
TOKENS = {
    file: re.findall(r"[():,]|[^\s():,]+|\s+", (DOMAINS / "coffee" / file).read_text())
    for file in FILES
}
STRANGE = ["(not", "(and", "(or", "(=", "(either", "-", "object", "?x", "()", "(increase", "é", "7"]


@st.composite
def edited(draw):
    """One of the files, with a few words replaced by others of the same file, or by syntax."""
    file = draw(st.sampled_from(FILES))
    tokens = list(TOKENS[file])
    words = [at for at, token in enumerate(tokens) if token.strip()]
    for at in draw(st.lists(st.sampled_from(words), min_size=1, max_size=2)):
        tokens[at] = draw(st.sampled_from(["", *STRANGE, *sorted(set(tokens))]))
    return file, "".join(tokens)


@pytest.fixture(scope="module")
def verbs(tmp_path_factory):
    verbs = Agent(tmp_path_factory.mktemp("fuzz"))
    yield verbs
    verbs.memory.close()


@settings(max_examples=120)
@given(edited())
def test_an_edited_file_is_learned_from_or_refused(verbs, edit):
    paths = {file: DOMAINS / "coffee" / file for file in FILES}
    paths[edit[0]] = verbs.memory.folder / edit[0]
    paths[edit[0]].write_text(edit[1])
    domain, problem, plan, hierarchy = paths.values()
    with suppress(TuteeError):
        verbs.learn_task("edited", domain, problem, plan, hierarchy=hierarchy)
    if verbs.list_tasks():
        # What was learned from must be solvable again: the experience shows that it is.
        assert verbs.plan_task("edited", problem, time_limit=300).steps
        verbs.forget_task("edited")
