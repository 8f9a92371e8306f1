"""A gap that runs through the contrasts, which must not be laid on those that were flagged."""

from fairstress.stats.contrasts import lean
from fairstress.stats.figures import Figure
from fairstress.stats.findings import Findings
from fairstress.stats.reasons import general_gaps


def general_figures(findings: Findings, level: int) -> list[Figure]:
    """The pooled figures whose gap is general."""
    judged = [figure for figure in findings.pooled(level).values() if figure.verdict]
    own = [figure for figure in findings.figures if figure.level == level]
    names = general_gaps(judged, own, findings.design, findings.rules)
    return [figure for figure in judged if figure.metric in names]


def shares_general_gap(part: Figure, findings: Findings) -> bool:
    """It leans the way of a general gap in the findings, and not clearly further."""
    for whole in general_figures(findings, part.level):
        if whole.metric == part.metric and whole.corrected and part.corrected:
            (low, high), (own_low, own_high) = whole.corrected, part.corrected
            further = own_low > high if lean(whole) > 0 else own_high < low
            return lean(part) * lean(whole) > 0 and not further
    return False
