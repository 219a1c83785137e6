"""In simulation the page stands in for a person's hands."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from tutee.errors import CannotDo
from tutee.shapes.library import CATEGORIES, ON_REQUEST
from tutee.sim.arranging import Arranger
from tutee.web.actions import Notice, Offer, action
from tutee.web.shapes import View
from tutee.web.table import SeenTable

_Metres = Annotated[float, Field(ge=-5, le=5)]
_PUT_BACK = Offer("Put the objects back", "sandbox/put_back")


class Sandbox:
    def __init__(self, table: SeenTable) -> None:
        self._table = table
        simulation = table.cell.simulation if table.source else None
        self._arranger = Arranger(simulation) if simulation else None

    @action()
    def move(self, number: int, by: tuple[_Metres, _Metres]) -> Notice | None:
        arranger, table = self._at_rest(), self._table
        before = len(table.scene.entities)
        arranger.move(arranger.name_at(table.entity(number).cloud.points), by)
        table.look()
        if len(table.scene.entities) < before:
            return Notice("The camera cannot make it out there.", ok=False, offers=[_PUT_BACK])
        return None

    @action()
    def add(self, category: str) -> None:
        self._at_rest().add(category)
        self._table.look()

    @action()
    def remove(self, number: int) -> None:
        """Also with the arm away from home, since this very object may keep it from there."""
        arranger = self._at_rest(anywhere=True)
        arranger.remove(arranger.name_at(self._table.entity(number).cloud.points))
        self._table.look()

    @action()
    def put_back(self) -> Notice:
        self._at_rest().put_back()
        self._table.look()
        return Notice("The objects are back where they began.")

    def view(self) -> View:
        return {"categories": sorted(CATEGORIES + ON_REQUEST)}

    def _at_rest(self, *, anywhere: bool = False) -> Arranger:
        rig = self._table.cell.require_rig()
        if self._arranger is None or rig.held or not (anywhere or rig.at_home()):
            raise CannotDo("cannot_put_back", "That needs a simulated arm, empty and at rest.")
        return self._arranger
