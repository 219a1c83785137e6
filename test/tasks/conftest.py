import pytest

from tutee.bench.tasks.problems import DOMAINS


@pytest.fixture
def learn_from(cli, tmp_path):
    """Runs `task learn` on a shipped domain. A keyword replaces that file with the given text."""

    def run(name, *extra, task=None, status=0, **texts):
        shipped = {"domain": "domain.pddl", "problem": "experience.pddl", "plan": "experience.plan"}
        files = {key: DOMAINS / name / file for key, file in shipped.items()}
        for key, text in texts.items():
            files[key] = tmp_path / f"given.{key}"
            files[key].write_bytes(text if isinstance(text, bytes) else text.encode())
        options = [part for key, file in files.items() for part in (f"--{key}", file)]
        return cli("task", "learn", task or name, *extra, *options, status=status)

    return run


@pytest.fixture
def plan_for(cli, tmp_path):
    def run(task, text, *extra, status=0):
        (tmp_path / "problem.pddl").write_text(text)
        # A busy machine must not turn into a failure.
        limit = () if "--time-limit" in extra else ("--time-limit", 300)
        return cli("task", "plan", task, *extra, *limit, "--problem", "problem.pddl", status=status)

    return run
