"""An independent check of a plan, by unified-planning's own reader and simulator."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from unified_planning.engines.plan_validator import SequentialPlanValidator
from unified_planning.engines.results import ValidationResultStatus
from unified_planning.io import PDDLReader

from tutee.tasks.strips import Call, spell


def accepts(domain: Path, problem: Path, plan: Sequence[Call]) -> bool:
    reader = PDDLReader()
    task = reader.parse_problem(str(domain), str(problem))
    steps = reader.parse_plan_string(task, "\n".join(map(spell, plan)))
    return bool(
        SequentialPlanValidator().validate(task, steps).status == ValidationResultStatus.VALID
    )
