"""What all commands share: help, exit statuses, and hints for typing mistakes."""

import re
import subprocess

import pytest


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


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        (["laod"], "'load'"),
        (["DUMP"], "'dump'"),
        (["loads"], "'load'"),
        (["version"], "'--version'"),
        (["dump", "kb", "--fromat=nt"], "--format"),
        (["load", "kb", "a.csv", "--class", "is"], "--class-relation"),
    ],
)
def test_mistyped_word_suggests_the_right_one(gptkb, arguments, meant):
    assert f"did you mean {meant}?" in gptkb(*arguments, status=2).stderr


@pytest.mark.parametrize("option", ["--frobnicate", "-z", "--" + "x" * 100])
def test_option_that_is_like_no_other_points_to_the_help(gptkb, option):
    assert "see 'gptkb dump --help'" in gptkb("dump", "kb", option, status=2).stderr


def test_every_command_has_an_example_in_its_help_and_the_man_page(gptkb):
    manual = (gptkb.build / "gptkb.1").read_text()
    commands = re.findall(r"^  (\w+)  ", gptkb("--help").stdout, re.MULTILINE)
    assert "load" in commands
    for command in commands:
        assert re.search(rf"^Examples?:\n(  .*\n)*  .*gptkb {command} ", gptkb("help", command).stdout, re.MULTILINE)
        assert re.search(rf"^\.EX\n(\\&.*\n)*\\&.*gptkb {command} ", manual, re.MULTILINE)


@pytest.mark.parametrize(
    ("words", "completions"),
    [
        (["lo"], ["load"]),
        (["load", "kb", "--f"], ["--format"]),
        (["load", "--n"], ["--namespace"]),
        (["load", "k"], []),
    ],
)
def test_bash_completion(gptkb, pytestconfig, words, completions):
    script = 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _gptkb "$1" "${!#}"; echo "${COMPREPLY[@]}"'
    command = ["bash", "-c", script, pytestconfig.rootpath / "completion/gptkb", gptkb.path, *words]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == completions
