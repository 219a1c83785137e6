"""Helpers for the tests of the teaching page."""

import json
import re
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np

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

    def number_at(self, x, y):
        objects = self.report()["state"]["table"]["objects"]
        return min(objects, key=lambda one: np.hypot(one["top"][0] - x, one["top"][1] - y))["id"]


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
        can, mug = self.cell.simulation.world.true_bodies().values()
        return np.linalg.norm(can.pose[:3, 3] - mug.pose[:3, 3])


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
    return page.locator("#labels .label").filter(has_text=re.compile(f" {number}$"))


def pixels_of(page, color):
    """Where the view shows this hue, in the page's coordinates."""
    found = page.evaluate(
        """(color) => {
          const canvas = document.getElementById("canvas"), box = canvas.getBoundingClientRect();
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const scale = box.width / canvas.width, found = [];
          for (let y = 0; y < canvas.height; y += 3) for (let x = 0; x < canvas.width; x += 3) {
            const rgb = [0, 1, 2].map((k) => data[4 * (y * canvas.width + x) + k]);
            const alike = (part, k) => Math.abs(part / Math.max(...rgb) - color[k]) < 0.08;
            if (rgb.every(alike)) found.push([box.x + x * scale, box.y + y * scale]);
          }
          return found;
        }""",
        np.divide(color, max(color)).tolist(),
    )
    return np.array(found, float).reshape(-1, 2)


def point_on(page, color):
    pixels = eventually(lambda: [found] if len(found := pixels_of(page, color)) else None)[0]
    return pixels[np.linalg.norm(pixels - pixels.mean(axis=0), axis=1).argmin()]


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*np.add(start, by, dtype=float), steps=3)
    page.mouse.up()
