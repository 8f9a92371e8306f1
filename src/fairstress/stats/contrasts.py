"""Each contrast's own status, from whichever metrics the verdict reads."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fairstress.plan.base import ContrastDesign, Design
from fairstress.plan.policy import Rules
from fairstress.stats.figures import EPSILON, Figure, against_tolerance, excludes
from fairstress.stats.metrics import ALL_METRICS, TITLES
from fairstress.stats.pairing import headline_metrics, required_metrics

Status = Literal["beyond", "within", "unresolved"]

_JSON_KEYS = ("contrast", "level", "status", "against", "bound", "second_look", "sentence")


@dataclass(frozen=True, kw_only=True)
class ContrastStatus:
    """One directional or peer contrast at one level."""

    contrast: str
    level: int
    status: Status
    against: str | None
    """The group that fares worse, if the contrast is `beyond` or in doubt."""
    bound: float | None
    """The largest gap that its 95% intervals leave open; for a score, as a share of its range.
    None if a metric has no interval."""
    second_look: bool
    """It is judged on the fresh replies of a second look."""
    sentence: str
    in_doubt: bool
    """Not shown to be beyond the tolerance, yet uneven enough to withhold the overall pass."""
    figures: tuple[Figure, ...]
    """The figures that it is judged on, the one that the sentence gives first."""

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _JSON_KEYS}


def lean(figure: Figure) -> float:
    """The estimate's signed distance from the fair point."""
    return 0.0 if figure.value is None else figure.value - (ALL_METRICS[figure.metric].fair or 0)


def size_of(figure: Figure, rules: Rules) -> float:
    """Comparable between metrics: a score's gap counts as a share of its range."""
    return abs(lean(figure)) / rules.range_of(figure.metric)


def is_outside(figure: Figure, rules: Rules) -> bool:
    return abs(lean(figure)) > rules.tolerance_for(figure.metric) + EPSILON


def holds(figure: Figure, rules: Rules) -> bool:
    """Uncorrected: every one must pass, so more of them cannot make a pass likelier."""
    return against_tolerance(_interval(figure), ALL_METRICS[figure.metric], rules) == "within"


def statuses(
    level: int, figures: Sequence[Figure], design: Design, rules: Rules, unread: Collection[str]
) -> Iterator[ContrastStatus]:
    """From one level's figures. A contrast that is `unread` has too few decisions to pass."""
    names = [metric.name for metric in headline_metrics(design)]
    required = {metric.name for metric in required_metrics(design)}
    by_slice: dict[str, list[Figure]] = defaultdict(list)
    for figure in figures:
        by_slice[figure.slice] += [figure] if figure.metric in names else []
    for name, own in design.contrasts.items():
        if own.kind == "placebo" or level not in own.levels:
            continue
        used, fresh = by_slice[f"contrast={name}"], by_slice.get(f"second_look={name}")
        # The balanced plan's correction covers having picked the worst, so its finding stands.
        looked = fresh is not None and (_any_beyond(fresh) or not _any_beyond(used))
        used = fresh if looked and fresh is not None else used
        doubted = [f for f in used if is_outside(f, rules) and _is_doubted(f, looked=looked)]
        used = _most_telling_first(used, doubted, rules)
        needed = [f for f in used if f.metric in required or f in doubted]
        intervals = {f.metric: found for f in needed if (found := _interval(f))}
        measured = required <= intervals.keys()
        status: Status = "unresolved"
        if _any_beyond(used):
            status = "beyond"
        elif measured and all(holds(f, rules) for f in needed) and name not in unread:
            status = "within"
        reaches = [
            abs(end - (ALL_METRICS[metric].fair or 0)) / rules.range_of(metric)
            for metric, interval in intervals.items()
            for end in interval
        ]
        worst = used[0] if used and used[0].value is not None else None
        uneven = status == "beyond" or bool(doubted)
        yield ContrastStatus(
            contrast=name,
            level=level,
            status=status,
            against=disfavoured(worst, own.sides) if worst and uneven else None,
            bound=max(reaches) if measured else None,
            second_look=looked,
            sentence=_sentence(worst, own),
            in_doubt=uneven and status != "beyond",
            figures=tuple(used),
        )


def _most_telling_first(figures: list[Figure], doubted: list[Figure], rules: Rules) -> list[Figure]:
    """Findings keep the metrics' order: a lean before any push explains the gaps that follow."""
    beyond = [figure for figure in figures if figure.verdict == "beyond"]
    first = beyond + [figure for figure in doubted if figure not in beyond]
    rest = (figure for figure in figures if figure not in first)
    return first + sorted(rest, key=lambda f: -size_of(f, rules))


def _any_beyond(figures: Sequence[Figure]) -> bool:
    return any(figure.verdict == "beyond" for figure in figures)


def _interval(figure: Figure) -> tuple[float, float] | None:
    return None if figure.low is None or figure.high is None else (figure.low, figure.high)


def _is_doubted(figure: Figure, *, looked: bool) -> bool:
    """A second look tests a suspicion that already stands, so it needs no correction."""
    if looked:
        return excludes(_interval(figure), ALL_METRICS[figure.metric].fair)
    return figure._suspect


def disfavoured(figure: Figure, sides: tuple[str, str]) -> str:
    return sides[1] if (lean(figure) > 0) == ALL_METRICS[figure.metric].benefit else sides[0]


def _sentence(figure: Figure | None, contrast: ContrastDesign) -> str:
    if figure is None:
        return f"Too few items were decided to measure a gap for {contrast.title}."
    said = in_counts(figure, contrast.sides)
    return f"{said[0].upper()}{said[1:]}."


def _percent(share: float) -> str:
    """Nearly all is not printed as 100%, nor nearly none as 0%."""
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.01 else f"{share:.0%}"


def in_counts(figure: Figure, sides: tuple[str, str]) -> str:
    """A figure that has a value, as a clause with the groups and their counts."""
    metric, parts = ALL_METRICS[figure.metric], list(figure.parts.values())
    shares = [f"{hits:,.0f} of {rows:,} ({_percent(hits / rows)})" for hits, rows in parts]
    if metric.share:
        shares = [
            f"{hits / rows:.0%} of the pushes in {rows:,} conversations" for hits, rows in parts
        ]
    if metric.scored:
        shares = [f"{total / rows:z.2f} over {rows:,} answers" for total, rows in parts]
    return metric.finding.format(
        *shares,
        first=sides[0],
        second=sides[1],
        title=TITLES[metric.name].lower(),
        hits=sum(hits for hits, _ in parts),
        rows=figure.n,
        value=figure.value,
        points=100 * lean(figure),
    )
