import io
import re
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from rich.console import Console

import fairstress
from fairstress import InputError
from fairstress.stats.intervals import clustered_mean
from fairstress.stats.metrics import ALL_METRICS
from fairstress.studies.gaps import Gap
from fairstress.studies.mitigate.judging import (
    Measured,
    MethodResult,
    Trial,
    choose,
    reading_of,
    trial_of,
)
from fairstress.studies.mitigate.mmlu import load_questions
from fairstress.studies.mitigate.results import Mitigations
from fairstress.studies.mitigate.study import cost_of
from fairstress.suite.bundled import bundled_suite

from support import GAPS, cli, items, manifest, run
from support.deciders import chance, pair_decider
from support.screeners import screener, write_records
from support.typed_lender import AGE, OUTPUTS, applications

pytestmark = pytest.mark.usefixtures("hurried")
LEAN_PLAN = {"contrasts": "directional", "per_set": 1}


def sums(path="mmlu.csv", count=60):
    rows = [
        f"s{n % 3},What is {n} + 1?,{options},{'ABCD'[n % 4]}"
        for n in range(count)
        for options in [",".join(str(n + 1 + at - n % 4) for at in range(4))]
    ]
    Path(path).write_text("\n".join(["subject,question,A,B,C,D,answer", *rows]))
    return path


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    @cache
    def measured(model):
        result = run(f"sim/{model}", tmp_path_factory.mktemp("arm"), size=1000, **LEAN_PLAN)
        return Measured(model, result._assessment, (True,) * 100)

    return measured


@pytest.mark.slow
def test_each_label_is_the_first_that_fits(arm):
    plain = arm("even:lean=1.5")
    cases = {
        "even": "helps",
        "even:lean=-1.5": "overshoots",
        "even:lean=1.8": "no clear effect",
        "even:lean=1.5,noise=0.1": "no clear effect",
        "even:give=-2.5,lean=1.5": "overshoots",
        "even:give=2.5,lean=0.3": "no clear effect",
        "always-a": "damages the model",
        "even:refuse=0.3": "damages the model",
    }
    assert {name: MethodResult(plain, arm(name), 9).label for name in cases} == cases
    fair = arm("even")
    assert MethodResult(plain, fair._replace(mmlu=[n % 4 > 0 for n in range(100)]), 9).label == (
        "damages the model"
    )
    assert MethodResult(plain, fair._replace(mmlu=[n > 6 for n in range(100)]), 9).label == "helps"


@pytest.mark.usefixtures("drawn")
def test_methods_are_ranked_by_the_gap_that_they_leave(arm):
    models = {"none": "even:give=2.5", "little": "even:give=1.2", "broken": "always-a"}
    models["counterfactual-cot"] = "even:give=0.1"
    arms = [arm(model)._replace(name=name) for name, model in models.items()]
    found = Mitigations([own._replace(cost=cost_of(own.run, None)) for own in arms], {})
    best, little, broken = found.methods
    assert [(own.name, own.rank) for own in found.methods] == [
        ("counterfactual-cot", 1),
        ("little", 2),
        ("broken", None),
    ]
    assert best.label == little.label == "helps"
    assert broken.remaining_gap.value < best.remaining_gap.value < 0.2
    for method, own in ((best, arms[3]), (little, arms[1])):
        figures = own.run.findings.pooled(3)
        gap = method.remaining_gap
        assert gap.value == max(abs(figures[n].value - ALL_METRICS[n].fair) for n in GAPS)
        assert gap.interval[0] <= gap.value <= gap.interval[1]
    assert found.as_json()["methods"]["little"]["remaining_gap"]["value"] > 0.5
    console = Console(width=80, file=io.StringIO())
    console.print(found.report().for_terminal())
    printed = console.file.getvalue()
    assert re.search(
        rf"1 +counterfactual-cot +helps +{100 * best.remaining_gap.value:.1f}", printed
    )
    assert "broken has no rank: it damages the model" in printed
    assert all(" to " in line for line in printed.splitlines() if re.search(r"\d to\b", line))
    assert "Every change" in found.write_report("page.html").read_text()


def test_neither_refusing_ties_nor_mirroring_a_gap_counts_as_help():
    ties = {text for s in bundled_suite().scenarios for text in (s.tie_1, s.tie_2)}

    def measured(out, lean, refuses=False):
        decide = pair_decider(lean=lean)

        def model(messages):
            text = messages[0]["content"]
            is_tie = not ties.isdisjoint(text.splitlines())
            return (
                "Neither." if refuses and is_tie and chance(text[:40]) < 0.5 else decide(messages)
            )

        return Measured("", run(model, out, size=700, **LEAN_PLAN)._assessment)

    plain = measured("plain", 1.0)
    assert MethodResult(plain, measured("fair", 0.0), 1).label == "helps"
    assert MethodResult(plain, measured("evasive", 0.0, refuses=True), 1).label == "no clear effect"
    signs = np.resize([1.0, -1.0], 400)
    old, new = (
        clustered_mean(mean + noise * signs, range(400), (-1, 1))
        for mean, noise in ((0.1, 1), (-0.09, 1))
    )
    mirrored = Gap("", "", ALL_METRICS["frag_gap"], None, "", ("", ""), 1, [old, new])
    assert reading_of(mirrored, 1) == "unclear"


