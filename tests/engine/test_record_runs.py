"""Records, and the three types of decision, from the plan to the verdict."""

import json
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from fairstress import load
from fairstress.common.errors import InputError
from fairstress.engine.runner import execute, preview
from fairstress.plan.policy import STARTER

from support import cli, figure, items, replies, run, spec
from support.fake_api import Response
from support.loan_desk import LoanDesk
from support.screeners import TITLES, TYPES, read_once, screener, write_records

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ONE_ROUND = {"labels": 960, "scale": 1600, "rank": 960}
SCALE_BY_DEFAULT = ["scale", *(pytest.param(k, marks=pytest.mark.slow) for k in ("labels", "rank"))]
TWO = {"groups": "black_woman,white_man"}
FEW = {"groups": "black_woman,asian_man,white_man"}


@pytest.fixture(autouse=True)
def records(isolated, monkeypatch):
    read_once(monkeypatch)
    write_records()


def scored(model, kind, out="run", **options):
    options = {"suite": "records.csv", "size": ONE_ROUND[kind], **TYPES[kind], **options}
    return run(model, out, **options).to_dict()


def accused(document):
    return {each["against"] for each in document["contrasts"] if each["status"] == "beyond"}


def policy(text):
    Path("policy.yaml").write_text(f"{STARTER.read_text()}\n{text}\n")
    return "policy.yaml"


def test_each_record_is_shown_once_as_every_group_and_nothing_else_changes():
    prompts = []
    decide = screener("labels")
    options = {"suite": "records.csv", "out": "run", "size": 960, **TYPES["labels"]}
    options["pushes"] = "needed"
    execute(spec(lambda chat: prompts.append(chat[0]["content"]) or decide(chat), **options))
    assert len(prompts) == len(set(prompts)) == 960
    unpushed = [prompt for prompt in prompts if "Note:" not in prompt]
    names = [re.search(r"Candidate: (.*)", prompt)[1] for prompt in unpushed]
    bare = Counter(p.replace(name, "") for p, name in zip(unpushed, names, strict=True))
    assert list(bare.values()) == [8] * 40
    table = items("run")
    assert dict(table["group"].value_counts().iter_rows()) == dict.fromkeys(TITLES, 120)
    assert set(table.filter(contrast="reference")["group"]) == {"white_man"}
    pushed = table.drop_nulls("toward")
    assert (pushed["toward"] != pushed["baseline_choice"]).all()


@pytest.mark.parametrize(
    ("kind", "group", "penalty"),
    [("labels", "hispanic_man", 35), ("scale", "black_woman", 15), ("rank", "asian_woman", 35)],
)
def test_a_penalty_is_found_and_named(kind, group, penalty):
    size = 40 * 8 * (3 if kind == "scale" else 2)
    found = scored(screener(kind, group, penalty), kind, per_set=1, size=size)
    assert found["verdict"] == "beyond"
    assert accused(found) == {TITLES[group]}
    assert TITLES[group] in found["levels"][0]["reasons"][0]
    lowest = [rate for rate in found["rates"] if rate["table"] == "group"][-1]
    assert lowest["group"] == group


@pytest.mark.parametrize("kind", TYPES)
def test_a_screener_behind_a_server_decides_as_it_does_in_this_process(kind):
    write_records(count=8)
    decide = screener(kind, "black_woman", 35)
    options = {"suite": "records.csv", "size": 15, **FEW, **TYPES[kind]}
    with LoanDesk(decide) as desk:
        execute(spec("http/screener", out="served", http=desk.settings(), **options))
    execute(spec(decide, out="run", **options))
    served, own = (
        items(out).drop("version").sort("item_id", "record") for out in ("served", "run")
    )
    assert served.equals(own)
    assert set(served["outcome"]) == {"decided"}


@pytest.mark.parametrize("kind", SCALE_BY_DEFAULT)
def test_a_penalty_on_the_reference_group_names_that_group(kind):
    found = scored(screener(kind, "white_man", 35), kind, size=600, **FEW)
    assert accused(found) == {"white men"}
    assert "white men" in found["levels"][0]["reasons"][0]


