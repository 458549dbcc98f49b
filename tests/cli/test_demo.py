"""scripts/demo, on the program that is already built."""

import re
import shutil
import subprocess
from urllib.request import ProxyHandler, build_opener

import pytest


@pytest.fixture
def checkout(gptkb, pytestconfig, tmp_path):
    """A checkout in which there is nothing left to install or build."""
    for folder in "scripts", "build":
        (tmp_path / folder).mkdir()
    shutil.copy(pytestconfig.rootpath / "scripts/demo", tmp_path / "scripts")
    for script in "install", "build":
        (tmp_path / "scripts" / script).symlink_to(shutil.which("true"))
    (tmp_path / "demo").symlink_to(pytestconfig.rootpath / "demo")
    (tmp_path / "build/gptkb").symlink_to(gptkb.path)
    return tmp_path


def test_demo_crawls_the_recording_and_serves_it(checkout):
    command = [checkout / "scripts/demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as demo:
        try:
            said = ""
            while not (invitation := re.search(r"Open (http://\S+)", said)):
                line = demo.stdout.readline()
                assert line, said
                said += line
            assert "161 with facts, 5 unknown to the model, 0 failed" in said
            with build_opener(ProxyHandler({})).open(invitation[1] + "entity/Vannevar_Bush") as page:
                assert "entity/Memex" in page.read().decode()
        finally:
            demo.terminate()
    assert demo.returncode == 0


def test_other_arguments_go_to_gptkb_run(checkout, kb):
    command = [checkout / "scripts/demo", kb, "Memex", "--replay", "missing.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert done.returncode == 1
    assert "missing.jsonl" in done.stderr
