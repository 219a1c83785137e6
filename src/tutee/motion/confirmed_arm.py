"""An arm that a person in this process must agree to move."""

from __future__ import annotations

import sys
from collections.abc import Callable

from tutee.errors import CannotDo
from tutee.motion.intent import intent
from tutee.motion.plans import Plan
from tutee.motion.supervised_arm import SupervisedArm

Agrees = Callable[[str], bool]  # is told what would happen


def ask_the_terminal(words: str) -> bool:
    sys.stderr.write(f"{words} Go ahead? [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().casefold() in ("y", "yes")


def require_agreement(agrees: Agrees | None, words: str) -> None:
    if agrees and not agrees(words):
        raise CannotDo("needs_confirmation", f"{words} It was not confirmed.", intent=words)


class ConfirmedArm(SupervisedArm):
    agrees: Agrees | None = None

    def confirm(self, plan: Plan) -> None:
        require_agreement(self.agrees, " ".join([*plan.step.caveats, intent(plan)]))

    def home(self) -> None:
        with self.request():
            if way := self.way_home():
                require_agreement(self.agrees, f"The arm would go home, in {way.duration:.0f} s.")
                self.follow(way)
