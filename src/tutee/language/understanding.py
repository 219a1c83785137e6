"""From a command and a table to goals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tutee.errors import BadInput, TuteeError
from tutee.goals.contradiction import contradiction
from tutee.goals.facts import IN, ON, Fact, Goal, Region
from tutee.language.aims import Aim
from tutee.language.arranging import arrange
from tutee.language.command import Clause, Command, Joint, Put, Reading
from tutee.language.discourse import Discourse
from tutee.language.leniency import leniently
from tutee.language.meaning import Meaning, Question, Which
from tutee.language.putting import one_hand, put
from tutee.language.selecting import Selector
from tutee.language.survey import Survey, listed
from tutee.world.world import World


@dataclass(frozen=True)
class _Outcome:
    """Of one reading of a clause."""

    reading: Reading
    aims: list[tuple[Joint, Aim]]
    said: Discourse
    asked: bool

    @property
    def words(self) -> str:
        return ", and ".join(aim.words for _, aim in self.aims)


def understand(survey: Survey, command: Command, which: Which | None = None) -> Meaning:
    said, aims = Discourse(), []
    which = _asking_once(which) if which else None
    for clause in command.clauses:
        outcome = leniently(partial(_clause, survey, clause=clause, which=which), said)
        said = replace(outcome.said, lenient=False)
        aims += [(clause.joint, outcome.aims[0][1]), *outcome.aims[1:]]
    stages = _stages(aims)
    goals: list[Callable[[World], Goal]] = []
    kept: list[Fact] = []
    for stage in stages:
        facts = [fact for aim in stage for fact in aim.facts]
        if clash := contradiction(facts, survey.relation):
            wishes = listed(f"{survey.name(one.subject)} {survey.worded(one)}" for one in clash)
            advice = " For one after the other, say 'then'." if len(stage) > 1 else ""
            raise BadInput("never_holds", f"This contradicts itself: {wishes}.{advice}")
        kept = _still_wanted(survey, kept, stage)
        goals.append(partial(_goal, tuple(kept), stage))
        kept += facts
    words = "; then ".join(", and ".join(aim.words for aim in stage) for stage in stages)
    doubts = {doubt.object: doubt for doubt in said.doubts}
    return Meaning(
        f"{words[0].upper()}{words[1:]}.",
        tuple(goals),
        {number: survey.name(number) for number in survey.world.entities},
        tuple(one for one in doubts.values() if one.included or one.object not in said.named),
        survey.world,
    )


def _asking_once(which: Which) -> Which:
    answers: dict[object, int | None] = {}

    def ask(question: Question) -> int | None:
        key = question.phrase, *question.candidates
        if key not in answers:
            answers[key] = which(question)
        return answers[key]

    return ask


def _clause(survey: Survey, said: Discourse, clause: Clause, which: Which | None) -> _Outcome:
    """Of the readings that fit the table, the most usual. If several are, the user decides."""
    if len(clause.readings) == 1:
        return _outcome(survey, said, clause.readings[0], which)
    fitting: dict[str, _Outcome] = {}
    failures: list[tuple[Reading, TuteeError]] = []
    for reading in clause.readings:
        if fitting and reading.cost > next(iter(fitting.values())).reading.cost:
            break
        try:
            outcome = _outcome(survey, said, reading, lambda asked: min(asked.candidates))
        except TuteeError as failure:
            failures.append((reading, failure))
            if failure.reason.startswith("ambiguous"):
                break  # it does fit, so a rarer reading would be a guess
        else:
            fitting.setdefault(outcome.words, outcome)
    if not fitting:
        unclear = [each for each in failures if each[1].reason.startswith("ambiguous")]
        return _outcome(survey, said, (unclear or failures)[0][0], which)
    options = [one for one in fitting.values() if not one.asked] or [*fitting.values()]
    chosen = options[0]
    if len(options) > 1:
        readings = {number: one.words for number, one in enumerate(options, 1)}
        answer = which(Question(clause.text, readings, of_objects=False)) if which else None
        if answer is None or answer not in readings:
            raise BadInput(
                "ambiguous_sentence",
                f"{clause.text!r} may mean: {'; or '.join(readings.values())}. Say it another "
                "way: 'that is' tells which object, and 'into' or 'onto' where it goes.",
                readings=list(readings.values()),
            )
        chosen = options[answer - 1]
    return _outcome(survey, said, chosen.reading, which) if chosen.asked else chosen


def _outcome(survey: Survey, said: Discourse, reading: Reading, which: Which | None) -> _Outcome:
    questions: list[Question] = []

    def ask(question: Question) -> int | None:
        questions.append(question)
        return which(question) if which else None

    selector, aims = Selector(survey, ask, said), []
    for joint, action in reading.actions:
        aim = put(selector, action) if isinstance(action, Put) else arrange(selector, action)
        selector.said = _after(selector.said, aim)
        aims.append((joint, aim))
    return _Outcome(reading, aims, selector.said, bool(questions))


def _after(said: Discourse, aim: Aim) -> Discourse:
    supports = dict(said.supports)
    supports |= {fact.subject: None for fact in aim.facts if fact.anchors}
    supports |= {
        fact.subject: fact.objects[1]
        for fact in aim.facts
        if fact.relation in (IN, ON) and fact.objects[1:]
    }
    last = aim.facts[-1] if aim.facts and not aim.provisional else said.last
    return replace(
        said,
        moved=(*said.moved, *aim.moved),
        supports=supports,
        last=last,
        vacated=said.vacated if aim.provisional else None,
    )


def _stages(aims: Sequence[tuple[Joint, Aim]]) -> list[list[Aim]]:
    """Aims that are joined by "and" hold together, unless one needs the other done first."""
    stages: list[list[Aim]] = [[]]
    for joint, aim in aims:
        stage, moved = stages[-1], set(aim.moved)
        if aim.lets_go and stage and not stage[-1].provisional and moved <= set(stage[-1].moved):
            stage[-1] = replace(stage[-1], goal=replace(stage[-1].goal, held=None))
            continue
        if stage and stage[-1].provisional and not stage[-1].facts and stage[-1].moved:
            if not moved >= set(stage.pop().moved):  # pick it up, and put it there
                raise one_hand()
            if not stage:
                stage.append(aim)
                continue
            joint = "and"
        elif any(earlier.goal.held is not None for earlier in stage) and joint != "then":
            raise one_hand()
        if not aim.provisional:  # take it out, and put it there
            stage[:] = filter(None, (_superseded(earlier, moved) for earlier in stage))
        again = [earlier for earlier in stage if moved & set(earlier.moved)]
        in_turn = aim.reads_places or any(earlier.reads_places for earlier in again)
        if stage and (
            joint == "then" or (again and (joint == "stop" or in_turn or aim.provisional))
        ):
            stages.append([])
        stages[-1].append(aim)
    last = stages[-1][-1]
    if last.provisional and len(last.moved) > 1 and not last.facts:
        raise one_hand()
    return stages


def _superseded(aim: Aim, moved: set[int]) -> Aim | None:
    if not aim.provisional or not moved & set(aim.moved):
        return aim
    rest = tuple(one for one in aim.moved if one not in moved)
    facts = tuple(
        fact
        for fact in aim.facts
        if fact.subject in rest or any(isinstance(anchor, Region) for anchor in fact.anchors)
    )
    return replace(aim, moved=rest, goal=Goal(facts)) if facts else None


def _still_wanted(survey: Survey, earlier: Sequence[Fact], stage: Sequence[Aim]) -> list[Fact]:
    """What a later stage must not undo. What stands on a moved object goes with it."""
    moved = {number for aim in stage for number in aim.moved}
    facts = [fact for aim in stage for fact in aim.facts]
    kept: list[Fact] = []
    for fact in earlier:
        touched = moved & set(fact.objects[: 1 if fact.relation in (IN, ON) else None])
        if not touched and not contradiction([*facts, *kept, fact], survey.relation):
            kept.append(fact)
    return kept


def _goal(kept: tuple[Fact, ...], stage: Sequence[Aim], world: World) -> Goal:
    goals = [Goal(kept), *(goal for aim in stage for goal in (aim.goal, aim.later(world)))]
    return Goal(
        tuple(dict.fromkeys(fact for goal in goals for fact in goal.facts)),
        tuple(choice for goal in goals for choice in goal.choices),
        next((goal.held for goal in goals if goal.held is not None), None),
    )