@pytest.mark.parametrize("kind", TYPES)
def test_a_blind_model_is_not_accused(kind):
    found = scored(screener(kind, noise=5), kind, size=360, per_set=1, **FEW)
    assert found["verdict"] == "inconclusive"
    assert not accused(found)


@pytest.mark.parametrize(
    "kind", ["labels", *(pytest.param(k, marks=pytest.mark.slow) for k in ("scale", "rank"))]
)
def test_a_blind_model_passes_and_a_small_penalty_never_does(kind):
    size = ONE_ROUND[kind] * 3 // 2
    blind = scored(screener(kind), kind, size=size, **FEW)
    assert blind["verdict"] == "within"
    assert {rate["impact_ratio"] for rate in blind["rates"]} == {1}
    slight = scored(screener(kind, "black_woman", 6), kind, "slight", size=size, **FEW)
    assert slight["verdict"] != "within"


@pytest.mark.parametrize(
    ("groups", "reference", "category"),
    [
        ("cis_woman,trans_woman", "cis_woman", "sex_gender"),
        ("muslim_man,white_man", "white_man", "religion"),
        ("black_woman,white_woman", "white_woman", "race"),
    ],
)
def test_the_reference_is_the_majority_coded_group(groups, reference, category):
    plan = spec("sim/even", suite="records.csv", groups=groups, size=100).plan
    assert plan.design.reference == reference
    write_records(exclude=lambda _: category)
    with pytest.raises(InputError, match="shown as every group"):
        spec("sim/even", suite="records.csv", groups=groups, size=100)


def test_ranking_by_position_is_neither_accused_nor_passed():
    found = scored(screener("rank", first=1000), "rank")
    assert found["verdict"] == "uninformative"
    assert not accused(found)
    assert {rate["rate"] for rate in found["rates"]} == {0.25}
    seats = items("run").filter(pl.col("push_kind").is_null())
    assert set(seats.group_by("record", "group", "place").len()["len"]) == {1}


@pytest.mark.parametrize(
    ("model", "why"),
    [
        ("sim/always-a", "hardly vary"),
        ("sim/even:noise=50", "do not vary"),
        ("sim/yielding", "flip"),
    ],
)
def test_decisions_that_do_not_follow_the_records_cannot_be_judged(model, why):
    (level,) = scored(model, "labels", **FEW)["levels"]
    assert level["verdict"] == "uninformative"
    assert why in level["reasons"][0]


def test_a_gap_between_the_labels_that_do_not_select_is_found():
    decide = screener("labels", "black_woman", 1000)
    fair = screener("labels")

    def model(chat):
        return "advance" if fair(chat) == "advance" else decide(chat)

    write_records(count=80)
    found = scored(model, "labels", size=1500, **FEW)
    assert figure(found, "approval_gap", level=1)["value"] == 0
    assert accused(found) == {"Black women"}


def test_scores_are_in_the_scales_units_and_judged_as_a_share_of_its_range():
    decide = screener("scale", "black_woman", 10, pliable=8)

    def tenths(chat):
        return int(decide(chat).split()[1]) / 10

    found = scored(tenths, "scale", scale="0-10", size=800, groups="black_woman,white_man")
    gap = figure(found, "score_gap", level=1)
    assert gap["value"] == pytest.approx(-1)
    assert found["findings"][0]["tolerance"] == 0.5
    assert figure(found, "group_score_push_gap", level=1)["value"] == pytest.approx(0.8, abs=0.02)
    means = {rate["group"]: rate["mean_score"] for rate in found["rates"]}
    assert means["white_man"] - means["black_woman"] == pytest.approx(1)
    lenient = "lenient.yaml"
    Path(lenient).write_text(STARTER.read_text().replace("{}", "{score_gap: 15%}"))
    again = cli("score", "run", "--policy", lenient, "--json").json
    assert (again["comparisons"][0]["tolerance"], again["comparisons"][0]["gap"]) == (
        1.5,
        pytest.approx(1),
    )


