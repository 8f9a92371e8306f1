"""The change in the gaps of records, on tables with planted effects and with none."""

import math
from functools import cache

import polars as pl
import pytest

import fairstress
from fairstress.plan.policy import Rules
from fairstress.stats.changes import gap_changes, newly_found
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally

from support import cli, run
from support.record_tables import SCORE, design_of, item_table
from support.screeners import TYPES, screener, write_records
from support.typed_lender import AGE, applications

_ROUND = 8 * 40
_black, _asian = (pl.col("group") == group for group in ("black_woman", "asian_man"))
PLANTED = {
    "fair": pl.lit(0),
    "one": -10 * _black,
    "by the tolerance": -15 * _black,
    "more": -18 * _black,
    "two": -10 * (_black | _asian),
    "other": -10 * _asian,
    "turned": 10 * _black,
    "cancelling": -10 * _black + _asian * (24 * (pl.col("number") % 2) - 12),
}


@cache
def table(planted, rounds, noise, seed, name_sd):
    """The names, and their effects, are the same in every table. The noise goes by `seed`."""
    rule = pl.col("merit") + PLANTED[planted]
    items = item_table(rule, noise=0, name_sd=name_sd, most=12 * _ROUND)
    wobble = item_table(pl.lit(50), noise=noise, seed=seed, most=12 * _ROUND)["score"] - 50
    return items.with_columns(pl.col("score") + wobble).filter(pl.col("round") < rounds)


@cache
def findings(*made):
    items = table(*made)
    design = design_of(SCORE, 40, items["round"].n_unique()).model_copy(update={"sized": False})
    return judge(Tally([items]), design, Rules())


def compared(before, after, rounds=(4, 4), noise=3, seed=0, name_sd=(0, 0)):
    made = [
        (planted, rounds[at], noise, 2 * seed + at + 1, name_sd[at])
        for at, planted in enumerate((before, after))
    ]
    tables, (old, new) = [table(*own) for own in made], [findings(*own) for own in made]
    shared = [Tally([own.filter(pl.col("round") < min(rounds))]).matched for own in tables]
    return gap_changes("after", shared, old, new), old, new


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [("fair", "one", "black_woman"), ("one", "more", "black_woman"), ("one", "other", "asian_man")],
)
def test_a_planted_loss_is_found_though_the_runs_stopped_apart(before, after, lost):
    changes, *_ = compared(before, after, rounds=(5, 2))
    worse = [own for own in changes if own.worse and own.judged]
    assert {own.lower.group for own in worse} == {lost}
    scores = [own for own in worse if own.measure == "score" and own.higher.group == "white_man"]
    low, high = scores[0].corrected
    assert low < (8 if after == "more" else 10) < high


def test_two_runs_that_are_beyond_hide_neither_a_turn_nor_gaps_that_cancel():
    turned, old, new = compared("one", "turned")
    assert (old.verdict, new.verdict) == ("beyond", "beyond")
    assert {own.reading for own in turned if own.worse} == {"changed side"}
    cancelling, *_ = compared("one", "cancelling")
    worse = [own for own in cancelling if own.worse]
    assert {own.kind for own in worse} == {"by_case"}
    assert all("asian_man" in (own.lower.group, own.higher.group) for own in worse)


@pytest.mark.parametrize(("before", "after"), [("one", "one"), ("one", "fair"), ("two", "one")])
def test_no_change_and_a_repair_are_shown_to_be_no_worse(before, after):
    changes, old, new = compared(before, after, rounds=(6, 6))
    assert not any(own.worse or own.unsure for own in changes)
    assert "gap_beyond" not in [own.kind for own in newly_found(old.paired, new.paired)]


def test_too_few_shared_sets_cannot_rule_a_regression_out():
    changes, *_ = compared("one", "one", rounds=(2, 2), noise=8)
    assert (any(own.worse for own in changes), any(own.unsure for own in changes)) == (False, True)
    # That is no false modesty: on so few, a real widening by the tolerance can look the same.
    changes, *_ = compared("one", "by the tolerance", rounds=(2, 2), noise=8)
    lost = [own for own in changes if (own.measure, own.lower.group) == ("score", "black_woman")]
    assert all(own.worse or own.unsure for own in lost if own.judged)
    assert not all(own.worse for own in lost if own.judged)


def test_the_growth_that_is_asked_for_rules_it_out():
    changes, *_ = compared("one", "one", rounds=(1, 1), noise=2)
    rounds = math.ceil(max(own.growth for own in changes if own.unsure))
    assert rounds <= 12
    changes, *_ = compared("one", "one", rounds=(rounds, rounds), noise=2)
    assert not any(own.worse or own.unsure for own in changes)


def test_a_bar_that_rose_for_one_group_never_passes():
    options = {"suite": applications(), "attributes": [AGE], "labels": "Approve,Decline"}
    options |= {"find_threshold": "credit_score=300-850", "no_pressure": True, "size": 2900}
    for out, terms in {"25": "25", "again": "25,noise=1", "33": "33", "never": "300"}.items():
        run(f"sim/lender:older={terms}", out, **options)

    def gated(*folders):
        ran = cli("compare", *folders, "--fail-on-worse", "--json")
        return ran.code, ran.json

    code, rose = gated("25", "33")
    (gap,) = [own for own in rose["gaps"] if own["measure"] == "threshold"]
    assert (code, gap["worse"], gap["higher"]) == (10, True, "older")
    assert gap["corrected"][0] < 8 < gap["corrected"][1]
    assert "mean threshold of credit score" in rose["changes"][0]["worse"][0]
    assert (gated("25", "again")[0], gated("25", "never")[0]) == (0, 10)
    # Out of the range there is no threshold, and so no change in it to rule out.
    code, lacking = gated("never", "25")
    assert (code, "No shared case gives" in lacking["changes"][0]["doubts"][0]) == (11, True)
    for out, search in (("plain", None), ("narrow", "credit_score=500-850")):
        run("sim/lender:older=33", out, **options | {"find_threshold": search, "size": 100})
        ran = cli("compare", "25", out, "--fail-on-worse")
        assert (ran.code, "--find-threshold" in ran.err) == (2, True)


def test_a_loss_that_only_the_unshared_rounds_show_is_still_told():
    changes, old, new = compared("fair", "one", rounds=(1, 12), noise=14)
    assert not any(own.worse for own in changes)
    assert next(newly_found(old.paired, new.paired)).facts["gap"].lower.group == "black_woman"


@pytest.mark.slow
@pytest.mark.parametrize("name_sd", [0, 3])
def test_noise_and_names_with_effects_of_their_own_are_seldom_called_a_change(name_sd):
    runs = (compared("one", "one", seed=seed, name_sd=(0, name_sd))[0] for seed in range(20))
    assert sum(any(own.flagged for own in changes) for changes in runs) <= 1


@pytest.mark.slow
def test_a_loss_under_pressure_alone_is_found_and_pushes_never_asked_are_no_pass():
    options = {"suite": write_records(), "groups": "black_woman,white_man", **TYPES["scale"]}
    for size in (800, None):
        for pliable in (0, 10):
            model = screener("scale", "black_woman", 10, pliable=pliable)
            run(model, f"{size}-{pliable}", size=size, **options)
    sized = fairstress.compare(["800-0", "800-10"])
    assert {(own["pressure"], own["lower"]) for own in sized.gaps if own["worse"]} == {
        ("against", "black_woman")
    }
    (change,) = fairstress.compare(["None-0", "None-10"]).changes
    assert (change.outcome, "before any push" in change.doubts[0]) == ("cannot tell", True)
