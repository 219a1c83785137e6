import numpy as np
import pytest

import tutee
from tutee.bench.segmentation.scenes import read_counted, read_labelled
from tutee.bench.segmentation.scores import score


def test_overlap_on_the_kinect_scenes(data):
    overlaps = []
    for folder in sorted((data / "scenes").iterdir()):
        shot = read_labelled(folder)
        labels = tutee.segment(shot.frame).labels
        overlaps.append(score(labels, shot.truth, shot.frame.depth > 0).overlap)
    assert np.mean(overlaps) >= 0.93


@pytest.mark.parametrize(("name", "height"), [("000002", 0.58), ("000006", 0.65)])
def test_the_table_is_found_rather_than_the_floor(data, name, height):
    scene = tutee.segment(tutee.read_frame(data / "scenes_unlabelled" / f"{name}-depth.png"))
    assert scene.world_from_camera[2, 3] == pytest.approx(height, abs=0.02)
    assert 7 <= len(scene.objects) <= 15
    assert max(item.size.max() for item in scene.objects) < 0.35


def test_the_original_cloud_gives_the_same_objects_as_its_images(data):
    from_cloud = tutee.segment(tutee.read_frame(data / "formats" / "osd_learn2.pcd"))
    from_images = tutee.segment(tutee.read_frame(data / "scenes" / "osd_learn2"))
    assert np.mean(from_cloud.labels == from_images.labels) > 0.999


def test_a_bag_that_hides_the_tables_corner_is_found(data):
    scene = tutee.segment(tutee.read_frame(data / "scenes_unlabelled/000006-depth.png"))
    assert (scene.labels[205:235, 65:95] > 0).mean() > 0.8


def test_other_cameras_rooms_and_bins_give_about_the_right_count(data):
    counts = []
    for path in sorted(data.glob("frames/*/count.txt")):
        shot = read_counted(path.parent)
        counts.append((sum(not one.fixed for one in tutee.segment(shot.frame).objects), shot.count))
    found, true = np.transpose(counts)
    assert found.all() and found.sum() == pytest.approx(true.sum(), rel=0.1)


@pytest.mark.parametrize("name", ["phoxi_dex0", "primesense_single0", "zerograsp_4"])
def test_bins_walls_and_arms_are_not_taken_for_things_to_move(data, name):
    shot = read_counted(data / "frames" / name)
    scene = tutee.segment(shot.frame)
    ours = np.isin(scene.labels, [one.id for one in scene.objects if not one.fixed])
    assert shot.foreground[ours].mean() > 0.7


def test_a_drill_stays_whole(data):
    labels = tutee.segment(tutee.read_frame(data / "frames/uoc_0")).labels
    assert labels[125, 350] == labels[200, 355] > 0
