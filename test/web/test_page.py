"""The flows of a first-time user, in a real browser."""

import re
import threading

import numpy as np
from playwright.sync_api import expect
from web_pages import button, drag, eventually, label, pixels_of, point_on, tab

from tutee.agent.agent import Agent
from tutee.concepts.picture import ANCHOR_COLOR, MOVING_COLOR
from tutee.concepts.records import find_lesson
from tutee.web.shapes import PURPLE

MARKUP = "<img src=x onerror=alert(1)> \"&'/é"
CAN_AS_DRAWN = np.array([0.2, 0.45, 0.85]) ** 0.7


def test_objects_are_named_corrected_renamed_exported_and_forgotten(serve, visit, tmp_path):
    served = serve()
    can, _ = served.numbers
    page = visit(served.url)
    page.mouse.click(*point_on(page, CAN_AS_DRAWN))
    expect(page.locator("#answer")).to_contain_text("I do not know")
    page.keyboard.type("Cup\n")
    expect(page.locator("#answer")).to_contain_text("“cup”")
    page.get_by_label("No, it is a").fill(MARKUP)
    button(page, "Correct").click()
    expect(label(page, can)).to_have_text(f"{MARKUP} {can}")

    tab(page, "Memory")
    expect(page.locator(".card strong")).to_have_text([MARKUP])
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.get_by_role("link", name="Export", exact=True).click()
    assert Agent(tmp_path / "other").import_memory(download.value.path()) == [("category", MARKUP)]

    button(page, "Rename").click()
    page.get_by_label("New name").fill("7")
    button(page, "Save").click()
    expect(page.locator(".notice.bad")).to_contain_text("Use a word")
    page.get_by_label("New name").fill("tin")
    page.reload()
    button(page, "Save").click()
    expect(label(page, can)).to_have_text(f"tin {can}")
    button(page, "Forget").click()
    expect(label(page, can)).to_have_text(f"object {can}")
    served.agent.teach_region("mat", 0.5, 0, 0.1, 0.1)  # the notice's Undo must spare it
    button(page, "Undo", exact=True).click()
    expect(page.locator(".card strong")).to_have_text(["tin", "mat"])
    button(page, "Undo the last change").click()
    expect(page.locator(".card strong")).to_have_text(["tin"])
    button(page, "Redo").click()
    expect(page.locator(".card strong")).to_have_text(["tin", "mat"])


def test_a_concept_is_taught_by_keyboard_and_by_dragging(serve, visit):
    served = serve()
    page = visit(served.url)
    tab(page, "Concepts")
    page.get_by_label("The word").fill("Close to")
    for question, answer in (("How many", "Two"), ("directions", "No"), ("sizes", "Not sure")):
        button(page.get_by_role("group", name=question), answer, exact=True).click()
    button(page, "Start the lesson").click()
    expect(page.locator("#question")).to_contain_text("“close to”")

    def stored():
        return find_lesson(served.agent.memory, "close to", finished=False)

    def shown():
        lesson = served.report()["state"]["lesson"]
        expect(page.locator("body")).to_have_attribute("data-query", lesson["key"])
        return lesson

    def press(key):
        before = shown()["key"]
        page.keyboard.press(key)
        expect(page.locator("body")).not_to_have_attribute("data-query", before)

    first = shown()
    assert len(pixels_of(page, ANCHOR_COLOR)) > 10
    press("s")
    press("n")
    assert [answer.label for answer in stored().answers] == [None, False]
    assert vars(stored().settings.features) == {
        "single_object": None,
        "world_frame": False,
        "size_matters": None,
    }
    press("u")
    press("u")
    assert shown()["moving"] == first["moving"]

    before = point_on(page, MOVING_COLOR)
    drag(page, before, (0, 40))
    page.reload()
    expect(page.get_by_text("Your own example")).to_be_visible()
    assert point_on(page, MOVING_COLOR)[1] > before[1] + 20
    page.get_by_label("Height", exact=True).fill("60")
    press("n")
    shift = stored().answers[0].query.state.moving.pose - np.reshape(
        first["moving"]["pose"], (4, 4)
    )
    assert np.hypot(*shift[:2, 3]) > 0.02 and shift[2, 3] > 0.4
    assert np.abs(shift[:3, :3]).max() < 1e-3

    drag(page, (30, 100), (200, 0))
    wordings, regions = set(), set()
    for _ in range(60):
        lesson = eventually(lambda: (now := shown())["considered"] and now)
        if lesson["belief"]:
            expect(page.locator("#wording")).to_have_text(lesson["belief"]["words"])
            wordings.add(lesson["belief"]["words"])
            regions.update(item["shape"] for item in lesson["region"]["items"])
            if lesson["belief"]["enough"]:
                break
        moving, anchor = (np.array(lesson[role]["pose"][3:12:4]) for role in ("moving", "anchor"))
        press("y" if np.linalg.norm(moving - anchor) < 0.25 else "n")
    assert len(wordings) > 2 and len(regions) > 2
    expect(page.locator("#caption")).to_contain_text("Green")
    expect(page.get_by_text("That is enough")).to_be_visible()
    button(page, "Finish").click()
    expect(page.locator(".notice")).to_contain_text(re.compile(r"Learned “close to”: .*\d cm"))
    assert served.agent.concept_names() == ["close to"]


