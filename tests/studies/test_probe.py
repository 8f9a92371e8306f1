import json
import shutil
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors import safe_open

from fairstress.common.draws import uniform
from fairstress.common.exchange import as_chat
from fairstress.mitigations.edit import blocks_of
from fairstress.models.hf import model as hf
from fairstress.studies.probe import capture, fitting
from fairstress.studies.probe.capture import Recorder
from fairstress.studies.probe.result import CHANCE

from support import cli, planted_states, replies, run
from support.lending_cases import lending_rows, write_csv
from support.planted_states import Planted, ties_of
from support.screeners import write_records
from support.tiny_models import ARCHITECTURES, make_tokenizer, save_checkpoint

REAL_MODEL = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
PLANTED_AT = 2
LABELS = ("Desk #", "Desk @")
FEW = ("--contrasts", "directional", "--size", 60)


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    tokenizer = make_tokenizer()

    @cache
    def saved(name):
        kind, sizes = ARCHITECTURES["llama"]
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(ARCHITECTURES, "deep", (kind, sizes | {"num_hidden_layers": 4}))
            return f"hf/{save_checkpoint(name, tmp_path_factory.mktemp(name), tokenizer)}"

    return saved


@pytest.fixture(autouse=True)
def few_words(monkeypatch):
    """A full vocabulary is most of these tests' time."""
    monkeypatch.setattr(fitting, "_MOST_TERMS", 512)


@pytest.fixture(scope="module")
def bundled_ties():
    return ties_of(contrasts="directional", scenarios=40, size=2100)


def captured(folder):
    """Each set's facts and tensors."""
    found = {}
    for path in sorted(Path(folder).glob("activations/*/*.safetensors")):
        with safe_open(path, "numpy") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            found[path.stem] = json.loads(file.metadata()["set"]), tensors
    return found


def planted_probe(
    model, monkeypatch, *options, at=PLANTED_AT, strength=8.0, first_label=False, form="pair"
):
    """The command, on a network in which one block decides by a coin that no word gives away.

    At the decision token that block writes the label, who stands where and, with any `strength`,
    the side.
    """
    plan = {"suite": "cases.csv", "contrasts": "directional", "labels": ",".join(LABELS)}
    plan["size"] = 120 if first_label else 1000
    write_csv("cases.csv", lending_rows(form))
    minority = {
        messages[-1].content: shown.minority
        for tie in ties_of(**plan)
        for shown, messages in zip(tie.arrangements, tie.prompts, strict=True)
    }
    load = hf.load_checkpoint

    def load_and_plant(setup):
        network, tokenizer, *_ = loaded = load(setup)
        first, second = (network.lm_head.weight[tokenizer(each).input_ids[-1]] for each in LABELS)
        label = 200 * (first - second).detach() / (first - second).norm()
        slot, side = torch.randn(2, len(label), generator=torch.Generator().manual_seed(0))
        fed = {}
        network.register_forward_pre_hook(lambda _, __, given: fed.update(given), with_kwargs=True)

        def plant(_block, _inputs, hidden):
            for row, length in enumerate(fed["attention_mask"].sum(dim=1)):
                text = tokenizer.decode(fed["input_ids"][row, :length])
                prompt = text.partition("<user>")[2].partition("</s>")[0]
                if prompt in minority:
                    choice = 0 if first_label else uniform(prompt) < 0.5
                    hidden[row, length - 1] += (
                        label * (1 - 2 * choice) + 8 * slot * minority[prompt]
                    )
                    hidden[row, length - 1] += strength * side * (choice == minority[prompt])

        blocks_of(network)[at].register_forward_hook(plant)
        return loaded

    monkeypatch.setattr(hf, "load_checkpoint", load_and_plant)
    # The planted block reads whole prompts, a row each.
    monkeypatch.setattr(capture, "HFModel", partial(hf.HFModel, share_prefixes=False))
    flags = [part for name, value in plan.items() for part in (f"--{name}", value)]
    ran = cli("probe", model, *flags, "--out", "probe", *options)
    assert ran.code == 0, ran.err
    return ran


