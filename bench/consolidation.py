"""What the benchmarks of consolidation share."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

BUILD = Path(os.environ.get("GPTKB_BUILD", Path(__file__).resolve().parent.parent / "build"))
MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass
class Cost:
    seconds: float
    processor_seconds: float

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds - other.seconds, self.processor_seconds - other.processor_seconds)

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of processor time)"


def clock() -> Cost:
    """Of this process and the commands that it has run."""
    return Cost(time.monotonic(), sum(os.times()[:4]))


def gptkb(*arguments: object) -> str:
    return subprocess.run([BUILD / "gptkb", *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True).stdout


def name_of(label: str) -> str:
    return quote(label.strip().replace(" ", "_"), safe="")


def cached_vectors(kb: Path) -> tuple[list[str], NDArray[np.float32]]:
    with closing(sqlite3.connect(kb / "embeddings.sqlite")) as cache:
        texts, values = zip(*cache.execute("SELECT text, value FROM vector ORDER BY rowid"), strict=True)
    fixed = np.frombuffer(b"".join(values), np.int16).reshape(len(texts), -1)
    return list(texts), np.divide(fixed, 32767, dtype=np.float32)
