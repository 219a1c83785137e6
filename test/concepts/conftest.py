import pytest

from tutee import Agent


@pytest.fixture(scope="package")
def taught_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("concepts")
    agent = Agent(folder)
    for name in ("near", "front", "upright"):
        agent.teach_concept(name, f"builtin:{name}", queries=35)
    agent.memory.close()
    return (folder / "memory.sqlite").read_bytes()


@pytest.fixture
def agent(taught_file, own_memory):
    """Its own copy of a memory that holds near, front and upright."""
    own_memory.mkdir()
    (own_memory / "memory.sqlite").write_bytes(taught_file)
    return Agent()
