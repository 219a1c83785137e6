"""Whole jobs: from a world and a goal to pick-and-place steps.

`layout` chooses where each object ends, from its `candidates`; `ordering` has the symbolic planner
find the moves; `planner` joins the two; and a `job` keeps track while the arm works.

Each object stays if its facts hold, or gets the place that disturbs least. If a later object does
not fit, the layout is tried again with everything drawn to one side. An object is parked where two
wait for each other, and each step leaves room for the later ones.

Unless a comment says otherwise, lengths are in metres, and constants were set by judgement or by
trial in simulation. None was tuned on a real arm.
"""
