"""Give the arm a sentence. See its plan first, then let it move."""

import tutee

agent = tutee.Agent("tutee-output/examples", progress=print)
cell = tutee.open_sim("examples/scenes/breakfast.yaml")
sentence = "put the blue one next to the orange one"

for step in agent.do(cell, sentence, plan_only=True).steps:
    print("Planned:", step.words)

agent.do(cell, sentence)  # returns only once the camera has seen the goal hold

try:
    agent.do(cell, "put the white one in the orange one")
except tutee.TuteeError as error:
    print(f"Refused ({error.reason}): {error.message}")
