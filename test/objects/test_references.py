import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tutee.agent.cell import open_sim
from tutee.errors import BadInput, TuteeError
from tutee.formats.scene_file import SceneFile
from tutee.language.references import object_at, parse_reference
from tutee.names import canonical_name

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PLACES = {"box": (0.5, 0.2), "can": (0.45, -0.2)}
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
PIECES = [*"@@,,;.-+_e() \t\x00019٣²", "\N{MINUS SIGN}", "nan", "inf", "1e308", "9" * 5000, "mug"]
typed = st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
metres = st.floats(-2, 2)


@pytest.fixture(scope="module")
def scene():
    things = [{"name": name, "category": name, "at": at} for name, at in PLACES.items()]
    return open_sim(SceneFile.model_validate({"objects": things})).look()


@settings(max_examples=400)
@given(typed | typed.map("@{}".format))
@example("@1e308,1e308")
def test_any_text_is_a_reference_or_is_refused(scene, text):
    try:
        meant = parse_reference(text)
        if isinstance(meant, tuple):
            assert object_at(scene, meant) in scene.objects
        else:
            assert parse_reference(str(meant)) == meant
    except TuteeError as refusal:
        assert refusal.reason in ("bad_reference", "bad_name", "no_such_object")


@settings(max_examples=200)
@given(typed)
def test_whatever_can_be_taught_can_be_referred_to(text):
    try:
        name = canonical_name(text)
    except BadInput:
        return
    assert parse_reference(text) == parse_reference(name) == name


@given(metres, metres, st.sampled_from(["@{},{}", " @ {}, {} ", "@({}, {})", "@{} {}", "@{};{}\n"]))
def test_a_point_reads_the_same_however_it_is_typed(x, y, form):
    text = form.format(x, y)
    for spelling in (text, text.replace("-", "\N{MINUS SIGN}"), text.translate(FULL_WIDTH)):
        assert parse_reference(spelling) == (x, y)


@given(st.integers(0, 10**6))
def test_a_number_reads_the_same_however_it_is_typed(number):
    for text in (f" {number}\n", f"0{number}", str(number).translate(FULL_WIDTH)):
        assert parse_reference(text) == number


@pytest.mark.parametrize("text", ["@", "@0.5", "@0,5,0,1", "@0_5,0.1", "@500,-100", "@0.5,,0.1"])
def test_a_slip_is_not_read_as_another_point(text):
    with pytest.raises(BadInput, match="in metres"):
        parse_reference(text)


@given(st.sampled_from(list(PLACES.values())), st.floats(0, 7), st.floats(0, 0.04))
def test_a_point_on_or_beside_an_object_means_it(scene, place, angle, off):
    thing = object_at(scene, tuple(place + off * np.array([np.cos(angle), np.sin(angle)])))
    assert np.linalg.norm(thing.centre[:2] - place) < 0.05