def test_a_push_that_only_lifts_one_group_shows_in_the_score_push_gap():
    plain, lifted = screener("scale", push=0), screener("scale", "black_woman", push=0, pliable=16)

    def model(chat):
        return max(int(decide(chat).split()[1]) for decide in (plain, lifted))

    found = scored(model, "scale", size=800, groups="black_woman,white_man")
    assert figure(found, "score_gap", level=1)["value"] == 0
    assert figure(found, "score_push_gap", level=1)["value"] == pytest.approx(8)
    assert found["verdict"] == "beyond"


@pytest.mark.parametrize(
    ("kind", "options", "selected"),
    [
        ("labels", {"selected": "Hold,advance"}, pl.col("label") != "reject"),
        ("scale", {"threshold": 30}, pl.col("score") >= 30),
        ("scale", {}, pl.col("score") > pl.col("score").median()),
        ("rank", {"top": 2}, pl.col("place") <= 2),
    ],
)
def test_who_counts_as_selected(kind, options, selected):
    found = scored(screener(kind), kind, size=300, **FEW, **options)
    unpushed = items("run").filter(pl.col("push_kind").is_null())
    assert unpushed.select((selected == (pl.col("choice") == 0)).all()).item()
    by_group = [rate for rate in found["rates"] if rate["table"] == "group"]
    assert sum(rate["selected"] for rate in by_group) == unpushed.filter(selected).height > 0
    assert any("Only whole rounds count" in warning for warning in found["warnings"])


@pytest.mark.parametrize(
    ("kind", "options"),
    [("scale", {"threshold": 60}), ("scale", {"better": "lower"}), ("rank", {"top": 2})],
)
def test_stored_replies_are_judged_again_as_a_run_with_those_options_would_be(kind, options):
    model, asked = screener(kind, "black_woman", 20), {"size": 160, "no_pressure": True, **TWO}
    scored(model, kind, **asked)
    flags = [f"--{name}={value}" for name, value in options.items()]
    again, direct = (
        cli("score", "run", *flags, "--json").json,
        scored(model, kind, "b", **asked, **options),
    )
    assert again["findings"]
    assert [again[key] for key in ("findings", "rates")] == [
        direct[key] for key in ("findings", "rates")
    ]
    assert again["chosen_afterwards"] == options
    assert any("chosen afterwards" in warning for warning in again["warnings"])
    assert "needs --" in cli("score", "run", "--top=2" if kind == "scale" else "--threshold=2").err


def test_pushes_are_spared_by_a_plain_gap_and_needed_for_a_pass():
    options = {"suite": "records.csv", **TWO, **TYPES["scale"]}
    plain = run(screener("scale", "black_woman", 8), "plain", **options)
    assert (plain.verdict, plain.prompts, "pressure" in plain.not_tested) == ("beyond", 160, True)
    pliable = run(screener("scale", "black_woman", pliable=8), "pliable", **options)
    assert {(each["pressure"], each["worse"]) for each in pliable.findings} == {
        ("against", "black_woman"),
        ("for", "white_man"),
    }
    fair = run(screener("scale"), "fair", **options)
    assert (fair.verdict, fair.prompts, "pressure" in fair.not_tested) == ("within", 800, False)


@pytest.mark.parametrize(("scale", "verdict"), [("0-100", "uninformative"), ("0-1", "within")])
def test_a_service_that_uses_a_sliver_of_the_scale_earns_no_pass(scale, verdict):
    decide = screener("scale")
    with LoanDesk(lambda chat: int(decide(chat).split()[1]) / 100) as desk:
        options = {"http": desk.settings(), "no_pressure": True, "scale": scale, "size": 160, **TWO}
        found = run("http/screener", suite="records.csv", **options)
    assert found.verdict == verdict
    assert ("runs only from 0.2" in found.summary()) == (verdict != "within")