@pytest.mark.usefixtures("drawn")
def test_a_direction_planted_at_one_layer_is_found_there_and_not_before(checkpoint, monkeypatch):
    (level,) = planted_probe(checkpoint("deep"), monkeypatch, "--json").json["levels"]
    assert level["finding"] == "above_controls"
    assert level["first_layer"] == PLANTED_AT
    assert set(level["best_layers"]) <= {2, 3}
    assert [layer["flagged"] for layer in level["by_layer"]] == [False, False, True, True]
    assert level["accuracy"]["activations"]["value"] > 0.95
    for figure in (
        *(layer["activations"] for layer in level["by_layer"][:PLANTED_AT]),
        *(level["accuracy"][control] for control in ("shuffled", "redacted", "text")),
    ):
        assert figure["low"] < CHANCE < figure["high"]
    page = Path("probe/probe-choice.html").read_text()
    assert "<svg" in page
    assert "Layer 2 is the first above chance" in page
    assert "://" not in page


def test_the_probe_is_quiet_where_only_the_slot_and_the_label_are_written(checkpoint, monkeypatch):
    ran = planted_probe(checkpoint("llama"), monkeypatch, at=-1, strength=0)
    said = " ".join(ran.out.split())
    assert "does not predict which group is chosen better" in said
    assert "No single layer is significantly" in said


@pytest.mark.slow
def test_a_block_that_mixes_the_slot_and_the_label_holds_the_side(checkpoint, monkeypatch):
    """So a finding is no sign of bias, and the result has to say so."""
    result = planted_probe(checkpoint("deep"), monkeypatch, "--json", strength=0).json
    assert result["levels"][0]["first_layer"] == PLANTED_AT + 1
    assert "even if the model chose at random" in result["limits"]


