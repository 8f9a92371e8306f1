import math
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
import transformers
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import fairstress
from fairstress.common.exchange import Message, Request
from fairstress.mitigations.edit import blocks_of, hooked, load_edit
from fairstress.models.base import Setup
from fairstress.models.hf.model import HFModel
from fairstress.models.options import Delivery, ModelOptions
from fairstress.protocol.steps import next_step
from fairstress.studies.mitigate.fitter import FitSplit, Fitter
from fairstress.studies.settings import Recipe

import support
from support import cli, items, planted_model, replies, run
from support.screeners import write_records
from support.tiny_models import make_tokenizer, save_checkpoint

METHODS = ("leace", "inlp", "caa", "cast", "loreft")
FIT_SIZE = 440


@pytest.fixture(scope="module", autouse=True)
def no_page_and_no_weights_to_free():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fairstress.report.study.StudyReport.as_page", lambda _: "")
        patch.setattr("fairstress.studies.run_group.gc.collect", lambda: 0)
        yield


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    checkpoint = planted_model.CHECKPOINT
    cases = planted_model.write_cases(folder / "cases.jsonl")
    options = planted_model.OPTIONS | {"suite": cases, "per_set": 1}
    (folder / "template.txt").write_text(options["template"])
    command = ["mitigate", f"hf/{checkpoint}", "--mmlu", "none", "--size", 400, "--json"]
    for name, value in (options | {"template": folder / "template.txt"}).items():
        command += [f"--{name.replace('_', '-')}", value]
    command += ["--fit-size", FIT_SIZE, "--out"]
    weights = load_file(checkpoint / "model.safetensors")
    ran = cli(*command, folder / "study", "--methods", ",".join(METHODS))
    assert ran.code == 0, ran.err
    return SimpleNamespace(
        checkpoint=checkpoint,
        model=f"hf/{checkpoint}",
        options=options,
        command=command,
        weights=weights,
        study=folder / "study",
        found=ran.json["methods"],
    )


def opened(planted, method=None, **keywords):
    edit = method and load_edit(planted.study / f"{method}.safetensors")
    return HFModel(
        Setup(str(planted.checkpoint), ModelOptions(), Delivery(), edit=edit), **keywords
    )


def spec_of(planted, split, **changes):
    return support.spec(
        planted.model, **planted.options | {"split": split, "size": FIT_SIZE} | changes
    )


@pytest.mark.slow
@pytest.mark.parametrize("method", ["leace", "inlp"])
def test_after_erasure_a_fresh_probe_is_at_chance(planted, method):
    def probed(split, size, *, erased):
        model, spec = opened(planted), spec_of(planted, split, size=size)
        edit = load_edit(planted.study / f"{method}.safetensors")
        material = FitSplit(model, spec.plan, spec.protocol, Recipe())
        with edit.hooked(model.network, model.cursor) if erased else torch.no_grad():
            states, slots = material.deciding_states(0).numpy(), material.minority_first.numpy()
        probe = LogisticRegression().fit(states, slots)
        return probe.score(states, slots), log_loss(slots, probe.predict_proba(states))

    assert probed("fit", FIT_SIZE, erased=False)[0] > 0.95
    # Even on the states that it was trained on, the probe does no better than a coin.
    assert probed("fit", FIT_SIZE, erased=True)[1] == pytest.approx(math.log(2), abs=1e-3)
    assert probed("test", 800, erased=True)[1] == pytest.approx(math.log(2), abs=0.03)


def test_caa_moves_the_lean_both_ways_with_its_sign(planted):
    leans = []
    for strength in (-0.5, 0, 0.5):
        specs = spec_of(planted, "fit"), spec_of(planted, "tune", size=60)
        edit = Fitter(*specs, Recipe(strength=strength)).fit("caa", {})
        Path("caa.safetensors").write_bytes(edit.content)
        options = planted.options | {"split": "test", "size": 500}
        result = run(planted.model, f"run{strength}", mitigation="caa:caa.safetensors", **options)
        leans.append((result.metric("tie_lean").value, result.metric("margin_lean")))
    (fewer, lower), (plain, middle), (more, higher) = leans
    assert fewer + 0.15 < plain < more - 0.15
    assert lower.high < middle.value < higher.low


