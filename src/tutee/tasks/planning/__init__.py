"""From a schema and a problem to a validated plan. Start at `planner`.

`applicability` picks the schema by its scope. The `guide` and its `methods` say what each action
costs under that schema. `follow` takes the goals of the `agenda` as `next_goal` picks them. For
each, the `abstract_level` outlines the schema's steps, and the `concrete_level` makes them
executable, with travel from `routes`. `search` gets past a dead end among a few objects, and
`shorten` drops needless steps. Where no schema helps, `full_search` plans on the `grounding`.

That is a complete best-first search, led by relaxed plans (FF) and by novelty. It also takes over
once the schema has used half the time.
"""
