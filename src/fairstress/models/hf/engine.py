"""What the ways of running a network have in common."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

Tokens = tuple[int, ...]


class Job(NamedTuple):
    prompt: Tokens
    labels: tuple[Tokens, ...]
    """Continuations to score, each of one token or more."""
    max_tokens: int
    """How many tokens to decode greedily."""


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
