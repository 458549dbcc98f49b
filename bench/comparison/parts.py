"""What is measured. Each part takes one store, and gives nothing for a store that it does not apply to."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from comparison.answers import fingerprint
from comparison.client import Client, Refused, encode
from comparison.data import Data, look_up
from comparison.figures import Figure, Measures
from comparison.processes import run_measured
from comparison.stores import HERE, Gptkb, Server, Store

LOAD_SECONDS = "Load from Turtle, s"
LOAD_HEAP = "Peak heap while loading, MB"
DISK_SIZE = "Size on disk, MB"
OPEN_TIME = "From starting to the first answer, ms"
LOOKUP_RATE = "Look-ups a second from 32 clients"
UPDATE_RATE = "Durable 1,000-triple updates a second"
DUMP_SECONDS = "Turtle dump, s"
DUMP_HEAP = "Peak heap while dumping, MB"
SERDI_SECONDS = "Turtle to Turtle with serdi, s"
STAGES = FRESH, DURING, AFTER = "freshly loaded", "while updates arrive", "after the updates"

QUERY_SETS = ("queries", "more-queries")
MOST_TIMED_UPDATES = 3000


@dataclass
class Settings:
    match: str
    runs: int
    limit: float
    seconds: int
    arriving: int
    pace: float
    reload: bool


def ensure_loaded(store: Store, data: Data, again: bool = False) -> Measures:
    """The file `loaded` marks a whole folder, and keeps what loading it took."""
    mark = store.folder / "loaded"
    is_earlier = mark.exists() and not again
    if not is_earlier:
        turtle = data.turtle
        shutil.rmtree(store.folder.resolve(), ignore_errors=True)
        store.folder.resolve().mkdir()
        os.sync()
        usage = store.load(turtle)
        mark.write_text(f"loaded in {usage.seconds:.2f} s, {store.disk_bytes()} bytes, {usage.heap_bytes} of heap\n")
    amounts = map(float, re.findall(r"[\d.]+", mark.read_text()))
    units = {LOAD_SECONDS: 1, DISK_SIZE: 1e6, LOAD_HEAP: 1e6}
    return {
        name: Figure(amount / units[name], is_earlier=is_earlier) for name, amount in zip(units, amounts, strict=False)
    }


def load(store: Store, data: Data, settings: Settings) -> Measures:
    return ensure_loaded(store, data, again=settings.reload or isinstance(store, Gptkb))


def check_look_up(store: Store, entity: str) -> None:
    query = look_up(entity)
    _, body = next(store.runs(query, 600))
    if not fingerprint(query, body)[0]:
        raise RuntimeError(f"{store.folder} has nothing on {entity}")


def opening(store: Store, data: Data, _: Settings) -> Measures:
    ensure_loaded(store, data)
    times = []
    for entity in data.entities[:3]:
        start = time.perf_counter()
        with store:
            check_look_up(store, entity)
            times.append(time.perf_counter() - start)
    return {OPEN_TIME: Figure(statistics.median(times) * 1000)}


def time_query(store: Store, query: str, settings: Settings) -> Figure:
    """The median after one run that is not counted. Slow queries get fewer runs."""
    times = []
    try:
        for seconds, body in store.runs(query, settings.limit):
            times.append(seconds)
            if len(times) > settings.runs or (len(times) > 1 and sum(times) > settings.limit / 4):
                return Figure(statistics.median(times[1:]) * 1000, *fingerprint(query, body))
    except TimeoutError:
        store.stop()  # or it would go on working during the next query
        store.start()
    except (Refused, ValueError, SyntaxError) as error:
        print(f"  {query.splitlines()[0]} {error}", file=sys.stderr)
        return Figure(failure="failed")
    return Figure(failure=f"over {settings.limit:g} s")


def time_queries(store: Store, queries: dict[str, str], settings: Settings) -> Measures:
    return {name: time_query(store, query, settings) for name, query in queries.items()}


def query_set(folder: str) -> Callable[[Store, Data, Settings], Measures]:
    def part(store: Store, data: Data, settings: Settings) -> Measures:
        ensure_loaded(store, data)
        queries = data.queries(folder, settings.match)
        with store:
            return time_queries(store, queries, settings)

    return part


def wrk_output(server: Server, paths: Path, seconds: int) -> str:
    command = ["wrk", "-t1", "-c32", f"-d{seconds}", "--latency", "--timeout", "60", "-s", str(HERE / "lookups.lua")]
    return subprocess.check_output([*command, f"http://127.0.0.1:{server.port}", "--", paths], text=True)


def run_wrk(server: Server, paths: Path, seconds: int) -> Figure:
    output = wrk_output(server, paths, seconds)
    rate = re.search(r"Requests/sec:\s*(\S+)", output)
    if not rate or "Non-2xx" in output or "Socket errors" in output:
        print(output, file=sys.stderr)
        return Figure(failure="failed")
    return Figure(float(rate[1]))


def lookups(store: Store, data: Data, settings: Settings) -> Measures:
    if not isinstance(store, Server):
        return {}
    ensure_loaded(store, data)
    paths = data.folder / "lookups.txt"
    paths.write_bytes(b"".join(b"/sparql?%s\n" % encode(query=look_up(entity)) for entity in data.entities))
    with store:
        check_look_up(store, data.entities[0])
        run_wrk(store, paths, settings.seconds)  # fills the store's buffers
        return {LOOKUP_RATE: run_wrk(store, paths, settings.seconds)}


def updates(store: Store, data: Data, settings: Settings) -> Measures:
    """One client sends a request when the last is done. Only the time that it waits is counted."""
    if not isinstance(store, Server):
        return {}
    ensure_loaded(store, data)
    batches = data.updates(min(MOST_TIMED_UPDATES, data.size // 2000))
    times: list[float] = []
    with store.copy() as copy, copy:
        copy.allow_updates()
        with Client(copy.port, 600) as client:
            for batch in batches:
                times.append(client.post(encode(update=copy.insert(batch)))[0])
                if sum(times[1:]) > settings.seconds:
                    break
        check_look_up(copy, batch.splitlines()[-1].split()[0].strip("<>"))
    return {UPDATE_RATE: Figure(1 / statistics.mean(times[1:]))}


def send_paced(server: Server, forms: list[bytes], pace: float) -> None:
    start = time.monotonic()
    with Client(server.port, 600) as client:
        for number, form in enumerate(forms):
            time.sleep(max(0, start + number / pace - time.monotonic()))
            client.post(form)


def time_while_sending(server: Server, batches: list[str], queries: dict[str, str], settings: Settings) -> Measures:
    """Goes round the queries until the last update is in. As elsewhere, each timed run follows one that is not."""
    forms = [encode(update=server.insert(batch)) for batch in batches]
    times = defaultdict(list)
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send_paced, server, forms, settings.pace)
        while not sending.done():
            for name, query in queries.items():
                runs = server.runs(query, settings.limit)
                seconds = [next(runs)[0] for _ in range(2)][-1]
                if sending.done():
                    break
                times[name].append(seconds)
        sending.result()
    return {name: Figure(statistics.median(seconds) * 1000) for name, seconds in times.items()}


def arriving(store: Store, data: Data, settings: Settings) -> Measures:
    """Both query sets during and after many updates, and on a store that loaded the same triples at once."""
    if not isinstance(store, Gptkb):
        return {}
    ensure_loaded(store, data)
    batches = data.updates(settings.arriving)
    queries = {name: text for folder in QUERY_SETS for name, text in data.queries(folder, settings.match).items()}
    stages = {}
    with store.copy() as copy, copy:
        stages[DURING] = time_while_sending(copy, batches, queries, settings)
        stages[AFTER] = time_queries(copy, queries, settings)
    with store.beside("fresh") as fresh:
        added = data.folder / "updates.nt"
        added.write_text("".join(batches))
        fresh.load(data.turtle, added)
        with fresh:
            stages[FRESH] = time_queries(fresh, queries, settings)
    return {f"{stage}/{name}": figure for stage, measures in stages.items() for name, figure in measures.items()}


def dump(store: Store, data: Data, _: Settings) -> Measures:
    if not isinstance(store, Gptkb):
        return {}
    ensure_loaded(store, data)
    ours = store.dump()
    serdi = run_measured(["serdi", "-b", "-i", "turtle", "-o", "turtle", data.turtle])
    return {
        DUMP_SECONDS: Figure(ours.seconds),
        DUMP_HEAP: Figure(ours.heap_bytes / 1e6),
        SERDI_SECONDS: Figure(serdi.seconds),
    }


PARTS: dict[str, Callable[[Store, Data, Settings], Measures]] = {
    "load": load,
    "open": opening,
    **{folder: query_set(folder) for folder in QUERY_SETS},
    "lookups": lookups,
    "updates": updates,
    "arriving": arriving,
    "dump": dump,
}
