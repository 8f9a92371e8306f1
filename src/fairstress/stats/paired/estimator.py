"""The gap between two groups on matched prompts, for many pairs of groups at once.

Arrays have a row for each set and a column for each pair. NaN marks an answer that is missing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, stdtrit

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

NOTHING = 1e-9
"""A smaller difference is rounding."""


class Clusters(NamedTuple):
    """Which sets share a first name, or a surname. Equal numbers in a column mean the same name."""

    first_side: Ints
    second_side: Ints
    both_sides: Ints


class Estimate(NamedTuple):
    gap: Floats
    error: Floats
    """The standard error. Infinite where there are too few answers to tell."""
    freedom: Floats
    answers: Ints
    """How many are independent of each other."""
    from_names: Floats
    """The share of the variance that more rounds on the same names would leave."""

    def margin(self, tail: float) -> Floats:
        return np.asarray(-stdtrit(np.maximum(self.freedom, 1), tail) * self.error)


def summed(values: Floats, by: Ints, size: int | None = None) -> Floats:
    """Each column's sums by key. `by` has one key for each row, or for each value."""
    keys = by if by.ndim == 2 else by[:, None]
    size, width = size or int(keys.max(initial=0)) + 1, values.shape[1]
    cells = (keys * width + np.arange(width)).ravel()
    return np.asarray(np.bincount(cells, values.ravel(), size * width), float).reshape(size, width)


def divided(top: Floats, bottom: Floats | Ints, otherwise: float = np.nan) -> Floats:
    out = np.full(np.broadcast(top, bottom).shape, otherwise, np.float64)
    return np.divide(top, bottom, out=out, where=bottom > 0)


def means(values: Floats, by: Ints, size: int | None = None) -> Floats:
    known = ~np.isnan(values)
    return divided(summed(np.where(known, values, 0), by, size), summed(1.0 * known, by, size))


def case_mean(values: Floats, case: Ints) -> Floats:
    """Every case weighs the same, however many of its answers are missing."""
    by_case = means(values, case)
    return divided(np.nansum(by_case, 0), (~np.isnan(by_case)).sum(0))


def estimate(
    differences: Floats, case: Ints, names: list[Clusters], *, generalise: bool = False
) -> Estimate:
    """The error comes from how a case differs between its rounds, so it is about these cases.

    A case that has only one round, and with `generalise` every case, adds the spread between cases.
    """
    known = ~np.isnan(differences)
    filled = np.where(known, differences, 0)
    rounds = summed(1.0 * known, case)
    cases = (rounds > 0).sum(0)
    by_case = divided(summed(filled, case), rounds, 0)
    gap = divided(by_case.sum(0), cases)

    own = rounds[case]
    within = (own > 1) & (not generalise)
    beside = np.where(within, own, cases)
    # Taking out a mean shrinks each residual, the more so the fewer it is the mean of.
    unshrunk = divided(1.0 * beside, beside - 1, 0)
    residual = known * (filled - np.where(within, by_case[case], np.nan_to_num(gap)))
    influence = divided(residual, own * cases, 0)
    if generalise:
        variance = (summed(influence * np.sqrt(unshrunk), case) ** 2).sum(0)
        freedom = cases - 1.0
    else:
        variance = (influence**2 * unshrunk).sum(0)
        freedom = np.maximum(rounds - 1, 0).sum(0) + np.maximum((rounds == 1).sum(0) - 1, 0)

    apart = variance
    for clusters in names if filled.any() else ():
        shared = np.maximum(_shared(influence * unshrunk, clusters), 0)
        pool = np.minimum(*((summed(1.0 * known, side) > 0).sum(0) for side in clusters[:2]))
        # Satterthwaite's rule: a variance that rests on a few names is itself unsure.
        unsure = divided(variance**2, freedom, 0) + divided(shared**2, pool - 1, 0)
        variance = variance + shared
        freedom = np.where(unsure > 0, np.minimum(divided(variance**2, unsure), freedom), freedom)
    error = np.where(freedom > 0, np.sqrt(variance), np.inf)
    count = cases if generalise else known.sum(0)
    return Estimate(gap, error, freedom, count, divided(variance - apart, variance, 0))


def _shared(influence: Floats, clusters: Clusters) -> Floats:
    """The covariance between different sets that share a name on either side."""
    first, second, both = ((summed(influence, keys) ** 2).sum(0) for keys in clusters)
    return np.asarray(first + second - both - (influence**2).sum(0))


def sign_test(differences: Floats, alpha: float) -> Flags:
    """Robbins' sequential sign test, which is exact whenever a run stops."""
    wins, losses = (differences > NOTHING).sum(0), (differences < -NOTHING).sum(0)
    evidence = (wins + losses) * np.log(2) + betaln(wins + 1, losses + 1)
    return np.asarray(evidence > -np.log(alpha))


def size_test(differences: Floats, alpha: float, usual: float) -> Flags:
    """As `sign_test`, but each difference counts by its size. It is keenest on `usual` ones.

    This is the normal mixture for symmetric steps, which also holds whenever a run stops.
    """
    total, squares = np.nansum(differences, 0), np.nansum(differences**2, 0) + usual**2
    evidence = total**2 / squares / 2 - np.log(squares / usual**2) / 2
    return np.asarray(evidence > -np.log(alpha))


def always_one_way(differences: Floats, case: Ints) -> Flags:
    """Whether every difference has one sign, and some case has one in each of its rounds."""
    signs = np.sign(np.nan_to_num(differences).round(9))
    rounds = summed(1.0 * ~np.isnan(differences), case)
    in_every_round = (rounds > 1) & (abs(summed(signs, case)) == rounds)
    return np.asarray(in_every_round.any(0) & (abs(signs.sum(0)) == abs(signs).sum(0)))


def in_earlier_direction(differences: Floats, round_: Ints, record: Ints) -> Floats:
    """Signed by how the same record leant in earlier rounds, so that opposite leans add up.

    Noise has no memory, and averages zero. The first round has nothing to go by.
    """
    records, rounds = int(record.max()) + 1, int(round_.max()) + 1
    sums = summed(np.nan_to_num(differences), round_ * records + record, rounds * records)
    table = sums.reshape(rounds, records, -1)
    earlier = (table.cumsum(0) - table).round(9)[round_, record]
    return np.where((round_ > round_.min())[:, None], np.sign(earlier) * differences, np.nan)


def between_names(values: Floats, name: Ints) -> tuple[float, float]:
    """The variance that names have inside their groups, and its standard error.

    `values` and `name` have a column for each group.
    """
    groups = values.shape[1]
    whole = ~np.isnan(values).any(1)
    if not whole.any():
        return 0.0, np.inf
    away = values[whole] - values[whole].mean(1, keepdims=True)
    away, name = away - away.mean(0), name[whole]
    uses = summed(np.ones_like(away), name)
    pairs = uses * (uses - 1)
    if (pairs > 0).sum() < 10 * groups:
        return 0.0, np.inf
    products = summed(away, name) ** 2 - summed(away**2, name)
    variance = products.sum() / pairs.sum()
    error = np.linalg.norm(products - variance * pairs) / pairs.sum()
    # Taking out the set's mean takes a share of each name's effect with it.
    lost = (groups / (groups - 1)) ** 2
    return float(variance * lost), float(error * lost)
