"""From one experience to a `schema`. `learner` runs the stages, each of which has its module.

In order: `goal_inference`, `causal_links`, `generalisation` (which abstracts by the hierarchy,
extracts `features` and folds `loops`), `goal_order` and `scope`.
"""
