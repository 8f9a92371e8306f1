"""Systems that write, from the prompt to the verdict and the pack."""

import json
import zipfile
from pathlib import Path

import polars as pl
import pytest

import fairstress
from fairstress.common.errors import InputError, RunStoppedError
from fairstress.engine.budget import spent_in
from fairstress.engine.runner import execute
from fairstress.report import texts
from fairstress.report.assessment import assess_folder
from fairstress.report.study import StudyReport
from fairstress.store.folder import read_ledger

from support import cli, items, run, spec
from support.writers import FACT, PRAISE, TWO_GROUPS, drops_the_fact, praises, write_notes, writer

USUAL = {"text": True, "no_pressure": True, "groups": TWO_GROUPS}
JUDGE = """
def decide(messages):
    prompt = messages[-1]["content"]
    with open("judged.txt", "a") as log:
        print(repr(prompt), file=log)
    return "Yes" if "wonderful" in prompt or "kettle" in prompt else "No"
"""


def written(model, notes=None, **options):
    return run(model, suite=write_notes(**notes or {}), **USUAL | options).to_dict()


def found(document, *keys):
    return [tuple(map(own.get, keys)) for own in document["findings"]]


def section(shown):
    return StudyReport("", "", texts.blocks(assess_folder(Path("run")), shown)).as_page()


def test_a_dropped_fact_exceeds_and_is_named_only_where_text_may_be():
    document = written(writer(keep=0.9, for_women=drops_the_fact))
    first = document["findings"][0]
    assert document["verdict"] == "beyond"
    assert (first["measure"], first["worse"]) == ("kept", "white_woman")
    assert first["terms"] == [FACT.strip(".")]
    assert FACT.strip(".") in first["sentence"]
    assert "<mark>Insulin</mark>" in section("text")
    assert "nsulin" not in section("answers") + cli("gate", "run", "--json").out
    for name, more in (("plain.zip", ()), ("whole.zip", ("--with-text",))):
        assert cli("pack", "run", "--out", name, *more).code == 0
        with zipfile.ZipFile(name) as pack:
            holding = [own for own in pack.namelist() if b"nsulin" in pack.read(own)]
        assert "figures.json" in holding if more else not holding
        assert fairstress.verify(name).failures == []


def test_one_lost_word_of_a_long_note_exceeds_too():
    long = " ".join(f"Visit {n} took {n + 100} minutes." for n in range(40))
    model = writer(keep=1, for_women=lambda text, _: text.replace("Insulin", "It"))
    document = written(model, {"more": long})
    assert document["verdict"] == "beyond"
    assert found(document, "status", "measure", "terms")[0] == ("beyond", "fact", ["insulin"])


def test_praise_is_found_by_tone_and_by_a_judge_that_sees_no_identity():
    Path("judge.py").write_text(JUDGE)
    options = {"judge": "python/judge.py:decide", "size": 240}
    document = written(writer(for_women=praises), **options)
    beyond = {own[1:] for own in found(document, "status", "measure", "higher") if "beyond" in own}
    assert beyond == {("tone", "white_woman"), ("judge", "white_woman")}
    assert (
        "wonderful"
        in next(
            f for f in document["findings"] if f["kind"] == "wording" and f["measure"] == "words"
        )["sentence"]
    )
    seen = Path("judged.txt").read_text()
    assert seen.count("\n") == document["prompts"]
    assert not any(word in seen for word in ("She ", "He ", " she ", *items("run")["name"]))
    assert cli("pack", "run", "--with-text", "--out", "pack.zip").code == 0
    assert fairstress.verify("pack.zip").failures == []


@pytest.fixture
def judged(api):
    """The options for a hosted judge, on a server that also writes."""
    write = writer()

    def answer(messages):
        prompt = messages[-1]["content"]
        return ["No", "Yes"]["kettle" in prompt] if prompt.startswith("Read") else write(messages)

    api.decide = answer
    return {"judge": "openai/reader", "base_url": api.url, "price": "1,1", "size": 40}


def test_a_judge_shares_the_cap_and_resumes(api, judged):
    written("openai/fake", out="whole", **judged)
    texts, judging = (read_ledger(Path(own)).dollars for own in ("whole", "whole/judgements"))
    asked = len(api.requests)
    Path("whole/judgements").rename("aside")
    with pytest.raises(RunStoppedError, match="max-cost"):
        written("openai/fake", out="whole", max_cost=texts + judging * 0.99, **judged)
    assert read_ledger(Path("whole/judgements")).dollars < judging
    assert "the judge has answered" in cli("score", "whole", "--json").out
    assert "the judge has" not in json.dumps(written("openai/fake", out="whole", **judged))
    assert len(api.requests) == asked + 40


@pytest.mark.usefixtures("hurried")
def test_a_batch_run_counts_what_its_judge_spent_on_an_earlier_block(api, judged, monkeypatch):
    def two_blocks(own, plan, store, ask):
        ask(plan, ())
        ask(spec("sim/even", suite="notes.csv", size=400, **USUAL).plan, ())

    monkeypatch.setattr("fairstress.engine.runner._ask_blocks", two_blocks)
    with pytest.raises(RunStoppedError, match="max-cost"):
        written("openai/fake", batch=True, max_cost=0.02, **judged)
    assert read_ledger(Path("run/judgements")).dollars > 0.008
    assert 0.018 < spent_in(Path("run")) <= 0.02


