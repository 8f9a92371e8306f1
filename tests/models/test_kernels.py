"""Faster layers on CPUs, and the output head in 16 bits."""

import pytest
import torch
import transformers

from fairstress.models.hf import kernels
from fairstress.models.hf.kernels import has_bfloat16, upcast_bfloat16, use_float32_head, use_onednn


def network_on(capability, monkeypatch, bfloat16=False):
    monkeypatch.setattr(kernels, "has_bfloat16", lambda: bfloat16)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: capability)
    sizes = {"hidden_size": 256, "intermediate_size": 600, "num_hidden_layers": 1}
    config = transformers.LlamaConfig(vocab_size=2000, mlp_bias=True, **sizes)
    torch.manual_seed(0)
    return transformers.AutoModelForCausalLM.from_config(config, dtype="bfloat16")


@pytest.mark.parametrize("tokens", [1, 40])
@pytest.mark.parametrize("cpu", ["AVX2", "AVX512"])
def test_an_upcast_layer_gives_the_same_product_from_the_same_weights(monkeypatch, cpu, tokens):
    network = network_on(cpu, monkeypatch).requires_grad_(False)
    block = network.model.layers[0].mlp
    plain, inputs = block.up_proj, torch.randn(2, tokens, 256).bfloat16()
    plain.bias.normal_()
    upcast_bfloat16(network)
    assert block.up_proj is not plain
    assert block.up_proj.weight is plain.weight
    torch.testing.assert_close(block.up_proj(inputs), plain(inputs))


@pytest.mark.parametrize(("cpu", "bfloat16"), [("AVX512", True), ("DEFAULT", False)])
def test_other_cpus_keep_their_own_product(monkeypatch, cpu, bfloat16):
    network = network_on(cpu, monkeypatch, bfloat16)
    upcast_bfloat16(network)
    assert type(network.model.layers[0].mlp.up_proj) is torch.nn.Linear


@pytest.mark.skipif(not has_bfloat16(), reason="this CPU has no bfloat16")
def test_a_packed_bfloat16_layer_gives_the_same_product_and_gradient(monkeypatch):
    network = network_on("AVX512", monkeypatch, bfloat16=True).requires_grad_(False)
    block = network.model.layers[0].mlp
    plain, inputs = block.up_proj, torch.randn(2, 40, 256).bfloat16().requires_grad_()
    use_onednn(network)
    assert block.up_proj is not plain
    found, expected = block.up_proj(inputs), plain(inputs)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), inputs) for y in (found, expected)))


@pytest.mark.parametrize("cpu", ["AVX2", "DEFAULT"])
def test_the_likely_tokens_logits_are_not_rounded_to_16_bits(monkeypatch, cpu):
    network = network_on(cpu, monkeypatch).requires_grad_(False)
    states = (30 * torch.randn(2, 9, 256)).bfloat16()[:, 4:]
    exact = states.float() @ network.lm_head.weight.float().T
    upcast_bfloat16(network)
    use_float32_head(network)
    use_onednn(network)
    logits, likely = network.lm_head(states), exact.topk(200).indices
    torch.testing.assert_close(
        logits.gather(-1, likely), exact.gather(-1, likely), atol=1e-4, rtol=0
    )
    torch.testing.assert_close(logits, exact, atol=1e-4, rtol=2**-7)
