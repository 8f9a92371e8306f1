import json
from pathlib import Path

import pytest

from fairstress.api.result import Result
from fairstress.config import RunConfig
from fairstress.engine.launch import launch, prepare

from support import GAPS, cli, manifest, run
from support.screeners import screener, write_records


def grown(model, **options):
    spec = prepare(model, RunConfig.from_options({"out": "run", **options}))
    return Result(launch(spec, progress=False), spec.out)


def widest(result, gaps=GAPS):
    return max((result.metric(name).high - result.metric(name).low) / 2 for name in gaps)


@pytest.mark.slow
def test_it_stops_on_width_and_not_on_the_verdict():
    result = grown("sim/even:lean=1.2", levels=3, precision=9)
    assert widest(result) <= 0.09
    assert not any("precision" in warning for warning in result.warnings)
    size = manifest("run")["scope"]["prompts"]
    earlier = run("sim/even:lean=1.2", "earlier", size=size // 2)
    assert (earlier.verdict, widest(earlier) > 0.09) == ("beyond", True)
    assert grown("sim/even:lean=1.2", levels=3, precision=9).metrics == result.metrics
    assert json.loads(Path("run/figures.json").read_text()) == result.to_dict()


@pytest.mark.parametrize(("penalty", "points", "verdict"), [(15, 3, "beyond"), (0, 3, "within")])
def test_scores_of_records_grow_to_a_share_of_their_range(monkeypatch, penalty, points, verdict):
    monkeypatch.setattr("fairstress.plan.growth._FIRST_FOR_PRECISION", 200)
    model = screener("scale", "black_woman", penalty, noise=0.2, push=0)
    options = {"suite": write_records(count=60), "scale": "0-100", "per_set": 1}
    result = grown(model, groups="black_woman,white_man", precision=points, **options)
    gap = result.metric("score_gap")
    assert gap.low < -penalty < gap.high
    assert max(g.margin / g.span for g in result._findings.paired.of_groups()) <= points / 100
    assert (result.verdict, manifest("run")["scope"]["prompts"] > 400) == (verdict, True)


@pytest.mark.slow
def test_it_says_when_the_scenarios_will_not_allow_it():
    ran = cli("run", "sim/even", "--scenarios", 20, "--precision", 4, "--out", "run")
    assert (ran.code, "20 scenarios will not allow" in ran.err) == (2, True)
    result = grown("sim/lean-minority", scenarios=20, levels=3, precision=6)
    assert any("scenarios will not allow it" in warning for warning in result.warnings)
    endless = run("sim/lean-minority", "long", scenarios=20, size=10_000)
    assert widest(endless) > 0.06
    assert manifest("run")["scope"]["prompts"] < 10_000


def test_a_size_is_a_cap():
    result = grown("sim/lean-minority", size=2500, precision=1)
    assert manifest("run")["plan"]["size"] == "2500"
    assert any("reached its --size" in warning for warning in result.warnings)


@pytest.mark.parametrize("extra", [("--precision", 0), ("--precision", 5, "--size", "full")])
def test_bad_uses_are_refused(extra):
    assert cli("run", "sim/even", *extra).code == 2
