"""Tasks: shown once, learned as a schema, and planned for new situations.

- What a task is made of: `strips` (domains, problems, plans), read by `pddl` and indexed by
  `facts`; an `experience` with its `hierarchy`; and the `store` that keeps them.
- `learning` turns an experience into a schema, which `describe` prints.
- `planning` follows a schema through a new problem.
- On the robot: a `demonstration` is what was shown, `matching` finds the objects that stand for
  the demonstrated ones, and `replay` gives the goals for them, which `jobs` reaches.
"""