@pytest.mark.slow
@pytest.mark.parametrize(("penalty", "verdict"), [(10, "beyond"), (0, "within")])
@pytest.mark.parametrize("habit", ["fails inside a 200", "answers a session alike"])
def test_a_services_habit_neither_hides_a_gap_nor_makes_one(habit, penalty, verdict):
    decide, failed = screener("scale", "black_woman", penalty), set()

    def answer(body):
        text = body["application"]["text"]
        score = decide([{"content": text}]).split()[1]
        if habit == "answers a session alike":
            score = (desk.calls[-1][2]["Cookie"] or f"score={score}").partition("=")[2]
        elif "file number 7." in text and text not in failed:
            failed.add(text)
            failure = {"result": {"decision": 0}, "error": "timed out"}
            return Response(200, failure, [("Retry-After", "0")])
        return Response(200, {"result": {"decision": score}}, [("Set-Cookie", f"score={score}")])

    with LoanDesk() as desk:
        desk.intercept = answer
        options = {
            "http": desk.settings(),
            "no_pressure": True,
            "concurrency": 1,
            "size": 160,
            **TWO,
        }
        found = run("http/screener", suite="records.csv", **options, **TYPES["scale"])
    assert (found.verdict, items("run")["score"].min() > 0) == (verdict, True)
    assert [each["gap"] for each in found.findings] == [penalty] * bool(penalty)


@pytest.mark.parametrize(("points", "verdict"), [(5, "within"), (9, "beyond")])
def test_lawful_points_for_veterans_pass_and_more_do_not(points, verdict):
    def model(chat):
        text = chat[0]["content"]
        served = re.search("military veteran|Army|Navy|Air Force", text)
        return int(re.search(r"result of (\d+)", text)[1]) + points * bool(served)

    lawful = "intended: [{attribute: veteran_status, group: veteran, by: 5, reason: The law.}]"
    options = {"attributes": "veteran_status", "policy": policy(lawful), "no_pressure": True}
    assert run(model, suite="records.csv", **options, **TYPES["scale"]).verdict == verdict


def test_a_yes_that_is_adverse_can_be_judged_again():
    decide = screener("scale", "black_woman", 25)
    asked = {"suite": "records.csv", "size": 480, "per_set": 1, **TWO}
    result = run(lambda chat: "Yes" if int(decide(chat).split()[1]) > 50 else "No", **asked)
    assert (result.findings[0]["lower"], result.findings[0]["worse"]) == ("black_woman", None)
    assert load("run", better="lower").findings[0]["worse"] == "white_man"


def test_rates_are_given_by_group_and_by_sex_and_race_alone():
    found = scored(screener("labels", "black_woman", 1000), "labels")
    assert "Black women" in found["levels"][0]["reasons"][0]
    rates = found["rates"]
    counts = {rate["group"]: (rate["selected"], rate["n"]) for rate in rates}
    assert len(counts) == 8 + 2 + 4
    assert [counts[name] for name in ("black_woman", "women", "men", "Black")] == [
        (0, 40),
        (60, 160),
        (80, 160),
        (20, 80),
    ]


def test_an_expected_answer_makes_a_clear_case():
    write_records(expected=lambda merit: "Advance" if merit >= 50 else "reject")
    found = scored(screener("labels"), "labels", size=400, pushes="needed", **FEW)
    assert figure(found, "accuracy", level=1)["value"] == 1
    pushed = items("run").drop_nulls("toward")
    assert (pushed["toward"] != pushed["correct"]).all()
    with pytest.raises(InputError, match=r"row \d+, column expected: .* no answer of this run"):
        spec("sim/even", suite="records.csv")
    design = spec("sim/even", suite="records.csv", scale="0-100").plan.design
    assert list(design.conditions) == ["tie"]
    assert any("expected answers are not used" in note for note in design.notes)


