"""Recording, watching and doing a task, in a real browser."""

import re

import numpy as np
from playwright.sync_api import expect
from web_pages import TABLE, arm_is_whole, button, confirm, drag, label, notice, pin, tab

from tutee.agent.task_teaching import TaskLesson
from tutee.tasks.demonstration import Move

COORDINATES = re.compile(r"\d\.\d")


def test_a_recording_takes_every_move_and_outlasts_slips_and_a_restart(serve, visit):
    served = serve()
    can, mug = served.numbers
    page = visit(served.url)
    tab(page, "Tasks")
    page.keyboard.type("Tidy Up")
    button(page, "Record its steps").click()
    expect(page.get_by_role("heading", name="Step 1")).to_be_visible()
    tab(page, "Move")
    expect(page.locator("#messages")).to_contain_text("Recording “Tidy Up”: 0 steps")
    label(page, can).click()
    page.get_by_label("Relation").select_option("at")
    page.mouse.click(*np.add(pin(page, can), (70, 90)))
    button(page, "Show the plan").click()
    confirm(page, f"Put object {can} at the spot")
    expect(notice(page)).to_contain_text("added to the recording")
    served.do("motion/place", number=can, relation="left of", anchor=str(mug))
    expect(page.locator("#messages")).to_contain_text("2 steps")
    served.outcome()
    served.do("sentence/do", sentence="put the blue one left of the orange one")
    expect(notice(page)).to_contain_text("No step was added to the recording")
    page.close()

    # After the restart they have swapped sides, and so numbers.
    served = serve(objects=[{**one, "at": other["at"]} for one, other in (TABLE, TABLE[::-1])])
    page = visit(served.url)
    button(page, "Show the recording").click()
    steps = page.locator("#panel li span")
    expect(steps).to_contain_text([f"Put object {mug} at the spot", f"{mug} left of object {can}"])
    expect(page.locator("#panel")).not_to_contain_text(COORDINATES)
    button(page, "Discard").click()
    button(notice(page), "Undo").click()
    button(page, "Remove step 2").click()
    expect(steps).to_have_count(1)
    button(page, "Finish the task").click()
    expect(notice(page)).to_contain_text("Learned the task “Tidy Up”")
    expect(page.locator(".fact")).to_contain_text(["at the spot"])
    expect(page.locator("#panel")).not_to_contain_text(COORDINATES)
    button(notice(page), "Undo").click()
    expect(steps).to_have_count(1)
    assert not served.agent.list_tasks()


def test_a_task_says_what_is_done_what_is_left_and_what_it_lacks(serve, visit):
    served = serve()
    can, mug = served.numbers
    lesson = served.agent.start_task(served.cell)
    moves = [Move(str(can), "at", "0.6,-0.15"), Move(str(mug), "at", "0.55,0.05")]
    served.agent.finish_task(served.cell, TaskLesson(lesson.things, moves), "lay")
    page = visit(served.url)
    tab(page, "Tasks")
    button(page, "Do it here").click()
    for then, now in (("A", can), ("B", mug)):
        label(page, then).click()
        label(page, now).click()
        pair = page.locator(".row", has_text=f"object {then} → object {now}")
        expect(pair).to_contain_text("your hint")
    steps, done = page.locator("#panel li"), page.locator("#panel li.done")
    expect(steps).to_have_count(2)
    assert arm_is_whole(page)
    first = steps.first.inner_text()
    button(page, "Start").click()
    confirm(page, "Step 1 of 2")
    expect(page.get_by_role("heading", name="Step 2 of 2")).to_be_visible()
    assert not served.report()["live"]["arm"]["carried"]  # or step 1's move is drawn twice over
    button(page, "Cancel").click()
    expect(button(page, "Go on")).to_be_enabled()
    expect(steps).to_have_count(2)
    expect(done).to_have_text([f"{first} done"])
    served.do("motion/home")
    served.outcome()

    for number, name, spot in ((can, "can", (0.6, -0.15)), (mug, "mug", (0.55, 0.05))):
        served.do("sandbox/move", number=number, by=(spot - served.position(name)[:2]).tolist())
    expect(page.locator("#panel")).to_contain_text("already as the task wants it")
    button(page, "Put the objects back").click()
    expect(button(page, "Start")).to_be_enabled()
    expect(steps).to_have_count(2)
    expect(done).to_have_count(0)

    for then in "AB":
        label(page, then).click()
        button(page, "It is not here").click()
        expect(page.locator(".warning").first).to_contain_text(f"object {then}")
    expect(page.locator(".warning").first).to_contain_text("The task lacks")
    expect(page.locator("#panel")).not_to_contain_text("already")
    expect(button(page, "Start")).to_be_disabled()


def test_a_task_is_watched_and_its_goal_corrected(serve, visit):
    served = serve()
    can, mug = served.numbers
    for number, name in ((can, "can"), (mug, "mug")):
        served.do("naming/name", number=number, name=name)
    page = visit(served.url)
    tab(page, "Tasks")
    page.keyboard.type("pair up\n")
    expect(page.locator("#watched")).to_have_text("Nothing has moved yet.")
    start = pin(page, can)
    drag(page, start, 0.7 * (pin(page, mug) - start))
    expect(page.locator("#watched")).to_have_text(f"I saw you move can {can}.")
    button(page, "Cancel").click()
    button(page, "Keep watching").click()
    button(page, "That is all").click()
    facts = page.locator(".fact")
    expect(facts.first).to_contain_text("mug")
    learned = facts.count()

    page.get_by_label("Is something missing?").fill("the mug upright")
    button(page, "Add", exact=True).click()
    added = page.locator(".card", has_text="upright")
    button(added, "I meant every mug").click()
    expect(added).to_contain_text("Every mug upright")
    assert "every mug upright" in served.agent.task_goal("pair up").facts
    button(added, "Strike out").click()
    expect(facts).to_have_count(learned)
    button(page, "Put the objects back").click()
    button(page, "Do it here").click()
    expect(page.locator("#panel li")).to_contain_text([f"Put the can ({can})"])
