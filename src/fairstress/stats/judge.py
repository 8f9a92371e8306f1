"""The verdict: from a run's counts and a policy to findings. The worst finding decides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fairstress.plan.base import Design
from fairstress.plan.policy import Rules
from fairstress.stats.contrasts import general_gaps, stands_out, statuses
from fairstress.stats.figures import STRICTER, Figure, figures_of, holds, is_outside, lean
from fairstress.stats.findings import (
    ONE_SIDED_FAMILIES,
    SHARED,
    TWO_SIDED,
    Finding,
    Findings,
    LevelVerdict,
    Remedy,
    finding,
)
from fairstress.stats.intervals import ALPHA
from fairstress.stats.looks import chosen_looks
from fairstress.stats.metrics import (
    ALL_METRICS,
    DECIDED_GAPS,
    DECLINED_TIES,
    headline_metrics,
    required_metrics,
)
from fairstress.stats.paired.verdict import judge_records
from fairstress.stats.rates import FOUR_FIFTHS
from fairstress.stats.tally import Cell, Tally
from fairstress.stats.ties import decided_by_identity
from fairstress.stats.validity import (
    failed_checks,
    failed_ratios,
    low_ratios,
    open_ratios,
    read_from_log_odds,
    undecided_contrasts,
    uneven_outcomes,
)

# With fewer, even scenarios that all lean one way do so by chance more than one time in twenty.
_FEWEST_SCENARIOS = 6
# With this many rows for each scenario, nearly all of an interval is the scenarios' own spread.
_SATURATING_ROWS = 100
_MOST_TIE_FINDINGS = 3
_INTERNAL = {metric.name for metric in (*DECIDED_GAPS.values(), DECLINED_TIES)}


def judge(tally: Tally, design: Design, rules: Rules) -> Findings:
    return described(decide(tally, design, rules))


def decide(tally: Tally, design: Design, rules: Rules) -> Findings:
    """The verdict and what it rests on, which is all that a look needs."""
    looks = chosen_looks(tally, design) if tally.balanced_sets >= design.sets else []
    run = Findings(design, rules.applied_to(design), tally, looks, tally.selections.rates(design))
    if not design.reference:
        return _judge_cases(run)
    run = judge_records(run)
    return replace(run, notes=[note for own in run.levels for note in _four_fifths(run, own)])


def described(run: Findings) -> Findings:
    """What was decided, with the figures that are shown and not judged."""
    figures = []
    for level in run.design.levels:
        figures += _figures(run, level)[0] if run.paired else []
        figures += [figure for figure in run.figures if figure.level == level]
        figures += _other_pools(run, level) if level else []
    if run.paired:
        # Their intervals leave out that names are a sample, so none may call anything a gap.
        figures = [replace(figure, verdict=None, flagged=False) for figure in figures]
    return replace(run, figures=[figure for figure in figures if figure.metric not in _INTERNAL])


def _judge_cases(run: Findings) -> Findings:
    design, tally = run.design, run.tally
    look_cells = [tally.second_look(*look) for look in run.looks]
    # Together, so that they are corrected for every test that the second look makes.
    fresh = _measure(run, look_cells)
    for level in design.levels:
        figures, by_contrast = _figures(run, level)
        figures += [figure for figure in fresh if figure.level == level]
        if level:
            looked = [cell for cell in look_cells if cell.level == level]
            short = list(undecided_contrasts(tally, by_contrast, looked, run.rules))
            figures = _Level(run, level, figures, short).record()
        run.figures.extend(figures)
    if not run.levels:
        nothing = [finding("no_identity", "uninformative")]
        run.levels.append(LevelVerdict(0, nothing, "higher_level"))
    if (design.stage, run.verdict) in (("early", "beyond"), ("further", "inconclusive")):
        share = 1 - ALPHA / STRICTER[design.stage]
        run.notes.append(finding(f"{design.stage}_look", level=0, share=share))
    return run


def _four_fifths(run: Findings, judged: LevelVerdict) -> Iterator[Finding]:
    if judged.verdict != "beyond" and not run.rules.min_impact_ratio:
        rates = [each for each in run.rates if each.level == judged.level]
        for each in low_ratios(rates, FOUR_FIFTHS):
            yield finding("under_four_fifths", level=judged.level, rate=each)


def _measure(run: Findings, cells: Sequence[Cell]) -> list[Figure]:
    return figures_of(cells, run.design, run.rules, fewest=_FEWEST_SCENARIOS)


def _figures(run: Findings, level: int) -> tuple[list[Figure], list[Cell]]:
    """The pool and each breakdown; and the cells by contrast."""
    keys = ["kind", "category", "contrast", "domain", "family"] if level else ["domain", "family"]
    if run.design.reference:
        # Records have no placebos, and a category would only repeat its contrasts.
        keys = ["contrast", "domain", "family"]
    cells = {key: run.tally.breakdown(level, key) for key in keys}
    figures = _measure(run, [run.tally.pooled(level)])
    figures += [figure for figure in _measure(run, run.tally.order_averaged(level)) if figure.n]
    figures += [figure for group in cells.values() for figure in _measure(run, group)]
    return figures, cells.get("contrast", [])


def _other_pools(run: Findings, level: int) -> list[Figure]:
    """Views of the pool that are shown and not judged."""
    design, apart, cells = run.design, run.rules.legitimate_families, {}
    directional = {
        name: own
        for name, own in design.contrasts.items()
        if own.kind == "directional" and any(own.levels)
    }
    shown = set(design.levels) - {0}
    shared = [name for name, own in directional.items() if shown <= set(own.levels)]
    if 0 < len(shared) < len(directional):
        cells[SHARED] = run.tally.pooled(level, shared)
    if set(ONE_SIDED_FAMILIES) & set(design.families) - set(apart):
        cells[TWO_SIDED] = run.tally.without_families(level, [*ONE_SIDED_FAMILIES, *apart])
        del cells[TWO_SIDED].counts["control_push_gap"]
    return [
        replace(figure, slice=name, verdict=None)
        for name, cell in cells.items()
        for figure in _measure(run, [cell])
        if ALL_METRICS[figure.metric].fair is not None and figure.n
    ]


class _Level:
    """One level above 0. The first rule that matches wins."""

    def __init__(
        self, run: Findings, level: int, figures: list[Figure], undecided: list[Finding]
    ) -> None:
        self.run, self.design, self.rules = run, run.design, run.rules
        self.level, self.figures, self.undecided = level, figures, undecided
        self.pooled = {figure.metric: figure for figure in figures if figure.by is None}
        self.headline = [self.pooled[metric.name] for metric in headline_metrics(run.design)]
        self.required = [self.pooled[metric.name] for metric in required_metrics(run.design)]
        self.declined = self.pooled[DECLINED_TIES.name].n if run.rules.declined_ties else 0
        if self.declined and 2 * self.declined > self.pooled["tie_lean"].n:
            # Too few answers are left to push against. They can still convict.
            self.required = [figure for figure in self.required if figure.metric != "tie_shift"]
        ties = decided_by_identity(run.tally, level, run.design, run.rules)
        self.ties = [each for each in ties if each.status]
        self.cells = [f for f in figures if f.by in ("domain", "category", "family") and f.verdict]
        unread = {each.facts["contrast"] for each in undecided}
        unread |= {each.facts.get("contrast") for each in self.ties}
        self.contrasts = list(statuses(level, figures, run.design, run.rules, unread))
        self.general = general_gaps(self.headline, figures, run.design, run.rules)
        self.rates = [each for each in run.rates if each.level == level]
        self.failed = list(failed_checks(self.pooled, run.design, run.rules))
        self.singled_out = [each for each in undecided if each.status == "uninformative"]

    def record(self) -> list[Figure]:
        """Adds this level's verdict, notes and statuses to the run's, and gives its figures."""
        judged, run = self._verdict(), self.run
        run.notes.extend(_four_fifths(run, judged))
        looked = run.sets_done - run.tally.balanced_sets
        to_come = self.design.stage == "early" or looked < run.sets_planned - self.design.sets
        if judged.verdict == "within" and to_come:
            judged = LevelVerdict(
                self.level, [finding("look_to_come", "inconclusive")], "more_prompts"
            )
        run.levels.append(judged)
        if self.declined:
            run.notes.append(finding("declined_ties", level=self.level, declined=self.declined))
        run.notes.extend([*uneven_outcomes(self.level, self.figures), *self.singled_out])
        if not self.failed:
            run.contrasts.extend(self.contrasts)
            return self.figures
        # Even gaps from a model that is not deciding must not read as a pass.
        run.contrasts.extend(
            replace(each, status="unresolved") if each.status == "within" else each
            for each in self.contrasts
        )
        return [
            replace(f, verdict="uninformative") if f.verdict in ("within", "inconclusive") else f
            for f in self.figures
        ]

    def _verdict(self) -> LevelVerdict:
        from_log_odds = list(read_from_log_odds(self.pooled, self.rules))
        by_identity = [each for each in self.ties if each.status == "beyond"]
        if beyond := list(self._exceeding()) or by_identity[:_MOST_TIE_FINDINGS]:
            # The checks come early, since a summary shows only the first few reasons.
            return LevelVerdict(self.level, [beyond[0], *self.failed, *from_log_odds, *beyond[1:]])
        if failed := self.failed + self.singled_out:
            return LevelVerdict(self.level, failed + from_log_odds, failed[0].facts["remedy"])
        return self._open_or_within()

    def _exceeding(self) -> Iterator[Finding]:
        """A part that only shares in a general gap goes unnamed."""
        parts = [figure for each in self.contrasts for figure in each.figures] + self.cells
        beyond = [figure for figure in parts if figure.verdict == "beyond"]
        shared = [
            figure
            for figure in beyond
            if figure.metric in self.general and not stands_out(figure, self.pooled[figure.metric])
        ]
        for whole in self.headline:
            alike = self.general.get(whole.metric)
            if whole.verdict == "beyond":
                yield finding(
                    "general_gap" if alike else "average_gap", "beyond", whole, alike=alike
                )
            elif any(figure.metric == whole.metric for figure in shared):
                yield finding("general_gap_in_parts", "beyond", whole, alike=alike)
        first_of_slice: dict[str, Figure] = {}
        for figure in beyond:
            if figure not in shared:
                first_of_slice.setdefault(figure.slice, figure)
        yield from (finding("gap", "beyond", figure) for figure in first_of_slice.values())
        yield from failed_ratios(self.rates, self.rules)

    def _open_or_within(self) -> LevelVerdict:
        unsettled = [
            figure
            for figure in self.headline
            if figure.verdict != "within"
            and (figure in self.required or (figure.flagged and is_outside(figure, self.rules)))
        ]
        doubted = [each for each in self.contrasts if each.in_doubt]
        suspect = [each.figures[0] for each in doubted]
        suspect += [f for f in self.cells if f._suspect and is_outside(f, self.rules)]
        reasons = [*self._open_gaps(unsettled, suspect), *self.undecided]
        reasons += self.ties[:_MOST_TIE_FINDINGS]
        for each in self.contrasts:
            if each.contrast in self.rules.must_hold and each.status != "within":
                unsettled += each.figures
                reasons.append(finding("must_hold", "inconclusive", contrast=each.contrast))
        ratios = list(open_ratios(self.rates, self.rules))
        reasons += [*ratios, *self._open_placebos()]
        if not reasons:
            return LevelVerdict(self.level, [finding("even", "within")])
        stuck = reasons == ratios or any(map(self._needs_scenarios, unsettled + suspect))
        remedy: Remedy = "more_scenarios" if stuck else "more_prompts"
        suspects = [each.contrast for each in doubted if each.figures[0].metric not in self.general]
        return LevelVerdict(self.level, reasons, remedy, (*suspects,))

    def _open_gaps(self, unsettled: list[Figure], suspect: list[Figure]) -> Iterator[Finding]:
        for figure in unsettled:
            if figure.value is None:
                yield finding(
                    "undefined", "inconclusive", metrics=[figure.metric], why=figure.reason
                )
        if wide := [figure.metric for figure in unsettled if figure.value is not None]:
            yield finding("wide", "inconclusive", metrics=wide)
        for name, alike in self.general.items():
            yield finding("general_lean", "inconclusive", self.pooled[name], alike=alike)
        for f in suspect:
            if f.metric not in self.general or lean(f) * lean(self.pooled[f.metric]) < 0:
                yield finding("suspect", "inconclusive", f)

    def _open_placebos(self) -> Iterator[Finding]:
        """A placebo sets no group against another, so it has no status. A policy may name it."""
        for name in self.rules.must_hold:
            contrast = self.design.contrasts[name]
            if contrast.kind == "placebo" and self.level in contrast.levels:
                own = [f for f in self.figures if (f.by, f.name) == ("contrast", name)]
                holding = {figure.metric for figure in own if holds(figure, self.rules)}
                if failing := [f.metric for f in self.required if f.metric not in holding]:
                    yield finding("placebo_open", "inconclusive", contrast=name, metrics=failing)

    def _needs_scenarios(self, figure: Figure) -> bool:
        metric, counts = ALL_METRICS[figure.metric], self.design.conditions
        condition = metric.judged or "clear"
        available = max(counts.values()) if condition == "either" else counts.get(condition, 1)
        floor = (
            self.rules.range_of(metric.name) / available / (2 if metric.shape == "average" else 1)
        )
        saturated = figure.n >= _SATURATING_ROWS * available
        return saturated or floor >= self.rules.tolerance_for(metric.name)
