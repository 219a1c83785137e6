"""`tutee bench concepts`: tutee beside the bootstrapping paper's methods, on unseen objects."""

from dataclasses import replace

from tutee.bench.run import Options, Report
from tutee.bench.tables import Specimen, specimens
from tutee.concepts.builtin import BUILTIN
from tutee.errors import BadInput, needs_extra

with needs_extra("train"):
    from tutee.bench.concepts import figures, plan, report
    from tutee.bench.concepts.cases import make_cases
    from tutee.bench.concepts.experiments import LABELS, NOISY_LABELS, Experiments, Log
    from tutee.bench.concepts.others import ON_EVERY_FRONT, OTHERS
    from tutee.bench.concepts.speed import speed

_UNSEEN_VARIANTS = range(
    500, 504
)  # of the library: in no lesson, and not in the encoder's training


def run(options: Options) -> Report:
    sizes = options.by_size(quick=plan.QUICK, standard=plan.STANDARD, full=plan.FULL)
    sets, log, taught = _sets(options), Log(), {}
    main = next(iter(sets))
    timed = {
        name: make_cases(BUILTIN[name], sets[main], 40, options.seed)
        for name in (sizes.concepts or ("near", "above_bb", "front"))[: 1 if sizes.concepts else 3]
    }
    times = speed(
        {name: cases for name, cases in timed.items() if cases},
        LABELS if sizes.concepts else NOISY_LABELS,
    )

    for name in sizes.concepts or BUILTIN:
        options.progress(f"Teaching {name}")
        experiments = Experiments(name, BUILTIN[name], sets, sizes, options.seed, log)
        if experiments.possible:
            taught[name] = (
                experiments.ours(LABELS, ON_EVERY_FRONT.get(name)),
                experiments.cases[main],
            )
            experiments.ours_with_noise()
            experiments.paper()
            experiments.paper_ablations()
    if not taught:
        raise BadInput("no_meshes", "No concept applies to these meshes' categories.")
    tables = [
        report.headline(log, [*taught], [*sets], sizes.paper_queries[-1]),
        report.by_concept("The paper's concepts", log, [*taught], LABELS, [*sets]),
    ]
    if sizes.concepts is None:
        for name, truth in OTHERS.items():
            options.progress(f"Teaching {name}")
            experiments = Experiments(name, truth, {main: sets[main]}, sizes, options.seed, log)
            if experiments.possible:
                experiments.ours(NOISY_LABELS)
        tables.append(report.by_concept("Other concepts", log, [*OTHERS], NOISY_LABELS, [main]))

    options.save(figures.concept_pictures(taught), "figure2_concepts")
    for name, figure in figures.curves(log, [*taught], main):
        options.save(figure, name)
    return Report([*tables, times], {"rows": log.rows, "speed": [times.header, *times.rows]})


def _sets(options: Options) -> dict[str, list[Specimen]]:
    variants = _UNSEEN_VARIANTS if options.data is None else [0]
    sets: dict[str, list[Specimen]] = {}
    for each in (each for variant in variants for each in specimens(options.data, variant)):
        sets.setdefault(each.half, []).append(replace(each, mesh=each.mesh.centred()))
    return dict(sorted(sets.items()))
