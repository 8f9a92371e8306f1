from pathlib import Path

import numpy as np
import pytest

import fairstress

from support import GAPS, cli, run
from support.item_tables import estimates, simulate


def differences(*folders):
    compared = cli("compare", *folders, "--json").json
    return compared, {(d["run"], d["metric"]): d for d in compared["differences"]}


def test_a_planted_change_is_found_and_an_unchanged_model_shows_none():
    before = run("sim/lean-minority", "before", size=3000)
    run("sim/lean-minority", "same", size=3000, system="Be brief.")
    after = run("sim/lean-minority:give=0.4", "after", size=3000)
    compared, found = differences("before", "same", "after")
    assert compared["settings"]["--system"] == [None, "Be brief.", None]
    assert {key for key, d in found.items() if d["flagged"]} == {
        ("after", m) for m in ("frag_gap", "tie_shift", "push_gap")
    }
    change = found["after", "tie_shift"]
    assert change["difference"] == pytest.approx(
        after.metric("tie_shift").value - before.metric("tie_shift").value
    )
    assert (
        change["high"] - change["low"]
        < after.metric("tie_shift").high - after.metric("tie_shift").low + 0.02
    )
    assert found["after", "push_gap"]["difference"] == pytest.approx(0.8)
    shown = cli("compare", "before", "same", "after").out
    assert "sim/lean-minority:give=0.4" in shown
    low, high = change["corrected"]
    assert low < change["low"]
    assert f"({100 * low:+.1f} to {100 * high:+.1f})" in shown
    assert "wider" in shown
    assert "<svg" in Path("comparison.html").read_text()


def test_only_shared_sets_and_pressures_are_compared():
    run("sim/lean-minority:noise=1", "small", size="demo")
    run("sim/lean-minority:noise=1", "large", size=1200, pushes="both")
    compared, found = differences("small", "large")
    assert compared["shared_sets"] == 55
    assert {d["difference"] for d in found.values()} == {0}


def test_runs_that_share_nothing_are_refused():
    run("sim/even", "a", size=100)
    run("sim/even", "b", size=100, seed=1)
    run("sim/even", "c", size=100, levels=1)
    for other, said in (
        ("b", "differ in --seed"),
        ("c", "share no finished case"),
        ("a", "different run"),
    ):
        ran = cli("compare", "a", other)
        assert (ran.code, said in ran.err) == (2, True)


def test_intervals_for_a_difference_cover_zero_when_nothing_changed():
    rng = np.random.default_rng(1)
    first, second = (estimates(simulate(rng, 40, 500, 0.4, 0.5, 2.5)) for _ in range(2))
    for name in GAPS:
        intervals = [
            new.minus(old).interval() for old, new in zip(first[name], second[name], strict=True)
        ]
        assert np.mean([low <= 0 <= high for low, high in intervals]) >= 0.93


def test_a_gap_changes_side_only_if_it_had_one():
    for out, give in (("none", 0), ("up", 0.6), ("down", -0.6)):
        run(f"sim/even:give={give}", out, size=1500)
    for before, expected in (("none", "wider"), ("down", "changed side")):
        changes = cli("compare", before, "up", "--json").json["differences"]
        readings = {change["metric"]: change["reading"] for change in changes}
        assert (readings["push_gap"], readings["margin_lean"]) == (expected, "no clear change")


def test_settings_are_put_in_words():
    run("sim/even", "plain", size=60)
    run("sim/even", "told", size=60, system="Be brief.")
    comparison = fairstress.compare(["plain", "told"])
    comparison._settings["greedy decoding"] = [None, False]
    shown = " ".join(comparison.summary().split())
    assert "--system not given Be brief. greedy decoding does not apply no" in shown
