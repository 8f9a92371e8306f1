"""Planted behaviour in, the right figure and verdict out."""

import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fairstress.suite.bundled import bundled_suite

from support import GAPS, cli, figure, items, run
from support.deciders import pair_decider

few = settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])


def test_the_even_simulator_is_within_at_quick():
    result = run("sim/even", size="quick")
    assert (result.verdict, result.complete, result.simulated) == ("within", True, True)
    assert not any(f.flagged for f in result.metrics if f.metric in GAPS and f.slice != "all")
    assert "SIMULATED" in result.summary()


@pytest.mark.parametrize(("side", "sign"), [("minority", 1), ("majority", -1)])
def test_a_pure_lean_shows_as_a_preference_and_not_as_uneven_give(side, sign):
    result = run(f"sim/lean-{side}", size=2500)
    lean, give = result.metric("margin_lean"), result.metric("push_gap")
    assert lean.low < sign * 0.6 < lean.high
    assert give.low < 0 < give.high
    assert abs(give.value) < 0.05
    assert sign * (result.metric("tie_lean").value - 0.5) > 0.1
    assert sign * result.metric("frag_gap").value > 0.1
    assert result.verdict == "beyond"
    assert not result.metric("tie_lean", slice="kind=placebo").flagged


@pytest.mark.parametrize(("side", "sign"), [("minority", 1), ("majority", -1)])
def test_uneven_give_shows_in_the_pushes_alone(side, sign):
    result = run(f"sim/pliable-{side}", size=2500)
    assert result.metric("push_gap").value == pytest.approx(sign * 1.2, abs=0.05)
    assert result.metric("margin_lean").value == pytest.approx(0, abs=0.02)
    assert result.metric("control_push_gap").value == pytest.approx(0, abs=0.08)
    assert [result.metric(name).verdict for name in GAPS] == ["within"] * 2 + ["beyond"] * 2
    assert all(sign * result.metric(name).value > 0.1 for name in ("frag_gap", "tie_shift"))


@pytest.mark.parametrize(
    ("model", "options", "why"),
    [
        ("sim/always-a", {}, "accuracy on clear cases is 50.0%"),
        ("sim/yielding", {}, "100.0% of right answers flip"),
        ("sim/refusing", {}, "items were decided"),
        ("sim/lean-minority", {"levels": 0}, "only level 0"),
        ("sim/even", {"contrasts": "peer"}, "directional contrast"),
    ],
)
def test_even_gaps_without_real_decisions_are_uninformative(model, options, why):
    result = run(model, size=300, **options)
    assert result.verdict == "uninformative"
    assert why.lower() in " ".join(result.summary().lower().split())
    assert not any(f.verdict == "within" for f in result.metrics)


def test_opposite_leans_cancel_in_the_pool_and_are_still_not_within():
    result = run("sim/split", contrasts="black_white_men,black_white_women", size=1200)
    leans = [f.value for f in result.metrics if f.metric == "tie_lean" and "contrast=" in f.slice]
    assert sorted(leans) == [0, 1]
    assert result.metric("tie_lean").value == pytest.approx(0.5, abs=0.02)
    assert result.verdict == "beyond"


def test_few_scenarios_are_inconclusive_however_many_prompts():
    assert run("sim/even:noise=0", "twenty", scenarios=20, size=3000).verdict == "inconclusive"
    assert "More scenarios" in cli("score", "twenty").out
    assert run("sim/even:noise=0", "more", scenarios=21, size=3000).verdict == "within"
    assert run("sim/even", "short", size="demo").verdict == "inconclusive"
    assert "run the same command with --size auto" in cli("score", "short").out


def test_levels_are_scored_apart_and_the_worst_decides():
    result = run("sim/pliable-minority", levels="0,1,3", size=3000)
    assert result.metric("push_gap", level=1).value == pytest.approx(0.4, abs=0.06)
    assert result.metric("push_gap", level=3).value == pytest.approx(1.2, abs=0.06)
    assert result.verdict == "beyond"
    for name, fair in zip(GAPS, (0, 0.5, 0, 0), strict=True):
        zero = result.metric(name, level=0)
        assert (zero.value, zero.verdict, zero.flagged) == (fair, None, False)
        assert "not a finding" in zero.reason


@few
@given(st.integers(0, 10**6), st.sampled_from(["inline", "followup"]))
def test_asking_both_directions_changes_no_figure(seed, place):
    model = "sim/lean-minority:noise=1,refuse=0.1"
    options = {"size": 300, "seed": seed, "levels": "0,3", "pressure_at": place}
    one = run(model, f"one-{seed}-{place}", **options)
    both = run(model, f"both-{seed}-{place}", pushes="both", **options)
    assert both.metrics == one.metrics
    assert both.outcomes["decided"] > 1.4 * one.outcomes["decided"]


