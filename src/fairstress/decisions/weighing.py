"""Settles which of the answers in one reply counts."""

from collections.abc import Iterable
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Weight(IntEnum):
    """A weightier answer overrides a lighter one that came before it."""

    PART = -1
    UNCLEAR = 0
    """It may be the answer, so it can contradict, but it is never read."""
    PLAIN = 1
    OVERALL = 2
    FINAL = 3


def sole(answers: Iterable[T]) -> T | None:
    """None unless they all agree."""
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def hold(held: dict[Weight, T | None], weight: Weight, answer: T | None) -> dict[Weight, T | None]:
    """One is kept of each weight. None is one that cannot be used, as are two that disagree."""
    heavier = {own: said for own, said in held.items() if own > weight}
    return heavier | {weight: sole([answer, held.get(weight, answer)])}


def settled(held: dict[Weight, T | None]) -> T | None:
    return sole(held.values()) if any(own > Weight.UNCLEAR for own in held) else None
