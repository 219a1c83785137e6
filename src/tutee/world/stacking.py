"""Which entities stand on and lie in which."""

from __future__ import annotations

from collections.abc import Mapping

from tutee.world.entity import Entity, may_bear
from tutee.world.support import bears

_LARGEST_CAP = 0.02  # metres across; anything narrower on an object is taken for part of it


class Stacking:
    """Shapes are guessed only for those that are close enough to touch."""

    def __init__(self, entities: Mapping[int, Entity]) -> None:
        self._entities = entities
        self._unders: dict[int, list[int]] = {}

    def support_of(self, number: int) -> int | None:
        supports = self._supports_of(number)
        return max(supports, key=lambda one: self._entities[one].shape.base, default=None)

    def container_of(self, number: int) -> int | None:
        under = self.support_of(number)
        while under is not None:
            hollow = self._entities[under].hollow
            if hollow and hollow.holds(self._entities[number].shape.contour) > 0:
                return under
            under = self.support_of(under)
        return None

    def contents_of(self, number: int) -> list[int]:
        return [one for one in self.carried_by(number) if self._is_within(one, number)]

    def standing_on(self, number: int) -> list[int]:
        return [
            one
            for one in self._borne_by(number)
            if self.container_of(one) != number and self._entities[one].size[1] > _LARGEST_CAP
        ]

    def carried_by(self, number: int) -> list[int]:
        borne = self._borne_by(number)
        higher = [top for one in borne for top in self.carried_by(one)]
        return list(dict.fromkeys(borne + higher))

    def _is_within(self, number: int, container: int) -> bool:
        around = self.container_of(number)
        return around is not None and (around == container or self._is_within(around, container))

    def _borne_by(self, number: int) -> list[int]:
        lower = self._entities[number]
        return [
            one.id
            for one in self._entities.values()
            if may_bear(lower, one) and number in self._supports_of(one.id)
        ]

    def _supports_of(self, number: int) -> list[int]:
        """Those right under it: several, if it bridges them."""
        under = self._under(number)
        return [one for one in under if not any(one in self._under(other) for other in under)]

    def _under(self, number: int) -> list[int]:
        if number not in self._unders:
            upper = self._entities[number]
            self._unders[number] = [
                one.id
                for one in self._entities.values()
                if may_bear(one, upper) and bears(one.shape, upper.shape)
            ]
        return self._unders[number]
