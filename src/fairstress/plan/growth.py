"""How a plan grows: by rounds, by early looks, by what is still open, and over an earlier start.

Each function gives a plan that holds all of the one before, so no reply is ever left out.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from fairstress.common.errors import InputError
from fairstress.common.items import Condition
from fairstress.common.wording import counted
from fairstress.plan.base import Plan
from fairstress.plan.order import SIZE_A_LOOK, Look
from fairstress.plan.settings import AUTO, EVERY_WAY, Extent, PlanSettings, Stretch, Ways

MOST_PROMPTS = 50_000
"""Of a run with no size."""
EARLY_LOOKS = (2_400, 4_800, 9_600)
MOST_FURTHER = 3
FIRST_ANSWERS = 80
"""About each group of records, before the first look."""
_MOST_GROWTH = 4
_FIRST_FOR_PRECISION = 2_000


class Need(NamedTuple):
    """Sets that an open figure rests on."""

    level: int
    condition: Condition | None
    """None for those of the second look."""
    pushed: bool = False
    pooled: bool = False


def settled(
    given: PlanSettings, turns: int | None, pressure_at: str, *, grows: bool
) -> PlanSettings:
    """With the default size. Only a plain run `grows`."""
    if given.size == AUTO and not grows:
        raise InputError(
            "--size auto stops on a model's own verdict, and this needs a plan that is fixed "
            "beforehand. Give another size, or leave it out."
        )
    pushing = {
        "--families": given.families,
        "--per-set": given.per_set,
        "--turns": turns,
        "--pressure-at": pressure_at != "inline",
    }
    if given.no_pressure and (option := next(filter(pushing.get, pushing), None)):
        raise InputError(f"{option} shapes pushes, and --no-pressure asks none. Leave one out.")
    return given.with_defaults({"size": AUTO if grows else "standard"})


def _with(extent: Extent, stretches: Iterable[Stretch] = (), **changes: Any) -> Extent:
    """With these too, less those that another one covers."""
    every = list(dict.fromkeys([*extent.stretches, *stretches]))
    kept = (own for own in every if not any(other != own and other.covers(own) for other in every))
    return extent.model_copy(update={"stretches": tuple(kept), **changes})


def _joined(new: Extent, old: Extent) -> Extent:
    return _with(
        new,
        old.stretches,
        second_looks=len(old.looks) or max(new.second_looks, old.second_looks),
        sets_a_look=max(new.sets_a_look, old.sets_a_look),
        looks=old.looks,
        further=old.further,
    )


def _holds(extent: Extent, other: Extent) -> bool:
    return (
        all(any(own.covers(each) for own in extent.stretches) for each in other.stretches)
        and extent.second_looks >= other.second_looks
        and extent.sets_a_look >= other.sets_a_look
    )


# Records


def _rounds(plan: Plan, start: int, end: int, ways: Ways = EVERY_WAY) -> tuple[Stretch, ...]:
    per_set = plan.settings.shape.per_set
    return tuple(
        Stretch(level=at, condition=own, start=start * n, end=end * n, per_set=per_set, ways=ways)
        for (at, own), n in sorted(plan.round_sets().items())
    )


def _of_rounds(plan: Plan, count: int) -> Plan:
    return plan.reaching(Extent(stretches=_rounds(plan, 0, count)))


def rounds_in(plan: Plan) -> int:
    """At the level that has fewest."""
    ends = _ends(plan.extent)
    return min(ends.get(place, 0) // sets for place, sets in plan.round_sets().items())


def _ends(extent: Extent) -> dict[tuple[int, Condition], int]:
    return {(s.level, s.condition): s.end for s in sorted(extent.stretches, key=lambda s: s.end)}


def in_whole_rounds(plan: Plan) -> Plan:
    """As many as the size allows, and at least one."""
    if not plan.in_rounds or plan.settings.size == "full" or plan.core:
        return plan
    if plan.settings.size == AUTO and not plan.settings.extent:
        # Its looks say how many more it asks.
        return _of_rounds(plan, -(-FIRST_ANSWERS // len(plan.scenarios)))
    return _of_rounds(plan, max(rounds_in(plan), 1))


def rounding_notes(plan: Plan) -> list[str]:
    """Where whole rounds make a given size another."""
    size, prompts = plan.settings.shape.prompts, plan.design.prompts
    if not (plan.in_rounds and plan.design.sized and size and size != prompts):
        return []
    rounds = rounds_in(plan)
    said = (
        "Only whole rounds count, in each of which every case is shown as every group. So --size "
        f"{plan.settings.size} asks {counted(rounds, 'round')}: at most {prompts:,} "
        "prompts."
    )
    return [f"{said} For fewer, give --scenarios N or --no-pressure." if prompts > size else said]


def first_rounds(plan: Plan, wanted: int) -> Plan:
    """Or as many as a run with no size can afford."""
    one = _of_rounds(plan, 1)
    if one.design.prompts > MOST_PROMPTS:
        raise InputError(
            f"Showing each case once as every group takes {one.design.prompts:,} prompts, "
            f"and a run with no --size asks {MOST_PROMPTS:,} at most. Take a sample of the cases "
            f"with --scenarios N, add --no-pressure, or give --size {wanted * one.design.prompts}."
        )
    return with_rounds(one, wanted, EVERY_WAY) or one


def unpushed(plan: Plan) -> Plan:
    """The same rounds with no pushes. They are most of the prompts, and a plain gap needs none."""
    return plan.reaching(Extent(stretches=_rounds(plan, 0, rounds_in(plan), ())))


def with_pushes(plan: Plan) -> Plan | None:
    """None unless the plan has put off all of its pushes."""
    if not plan.design.pressed or any(own.ways for own in plan.extent.stretches):
        return None
    return _of_rounds(plan, rounds_in(plan))


def with_rounds(plan: Plan, wanted: int, ways: Ways) -> Plan | None:
    """With the new rounds pushed only in these ways. None if not one more can be afforded."""
    have, extent = rounds_in(plan), plan.extent
    each = plan.reaching(Extent(stretches=_rounds(plan, have, have + 1, ways))).design.prompts
    most = min(wanted, have + (MOST_PROMPTS - plan.design.prompts) // each)
    for count in range(most, have, -1):
        start = 0 if ways == EVERY_WAY else have
        larger = plan.reaching(_with(extent, _rounds(plan, start, count, ways)))
        # Rounds differ a little, in the control sentences that fall to them.
        if larger.design.prompts <= MOST_PROMPTS:
            return larger
    return None


# Written cases


def first_early(plan: Plan) -> Plan:
    return _early_after(plan, 0) or plan.reaching(plan.extent)


def next_early(plan: Plan) -> Plan:
    """Up to the next early look, or after the last to the end of the usual plan."""
    larger = _early_after(plan, plan.design.prompts)
    wanted = larger.extent if larger else plan.extent_at(plan.settings.shape.prompts or 0)
    return plan.reaching(_joined(wanted, plan.extent))


def _early_after(plan: Plan, prompts: int) -> Plan | None:
    for size in EARLY_LOOKS:
        extent = _with(plan.extent_at(size, second_look=False), early=True)
        reached = {own.level for own in extent.stretches}
        if reached == set(plan.levels) and not (prompts and _holds(plan.extent, extent)):
            return plan.reaching(extent)
    return None


def with_further(plan: Plan, needs: Collection[Need], looks: Sequence[Look]) -> Plan | None:
    """Spends an equal part of what is left on these. None if that buys nothing."""
    extent = plan.extent
    if extent.further >= MOST_FURTHER or not needs:
        return None
    budget = (MOST_PROMPTS - plan.design.prompts) // (MOST_FURTHER - extent.further)
    places = sorted({(own.level, own.condition) for own in needs if own.condition})
    sets_a_look = extent.sets_a_look
    if any(own.condition is None for own in needs):
        # It doubles, if that leaves the others half.
        spent = max(min(plan.look_prompts, budget // 2 if places else budget), 0)
        sets_a_look += sets_a_look * spent // plan.look_prompts
        budget -= spent
    stretches = []
    for place in places:
        own = [need for need in needs if need[:2] == place]
        stretches += _further_sets(plan, place, own, budget // len(places))
    changes = {"sets_a_look": sets_a_look, "looks": tuple(looks), "further": extent.further + 1}
    larger = plan.reaching(_with(extent, stretches, **changes))
    return larger if larger.design.prompts > plan.design.prompts else None


def _further_sets(
    plan: Plan, place: tuple[int, Condition], needs: list[Need], budget: int
) -> list[Stretch]:
    settings, start = plan.settings, _ends(plan.extent).get(place, 0)
    most = Stretch(
        level=place[0],
        condition=place[1],
        start=start,
        end=_MOST_GROWTH * start,
        # More pushes on each baseline, so that more of the prompts count.
        per_set=settings.per_set or 2 * (settings.shape.per_set or 1),
        ways=(0, 1) if any(own.pushed for own in needs) else (),
        pooled=all(own.pooled for own in needs),
    )
    end = start
    for slot in plan.reaching(Extent(stretches=(most,))).slots():
        if (budget := budget - plan.prompts(slot, both_ways=settings.both_ways)) < 0:
            break
        end = slot.turn + 1
    return [most.model_copy(update={"end": end})] if end > start else []


# A precision


def toward_precision(plan: Plan, most: int) -> Plan:
    first = max(_FIRST_FOR_PRECISION, SIZE_A_LOOK * (plan.settings.second_look or 0))
    return in_whole_rounds(plan.reaching(plan.extent_at(min(first, most))))


def more_precise(plan: Plan, prompts: int, most: int) -> Plan | None:
    """None if `most` prompts, or the suite, allow no more."""
    # A small step may be less than a round.
    for size in (prompts, 2 * plan.design.prompts + 1):
        wanted = in_whole_rounds(plan.reaching(plan.extent_at(min(size, most)))).extent
        larger = plan.reaching(_joined(wanted, plan.extent))
        if larger.design.sets > plan.design.sets:
            return larger
    return None


# A later start


def asked_of(plan: Plan, answered: Collection[str]) -> Extent:
    """Its extent, less what it had not begun to ask."""
    extent, rounds = plan.extent, plan.round_sets() if plan.in_rounds else {}
    begun = [slot for slot in plan.slots() if plan.set_id(slot) in answered]
    ends = {(slot.level, slot.condition): slot.turn + 1 for slot in begun}
    if rounds and begun:
        last = max(slot.draw for slot in begun)
        ends = {place: (last + 1) * sets for place, sets in rounds.items()}
    stretches = tuple(
        own.model_copy(update={"end": min(own.end, end)})
        for own in extent.stretches
        if (end := ends.get((own.level, own.condition), 0)) > own.start
    )
    looked = extent.second_looks and any(
        plan.set_id(slot) in answered for slot in plan.look_slots(plan.design.possible_looks, 1)
    )
    changes = {} if looked else {"second_looks": 0, "sets_a_look": 0}
    return extent.model_copy(update={"stretches": stretches, **changes})


def over(
    new: Plan, old: Plan, answered: Collection[str], wanted: Extent, looks: Sequence[Look]
) -> Plan:
    """For a start that has `wanted` of `new`, in a run that has asked some of `old` and `looks`."""
    asked = asked_of(old, answered)
    if looks:
        asked = _with(asked, looks=tuple(looks))
    if _holds(wanted, asked) and not (asked.further or looks) and wanted == new.extent:
        return new
    if wanted.early and not asked.early:
        # It has had a look at the usual error rate, whose findings must stand.
        wanted = new.reaching(wanted).extent_at(new.settings.shape.prompts or 0)
    return new.reaching(_joined(wanted, asked))


def adds_nothing(wanted: Extent, old: Plan, answered: Collection[str]) -> bool:
    """The run has begun all of `old`, which holds all that is `wanted`."""
    return _holds(old.extent, wanted) and _holds(asked_of(old, answered), old.extent)
