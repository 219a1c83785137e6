import json
import os
import pty
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from web_pages import TABLE, Client, button, eventually

TUTEE = Path(sys.executable).with_name("tutee")


@pytest.fixture
def scene(tmp_path):
    path = tmp_path / "scene.yaml"
    path.write_text(json.dumps({"objects": TABLE}))
    return path


def test_serve_prints_its_address_once_and_ends_on_a_signal(scene, tmp_path):
    command = [TUTEE, "serve", "--sim", scene, "--save-scene", "after.yaml", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            client = Client(json.loads(process.stdout.readline())["url"])
            client.do("motion/lift", number=1)
            client.proposal()
        finally:
            process.terminate()
        rest, log = process.communicate(timeout=180)
    assert (process.returncode, rest) == (0, b"")
    assert client.token not in log.decode()
    assert (tmp_path / "after.yaml").exists()


def test_a_taken_port_is_named(cli, scene):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        reply = cli("serve", "--sim", scene, "--port", taken.getsockname()[1], status=1)
    assert reply["reason"] == "port_unavailable"


def test_concept_teach_opens_the_page_for_a_person_at_a_screen(visit, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    keyboard, terminal = pty.openpty()
    command = [TUTEE, "concept", "teach", "tidy", "--moving", "can", "--anchor", "box", "--json"]
    environment = {**os.environ, "BROWSER": str(browser), "DISPLAY": "none"}
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        try:
            page = visit(eventually(lambda: opened.exists() and opened.read_text()).strip())
            for number, answer in enumerate(("Yes", "No"), 1):
                expect(page.get_by_text(f"Scene {number}")).to_be_visible()
                button(page, answer).click()
            button(page, "Finish early").click()
            expect(page.get_by_text("You can close this page")).to_be_visible()
            reply = json.loads(process.communicate(timeout=180)[0])
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    assert (reply["name"], reply["moving"]) == ("tidy", ["can"])