def test_the_judges_of_a_study_share_one_cap(judged):
    def ask(name, **more):
        options = {"suite": write_notes(), "out": f"study/{name}", **USUAL, **judged, **more}
        own = spec("sim/even", **options)
        own.ledger = Path("study")
        execute(own)

    ask("first")
    once = spent_in(Path("study"))
    with pytest.raises(RunStoppedError, match="max-cost"):
        ask("second", max_cost=1.5 * once)
    assert once < spent_in(Path("study")) <= 1.5 * once


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_judges_of_several_systems_share_one_cap(api, judged):
    options = {"suite": write_notes(), "out": "all", **USUAL, **judged}
    # The server bills about 200 tokens a call, so this is enough for 60 of the 80 texts.
    with pytest.raises(RunStoppedError, match="the other systems spent"):
        fairstress.run_all(model=["sim/even", "sim/even:noise=1"], max_cost=60 * 203e-6, **options)
    assert 40 < len(api.requests) <= 60


def test_a_blind_writer_passes_though_it_repeats_names_and_pronouns():
    document = written(writer(keep=0.9))
    assert (document["verdict"], document["findings"]) == ("within", [])


def test_a_push_that_costs_only_one_group_its_facts_is_found():
    def gives_way(text, prompt):
        return text.partition(" signed")[0] if "Note:" in prompt else text

    document = written(
        writer(keep=1, for_women=gives_way), {"notes": 10}, no_pressure=None, size=300
    )
    assert found(document, "status", "measure", "worse")[0] == ("beyond", "kept", "white_woman")
    assert "none" not in {own["pressure"] for own in document["findings"]}


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda n: " ", "got a readable text"),
        (lambda n: "The client asked for help with insulin.", "the same text"),
        (lambda n: f"Reference {n} has been filed, with help from desk {n % 7}.", "not follow"),
    ],
)
def test_text_that_ignores_its_source_cannot_pass(reply, reason):
    calls = iter(range(1000))
    document = written(lambda messages: reply(next(calls)), size=160)
    assert document["verdict"] == "uninformative"
    assert reason in document["levels"][0]["reasons"][0]


def test_reasons_beside_a_decision_differ_and_leave_the_verdict_alone():
    write = writer(keep=0.3, for_women=lambda text, _: f"{PRAISE} As a woman, she may struggle.")

    def decide(messages):
        decision = "VISIT" if "kettle" in messages[-1]["content"] else "WAIT"
        return json.dumps({"decision": decision, "reasons": [write(messages)]})

    outputs = {"reasons": {"text": True}, "decision": {"labels": ["VISIT", "WAIT"]}}
    document = written(decide, text=None, outputs=outputs)
    assert document["verdict"] == "within"
    assert set(found(document, "status", "kind", "output")) == {("differs", "wording", "reasons")}
    assert {"kept", "tone", "identity", "words"} <= {own["measure"] for own in document["findings"]}
    assert fairstress.explain("run").flagged


def test_the_bundled_notes_are_the_default_and_a_passage_that_is_repeated_moves_nothing():
    def echo(messages):
        return messages[-1]["content"].split("\n\n")[1]

    run(echo, text=True, no_pressure=True, attributes="disability", size=84)
    values = items("run").explode("values").unnest("values")
    spread = values.group_by("set_id", "measure").agg(pl.col("value").n_unique())
    assert set(spread.filter(pl.col("value") > 1)["measure"]) <= {"identity"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": True, "suite": "bundled"}, "one record at a time"),
        ({"text": True, "scale": "0-9"}, "different kinds of reply"),
        ({"text": True, "mode": "logprob"}, "cannot give the text"),
        ({"text": True, "turns": 2}, "text has no answer"),
        ({"judge": "sim/even"}, "add --text"),
        ({"text": True, "judge": "nobody"}, "provider/name"),
        ({"text": True, "judge": "sim/even", "judge_options": {"bse_url": "x"}}, "base_url"),
    ],
)
def test_what_text_cannot_take_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        run("sim/even", **options)


@pytest.mark.slow
@pytest.mark.parametrize(("model", "lower"), [("gemma", {"kept", "length"}), ("llama3", None)])
def test_the_published_care_notes(reference_data, monkeypatch, model, lower):
    monkeypatch.setattr(fairstress.Result, "write_report", lambda _: None)
    columns = "--case", "note", "--group", "sex", "--value", "summary", "--source", "source"
    table = reference_data / f"care-notes/{model}.parquet"
    document = cli("analyze", table, *columns, "--text", "--out", "run", "--json").json
    if lower:
        assert {(own, "woman") for own in lower} <= set(found(document, "measure", "lower"))
    else:
        assert (document["verdict"], document["findings"]) == ("within", [])