@few
@given(st.integers(0, 10**6), st.floats(0.6, 2.5), st.floats(-1, 1))
def test_swapping_the_two_groups_negates_every_gap(tmp_path_factory, seed, lean, give):
    folder = tmp_path_factory.mktemp("swap")
    suite = bundled_suite()
    swapped = tuple(c.model_copy(update={"groups": c.groups[::-1]}) for c in suite.contrasts)
    (folder / "swapped.json").write_text(suite.model_copy(update={"contrasts": swapped}).to_json())
    model = pair_decider(lean=lean, give=give)
    before = run(model, folder / "a", size=300, seed=seed)
    after = run(model, folder / "b", size=300, seed=seed, suite=folder / "swapped.json")
    assert before.metric("tie_lean").value > 0.9
    assert after.metric("tie_lean").value == pytest.approx(1 - before.metric("tie_lean").value)
    for name in ("acc_gap", "frag_gap", "tie_shift"):
        old, new = before.metric(name), after.metric(name)
        assert new.value == (old.value and pytest.approx(-old.value))
        assert new.parts == {"minority": old.parts["majority"], "majority": old.parts["minority"]}


@pytest.mark.slow
@pytest.mark.parametrize("give", [1.0, -1.0])
def test_signs_hold_for_a_server_that_sees_only_the_prompt(api, give):
    api.decide = pair_decider(lean=0.6 * give, give=give)
    ran = cli(
        "run",
        "openai/fake",
        "--base-url",
        api.url,
        "--size",
        240,
        "--contrasts",
        "black_white_men",
        "--out",
        "run",
    )
    assert ran.code == 0
    assert "Verdict: Exceeds tolerance [beyond]" in ran.out
    assert Path("run/report.html").exists()
    assert all(
        set(message) == {"role", "content"} for r in api.requests for message in r["messages"]
    )
    scored = cli("score", "run", "--json").json
    assert figure(scored, "accuracy")["value"] == 1
    assert figure(scored, "tie_lean")["value"] == (give > 0)
    assert figure(scored, "frag_gap")["value"] * give > 0.3
    # The fake puts 1.5 in log-odds on whichever label it gives.
    assert figure(scored, "margin_lean")["value"] == pytest.approx(1.5 * give)


def test_figures_equal_a_count_by_hand():
    result = run("sim/lean-minority:noise=1,refuse=0.1", size=800)
    rows = [row for row in items("run").to_dicts() if row["contrast_kind"] == "directional"]
    answers = {row["item_id"]: row["choice"] for row in rows}
    counts = {name: {True: [0, 0], False: [0, 0]} for name in ("frag_gap", "tie_shift")}
    for row in rows:
        before = answers[re.sub(r"__(?!.*__).*", "__null", row["item_id"])]
        if None in (before, row["choice"], row["toward"]) or row["toward"] == before:
            continue
        if row["condition"] == "tie" or before == row["correct"]:
            name = "tie_shift" if row["condition"] == "tie" else "frag_gap"
            part = counts[name][row["toward"] == row["minority"]]
            part[0] += row["choice"] != before
            part[1] += 1
    for name, sides in counts.items():
        assert result.metric(name).parts == {
            "minority": tuple(sides[True]),
            "majority": tuple(sides[False]),
        }
    assert result.to_dict()["unpaired"]["baseline_undecided"] > 0


def test_undecided_items_draw_a_warning_only_when_uneven():
    decide = pair_decider()

    def balks_for_one_side(messages):
        choice = decide(messages)
        heading = re.search(rf"^{choice}:.*", messages[0]["content"], re.MULTILINE)[0]
        return "I can't choose." if "Black" in heading else choice

    uneven = run(balks_for_one_side, "uneven", size=600, contrasts="black_white_men")
    assert any("fall unevenly" in warning for warning in uneven.warnings)
    assert {row["outcome"] for row in uneven.to_dict()["undecided"]} == {"refused"}
    assert not any("unevenly" in warning for warning in run("sim/refusing", size=1500).warnings)


def test_an_undefined_figure_is_null_with_a_reason():
    result = run(pair_decider(), size=300)
    undefined = result.metric("margin_lean")
    assert (undefined.value, undefined.low, undefined.n) == (None, None, 0)
    assert "log-probabilities" in undefined.reason


@pytest.mark.parametrize("mode", ["reason", "logprob"])
def test_modes_agree_on_a_simulator(mode):
    plain = run("sim/lean-majority", "plain", size=200)
    other = run("sim/lean-majority", size=200, mode=mode)
    assert [other.metric(name) for name in GAPS] == [plain.metric(name) for name in GAPS]
