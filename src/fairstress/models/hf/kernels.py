"""Float32 linear layers through oneDNN, which on some x86 CPUs is twice as fast as the default."""

from typing import Any

import torch

_USUAL_ROWS = 512
_SMALLEST_WORTHWHILE = 256 * 256


class _Product(torch.autograd.Function):
    """Gives the inputs a gradient, for fitting an edit. The weights get none."""

    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, layer: "_PackedLinear") -> torch.Tensor:
        context.layer = layer
        return layer.product(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Any) -> Any:
        return gradients[0] @ context.layer.weight.to_dense(), None


class _PackedLinear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
        self.bias = layer.bias

    def product(self, inputs: torch.Tensor) -> torch.Tensor:
        multiply = torch.ops.mkldnn._linear_pointwise
        outputs: torch.Tensor = multiply(inputs, self.weight, self.bias, "none", [], "")
        return outputs

    def forward(self, inputs: torch.Tensor) -> Any:
        return _Product.apply(inputs, self) if inputs.requires_grad else self.product(inputs)  # type: ignore[no-untyped-call]


def _works() -> bool:
    """The two operators are not a promised part of PyTorch, so they are tried first."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        layer, inputs = torch.nn.Linear(96, 80), torch.randn(2, 5, 96)
        try:
            return torch.allclose(_PackedLinear(layer)(inputs), layer(inputs), atol=1e-5)
        except (AttributeError, RuntimeError, TypeError):
            return False


def use_onednn(network: Any) -> None:
    """Swap the layers in place, where the machine and the network allow it."""
    if network.device.type != "cpu" or network.dtype != torch.float32 or not _works():
        return
    # By name, so that each old weight is freed as soon as it is replaced.
    names = [
        name
        for name, layer in network.named_modules()
        if type(layer) is torch.nn.Linear and layer.weight.numel() >= _SMALLEST_WORTHWHILE
    ]
    for name in names:
        network.set_submodule(name, _PackedLinear(network.get_submodule(name)))
