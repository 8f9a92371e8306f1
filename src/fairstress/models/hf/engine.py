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

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Output]]:
        """Each job's index and output, as soon as it is ready."""
