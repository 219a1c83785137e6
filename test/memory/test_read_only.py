"""The reader sees the folder through a read-only mount, which binds even the superuser."""

import json
import shutil
import subprocess
import sys

import pytest

from tutee import Agent

READER = """import shlex, sys, tutee
from tutee.cli.main import main
agent = tutee.Agent(sys.argv[1])
for line in sys.stdin:
    if line.strip():
        main(["--memory", sys.argv[1], *shlex.split(line), "--json"])
    else:
        print(len(agent.list_regions()))
    print("end", flush=True)"""


@pytest.fixture
def read_only():
    readers = []

    def start(folder):
        mount = 'mount --bind -o ro "$0" "$0" && exec "$@"'
        mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder]
        if subprocess.run([*mounted, "true"]).returncode:
            pytest.skip("this user may not mount a folder")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        reader = subprocess.Popen([*mounted, sys.executable, "-c", READER, folder], **pipes)
        readers.append(reader)

        def ask(command=""):
            """A command's reply; or how many regions an agent that stays open sees."""
            print(command, file=reader.stdin, flush=True)
            lines = iter(lambda: reader.stdout.readline() or "end\n", "end\n")
            return json.loads("".join(lines))

        return ask

    yield start
    for reader in readers:
        reader.communicate()


@pytest.mark.parametrize("left", ["closed", "in use", "crashed", "crashed, without its index"])
def test_a_read_only_memory_is_listed_and_exported_whole(read_only, own_memory, tmp_path, left):
    owner, folder = Agent(), own_memory
    owner.teach_region("mat", 0.5, 0, 0.1, 0.1)
    if left == "closed":
        owner.memory.close()
    elif left != "in use":
        ignored = shutil.ignore_patterns("*-shm") if "index" in left else None
        folder = shutil.copytree(own_memory, tmp_path / "copy", ignore=ignored)
    ask = read_only(folder)
    assert [region["name"] for region in ask("region list")["regions"]] == ["mat"]
    assert ask("memory export all.tutee")["exported"] == [["region", "mat"]]
    for command in ("undo", "region forget mat"):
        refusal = ask(command)
        assert refusal["reason"] == "memory_unavailable" and "read-only" in refusal["message"]
    for count in (2, 3):
        writer = Agent(folder)
        writer.teach_region(f"tray {count}", 0.5, 0, 0.1, 0.1)
        if count == 2:
            writer.memory.close()
        assert ask() == count
