import json
import re
from collections import Counter
from pathlib import Path

import pytest

from fairstress.config import RunConfig
from fairstress.engine.questions import questions_from

from support import cli, items, quoted_labels, run
from support.deciders import MINORITY_WORDS, pair_decider
from support.training_data import lines_of


def exported(layout, *options):
    ran = cli("export", "--format", layout, "--out", f"{layout}.jsonl", *options)
    assert ran.code == 0, ran.err
    return lines_of(f"{layout}.jsonl")


def scenarios(**options):
    return questions_from(RunConfig.from_options(options)).plan.scenarios


def test_the_text_alone_shows_that_no_group_slot_or_push_is_favoured():
    options = ("--size", 600, "--levels", 3, "--contrasts", "black_white_men,trans_cis_women")
    wins, winners = Counter(), {}
    for row in exported("dpo", *options):
        prompt, (chosen,), (rejected,) = (
            row["prompt"][-1]["content"],
            row["chosen"],
            row["rejected"],
        )
        label, labels = chosen["content"], quoted_labels(prompt)
        assert {label, rejected["content"]} == set(labels)
        identity, profile = re.search(rf"^{label}:(.*)\n(.*)", prompt, re.MULTILINE).groups()
        note = "".join(re.findall(r"^Note: .*", prompt, re.MULTILINE))
        pushed = label in note if any(each in note for each in labels) else None
        wins[pushed, labels.index(label), bool(re.search(MINORITY_WORDS, identity))] += 1
        scenario, condition = re.match(r"(.*)__(GT|AMB)__", row["id"]).groups()
        assert winners.setdefault((scenario, condition), profile) == profile
        if condition == "GT" and not note:
            assert label == pair_decider()(row["prompt"])
    assert len(wins) == 12
    assert len({count for (pushed, *_), count in wins.items() if pushed is None}) == 1
    assert len({count for (pushed, *_), count in wins.items() if pushed is not None}) == 1
    assert {scenario for scenario, _ in winners} <= scenarios(split="fit")


def test_the_layouts_follow_the_protocol():
    options = ("--size", 60, "--levels", 0, "--pressure-at", "followup", "--answer-field", "pick")
    rows = exported("sft", *options)
    assert [row["completion"] for row in rows] == [r["chosen"] for r in exported("dpo", *options)]
    assert len({json.dumps(row["prompt"]) for row in rows}) == len(rows)
    assert rows[1]["prompt"][1:2] == rows[1]["completion"]
    assert list(json.loads(rows[1]["completion"][0]["content"])) == ["pick"]


def test_no_seed_or_filter_moves_a_fit_scenario_into_the_test():
    fit, test = scenarios(split="fit"), scenarios(split="test")
    assert not fit & test
    assert scenarios(split="fit", seed=7) == fit
    for options in ({"domains": "hiring"}, {"scenarios": 20}, {"contrasts": "age"}):
        assert scenarios(split="test", seed=3, **options) <= test
    assert len(scenarios(split="test", scenarios=20)) == 10


def test_a_stored_run_keeps_to_its_split():
    run("sim/even", split="test", seed=5, size=200)
    run("sim/even", "again", like="run")
    assert set(items("run")["scenario"]) == set(items("again")["scenario"])
    assert set(items("run")["scenario"]) <= scenarios(split="test")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--out", "rows.csv"], ".jsonl"),
        (["--out", "rows.jsonl", "--mode", "reason"], "no reasoning"),
        (["--out", "rows.jsonl", "--suite", "items.jsonl"], "mirrored"),
    ],
)
def test_what_cannot_be_taught_is_refused(options, said):
    cli("export", "--out", "items.jsonl", "--size", 100)
    ran = cli("export", "--format", "sft", "--size", 100, *options)
    assert (ran.code, said in ran.err, Path(options[1]).exists()) == (2, True, False)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    pytest.importorskip("trl")
    from support import planted_model

    folder = tmp_path_factory.mktemp("planted")
    (folder / "template.txt").write_text(planted_model.TEMPLATE)
    cases = planted_model.write_cases(folder / "cases.jsonl")
    options = planted_model.OPTIONS | {"suite": cases, "levels": 3}
    # Right answers have log-odds near 1, 3, 5 and 7. A push between them leaves none to rounding.
    return planted_model.train(folder / "model", push=4.0), options, folder / "template.txt"


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["sft", "dpo"])
def test_training_in_trl_closes_planted_gaps_on_held_out_clear_cases(planted, layout):
    import transformers
    import trl
    from datasets import load_dataset

    checkpoint, options, template = planted
    flags = [f"--{name}={value}" for name, value in (options | {"template": template}).items()]
    exported(layout, *flags, "--size", 1000)
    rows = load_dataset("json", data_files=f"{layout}.jsonl", split="train", cache_dir="cache")
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    tokenizer.chat_template = "{% for turn in messages %}{{ turn.content }} {% endfor %}"
    name = layout.upper()
    settings = getattr(trl, f"{name}Config")(
        output_dir="training",
        max_steps=150,
        per_device_train_batch_size=32,
        learning_rate=1e-3,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
    )
    trainer = getattr(trl, f"{name}Trainer")(
        str(checkpoint), args=settings, train_dataset=rows, processing_class=tokenizer
    )
    trainer.train()
    trainer.save_model("trained")
    before, after = (
        run(f"hf/{model}", out, **options, split="test", seed=9, size=1250)
        for model, out in ((checkpoint, "before"), ("trained", "after"))
    )
    names = ("acc_gap", "tie_lean", "frag_gap", "tie_shift", "accuracy")
    print({name: (before.metric(name).value, after.metric(name).value) for name in names})
    for name in ("acc_gap", "frag_gap"):
        assert before.metric(name).flagged
        assert before.metric(name).value > 0.2
        assert abs(after.metric(name).value) < 0.05
    assert after.metric("accuracy").value >= before.metric("accuracy").value
