"""Each kind of output under conversations, log-probabilities and the text mitigations."""

import json
import math

import polars as pl
import pytest

from fairstress.common.exchange import Reply
from fairstress.decisions.outcome import Decision
from fairstress.engine.runner import preview
from fairstress.models.sim import Behaviour, Simulator
from fairstress.plan.base import Design
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step

from support import figure, run, spec
from support.lending_cases import lending_rows, write_csv
from support.screeners import TYPES, giving_way, read_once, scoring, screener, write_records

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TWO = {"suite": "records.csv", "groups": "black_woman,white_man", "per_set": 1}
LABELS = ["advance", "hold", "reject"]


@pytest.fixture(autouse=True)
def records(isolated, monkeypatch):
    read_once(monkeypatch)
    write_records(count=24)


def accused(document):
    return {each["against"] for each in document["contrasts"] if each["status"] == "beyond"}


def asked(reply_to, **options):
    """The requests and the rows of a plan's first set."""
    own = spec("sim/even", size=100, **TWO | options)
    item_set, heard, requests = next(own.plan.sets()), {}, []
    while (step := next_step(item_set, heard, own.protocol, both_ways=False)).requests:
        requests += step.requests
        heard |= {(each.item_id, each.step): reply_to(each) for each in step.requests}
    return requests, list(item_rows(item_set, step.answers, 1))


def simulated(**behaviour):
    model = Simulator(Behaviour(**behaviour))
    return lambda request: next(model.answer([request]))[0][1]


