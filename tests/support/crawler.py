"""Runs crawls against a mock model."""

import os
import sqlite3
import subprocess
from contextlib import closing

from support.crawl_world import World, status_of, triples_of
from support.model_server import KEY, ModelServer

PEOPLE = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"]


def small_world():
    """Root knows six people, who have a town each: 13 subjects in three layers."""
    facts = {name: [("instanceOf", "person"), ("bornIn", f"{name}ville")] for name in PEOPLE}
    return World({"Root": [("instanceOf", "thing"), *(("knows", name) for name in PEOPLE)], **facts})


class Crawler:
    """Crawls from Root against a mock, with no setting from the environment but the key."""

    def __init__(self, gptkb, kb):
        self.gptkb, self.kb = gptkb, kb
        self.server = ModelServer(small_world())
        self.model = ["--llm", self.server.url, "--model", "gpt-4.1-mini"]
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI", "ANTHROPIC"))}
        self.env |= {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}

    def __call__(self, *options, status=0):
        return self.gptkb("crawl", self.kb, "Root", *self.model, *options, status=status, env=self.env)

    def start(self, *options):
        command = [self.gptkb.path, "crawl", self.kb, "Root", *self.model, *map(str, options)]
        return subprocess.Popen(command, env=self.env, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def ledger(self, query):
        with closing(sqlite3.connect(self.kb / "ledger.sqlite")) as database, database:
            return database.execute(query).fetchall()

    def dollars(self):
        return self.ledger("SELECT total(dollars) FROM answer")[0][0]

    def triples(self):
        return triples_of(self.gptkb, self.kb)

    def failed(self):
        return status_of(self.gptkb, self.kb)["the question failed"]

    def assert_complete(self, repeats=0):
        """The KB is the world's, and no more than `repeats` subjects or phrases were answered twice."""
        world = self.server.world
        assert self.triples() == world.expected()
        assert sum(counts.total() - len(counts) for counts in (world.subjects, world.phrases)) <= repeats
