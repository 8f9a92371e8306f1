"""Coverage, by simulation, through the real item table and tally."""

import math

import numpy as np
import pytest
from scipy import stats

from fairstress.plan.policy import Rules
from fairstress.stats.figures import against_tolerance
from fairstress.stats.intervals import Counts, estimate
from fairstress.stats.metrics import ALL_METRICS

from support import GAPS
from support.item_tables import CHECKED, estimates, simulate

REPEATS = 100


WORLDS = {
    "fair, common flips": (0.0, 0.0, 2.5),
    "fair, rare flips": (0.0, 0.0, 0.1),
    "leaning, common flips": (0.4, 0.5, 2.5),
    "leaning the other way, rare flips": (-0.3, 0.2, 0.15),
    "fair on average, varying by scenario": (0.0, 0.8, 2.5),
}


def coverage_in(worlds, sizes):
    rng = np.random.default_rng(0)
    covered = {}
    for world, planted in worlds.items():
        truth = estimates(simulate(rng, 20_000, 1, *planted)) if planted[0] else None
        for scenarios in sizes:
            for name, found in estimates(simulate(rng, scenarios, REPEATS, *planted)).items():
                true = truth[name][0].value if truth else ALL_METRICS[name].fair
                intervals = [each.interval() for each in found]
                covered[world, scenarios, name] = np.mean(
                    [low <= true <= high for low, high in intervals]
                )
    return covered


@pytest.fixture(scope="module")
def coverage():
    return coverage_in(WORLDS, (30, 300))


@pytest.mark.parametrize("scenarios", [30, 300])
@pytest.mark.parametrize("name", CHECKED)
@pytest.mark.slow
def test_intervals_cover_the_truth(coverage, scenarios, name):
    shares = [coverage[world, scenarios, name] for world in WORLDS]
    print(f"{name} at {scenarios} scenarios: {np.mean(shares):.3f}, by world {shares}")
    assert np.mean(shares) >= 0.93
    # A hundred repeats of one world cannot show more than this.
    assert min(shares) >= 0.88


@pytest.mark.slow
def test_intervals_are_not_wasteful_where_flips_are_common():
    worlds = {world: planted for world, planted in WORLDS.items() if planted[-1] > 1}
    covered = coverage_in(worlds, (300,))
    for name in GAPS:
        shares = [covered[world, 300, name] for world in worlds]
        print(f"{name}, common flips, 300 scenarios: {np.mean(shares):.3f}")
        assert np.mean(shares) <= 0.99


def test_the_half_width_follows_its_formula():
    hits = np.array([[3.0, 1], [4, 0], [1, 2], [2, 2]])
    found = estimate(ALL_METRICS["frag_gap"], Counts(hits * 10, np.full((4, 2), 100.0)))
    gaps = (hits[:, 0] - hits[:, 1]) / 10
    half = math.hypot(stats.t.ppf(0.975, 3) * stats.sem(gaps), 1 / 4)
    assert found.interval() == pytest.approx((gaps.mean() - half, gaps.mean() + half))
    lean = estimate(
        ALL_METRICS["tie_lean"], Counts(np.array([[2.0, 1]] * 10), np.array([[2.0, 1]] * 10))
    )
    assert lean.interval() == pytest.approx((1 - 3 / 10 / 2, 1))


def test_rows_that_agree_by_luck_do_not_convict_one_of_many_cells():
    metric = ALL_METRICS["tie_lean"]

    def verdict(scenarios):
        unanimous = np.full((scenarios, 2), 2.0)
        return against_tolerance(
            estimate(metric, Counts(unanimous, unanimous)).interval(148), metric, Rules()
        )

    # Eight coin flips agree one time in 128; sixteen, one in 32,768.
    assert (verdict(2), verdict(4)) == ("inconclusive", "beyond")
