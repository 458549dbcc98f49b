"""What a store does when it is damaged, of a newer format, read during a write, or killed."""

import os
import random
import signal
import subprocess

import pytest

from support.server import BEARER, TOKEN, Server

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
UPDATE = "application/sparql-update"
PAGE = 4096


def triples(first, count):
    return "".join(
        f'<urn:s{n // 9}> <urn:p{n % 7}> "value {n * 7919 % 100003}" .\n' for n in range(first, first + count)
    )


def count(gptkb, kb):
    return int(gptkb("query", kb, COUNT, "--format", "csv").stdout.split()[1])


@pytest.fixture
def loaded(gptkb, kb):
    gptkb("load", kb, "-", "--format", "nt", input=triples(0, 20000))
    return kb


def test_damaged_pages_are_reported_and_never_read_as_data(gptkb, loaded):
    file = loaded / "store.mdb"
    sound = file.read_bytes()
    dump = gptkb("dump", loaded, "--format", "nt").stdout
    overflow_flag = 4
    pages = [start for start in range(0, len(sound), PAGE) if sound[start + 10] == overflow_flag]
    draw = random.Random(1)
    for start in draw.sample(pages, 12):
        damaged = bytearray(sound)
        damaged[start + draw.randrange(16, 2000)] ^= 1 << draw.randrange(8)
        file.write_bytes(damaged)
        assert "damaged" in gptkb("check", loaded, status=1).stderr
        done = gptkb("dump", loaded, "--format", "nt", status=None)
        assert (
            done.stdout == dump if done.returncode == 0 else "damaged" in done.stderr and dump.startswith(done.stdout)
        )


@pytest.mark.parametrize("size", [100, 2 * PAGE, 20 * PAGE])
def test_a_store_that_is_cut_short_is_an_error(gptkb, loaded, size):
    os.truncate(loaded / "store.mdb", size)
    for command in ["check", "dump"]:
        assert "backup" in gptkb(command, loaded, status=1).stderr


def test_a_newer_format_is_refused(gptkb, loaded):
    file = loaded / "store.mdb"
    sound = file.read_bytes()
    assert sound.count(b"\1\0F\0\0\0\1") == 1
    file.write_bytes(sound.replace(b"\1\0F\0\0\0\1", b"\1\0F\0\0\0\2"))
    assert "format 2" in gptkb("query", loaded, COUNT, status=1).stderr


def test_an_emptied_file_is_no_empty_store(gptkb, loaded):
    (loaded / "store.mdb").write_bytes(b"")
    assert "damaged" in gptkb("check", loaded, status=1).stderr


def test_readers_see_nothing_of_a_running_load_and_a_kill_loses_only_that(gptkb, loaded):
    command = [gptkb.path, "load", loaded, "-", "--format", "nt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as load:
        load.stdin.write(triples(20000, 50000))  # more than a pipe holds, so the load has begun
        load.stdin.flush()
        assert count(gptkb, loaded) == 20000
        with Server(gptkb, loaded, "--token", TOKEN, "--timeout", "0.2") as server:
            reply = server.request("POST", "/sparql", "CLEAR ALL", BEARER | {"Content-Type": UPDATE})
            assert "time limit" in reply.text
        load.send_signal(signal.SIGKILL)
    gptkb("update", loaded, "INSERT DATA { <urn:a> <urn:b> <urn:c> }")
    assert count(gptkb, loaded) == 20001
    gptkb("check", loaded)
