"""`tutee bench objects`: few-shot accuracy, "unknown", the teaching protocol and speed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tutee.bench.objects import courses, data, everyday, few_shot, photos, rooms
from tutee.bench.objects.few_shot import Labelled
from tutee.bench.objects.speed import time_verbs
from tutee.bench.run import Options, Report, ResultTable
from tutee.geometry.cloud import Cloud
from tutee.objects.learners import LEARNERS
from tutee.objects.looks.model import fetch_model_if_possible
from tutee.objects.protocol import Views

Rows = Mapping[str, Mapping[str, Any]]

_MAIN_PAIR = ("default", "good")
_IN_CONTEXT_CHANGE = (*_MAIN_PAIR, "race", "bag-of-words", "lda", "local-lda")  # as in the talk


@dataclass
class _Sets:
    few_shot: dict[str, Labelled] = field(default_factory=dict)
    courses: dict[str, Views] = field(default_factory=dict)  # every learner takes the first
    everyday: data.Meshes = field(default_factory=dict)


def run(options: Options) -> Report:
    """A folder of photos or of frames runs alone; one that holds them runs them with the rest."""
    results: dict[str, Rows] = {}
    folder, alone = options.data, False
    for part in [] if folder is None else [folder, folder / "frames", folder / "photos"]:
        if any(part.glob(rooms.TAUGHT)):
            options.progress("Names across cameras and rooms")
            fetch_model_if_possible()
            results["Across cameras and rooms"] = rooms.across_rooms(part)
        elif files := photos.photo_files(part):
            results |= photos.run_photos(files, options)
        alone |= part == folder and bool(results)
    results |= {} if alone else _on_clouds(options)
    return Report([_table(title, rows) for title, rows in results.items()], results)


def _on_clouds(options: Options) -> dict[str, Rows]:
    options.progress("Reading and rendering views")
    sets = _sets(options)
    if options.size != "quick":
        sets.courses["lookalike balls"] = data.lookalikes(options.seed)
    learners = tuple(LEARNERS) if options.size != "quick" else (*_MAIN_PAIR, "good-color-size")
    results: dict[str, Rows] = {}
    for name, labelled in sets.few_shot.items():
        options.progress(f"Few-shot accuracy: {name}")
        rows = {learner: few_shot.accuracies(learner, labelled) for learner in learners}
        if labelled.views[0].raw.colors is not None:
            grey = labelled.changed(lambda cloud: Cloud(cloud.points))
            rows["default, without colour"] = few_shot.accuracies("default", grey)
        results[f"Few-shot accuracy: {name}"] = rows
    options.progress("Altered views and untaught categories")
    results["Answers that stay the same"] = {
        name: few_shot.unchanged_answers(labelled, options.seed)
        for name, labelled in sets.few_shot.items()
    }
    draws = options.by_size(quick=2, standard=30, full=100)
    results["Unknown, on the held-out views"] = {
        f"{name}, {views} taught": few_shot.rejection(labelled, views, draws, options.seed)
        for name, labelled in sets.few_shot.items()
        for views in (3, 8, 11)
    }
    if sets.everyday.keys() > set(everyday.TAUGHT):
        options.progress("A mug and a can on the next table")
        trials = options.by_size(quick=5, standard=40, full=200)
        results["The next table"] = everyday.next_table(sets.everyday, trials, options.seed)
    for index, (name, views) in enumerate(sets.courses.items()):
        results |= _teach(options, name, views, _MAIN_PAIR if index else learners, main=not index)
    options.progress("Speed")
    timed = list(sets.few_shot.values())[-1].views
    clouds = [view.raw for view in timed[:: len(timed) // 30 + 1]]
    most = options.by_size(quick=2000, standard=20_000, full=20_000)
    results["Milliseconds"] = time_verbs(clouds, 200) | time_verbs(clouds, most)
    return results


def _teach(
    options: Options, name: str, views: Views, learners: tuple[str, ...], *, main: bool
) -> dict[str, Rows]:
    runs = options.by_size(quick=2, standard=10, full=10)
    alone, changes = {}, {}
    for learner in learners:
        options.progress(f"Teaching {learner} on {name}")
        alone[learner] = courses.run_courses(learner, views, runs, options.seed)
        if learner in _IN_CONTEXT_CHANGE or options.size == "full":
            changes[learner] = courses.run_context_changes(
                learner, views, alone[learner], options.seed
            )
    if main:
        options.save(courses.draw_curves({key: alone[key][0] for key in alone}), "protocol")
    return {
        f"Teaching protocol: {name} ({len(views)} categories)": {
            learner: courses.summarise(alone[learner]) for learner in alone
        },
        f"Change of context: {name}": changes,
    }


def _sets(options: Options) -> _Sets:
    sets, folder = _Sets(), options.data
    if folder is None:
        sets.everyday = sorts = data.generated_sorts()
        sets.few_shot["generated sorts"] = Labelled.of(data.render_views(sorts, 12, options.seed))
        objects = data.generated_objects(options.by_size(quick=16, standard=33, full=99))
        count = options.by_size(quick=40, standard=80, full=200)
        sets.courses["generated objects"] = data.render_views(
            objects, count, options.seed, dropped=True
        )
        return sets
    parts = [folder / name for name in ("meshes", "views_simulated", "views_osd")]
    found = [part for part in parts if part.is_dir()] or [folder]
    for part in found:
        if data.holds_meshes(part):
            _add_meshes(sets, part, options)
            continue
        files = data.view_files(part)
        views = data.read_views(files)
        # These views are named <scene>_<label>, and one scene's are left out together.
        paths = [path for own in files.values() for path in own if part.name == "views_osd"]
        sets.few_shot[part.name] = Labelled.of(views, [p.stem.rpartition("_")[0] for p in paths])
        if not sets.courses:
            sets.courses[part.name] = views
    return sets


def _add_meshes(sets: _Sets, folder: Path, options: Options) -> None:
    meshes, held_out = data.read_meshes(folder)
    sets.everyday = held_out
    count = options.by_size(quick=45, standard=80, full=200)
    sets.few_shot["held-out meshes"] = Labelled.of(data.render_views(held_out, 12, options.seed))
    sets.courses["meshes"] = data.render_views(meshes, count, options.seed)
    if options.size != "quick":
        sets.courses["held-out meshes, dropped"] = data.render_views(
            held_out, count, options.seed, dropped=True
        )


def _table(title: str, rows: Rows) -> ResultTable:
    def cell(value: Any) -> Any:
        if isinstance(value, float) and value > 1.5:
            return f"{value:.1f}"
        return "-" if value is None else value

    header = ["", *next(iter(rows.values()))]
    return ResultTable(
        title, header, [[name, *map(cell, row.values())] for name, row in rows.items()]
    )
