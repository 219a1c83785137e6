"""The Python front."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from tutee.agent.base import Context, Part
from tutee.agent.concepts import Concepts
from tutee.agent.curating import Curating
from tutee.agent.grasps import Grasps
from tutee.agent.jobs import Jobs
from tutee.agent.looking import Looking
from tutee.agent.objects import Objects
from tutee.agent.placing import Placing
from tutee.agent.reading import Reading
from tutee.agent.regions import Regions
from tutee.agent.sharing import Sharing
from tutee.agent.task_doing import TaskDoing
from tutee.agent.task_drafts import TaskDrafts
from tutee.agent.task_goals import TaskGoals
from tutee.agent.task_mapping import TaskMapping
from tutee.agent.task_teaching import TaskTeaching
from tutee.agent.task_watching import TaskWatching
from tutee.agent.tasks import Tasks
from tutee.agent.things import Things

_Part = TypeVar("_Part", bound=Part)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _verb(
    method: Callable[Concatenate[_Part, _Arguments], _Result],
) -> Callable[Concatenate[Agent, _Arguments], _Result]:
    """A part's method as the agent's own. The part is the attribute named after its module."""
    part = method.__module__.rpartition(".")[2]

    @wraps(method)
    def verb(agent: Agent, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return method(getattr(agent, part), *args, **kwargs)

    return verb


class Agent:
    """Every verb of the command line, on one memory. Each is done by one of its parts."""

    def __init__(
        self,
        memory: str | os.PathLike[str] | None = None,
        *,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`memory` is a folder, created on first use. `progress` hears of each slow step."""
        self._context = context = Context(memory, progress)
        self.memory = context.memory
        self.objects = Objects(context)
        self.regions = Regions(context)
        # Phrases use concepts, and the verbs of concepts take phrases.
        self.reading = Reading(
            context, self.objects, self.regions, lambda text: self.concepts.relation(text)
        )
        self.concepts: Concepts = Concepts(context, self.objects, self.reading)
        self.looking = Looking(context, self.objects, self.concepts)
        self.grasps = Grasps(context, self.objects, self.reading)
        self.placing = Placing(context, self.reading, self.concepts, self.grasps)
        self.things = Things(context, self.objects, self.reading)
        self.tasks = Tasks(context)
        self.jobs = Jobs(context, self.reading, self.concepts, self.placing)
        self.task_goals = TaskGoals(context, self.reading)
        self.task_teaching = TaskTeaching(
            context,
            self.regions,
            self.reading,
            self.placing,
            self.jobs,
            self.things,
            self.task_goals,
        )
        self.task_watching = TaskWatching(
            context, self.regions, self.concepts, self.jobs, self.things, self.task_goals
        )
        self.task_drafts = TaskDrafts(context, self.task_teaching, self.things, self.jobs)
        self.task_mapping = TaskMapping(context, self.things, self.jobs)
        self.task_doing = TaskDoing(
            context, self.regions, self.reading, self.jobs, self.things, self.task_mapping
        )
        self.curating = Curating(
            context, self.objects, self.regions, self.concepts, self.grasps, self.tasks
        )
        self.sharing = Sharing(context, self.tasks)

    @property
    def progress(self) -> Callable[[str], None]:
        return self._context.progress

    @progress.setter
    def progress(self, hear: Callable[[str], None]) -> None:
        self._context.progress = hear

    teach_object = _verb(Objects.teach_object)
    correct_object = _verb(Objects.correct_object)
    ask_object = _verb(Objects.ask_object)
    hear_category = _verb(Objects.hear_category)
    name_objects = _verb(Objects.name_objects)
    find_object = _verb(Reading.find_object)
    object_question = _verb(Objects.object_question)
    list_objects = _verb(Objects.list_objects)
    set_object = _verb(Objects.set_object)
    forget_object = _verb(Objects.forget_object)

    teach_region = _verb(Regions.teach_region)
    list_regions = _verb(Regions.list_regions)
    forget_region = _verb(Regions.forget_region)

    teach_concept = _verb(Concepts.teach_concept)
    begin_lesson = _verb(Concepts.begin_lesson)
    concept = _verb(Concepts.concept)
    concept_names = _verb(Concepts.concept_names)
    relation = _verb(Concepts.relation)
    ask_concept = _verb(Concepts.ask_concept)
    caveats = _verb(Concepts.caveats)
    correct_concept = _verb(Concepts.correct_concept)
    demonstrate_concept = _verb(Concepts.demonstrate_concept)
    concept_examples = _verb(Concepts.concept_examples)
    forget_concept = _verb(Concepts.forget_concept)

    look = _verb(Looking.look)
    describe_scene = _verb(Looking.describe_scene)

    teach_affordance = _verb(Grasps.teach_affordance)
    correct_affordance = _verb(Grasps.correct_affordance)
    ask_affordance = _verb(Grasps.ask_affordance)
    list_affordances = _verb(Grasps.list_affordances)
    forget_affordance = _verb(Grasps.forget_affordance)
    teach_grasp = _verb(Grasps.teach_grasp)
    teach_grasp_by_hand = _verb(Grasps.teach_grasp_by_hand)
    list_grasps = _verb(Grasps.list_grasps)
    forget_grasp = _verb(Grasps.forget_grasp)
    grasps_for = _verb(Grasps.grasps_for)

    place = _verb(Placing.place)
    plan_place = _verb(Placing.plan_place)
    try_grasp = _verb(Placing.try_grasp)
    put_down = _verb(Placing.put_down)
    carry_out = _verb(Placing.carry_out)

    do = _verb(Jobs.do)
    begin_job = _verb(Jobs.begin_job)
    carry_out_job = _verb(Jobs.carry_out_job)

    learn_task = _verb(Tasks.learn_task)
    plan_task = _verb(Tasks.plan_task)
    show_task = _verb(Tasks.show_task)
    list_tasks = _verb(Tasks.list_tasks)
    forget_task = _verb(Tasks.forget_task)

    teach_task = _verb(TaskTeaching.teach_task)
    start_task = _verb(TaskTeaching.start_task)
    achieve = _verb(TaskTeaching.achieve)
    record_step = _verb(TaskTeaching.record_step)
    finish_task = _verb(TaskTeaching.finish_task)
    correct_task_goal = _verb(TaskTeaching.correct_task_goal)
    read_step = _verb(Reading.read_step)

    watch_task = _verb(TaskWatching.watch_task)
    begin_watching = _verb(TaskWatching.begin_watching)
    keep_watching = _verb(TaskWatching.keep_watching)
    finish_watching = _verb(TaskWatching.finish_watching)
    name_arrangement = _verb(TaskWatching.name_arrangement)
    task_goal = _verb(TaskGoals.task_goal)
    strike_fact = _verb(TaskGoals.strike_fact)
    add_fact = _verb(TaskGoals.add_fact)
    widen_fact = _verb(TaskGoals.widen_fact)
    answer_task_question = _verb(TaskGoals.answer_task_question)

    propose_mapping = _verb(TaskMapping.propose_mapping)
    hint = _verb(TaskMapping.hint)
    hint_by_pointing = _verb(TaskMapping.hint_by_pointing)
    retract_hint = _verb(TaskMapping.retract_hint)
    watch_step = _verb(TaskMapping.watch_step)

    do_task = _verb(TaskDoing.do_task)
    carry_out_task = _verb(TaskDoing.carry_out_task)

    rename = _verb(Curating.rename)
    forget = _verb(Curating.forget)
    undo = _verb(Curating.undo)
    redo = _verb(Curating.redo)
    discard_lesson = _verb(Curating.discard_lesson)
    revise_lesson = _verb(Curating.revise_lesson)
    merge_objects = _verb(Curating.merge_objects)

    export_memory = _verb(Sharing.export_memory)
    import_memory = _verb(Sharing.import_memory)