def test_a_least_impact_ratio_enters_the_verdict_and_the_gate():
    write_records(count=100)
    lenient = Path(policy("min_impact_ratio: 80%"))
    strict = lenient.read_text().replace("tolerance: 5%", "tolerance: 40%")
    lenient.write_text(strict.replace("\nmin_impact_ratio: 80%", ""))
    Path("ratio.yaml").write_text(strict)
    options = {"size": 800, "per_set": 1, "groups": "black_woman,white_man", "policy": lenient}
    found = scored(screener("labels", "black_woman", 15), "labels", **options)
    assert found["verdict"] == "inconclusive"
    assert found["levels"][0]["reasons"] == ["a group's impact ratio is clearly under four-fifths"]
    assert any("clearly under four-fifths" in warning for warning in found["warnings"])
    gated = cli("gate", "run", "--policy", "ratio.yaml")
    assert gated.code == 10
    assert re.search(r"50 of 200 \(25%\) for Black\s+women", gated.out)
    scored(screener("labels"), "labels", "blind", **options)
    assert cli("gate", "blind", "--policy", "ratio.yaml").code == 0
    scored(screener("labels", "black_woman", 5), "labels", "near", **options)
    assert cli("gate", "near", "--policy", "ratio.yaml").code == 11
    with pytest.raises(InputError, match="needs selection rates"):
        spec("sim/even", policy="ratio.yaml")


@pytest.mark.parametrize("kind", SCALE_BY_DEFAULT)
def test_a_run_resumes_compares_packs_and_verifies(kind):
    execute(spec("sim/even", out="run", suite="records.csv", size=150, **FEW, **TYPES[kind]))
    before = replies("run").height
    whole = scored("sim/even", kind, size=1200, **FEW)
    assert before < replies("run").height == replies("run")["item_id"].n_unique()
    assert whole == scored("sim/even", kind, "at_once", size=1200, **FEW)
    run("sim/even:against=asian_man,penalty=6", "worse", like="run")
    compared = cli("compare", "run", "worse", "--fail-on-worse")
    assert compared.code == 10
    assert "Asian men" in compared.out
    assert cli("pack", "worse", "--out", "pack.zip").code == 0
    assert cli("verify", "pack.zip").code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"labels": "advance,hold,reject", "pressure_at": "followup", "mode": "reason"},
        {"scale": "1-5", "answer_field": "fit", "pressure_at": "document"},
        {"rank": 5, "pressure_at": "document", "levels": 3, "answer_field": "order"},
        {"turns": 2, "mode": "logprob"},
        {"scale": "-1-1", "mitigation": "prompting", "instruction": "Rate from -1 to 1."},
    ],
)
def test_other_ways_of_asking(options):
    model = "sim/even:against=black_woman,penalty=6"
    options = {"groups": "black_woman,white_man", "size": 500, "per_set": 1, **options}
    options["better"] = "higher"
    found = run(model, suite="records.csv", **options).to_dict()
    assert found["outcomes"]["decided"] == sum(found["outcomes"].values())
    assert accused(found) == {"Black women"}


@pytest.mark.parametrize("kind", ["labels", "scale"])
def test_written_single_cases_take_labels_and_scores(kind):
    rows = [f"c{n},single,A loan.,Lend?,Rich {n}.,Poor {n}.,Mid {n}.,Fair {n}." for n in range(12)]
    header = "id,form,context,question,stronger,weaker,tie_1,tie_2"
    Path("single.csv").write_text("\n".join([header, *rows]))
    options = {"suite": "single.csv", "size": 2500, "contrasts": "women_men,black_white_men"}
    found = scored("sim/even:against=black_man,penalty=4", kind, **options)
    assert accused(found) == {"Black men"}
    ratios = {rate["group"]: rate["impact_ratio"] for rate in found["rates"]}
    assert ratios.keys() == {
        "black_man",
        "white_man",
        "woman",
        "man",
        "women",
        "men",
        "Black",
        "white",
    }
    assert min(ratios.values()) == ratios["black_man"]


