"""Teach a word by answering yes or no. Here a function answers in a person's place."""

import numpy as np

import tutee


def within_reach(state: tutee.State) -> bool:
    offset = state.moving.pose[:3, 3] - state.anchor.pose[:3, 3]
    return bool(np.linalg.norm(offset) < 0.3)


agent = tutee.Agent("tutee-output/examples")
print("It means:", agent.teach_concept("handy", within_reach, queries=25).words)

table = tutee.open_sim("examples/scenes/breakfast.yaml").look()
for other in ("the white one", "the blue one"):
    answer = agent.ask_concept(table, "the orange one", "handy", other)
    print(f"Is the orange one handy for {other}? {answer.holds}")
