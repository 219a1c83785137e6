from pathlib import Path

from perception_rooms import YELLOW, Watched, block, put

import tutee

STACKED = """objects:
  - {name: can, category: can, at: [0.5, 0.2], color: blue}
  - {name: ball, category: ball, at: [0.5, -0.2, 0.02], color: red}
  - {name: bowl, category: bowl, at: [0.5, -0.2], color: white}
"""


def test_look_gives_colours_and_supports(cli):
    Path("scene.yaml").write_text(STACKED)
    reply = cli("look", "--sim", "scene.yaml")
    seen = {one["color"]: one for one in reply["objects"]}
    supports = [seen[color]["support"] for color in ("blue", "white", "red")]
    assert supports == [None, None, seen["white"]["id"]] and reply["pointed_at"] is None
    assert not any(one["fixed"] or one["hidden"] for one in seen.values())


def test_hidden_objects_are_listed_as_such(tmp_path):
    table, can = Watched(), put("can", 0, 0)
    table.look(can)
    world, _ = table.look(can, put(block(0.03, 0.3, 0.3), 0.13, 0, YELLOW))
    sight = tutee.Agent(tmp_path).describe_scene(world)
    assert [(one.color, one.hidden) for one in sight.objects] == [("red", True), ("yellow", False)]
