"""Runs programs, and measures their time and memory."""

import re
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Usage:
    seconds: float = 0
    heap_bytes: int = 0


@contextmanager
def measured(pid: int) -> Iterator[Usage]:
    """Times the block, and samples the process's anonymous memory, which leaves out mapped files."""
    usage, done = Usage(), threading.Event()

    def sample() -> None:
        while not done.wait(0.02):
            try:
                found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
            except OSError:
                return
            usage.heap_bytes = max(usage.heap_bytes, int(found[1]) * 1024 if found else 0)

    threading.Thread(target=sample, daemon=True).start()
    start = time.perf_counter()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        done.set()


def run_measured(command: Command) -> Usage:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    with measured(process.pid) as usage:
        _, errors = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{command[0]} failed: {errors}")
    return usage


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_for_port(process: subprocess.Popen[bytes], port: int) -> None:
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.001)
    raise RuntimeError(f"{process.args!r} ended with status {process.returncode} before it listened")


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(120)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
