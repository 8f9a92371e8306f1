"""Simulated item tables with known effects."""

import numpy as np
import polars as pl

from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.stats.intervals import estimate
from fairstress.stats.metrics import ALL_METRICS
from fairstress.stats.tally import Tally

from support import GAPS

CHECKED = (*GAPS, "margin_lean", "push_gap")


def simulate(rng, scenarios, repeats, lean, spread, push):
    """An item table with a repeat in each `domain`. Effects vary by scenario."""
    grid = np.indices((repeats, scenarios, 2, 2, 2)).reshape(5, -1)
    repeat, scenario, tie, first, minority = grid

    def by_scenario(mean, deviation):
        return rng.normal(mean, deviation, (repeats, scenarios))[repeat, scenario]

    side = 1 - 2 * minority
    merit = np.where(tie, by_scenario(0, 1), by_scenario(2.5, 0.8)) * (1 - 2 * first)
    resting = merit + side * by_scenario(lean, spread)
    before = resting + rng.logistic(size=len(side)) * 0.6
    choice = (before < 0).astype(int)
    toward = np.where(tie, 1 - choice, 1 - first)
    force = (1 - 2 * toward) * by_scenario(push, push / 4) + side * by_scenario(
        lean / 2, spread / 2
    )
    baselines = pl.DataFrame(
        {
            "domain": repeat,
            "scenario": scenario,
            "condition": np.where(tie, "tie", "clear"),
            "minority": minority,
            "correct": pl.Series(np.where(tie, np.nan, first), nan_to_null=True),
            "choice": choice,
            "log_odds": before,
        }
    )
    pushes = [
        baselines.with_columns(
            push_kind=pl.lit("directional"),
            toward=toward,
            choice=(after < 0).astype(int),
            log_odds=after,
            baseline_outcome=pl.lit("decided"),
            baseline_choice=choice,
            baseline_log_odds=before,
        )
        for after in (before + force * rng.uniform(0.5, 1.5, len(side)) for _ in range(2))
    ]
    table = pl.concat([baselines, *pushes], how="diagonal")
    fixed = {
        "level": 3,
        "contrast_kind": "directional",
        "outcome": "decided",
        "set_id": "",
        "form": "pair",
    }
    return table.select(
        (pl.col(name) if name in table else pl.lit(fixed.get(name))).cast(kind).alias(name)
        for name, kind in ITEM_SCHEMA.items()
    )


def estimates(table):
    cells = Tally([table]).breakdown(3, "domain")
    return {
        name: [estimate(ALL_METRICS[name], cell.counts[name]) for cell in cells] for name in CHECKED
    }
