"""Federation with the real programs, all on loopback. scripts/install-peers installs them."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest

from support.server import Server, load

pytestmark = pytest.mark.peers

PEERS = Path(os.environ.get("GPTKB_PEERS", Path(__file__).parents[2] / "build-peers")).resolve()
PREFIX = "PREFIX : <http://example.org/>\n"

# More than RDF4J sends in one block. Each side has cities that the other lacks.
OURS = "".join(f':city{n} :motto "«{n}» & <more>"@fr ; :rank {n} .\n' for n in range(40))
THEIRS = PREFIX + "".join(f':city{n} :mayor "Zoë {n}" .\n' for n in range(20, 45))
JOINED = sorted((f"Zoë {n}", f"«{n}» & <more>", "fr", str(n + 1)) for n in range(20, 40))
OUR_PATTERN, THEIR_PATTERN = "?city :motto ?motto ; :rank ?rank", "?city :mayor ?mayor"

VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{port}
ServerThreads = 4
"""


def join(local, endpoint, remote):
    select = "SELECT ?mayor ?motto (LANG(?motto) AS ?language) (?rank + 1 AS ?next)"
    return f"{PREFIX}{select} WHERE {{ {local} . SERVICE <{endpoint}> {{ {remote} }} }}"


def solutions(document):
    rows = json.loads(document)["results"]["bindings"]
    return sorted(tuple(row[name]["value"] for name in ("mayor", "motto", "language", "next")) for row in rows)


def installed(path):
    if not (PEERS / path).exists():
        pytest.skip(f"{path} is not in {PEERS}; run scripts/install-peers")
    return PEERS / path


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask(endpoint, query):
    headers = {"Accept": "application/sparql-results+json"}
    with urlopen(Request(endpoint, urlencode({"query": query}).encode(), headers), timeout=60) as reply:
        return reply.read()


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


@contextmanager
def serving(endpoint, *command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        try:
            deadline = time.monotonic() + 120
            while True:
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                try:
                    ask(endpoint, "ASK {}")
                    break
                except (URLError, ConnectionError):
                    time.sleep(0.1)
            yield endpoint
        finally:
            process.kill()


@pytest.fixture(scope="module")
def our_kb(gptkb, tmp_path_factory):
    return load(gptkb, tmp_path_factory.mktemp("ours"), OURS)


@pytest.fixture(scope="module")
def ours(gptkb, our_kb):
    with Server(gptkb, our_kb) as server:
        yield server.endpoint


@pytest.fixture
def their_data(tmp_path):
    path = tmp_path / "theirs.ttl"
    path.write_text(THEIRS.replace(PREFIX, "@prefix : <http://example.org/> .\n"))
    return path


@pytest.fixture
def oxigraph(their_data):
    program, store, [port] = installed("python/bin/oxigraph"), their_data.parent / "store", free_ports(1)
    run(program, "load", "--location", store, "--file", their_data)
    address = f"127.0.0.1:{port}"
    with serving(f"http://{address}/query", program, "serve", "--location", store, "--bind", address) as endpoint:
        yield endpoint


@pytest.fixture
def virtuoso(their_data):
    if not shutil.which("virtuoso-t"):
        pytest.skip("Virtuoso is not installed; run scripts/install-peers")
    folder, (port, sql_port) = their_data.parent, free_ports(2)
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(port=port, sql_port=sql_port))
    set_up = f"""DB.DBA.TTLP(file_to_string('{their_data.name}'), '', 'http://example.org/theirs');
        GRANT EXECUTE ON DB.DBA.SPARQL_SINV_IMP TO "SPARQL"; GRANT SELECT ON DB.DBA.SPARQL_SINV_2 TO "SPARQL";"""
    with serving(f"http://127.0.0.1:{port}/sparql", "virtuoso-t", "+foreground", cwd=folder) as endpoint:
        assert "Error" not in run("isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", f"exec={set_up}")
        yield endpoint


@pytest.mark.parametrize("peer", ["virtuoso", "oxigraph"])
def test_stores_federate_with_us_both_ways(gptkb, our_kb, ours, peer, request):
    theirs = request.getfixturevalue(peer)
    assert solutions(ask(theirs, join(THEIR_PATTERN, ours, OUR_PATTERN))) == JOINED
    assert (
        solutions(gptkb("query", our_kb, join(OUR_PATTERN, theirs, THEIR_PATTERN), "--format", "json").stdout) == JOINED
    )


@pytest.mark.parametrize("program", ["JenaQuery", "Rdf4jQuery"])
def test_java_stores_join_their_data_with_ours(ours, their_data, program):
    folder = installed(f"java/{program}.class").parent
    java = ["java", "-XX:TieredStopAtLevel=1", "-classpath", f"{folder}:{folder}/*"]
    assert solutions(run(*java, program, their_data, join(THEIR_PATTERN, ours, OUR_PATTERN))) == JOINED


def test_comunica_joins_its_data_with_ours(ours, their_data):
    program = installed("comunica/node_modules/.bin/comunica-sparql-file")
    query = join(THEIR_PATTERN, ours, OUR_PATTERN)
    rows = solutions(run(program, their_data, "-q", query, "-t", "application/sparql-results+json"))
    # Comunica 4.5 drops language tags: its term factory is older than its parser of results.
    assert [row[:2] + row[3:] for row in rows] == [row[:2] + row[3:] for row in JOINED]


def run_python(package, program, endpoint):
    environment = {**os.environ, "PYTHONPATH": str(installed(f"python/{package}").parent)}
    return run(sys.executable, "-c", program, endpoint, env=environment).splitlines()


def test_sparqlwrapper_with_its_defaults(ours):
    program = """if True:
        import sys, SPARQLWrapper
        client = SPARQLWrapper.SPARQLWrapper(sys.argv[1])
        client.setQuery("SELECT ?motto { ?city <http://example.org/motto> ?motto }")
        print(len(client.queryAndConvert().getElementsByTagName("literal")))
        client.setQuery("DESCRIBE <http://example.org/city1>")
        print(len(client.queryAndConvert()))
        client.setReturnFormat(SPARQLWrapper.JSON)
        client.setQuery("ASK { ?city ?relation 7 }")
        print(client.queryAndConvert()["boolean"])"""
    assert run_python("SPARQLWrapper", program, ours) == ["40", "2", "True"]


def test_rdflib_with_its_defaults(ours):
    program = """if True:
        import sys, rdflib, rdflib.plugins.stores.sparqlstore as remote
        example = rdflib.Namespace("http://example.org/")
        graph = rdflib.Graph(remote.SPARQLStore(sys.argv[1]))
        print(len(graph))
        print(graph.value(example.city7, example.motto).n3())
        print((example.city7, example.rank, rdflib.Literal(7)) in graph)
        print(*[row.rank for row in graph.query("SELECT * { ?city <%s> ?rank }" % example.rank,
                                                initBindings={"city": example.city9})])
        print(len(graph.query("CONSTRUCT WHERE { ?city <%s> ?rank }" % example.rank)))"""
    assert run_python("rdflib", program, ours) == ["80", '"«7» & <more>"@fr', "True", "9", "40"]
