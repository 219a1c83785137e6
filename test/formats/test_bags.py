import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from formats_messages import (
    DEPTH,
    INFO,
    LENS,
    cloud,
    compressed,
    header,
    image,
    info,
    message,
    millimetres,
    record,
    shift,
)
from hypothesis import given
from hypothesis import strategies as st
from perception_rooms import TABLE, shoot, three_things
from rosbags.rosbag2 import StoragePlugin

import tutee
from tutee.formats.messages import frame_from_images, points_of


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


@pytest.mark.parametrize("storage", list(StoragePlugin))
@pytest.mark.parametrize("zeros", [0, 8192])
@pytest.mark.parametrize("share", [0.2, 0.55, 0.999])
def test_a_bag_that_lost_its_power_is_read_up_to_the_cut(tmp_path, frame, storage, zeros, share):
    depths = [(DEPTH, image(millimetres(frame), "16UC1", time=10 + at)) for at in range(20)]
    bag = record(tmp_path / "bag", [(INFO, info()), *depths], storage)
    (file,) = bag.glob("bag*")
    (bag / "metadata.yaml").write_text("")
    cut = file.read_bytes()[: int(share * file.stat().st_size)] + bytes(zeros)
    file.write_bytes(cut)
    read = tutee.read_frame(bag)
    np.testing.assert_allclose(read.depth, frame.depth, atol=1e-5)
    assert read.stamp == 10 and file.read_bytes() == cut


def test_a_bag_whose_messages_are_still_in_the_log_of_sqlite(tmp_path, frame):
    bag = record(tmp_path / "bag", [(INFO, info()), (DEPTH, image(millimetres(frame), "16UC1"))])
    with closing(sqlite3.connect(bag / "bag.db3", isolation_level=None)) as recorder:
        rows = recorder.execute("SELECT * FROM messages").fetchall()
        recorder.executescript("DELETE FROM messages; PRAGMA journal_mode = WAL")
        recorder.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
        killed = shutil.copytree(bag, tmp_path / "killed")
    assert tutee.read_frame(killed).intrinsics == LENS


def test_a_reindexed_bag_with_empty_compressed_images(tmp_path, frame):
    empty = message("sensor_msgs/CompressedImage", header(), "", np.empty(0, np.uint8))
    packed = compressed(millimetres(frame), "16UC1; compressedDepth png", bytes(12))
    messages = [(f"{DEPTH}/compressed", empty), (f"{DEPTH}/compressedDepth", packed)]
    bag = record(tmp_path / "bag", [(INFO, info()), *messages], StoragePlugin.MCAP)
    listing = bag / "metadata.yaml"
    listing.write_text(listing.read_text().replace("identifier: mcap", 'identifier: ""'))
    np.testing.assert_allclose(tutee.read_frame(bag).depth, frame.depth, atol=1e-5)
    assert reason_for(record(tmp_path / "nothing", [])) == "no_depth"


@given(st.integers(0, 150), st.integers(0, 100), st.integers(1, 3), st.integers(1, 3))
def test_a_binned_region_shows_the_same_points(frame, left, top, across, down):
    window = np.s_[top : top + 60 : down, left : left + 90 : across]
    region = message("sensor_msgs/RegionOfInterest", left, top, 60, 90, False)
    camera = replace(info(), binning_x=across, binning_y=down, roi=region)
    read = frame_from_images(DEPTH, image(millimetres(frame)[window], "16UC1"), camera)
    np.testing.assert_allclose(read.points(), frame.points()[window], atol=1e-5)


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