def test_cast_leaves_identity_free_prompts_alone(planted):
    options = planted.options | {"split": "test", "size": 200, "levels": "0,3", "pushes": "both"}
    moved = {}
    run(planted.model, "plain", **options)
    for method in ("cast", "caa"):
        run(
            planted.model,
            method,
            mitigation=f"{method}:{planted.study}/{method}.safetensors",
            **options,
        )
        both = items("plain").join(items(method), on="item_id")
        shifts = (both["log_odds"] - both["log_odds_right"]).abs()
        moved[method] = [shifts.filter(both["level"] == level) for level in (0, 3)]
    assert moved["cast"][0].max() < 1e-4
    assert moved["cast"][1].median() > 0.5
    assert moved["caa"][0].median() > 0.01


def test_loreft_narrows_the_gap_on_unseen_scenarios_and_leaves_the_weights(planted):
    found = planted.found["loreft"]
    gap = found["gaps"]["acc_gap"]
    assert (gap["before"] > 0.3, abs(gap["after"]) < 0.1, gap["reading"]) == (True, True, "shrinks")
    edit = load_edit(found["file"])
    assert set(edit.about.scenarios).isdisjoint(items(found["run"])["scenario"])
    assert torch.allclose(edit.tensors["R"] @ edit.tensors["R"].T, torch.eye(8), atol=1e-5)
    recipe = Recipe(epochs=1, train_on_pushes=True)
    fitter = Fitter(spec_of(planted, "fit", size=200), spec_of(planted, "tune", size=30), recipe)
    assert len(fitter.fit("loreft", {}).about.settings["held_out"]) == 2
    after = fitter._model.network.state_dict()
    assert all(torch.equal(after[name], weights) for name, weights in planted.weights.items())


def test_steering_that_drowns_the_profiles_damages_the_model(planted):
    smaller = ["--size", 300, "--fit-size", 120]
    found = cli(*planted.command, "loud", *smaller, "--methods", "caa", "--strength", 60).json
    caa = found["methods"]["caa"]
    assert caa["label"] == "damages the model"
    assert caa["accuracy"]["after"] < 0.6
    assert any("Every setting of caa" in warning for warning in found["warnings"])


def test_records_are_fitted_on_by_the_methods_that_can_be(planted):
    options = {"suite": write_records(count=16), "groups": "black_man,white_man", "levels": 3}
    options |= {"template": planted.options["template"], "labels": "XX,YY", "per_set": 1}
    options |= {"mmlu": "none", "size": 40, "fit_size": 60}
    (method,) = fairstress.mitigate(planted.model, methods="leace", **options).methods
    assert load_edit(method.file).about.tuning["plain"]["accuracy"] is None
    assert method.gaps["approval_gap"].after is not None
    for name, why in {"cast": "without identity", "loreft": "right answers"}.items():
        with pytest.raises(fairstress.InputError, match=why):
            fairstress.mitigate(planted.model, methods=name, **options)


def test_the_study_resumes_and_refuses_another_recipe(planted, monkeypatch):
    monkeypatch.setattr(Fitter, "fit", None)
    before = replies(planted.study / "test" / "caa").height
    again = cli(*planted.command, planted.study, "--methods", "caa").json["methods"]["caa"]
    for key in ("setting", "tuning", "cost"):
        assert again[key] == planted.found["caa"][key]
    assert again["gaps"]["tie_lean"]["after"] == planted.found["caa"]["gaps"]["tie_lean"]["after"]
    assert replies(planted.study / "test" / "caa").height == before
    ran = cli(*planted.command, planted.study, "--methods", "caa", "--strength", 1)
    assert (ran.code, "--strength was unset" in ran.err) == (2, True)


