"""Tasks: shown once, learned as a schema, and planned for new situations.

- What a task is made of: `strips` (domains, problems, plans), read by `pddl` and indexed by
  `facts`; an `experience` with its `hierarchy`; and the `store` that keeps them.
- `learning` turns an experience into a schema, which `describe` prints.
- `planning` follows a schema through a new problem.
- On the robot: a `demonstration` is what was shown, `matching` finds the objects that stand for
  the demonstrated ones, and `replay` gives the goals for them, which `jobs` reaches.

The method is that of Experience-Based Planning Domains (Mokhtari, Seabra Lopes and Pinho). The
memory holds the experience, and the schema is learned from it again when needed. It departs from
the published method in three ways:

- That planner walks a schema forwards with A*, and grounds each step in every way. Reading
  backwards from a goal takes time roughly in proportion to the plan, and lets a schema skip and add
  steps.
- Scope ranks schemata, and refuses only a kind of goal that was never shown. Taken strictly, an
  experience with one truck would exclude every problem with two.
- Facts of the initial state do not split a loop, and travel counts as part of the step that it
  leads to. Otherwise two or three rounds seldom look alike.

Unless a comment says otherwise, lengths are in metres, and constants were set by judgement or by
trial on the benchmarks' planning problems and simulated showings.
"""