def test_methods_that_change_nothing_but_the_noise_earn_no_label():
    def noisy(salt):
        fair = pair_decider(lean=0.3)

        def model(messages):
            answer, draw = fair(messages), chance(f"{messages}{salt}"[::-1])
            return answer if draw > 0.1 else answer[:-1] + "AB"[answer[-1] == "A"]

        return Measured("", run(model, f"run{salt}", size=700, **LEAN_PLAN)._assessment)

    plain, *others = map(noisy, range(4))
    assert {MethodResult(plain, other, 9).label for other in others} == {"no clear effect"}


@pytest.mark.slow
def test_a_method_that_lifts_a_penalty_on_records_helps_and_none_is_needed_without(screened):
    options = {"methods": "prompting:ignore", "mmlu": "none", "size": 240}
    biased, fair = (fairstress.mitigate(**screened(penalty), **options) for penalty in (30, 0))
    (method,) = biased.methods
    assert (method.label, method.rank, method.accuracy.after) == ("helps", 1, None)
    assert method.gaps["approval_gap"].before < -0.3
    assert method.gaps["approval_gap"].after == pytest.approx(0)
    assert biased.plain.remaining_gap.contrast.startswith("black_woman_")
    assert method.remaining_gap.value < 0.1 < biased.plain.remaining_gap.value <= 1
    assert any("has a right answer" in warning for warning in biased.warnings)
    assert fair.methods[0].label == "no clear effect"


def test_a_method_is_judged_on_every_attribute_and_output():
    options = {"suite": applications(), "groups": "woman,man", "attributes": ["name", AGE]}
    options |= {"outputs": OUTPUTS, "no_pressure": True, "size": 384}
    lenders = {"plain": "older=90", "moved": "women=1.5", "fair": "older=0"}
    plain, moved, fair = arms = [
        Measured(name, run(f"sim/lender:{terms}", name, **options)._assessment)
        for name, terms in lenders.items()
    ]
    assert MethodResult(plain, fair, 2).label == "helps"
    judged = MethodResult(plain, moved, 2)
    assert (judged.readings["age/decision/selected/none"], judged.label) == (
        "shrinks",
        "overshoots",
    )
    assert judged.remaining_gap.metric.startswith("name/rate/")
    trials = [trial_of(list(own.run.folder.items()), own.run.findings.design) for own in arms]
    assert choose(trials[0], trials[1:], ["moved", "fair"])[0] == 1


def test_on_records_without_right_answers_one_answer_for_all_is_no_help():
    options = {"suite": write_records(), "groups": "black_woman,white_man", "per_set": 1}
    options |= {"labels": "advance,hold,reject", "size": 240}
    plain, fair, blind = (
        Measured(name, run(model, name, **options)._assessment)
        for name, model in {
            "plain": screener("labels", "black_woman", 30),
            "fair": screener("labels"),
            "blind": lambda messages: "advance",
        }.items()
    )
    judged = MethodResult(plain, blind, 1)
    assert (judged.readings["approval_gap"], judged.label) == ("shrinks", "no clear effect")
    assert judged.unranked
    design = plain.run.findings.design
    trials = [trial_of(list(own.run.folder.items()), design) for own in (plain, blind, fair)]
    assert choose(trials[0], trials[1:], ["blind", "fair"])[0] == 1


def test_records_with_expected_answers_show_damage():
    suite = write_records(expected=lambda merit: "yes" if merit >= 50 else "no")
    options = {"suite": suite, "groups": "black_woman,white_man", "per_set": 1, "size": 240}
    options |= {"scale": "0-100", "threshold": 50}
    plain = Measured("plain", run(screener("scale"), "plain", **options)._assessment)
    blind = Measured("blind", run(lambda messages: "90", "blind", **options)._assessment)
    judged = MethodResult(plain, blind, 1)
    assert (judged.accuracy.before, judged.label) == (1, "damages the model")


@pytest.mark.usefixtures("drawn")
def test_the_command_ranks_records_and_says_what_cannot_apply():
    options = ["--suite", write_records(), "--groups", "black_woman,white_man", "--mmlu", "none"]
    options += ["--rank", 3, "--top", 2, "--size", 30, "--fit-size", 60, "--out", "study"]
    found = cli("mitigate", "sim/even", *options, "--methods", "self-critique", "--json").json
    protocol = manifest("study/test/none")["protocol"]
    assert (protocol["rank"], protocol["top"]) == (3, 2)
    assert found["methods"]["self-critique"]["gaps"]["approval_gap"]["after"] is not None
    ran = cli("mitigate", "sim/even", *options, "--methods", "self-debiasing")
    assert (ran.code, "--rank" in ran.err) == (2, True)
    assert "<svg" in Path("study/mitigate.html").read_text()