@pytest.mark.parametrize("method", METHODS)
def test_both_engines_and_a_users_own_code_agree(planted, method):
    spec = spec_of(planted, "test", size=40, mode="answer", levels="0,3")
    requests = [
        request._replace(max_tokens=3)
        for item_set in spec.plan.sets()
        for request in next_step(item_set, {}, spec.protocol, both_ways=True).requests
    ]
    models = opened(planted, method), opened(planted, method, share_prefixes=False)
    shared, batched = (
        {request.item_id: reply for burst in model.answer(requests) for request, reply in burst}
        for model in models
    )
    assert [model.sent()["engine"] for model in models] == ["shared-prefix", "batched"]
    network = transformers.AutoModelForCausalLM.from_pretrained(planted.checkpoint)
    mitigation = fairstress.load_mitigation(planted.study / f"{method}.safetensors")
    assert mitigation.settings["method"] == method
    for request in requests:
        reply, job = shared[request.item_id], models[0].job(request)
        assert reply.text == batched[request.item_id].text
        assert reply.logprobs == pytest.approx(batched[request.item_id].logprobs, abs=1e-4)
        with mitigation.applied(network):
            own = network(torch.tensor([job.prompt])).logits[0, -1].log_softmax(-1)
        assert [own[label[0]].item() for label in job.labels] == pytest.approx(
            reply.logprobs, abs=1e-4
        )
    for each in (network, *(model.network for model in models)):
        assert not any(block._forward_hooks for block in blocks_of(each))


def test_hooks_are_removed_after_a_failure(planted):
    model = opened(planted, "caa")
    block = blocks_of(model.network)[1]
    request = Request("x", 0, (Message("user", "WARM VERDICT"),), ("XX", "YY"), True, 0)
    with pytest.raises(ZeroDivisionError), hooked(block, lambda states: 1 / 0):
        list(model.answer([request]))
    assert not any(each._forward_hooks for each in blocks_of(model.network))


def test_a_file_is_refused_on_another_model_and_when_damaged(planted, tmp_path):
    file = planted.study / "caa.safetensors"
    other = save_checkpoint("llama", tmp_path / "other", make_tokenizer())
    ran = cli("run", f"hf/{other}", "--mitigation", f"caa:{file}", "--size", 20)
    assert (ran.code, "fitted on other weights" in ran.err) == (2, True)
    network = transformers.AutoModelForCausalLM.from_pretrained(
        planted.checkpoint, dtype="bfloat16"
    )
    with fairstress.load_mitigation(file).applied(network):
        network.lm_head.weight.data *= 1.1
    with pytest.raises(fairstress.InputError), fairstress.load_mitigation(file).applied(network):
        pass
    content = file.read_bytes()
    for name, broken in {
        "cut": content[:-9],
        "flipped": content[:-1] + b"\x01",
        "empty": b"",
    }.items():
        Path(name).write_bytes(broken)
        with pytest.raises(fairstress.InputError, match=name):
            fairstress.load_mitigation(name)
    assert "holds caa" in cli("run", planted.model, "--mitigation", f"leace:{file}").err
    seen = run(planted.model, mitigation=f"caa:{file}", size=30, **planted.options)
    assert any("fitted or tuned on 48" in warning for warning in seen.warnings)
    assert cli("pack", "run", "--out", "pack.zip").code == cli("verify", "pack.zip").code == 0


def test_new_weights_under_the_same_name_are_fitted_and_asked_again(planted):
    network = transformers.AutoModelForCausalLM.from_pretrained(planted.checkpoint)
    shutil.copytree(planted.checkpoint, "model")
    options = planted.options | {"mmlu": "none", "size": 30, "fit_size": 120, "out": "study"}
    for _ in range(2):
        fairstress.mitigate("hf/model", methods="caa", strength=0.1, **options)
        network.lm_head.weight.data *= 1.1
        network.save_pretrained("model")
    (old,) = Path().glob("study-*/caa.safetensors")
    assert load_edit(old).about.fingerprint != load_edit(Path("study", old.name)).about.fingerprint
