"""Teaching a word in a real browser: by a lesson, and by arranging objects."""

import re

import numpy as np
from playwright.sync_api import expect
from web_pages import button, drag, eventually, idle, label, notice, pin, pixels_of, point_on, tab

from tutee.concepts.answers import Features, LessonSettings
from tutee.concepts.picture import ANCHOR_COLOR, MOVING_COLOR
from tutee.concepts.records import find_lesson


def test_a_concept_is_taught_by_keyboard_and_by_dragging(serve, visit):
    served = serve()
    page = visit(served.url)
    tab(page, "Concepts")
    page.get_by_label("The word").fill("Close to")
    for question, answer in (("How many", "Two"), ("directions", "No"), ("sizes", "Not sure")):
        button(page.get_by_role("group", name=question), answer, exact=True).click()
    button(page, "Start the lesson").click()
    expect(page.locator("#question")).to_contain_text("“Close to”")

    def stored():
        return find_lesson(served.agent.memory, "close to", finished=False)

    def shown():
        lesson = served.report()["state"]["lesson"]
        expect(page.locator("body")).to_have_attribute("data-query", lesson["key"])
        return lesson

    def press(key):
        before = shown()["key"]
        idle(page)
        page.keyboard.press(key)
        expect(page.locator("body")).not_to_have_attribute("data-query", before)

    first = shown()
    assert len(pixels_of(page, ANCHOR_COLOR)) > 10
    left, right, you = (
        page.get_by_text(side).bounding_box()
        for side in ("your left", "your right", "you are here")
    )
    assert left["x"] < you["x"] < right["x"] and you["y"] > left["y"]
    yes = button(page, "Yes").bounding_box()
    press("s")
    press("n")
    assert [answer.label for answer in stored().answers] == [None, False]
    assert vars(stored().settings.features) == {
        "single_object": None,
        "world_frame": False,
        "size_matters": None,
    }
    expect(button(page, "Undo “No”")).to_be_visible()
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
    expect(page.locator("#caption")).to_have_text(
        "Green: where I think the orange one could stand."
    )
    edge = np.array(lesson["region"]["edge"]).reshape(-1, 3)
    around = np.linalg.norm(edge[:, :2] - lesson["anchor"]["pose"][3:8:4], axis=1)
    assert not edge[:, 2].any() and 0.17 < np.median(around) < 0.3
    expect(page.locator("#wording")).to_contain_text("the other one")
    assert button(page, "Yes").bounding_box() == yes
    expect(page.get_by_text("That is enough")).to_be_visible()
    button(page, "Finish").click()
    expect(notice(page)).to_contain_text(re.compile(r"Learned “Close to”: .*\d cm"))
    assert served.agent.concept_names() == ["close to"]


def test_an_unfinished_lesson_is_announced_and_replaces_nothing_unasked(knows_near, serve, visit):
    served = serve()
    agent, meaning = served.agent, served.agent.concept("near").words
    settings = LessonSettings(("can",), ("box",), features=Features(world_frame=True), anchors=1)
    lesson = agent.begin_lesson("near", settings)
    for answer in (True, False):
        lesson.answer(lesson.query(), answer)
    page = visit(served.url)
    expect(page.locator("#messages")).to_contain_text("“near” is unfinished, after 2 answers")

    def press(question, answer):
        return button(page.get_by_role("group", name=question), answer, exact=True)

    tab(page, "Concepts")
    expect(page.get_by_label("The word")).to_be_focused()
    page.keyboard.type("near")
    expect(press("directions", "Yes")).to_have_attribute("aria-pressed", "true")
    press("How many", "Three").click()
    button(page, "Start the lesson").click()
    expect(notice(page)).to_contain_text("its 2 answers would not count")
    button(page, "Cancel").click()
    press("How many", "Two").click()
    press("directions", "No").click()
    button(page, "Start the lesson").click()
    expect(page.get_by_text("Scene 3")).to_be_visible()
    stored = find_lesson(agent.memory, "near", finished=False)
    assert (stored.settings.features.world_frame, stored.labels) == (False, [True, False])

    button(page, "Finish early").click()
    expect(notice(page)).to_contain_text("Until now, “near” means")
    expect(button(page, "Keep answering")).to_be_focused()
    assert agent.concept("near").words == meaning
    button(page, "Replace it").click()
    expect(notice(page)).to_contain_text("replaces its earlier meaning")
    assert agent.concept("near").words != meaning
    button(notice(page), "Undo").click()
    expect(notice(page)).to_contain_text("Undone")
    assert agent.concept("near").words == meaning


def test_a_word_is_taught_by_dragging_simulated_objects_into_examples(serve, visit):
    served = serve()
    can, mug = served.numbers
    page = visit(served.url)
    button(page, "Teach a word of your own").click()
    page.get_by_label("The word").fill("Snug")
    button(page, "Show by arranging").click()
    label(page, can).click()
    expect(page.locator("#prompt")).to_contain_text("the other object")
    label(page, mug).click()
    expect(page.locator("#question")).to_have_text(f"Is object {can} “Snug” object {mug}?")

    start = pin(page, can)
    drag(page, start, 0.7 * (pin(page, mug) - start))
    assert served.gap() < 0.2
    button(page, "Yes").click()
    expect(notice(page)).to_contain_text("Learned that this is “Snug”")
    button(page, "Put the objects back").click()
    expect(notice(page)).to_contain_text("back where they began")
    button(page, "No", exact=True).click()
    expect(page.locator("#panel")).to_contain_text("1 yes, 1 no")
    expect(page.locator("#verdict")).to_contain_text("I would say no")
    assert served.agent.concept_names() == ["snug"] and served.gap() > 0.4
