"""That the view looks like the table, at a desk and on a tablet."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect
from web_pages import arm_is_whole, button, eventually, idle, label, pin, pixels_of, tab

RED, GREEN, BLUE = (0.8, 0.05, 0.05), (0.05, 0.6, 0.05), (0.05, 0.05, 0.8)
STACK = [
    {"name": "box", "category": "box", "seed": 1, "at": (0.45, -0.22), "color": RED},
    {"name": "can", "category": "can", "at": (0.45, -0.22), "color": GREEN},
    {"name": "ball", "category": "lemon", "at": (0.6, 0.25), "color": BLUE},
    {"name": "bowl", "category": "bowl", "seed": 2, "at": (0.58, 0.02), "color": (0.9, 0.8, 0.1)},
]
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def served(serve):
    return serve(objects=STACK)


def paled(color):
    return 0.45 * np.array(color) + 0.51


def objects_of(served):
    return served.report()["state"]["table"]["objects"]


def number_of(served, color):
    return next(one["id"] for one in objects_of(served) if one["color"] == color)


def test_surfaces_labels_the_arm_a_goal_the_gripper_and_the_camera(served, visit):
    page = visit(served.url)
    for word, color in (("red", RED), ("green", GREEN)):
        pinned = pin(page, number_of(served, word))
        either_side = np.vstack([pixels_of(page, color), pixels_of(page, paled(color), 0.2)])
        assert np.linalg.norm(either_side - pinned, axis=1).min() < 5
    boxes = [each.bounding_box() for each in page.locator(".label").all()]
    for at, one in enumerate(boxes):
        for other in boxes[:at]:
            assert abs(one["x"] - other["x"]) > 60 or abs(one["y"] - other["y"]) > 20
    assert arm_is_whole(page)

    # The camera stands at +x. The box is closed all round, and pale only at the back.
    box = next(one for one in objects_of(served) if one["color"] == "red")
    content = served.send(f"/{served.token}/shape/{box['item']['shape']}").content
    points, faces = np.frombuffer(content, "<u4", 2).tolist()
    x = np.frombuffer(content, "<f4", 3 * points, 8)[::3]
    green = np.frombuffer(content, "u1", offset=8 + 12 * (points + faces))[1::3]
    assert faces > 1.9 * points
    assert np.median(green[x > x.max() - 0.01]) < 60 < np.median(green[x < x.min() + 0.01])

    button(page, "Camera").click()
    expect(page.get_by_alt_text("What camera 1 sees")).to_have_js_property("naturalWidth", 640)
    button(page, "Camera").click()

    served.do("sentence/do", sentence="put the blue one in the yellow one")
    expect(page.locator(".label.goal")).to_have_text(
        f"goal: in object {number_of(served, 'yellow')}"
    )
    button(page, "Cancel").click()

    tab(page, "Grasps")
    label(page, number_of(served, "blue")).click()
    button(page, "Pose the gripper").click()
    expect(page.get_by_role("heading", name="Pose the gripper")).to_be_focused()
    button(page, "From above").click()
    shown = []
    for centimetres in ("2", "40"):
        page.get_by_label("Height", exact=True).fill(centimetres)
        idle(page)
        shown.append(len(pixels_of(page, BLUE, within=0.3)))
    assert shown[0] > 0.8 * shown[1] > 50


def test_on_a_tablet_fingers_add_zoom_and_hit_every_control(serve, visit):
    served = serve()
    served.agent.teach_region("mat", 0.5, 0, 0.1, 0.1)
    can, mug = served.numbers
    page = visit(served.url, **TABLET)
    page.get_by_label("Add an object").select_option("apple")
    label(page, 3).tap()
    button(page, "Take object 3 away").tap()
    expect(label(page, 3)).to_have_count(0)
    assert [*served.cell.simulation.world.bodies] == ["can", "mug"]

    def apart():
        return np.linalg.norm(pin(page, can) - pin(page, mug))

    served.do("sentence/do", sentence="put the blue one in front of the orange one")
    expect(page.locator(".label.goal")).to_be_visible()
    lowest = max(each.bounding_box()["y"] for each in page.locator(".label span").all())
    assert lowest + 20 < button(page, "Reset view").bounding_box()["y"]
    button(page, "Cancel").tap()
    expect(page.locator("#labels button")).to_have_count(2)

    before, touch = apart(), page.context.new_cdp_session(page)
    for kind, half in (("Start", 60), ("Move", 75), ("Move", 90), ("End", None)):
        points = [{"x": 410 + side * half, "y": 480, "id": side + 1} for side in (-1, 1) if half]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    eventually(lambda: apart() > 1.3 * before)
    assert served.gap() > 0.4

    label(page, can).tap()
    controls = page.locator("button, select, a, summary, input:not([type=checkbox]), .check")
    for name in ("Objects", "Concepts", "Move", "Grasps", "Tasks", "Memory"):
        tab(page, name)
        if name == "Grasps":
            button(page, "Pose the gripper").tap()
        idle(page)
        small = controls.evaluate_all(
            """(all) => all.filter((one) => one.checkVisibility())
              .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44)
              .map((one) => one.outerHTML)"""
        )
        assert not small
        assert page.evaluate("document.documentElement.scrollWidth") <= 820


def test_a_tap_just_after_a_quick_swipe_is_not_lost(serve, visit):
    served = serve()
    page = visit(served.url, **TABLET)
    can = served.numbers[0]
    pin(page, can)
    touch, began = page.context.new_cdp_session(page), time.time()
    for step, (kind, x) in enumerate((("Start", 290), ("Move", 260), ("Move", 230), ("End", None))):
        points = [{"x": x, "y": 480}] if x else []
        event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": began + 0.016 * step}
        touch.send("Input.dispatchTouchEvent", event)
    label(page, can).tap()
    expect(page.get_by_role("heading", name=f"Object {can}")).to_be_visible()
