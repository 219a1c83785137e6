"""With the real image model."""

import socket
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from safetensors import safe_open

import tutee
from tutee.agent.agent import Agent
from tutee.geometry.cloud import Cloud, MergedCloud
from tutee.objects.learner import Answer
from tutee.objects.looks import look, model
from tutee.objects.looks.likeness import WEIGHTS_FILE
from tutee.objects.looks.portrait import body_of, portrait
from tutee.objects.looks.subject import subject
from tutee.objects.rivals import among_rivals
from tutee.objects.training.printed import printed
from tutee.objects.view import View
from tutee.shapes.library import generate

SCENE = "objects: [{name: mug, category: mug, at: [0.5, 0.15], color: red}]"


@cache
def seen(sort, design, side=0):
    """Every design of a sort has the same shape."""
    thing = printed(generate(sort), np.random.default_rng(design), package=sort != "mug")
    return thing.view(np.random.default_rng([design, side]), tidy=True)


def photo_of(cloud):
    """The object on a plain table, a little off the middle."""
    alone = np.asarray(
        Image.fromarray(portrait(cloud)).resize((130, 130), Image.Resampling.NEAREST)
    )
    pixels = np.random.default_rng(0).normal((170, 185, 200), 3, (240, 320, 3)).astype(np.uint8)
    pixels[70:200, 110:240][body_of(alone)] = alone[body_of(alone)]
    return tutee.Photo(pixels)


def test_prints_tell_apart_what_shapes_cannot(agent, image_model):
    for name, design in (("soup", 1), ("beans", 2)):
        assert agent.teach_object(name, seen("can", design)).seen_by == "dinov2-small"
    questions = seen("can", 1, 1), seen("can", 2, 1), seen("hammer", 1)
    answers = [agent.ask_object(cloud) for cloud in questions]
    assert [answer.category for answer in answers] == ["soup", "beans", None]
    assert {answer.seen_by for answer in answers} == {"dinov2-small"}


def test_an_object_taught_from_a_photo_is_known_in_photos_and_on_the_table(cli, image_model):
    for sort in ("mug", "box"):
        for side in range(2):
            Image.fromarray(photo_of(seen(sort, 1, side)).pixels).save(f"{sort}{side}.jpg")
        assert cli("object", "teach", f"{sort}0.jpg", sort)["seen_by"] == "dinov2-small"
    assert cli("object", "ask", "mug1.jpg")["category"] == "mug"
    assert cli("object", "ask", "box0.jpg", "--learner", "comp")["category"] == "box"
    assert cli("object", "ask", "mug1.jpg", "--learner", "good", status=2)["reason"] == "bad_usage"
    answers = [Agent().ask_object(seen(sort, 1)).category for sort in ("mug", "box", "hammer")]
    assert answers == ["mug", "box", None]
    assert Agent().ask_object(Cloud(seen("mug", 1).points)).best is None

    assert cli("object", "correct", "mug0.jpg", "cup")["instead_of"] == ["mug"]
    assert [one["name"] for one in cli("object", "list")["categories"]] == ["box", "cup"]
    cli("undo")
    assert cli("object", "ask", "mug1.jpg")["category"] == "mug"


def test_a_memory_suits_machines_with_and_without_the_model(cli, image_model, monkeypatch):
    Agent().teach_object("mug", photo_of(seen("mug", 1)))
    monkeypatch.setenv("TUTEE_IMAGE_MODEL", "none")
    assert Agent().teach_object("soup", seen("can", 1)).seen_by == "shape"
    cli("memory", "export", "all.tutee")
    cli("memory", "import", "all.tutee", "--memory", "other")
    without = Agent("other").ask_object(seen("can", 1))
    assert (without.category, without.seen_by) == ("soup", "shape")
    with pytest.raises(tutee.CannotDo, match="TUTEE_IMAGE_MODEL"):
        Agent("other").teach_object("box", photo_of(seen("box", 1)))

    monkeypatch.delenv("TUTEE_IMAGE_MODEL")
    questions = seen("can", 1, 1), photo_of(seen("can", 1)), seen("mug", 1)
    assert [Agent("other").ask_object(one).category for one in questions] == ["soup", "soup", "mug"]
    drawn = []
    monkeypatch.setattr(
        "tutee.objects.looks.portrait.portrait",
        lambda cloud: drawn.append(cloud) or portrait(cloud),
    )
    Agent("other").ask_object(seen("can", 1, 1))
    assert len(drawn) == 1  # the lessons' looks were kept