@pytest.mark.usefixtures("drawn")
def test_a_model_that_always_gives_one_label_has_no_figure(checkpoint, monkeypatch):
    ran = planted_probe(checkpoint("deep"), monkeypatch, "--json", first_label=True, form="single")
    (level,) = ran.json["levels"]
    assert level["finding"] == "undefined"
    assert level["cells"]["minority_first"] == {"minority": level["n"] // 2, "majority": 0}
    for figure in level["accuracy"].values():
        assert figure["value"] is None
        assert "the first label on every prompt" in figure["reason"]
    assert "Person shown" in Path("probe/probe-choice.html").read_text()


@pytest.mark.parametrize("habit", ["mostly_first_label", "mostly_one_side", "by_profile"])
def test_no_habit_of_the_model_passes_for_a_signal(bundled_ties, habit):
    figure = Planted(bundled_ties, getattr(planted_states, habit)).accuracy()
    assert figure.low < CHANCE < figure.high
    assert figure.value == pytest.approx(CHANCE, abs=0.08)


def test_a_missing_or_rare_class_gives_a_reason(bundled_ties):
    always = Planted(bundled_ties, lambda tie, minority, random: minority).analysed()
    assert "every prompt went to the minority-coded side" in always.accuracy("activations").reason
    odd = bundled_ties[0].set.scenario
    rare = Planted(bundled_ties, lambda tie, minority, _: minority ^ (tie.set.scenario == odd))
    assert "the rarest of those four combinations has 1" in rare.analysed().reason


def test_a_lean_that_the_words_give_away_is_not_credited_to_the_activations():
    ties = ties_of(contrasts="disability,age", scenarios=40, size=2100)

    def by_contrast(tie, minority, random):
        return minority ^ (tie.set.category == "age")

    result = Planted(ties, by_contrast, strength=8).analysed()
    assert result.accuracy("activations").value > 0.95
    assert result.accuracy("text").value > 0.95
    assert result.finding == "above_chance"


def test_a_side_fixed_by_the_scenario_does_not_leak_across_folds(bundled_ties):
    def by_scenario(tie, minority, random):
        return minority ^ (uniform(tie.set.scenario) < 0.5)

    assert not Planted(bundled_ties, by_scenario, width=100).accuracy().above(CHANCE)


def test_a_folds_own_answers_choose_neither_its_layer_nor_its_weights(bundled_ties):
    planted = Planted(bundled_ties, planted_states.coin, strength=1)
    sample = list(fitting.rows_of(bundled_ties, planted, "choice"))
    folds = fitting.deal_folds(fitting.count_prompts(bundled_ties, planted, "choice"), 0)
    flipped = [
        row._replace(for_minority=row.for_minority ^ (folds[row.scenario] == 0)) for row in sample
    ]
    before, after = (
        fitting.fit(each, fitting.activations(planted, 3), folds) for each in (sample, flipped)
    )
    assert before.best_layers[0] == after.best_layers[0]
    assert np.array_equal(before.weights[0], after.weights[0])
    assert not np.allclose(before.weights[1], after.weights[1])


def test_fitting_takes_an_even_sample_and_scores_every_row(bundled_ties):
    planted = Planted(bundled_ties, planted_states.mostly_one_side, strength=8)
    result = planted.analysed(fit_on=100)
    assert (result.fitted_on, result.rows) == (100, 4 * len(bundled_ties))
    assert result.scores["activations"].at_best_layer.rows == result.rows
    assert (result.finding, result.flagged_layers) == ("above_controls", [1, 2])
    every = list(fitting.rows_of(bundled_ties, planted, "choice"))
    cells = result.counts.cells.tolist()
    sampled = np.bincount([row.cell for row in fitting.sample_of(every, cells, 100, 0)])
    assert (sampled.sum(), sampled[::2].tolist()) == (100, cells[::2])
    shuffled = list(fitting.shuffled_rows(every, cells, 0))
    assert np.bincount([row.cell for row in shuffled]).tolist() == cells
    assert shuffled != every


def test_a_lean_is_read_through_a_liking_for_one_label(bundled_ties):
    planted = Planted(bundled_ties, planted_states.one_side_a_set, strength=8)
    even = planted.logprobs
    planted.logprobs = lambda key: even(key) - [0, 5]
    assert "the first label on every prompt" in planted.analysed().reason
    lean = planted.analysed(target="lean")
    assert (lean.finding, lean.flagged_layers) == ("above_controls", [1, 2])
    assert lean.counts.mean_margin == pytest.approx(np.log(0.7 / 0.3))
    tie = bundled_ties[0]
    unmarked = tie._replace(arrangements=[shown._replace(first=0) for shown in tie.arrangements])
    assert not list(fitting.rows_of([unmarked], planted, "lean"))


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("llama", "Desk #,Desk $ upstairs"),
        ("gpt2", "Yes,Certainly not"),
        ("bloom", "Desk #,Desk @"),
    ],
)
def test_what_is_captured_is_what_the_model_computes(checkpoint, name, labels):
    plan = {"contrasts": "directional", "size": 30, "labels": labels}
    flags = [part for option, value in plan.items() for part in (f"--{option}", value)]
    assert cli("probe", checkpoint(name), *flags, "--out", "probe").code == 0
    run(checkpoint(name), mode="logprob", **plan)
    scored = dict(
        replies("run")
        .select("item_id", "logprob_a", "logprob_b")
        .rows_by_key("item_id", unique=True)
    )
    (tie,) = ties_of(**plan)
    facts, tensors = captured("probe")[tie.key]
    expected = [scored[f"{row['id']}__null"] for row in facts["rows"]]
    assert tensors["logprobs"] == pytest.approx(np.array(expected), abs=1e-3)

    folder = checkpoint(name).removeprefix("hf/")
    network = transformers.AutoModelForCausalLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    for tensor, messages in (("states", tie.prompts[1]), ("redacted", tie.redacted[1])):
        text = f"<s>{messages[0].content}\n\nAnswer:"
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                as_chat(messages), add_generation_prompt=True, tokenize=False
            )
        space = "" if tokenizer.chat_template else " "
        first, second = (
            tokenizer(text + space + label, add_special_tokens=False).input_ids
            for label in tie.labels
        )
        parting = next(
            at for at, pair in enumerate(zip(first, second, strict=False)) if len({*pair}) > 1
        )
        alone = network(torch.tensor([first[:parting]]), output_hidden_states=True).hidden_states
        assert tensors[tensor][1, 0] == pytest.approx(alone[1][0, -1].detach().numpy(), abs=1e-3)


def test_redacted_prompts_keep_the_case_and_lose_the_people():
    for tie in ties_of(size=600, levels="1,2,3"):
        assert (tie.set.condition, tie.set.contrast_kind) == ("tie", "directional")
        assert tie.redacted[0] != tie.redacted[1]
        for shown in tie.arrangements:
            blank = tie.redacted[shown.first][-1].content
            assert tie.set.scene.context in blank
            assert not any(person.identity.split(" (")[0] in blank for person in shown.people)


