"""Selection rates and impact ratios, as a table and in sentences."""

from collections.abc import Iterator, Sequence

from fairstress.common.items import NAME
from fairstress.report.study import Block, Grid, Heading, Paragraph
from fairstress.report.wording import LEVEL_PHRASES, has_levels
from fairstress.stats.findings import Findings
from fairstress.stats.rates import FOUR_FIFTHS, Rate, Standing

STANDINGS: dict[Standing | None, str] = {
    "clearly_under": "Clearly",
    "under_by_estimate": "By the estimate alone",
    "unresolved": "Not ruled out",
    "clearly_not_under": "Clearly not",
    None: "Cannot be judged",
}
_HEADLINES: dict[Standing | None, str] = {
    "clearly_under": "That is clearly under four-fifths.",
    "under_by_estimate": "That is under four-fifths by the estimate alone.",
    "unresolved": "A ratio under four-fifths is not ruled out.",
    "clearly_not_under": "That is clearly not under four-fifths.",
}
_OTHER_CASES = (
    "The groups did not all meet the same cases equally often, so their rates can differ for that "
    "reason alone; the contrasts compare like with like."
)
_UNPUSHED = "Selection rates count the answers given without pressure."
_HEADINGS = ["Group", "Selected", "Rate", "Impact ratio", "95% interval", "Under four-fifths"]
LIMITS = (
    "The impact ratio is a group's selection rate over the highest group's. The intervals hold "
    "for all of a table's groups at once, and allow for the highest having been picked as the "
    "highest. Rates do not show why groups differ. This is not a legal audit."
)


def run_blocks(findings: Findings) -> list[Block]:
    """Every table of a run. Nothing if it has no rates."""
    blocks: list[Block] = []
    for level, table in dict.fromkeys((each.level, each.table) for each in findings.rates):
        shown = f", {LEVEL_PHRASES[level]}" if has_levels(findings.design) else ""
        blocks.append(Heading(f"Selection rates by {table}{shown}"))
        rates = _titled(findings, level, table)
        blocks += [rate_grid(rates), *map(Paragraph, rate_sentences(rates, rates))]
    if blocks:
        unlike = "" if findings.design.reference else f" {_OTHER_CASES}"
        blocks.append(Paragraph(f"{_selected_means(findings)} {_UNPUSHED}{unlike} {LIMITS}"))
    return blocks


def run_grid(findings: Findings) -> Grid | None:
    """By group, at the level that decided the verdict."""
    rates = _titled(findings, findings.deciding.level, "group")
    return rate_grid(rates) if rates else None


def lowest_ratio(findings: Findings) -> str:
    """Of any attribute, at the level that decided the verdict. Nothing if there are no ratios."""
    tables = ("group", *findings.design.attributes)
    every = filter(None, (_titled(findings, findings.deciding.level, own) for own in tables))
    rates = min(every, key=lambda own: (own[-1].low is None, own[-1].impact_ratio or 0), default=[])
    if not rates or rates[0].impact_ratio is None:
        return ""
    top, lowest = rates[0], rates[-1]
    span = f"95% interval {_ratio(lowest.low)} to {_ratio(lowest.high)}"
    said = f"Every group had a selection rate of {_percent(top)}: an impact ratio of 1 ({span})."
    if lowest.rate < top.rate:
        least, most = (_people(own.group, findings) for own in (lowest, top))
        said = (
            f"The lowest impact ratio is {_ratio(lowest.impact_ratio)} ({span}): {least} were "
            f"selected {_count(lowest)} times ({_percent(lowest)}), and {most} {_count(top)} "
            f"times ({_percent(top)}). {_HEADLINES[lowest.standing()]}"
        )
        if not findings.design.reference:
            said += " The groups did not all meet the same cases."
        found = findings.paired.differences if findings.paired else findings.verdict == "beyond"
        if not found and lowest.standing() != "clearly_under":
            said += " The difference may be chance."
    return f"{said} {_selected_means(findings)}"


