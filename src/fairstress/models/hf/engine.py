"""What the ways of running a network share: jobs, outputs, and running out of memory."""

import gc
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import torch

from fairstress.common.errors import RunStoppedError

T = TypeVar("T")
Tokens = tuple[int, ...]
_OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "bad_alloc")


class Job(NamedTuple):
    prompt: Tokens
    labels: tuple[Tokens, ...]
    """Continuations to score, each of one token or more."""
    max_tokens: int
    """How many tokens to decode greedily."""
    enough: Callable[[Tokens], bool] | None = None
    """Whether the reply can end at these tokens. An engine that cannot ask may decode on."""

    @property
    def length(self) -> int:
        return len(self.prompt) + max([self.max_tokens, *map(len, self.labels)])

    def ends_at(self, tokens: Tokens, stop_tokens: Collection[int]) -> bool:
        if len(tokens) >= self.max_tokens or tokens[-1] in stop_tokens:
            return True
        return self.enough is not None and self.enough(tokens)


class Output(NamedTuple):
    logprobs: tuple[float, ...]
    """For each label, summed over its tokens."""
    tokens: Tokens
    """The greedy continuation, with its stop token if it reached one."""


class Engine(Protocol):
    name: str

    def run(self, jobs: Sequence[Job]) -> Iterator[dict[int, Output]]:
        """After each pass of the network, the jobs that it finished, by index."""


def run_all(engine: Engine, jobs: Sequence[Job]) -> list[Output]:
    outputs = {index: output for done in engine.run(jobs) for index, output in done.items()}
    return [outputs[index] for index in range(len(jobs))]


def is_out_of_memory(error: BaseException) -> bool:
    said = str(error).lower()
    by_type = isinstance(error, MemoryError | torch.OutOfMemoryError)
    return by_type or any(sign in said for sign in _OUT_OF_MEMORY)


def if_it_fits(work: Callable[[], T]) -> T | None:
    """None if memory runs out, by when the traceback no longer holds the failed tensors."""
    try:
        return work()
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
    return None


def overflow() -> RunStoppedError:
    return RunStoppedError(
        "The model's numbers overflowed, so it gave no usable score. Start a new run with --dtype "
        "bfloat16 or float32."
    )


def halved(prompts: int) -> int:
    """How many prompts to try at once, now that so many did not fit."""
    if prompts <= 1:
        raise RunStoppedError(
            "The model ran out of memory on a single prompt. Free some memory, or start a new run "
            "with --dtype bfloat16 or another --device."
        )
    gc.collect()
    torch.cuda.empty_cache()
    return prompts // 2
