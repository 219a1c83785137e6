import subprocess

import pytest
from playwright.sync_api import expect
from ros_graph import CRAWL, SETTING_OFF, TUTEE
from std_srvs.srv import Trigger
from web_pages import Client, button, confirm, label, launched_chromium, notice, tab, visiting


@pytest.fixture
def served(graph):
    with subprocess.Popen([TUTEE, "serve", "--ros"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Client(process.stdout.readline().strip())
        finally:
            process.terminate()


@pytest.fixture
def page(served):
    with launched_chromium() as browser, visiting(browser) as visit:
        yield visit(served.url, viewport={"width": 800, "height": 600})


def test_a_browser_stops_the_stacks_arm_resets_it_and_goes_on(graph, served, page):
    first = graph.position("can")
    can = served.number_at(*first[:2])
    tab(page, "Grasps")
    label(page, can).click()
    button(page, "Let the robot try").click()
    expect(button(page, "Confirm and move")).to_be_visible()
    graph.pace(SETTING_OFF)
    confirm(page, "Lift")
    graph.wait_for_motion()
    graph.pace(CRAWL)
    button(page, "Stop").click()
    assert graph.rests()
    expect(notice(page)).to_contain_text("The arm was stopped.")

    button(page, "Let the robot try").click()
    served.confirm_all(page)
    expect(notice(page)).to_contain_text("The grasp holds.")

    tab(page, "Move")
    page.get_by_label("Sentence").fill("half typed")
    outcome, _ = graph.start_crawling(can)  # a motion that someone else began
    with page.expect_response("**/do/stop"):
        page.keyboard.press("Escape")
    assert graph.rests()
    assert outcome.result().result.reason == "stopped"

    outcome, _ = graph.start_crawling(can)
    graph.reply("simulator/reflex", Trigger)
    assert outcome.result().result.reason == "reflex" and graph.rests()
    expect(page.locator("#messages")).to_contain_text("The arm cannot move")
    button(page, "The way is clear: reset").click()
    button(page, "Put it down").click()
    served.confirm_all(page)
    expect(notice(page)).to_contain_text("Done.")
    assert graph.position("can") == pytest.approx(first, abs=0.04)
