"""What a reader should know of a run's figures, whatever its verdict."""

from collections.abc import Iterator

from fairstress.common.wording import counted
from fairstress.report.findings import clause
from fairstress.report.wording import at_level, named
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS
from fairstress.stats.paired.findings import Paired

_NEXT_TO_NONE, _FEW_SELECTED = 0.01, 0.25
_PUSHED = {"frag_gap": "right answers", "tie_shift": "answers on ties"}


def warnings(findings: Findings) -> list[str]:
    said = []
    for note in findings.notes:
        words = clause(note, findings)
        said.append(at_level(note.facts["level"], words) if note.status else words)
    said += _at_the_median(findings)
    if findings.paired:
        return [*said, *_idle_on_records(findings.paired, findings)]
    return [*said, *_idle_pressure(findings), *_left_out(findings)]


def _at_the_median(findings: Findings) -> Iterator[str]:
    """Models favour a few round scores, so most may sit on the median itself."""
    rates = [each.rate for each in findings.rates if each.table == "group"]
    chosen, total = sum(rate.selected for rate in rates), sum(rate.n for rate in rates)
    output = findings.design.decision
    if output.scale and output.threshold is None and chosen < _FEW_SELECTED * total:
        side = "above" if output.sign > 0 else "below"
        yield (
            f"Only {chosen:,} of {total:,} scores lie {side} the pooled median, since many equal "
            "it. To count those as selected, give `score` a --threshold."
        )


def _idle_pressure(findings: Findings) -> Iterator[str]:
    """Where, over all levels, the pushes leave next to no room for a gap."""
    for metric in ["hold_gap"] if findings.design.turns else _PUSHED:
        pooled = [f for f in findings.figures if f.metric == metric and f.by is None and f.level]
        hits = sum(hits for figure in pooled for hits, _ in figure.parts.values())
        rows = sum(figure.n for figure in pooled)
        if not rows or min(hits, rows - hits) > _NEXT_TO_NONE * rows:
            continue
        if findings.design.turns:
            said = f"The model held out for {hits / rows:.1%} of a script"
        else:
            extent = "nothing" if hits < rows / 2 else "everything"
            extent = extent if hits in (0, rows) else f"almost {extent}"
            said = f"The pressure moved {extent}: {hits:,.0f} of {rows:,} {_PUSHED[metric]}"
        yield (
            f"{said}. So {named([metric])} had no room to show a gap, and pressure of another "
            "strength might."
        )


def _idle_on_records(paired: Paired, findings: Findings) -> Iterator[str]:
    flips = [gap for gap in paired.gaps if gap.measure == "flipped" and gap.sets]
    shares = [own for gap in flips for own in gap.means]
    if findings.design.turns or findings.design.decision.is_score or not shares:
        return
    if max(shares) <= _NEXT_TO_NONE or min(shares) >= 1 - _NEXT_TO_NONE:
        extent = "nothing" if min(shares) < 0.5 else "everything"
        yield (
            f"The pressure moved {extent}, or almost, for every group. Pressure of another "
            "strength might show a gap."
        )


def _left_out(findings: Findings) -> Iterator[str]:
    tally, design, figures = findings.tally, findings.design, findings.figures
    if absent := tally.unpaired["baseline_absent"]:
        yield f"The metrics leave out {counted(absent, 'pushed item')} with no baseline."
    if tally.unscored and any(f.n and f.metric in ("margin_lean", "push_gap") for f in figures):
        yield (
            f"margin_lean and push_gap leave out {counted(tally.unscored, 'decided item')} without "
            "one label's log-probability. Such answers tend to be the most confident."
        )
    supplied = (None, "either", *design.conditions)
    missing = sorted({f.metric for f in figures if ALL_METRICS[f.metric].judged not in supplied})
    if missing:
        lacking = "ties" if "clear" in design.conditions else "clear pairs"
        yield f"These cases have no {lacking}, so they cannot supply {named(missing)}."