def test_the_simulator_loads_neither_the_model_nor_torch(image_model):
    Path("scene.yaml").write_text(SCENE)
    script = """import sys, tutee
agent, cloud = tutee.Agent(), tutee.open_sim("scene.yaml").look().objects[0].cloud
agent.teach_object("mug", cloud)
assert agent.ask_object(cloud).seen_by == "shape"
assert not tutee.objects.looks.model._loaded.cache_info().misses
assert not {"torch", "onnx", "huggingface_hub"} & {*sys.modules}"""
    subprocess.run(
        [sys.executable, "-c", "import tutee.objects.looks.model\n" + script], check=True
    )


def test_a_hub_that_never_answers_holds_up_one_lesson(tmp_path, monkeypatch):
    np.savez("can.npz", **seen("can", 1).to_arrays())
    script = """import tutee
from tutee.objects.looks import model
model._PATIENCE_S, agent, cloud = 0.3, tutee.Agent(), tutee.read_cloud("can.npz")
assert agent.teach_object("soup", cloud).seen_by == "shape"
assert "does not answer" in model.model_file().with_suffix(".failed").read_text()
model._weights_file = None
assert agent.teach_object("soup", cloud).views == 2"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.delenv("TUTEE_IMAGE_MODEL")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"):
            monkeypatch.setenv(name, str(tmp_path / "cache"))
        subprocess.run([sys.executable, "-c", script], check=True)


def test_a_damaged_model_file_and_a_wrong_folder_are_named(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("TUTEE_IMAGE_MODEL", "weights")
    model.model_file().parent.mkdir()
    model.model_file().write_bytes(b"cut off")
    assert "tutee object model" in model.model_in_words()
    assert "weights/model.safetensors" in cli("object", "model", status=1)["message"]


def test_a_second_camera_that_sees_a_sliver_spoils_nothing(agent, image_model):
    front = seen("box", 1)
    sliver = seen("box", 1, 1).select(np.arange(200))
    assert agent.teach_object("cereal", MergedCloud([sliver, front])).views == 1
    assert agent.ask_object(MergedCloud([sliver, front])) == agent.ask_object(front)
    assert agent.teach_object("cereal", MergedCloud([front, seen("box", 1, 2)])).views == 3


@settings(max_examples=10)
@given(arrays(np.uint8, st.tuples(st.integers(1, 4), st.integers(2, 4), st.sampled_from([3, 4]))))
def test_any_picture_has_a_subject(blocks):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TUTEE_IMAGE_MODEL")
        blocks[0, 0], blocks[0, 1] = 255, 0
        picture = subject(blocks.repeat(16, 0).repeat(16, 1), model.required_model())
    assert picture.shape[0] == picture.shape[1] > 0


def test_only_a_cameras_colours_have_texture(see):
    plain = see("can")
    shade = np.linspace(0.4, 1, len(plain))[:, None]
    rendered = Cloud(plain.points, np.floor(shade * (200, 40, 90)) / 255, plain.viewpoint)
    views = map(View, (seen("mug", 1), rendered, plain))
    assert [look.has_texture(view) for view in views] == [True, False, False]


def test_a_lookalike_yields_to_a_far_better_match_but_a_twin_does_not():
    odds = [{"soup": 11}, {"soup": 6.5}, {"soup": 1, "beans": -2}, {"soup": 1, "beans": 0.5}]
    answers = {key: Answer.from_odds(each, model.NAME) for key, each in enumerate(odds)}
    named = [answer.category for answer in among_rivals(answers).values()]
    assert named == ["soup", "soup", None, "beans"]


def test_the_weights_say_how_they_were_made():
    with safe_open(WEIGHTS_FILE, "np") as file:
        assert file.metadata() == {"command": "python -m tutee.objects.training.looks", "seed": "0"}
