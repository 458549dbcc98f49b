"""The stores that are compared: how each is loaded, started and asked."""

import os
import shutil
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template
from typing import TypeVar

from comparison.answers import GRAPH, RESULTS, is_graph_query
from comparison.client import TOKEN, Client, Refused, encode
from comparison.processes import Command, Usage, free_port, measured, run_measured, stop, wait_for_port

HERE = Path(__file__).resolve().parent
SomeStore = TypeVar("SomeStore", bound="Store")


class Store(ABC):
    """Use `with store:` around queries."""

    def __init__(self, folder: Path, build: Path) -> None:
        self.folder = folder
        self.build = build

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @abstractmethod
    def load(self, turtle: Path) -> Usage:
        """Fills the folder, which is empty."""

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def runs(self, query: str, limit: float) -> Iterator[tuple[float, bytes]]:
        """Asks again and again, and gives the seconds and the answer. Raises Refused or TimeoutError."""

    def disk_bytes(self) -> int:
        return sum(path.stat().st_blocks * 512 for path in self.folder.rglob("*"))

    @contextmanager
    def beside(self: SomeStore, name: str) -> Iterator[SomeStore]:
        """A store of the same kind in a folder that does not exist yet, and is removed afterwards."""
        folder = self.folder.with_name(f"{self.folder.name}-{name}")
        shutil.rmtree(folder, ignore_errors=True)
        try:
            yield type(self)(folder, self.build)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def copy(self: SomeStore) -> Iterator[SomeStore]:
        def copy_file(source: str, target: str) -> None:
            never_changes = source.endswith(".sst")  # RocksDB's tables
            if never_changes and os.stat(source).st_dev == os.stat(Path(target).parent).st_dev:
                os.link(source, target)
            else:
                shutil.copy(source, target)

        with self.beside("copy") as copy:
            shutil.copytree(self.folder, copy.folder, copy_function=copy_file)
            os.sync()
            yield copy


class Server(Store):
    """A store behind http://127.0.0.1:PORT/sparql."""

    @abstractmethod
    def command(self) -> Command: ...

    def start(self) -> None:
        self.port = free_port()
        with self.folder.with_suffix(".log").open("ab") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log)
        wait_for_port(self.process, self.port)

    def stop(self) -> None:
        stop(self.process)

    def phrase(self, query: str) -> str:
        """The query as this store must be given it."""
        return query

    def allow_updates(self) -> None:
        return

    def insert(self, triples: str) -> str:
        return f"INSERT DATA {{\n{triples}}}"

    def runs(self, query: str, limit: float) -> Iterator[tuple[float, bytes]]:
        form = encode(query=self.phrase(query))
        accept = GRAPH if is_graph_query(query) else RESULTS
        with Client(self.port, limit) as client:
            while True:
                yield client.post(form, accept)


class Gptkb(Server):
    def load(self, turtle: Path, *more: Path) -> Usage:
        return run_measured([self.build / "gptkb", "load", self.folder, turtle, *more])

    def command(self) -> Command:
        return [self.build / "gptkb", "serve", self.folder, "--port", str(self.port), "--token", TOKEN]

    def dump(self) -> Usage:
        return run_measured([self.build / "gptkb", "dump", self.folder, "--format", "ttl"])


class Virtuoso(Server):
    GRAPH = "https://gptkb.org/"

    def command(self) -> Command:
        self.sql_port = free_port()
        settings = Template((HERE / "virtuoso.ini").read_text())
        (self.folder / "virtuoso.ini").write_text(
            settings.substitute(port=self.port, sql_port=self.sql_port, threads=os.cpu_count(), graph=self.GRAPH)
        )
        return ["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"]

    def sql(self, statements: str) -> None:
        wait_for_port(self.process, self.sql_port)
        command = ["isql-vt", f"127.0.0.1:{self.sql_port}", "dba", "dba", f"exec={statements}"]
        output = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        if "*** Error" in output:
            raise RuntimeError(output)

    def load(self, turtle: Path) -> Usage:
        read = f"DB.DBA.TTLP_MT(file_open('{turtle.resolve()}'), '', '{self.GRAPH}', 0, 2, {os.cpu_count()})"
        with self, measured(self.process.pid) as usage:
            self.sql(f"log_enable(2); {read}; checkpoint;")
        return usage

    def phrase(self, query: str) -> str:
        """By default its DESCRIBE also gives the statements that point at a resource."""
        return 'define sql:describe-mode "SPO"\n' + query if "\nDESCRIBE" in query else query

    def allow_updates(self) -> None:
        self.sql('GRANT SPARQL_UPDATE TO "SPARQL";')

    def insert(self, triples: str) -> str:
        """As one logged transaction, like the others."""
        return "define sql:log-enable 1\n" + super().insert(f"GRAPH <{self.GRAPH}> {{\n{triples}}}")


class Oxigraph(Server):
    def program(self, action: str, *arguments: str | Path) -> Command:
        return [sys.executable, HERE / "oxigraph_peer.py", action, self.folder, *arguments]

    def load(self, turtle: Path) -> Usage:
        usage = run_measured(self.program("load", turtle))
        run_measured(self.program("optimize"))
        return usage

    def command(self) -> Command:
        return self.program("serve", str(self.port))


class Redland(Store):
    """The stock stack, Berkeley DB and Rasqal. Each query starts rdfproc, which takes some milliseconds."""

    def rdfproc(self, *arguments: str | Path) -> Command:
        options = f"hash-type='bdb',index-predicates='yes',dir='{self.folder}'"
        return ["rdfproc", "-q", "-s", "hashes", "-t", options, *arguments]

    def load(self, turtle: Path) -> Usage:
        return run_measured(self.rdfproc("-n", "kb", "parse", turtle, "turtle"))

    def start(self) -> None:
        return

    def stop(self) -> None:
        return

    def runs(self, query: str, limit: float) -> Iterator[tuple[float, bytes]]:
        formats = [] if is_graph_query(query) else ["-r", "json"]
        command = self.rdfproc(*formats, "kb", "query", "sparql11-query", "-", query)
        while True:
            start = time.perf_counter()
            try:
                done = subprocess.run(command, capture_output=True, timeout=limit, check=False)
            except subprocess.TimeoutExpired as error:
                raise TimeoutError from error
            except OSError as error:
                raise Refused(error.strerror) from error
            if done.returncode or not done.stdout:
                raise Refused(done.stderr[:200].decode(errors="replace"))
            yield time.perf_counter() - start, done.stdout


STORES: dict[str, type[Store]] = {"gptkb": Gptkb, "virtuoso": Virtuoso, "oxigraph": Oxigraph, "redland": Redland}
