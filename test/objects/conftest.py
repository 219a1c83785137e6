import numpy as np
import pytest

from tutee.agent.agent import Agent
from tutee.objects.rendered import rendered_view
from tutee.shapes.library import generate


@pytest.fixture(scope="session")
def see():
    """A view of a generated object; another `view` is from another side."""

    def view_of(category, view=0, variant=0):
        return rendered_view(generate(category, variant), np.random.default_rng([view, variant]))

    return view_of


@pytest.fixture
def agent():
    return Agent()
