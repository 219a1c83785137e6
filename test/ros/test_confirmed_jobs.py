"""A job on a stack that confirms each step, in a rough cell with a 1280 by 720 camera."""

import numpy as np
from ros_cells import apart
from ros_graph import Graph

SCENE = """
objects:
  - {name: one, category: can, at: [0.5, -0.15]}
  - {name: other, category: can, at: [0.5, 0.15]}
camera: {width: 1280, height: 720, fov_deg: 69}
rough: {seed: 3}
events: [{when: carrying, person: path, seconds: 2}]
"""


def test_a_swap_goes_on_through_its_confirmations_and_waits_for_a_hand(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    words = "--sim", tmp_path / "scene.yaml", "-p", "confirm=true", "-p", "speed=0.3"
    with apart("built_in", tmp_path), Graph.started(tmp_path, *words) as graph:
        one, other = (graph.number(f"@0.5,{y}") for y in (-0.15, 0.15))
        sentence = f"swap {one} and {other}"
        result, intents = graph.act("teacher/do", "Do", sentence=sentence).result, []
        other = graph.act("teacher/do", "Do", sentence="pick up 1", plan_id=result.plan_id).result
        assert other.reason == "plan_mismatch"
        while result.reason == "needs_confirmation" and len(intents) < 8:
            intents.append(result.message)
            result = graph.act("teacher/do", "Do", sentence=sentence, plan_id=result.plan_id).result
        assert result.ok and len(result.steps) == 3, (result.message, intents)
        assert sum("rest on the table" in intent for intent in intents) >= 3
        for name, was in (("one", "other"), ("other", "one")):
            assert np.allclose(graph.position(name), graph.first_poses[was][:3, 3], atol=0.025)
        ruling = graph.stack.referee()["referee"]
        assert ruling["fall_mm"] < 6 and not (ruling["reflexes"] or ruling["person_n"]), ruling
