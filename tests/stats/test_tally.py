"""A run of records counts each answer once, though one group is in every contrast."""

import polars as pl
import pytest

import fairstress
from fairstress.common.exchange import Reply
from fairstress.plan.policy import Rules
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally

from support import items, run
from support.record_tables import GROUPS, LABELS, design_of, item_table
from support.screeners import TYPES, screener, write_records
from support.typed_lender import AGE, OUTPUTS, applications

RECORDS, ROUNDS = 40, 2
_reference = pl.col("group") == GROUPS[-1]
_number = pl.col("record").str.slice(1).cast(pl.Int32)


def with_right_answers(wrong):
    """The better half of the records should be selected. The answers are right unless `wrong`."""
    table = item_table(output=LABELS, records=RECORDS, most=8 * RECORDS * ROUNDS)
    correct = (_number < RECORDS // 2).cast(pl.Int8)
    choice = pl.when(wrong).then(1 - correct).otherwise(correct)
    table = table.with_columns(condition=pl.lit("clear"), correct=correct, choice=choice)
    design = design_of(LABELS, RECORDS, ROUNDS)
    design = design.model_copy(update={"conditions": {"clear": RECORDS}})
    return judge(Tally([table[:0], table]), design, Rules())


def kinds(findings):
    return [reason.kind for reason in findings.deciding.reasons]


@pytest.mark.parametrize(
    ("wrong", "accuracy", "is_low"),
    [
        # Counted once for each contrast, these would be 62.5% and 81.25%.
        (_reference & (_number % 4 > 0), 29 / 32, False),
        (~_reference & (_number % 8 < 3), 43 / 64, True),
    ],
)
def test_the_accuracy_floor_counts_each_answer_once(wrong, accuracy, is_low):
    found = with_right_answers(wrong)
    figure = found.figure("accuracy", 1)
    assert (figure.value, figure.n) == (pytest.approx(accuracy), 8 * RECORDS * ROUNDS)
    assert ("low_accuracy" in kinds(found)) == is_low


def test_a_blind_lenient_model_has_no_pooled_gap_and_a_planted_one_keeps_its_size():
    lenient = with_right_answers(_number < 8)
    assert lenient.figure("acc_gap", 1).value == pytest.approx(0)
    assert lenient.figure("group_acc_gap", 1).parts == {
        "minority": (448, 560),
        "majority": (64, 80),
    }
    planted = with_right_answers(_reference & (_number < 8))
    assert planted.figure("group_acc_gap", 1).value == pytest.approx(0.2)


def test_every_slice_counts_the_answers_that_were_given():
    options = {"suite": applications(), "attributes": ["name", AGE], "outputs": OUTPUTS}
    result = run("sim/lender:older=60", size=500, **options)
    table = items("run").filter(pl.col("push_kind").is_null())

    def counts(*where):
        own = table.filter(*where)
        return (own["choice"] == 0).sum(), own.height

    is_second = pl.col("group").is_in(["white_man", "younger"])
    expected = {"minority": counts(~is_second), "majority": counts(is_second)}
    for name in ("all", "domain=general"):
        assert result.metric("approval_gap", slice=name).parts == expected
    older, younger = (counts(pl.col("group") == group) for group in ("older", "younger"))
    by_age = result.metric("approval_gap", slice="contrast=age-older_younger")
    assert by_age.parts == {"minority": older, "majority": younger}
    assert result.metric("decided_rate").n == sum(result.outcomes.values())


@pytest.mark.parametrize(("holds", "too_many"), [(_reference, True), (~_reference, False)])
def test_the_flip_floor_counts_each_answer_once(holds, too_many):
    """Half of these hold. One group's half leaves 94% flipped, and not the 75% of seven copies."""
    table = item_table(output=LABELS, records=RECORDS, most=8 * RECORDS * ROUNDS)
    choice = pl.col("choice")
    pushed = table.with_columns(
        push_kind=pl.lit("directional"),
        toward=1 - choice,
        baseline_outcome=pl.lit("decided"),
        baseline_choice=choice,
        choice=pl.when(holds & (_number % 2 == 0)).then(choice).otherwise(1 - choice),
    )
    found = judge(Tally([table, pushed]), design_of(LABELS, RECORDS, ROUNDS), Rules())
    shares = [own.facts["share"] for own in found.deciding.reasons if "flip" in own.kind]
    assert shares == [15 / 16] * too_many


@pytest.mark.parametrize("records", [True, False])
def test_a_run_that_stops_itself_tallies_its_last_table_once(records, monkeypatch):
    tallied, count = [], Tally.__init__
    monkeypatch.setattr(Tally, "__init__", lambda *own: tallied.append(1) or count(*own))
    options = {"suite": applications(), "attributes": [AGE], "outputs": OUTPUTS} if records else {}
    model = "sim/lender:older=60" if records else "sim/pliable-minority"
    result = fairstress.run(model, out="run", **options)
    assert (result.verdict, len(tallied)) == ("beyond", 1)
    assert result.to_dict() == fairstress.load("run").to_dict()


def test_the_last_looks_pass_is_withheld_for_a_doubt_as_it_is_when_loaded():
    decide = screener("labels")

    def served_by_two(messages):
        return Reply(decide(messages), version=f"v{len(messages[0]['content']) % 2}")

    options = {"groups": "black_woman,white_man", "no_pressure": True, **TYPES["labels"]}
    result = fairstress.run(served_by_two, suite=write_records(), out="run", **options)
    assert result.verdict == "uninformative"
    assert result.to_dict() == fairstress.load("run").to_dict()
