"""How much of the benchmark each size runs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    concepts: tuple[str, ...] | None  # None is all
    seeds: int
    states: int  # test states with clouds, for each concept and set of objects
    goals: int  # for each headline figure and seed
    curve_goals: int  # for each point of a curve
    our_queries: tuple[int, ...]
    noise_levels: tuple[float, ...]
    paper_queries: tuple[int, ...]  # at which its cloud model is trained
    ablation_epochs: int  # of the MLP in figures 5 to 7; 0 leaves their other series out
    pointnet_states: int
    pointnet_steps: int  # at the last of `paper_queries`; a third of it at the others


_NOISE = (0.0, 0.01, 0.05, 0.1, 0.25, 0.5)  # shares of wrong answers
QUICK = Plan(("near", "front"), 1, 100, 15, 5, (20, 50), (0.0,), (100,), 0, 1000, 100)
STANDARD = Plan(None, 3, 400, 50, 16, (10, 25, 50), _NOISE, (100, 500), 20, 8000, 750)
FULL = Plan(
    None,
    3,
    20_000,
    1000,
    1000,
    (10, 25, 35, 50),
    _NOISE,
    (100, 200, 500, 1000),
    100,
    80_000,
    62_500,
)
