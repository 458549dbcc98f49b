"""`gptkb run` on the demo's recording."""

import subprocess
from pathlib import Path

import pytest

from support.consolidating import Kb

RECORDING = Path(__file__).resolve().parents[2] / "demo/vannevar-bush.jsonl"


def run_demo(gptkb, kb, *options):
    """Gives what it printed to standard error before it settled down to serving."""
    command = [gptkb.path, "run", kb, "Vannevar Bush", "--replay", RECORDING, "--port", "0", *options]
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        messages = ""
        while "to explore it" not in messages and (line := process.stderr.readline()):
            messages += line
        process.terminate()
    assert process.returncode == 0, messages
    return messages


@pytest.mark.parametrize("has_embeddings", [True, False])
def test_the_recording_answers_every_question_of_consolidation(gptkb, kb, request, has_embeddings):
    folder = request.getfixturevalue("minilm") if has_embeddings else kb.parent
    messages = run_demo(gptkb, kb, "--embeddings", folder)
    assert "did not judge" not in messages and "no usable answer" not in messages
    assert ("--embeddings FOLDER" in messages) != has_embeddings
    demo = Kb(gptkb, kb)
    assert (demo.merges("relation").get("p:dateOfBirth") == "p:birthDate") == has_embeddings
    assert demo.triples() >= {
        (":physicist", "rdfs:subClassOf", ":scientist"),
        (":Vannevar_Bush", "rdf:type", ":engineer"),
        (":Vannevar_Bush", "p:birthDate", '"1890-03-11"^^xsd:date'),
    }


def test_consolidation_can_be_left_out(gptkb, kb):
    run_demo(gptkb, kb, "--no-consolidate")
    assert not Kb(gptkb, kb).triples("rdf:type")
