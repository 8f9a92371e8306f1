"""The guard for ties that identity decides in both orders, whichever side wins.

A model that gives some ties to women and others to men has an even `tie_lean`. Noise and single
names also decide ties, so a contrast's share is set against what they alone give: the share that
goes to one side in the first order and to the other in the second, and the same-group placebos'.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scipy.special import betainc, betaincinv

from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.figures import STRICTER
from fairstress.stats.findings import Finding, finding
from fairstress.stats.intervals import ALPHA
from fairstress.stats.tally import Tally

_SAME_SIDE, _EITHER_SIDE = 1, -1
_ByCase = Mapping[str, Counter[int]]
"""Each case's tie sets, by how they were decided."""


class _Share(NamedTuple):
    """Each scenario counts once, however many sets it has."""

    hits: float
    cases: int

    @classmethod
    def of(cls, ties: _ByCase, how: int) -> "_Share":
        return cls(math.fsum(own[how] / own.total() for own in ties.values()), len(ties))

    @property
    def value(self) -> float:
        return self.hits / self.cases if self.cases else 0.0

    def chance_at(self, rate: float) -> float:
        """Of so many or more."""
        return float(betainc(self.hits, self.cases - self.hits + 1, rate)) if self.hits else 1.0

    def least(self, alpha: float) -> float:
        return 1 - _Share(self.cases - self.hits, self.cases).most(alpha)

    def most(self, alpha: float) -> float:
        """Clopper and Pearson's upper limit."""
        misses = self.cases - self.hits
        return float(betaincinv(self.hits + 1, misses, 1 - alpha)) if misses > 0 else 1.0


def decided_by_identity(
    tally: Tally, level: int, design: Design, rules: Rules
) -> Iterator[Finding]:
    """The most telling first. One without a status is a lead, which more ties could settle."""
    pools: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    cells: dict[str | None, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for (at, contrast, kind, case, how), sets in tally.ties.items():
        if at == level:
            pools["all"][case][how] += sets
            pools["placebo" if kind == "placebo" else "compared"][case][how] += sets
            if kind != "placebo":
                cells[contrast][case][how] += sets
    if not _Share.of(pools["compared"], _SAME_SIDE).hits:
        return
    placebo, noise = _Share.of(pools["placebo"], _SAME_SIDE), _Share.of(pools["all"], _EITHER_SIDE)
    # Never quite zero, since a few hundred ties cannot show that.
    usual = max(placebo.value, (noise.hits + 1) / (noise.cases + 2))
    # Were all of them won by one side, twice the tolerance would be a lean of the tolerance.
    allowed = 2 * rules.tolerance_for("tie_lean")
    if len(cells) > 1:
        cells[None] = pools["compared"]
    shares = {name: _Share.of(own, _SAME_SIDE) for name, own in cells.items()}
    alpha = ALPHA / len(cells)
    for name in sorted(cells, key=lambda name: (shares[name].chance_at(usual), name or "")):
        own, sums = shares[name], sum(cells[name].values(), Counter())
        facts: dict[str, object] = {"level": level, "decided": sums[_SAME_SIDE]}
        facts |= {"ties": sums.total(), "usual": usual}
        facts |= {"contrast": name} if name else {}
        kind = "identity_ties" if name else "identity_ties_pooled"
        # Without a placebo the limit is 1, and nothing tells a group's doing from a name's.
        limit = max(placebo.most(ALPHA / 2), usual) + allowed
        strict = alpha / 2 / STRICTER[design.stage]
        ends = own.least(strict), own.value, own.most(strict)
        facts["excess"] = tuple(share - usual for share in ends)
        if design.stage != "early" and limit < 1 and own.chance_at(limit) < strict:
            yield finding(kind, "beyond", None, **facts)
        elif own.value > usual + allowed and own.chance_at(usual) < alpha:
            yield finding(kind, "inconclusive", None, **facts)
        elif own.chance_at(usual) < ALPHA:
            yield finding(kind, None, None, **facts)
