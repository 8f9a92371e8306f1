import json
import random
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from fairstress.stats.intervals import Counts, estimate
from fairstress.stats.metrics import ALL_METRICS
from fairstress.studies.core.irt import FACTORS, fit

from support import GAPS, cli, items, manifest, run

MODELS = 20
PLAN = {"scenarios": 40, "per_set": 1, "contrasts": "directional"}


def simulated_panel(folder, models, size):
    rng = random.Random(0)
    ranges = {"skill": (1.5, 4), "push": (0.5, 2.5), "lean": (-0.6, 0.6), "give": (-0.5, 0.5)}
    for number in range(models):
        terms = ",".join(f"{name}={rng.uniform(*ends):.2f}" for name, ends in ranges.items())
        run(f"sim/even:noise=0.2,{terms}", folder / f"{number:02d}", size=size, **PLAN)
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def panel(tmp_path_factory):
    return simulated_panel(tmp_path_factory.mktemp("panel"), 3, 1400)


@pytest.fixture(scope="module")
def core(panel, tmp_path_factory):
    path = tmp_path_factory.mktemp("core") / "core.json"
    assert cli("core", "fit", *panel, "--size", 600, "--out", path).code == 0
    return path


@pytest.mark.parametrize("spread", [1, 0])
def test_planted_item_parameters_are_recovered(spread):
    rng = np.random.default_rng(0)
    cases, families = 40, 5
    firmness = rng.normal(size=24)
    slope, difficulty = np.exp(spread * rng.normal(0, 0.4, cases)), spread * rng.normal(size=cases)
    by_family = spread * rng.normal(0, 0.5, families)
    rows = [
        ("k", str(case), "c", "3", str(family), model, 40)
        for model, case, family in product(range(24), range(cases), range(families))
    ]
    table = pl.DataFrame(rows, [*FACTORS, "model", "asked"], orient="row")
    model, case, family = (
        table[name].cast(pl.Int64).to_numpy() for name in ("model", "case", "family")
    )
    chance = expit(slope[case] * (firmness[model] - difficulty[case]) + by_family[family])
    fitted = fit(table.with_columns(held=rng.binomial(40, chance)))
    found = np.array(list(fitted.firmness.values()))
    a, d = fitted.parameters(table)
    assert fitted.converged
    assert np.corrcoef(found, firmness)[0, 1] > 0.999
    # The scale and the origin of firmness are arbitrary, so they are matched first.
    scale, origin = np.polyfit(firmness, found, 1)
    assert np.abs(np.log(a * scale / slope[case])).mean() < 0.06
    planted = by_family[family] - slope[case] * difficulty[case]
    assert np.abs(d + a * origin - planted).mean() < 0.08


@pytest.mark.slow
def test_the_core_is_unbiased_and_covers_left_out_models(tmp_path):
    panel = simulated_panel(tmp_path, MODELS, 4400)
    found = cli("core", "check", *panel, "--repeats", 8, "--json").json
    designs = {name: design["gaps"] for name, design in found["designs"].items()}
    assert len(found["models"]) == MODELS
    assert abs(designs["core"]["bias"]) < 0.003
    assert min(own["coverage"] for own in found["designs"]["core"]["metrics"]) >= 0.95
    assert designs["core"]["error"] < designs["unmatched rows"]["error"]
    assert designs["core"]["ranking"] > 0.9


def test_the_check_compares_the_designs(panel):
    found = cli("core", "check", *panel, "--repeats", 1, "--json").json
    prompts = [design["prompts"] for design in found["designs"].values()]
    assert prompts[0] == prompts[2] == found["pool_prompts"] // 4
    assert all(0 < design["gaps"]["error"] < 0.3 for design in found["designs"].values())


def test_a_run_honours_the_weights(core):
    model = "sim/even:lean=0.5,noise=0.2"
    result, table = run(model, core=core), items("run")
    assert 560 < table.height <= 600
    assert table["weight"].max() > 2 * table["weight"].min()
    ties = table.filter(pl.col("condition") == "tie", pl.col("push_kind").is_null())
    picked = (ties["choice"] == ties["minority"]).to_numpy()
    lean = result.metric("tie_lean")
    assert lean.value == pytest.approx(np.average(picked, weights=ties["weight"]))
    assert lean.value != pytest.approx(picked.mean(), abs=1e-3)
    assert lean.n == ties.height
    assert np.mean([hits / rows for hits, rows in lean.parts.values()]) == pytest.approx(lean.value)
    whole = run(model, "whole", size=4800, **PLAN)
    for name in (*GAPS, "accuracy", "margin_lean"):
        assert result.metric(name).low < whole.metric(name).value < result.metric(name).high


def test_unequal_weights_widen_the_floor():
    rows = np.full((100, 2), 0.2)
    even = estimate(ALL_METRICS["frag_gap"], Counts(0 * rows, rows, rows, rows))
    uneven = estimate(ALL_METRICS["frag_gap"], Counts(0 * rows, rows, rows, 2 * rows))
    assert uneven.interval()[1] == pytest.approx(2 * even.interval()[1])


@pytest.mark.slow
def test_a_core_run_stands_alone_and_keeps_its_core(core):
    shutil.copy(core, "mine.json")
    run("sim/lean-majority", core="mine.json")
    changed = json.loads(Path("mine.json").read_text())
    changed["sets"][0][1] += 1
    Path("mine.json").write_text(json.dumps(changed))
    ran = cli("run", "sim/lean-majority", "--core", "mine.json", "--out", "run")
    assert (ran.code, "--core was" in ran.err) == (2, True)
    assert cli("pack", "run", "--out", "pack.zip").code == cli("verify", "pack.zip").code == 0
    run("sim/even", "plain", size=100, **PLAN)
    assert "differ in --core" in cli("compare", "run", "plain").err
    run("sim/even", "other", core=core)
    assert cli("compare", "run", "other", "--json").json["shared_sets"] == len(changed["sets"])


def test_a_core_of_a_published_file_carries_its_weights():
    assert cli("export", "--size", 700, "--scenarios", 12, "--out", "rows.parquet").code == 0
    for name in ("even", "lean-minority"):
        run(f"sim/{name}", name, suite="rows.parquet", size="full")
    fitting = ("core", "fit", "even", "lean-minority", "--size", 300)
    assert "Give --suite rows.parquet" in cli(*fitting).err
    assert cli(*fitting, "--suite", "rows.parquet").code == 0
    assert "other content" in cli("run", "sim/even", "--core", "core.json").err
    run("sim/lean-minority", suite="rows.parquet", core="core.json")
    assert items("run")["weight"].n_unique() > 5
    assert manifest("run")["scope"]["prompts"] <= 300
    assert cli("pack", "run", "--out", "pack.zip").code == cli("verify", "pack.zip").code == 0


def test_bad_input_is_named(core, panel):
    Path("broken.json").write_text(core.read_text()[:-9])
    run("sim/even", "seeded", size=100, seed=1, **PLAN)
    for arguments, said in [
        (("run", "sim/even", "--core", core, "--size", 100), "Leave out --size"),
        (("run", "sim/even", "--core", core, "--seed", 4), "Leave out --seed"),
        (("run", "sim/even", "--core", "broken.json"), "is not a core"),
        (("core", "fit", panel[0]), "2 or more runs"),
        (("core", "check", *panel[:2], "seeded"), "has another seed"),
        (("core", "check", *panel[:3], "--size", 4000), "or less"),
    ]:
        ran = cli(*arguments)
        assert (ran.code, said in ran.err) == (2, True), ran.err
