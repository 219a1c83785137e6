"""Naming objects and looking after the memory, in a real browser."""

import pytest
from PIL import Image
from playwright.sync_api import expect
from web_pages import button, idle, label, notice, pin, tab

from tutee.agent.agent import Agent
from tutee.formats.photos import read_photo

MARKUP = "<img src=x onerror=alert(1)> \"&'/é"


@pytest.fixture
def served(serve):
    return serve()


def names(page):
    return page.locator("#panel .card strong")


def test_names_keep_their_spelling_and_survive_a_slip(served, visit):
    can, mug = served.numbers
    page = visit(served.url)
    expect(page.locator(".idea")).to_have_count(3)
    page.mouse.click(*pin(page, can))
    expect(page.locator("#answer")).to_contain_text("I do not know")
    place = button(page, "Teach this name").bounding_box()
    page.keyboard.type("typo")
    page.keyboard.press("Escape")
    expect(page.get_by_label("It is a")).to_have_value("")
    page.keyboard.type("Großmutters\n")
    expect(page.locator("#answer")).to_contain_text("“Großmutters”")
    assert served.page_state.gate.stops == 0
    assert button(page, "Teach this name").bounding_box() == place
    expect(button(page, "Correct")).to_have_count(0)
    label(page, mug).click()
    page.locator("#object-name").fill(MARKUP)
    button(page, "Teach this name").click()
    expect(label(page, mug)).to_have_text(f"{MARKUP} {mug}")

    tab(page, "Memory")
    expect(names(page)).to_have_text([MARKUP, "Großmutters"])
    assert page.locator("img").count() == 0
    button(page, "Rename").first.click()
    page.keyboard.press("Escape")
    expect(button(page, "Rename").first).to_be_focused()
    button(page, "Rename").first.click()
    page.keyboard.type("7\n")
    expect(notice(page)).to_contain_text("Use a word")
    page.get_by_label("New name").fill("grossmutters")
    page.reload()
    button(page, "Save").click()
    expect(notice(page)).to_contain_text("There is “Großmutters” already")
    assert len(served.agent.list_objects()) == 2
    button(page, "Merge them").click()
    expect(button(page, "Undo: merging")).to_be_enabled()
    expect(names(page)).to_have_text(["Großmutters"])
    assert [each.views for each in served.agent.list_objects()] == [2]

    served.agent.teach_region("mat", 0.5, 0, 0.1, 0.1)  # the notice's Undo must spare it
    button(notice(page), "Undo").click()
    expect(button(page, "Redo: merging")).to_be_enabled()
    button(notice(page), "Redo").click()
    expect(names(page)).to_have_text(["Großmutters", "mat"])
    served.agent.forget("category", "grossmutters")
    button(notice(page), "Undo").click()
    expect(notice(page)).to_contain_text("Nothing was undone")
    button(page, "Undo: forgetting the category Großmutters").click()
    expect(names(page)).to_have_text(["Großmutters", "mat"])


def test_an_export_is_imported_and_a_clash_is_asked_about(served, visit, tmp_path):
    served.do("naming/name", number=served.numbers[0], name="Großmutters")
    served.agent.teach_region("mat", 0.5, 0, 0.1, 0.1)
    page = visit(served.url)
    tab(page, "Memory")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export all").click()
    other = Agent(tmp_path / "other")
    other.import_memory(download.value.path())
    assert other.memory.spellings() == {"grossmutters": "Großmutters"}

    button(page, "Forget").first.click()
    idle(page)
    served.agent.teach_region("mat", 0.5, 0, 0.3, 0.3)
    chooser = page.get_by_label("Import a file")
    chooser.set_input_files({"name": "../a b.tutee", "mimeType": "", "buffer": b"nothing"})
    expect(notice(page)).to_contain_text("“../a b.tutee” is damaged")
    chooser.set_input_files(download.value.path())
    expect(notice(page)).to_contain_text("another meaning for “mat”")
    button(page, "Keep mine").click()
    expect(notice(page)).to_contain_text("Imported “Großmutters”.")
    assert [region.width for region in served.agent.list_regions()] == [0.3]


def test_a_photo_is_shown_and_named(image_model, served, visit, tmp_path):
    Image.fromarray(served.cell.eyes.glance().color[150:350, 380:580]).save(tmp_path / "mug.png")
    page = visit(served.url)
    chooser = page.get_by_label("Teach from a photo")
    chooser.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"nothing"})
    expect(notice(page)).to_contain_text("photo")
    chooser.set_input_files(tmp_path / "mug.png")
    expect(page.get_by_alt_text("Your photo")).to_have_js_property("naturalWidth", 200)
    page.get_by_label("It is a").fill("Mug")
    button(page, "Teach this name").click()
    expect(page.locator("#answer")).to_contain_text("I think this is “Mug”")
    assert served.agent.ask_object(read_photo(tmp_path / "mug.png")).category == "mug"
