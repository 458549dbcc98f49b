"""gptkb dump, as RDF."""

import gzip
import os
import subprocess

import pytest

DEFAULT = "".join(f'<http://e/s{n}> <http://e/p> "{n * 7919}" .\n' for n in range(30_000))
NAMED = '<http://e/s> <http://e/p> "\\u0001" <http://e/g> .\n'


@pytest.fixture(scope="module")
def filled(gptkb, tmp_path_factory):
    path = tmp_path_factory.mktemp("dump") / "kb"
    gptkb("load", path, "-", "--format", "nq", input=DEFAULT + NAMED)
    return path


def unzstd(data):
    return subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize(("name", "unpack"), [("a.nq", bytes), ("a.NQ.GZ", gzip.decompress), ("a.nq.zst", unzstd)])
def test_a_files_name_gives_format_and_compression(gptkb, filled, tmp_path, name, unpack):
    done = gptkb("dump", filled, "-o", tmp_path / name)
    assert sorted(unpack((tmp_path / name).read_bytes()).decode().splitlines()) == sorted(
        (DEFAULT + NAMED).splitlines()
    )
    assert (done.stdout, done.stderr, os.listdir(tmp_path)) == ("", "", [name])


def test_a_triple_syntax_says_what_it_leaves_out(gptkb, filled):
    done = gptkb("dump", filled, "--format", "nt")
    assert sorted(done.stdout.splitlines()) == sorted(DEFAULT.splitlines())
    assert "named graphs, so their triples (1) are left out" in done.stderr


def test_one_graph(gptkb, filled):
    done = gptkb("dump", filled, "--format", "nt", "--graph", "http://e/g")
    assert (done.stdout, done.stderr) == (NAMED.replace(" <http://e/g>", ""), "")
    assert "no graph <http://e/h>" in gptkb("dump", filled, "--graph", "http://e/h", status=1).stderr


def test_a_failed_dump_keeps_the_old_file(gptkb, filled, tmp_path):
    path = tmp_path / "a.rdf"
    path.write_text("old")
    gptkb("dump", filled, "--graph", "http://e/g", "-o", path, status=1)
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["a.rdf"])


def test_replacing_a_file_keeps_its_link_and_privacy(gptkb, filled, tmp_path):
    target, link = tmp_path / "target", tmp_path / "link.nq"
    target.touch(mode=0o600)
    link.symlink_to(target)
    gptkb("dump", filled, "--graph", "http://e/g", "-o", link)
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, NAMED, 0o600)


def test_failures_are_named(gptkb, filled, kb):
    assert "No space left" in gptkb("dump", filled, "-o", "/dev/full", status=1).stderr
    assert f"cannot write {kb}/a.ttl" in gptkb("dump", filled, "-o", kb / "a.ttl", status=1).stderr
    assert "no knowledge base" in gptkb("dump", kb, status=1).stderr
    assert "'turtel'" in gptkb("dump", filled, "--format", "turtel", status=2).stderr
