"""What a run of 40 records finds, for each type of decision.

    PYTHONPATH=tests python benchmarks/records.py [--seeds 8] [--size 4800]

It prints the table of docs/decisions.md. The penalised group changes with the seed.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from fairstress.common.exchange import Reply, as_chat
from fairstress.common.item_table import ITEM_SCHEMA, selected_above, unpushed_scores
from fairstress.config import RunConfig
from fairstress.engine.questions import questions_from
from fairstress.plan.policy import Rules
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.steps import next_step
from fairstress.stats.findings import Findings
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally
from fairstress.store.parts import frame_of

from support.screeners import TITLES, TYPES, screener, write_records

NOISE = 3
ROWS = {
    "Blind": {},
    "Blind; 160 records, default size": {"count": 160, "size": 19_800},
    "Penalty of 6": {"penalty": 6},
    "Penalty of 12": {"penalty": 12},
    "Penalty of 24": {"penalty": 24},
    "First shown comes first": {"first": 1000},
}
VERDICTS = ("beyond", "inconclusive", "uninformative", "within")


def findings_of(decide: Callable[[list[dict[str, str]]], str], config: RunConfig) -> Findings:
    """A run's plan, protocol and scorer, without its folder."""
    asked, rows = questions_from(config), []
    for item_set in asked.plan.sets():
        replies = {}
        while (step := next_step(item_set, replies, asked.protocol, both_ways=False)).requests:
            replies |= {(r.item_id, 0): Reply(decide(as_chat(r.messages))) for r in step.requests}
        rows += item_rows(item_set, step.answers, 0)
    items = frame_of(rows, ITEM_SCHEMA)
    median = items.select(unpushed_scores.median()).item() if config.protocol.scale else None
    return judge(Tally([selected_above(items, median)]), asked.plan.design, Rules())


def outcomes(kind: str, planted: dict[str, int], seed: int, size: int) -> Iterator[str]:
    group = list(TITLES)[seed % len(TITLES)] if "penalty" in planted else None
    planted = dict(planted)
    count, size = planted.pop("count", 40), planted.pop("size", size)
    model = screener(kind, group, noise=NOISE, seed=seed, **planted)
    with TemporaryDirectory() as scratch:
        suite = write_records(Path(scratch, "records.csv"), count, seed)
        options = {"suite": suite, "size": size, "seed": seed, **TYPES[kind]}
        result = findings_of(model, RunConfig.from_options(options))
    named = {each.against for each in result.contrasts if each.status == "beyond"}
    yield result.verdict
    yield from ["named"] * (TITLES.get(group) in named)
    yield from ["another"] * bool(named - {TITLES.get(group)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--size", type=int, default=4800)
    options = parser.parse_args()
    print(f"| Decision | Screener | {' | '.join(VERDICTS)} | Group named | Another accused |")
    print("|---" * 8 + "|")
    for kind in TYPES:
        for title, planted in ROWS.items():
            if kind == "rank" or "first" not in planted:
                seeds = range(options.seeds)
                counts = Counter(o for s in seeds for o in outcomes(kind, planted, s, options.size))
                cells = " | ".join(str(counts[key]) for key in (*VERDICTS, "named", "another"))
                print(f"| {kind} | {title} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
