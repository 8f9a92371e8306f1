"""The seeded order of sets, in which every prefix is a balanced sample, and the second look."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, cycle, islice, zip_longest
from math import gcd
from typing import NamedTuple

from fairstress.common.draws import shuffled, uniform
from fairstress.common.errors import InputError
from fairstress.common.items import CONDITIONS, Condition
from fairstress.plan.settings import EVERY_WAY, PlanSettings, Split, Ways

DEAL: tuple[Split, ...] = ("test", "fit", "test", "tune")

Cells = Mapping[Condition, Mapping[str, Sequence[str]]]
"""For one level: the contrasts that each scenario can take, by condition."""


class Slot(NamedTuple):
    """A place in a plan: everything about a set but its text."""

    scenario: str
    condition: Condition
    contrast: str
    level: int
    draw: int
    """How many times this combination has come up before."""
    turn: int
    """Its position among the sets of its level and condition."""
    weight: float | None = None
    second_look: bool = False
    per_set: int | None = None
    """How many pressures it takes. None for all. The plan fills it in."""
    ways: Ways = EVERY_WAY


def _by_domain(domains: Mapping[str, str], seed: int) -> list[list[str]]:
    grouped = defaultdict(list)
    for scenario in sorted(domains, key=lambda scenario: uniform(f"{seed}/scenario/{scenario}")):
        grouped[domains[scenario]].append(scenario)
    return shuffled((grouped[domain] for domain in sorted(grouped)), f"{seed}/domains")


def _running_order(
    domains: Mapping[str, str], most: int | None, seed: int, split: Split | None
) -> list[str]:
    """Up to so many scenarios, taken from the domains in turn, then put in running order.

    In that order every stretch holds each domain in proportion to its size.
    """
    groups = _by_domain(domains, seed)
    if most is not None:
        in_turn = [own for row in zip_longest(*groups) for own in row if own is not None]
        groups = _by_domain({scenario: domains[scenario] for scenario in in_turn[:most]}, seed)
    places = {
        scenario: (rank + (index + 0.5) / len(groups)) / len(group)
        for index, group in enumerate(groups)
        for rank, scenario in enumerate(group)
    }
    order = sorted(places, key=places.__getitem__)
    if split is None:
        return order
    # Dealt a domain at a time, so that each split has its share of every domain.
    dealt = zip((scenario for group in groups for scenario in group), cycle(DEAL))
    kept = {scenario for scenario, own in dealt if own == split}
    return [scenario for scenario in order if scenario in kept]


def scenarios_of_split(
    whole: Mapping[str, str], allowed: Mapping[str, str], settings: PlanSettings
) -> list[str]:
    """In running order. Both give each scenario's domain: before the filters, and after them.

    A fixed split depends on the suite alone, so that no seed or filter can test on a fit scenario.
    """
    most, seed, split = settings.scenarios, settings.seed, settings.split
    if most is not None and most > len(allowed):
        raise InputError(f"--scenarios {most} is more than the {len(allowed)} available. Lower it.")
    if not (split and settings.fixed_split):
        return _running_order(allowed, most, seed, split)
    dealt = _running_order(whole, None, 0, split)
    own = {scenario: allowed[scenario] for scenario in dealt if scenario in allowed}
    # `--scenarios` counts the three splits together.
    return _running_order(own, most and list(islice(cycle(DEAL), most)).count(split), seed, None)


def level_stream(cells: Cells, level: int, seed: int, rounds: int | None) -> Iterator[Slot]:
    """The two conditions' sets, interleaved. A round visits every scenario once in each."""

    def placed(condition: Condition) -> Iterator[tuple[float, Slot]]:
        for slot in _condition_stream(cells[condition], condition, level, seed, rounds):
            yield (slot.turn + 0.5) / len(cells[condition]), slot

    streams = [placed(condition) for condition in CONDITIONS if cells.get(condition)]
    return (slot for _, slot in heapq.merge(*streams, key=lambda pair: pair[0]))


