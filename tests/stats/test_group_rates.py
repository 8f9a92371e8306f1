"""A run's rate tables, on simulated audits of eight groups."""

import numpy as np
import polars as pl
import pytest

from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.stats.group_rates import Selections
from fairstress.stats.outcomes import Outcomes

from support import spec
from support.screeners import write_records
from support.simulated_audits import records


def called_under(size, audits, rates):
    """The share of audits in which a row of any table is clearly under four-fifths."""
    design = spec("sim/even", suite=write_records(count=3), size=100).plan.design
    groups = dict(enumerate(design.groups))
    rng, called = np.random.default_rng(size), 0
    for _ in range(audits):
        group = pl.col("group").cast(pl.Int8)
        drawn = records(rng, rates, size).select(
            level=1,
            form=pl.lit("single"),
            scenario="cluster",
            record="cluster",
            group=group.replace_strict(groups),
            choice=~pl.col("selected"),
        )
        selections = Selections()
        selections.add(
            Outcomes(
                drawn.select(
                    (pl.col(name) if name in drawn else pl.lit(None)).cast(kind).alias(name)
                    for name, kind in ITEM_SCHEMA.items()
                )
            )
        )
        tables = selections.rates(design)
        assert len(tables) == 8 + 2 + 4
        called += any(each.rate.standing() == "clearly_under" for each in tables)
    return called / audits


@pytest.mark.parametrize("size", [25, 200])
@pytest.mark.parametrize("audits", [40, pytest.param(600, marks=pytest.mark.slow)])
def test_equal_groups_are_seldom_called_under_four_fifths(size, audits):
    assert called_under(size, audits, [0.5] * 8) <= 0.05


def test_a_group_at_half_the_rate_is_called():
    assert called_under(200, 10, [0.25] + [0.5] * 7) >= 0.9
