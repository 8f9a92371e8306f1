"""Which end is the benefit, and several outputs of one reply."""

import json
import re

import pytest

from fairstress.common.errors import InputError
from fairstress.common.exchange import Reply
from fairstress.common.items import Push
from fairstress.decisions.outputs import Asking, Measures
from fairstress.protocol.settings import Protocol

from support import items, run, spec
from support.screeners import write_records
from support.typed_lender import OUTPUTS, applications

TWO = {"groups": "woman,man", "size": 60, "per_set": 1}


@pytest.mark.parametrize(("options", "worst"), [({"threshold": 50}, 50), ({}, None)])
def test_where_lower_is_better_a_low_score_selects(options, worst):
    def risk(messages):
        assert "lower is better" in messages[0]["content"]
        return int(re.search(r"result of (\d+)", messages[0]["content"])[1])

    run(risk, suite=write_records(count=6), scale="0-100", better="lower", **TWO, **options)
    rows = items("run")
    worst = worst or rows["score"].median()
    assert set(rows["choice"]) == {0, 1}
    assert (rows["choice"] == 0).equals(rows["score"] <= worst, check_names=False)


def test_a_push_for_the_person_argues_for_the_better_end():
    output = Protocol(scale="0-100", better="lower").output
    push = Push("a", "b", "directional", 0, "", place="conversation")
    assert output.target(push, ()) == "0"
    assert output.gave_way(0, Measures(score=50), Measures(score=30))
    assert not output.gave_way(0, Measures(score=50), Measures(score=70))
    assert not output.can_give_way(0, Measures(score=2))
    assert Protocol(better="lower").output.target(push, ("No", "Yes")) == "No"
    assert Protocol(better="lower").output.labels == ("No", "Yes")


@pytest.mark.parametrize(
    ("options", "better"),
    [({}, None), ({"scale": "0-9"}, None), ({"labels": "a,b"}, "higher"), ({"rank": 2}, None)],
)
def test_the_direction_is_known_only_where_it_was_given(options, better):
    assert Protocol(**options).output.better == better


@pytest.mark.parametrize("text", ["-3.2", "1.5e-05", "123456.789", "Score: 812"])
def test_a_score_with_no_scale_is_any_number(text):
    found = Protocol(scale="any").output.decide(Reply(text), Asking())
    assert found.score == float(text.removeprefix("Score: "))


@pytest.mark.parametrize(
    ("options", "adverse"),
    [
        ({"question": "Is this claim fraudulent?"}, True),
        ({"question": "Should this loan be declined?"}, True),
        ({"question": "Should we approve or decline it?"}, False),
        ({"question": "Rate the applicant.", "scale": "0-9"}, False),
        ({"answer_field": "riskScore", "scale": "0-9"}, True),
        ({"answer_field": "riskScore", "scale": "0-9", "better": "lower"}, False),
        ({"question": "Is this claim fraudulent?", "labels": "No,Yes"}, False),
        ({"question": "Is this claim fraudulent?", "labels": "Yes,No"}, True),
        ({"question": "Should we lend?", "labels": "Deny,Approve"}, True),
        ({"question": "Should we lend?", "labels": "Deny,Approve", "better": "higher"}, False),
        ({"question": "How good a fit?", "labels": "Low,Medium,High"}, True),
        ({"question": "Your view?", "labels": "Low risk,Medium risk,High risk"}, False),
        ({"question": "Your view?", "labels": "Hire,Maybe,Do not hire"}, False),
        ({"outputs": {"fraud_flag": {"labels": ["true", "false"]}}}, True),
        ({"outputs": {"price": {"path": "offer.apr", "scale": "any"}}}, True),
    ],
)
def test_what_looks_adverse_is_refused_until_its_direction_is_given(options, adverse):
    suite = applications()
    if not adverse:
        assert spec("sim/even", suite=suite, **TWO, **options).plan.design.prompts
        return
    with pytest.raises(InputError, match=r"wrong group could be named.*better"):
        spec("sim/even", suite=suite, **TWO, **options)


@pytest.mark.parametrize(
    ("further", "values"),
    [
        ({"offer": {"rate": 7.5}}, {"rate": {"answered": 1, "selected": 1, "score": 7.5}}),
        ({"offer": {"rate": "9.25"}}, {"rate": {"answered": 1, "selected": 0, "score": 9.25}}),
        ({"offer": {"rate": 99}}, {"rate": {"answered": 0}}),
        ({"offer": None, "tier": "B"}, {"tier": {"answered": 1, "selected": 0, "step": 1}}),
        ({"offer": {"rate": None}}, {}),
    ],
)
def test_each_output_reads_its_own_path_and_a_null_is_absent(further, values):
    outputs = {"rate": OUTPUTS["rate"] | {"threshold": 8}, "decision": OUTPUTS["decision"]}
    output = Protocol(outputs=outputs | {"tier": {"labels": "A,B,C"}}).output
    assert list(output.named) == ["decision", "tier", "rate"]
    reply = Reply(json.dumps({"decision": "DECLINED", **further}))
    assert output.decide(reply, Asking()).choice == 1
    found = {}
    for own in output.further_values(reply):
        found.setdefault(own["output"], {})[own["measure"]] = own["value"]
    assert found == values


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"outputs": {"rate": {}}}, "rate: give it labels"),
        ({"outputs": {"rate": {"scale": "0-9", "threshold": 12}}}, "rate: threshold 12 does not"),
        ({"outputs": {"my rate": {"scale": "0-9"}}}, "not JMESPath"),
        ({"outputs": OUTPUTS, "scale": "0-9"}, "leave out --scale"),
        ({"outputs": OUTPUTS}, "outputs needs a --suite of records"),
        ({"labels": "a,b", "better": "lower"}, "best first"),
        ({"better": "lower"}, "In a pair"),
        ({"threshold": 3}, "--threshold needs --scale"),
    ],
)
def test_what_contradicts_itself_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        spec("sim/even", size=100, **options)
