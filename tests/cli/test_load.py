"""gptkb load, with RDF files."""

import gzip
import os
import pty
import signal
import subprocess
import time

import pytest

ONE = "<http://e/s> <http://e/p> <http://e/o> .\n"
MANY = "".join(f'<http://e/s{n}> <http://e/p> "{n}" .\n' for n in range(20_000))


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def quads(gptkb, kb):
    return sorted(gptkb("dump", kb, "--format", "nq").stdout.splitlines(keepends=True))


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_each_syntax_is_known_by_its_extension(gptkb, kb, tmp_path):
    files = {
        "a.TTL": "\ufeff@prefix e: <http://e/> .\r\ne:s e:p e:ttl .\r\n",
        "a.trig": "<http://e/g> { <http://e/s> <http://e/p> <http://e/trig> }",
        "a.nt.GZ": gzip.compress(ONE.replace("/o", "/nt").encode()),
        "a.nq.zst": zstd(ONE.replace("/o>", "/nq> <http://e/g>").encode()),
        "a b.owl": '<r:Description xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" r:about="http://e/s">'
        '<p xmlns="http://e/" r:resource="http://e/owl"/></r:Description>',
    }
    done = gptkb("load", kb, *(write(tmp_path / name, content) for name, content in files.items()))
    assert "Triples read: 5; new: 5" in done.stdout
    endings = ["nq> <http://e/g>", "nt>", "owl>", "trig> <http://e/g>", "ttl>"]
    assert quads(gptkb, kb) == [f"<http://e/s> <http://e/p> <http://e/{ending} .\n" for ending in endings]


def test_loading_again_adds_nothing(gptkb, kb):
    gptkb("load", kb, "-", input=ONE)
    assert "Triples read: 2; new: 0" in gptkb("load", kb, "-", input=ONE * 2).stdout


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_archives_may_be_joined_and_piped(gptkb, kb, pack):
    gptkb("load", kb, "-", input=pack(MANY.encode()) + pack(ONE.encode()), text=False)
    assert quads(gptkb, kb) == sorted((MANY + ONE).splitlines(keepends=True))


@pytest.mark.parametrize(("ending", "pack"), [("gz", gzip.compress), ("zst", zstd)])
def test_a_broken_archive_is_an_error_even_if_its_text_is_whole(gptkb, kb, tmp_path, ending, pack):
    archive, path = pack(MANY.encode()), tmp_path / f"a.nt.{ending}"
    assert "cut short" in gptkb("load", kb, write(path, archive[:-2]), status=1).stderr
    assert "damaged" in gptkb("load", kb, write(path, archive[:-2] + b"\xff\xff"), status=1).stderr


def test_an_error_in_the_last_file_undoes_them_all(gptkb, kb, tmp_path):
    gptkb("load", kb, "-", input=ONE)
    bad = write(tmp_path / "bad.ttl", ONE + "<a> <b> .")
    assert f"{bad}:2:9: " in gptkb("load", kb, write(tmp_path / "good.nt", MANY), bad, status=1).stderr
    assert quads(gptkb, kb) == [ONE]


def test_a_failed_first_load_leaves_what_was_there(gptkb, kb):
    gptkb("load", kb, "-", input=ONE + "oops", status=1)
    assert not kb.exists()
    kb.mkdir()
    gptkb("load", kb, write(kb / "bad.ttl", "oops"), status=1)
    assert os.listdir(kb) == ["bad.ttl"]


def test_an_interrupted_load_shows_progress_and_adds_nothing(gptkb, kb):
    screen, terminal = pty.openpty()
    os.set_blocking(screen, False)
    options = {"stdin": subprocess.PIPE, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([gptkb.path, "load", kb, "-"], **options) as load, open(screen, "rb", buffering=0) as shown:
        while b"triples read" not in (shown.read() or b""):
            load.stdin.write(MANY.encode())
            time.sleep(0.1)
        load.send_signal(signal.SIGINT)
        load.communicate()
        assert load.returncode == 1
        assert b"interrupted" in shown.read()
    os.close(terminal)
    assert not kb.exists()


def test_blank_nodes_of_each_file_are_its_own(gptkb, kb, tmp_path):
    path = write(tmp_path / "a.ttl", "_:a <http://e/p> _:a, [] .")
    gptkb("load", kb, path, path)
    gptkb("load", kb, path)
    assert len({term for line in quads(gptkb, kb) for term in line.split() if term.startswith("_:")}) == 6


def test_graph_takes_only_the_default_graph(gptkb, kb):
    gptkb("load", kb, "-", "--graph", "<http://e/g>", input=ONE + "<http://e/h> {" + ONE + "}")
    assert quads(gptkb, kb) == [ONE.replace(" .", f" <http://e/{name}> .") for name in "gh"]


def test_relative_iris_need_a_base(gptkb, kb, tmp_path):
    assert "standard input:1:1: <s> is a relative IRI" in gptkb("load", kb, "-", input="<s> <p> <o> .", status=1).stderr
    gptkb("load", kb, "-", "--base", "http://e/x", input="<s> <p> <o> .")
    path = write(tmp_path / "a b.ttl", "<> <http://e/p> <http://e/o> .")
    gptkb("load", kb, path)
    assert quads(gptkb, kb) == [ONE.replace("http://e/s", path.as_uri()), ONE]


def test_wrong_arguments_make_no_kb(gptkb, kb, tmp_path):
    path = write(tmp_path / "a.data", ONE)
    assert "--format" in gptkb("load", kb, path, status=2).stderr
    assert "'turtel'" in gptkb("load", kb, path, "--format", "turtel", status=2).stderr
    assert "--graph" in gptkb("load", kb, path, "--format", "nt", "--graph", "mine", status=2).stderr
    assert "missing.ttl: No such file" in gptkb("load", kb, tmp_path / "missing.ttl", status=1).stderr
    assert "JSON-LD" in gptkb("load", kb, write(tmp_path / "a.jsonld", "[]"), status=1).stderr
    assert not kb.exists()
    gptkb("load", kb, path, "--format", "N-Triples")
