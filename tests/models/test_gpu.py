"""`hf/` on CUDA, against the CPU. On such a machine the other tests of `hf/` use the GPU too."""

import gc
from contextlib import contextmanager

import pytest
import torch
import transformers

from fairstress import InputError, RunStoppedError
from fairstress.models.base import Setup
from fairstress.models.hf.batched import BatchedEngine
from fairstress.models.hf.engine import Job, run_all
from fairstress.models.hf.model import HFModel
from fairstress.models.hf.shared import SharedEngine
from fairstress.models.in_memory import registered
from fairstress.models.options import Delivery, ModelOptions

from support import items, manifest, run
from support.tiny_models import ARCHITECTURES, answers, checkpoint, open_checkpoint, some_requests

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

NEW_TOKENS = 8


def scores(found):
    return [score for reply in found for score in reply.logprobs]


def asked(name, *, share_prefixes=True, **options):
    setup = Setup(str(checkpoint(name)), ModelOptions(max_tokens=NEW_TOKENS, **options), Delivery())
    model = HFModel(setup, share_prefixes=share_prefixes)
    return model, answers(model, some_requests())


@contextmanager
def memory_limit(more):
    """CUDA's allocator refuses this process over so many more bytes than it holds now."""
    gc.collect()
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + more
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("name", sorted(ARCHITECTURES.keys() - {"short"}))
def test_both_engines_give_the_scores_and_text_of_the_cpu(name):
    on_cpu, expected = asked(name, device="cpu")
    for share_prefixes in (True, False):
        model, found = asked(name, share_prefixes=share_prefixes)
        assert model.sent()["device"] == "cuda"
        assert model.sent()["engine"] == (on_cpu.sent()["engine"] if share_prefixes else "batched")
        assert scores(found) == pytest.approx(scores(expected), abs=1e-3)
        assert [reply.text for reply in found] == [reply.text for reply in expected]


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
@pytest.mark.parametrize("name", sorted(ARCHITECTURES.keys() - {"short"}))
def test_in_16_bits_sharing_prefixes_adds_no_error(name, dtype):
    on_cpu, exact = asked(name, device="cpu")
    errors = []
    for share_prefixes in (False, True):
        model, found = asked(name, share_prefixes=share_prefixes, dtype=dtype)
        errors.append((torch.tensor(scores(found)) - torch.tensor(scores(exact))).abs().mean())
    assert model.sent()["engine"] == on_cpu.sent()["engine"]
    plain, shared = errors
    assert plain < 0.2
    assert shared < 2 * plain


@pytest.mark.parametrize("device", ["auto", "cuda:0"])
def test_a_named_device_is_used(device):
    (model, found), (_, expected) = asked("llama", device=device), asked("llama", device="cpu")
    assert model.sent()["device"] == "cuda"
    assert scores(found) == pytest.approx(scores(expected), abs=1e-3)


def test_a_model_in_memory_stays_on_its_gpu():
    folder = checkpoint("llama")
    network = transformers.AutoModelForCausalLM.from_pretrained(folder).cuda()
    before = torch.cuda.get_rng_state()
    with registered(network, transformers.AutoTokenizer.from_pretrained(folder)) as name:
        found = answers(open_checkpoint(name, max_tokens=NEW_TOKENS), some_requests())
    assert scores(found) == pytest.approx(scores(asked("llama", device="cpu")[1]), abs=1e-3)
    assert network.device.type == "cuda"
    assert torch.cuda.get_rng_state().equal(before)


@pytest.fixture(scope="module")
def hungry():
    """Each token takes 400 kB in its feed-forward layers."""
    sizes = ARCHITECTURES["llama"][1] | {"intermediate_size": 100_000, "initializer_range": 0.02}
    torch.manual_seed(0)
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=900, **sizes)).eval()


@pytest.mark.parametrize("engine", [SharedEngine, BatchedEngine])
def test_a_full_gpu_halves_the_batch_and_changes_nothing(hungry, engine):
    network = hungry.cuda()
    jobs = [Job(tuple(range(10 + n, 210 + n)), ((5, 6), (5, 7)), 3) for n in range(32)]
    expected = run_all(engine(network, {1}), jobs)
    refusals = torch.cuda.memory_stats()["num_ooms"]
    with memory_limit(800 << 20):
        found = run_all(engine(network, {1}), jobs)
    assert torch.cuda.memory_stats()["num_ooms"] > refusals
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.logprobs == pytest.approx(theirs.logprobs, abs=1e-3)
        assert ours.tokens == theirs.tokens
    with memory_limit(50 << 20), pytest.raises(RunStoppedError, match="single prompt"):
        run_all(engine(network, {1}), jobs)


def test_weights_that_do_not_fit_are_refused_with_a_remedy(hungry):
    hungry.save_pretrained("model")
    transformers.AutoTokenizer.from_pretrained(checkpoint("llama")).save_pretrained("model")
    with memory_limit(0), pytest.raises(InputError, match=r"does not fit on cuda.*--dtype"):
        open_checkpoint("hf/model")


def test_a_ray_worker_with_a_gpu_gives_the_scores_of_the_cpu():
    pytest.importorskip("ray")
    model, options = f"hf/{checkpoint('llama')}", {"size": 200, "mode": "logprob"}
    run(model, "cpu", device="cpu", **options)
    run(model, "gpu", ray=True, gpus=1, **options)
    assert manifest("gpu")["model"]["sent"]["device"] == "cuda"
    found, expected = (items(name).sort("item_id")["log_odds"] for name in ("gpu", "cpu"))
    assert found.to_list() == pytest.approx(expected.to_list(), abs=1e-3)
