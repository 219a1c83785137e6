from dataclasses import replace

import numpy as np
import pytest
from formats_messages import (
    DEPTH,
    INFO,
    LENS,
    cloud,
    compressed,
    image,
    info,
    message,
    millimetres,
    record,
    shift,
)
from perception_rooms import TABLE, shoot, three_things
from rosbags.rosbag2 import StoragePlugin

import tutee
from tutee.formats.messages import points_of


@pytest.fixture(scope="module")
def frame():
    shot = shoot(three_things(), room=[TABLE], intrinsics=LENS).frame
    return replace(shot, depth=shot.depth.round(3))


def reason_for(path):
    with pytest.raises(tutee.BadInput) as caught:
        tutee.read_frame(path)
    return caught.value.reason


@pytest.mark.parametrize("storage", list(StoragePlugin))
@pytest.mark.parametrize("kind", ["16UC1", "big-endian", "32FC1", "compressed", "cloud"])
def test_a_bag_gives_the_frame_that_was_recorded(tmp_path, frame, storage, kind):
    color = "/camera/color/image_raw", image(frame.color[..., ::-1], "bgr8")
    messages = {
        "16UC1": [(DEPTH, image(millimetres(frame), "16UC1")), color],
        "big-endian": [(DEPTH, image(millimetres(frame, ">u2"), "16UC1")), color],
        "32FC1": [(DEPTH, image(np.where(frame.depth, frame.depth, np.nan), "32FC1")), color],
        "compressed": [
            (
                f"{DEPTH}/compressedDepth",
                compressed(millimetres(frame), "16UC1; compressedDepth png", bytes(12)),
            ),
            (
                "/camera/color/image_raw/compressed",
                compressed(frame.color, "rgb8; png compressed bgr8"),
            ),
        ],
        "cloud": [("/points", cloud(frame.points(), frame.color))],
    }[kind]
    bag = record(tmp_path / "bag", [*messages, (INFO, info())], storage)
    (file,) = bag.glob("bag*")
    for read in (tutee.read_frame(bag), tutee.read_frame(file)):
        np.testing.assert_allclose(read.points(), frame.points(), atol=1e-5)
        np.testing.assert_array_equal(read.color, frame.color)
        assert (read.stamp, read.world_from_camera) == (10.0, None)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert reason_for(bag) == "bad_file"


def test_a_wrist_cameras_pose_is_taken_at_the_frames_stamp(tmp_path, frame):
    messages = [(INFO, info()), ("/tf_static", shift(0, "panda_hand", "optical", 0.05))]
    messages += [(DEPTH, image(millimetres(frame), "16UC1", time=time)) for time in (9.9, 10.05)]
    messages += [
        ("/tf", shift(time, "panda_link0", "panda_hand", time - 10)) for time in (10, 10.2)
    ]
    read = tutee.read_frame(record(tmp_path / "bag", messages))
    assert (read.stamp, read.world_from_camera[0, 3]) == pytest.approx((10.05, 0.1))
    assert reason_for(record(tmp_path / "late", messages[:3] + messages[4:])) == "stale_transform"


def test_color_from_another_lens_is_left_out(tmp_path, frame):
    color = image(frame.color, "rgb8", frame_id="color_optical")
    messages = [(INFO, info()), (DEPTH, image(millimetres(frame), "16UC1")), ("/color", color)]
    assert tutee.read_frame(record(tmp_path / "bag", messages)).color is None


def test_faulty_bags_are_refused_for_their_cause(tmp_path, frame):
    depth = image(millimetres(frame), "16UC1")
    faults = {
        "no_depth": [("/chatter", message("std_msgs/String", "hello"))],
        "missing_intrinsics": [(DEPTH, depth)],
        "ambiguous_frame": [(INFO, info()), ("/a/depth", depth), ("/b/depth", depth)],
        "size_mismatch": [
            (INFO, info()),
            (DEPTH, depth),
            ("/rgb", image(frame.color[::2], "rgb8")),
        ],
        "unknown_unit": [(INFO, info()), (DEPTH, image(frame.depth * 1000, "32FC1"))],
    }
    for reason, messages in faults.items():
        assert reason_for(record(tmp_path / reason, messages)) == reason
    assert tutee.read_frame(tmp_path / "ambiguous_frame", topic="/b/depth").intrinsics == LENS


@pytest.mark.parametrize("order", "<>")
def test_padded_rows_are_decoded_exactly(frame, order):
    raw = points_of("/points", cloud(frame.points(), frame.color, order))
    np.testing.assert_array_equal(raw.xyz, frame.points())
    np.testing.assert_array_equal(raw.rgb, frame.color)


@pytest.mark.parametrize("error", [-20, -12, 4])
def test_a_row_step_that_contradicts_the_data_is_refused(frame, error):
    points = cloud(frame.points(), frame.color)
    with pytest.raises(tutee.BadInput, match="row_step"):
        points_of("/points", replace(points, row_step=points.row_step + error))


@pytest.mark.parametrize("is_organised", [True, False])
def test_a_dense_cloud_with_invalid_points_gives_the_same_objects(tmp_path, frame, is_organised):
    points, missing = frame.points(), frame.depth == 0
    points[missing] = np.resize([np.nan, np.inf, 0], missing.sum())[:, None]
    shape = (180, 240, 3) if is_organised else (1, -1, 3)
    spoilt = cloud(points.reshape(shape), frame.color.reshape(shape))
    scene = tutee.segment(tutee.read_frame(record(tmp_path / "bag", [("/points", spoilt)])))
    clean = tutee.segment(frame)
    np.testing.assert_allclose(scene.world_from_camera, clean.world_from_camera, atol=0.002)
    np.testing.assert_allclose(
        [item.centre for item in scene.objects], [item.centre for item in clean.objects], atol=0.004
    )


def test_the_shared_bags_hold_no_depth(data):
    bags = sorted((data / "formats").glob("rosbag2_*"))
    paths = [*bags, *(file for bag in bags for file in bag.glob("talker.*"))]
    assert [reason_for(path) for path in paths] == ["no_depth"] * 4
