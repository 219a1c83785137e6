"""Whole jobs: from a world and a goal to pick-and-place steps.

`layout` chooses where each object ends, from its `candidates`; `ordering` has the symbolic planner
find the moves; `planner` joins the two; and a `job` keeps track while the arm works.
"""