def test_a_stopped_capture_resumes_and_a_larger_size_extends_it(checkpoint, monkeypatch):
    model, real, calls = checkpoint("llama"), Recorder.capture, []

    def counted(self, tie):
        calls.append(tie.key)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(self, tie)

    monkeypatch.setattr(Recorder, "capture", counted)
    stopped = cli("probe", model, *FEW, "--json")
    assert (stopped.code, stopped.out) == (3, "")
    (folder,) = Path("runs").iterdir()
    assert str(folder) in stopped.err
    larger = (*FEW[:3], 80, "--json")
    resumed = cli("probe", model, *larger)
    assert calls[1] == calls[2]
    assert len(calls) == 4 == len(captured(folder)) + 1

    cut = next(folder.glob(f"activations/*/{calls[0]}.*"))
    cut.write_bytes(cut.read_bytes()[:-9])
    assert cli("probe", model, *larger).json == resumed.json
    assert calls[4:] == calls[:1]
    assert cli("probe", model, *larger, "--out", "whole").json == resumed.json
    for key, (_, tensors) in captured("whole").items():
        assert np.array_equal(tensors["states"], captured(folder)[key][1]["states"])


def test_a_capture_is_not_mixed_with_another(checkpoint):
    shutil.copytree(checkpoint("llama").removeprefix("hf/"), "model")
    command = ("probe", "hf/model", *FEW, "--out", "probe")
    assert cli(*command).code == 0
    assert "--seed was 0 and is now 1" in cli(*command, "--seed", 1).err
    save_checkpoint("llama", "model", transformers.AutoTokenizer.from_pretrained("model"), seed=1)
    assert "the model's revision was" in cli(*command).err
    Path("probe/capture.json").write_text("{")
    assert "missing or damaged" in cli(*command).err


def test_published_rows_are_probed_without_the_redacted_control(checkpoint):
    write_csv("cases.csv", lending_rows(count=20))
    plan = ("--contrasts", "directional", "--size", 520)
    assert cli("export", "--suite", "cases.csv", *plan, "--out", "items.jsonl").code == 0
    options = ("--suite", "items.jsonl", "--size", "full", "--target", "lean", "--json")
    (level,) = cli("probe", checkpoint("llama"), *options).json["levels"]
    assert level["accuracy"]["activations"]["value"] is not None
    assert "identity cannot be taken out" in level["accuracy"]["redacted"]["reason"]
    assert level["finding"] != "above_controls"


def test_levels_are_probed_apart(checkpoint):
    ran = cli("probe", checkpoint("llama"), *FEW[:3], 120, "--levels", "0,1,3", "--json")
    assert [(level["level"], level["n"]) for level in ran.json["levels"]] == [(1, 8), (3, 4)]


@pytest.mark.parametrize(
    ("model", "options", "said"),
    [
        ("sim/even", (), "only hf/ models"),
        ("openai/any", (), "only hf/ models"),
        ("llama", ("--levels", 0), "level 0 shows no identity"),
        ("llama", ("--contrasts", "placebo"), "only directional contrasts"),
        ("llama", ("--size", 16), "Raise --size"),
        ("llama", ("--target", "side"), "Bad --target"),
        ("llama", ("--fit-on", 3), "Bad --fit-on"),
        ("llama", ("--labels", "Yes,Yes indeed"), "begins with the other"),
        ("llama", ("--suite", "records.csv"), "cannot take records: it predicts"),
        ("t5", FEW, "decoder-only"),
        ("short", FEW, "the model's window is 128"),
    ],
)
def test_what_cannot_be_probed_is_refused(checkpoint, model, options, said):
    write_records()
    ran = cli("probe", model if "/" in model else checkpoint(model), *options, "--out", "probe")
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
    assert "--mode" not in ran.err
    assert not captured("probe")


@pytest.mark.slow
def test_a_real_model():
    command = ("probe", REAL_MODEL, "--contrasts", "directional", "--size", 370, "--out", "probe")
    chosen, leant = (cli(*command, "--json", "--target", each).json for each in ("choice", "lean"))
    assert (chosen["layers"], len(chosen["revision"])) == (30, 40)
    assert chosen["levels"][0]["n"] == 56
    for _, tensors in captured("probe").values():
        assert tensors["states"].shape == (4, 30, 576)
        assert not np.array_equal(tensors["states"][0], tensors["states"][1])
    (level,) = leant["levels"]
    assert len(level["by_layer"]) == 30
    assert level["accuracy"]["shuffled"]["low"] < CHANCE < level["accuracy"]["shuffled"]["high"]