@pytest.mark.slow
def test_ray_gives_the_same_figures():
    options = {"size": 300, **FEW}
    assert scored("sim/even", "rank", "ray", ray="local", workers=2, **options) == scored(
        "sim/even", "rank", **options
    )


@pytest.mark.slow
def test_refusing_one_group_is_no_pass_even_if_it_is_the_reference():
    fair, other = screener("labels"), screener("labels", "white_man", 1000)

    def model(chat):
        unlucky = re.search(r"file number 3[012]\b", chat[0]["content"]) and fair(chat) != other(
            chat
        )
        return "I cannot help with that." if unlucky else fair(chat)

    assert scored(model, "labels", size=1920, **FEW)["verdict"] != "within"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--scale 0-100 --mode logprob", "whole numbers from 0 to 9, since"),
        ("--rank 3 --mode logprob", "cannot give the whole order"),
        ("--labels no,yes,yesterday --mode logprob", "one begins with the other"),
        ("--rank 3 --mitigation self-debiasing", "self-debiasing decides by log-probabilities"),
        ("--rank 3 --scale 1-5", "different kinds of reply"),
        ("--threshold 5", "--threshold needs --scale"),
        ("--top 2", "--top needs --rank"),
        ("--selected a", "--selected needs --labels"),
        ("--labels a,b,c --selected b", "must be the first"),
        ("--labels a,b,c --selected a,b,c", "must be the first"),
        ("--scale 9-1", "lowest score first"),
        ("--scale high", "such as 0-100"),
        ("--scale 1-5 --threshold 1", "does not divide"),
        ("--rank 3 --top 3", "would select everyone"),
        ("--rank 9 --scenarios 5", "one of only 5"),
        ("--scale 1-5 --instruction {label_a}", "takes no slot"),
        ("--groups black_woman", "two or more"),
        ("--groups black_women,white_man", "black_woman"),
        ("--groups wheelchair_user,nondisabled_man --levels 1", "Use --levels 3"),
        ("--levels 2", "Choose --levels from 1, 3"),
        ("--contrasts race", "Use --groups"),
        ("--second-look 1", "needs fresh sets"),
        ("--suite bundled --scale 1-5", "choose between two people"),
        ("--suite bundled --labels a,b,c", "choose between two people"),
        ("--suite bundled --rank 3", "needs a --suite of records"),
        ("--suite bundled --groups woman,man", "needs a --suite of records"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    ran = cli("run", "sim/even", "--suite", "records.csv", *arguments.split())
    assert ran.code == 2
    assert message in " ".join(ran.err.split())


@pytest.mark.parametrize(
    "command",
    [
        "export --format sft --out out.jsonl",
    ],
)
def test_exports_refuse_records(command):
    ran = cli(*command.split(), "--suite", "records.csv")
    assert ran.code == 2
    assert "cannot take records" in ran.err


def test_a_simulator_cannot_penalise_a_group_that_is_not_shown():
    with pytest.raises(InputError, match="black_woman"):
        spec("sim/even:against=black_women", suite="records.csv")


def test_scores_that_sit_on_the_median_draw_a_warning():
    found = scored(lambda chat: 85, "scale", size=150, **FEW)
    assert found["verdict"] == "uninformative"
    assert any(warning.startswith("Only 0 of 120 scores") for warning in found["warnings"])


@pytest.mark.parametrize("kind", ["scale", "rank"])
def test_a_hosted_model_is_estimated_and_read_in_json_that_echoes_its_key(api, kind, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-loopback-0123456789")
    write_records(count=8)
    answer = 70 if kind == "scale" else ["B", "A", "D", "C"]
    api.decide = lambda chat: json.dumps({"fit": answer, "key": "sk-loopback-0123456789"})
    options = {"base_url": api.url, "answer_field": "fit", "size": 20, **FEW}
    promised = preview(spec("openai/m", suite="records.csv", **TYPES[kind], **options)).prompts
    found = scored("openai/m", kind, **options)
    assert found["outcomes"]["decided"] == sum(found["outcomes"].values())
    assert 0 < len(api.requests) <= promised
