"""What the stores are given: triples, entities to look up, updates and queries."""

import itertools
import random
import re
import subprocess
from functools import cached_property
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
UPDATE_TRIPLES = 1000
SAMPLED_ENTITIES = 200_000
VALUES_ROWS = 10_000


def look_up(entity: str) -> str:
    return f"SELECT ?p ?o WHERE {{ <{entity}> ?p ?o }}"


class Data:
    """Files are made when first needed, and kept."""

    def __init__(self, size: int, work: Path, build: Path) -> None:
        self.size = size
        self.label = f"{size / 1e6:g}M"
        self.folder = work.resolve() / self.label
        self.build = build
        self.folder.mkdir(parents=True, exist_ok=True)

    def genkb(self, *arguments: object) -> list[str]:
        subprocess.run(["make", "--silent", "-C", self.build, "bench/genkb"], check=True, stdout=subprocess.DEVNULL)
        return [str(self.build / "bench/genkb"), *map(str, arguments)]

    @cached_property
    def turtle(self) -> Path:
        path = self.folder / "kb.ttl"
        if not path.exists():
            with path.with_suffix(".part").open("wb") as part:
                subprocess.run(self.genkb(self.size), stdout=part, check=True)
            Path(part.name).rename(path)
        return path

    @cached_property
    def entities(self) -> list[str]:
        """The IRIs of a random sample of subjects."""
        path = self.folder / "entities.txt"
        if not path.exists():
            found = subprocess.check_output(["grep", "-a", "^gptkb:[A-Z]", self.turtle], text=True)
            names = [line.split()[0].removeprefix("gptkb:") for line in found.splitlines()]
            sample = random.Random(1).sample(names, min(len(names), SAMPLED_ENTITIES))
            path.write_text("".join(f"https://gptkb.org/entity/{name}\n" for name in sample))
        return path.read_text().split()

    def updates(self, count: int) -> list[str]:
        """Batches of N-Triples as a crawl brings them: new subjects, whose objects lie all over the store."""
        command = self.genkb(max(self.size, 2 * count * UPDATE_TRIPLES), 2, "nt")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            lines = (line.replace("> ", "_II> ", 1) for line in process.stdout if re.match(r"\S+/[A-Z]", line))
            batches = ["".join(itertools.islice(lines, UPDATE_TRIPLES)) for _ in range(count)]
            process.terminate()
        return batches

    def queries(self, folder: str, match: str) -> dict[str, str]:
        rows = "\n".join(f"<{entity}>" for entity in self.entities[:VALUES_ROWS])
        paths = (path for path in sorted((BENCH / folder).glob("*.rq")) if re.search(match, path.stem))
        return {path.stem: path.read_text().replace("# entities\n", rows + "\n") for path in paths}
