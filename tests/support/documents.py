"""Reads many RDF documents with gptkb's readers, in one process."""

import json
import subprocess

import pyoxigraph as ox


def read_documents(gptkb, documents):
    """For each (path, base): its quads, or the message with which it was refused."""
    done = subprocess.run(
        [gptkb.build / "tests/rdf/read-documents"],
        input="".join(f"{path}\t{base}\n" for path, base in documents).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    answers = map(json.loads, done.stdout.splitlines())
    return [answer["error"] if "error" in answer else parse(answer["nquads"]) for answer in answers]


def parse(text, syntax=ox.RdfFormat.N_QUADS):
    """Leniently, so that the letter case of language tags is kept."""
    return list(ox.parse(text, syntax, lenient=True))
