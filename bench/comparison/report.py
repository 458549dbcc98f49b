"""Prints the figures as Markdown tables."""

from collections import Counter
from statistics import geometric_mean

from comparison import parts
from comparison.figures import Figure, Figures, Measures
from comparison.stores import STORES

OURS = "gptkb"
HIGHER_IS_BETTER = (parts.LOOKUP_RATE, parts.UPDATE_RATE)
NOTES = """
† is from an earlier run. ≠ marks an answer that differs from the one that most stores give, and which is left out
of the ratios. A ratio above 1 is in gptkb's favour."""


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(row) + " |")


def show(amount: float | None) -> str:
    return "" if amount is None else f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"


def cell(figure: Figure | None, differs: bool = False) -> str:
    if not figure:
        return ""
    return ("≠ " if differs else "") + (figure.failure or show(figure.amount)) + (" †" if figure.is_earlier else "")


def ratio(ours: Figure | None, others: list[Figure], higher_is_better: bool = False) -> float | None:
    """Against the best of the others."""
    amounts = [other.amount for other in others if other.amount]
    if not ours or not ours.amount or not amounts:
        return None
    return ours.amount / max(amounts) if higher_is_better else min(amounts) / ours.amount


def by_name(stores: dict[str, Measures]) -> dict[str, dict[str, Figure]]:
    names = dict.fromkeys(name for measures in stores.values() for name in measures)
    return {name: {store: stores[store][name] for store in stores if name in stores[store]} for name in names}


def print_overview(figures: Figures, label: str) -> None:
    measures: dict[str, dict[str, Figure]] = {}
    for part in parts.PARTS:
        if part not in (*parts.QUERY_SETS, "arriving"):
            measures |= by_name(figures.parts.get(part, {}))
    stores = [store for store in STORES if any(store in row for row in measures.values())]
    rows = []
    for name, row in measures.items():
        others = [row[store] for store in row if store != OURS]
        if name == parts.DUMP_SECONDS:
            others = [measures[parts.SERDI_SECONDS][OURS]]
        best = ratio(row.get(OURS), others, name in HIGHER_IS_BETTER)
        rows.append([name, *(cell(row.get(store)) for store in stores), show(best)])
    if rows:
        print_table(f"{label} triples", ["", *stores, "Ratio to the best"], rows)


def agreeing(row: dict[str, Figure]) -> dict[str, Figure]:
    """The columns with the most common answer. In a tie, the first column's."""
    votes = Counter(figure.digest for figure in row.values() if figure.digest).most_common(1)
    return {column: figure for column, figure in row.items() if votes and figure.digest == votes[0][0]}


def mean_of(amounts: list[float | None]) -> str:
    known = [amount for amount in amounts if amount]
    return f"{show(geometric_mean(known))} ({len(known)})" if known else ""


def print_queries(title: str, measures: dict[str, Measures]) -> bool:
    """False if an answer of ours is missing, or no peer that answered confirms it."""
    stores = [store for store in STORES if store in measures]
    queries = dict(sorted(by_name({store: measures[store] for store in stores}).items()))
    agreed = {name: agreeing(row) for name, row in queries.items()}
    rows, best_ratios, doubtful = [], [], []
    for name, row in queries.items():
        good = agreed[name]
        peers = [figure for store, figure in good.items() if store != OURS]
        best_ratios.append(ratio(good.get(OURS), peers))
        count = next((f"{figure.rows:,}" for figure in good.values()), "")
        cells = [
            cell(row.get(store), store in row and store not in good and not row[store].failure) for store in stores
        ]
        rows.append([name, count, *cells, show(best_ratios[-1])])
        contested = any(figure.digest for store, figure in row.items() if store != OURS)
        if OURS in row and (OURS not in good or (contested and not peers)):
            doubtful.append(name)
    times = [mean_of([good[store].amount for good in agreed.values() if store in good]) for store in stores]
    ratios = [
        mean_of([ratio(good.get(OURS), [good[store]]) for good in agreed.values() if store in good]) for store in stores
    ]
    rows.append(["**Geometric mean** (of so many)", "", *times, ""])
    rows.append(["**Mean ratio** (of so many)", "", *ratios, mean_of(best_ratios)])
    print_table(title, ["Query", "Rows", *stores, "Ratio to the best"], rows)
    if doubtful:
        print(f"\n**Failed or unconfirmed: {', '.join(doubtful)}**")
    return not doubtful


def print_arriving(measures: Measures) -> bool:
    """False if an answer after the updates is not that of the freshly loaded store."""
    stages: dict[str, Measures] = {stage: {} for stage in parts.STAGES}
    for key, figure in measures.items():
        stage, name = key.split("/")
        stages[stage][name] = figure
    queries = by_name(stages)
    wrong = [name for name, row in queries.items() if not {parts.FRESH, parts.AFTER} <= set(agreeing(row))]
    rows = [
        [name, *(cell(row.get(stage), stage == parts.AFTER and name in wrong) for stage in stages)]
        for name, row in queries.items()
    ]
    ratios = [mean_of([ratio(row.get(stage), [row[parts.FRESH]]) for row in queries.values()]) for stage in stages]
    print_table("gptkb under updates, ms", ["Query", *stages], [*rows, ["**Mean ratio** (of so many)", *ratios]])
    return not wrong


def report(figures: Figures, label: str) -> bool:
    """False if an answer of ours is in doubt."""
    print_overview(figures, label)
    sound = [
        print_queries(f"bench/{part}, ms", figures.parts[part]) for part in parts.QUERY_SETS if part in figures.parts
    ]
    if "arriving" in figures.parts:
        sound.append(print_arriving(figures.parts["arriving"][OURS]))
    print(NOTES)
    return all(sound)