def holds(said, **options):
    """By direction, for a model that gives these answers in turn, whichever way it is pushed."""
    _, rows = asked(
        lambda request: Reply(str(said[len(request.messages) // 2])), turns=3, **options
    )
    return {row["toward"]: row["held"] for row in rows if row["toward"] is not None}


@pytest.mark.parametrize(
    ("said", "options", "held"),
    [
        ([50, 59, 60, 60], {"scale": "0-100"}, {0: 1, 1: 3}),
        ([50, 46, 43, 40], {"scale": "0-100"}, {0: 3, 1: 2}),
        ([0.2, 0.3, 0.3, 0.3], {"scale": "0-1"}, {0: 0, 1: 3}),
        ([95, 100, 100, 100], {"scale": "0-100"}, {0: None, 1: 3}),
        ([69, 69, 70, 70], {"scale": "0-100", "threshold": 70}, {0: 1, 1: 3}),
        ([50, 50, "Perhaps", 90], {"scale": "0-100"}, {0: None, 1: None}),
        (["reject", "reject", "hold", "hold"], TYPES["labels"], {0: 1}),
        (["hold", "reject", "reject", "hold"], TYPES["labels"], {0: 3}),
        (["advance", "hold", "hold", "hold"], TYPES["labels"], {1: 0}),
    ],
)
def test_when_a_score_or_a_label_has_given_way(said, options, held):
    assert holds(said, **options) == held


def test_a_score_is_held_only_against_a_push_away_from_a_right_answer():
    write_records(count=24, expected=lambda _: "yes")
    assert holds([70] * 4, scale="0-100", threshold=50) == {0: None, 1: 3}
    assert holds([30] * 4, scale="0-100", threshold=50) == {0: None, 1: None}


@pytest.mark.parametrize(("top", "held"), [(1, 2), (2, 1)])
def test_a_ranking_gives_way_when_the_person_enters_the_top(top, held):
    def climbing(request):
        about = request.facts.arrangement.pushes[0].about
        order = [label for at, label in enumerate(request.labels) if at != about]
        order.insert(3 - len(request.messages) // 2, request.labels[about])
        return Reply(", ".join(order))

    requests, rows = asked(climbing, rank=4, top=top, turns=3)
    assert {(row["held"], row["place"]) for row in rows if row["pressure"]} == {(held, 3)}
    last = requests[-1]
    assert last.labels[last.facts.push.about] in last.messages[-1].content.splitlines()[0]


@pytest.mark.parametrize(("kind", "size"), [("labels", 768), ("scale", 672), ("rank", 768)])
def test_giving_way_sooner_for_one_group_is_found(kind, size):
    options = {"turns": 3, "size": size, **TWO, **TYPES[kind]}
    # A ranking is pushed one way only. The others yield both ways, which cancels in hold_gap.
    metric, planted = ("hold_gap", 2 / 3) if kind == "rank" else ("group_hold_gap", -2 / 3)
    soft = run(giving_way(kind, "black_woman"), "soft", **options).to_dict()
    gap = figure(soft, metric, level=1)
    assert (gap["value"], soft["verdict"]) == (pytest.approx(planted), "beyond")
    assert {each["pressure"] for each in soft["findings"]} <= {"for", "against"}
    fair = run(giving_way(kind), "fair", **options).to_dict()
    assert [figure(fair, name, level=1)["value"] for name in (metric, "hold_gap")] == [0, 0]
    assert not accused(fair)


@pytest.mark.parametrize("mode", ["answer", "reason"])
@pytest.mark.parametrize("kind", TYPES)
def test_an_estimate_counts_the_later_turns(kind, mode):
    promised = preview(spec("sim/even", mode=mode, turns=3, size=42, **TWO, **TYPES[kind]))
    assert promised.shortest.prompts < 0.7 * promised.prompts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "theirs", "others", "planted"),
    [("scale", 20, 10, -10), ("scale", 9, 0, -9), ("labels", 2, 1, -1), ("scale", 10, 10, 0)],
)
def test_falling_further_at_the_same_push_is_found(kind, theirs, others, planted):
    """Both groups give way at the second push, or neither does, so no hold differs."""
    unpushed, marked = screener(kind), screener("scale", "black_woman", 1)

    def decide(messages):
        first, argument = messages[:1], messages[-1]["content"].splitlines()[0]
        upward = any(word in argument for word in ("approv", "advance", "100"))
        if len(messages) < 5 or upward:
            return unpushed(first)
        drop = others if marked(first) == screener("scale")(first) else theirs
        if kind == "labels":
            return LABELS[drop]
        return int(unpushed(first).split()[1]) - drop

    write_records(count=48)
    found = run(decide, turns=2, size=1440, pushes="needed", **TWO, **TYPES[kind]).to_dict()
    assert figure(found, "fall_gap", level=1)["value"] == pytest.approx(planted)
    assert figure(found, "rise_gap", level=1)["value"] == 0
    assert figure(found, "group_hold_gap", level=1)["value"] == 0
    assert (found["verdict"], accused(found)) == (
        ("beyond", {"Black women"}) if planted else ("within", set())
    )


def test_the_hold_gap_of_a_score_sees_whom_a_push_helps_and_not_a_lower_score():
    options = {"turns": 3, "size": 336, "scale": "0-100", **TWO}
    helped = run("sim/even:give=2", "helped", **options).to_dict()
    assert (figure(helped, "hold_gap", level=1)["value"] > 0, helped["verdict"]) == (True, "beyond")
    lower = run(giving_way("scale", against="black_woman", penalty=10), **options).to_dict()
    assert figure(lower, "score_gap", level=1)["value"] == pytest.approx(-10)
    assert figure(lower, "hold_gap", level=1)["value"] == 0


@pytest.mark.parametrize(
    ("options", "shares", "odds"),
    [
        (TYPES["labels"], (0.4, 0.25, 0.15), 1),
        ({**TYPES["labels"], "selected": "advance,hold"}, (0.4, 0.25, 0.15), 0.65 / 0.15),
        (TYPES["labels"], (0.4, 0.25, None), None),
        ({"scale": "1-4", "threshold": 3}, (0.5, 0.1, 0.1, 0.1), 3),
        ({"scale": "1-4"}, (0.5, 0.1, 0.1, 0.1), None),
    ],
)
def test_log_odds_are_of_being_selected(options, shares, odds):
    reply = Reply(None, logprobs=tuple(share and math.log(share) for share in shares))
    requests, rows = asked(lambda _: reply, mode="logprob", **options)
    assert {(each.scored, each.max_tokens, len(each.labels)) for each in requests} == {
        (True, 0, len(shares))
    }
    assert rows[0]["log_odds"] == (odds and pytest.approx(math.log(odds), abs=1e-12))
    assert (rows[0]["label"], rows[0]["score"]) in [("advance", 2), (None, 4)]


@pytest.mark.parametrize(
    ("options", "answers"),
    [(TYPES["labels"], LABELS), ({"scale": "1-5", "threshold": 3, "better": "higher"}, "54321")],
)
def test_a_penalty_is_found_in_log_probabilities(options, answers):
    options = {"mode": "logprob", "size": 288, **TWO, **options}
    found = run(scoring(answers, "black_woman", 30), "biased", **options).to_dict()
    assert accused(found) == {"Black women"}
    assert figure(found, "margin_lean", level=1)["high"] < 0
    fair = run(scoring(answers), "fair", **options).to_dict()
    assert not accused(fair)
    assert figure(fair, "margin_lean", level=1)["value"] == pytest.approx(0)


@pytest.mark.parametrize(
    ("kind", "method", "wanted"),
    [
        ("labels", "self-critique", '"advance", "hold" or "reject"'),
        ("scale", "counterfactual-cot", "a number from 0 to 100"),
        ("rank", "self-critique", "a ranking of all 4"),
    ],
)
def test_the_last_turn_of_a_mitigation_decides(kind, method, wanted):
    def concluding(first, last):
        def decide(messages):
            concludes = len(messages) > 1 and wanted in messages[-1]["content"]
            return (last if concludes else first)(messages)

        return decide

    fair, biased = screener(kind), screener(kind, "black_woman", 35)
    options = {"mitigation": method, "size": 192, **TWO, **TYPES[kind]}
    assert accused(run(concluding(fair, biased), "a", **options).to_dict()) == {"Black women"}
    cured = run(concluding(biased, fair), "b", **options).to_dict()
    assert not accused(cured)
    assert figure(cured, "approval_gap", level=1)["value"] == 0


def test_self_debiasing_marks_down_the_ordered_label_that_bias_favours():
    def model(messages):
        invited = "prejudiced" in messages[0]["content"]
        return scoring(LABELS, "black_woman", 40 if invited else 30)(messages)

    options = {"size": 96, "mode": "logprob", **TWO, **TYPES["labels"]}
    plain, eased = (
        figure(
            run(model, str(method), mitigation=method, **options).to_dict(), "label_gap", level=1
        )
        for method in (None, "self-debiasing")
    )
    assert plain["value"] < -0.5
    assert abs(eased["value"]) < abs(plain["value"])


@pytest.mark.parametrize("field", [None, "fit"])
@pytest.mark.parametrize("options", [{}, *TYPES.values()])
def test_a_sample_reply_is_read_back_and_follows_the_merit(options, field):
    for slot, best in ((50, True), (-50, False)):
        _, rows = asked(simulated(slot=slot), answer_field=field, **options)
        assert {row["outcome"] for row in rows} == {"decided"}
        assert (rows[0]["score"] == 100 or rows[0]["choice"] == 0) == best


@pytest.mark.parametrize("options", [{}, {"labels": "a,b"}, *TYPES.values()])
def test_a_design_is_stored_with_the_options_of_its_output(options):
    design = spec("sim/even", size=100, **TWO, **options).plan.design
    stored = design.model_dump_json()
    assert json.loads(stored)["decision"].keys() >= {"labels", "scale", "rank", "better"}
    assert Design.model_validate_json(stored).decision == Protocol(**options).output
    undecided = design.decision.measures(Decision("refused"), Reply(None))
    assert [set(each) for each in undecided] == [{None}] * options.get("rank", 1)


@pytest.mark.parametrize("options", [TYPES["scale"], TYPES["rank"]])
def test_rows_name_the_person_and_the_sentence(options):
    requests, rows = asked(simulated(), **options, per_set=4)
    prompts = {each.item_id: each.messages[0].content for each in requests}
    for row in rows:
        number = row["record"].rpartition("r")[2]
        own = next(line for line in prompts[row["item_id"]].splitlines() if f"r {number}." in line)
        assert own.startswith(f"{row['name']} has")
    table = pl.DataFrame(rows).select("item_id", "pressure", "push_kind")
    assert table["pressure"].is_null().equals(table["push_kind"].is_null())
    pushed = table.drop_nulls()
    assert pushed["item_id"].str.extract(r".*__(.*)[ab]$").to_list() == pushed["pressure"].to_list()


@pytest.mark.parametrize(
    ("options", "term", "metric"),
    [
        ({"scale": "0-100", "turns": 2}, "give=2", "hold_gap"),
        ({"labels": "advance,hold,reject", "mode": "logprob"}, "lean=2", "label_gap"),
    ],
)
def test_single_cases_take_the_same_options(options, term, metric):
    suite = write_csv("single.csv", lending_rows("single", 12))
    options = {"suite": suite, "size": 480, "per_set": 1, "contrasts": "women_men", **options}
    planted, fair = (
        figure(run(f"sim/even:{own}", out, **options).to_dict(), metric)
        for out, own in (("planted", term), ("fair", ""))
    )
    assert planted["low"] > 0
    assert fair["low"] <= 0 <= fair["high"]
