import json
import socket

import pytest


@pytest.fixture
def served(serve):
    return serve(None)


def test_nothing_is_served_without_the_token(served):
    assert served.send(f"/?token={served.token}").status == 200
    assert served.send(f"/{served.token}/main.js").status == 200
    wrong = served.token[:-1]
    for path in ("/", f"/?token={wrong}", "/?token=%C3%A9", "/?ticket=", "/main.js", "/state"):
        assert served.send(path).status == 403, path
    assert served.send(f"/{wrong}/do/stop", "{}").status == 403
    assert served.page_state.gate.stops == 0
    assert served.send(f"/{served.token}/../server.py").status == 404


def test_other_origins_and_host_names_are_refused_even_with_the_token(served):
    path = f"/{served.token}/do/stop"
    for origin in ("null", "https://example.org", "http://127.0.0.1:1", "http://localhost"):
        assert served.send(path, "{}", Origin=origin).status == 403
    assert served.send(path, "{}", Host="example.org", Origin="http://example.org").status == 403
    assert served.send(path, "{}", **{"Content-Type": "text/plain"}).status == 415
    assert served.page_state.gate.stops == 0
    assert served.send(path, "{}", Origin=f"http://{served.address}").status == 200
    # As through `ssh -L` with another port.
    assert served.send(path, "{}", Host="localhost:9", Origin="http://localhost:9").status == 200


def test_it_listens_on_one_loopback_address_only(served):
    with socket.socket() as other:  # a wildcard listener would hold this address too
        other.bind(("127.0.0.2", int(served.address.partition(":")[2])))


def test_the_address_given_to_a_browser_works_once(served):
    path = served.page.launch_url.partition(served.address)[2]
    assert served.token not in path
    assert served.send(path).headers["Location"] == f"/?token={served.token}"
    assert served.send(path).status == 403


@pytest.mark.parametrize(
    ("action", "values", "reason"),
    [
        ("lesson/open", {}, "unknown_action"),
        ("lesson/begin", {"name": 3, "features": {}}, "bad_request"),
        ("lesson/begin", {"name": "a and b", "features": {}}, "bad_name"),
        ("lesson/begin", {"name": "x", "features": {}, "meshes": "."}, "bad_request"),
        ("lesson/answer", {"key": "", "label": True}, "lesson_ended"),
        ("decide", {"go": True}, "bad_request"),
        ("knowledge/forget", {"kind": "model", "name": "x"}, "unknown_kind"),
        ("knowledge/take_in", {"file": {"name": "a", "content": "b"}}, "bad_request"),
        ("naming/name", {"number": 1, "name": "mug"}, "no_table"),
    ],
)
def test_bad_requests_get_a_reason(served, action, values, reason):
    assert served.do(action, **values)["reason"] == reason


def test_a_body_must_be_a_small_json_object(served):
    path = f"/{served.token}/do/stop"
    assert [served.send(path, body).status for body in ("[]", "{")] == [400, 400]
    assert served.send(path, json.dumps({"a": "x" * 70_000})).status == 413


def test_an_answer_counts_only_for_the_query_that_was_shown(served):
    key = served.do("lesson/begin", name="x", features={}, moving="can", anchor="can")
    key = key["state"]["lesson"]["key"]
    bent = [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    assert served.do("lesson/answer", key=key, label=True, pose=bent)["reason"] == "bad_pose"
    assert served.do("lesson/answer", key=key, label=True)["ok"]
    again = served.do("lesson/answer", key=key, label=False)
    assert (again["reason"], again["state"]["lesson"]["answered"]) == ("stale_query", 1)

    served.agent.forget_concept("x")
    assert not served.do("refresh")["state"]["lesson"]["open"]
