"""Sentences, plans, Stop and grasps, in a real browser."""

import threading

from playwright.sync_api import expect
from web_pages import TABLE, button, confirm, eventually, label, notice, tab


def test_a_sentence_is_settled_by_a_click_drawn_whole_stopped_and_the_load_put_down(serve, visit):
    served = serve()
    can, mug = served.numbers
    world, first = served.cell.simulation.world, served.position("can")
    page = visit(served.url)
    button(page, "Tell it what to do").click()
    expect(page.locator("#understood")).to_contain_text(f"({can}) next to the orange object")
    button(page, "Cancel").click()
    box = page.get_by_label("Sentence")
    expect(box).to_be_focused()
    box.fill("put the <b>spoon</b> on the table")
    box.press("Enter")
    expect(notice(page)).to_contain_text("“<b>spoon</b>”")
    expect(notice(page)).not_to_contain_text("tutee")
    box.fill("put the Gießkanne on the table")
    box.press("Enter")
    expect(notice(page)).to_contain_text("I do not know the word “Gießkanne”. Name it under")

    began = world.time
    box.fill("Move THIS one next to the other one, then put the orange one behind the blue one.")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Which is “THIS one”?")).to_be_focused()
    expect(button(page, f"({can}) on the left")).to_be_visible()
    label(page, can).click()
    expect(page.locator("#panel li")).to_have_count(2)
    page.reload()
    expect(page.locator(".label.goal, .label.later")).to_have_text(
        ["1. on the table", f"2. object {mug}"]
    )
    assert world.time - began < 1  # a glance takes time, and a motion far more

    lifted = threading.Event()

    def wait_for_stop():
        if not lifted.is_set() and served.position("can")[2] > 0.12:
            lifted.set()
            eventually(lambda: served.page_state.gate.stops)

    world.watchers.append(wait_for_stop)
    confirm(page, "Step 1 of 2")
    assert lifted.wait(180)
    served.live_when(lambda live: str(can) in live["arm"]["carried"])
    expect(button(page, "Stop")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(notice(page)).to_contain_text("was stopped")
    assert served.position("can")[2] > 0.1

    button(page, "Put it down").click()
    served.confirm_all(page)
    expect(notice(page)).to_contain_text(f"put object {can} down")
    assert not served.cell.rig.held and abs(served.position("can") - first).max() < 0.03


def test_what_is_in_the_way_of_a_stopped_arm_can_be_taken_away(serve, visit):
    served = serve()
    _, mug = served.numbers
    world, rig = served.cell.simulation.world, served.cell.rig
    joints = rig.arm.state().joints
    world.drive.put(joints - [0.4, 0, 0, 0, 0, 0, 0], 0.08)
    page = visit(served.url)
    label(page, mug).click()
    expect(button(page, "Put the objects back")).to_be_disabled()
    button(page, f"Take object {mug} away").click()
    eventually(lambda: "mug" not in world.bodies)
    button(page, "Send the arm home").click()
    expect(button(page, "Put the objects back")).to_be_enabled()


def test_a_contradiction_is_refused_and_a_mug_near_a_bowl_is_off_its_rim(knows_near, serve, visit):
    bowl = {"name": "bowl", "category": "bowl", "seed": 2, "at": (0.62, -0.15)}
    served = serve(objects=[TABLE[1], bowl])
    mug, bowl = (served.number_at(*served.position(name)[:2]) for name in ("mug", "bowl"))
    page = visit(served.url)
    tab(page, "Move")
    place = button(page, "Show the plan").bounding_box()
    label(page, mug).click()
    label(page, bowl).click()
    page.get_by_label("And also").select_option("not near")
    button(page, "Show the plan").click()
    expect(notice(page)).to_contain_text("contradicts itself")
    assert button(page, "Show the plan").bounding_box() == place and served.cell.rig.at_home()

    page.get_by_label("And also").select_option("")
    button(page, "Show the plan").click()
    expect(page.locator(".label.goal")).to_have_text("goal: on the table")
    button(page, "Cancel").click()


def test_a_posed_gripper_teaches_a_grasp_only_while_its_object_is_there(serve, visit):
    served = serve()
    can, _ = served.numbers
    served.do("sandbox/move", number=can, by=[0.1, 0.1])
    page = visit(served.url)
    tab(page, "Grasps")
    label(page, can).click()
    button(page, "Pose the gripper").click()
    button(page, "Put the objects back").click()
    expect(page.locator(".warning")).to_contain_text("has moved away")
    button(page, "Teach this grasp").click()
    expect(notice(page)).to_contain_text("Nothing was taught")
    assert not served.agent.list_grasps()

    button(page, "Pose it again").click()
    expect(page.locator(".warning")).to_have_count(0)
    height = page.get_by_label("Height", exact=True)
    around = height.input_value()
    height.fill("0")
    button(page, "Teach this grasp").click()
    expect(notice(page)).to_contain_text("Raise the gripper")
    expect(notice(page)).not_to_contain_text("180")
    height.fill(around)
    page.get_by_label("Tilt", exact=True).fill("40")
    page.get_by_label("Roll", exact=True).fill("0")
    button(page, "Teach this grasp").click()
    expect(notice(page)).to_contain_text("Learned")
    assert [grasp.tilt_deg for grasp in served.agent.list_grasps()] == [40]
