"""A fixed camera and one on the wrist, from their topics to another node's world."""

import numpy as np
from ros_cells import apart, started

from tutee.ros.eyes import RosEyes
from tutee.ros.graph import describe
from tutee.ros.nodes.segmentation import Segmentation
from tutee.ros.nodes.simulator import Simulator

SCENE = """
objects: [{name: can, category: can, at: [0.5, -0.2]}]
cameras: [{wrist: true, width: 320, height: 240}, {width: 320, height: 240}]
"""


def test_both_views_arrive_as_one_world(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    given = {"simulator.scene": str(tmp_path / "scene.yaml"), "camera.timeout": 60}
    with apart("built_in", tmp_path):
        arguments = describe(["simulator", "segmentation"], parameters=given).ros_arguments()
        with (
            started("simulator", arguments, Simulator),
            started("segmentation", arguments, Segmentation),
            started("caller", arguments, RosEyes) as eyes,
        ):
            world = eyes.look()
    (can,) = world.objects
    assert len(can.cloud.views) == 2
    assert [view.frame.hand_from_camera is None for view in world.views] == [True, False]
    assert all(view.labels.max() == can.id == view.objects[0].id for view in world.views)
    np.testing.assert_allclose(world.wrist.hand_from_camera[:3, 3], (0.06, 0, -0.09), atol=0.001)
