"""What a taught task asks of this table: its stops on the way, and then its goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from tutee.errors import CannotDo
from tutee.goals.facts import Fact, Goal, Region, Spot
from tutee.tasks.demonstration import Demonstration, Move, Thing
from tutee.tasks.matching import ObjectMatch


class Replay:
    def __init__(
        self,
        shown: Demonstration,
        match: ObjectMatch,
        starts: Mapping[int, Spot],
        region: Callable[[str], Region],
    ) -> None:
        """`starts` says where each object here stands as the task begins."""
        self._shown, self._match, self._starts, self._region = shown, match, starts, region
        self._asked: set[int] = set()
        for move in shown.moves:
            here = move.moving in match.mapping or self._kind(move) in match.kinds
            for anchor in move.anchors:
                if here and anchor in shown.participants and anchor not in match.mapping:
                    raise CannotDo(
                        "no_such_object",
                        f"Nothing here stands for the task's {shown.participants[anchor]}. Put it "
                        "on the table, or give a hint.",
                    )
        if not match.mapping.keys() & {move.moving for move in shown.moves} and not match.kinds:
            raise CannotDo("no_such_object", "Nothing here stands for what the task moves.")

    def goals(self, things: Sequence[Thing], holds: Callable[[Fact], bool]) -> list[Goal]:
        """To be reached in turn. Asked again, it has stops only for objects that are new."""
        steps = list(self._steps(things))
        ends = [fact for move, fact in steps if move.lasts]
        returning = {fact.subject for move, fact in steps if self._shown.comes_back(move)}

        def finished(number: int) -> bool:
            own = [fact for fact in ends if fact.subject == number]
            return number not in returning and all(map(holds, own or ends))

        goals, so_far = [], list[Fact]()
        for move, fact in steps:
            if move.lasts:
                so_far.append(fact)
            elif fact.subject not in self._asked and not finished(fact.subject):
                kept = [earlier for earlier in so_far if fact.subject not in earlier.objects]
                goals.append(Goal((*kept, fact)))
        self._asked |= {fact.subject for _, fact in steps}
        return [*goals, Goal(tuple(dict.fromkeys(ends)))]

    def unknown(self, things: Iterable[Thing]) -> list[Thing]:
        """Objects that might be meant by "every cup", had they been recognised."""
        taken = self._match.mapping.values()
        return [
            one for one in things if self._match.kinds and not one.category if one.id not in taken
        ]

    def _steps(self, things: Sequence[Thing]) -> Iterator[tuple[Move, Fact]]:
        """Of "every cup", each cup here makes all the steps of the first that was shown."""
        shown, mapping = self._shown, self._match.mapping
        numbers = {source: int(target) for source, target in mapping.items()}
        moves = [move for index, move in enumerate(shown.moves) if not shown.only_parks(index)]
        begun = set()
        for move in moves:
            kind = self._kind(move)
            if kind not in shown.every:
                if move.moving in numbers:
                    yield from self._bound(move, numbers)
            elif kind not in begun:
                begun.add(kind)
                for member in self._members(kind, things):
                    for its in (each for each in moves if each.moving == move.moving):
                        yield from self._bound(its, {**numbers, move.moving: member})

    def _bound(self, move: Move, numbers: Mapping[str, int]) -> Iterator[tuple[Move, Fact]]:
        fact = move.fact(numbers, self._region)
        if (other := self._shown.swaps.get(move)) is None:
            yield move, fact
        elif other in numbers:
            yield move, replace(fact, anchors=(self._starts[numbers[other]],))

    def _members(self, kind: str, things: Sequence[Thing]) -> list[int]:
        mapping, shown = self._match.mapping, self._shown.participants
        names = [target for source, target in mapping.items() if shown[source].category == kind]
        names += [
            thing.id
            for thing in things
            if thing.category == self._match.kinds.get(kind, "")
            and thing.id not in mapping.values()
        ]
        return [int(name) for name in names]

    def _kind(self, move: Move) -> str:
        return self._shown.participants[move.moving].category or ""
