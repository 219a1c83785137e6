"""Helpers for the tests of the teaching page."""

import json
import math
import re
import shutil
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

_PATIENCE_MS = 180_000  # only a failing test waits this long
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# A test that does not wait for the server then fails each time, and not only on a busy machine.
_LATE_ACTIONS = """{
  const send = fetch;
  window.fetch = async (address, options) => {
    if (options) await new Promise((resume) => setTimeout(resume, 150));
    return send(address, options);
  };
}"""

TABLE = [
    {"name": "can", "category": "can", "at": (0.46, -0.2), "color": (0.2, 0.45, 0.85)},
    {"name": "mug", "category": "mug", "at": (0.52, 0.22), "color": (0.9, 0.45, 0.15)},
]


class Client:
    def __init__(self, url):
        self.url = url
        self.address, self.token = urlsplit(url).netloc, url.partition("token=")[2]

    def send(self, path, body=None, **headers):
        connection = HTTPConnection(self.address, timeout=180)
        headers = {"Content-Type": "application/json", **headers}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    def report(self):
        return json.loads(self.send(f"/{self.token}/state").content)

    def do(self, action, **values):
        return json.loads(self.send(f"/{self.token}/do/{action}", json.dumps(values)).content)

    def live_when(self, holds):
        return eventually(lambda: holds(live := self.report()["live"]) and live)

    def proposal(self):
        live = self.live_when(lambda live: live["proposal"] or not live["request"])
        assert live["proposal"], live["notice"]
        return live["proposal"]

    def outcome(self):
        return self.live_when(lambda live: not live["request"])["notice"]

    def confirm_all(self, page):
        """Each plan of the request that the page has just made, until that ends."""
        expect(button(page, "Confirm and move")).to_be_visible()
        while proposal := self.live_when(_waits_or_ended)["proposal"]:
            expect(page.locator("#panel h2")).to_have_text(proposal["heading"])
            with page.expect_response("**/do/decide"):
                button(page, "Confirm and move").click()
            self.live_when(lambda live, asked=proposal: live["proposal"] != asked)

    def number_at(self, x, y):
        objects = self.report()["state"]["table"]["objects"]
        return min(objects, key=lambda one: math.dist(one["centre"][:2], (x, y)))["id"]


@dataclass
class Served(Client):
    page: object
    page_state: object
    cell: object
    agent: object  # another user of the same memory

    def __post_init__(self):
        super().__init__(self.page.url)

    @property
    def numbers(self):
        """Of the can and the mug, while they are where they began."""
        return [self.number_at(*entry["at"]) for entry in TABLE]

    def gap(self):
        return np.linalg.norm(self.position("can") - self.position("mug"))

    def position(self, name):
        return self.cell.simulation.world.true_bodies()[name].pose[:3, 3]


def _waits_or_ended(live):
    return not live["request"] or (live["proposal"] and not live["proposal"]["accepted"])


def eventually(get):
    deadline = time.monotonic() + 180
    while not (found := get()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def button(page, name, **how):
    return page.get_by_role("button", name=name, **how)


def tab(page, name):
    button(page.locator("nav"), name).click()


def label(page, number):
    return page.locator("#labels .label:not(.goal, .later)").filter(
        has_text=re.compile(f" {number}$")
    )


def pixels_of(page, color, within=0.08):
    """Where the view shows this hue, in the page's coordinates."""
    found = page.evaluate(
        """([color, within]) => {
          const canvas = document.getElementById("canvas"), box = canvas.getBoundingClientRect();
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const scale = box.width / canvas.width, found = [];
          const { width, height } = canvas, step = Math.round(2 / scale);
          for (let y = 0; y < height; y += step) for (let x = 0; x < width; x += step) {
            const rgb = [0, 1, 2].map((k) => data[4 * (y * canvas.width + x) + k]);
            const alike = (part, k) => Math.abs(part / Math.max(...rgb) - color[k]) < within;
            if (rgb.every(alike)) found.push([box.x + x * scale, box.y + y * scale]);
          }
          return found;
        }""",
        [np.divide(color, max(color)).tolist(), within],
    )
    return np.array(found, float).reshape(-1, 2)


def arm_is_whole(page):
    idle(page)
    rows = pixels_of(page, (0.95, 0.95, 0.96), within=0.02)[:, 1]
    stage = page.locator("#stage").bounding_box()
    return rows.min() > stage["y"] + 20 and np.ptp(rows) > 0.25 * stage["height"]


def point_on(page, color):
    pixels = eventually(lambda: [found] if len(found := pixels_of(page, color)) else None)[0]
    return pixels[np.linalg.norm(pixels - pixels.mean(axis=0), axis=1).argmin()]


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*np.add(start, by, dtype=float), steps=3)
    page.mouse.up()
    idle(page)


def notice(page):
    """The latest one, and not a reminder."""
    return page.locator("#messages > div:last-child .notice")


def idle(page):
    """The page has had the replies to all that it has asked, and has drawn them."""
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#canvas")).to_have_attribute("aria-busy", "false")


def pin(page, number):
    """The point of the object to which its label is pinned."""
    idle(page)
    x, y = page.locator(f"#pin-{number}").evaluate("pin => [pin.offsetLeft, pin.offsetTop]")
    box = page.locator("#stage").bounding_box()
    return np.array([box["x"] + x, box["y"] + y])


def confirm(page, heading):
    expect(page.get_by_role("heading", name=heading)).to_be_visible()
    button(page, "Confirm and move").click()


@contextmanager
def launched_chromium():
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu", *_OFFLINE])


@contextmanager
def visiting(browser):
    """Opens addresses. The test fails on any script error, and on any request to another host."""
    contexts, faults = [], []

    def open_page(url, **device):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1100, "height": 720}} | device)
        )
        page, root = contexts[-1].new_page(), url.partition("?")[0]
        page.set_default_timeout(_PATIENCE_MS)
        page.add_init_script(_LATE_ACTIONS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(root) or faults.append(sent.url))
        page.goto(url)
        return page

    try:
        yield open_page
    finally:
        for context in contexts:
            context.close()
    assert not faults
