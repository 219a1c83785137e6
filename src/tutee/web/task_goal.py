"""A task's goal, said back so that it can be corrected."""

from __future__ import annotations

from tutee.agent.agent import Agent
from tutee.web.actions import action
from tutee.web.shapes import View
from tutee.web.table import SeenTable


class TaskGoal:
    def __init__(self, agent: Agent, table: SeenTable) -> None:
        self._agent, self._table = agent, table
        self._name: str | None = None

    @action()
    def open(self, name: str) -> None:
        self._name = name

    def view(self) -> View:
        return {"open": False}
