"""The plan that a start begins with: by its size or precision, and by what the run holds."""

from fairstress.common.errors import InputError
from fairstress.engine.spec import RunSpec
from fairstress.plan import growth
from fairstress.plan.base import Plan
from fairstress.plan.factory import make_plan
from fairstress.plan.order import USUAL_LOOKS, Look
from fairstress.plan.settings import PlanSettings
from fairstress.stats.allocate import Precision, first_plan
from fairstress.stats.judge import judge
from fairstress.stats.tally import Tally
from fairstress.store.folder import RunFolder

_MOST_FOR_PRECISION = 500_000


def precision_of(spec: RunSpec) -> Precision | None:
    """Refuses one that the plan or its scenarios cannot allow."""
    settings, design, points = spec.plan.settings, spec.plan.design, spec.config.precision
    if points is None:
        return None
    if not 0 < points < 100:
        raise InputError(f"Bad --precision {points:g}: give points, such as 3 for \u00b13.")
    if settings.core:
        raise InputError("A core fixes its own sets. Leave out --precision, or --core.")
    if settings.shape.prompts is None:
        raise InputError("--precision cannot grow the size full. Give --size a number, as a cap.")
    if design.levels == [0] or not design.has_directional:
        raise InputError("--precision needs a directional contrast at a level above 0. Add one.")
    fewest = min(design.conditions.values())
    # Records are judged on these cases, so their number sets no floor.
    if points <= 100 / fewest and not spec.plan.in_rounds:
        raise InputError(
            f"{fewest} scenarios will not allow \u00b1{points:g} points: however many prompts are "
            f"asked, no interval on them is narrower than \u00b1{100 / fewest:.2f}. Add scenarios, "
            "or raise --precision."
        )
    given = "size" in settings.model_fields_set and design.sized
    return Precision(points / 100, settings.shape.prompts if given else _MOST_FOR_PRECISION)


def stops_itself(spec: RunSpec) -> bool:
    return spec.config.precision is not None or not spec.plan.design.sized


def starting_plan(spec: RunSpec, earlier: RunFolder | None) -> tuple[Plan, list[str]]:
    """With what to say about its size. It holds every set that the run has a reply for."""
    precision = precision_of(spec)
    plan = first_plan(spec.plan, precision)
    # A study's runs must match, so each has just the plan that is asked for.
    if earlier and not (plan.core or spec.ledger):
        plan = _over_earlier(spec, earlier, precision)
    settings, prompts = spec.plan.settings, plan.design.prompts
    if stops_itself(spec):
        return plan, []
    if earlier and prompts > max(spec.plan.design.prompts, settings.shape.prompts or 0):
        return plan, [
            f"A run keeps every reply that it has, so this one holds up to {prompts:,} prompts, "
            f"which is more than --size {settings.size}. For a smaller run, give a new --out."
        ]
    return plan, growth.rounding_notes(plan)


def _over_earlier(spec: RunSpec, earlier: RunFolder, precision: Precision | None) -> Plan:
    before, plan, given = earlier.manifest, spec.plan, spec.config.plan.levels
    levels = sorted({*plan.levels, *before.design.levels})
    if levels != plan.levels:
        # A run keeps its levels, whatever a size would choose.
        changes = {"levels": tuple(levels), "extent": None}
        plan = growth.in_whole_rounds(
            _planned(spec, plan.settings.model_copy(update=changes), plan.usual_looks)
        )
    new = first_plan(plan, precision)
    wanted = first_plan(spec.plan, precision).extent if given else new.extent
    repeated = before.plan.size == plan.settings.size and before.design.levels == levels
    repeated &= not given or list(given) == levels
    if repeated and stops_itself(spec) and (extent := before.plan.extent):
        if wanted.early or not extent.early:
            return new.reaching(extent)
    elif repeated and before.plan.placed == new.settings.placed:
        return new
    looks = USUAL_LOOKS if before.design.second_looks or before.plan.second_look else 0
    old, answered = _planned(spec, before.plan, looks), earlier.answered_sets()
    if not stops_itself(spec):
        # An earlier version's records may end within a round, and resume as they were planned.
        unrounded = repeated and plan.in_rounds and not before.plan.extent
        if unrounded or growth.adds_nothing(wanted, old, answered):
            return old
    return growth.over(new, old, answered, wanted, _convicting_looks(earlier))


def _convicting_looks(earlier: RunFolder) -> list[Look]:
    """A larger plan chooses its second look again, unless that would drop a failure."""
    design, rules = earlier.manifest.design, earlier.rules
    if not design.second_looks:
        return []
    tally = earlier.read(lambda: Tally(earlier.items(), rules.legitimate_families))
    found = judge(tally, design, rules)
    failed = any(each.second_look and each.status == "beyond" for each in found.contrasts)
    return found.looks if failed else []


def _planned(spec: RunSpec, settings: PlanSettings, looks: int) -> Plan:
    return make_plan(spec.suite, settings, spec.protocol.output).reserve_second_look(looks)
