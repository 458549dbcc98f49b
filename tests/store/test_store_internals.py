"""Runs the C tests of what the program cannot show: the store's packing and its levels."""

import subprocess

import pytest


@pytest.mark.parametrize("program", ["packing", "model"])
def test_c_program(gptkb, tmp_path, program):
    done = subprocess.run(
        [gptkb.build / "tests/store" / program, tmp_path], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
