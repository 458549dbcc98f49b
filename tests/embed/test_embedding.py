"""Embeddings, as `gptkb consolidate` leaves them in a KB's cache."""

import base64
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.consolidating import Kb
from support.model_server import Response, error

REFERENCE = Path(__file__).with_name("reference_vectors.json")
TWO_RELATIONS = ":A p:birthDate 1, 2 ; p:dateOfBirth 3 ."


def test_vectors_match_sentence_transformers(gptkb, kb, minilm):
    """bench/embedding-accuracy wrote the reference. People's labels are embedded as they are."""
    reference = json.loads(REFERENCE.read_text())
    iris = ("".join(f"%{byte:02X}" for byte in label.encode()) for label in reference)
    people = Kb(gptkb, kb, "--embeddings", minilm).load("".join(f':{iri} p:birthDate "1900" .\n' for iri in iris))
    people.consolidate("entities", "--dry-run")
    vectors = people.vectors()
    for label, packed in reference.items():
        assert vectors[label] @ np.frombuffer(base64.b64decode(packed), "<f2") > 0.999, label


@pytest.fixture
def hub(models, minilm, tmp_path, monkeypatch):
    """A model hub, and an empty cache."""
    path = r"/sentence-transformers/all-MiniLM-L6-v2/resolve/main/(.*)"
    models.fetched = []

    def serve(_, name):
        models.fetched.append(name)
        return Response(200, (minilm / name).read_bytes())

    models.routes.append(("GET", path, serve))
    models.check_key = lambda _: None
    monkeypatch.setenv("HF_ENDPOINT", models.url.removesuffix("v1"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield models
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


def test_the_model_is_fetched_once_and_again_if_damaged(gptkb, kb, hub, tmp_path):
    Kb(gptkb, kb).load(TWO_RELATIONS).consolidate("relations")
    assert hub.fetched == ["vocab.txt", "model.safetensors"]
    (tmp_path / "cache/gptkb/all-MiniLM-L6-v2/vocab.txt").write_text("damaged")
    other = Kb(gptkb, tmp_path / "other").load(TWO_RELATIONS)
    other.consolidate("relations")
    assert hub.fetched[2:] == ["vocab.txt"] and other.merges("relation")


@pytest.mark.parametrize(("reply", "cause"), [(Response(200, b"other"), "checksum"), (Response(404, b""), "404")])
def test_a_failed_fetch_keeps_nothing_and_says_how_to_supply_the_model(gptkb, kb, hub, tmp_path, reply, cause):
    hub.intercept_call = lambda _: reply
    message = Kb(gptkb, kb).load(TWO_RELATIONS).consolidate(status=1).stderr
    assert cause in message and "--embeddings FOLDER" in message
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_folder_with_another_model_is_refused(gptkb, kb, tmp_path):
    (tmp_path / "vocab.txt").write_text("[PAD]\n")
    assert "checksum" in Kb(gptkb, kb).load(TWO_RELATIONS).consolidate("--embeddings", tmp_path, status=1).stderr


def test_an_endpoints_vectors_are_cached_by_model_and_without_the_key(alike, models):
    alike.load(TWO_RELATIONS)
    for name in ("one", "one", "two"):
        alike.consolidate("relations", "--dry-run", "--embedding-model", name)
    assert models.embedded == ["birth date", "date of birth"] * 2
    assert not [path for path in alike.path.iterdir() if models.key.encode() in path.read_bytes()]


def test_a_busy_endpoint_is_asked_again(alike, models):
    refusals = [error(429, "slow down")]
    models.intercept_call = lambda _: refusals.pop() if refusals else None
    alike.load(TWO_RELATIONS).consolidate("relations")
    assert alike.merges("relation")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, "no"), "OPENAI_API_KEY"),
        (Response(200, b"<html>"), "one vector for each"),
        (Response(200, {"data": [{"embedding": [1, 0]}]}), "one vector for each"),
        (Response(200, {"data": [{"embedding": [1, 0]}, {"embedding": [1]}]}), "one vector for each"),
        (Response(200, {"data": [{"embedding": [1], "index": 1}] * 2}), "one vector for each"),
    ],
)
def test_a_bad_reply_from_an_endpoint_changes_nothing(alike, models, reply, message):
    before = alike.load(TWO_RELATIONS).quads()
    models.intercept_call = lambda _: reply
    assert message in alike.consolidate(status=1).stderr
    assert alike.quads() == before


def test_other_commands_do_not_load_the_matrix_library(gptkb):
    loaded = subprocess.run(
        [gptkb.path, "--help"], env={**os.environ, "LD_DEBUG": "files"}, capture_output=True, check=True
    )
    assert b"libglib" in loaded.stderr and b"libdnnl" not in loaded.stderr