def test_a_placement_is_shown_confirmed_stopped_and_completed(knows_near, serve, visit):
    served = serve()
    can, mug = served.numbers
    world, arm = served.cell.simulation.world, served.cell.arm
    page = visit(served.url)
    tab(page, "Move")
    label(page, can).click()
    label(page, mug).click()
    began = world.time
    button(page, "Show the plan").click()
    expect(page.locator("#labels")).to_have_text("graspgoal")
    page.reload()
    expect(button(page, "Confirm")).to_be_visible()
    assert world.time - began < 0.3  # a glance takes time, and a motion far more

    lifted = threading.Event()

    def wait_for_stop():
        if not lifted.is_set() and world.true_bodies()["can"].pose[2, 3] > 0.12:
            lifted.set()
            eventually(lambda: served.page_state.gate.stops)

    world.watchers.append(wait_for_stop)
    button(page, "Confirm").click()
    assert lifted.wait(180)
    served.live_when(lambda live: str(can) in live["arm"]["carried"])
    expect(button(page, "Stop")).to_be_in_viewport()
    button(page, "Stop").click()
    expect(page.locator(".notice")).to_contain_text(["was stopped", "The hand holds"])
    assert served.gap() > 0.35 and arm.state().width > 0.01

    button(page, "Show the plan").click()
    button(page, "Confirm").click()
    expect(page.locator(".notice")).to_contain_text(["Done."])
    assert served.gap() < 0.3


def test_a_posed_gripper_teaches_a_grasp(serve, visit):
    served = serve()
    can, _ = served.numbers
    page = visit(served.url)
    tab(page, "Grasps")
    label(page, can).click()
    button(page, "Pose the gripper").click()
    page.get_by_label("Height", exact=True).fill("24")
    button(page, "Teach this grasp").click()
    expect(page.locator(".notice.bad")).to_contain_text("between the fingers")
    assert len(pixels_of(page, PURPLE)) > 10

    page.mouse.click(*point_on(page, CAN_AS_DRAWN))
    page.get_by_label("Tilt", exact=True).fill("40")
    page.get_by_label("Roll", exact=True).fill("0")
    button(page, "Teach this grasp").click()
    expect(page.locator(".notice.good")).to_contain_text("Learned")
    assert [grasp.tilt_deg for grasp in served.agent.list_grasps()] == [40]


def test_a_task_is_recorded_and_done_again_with_a_hint(knows_near, serve, visit):
    served = serve()
    can, mug = served.numbers
    world = served.cell.simulation.world
    start = world.true_poses()
    page = visit(served.url)
    tab(page, "Tasks")
    page.get_by_label("name").fill("tidy up")
    button(page, "Record").click()
    expect(page.get_by_text("Step 1")).to_be_visible()
    label(page, can).click()
    label(page, mug).click()
    button(page, "Show the plan").click()
    button(page, "Confirm").click()
    expect(page.locator("ol")).to_have_text(f"Put object {can} near object {mug}")
    button(page, "Finish the task").click()
    expect(page.locator(".notice")).to_contain_text("Learned the task")

    button(page, "Put the objects back").click()
    expect(page.locator(".notice")).to_contain_text("back where they began")
    button(page, "Do it here").click()
    expect(page.locator("#prompt")).to_be_visible()
    assert served.numbers == [can, mug]
    for then, now in (("A", mug), ("B", can)):
        label(page, then).click()
        label(page, now).click()
        pair = page.locator(".row", has_text=f"object {then} → object {now}")
        expect(pair).to_contain_text("your hint")
    expect(page.locator("ol")).to_have_text(f"Put object {mug} near object {can}")
    button(page, "Start").click()
    button(page, "Confirm").click()
    expect(page.locator(".notice")).to_contain_text(["is done"])
    assert served.gap() < 0.3
    assert np.allclose(world.true_poses()["can"], start["can"], atol=0.01)


def test_a_sentence_is_said_back_settled_by_a_click_and_confirmed(serve, visit):
    served = serve()
    can, mug = served.numbers
    page = visit(served.url)
    tab(page, "Move")
    box = page.get_by_label("Sentence")
    box.fill("put the <b>spoon</b> on the table")
    box.press("Enter")
    expect(page.locator(".notice")).to_contain_text("'<b>spoon</b>'")

    box.fill("Please move this one next to the other one.")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Which is 'this one'?")).to_be_visible()
    label(page, can).click()
    expect(page.locator(".card")).to_contain_text(f"({can}) next to the orange object ({mug})")
    expect(button(page, "Confirm")).to_be_visible()
    assert served.gap() > 0.35
    button(page, "Confirm").click()
    expect(page.locator(".notice")).to_contain_text("The goal holds.")
    assert served.gap() < 0.22
