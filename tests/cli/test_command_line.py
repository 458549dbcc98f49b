"""What all commands share: help, exit statuses, and hints for typing mistakes."""

import re
import subprocess


def test_version(gptkb):
    assert re.fullmatch(r"gptkb \d+\.\d+\.\d+\n", gptkb("--version").stdout)


def test_no_arguments_give_the_help_as_wrong_usage(gptkb):
    assert gptkb(status=2).stderr == gptkb("--help").stdout


def test_unknown_command_is_wrong_usage(gptkb):
    assert "there is no command 'frobnicate'" in gptkb("frobnicate", status=2).stderr


def test_output_that_cannot_be_written_is_a_failure(gptkb):
    with open("/dev/full", "w") as full:
        done = subprocess.run([gptkb.path, "--version"], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert "No space left" in done.stderr
