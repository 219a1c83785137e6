import pytest

from tutee.errors import BadInput
from tutee.formats.config import Config, read_config

MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(20)
)


class Thing(Config):
    name: str
    at: tuple[float, float]
    yaw_deg: float = 0.0


class Shelf(Config):
    things: list[Thing] | None = None


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.yaml").write_bytes(text.encode(encoding))
    return read_config(tmp_path / "a.yaml", Shelf)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_mean_what_people_mean_by_them(tmp_path, encoding):
    text = "---\r\nthings:\r\n- {name: no, at: [1e-1, .5], yaw_deg: 045}\r\n---\r\n"
    assert read(tmp_path, text, encoding).things == [Thing(name="no", at=(0.1, 0.5), yaw_deg=45)]


@pytest.mark.parametrize(
    ("text", "reason", "words"),
    [
        ("thigns: []", "unknown_key", "Did you mean 'things'"),
        (
            "things: [{name: a, at: [0, 0], yaw: 3}]",
            "unknown_key",
            "item 1. Did you mean 'yaw_deg'",
        ),
        ("things: [{Name: a, at: [0, 0]}]", "unknown_key", "Did you mean 'name'"),
        ("things: [{name: a}]", "bad_config", "at is missing"),
        ("things: [{name: a, at: [0,5, 0,1]}]", "bad_config", "at most 2 items"),
        ("things: [{name: a, at: [.nan, 0]}]", "bad_config", "finite"),
        ("things: []\nthings: []", "bad_config", "line 2.*duplicate"),
        ("things:\n\t- a", "bad_config", "line 2"),
        ("things: []\n---\nthings: []", "bad_config", "several"),
        ("things:\n- name:\xa0a\n  at: [0, 0]", "bad_config", "no-break"),
        ("things: &a [*a]", "too_large", "aliases"),
        pytest.param(MERGES, "too_large", "aliases", id="merges"),
        pytest.param("things: " + "[" * 9999, "bad_config", "depth", id="deep"),
        ("- a", "bad_config", "top level"),
        ("# nothing", "empty_file", "empty"),
        pytest.param("#" * 2_000_000, "too_large", "1 MB", id="large"),
    ],
)
def test_a_fault_is_named(tmp_path, text, reason, words):
    with pytest.raises(BadInput, match=words) as caught:
        read(tmp_path, text)
    assert caught.value.reason == reason