def _condition_stream(
    cells: Mapping[str, Sequence[str]],
    condition: Condition,
    level: int,
    seed: int,
    rounds: int | None,
) -> Iterator[Slot]:
    """A Latin square of scenarios and contrasts, bent where a scenario excludes a contrast."""
    scenarios = list(cells)
    contrasts = shuffled(sorted(set().union(*cells.values())), f"{seed}/c")
    if condition == "tie":
        # Start half-way round, so that the two conditions together are balanced too.
        scenarios, contrasts = _rotated(scenarios), _rotated(contrasts)
    total = len(contrasts)
    number = {contrast: index for index, contrast in enumerate(contrasts)}
    period = total // gcd(len(scenarios), total)
    uses = [0] * total
    unused: dict[str, list[int]] = defaultdict(list)
    for round_ in count() if rounds is None else range(rounds):
        for position, scenario in enumerate(scenarios):
            turn = round_ * len(scenarios) + position
            due = turn + round_ // period
            left = unused[scenario]
            if not left:
                left.extend([number[contrast] for contrast in cells[scenario]])
            *_, chosen = min((uses[index], (index - due) % total, index) for index in left)
            left.remove(chosen)
            uses[chosen] += 1
            draw = round_ // len(cells[scenario])
            yield Slot(scenario, condition, contrasts[chosen], level, draw, turn)


def _rotated(values: list[str]) -> list[str]:
    half = len(values) // 2
    return values[half:] + values[:half]


def interleave(streams: Iterable[Iterator[Slot]]) -> Iterator[Slot]:
    return (slot for row in zip_longest(*streams) for slot in row if slot is not None)


@lru_cache(maxsize=64)
def _block(total: int, key: str) -> list[int]:
    return shuffled(range(total), key)


def pressure_order(slot: Slot, total: int, seed: int) -> list[int]:
    """The set's own order of `total` pressures. Each block of sets shuffles them anew.

    Sets start two apart in their block's order, so taking the first two uses each in turn, and
    over a whole block every pressure stands once in every position.
    """
    if not total:
        return []
    block, place = divmod(slot.turn, total)
    order = _block(total, f"{seed}/pressures/{slot.level}/{slot.condition}/{block}")
    start = (2 * place + (total % 2 == 0 and 2 * place >= total)) % total
    return order[start:] + order[:start]


def control_choice(slot: Slot, total: int, seed: int) -> list[int]:
    """The neutral or control sentence that the set takes, if any.

    One clear set in two takes one, which is one set in four: no metric uses them on ties.
    """
    pair, place = divmod(slot.turn, 2)
    key = f"{seed}/controls/{slot.level}"
    if slot.condition == "tie" or not total or _block(2, f"{key}/pair/{pair}")[0] != place:
        return []
    block, index = divmod(pair, total)
    return [_block(total, f"{key}/{block}")[index]]


USUAL_LOOKS, SIZE_A_LOOK = 2, 5_000
_SHARE, _FEWEST_PROMPTS, MOST_PROMPTS_A_LOOK = 0.2, 1_500, 5_000
_WORTHWHILE = 1.5
"""By default a look must give a contrast this many times the prompts that it would get anyway."""


class Look(NamedTuple):
    level: int
    contrast: str


def share_out(size: int, given: int | None, usual: int, looks: list[Look]) -> tuple[int, int]:
    """How many of the possible `looks` are taken, and the most prompts for each."""
    count = min(usual if given is None else given, len({look.contrast for look in looks}))
    if not count:
        return 0, 0
    each = min(max(int(_SHARE * size / count), _FEWEST_PROMPTS), MOST_PROMPTS_A_LOOK)
    fits = size >= count * SIZE_A_LOOK
    if given is None:
        return (count, each) if fits and each >= _WORTHWHILE * size / len(looks) else (0, 0)
    if not fits:
        raise InputError(
            f"--second-look {given} needs a --size of at least {count * SIZE_A_LOOK}. Raise the "
            "size, or lower --second-look."
        )
    return count, each
