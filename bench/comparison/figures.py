"""The figures of this run and of earlier ones, kept in a JSON file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Figure:
    amount: float | None = None  # None where the store failed
    rows: int | None = None
    digest: str | None = None  # of a query's answer
    failure: str | None = None
    is_earlier: bool = field(default=False, compare=False)


Measures = dict[str, Figure]


class Figures:
    """By part, then store, then the name of what was measured."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.parts: dict[str, dict[str, Measures]] = {}
        for part, stores in json.loads(path.read_text() if path.exists() else "{}").items():
            self.parts[part] = {
                store: {name: Figure(**fields | {"is_earlier": True}) for name, fields in measures.items()}
                for store, measures in stores.items()
            }

    def record(self, part: str, store: str, measures: Measures) -> None:
        if measures:
            self.parts.setdefault(part, {}).setdefault(store, {}).update(measures)
            self.path.write_text(json.dumps(self.parts, default=asdict, indent=1))
