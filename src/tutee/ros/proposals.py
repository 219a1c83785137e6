"""Plans that wait for a person's confirmation."""

from __future__ import annotations

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tutee.errors import CannotDo

if TYPE_CHECKING:
    from tutee.motion.executor import Placement

_KEPT = 4


@dataclass
class Proposal:
    id: str
    words: Sequence[Any]  # the kind of request, then its arguments
    plan: Any
    made: float
    done: Placement | None = None


class Proposals:
    """Only the latest can be carried out, only once, and only while it is fresh.

    One that is put `aside` leaves the latest open. A job plans such lifts to see what it can reach.
    """

    def __init__(self, lifetime: float) -> None:
        self.lifetime = lifetime
        self._recent: list[Proposal] = []
        self._open: Proposal | None = None
        self._aside: Proposal | None = None

    def add(
        self, words: Sequence[Any], plan: Any, *, is_open: bool, aside: bool = False
    ) -> Proposal:
        proposal = Proposal(f"plan-{secrets.token_hex(3)}", words, plan, time.monotonic())
        self._recent = [*self._recent[1 - _KEPT :], proposal]
        if aside:
            self._aside = proposal
        else:
            self._open, self._aside = proposal if is_open else None, None
        return proposal

    def find(self, plan_id: str) -> Proposal:
        return _among([self._open, *self._recent], plan_id)

    def claim(self, plan_id: str, words: Sequence[Any]) -> Proposal:
        """Arguments that are repeated beside the id must be those that it was planned for."""
        proposal = _among([self._open, self._aside], plan_id)
        if time.monotonic() > proposal.made + self.lifetime:
            raise _stale(plan_id)
        if any(said and said != meant for said, meant in zip(words, proposal.words, strict=False)):
            raise mismatch(plan_id)
        self.withdraw()
        return proposal

    def withdraw(self) -> None:
        self._open = self._aside = None


def mismatch(plan_id: str) -> CannotDo:
    return CannotDo(
        "plan_mismatch", f"{plan_id} was made for another request. Send this one without it."
    )


def question(plan_id: str, words: str, **details: Any) -> CannotDo:
    return CannotDo(
        "needs_confirmation",
        f"{words} To go ahead, send the request again with plan_id: {plan_id}",
        **{**details, "plan_id": plan_id, "intent": words},
    )


def _among(proposals: Sequence[Proposal | None], plan_id: str) -> Proposal:
    for proposal in proposals:
        if proposal and proposal.id == plan_id:
            return proposal
    raise _stale(plan_id)


def _stale(plan_id: str) -> CannotDo:
    return CannotDo(
        "plan_expired",
        f"The plan {plan_id!r:.40} has expired, was used or was replaced. Ask again without it.",
    )
