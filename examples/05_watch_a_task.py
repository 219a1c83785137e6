"""Watch a simulated person tidy a table, and say back what the robot took the goal to be."""

import tutee

agent = tutee.Agent("tutee-output/examples")
showing = tutee.open_sim("examples/scenes/showing.yaml")
print(agent.watch_task(showing, "tidy", anew=True, quiet_seconds=1.5).words)

# Each simulation starts afresh, so this table is untidy again.
untidy = tutee.open_sim("examples/scenes/showing.yaml")
for step in agent.do_task(untidy, "tidy", plan_only=True).steps:
    print(step.words)
