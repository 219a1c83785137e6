"""Teach a task step by step, then have it done with objects that the robot has never seen."""

import tutee

agent = tutee.Agent("tutee-output/examples")

breakfast = tutee.open_sim("examples/scenes/breakfast.yaml")
agent.teach_object("can", agent.find_object(breakfast.look(), "the blue one").cloud)
agent.teach_object("bowl", agent.find_object(breakfast.look(), "the white one").cloud)
agent.teach_task(breakfast, "serve", ["place can near bowl"])

# The picnic has no can and no bowl. Hints say what stands for them.
picnic = tutee.open_sim("examples/scenes/picnic.yaml")
print(agent.do_task(picnic, "serve", hints={"can": "the red one", "bowl": "the white one"}).words)
