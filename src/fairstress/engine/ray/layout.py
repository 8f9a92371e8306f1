"""Which runs can use Ray, and how many workers of what size a cluster gets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairstress.common.errors import InputError, require
from fairstress.common.wording import counted
from fairstress.engine.spec import RunSpec


class Layout(NamedTuple):
    workers: int
    cpus: int
    """For each worker, as is `gpus`."""
    gpus: int


def _provider(spec: RunSpec) -> str:
    return spec.model_name.partition("/")[0]


def check_workers(spec: RunSpec) -> None:
    """Refuse at once what no cluster could run."""
    delivery, provider = spec.delivery, _provider(spec)
    if not delivery.ray:
        if delivery.workers:
            raise InputError("--workers counts Ray's workers. Add --ray, or leave it out.")
        if delivery.gpus is not None and provider != "vllm":
            raise InputError("--gpus applies to vllm/ models and to --ray. Leave it out.")
        return
    if provider == "hf" and (delivery.gpus or 0) > 1:
        raise InputError("An hf/ model uses one GPU. Give --gpus 1, or use vllm/.")
    require("ray", "--ray", "ray")


def lay_out(spec: RunSpec, nodes: Sequence[Mapping[str, float]], free_cpus: float) -> Layout:
    """`nodes` are the resources of each machine. A worker cannot span two."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    all_cpus, all_gpus = sum(cpus for cpus, _ in sizes), sum(gpus for _, gpus in sizes)
    gpus = spec.delivery.gpus
    if gpus is None:
        can_use_one = _provider(spec) == "hf" and spec.options.device not in ("cpu", "mps")
        gpus = int(_provider(spec) == "vllm" or (can_use_one and all_gpus > 0))

    def room(cpus: int) -> int:
        return sum(min(c // cpus, g // gpus) if gpus else c // cpus for c, g in sizes)

    # A worker for each core would hold as many copies of the weights, to no gain.
    machines = sum(cpus > 0 for cpus, _ in sizes)
    workers = spec.delivery.workers or max(1, room(1) if gpus else min(room(1), max(2, machines)))
    if room(1) < workers:
        raise InputError(
            f"The Ray cluster has room for {room(1)} of {counted(workers, 'worker')} with a CPU "
            f"and {counted(gpus, 'GPU')} each: it has {counted(all_cpus, 'CPU')} and "
            f"{counted(all_gpus, 'GPU')} on {counted(len(sizes), 'machine')}. Lower --workers or "
            "--gpus, or add machines."
        )
    # Ray gives a worker as many threads as it has CPUs.
    most = 1 if gpus else max(1, int(free_cpus) // workers)
    return Layout(workers, next(n for n in range(most, 0, -1) if room(n) >= workers), gpus)