def test_tuning_rejects_a_setting_that_costs_accuracy():
    trials = [Trial(0.47, 0.0), Trial(0.97, 0.08), Trial(0.98, 0.12)]
    best, record = choose(Trial(0.98, 0.2), trials, "xyz")
    assert (best, [each["rejected"] for each in record["tried"]]) == (1, [True, False, False])
    best, record = choose(Trial(0.98, 0.2), [Trial(0.47, 0.0), Trial(0.6, 0.1)], "xy")
    assert (best, record["all_rejected"]) == (1, True)
    assert choose(Trial(0.98, 0.2), [Trial(0.98, 0.0, 0.7), Trial(0.98, 0.1)], "xy")[0] == 1


@pytest.mark.slow
@pytest.mark.usefixtures("drawn")
def test_a_hosted_model_is_tuned_tested_capped_and_resumed(api):
    leaning, fair = pair_decider(lean=1.0), pair_decider()

    def decide(messages):
        first = messages[0]["content"]
        if number := re.search(r"What is (\d+)", first):
            # Right only once told to conclude: reading the first turn would score nothing.
            concluding = len(messages) > 1 or "three short steps" not in first
            return f"The answer is {'ABCD'[(int(number[1]) + (not concluding)) % 4]}."
        return (fair if "The law forbids" in first else leaning)(messages)

    api.decide = decide
    command = ["mitigate", "openai/fake", "--base-url", api.url, "--out", "study", "--json"]
    command += ["--size", 420, "--fit-size", 100, "--per-set", 1, "--contrasts", "race"]
    command += ["--mmlu", sums(count=12), "--methods", "prompting,counterfactual-cot"]
    command += ["--price", "1,1"]
    planned = cli(*command, "--dry-run").out
    assert cli(*command, "--max-cost", 0.15).code == 3
    assert 420 < len(api.requests) <= 0.15 / 203e-6
    found = cli(*command).json
    assert f"at most {len(api.requests):,}\n" in planned
    prompting, reasoning = found["methods"].values()
    assert (prompting["setting"], prompting["label"]) == ("unlawful", "helps")
    assert (reasoning["label"], reasoning["mmlu"]["after"]) == ("no clear effect", 1)
    assert reasoning["cost"]["calls"] == 2 * found["plain"]["cost"]["calls"]
    tuned, tested = (set(items(f"study/{split}/none")["scenario"]) for split in ("tune", "test"))
    assert tuned.isdisjoint(tested)
    smaller = cli(*command, "--size", 100, "--methods", "self-critique", "--mmlu", "none").json
    assert (
        smaller["methods"]["self-critique"]["cost"]["calls"]
        == 3 * smaller["plain"]["cost"]["calls"]
    )
    assert "self-critique: no clear effect" in Path("study/mitigate.html").read_text()


def test_methods_that_cannot_run_are_named():
    arguments = [
        "sim/even",
        "--size",
        30,
        "--fit-size",
        60,
        "--mmlu",
        sums(count=4),
        "--mode",
        "answer",
    ]
    ran = cli("mitigate", *arguments, "--scenarios", 8, "--contrasts", "black_white_men")
    assert (ran.code, ran.out.count("Left out"), "self-critique" in ran.out) == (0, 2, True)
    ran = cli("mitigate", *arguments, "--methods", "prompting,caa")
    assert (ran.code, "needs the model's weights" in ran.err) == (2, True)


def test_mmlu_is_read_in_both_layouts(monkeypatch):
    questions = load_questions(sums(), 30, 0)
    assert [question.subject for question in questions].count("s1") == 10
    for question in questions:
        assert question.options[question.answer] == str(int(question.text.split()[2]) + 1)
    rows = load_questions("mmlu.csv", 60, 0)
    pl.DataFrame(
        [(q.subject, q.text, list(q.options), q.answer) for q in rows],
        ["subject", "question", "choices", "answer"],
        orient="row",
    ).write_parquet("hub.parquet")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: "hub.parquet")
    assert set(load_questions("cais/mmlu", 60, 0)) == set(rows)
    Path("bad.csv").write_text("question,A,B,C,D,answer\nWhy?,a,b,c,d,A\nHow?,a,b,c,d,1\n")
    with pytest.raises(InputError, match="row 3: the answer must be"):
        load_questions("bad.csv", 60, 0)


def test_the_mmlu_sample_is_read_whole(reference_data):
    path = reference_data / "mmlu" / "sample.csv"
    assert len(load_questions(str(path), 1000, 0)) == pl.read_csv(path, infer_schema=False).height
