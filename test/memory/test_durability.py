import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TEACHING = [sys.executable, Path(__file__).with_name("teaching.py")]


def outcome(*command):
    alone = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # it forks
    done = subprocess.run(command, capture_output=True, text=True, env=alone)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_200_kills_among_four_writers_lose_nothing_acknowledged(tmp_path):
    assert sum(outcome(*TEACHING, "kills", tmp_path, "200").values()) >= 50


def test_a_full_disk_is_reported_and_teaching_goes_on_afterwards(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=2m disk "$0" && exec "$@"'
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    if subprocess.run([*on_small_disk, "true"]).returncode:
        pytest.skip("this user may not mount a tmpfs")
    replies = outcome(*on_small_disk, *TEACHING, "full", disk)
    assert (replies.pop("export"), replies.pop("afterwards")) == ("cannot_write", "ok")
    assert list(replies.values()) == ["memory_unavailable"] * 7