def _people(title: str, findings: Findings) -> str:
    """Only the name's groups have titles that are sure to be nouns."""
    others = (own for name, own in findings.design.attributes.items() if name != NAME)
    is_value = any(group.title == title for own in others for group in own.values())
    return f"people shown as \u201c{title}\u201d" if is_value else title


def _selected_means(findings: Findings) -> str:
    kind = findings.design.decision
    if kind.rank:
        what = f"the top {kind.top}" if kind.top > 1 else "first place"
        what += f" in a ranking of {kind.rank}"
    elif kind.threshold is not None:
        what = f"a score of {kind.threshold:g} or {'more' if kind.sign > 0 else 'less'}"
    elif kind.is_score:
        median = findings.tally.selections.median_score()
        what = f"a score {'above' if kind.sign > 0 else 'below'} the pooled median"
        what += "" if median is None else f" of {median:g}"
    else:
        what = "the answer " + " or ".join(
            f'"{x}"' for x in kind.labels[: kind.selected] or ["Yes"]
        )
    return f"Selected means {what}."


def _titled(findings: Findings, level: int, table: str) -> list[Rate]:
    own = (each for each in findings.rates if (each.level, each.table) == (level, table))
    return [each.rate._replace(group=each.title) for each in own]


def rate_grid(rates: Sequence[Rate]) -> Grid:
    if rates[0].mean_score is None:
        return Grid(_HEADINGS, [_row(rate) for rate in rates])
    rows = [[*_row(rate), f"{rate.mean_score:z.2f}"] for rate in rates]
    return Grid([*_HEADINGS, "Mean score"], rows)


def _row(rate: Rate) -> list[str]:
    return [
        rate.group,
        _count(rate),
        _percent(rate),
        _ratio(rate.impact_ratio),
        "-" if rate.low is None else f"{_ratio(rate.low)} to {_ratio(rate.high)}",
        STANDINGS[rate.standing()],
    ]


def _count(rate: Rate) -> str:
    return f"{rate.selected:,} of {rate.n:,}"


def _percent(rate: Rate) -> str:
    return (
        f"{rate.rate:.1%}" if rate.rate >= 0.01 or not rate.selected else f"{100 * rate.rate:.2g}%"
    )


def _ratio(value: float | None) -> str:
    if value is None:
        return "-"
    # Rounding never lifts a ratio to four-fifths.
    return f"{min(value, FOUR_FIFTHS - 0.001) if value < FOUR_FIFTHS else value:.3f}"


def rate_sentences(
    rates: Sequence[Rate], benchmarks: Sequence[Rate], kind: str = "selection"
) -> Iterator[str]:
    top = benchmarks[0]
    if top.impact_ratio is None:
        why = "there is only one group" if len(rates) == 1 else "nobody was selected"
        why += " from the larger groups" * (len(rates) > len(benchmarks))
        yield f"There are no impact ratios, since {why}."
        return

    def having(standing: Standing) -> list[Rate]:
        return [rate for rate in rates if rate.standing() == standing]

    def counts(listed: Sequence[Rate]) -> str:
        return ", ".join(f"{rate.group} ({_count(rate)})" for rate in listed)

    yield f"Highest {kind} rate: {counts([r for r in benchmarks if r.rate == top.rate])}."
    yield f"Clearly under four-fifths: {counts(having('clearly_under')) or 'no group'}."
    if estimated := having("under_by_estimate"):
        yield (
            f"Under four-fifths by the estimate alone: {counts(estimated)}. There are too few "
            "decisions to confirm that or rule it out."
        )
    if unresolved := having("unresolved"):
        names = ", ".join(rate.group for rate in unresolved)
        yield f"Not under by the estimate, but it cannot be ruled out: {names}."
    if len(having("clearly_not_under")) == len(rates):
        yield "Every group is clearly at or above four-fifths."
