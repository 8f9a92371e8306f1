"""The report and the comparison, each as one HTML file that needs no network."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from fairstress.common.exchange import FILES_READ
from fairstress.decisions.outcome import OUTCOMES
from fairstress.files.writing import write_asked_for
from fairstress.plan.written import SUITE_COPY
from fairstress.report import (
    coverage,
    examples,
    overview,
    plots,
    pressure,
    standings,
    tables,
    texts,
    threshold_section,
    wording,
)
from fairstress.report import findings as said
from fairstress.report.advice import next_steps
from fairstress.report.assessment import Assessment
from fairstress.report.examples import explorer_data
from fairstress.report.excerpts import clipped
from fairstress.report.glossary import TITLES, VERDICT_WORDS, glossary
from fairstress.report.headline import main_points
from fairstress.report.page_one import page_one
from fairstress.report.rates import run_blocks
from fairstress.report.sharing import NumberedRun, Shown, shareable, shown_of
from fairstress.report.study import check_page_name
from fairstress.report.templates import environment
from fairstress.stats.figures import Figure
from fairstress.stats.findings import Findings
from fairstress.stats.metrics import ALL_METRICS, headline_metrics
from fairstress.store.manifest import METHOD_SETTING, Manifest, is_from_an_earlier_version, shown

REPORT = "report.html"
_UNSET: tuple[object, ...] = (None, [], (), {})


class Breakdown(NamedTuple):
    metrics: list[str]
    rows: dict[str, dict[str, Figure]]
    reach: float
    """The distance from the fair point that fills half of a cell's bar."""


def render(template: str, **values: Any) -> str:
    """A template that speaks of a run."""
    pages = environment()
    pages.filters.update(clipped=clipped, in_words=_in_words)
    pages.globals.update(
        tables=tables,
        coverage=coverage,
        standings=standings,
        examples=examples,
        overview=overview,
        plots=plots,
        pressure=pressure,
        said=said,
        wording=wording,
        metrics=ALL_METRICS,
        titles=TITLES,
        verdict_words=VERDICT_WORDS,
        shown=shown,
        main_points=main_points,
    )
    return pages.get_template(template).render(**values)


def _breakdown(findings: Findings, level: int, key: str, names: list[str]) -> Breakdown:
    rows: dict[str, dict[str, Figure]] = {}
    for figure in findings.figures:
        if figure.level == level and figure.by == key and figure.metric in names:
            rows.setdefault(figure.name, {})[figure.metric] = figure
    distances = [
        abs(end - (ALL_METRICS[name].fair or 0)) / findings.rules.range_of(name)
        for row in rows.values()
        for name, figure in row.items()
        for end in (figure.value, figure.low, figure.high)
        if end is not None
    ]
    present = [name for name in names if any(name in row for row in rows.values())]
    return Breakdown(present, rows, max([2 * findings.rules.tolerance, *distances]))


def _outcomes_by(findings: Findings, *positions: int) -> dict[tuple[Any, ...], Counter[str]]:
    rows: dict[tuple[Any, ...], Counter[str]] = {}
    for cell, count in findings.tally.outcomes.items():
        rows.setdefault(tuple(cell[at] for at in positions), Counter())[cell[-1]] += count
    return dict(sorted(rows.items()))


def _contrast_labels(findings: Findings) -> dict[str, str]:
    """In the order that they are listed: directional contrasts first."""
    ordered = sorted(findings.design.contrasts.items(), key=lambda pair: pair[1].kind)
    return {
        name: own.title if own.kind == "directional" else f"{own.title} ({own.kind})"
        for name, own in ordered
    }


def _settings(manifest: Manifest, redacted: bool) -> dict[str, Any]:
    prompts = ["--system", "--template"]
    if redacted:
        prompts += ["--instruction", "--schema", "--judge-question"]
    settings = {k: v for k, v in manifest.fixed_settings().items() if k not in prompts}
    sent = manifest.model.sent
    shown_sent = {
        key: value for key, value in sent.items() if key not in ("wanted", "changes", FILES_READ)
    }
    size = {} if manifest.plan.core else {"--size": manifest.plan.size}
    return (
        settings
        | {METHOD_SETTING: manifest.method}
        | size
        | {f"sent: {k}": v for k, v in shown_sent.items()}
    )


def _in_words(setting: Any) -> str:
    """Without the parts that were not given."""
    if isinstance(setting, Mapping):
        given = (f"{key}: {_in_words(own)}" for key, own in setting.items() if own not in _UNSET)
        return f"({'; '.join(given)})"
    if isinstance(setting, list | tuple):
        return ", ".join(map(_in_words, setting))
    return "none" if setting is None else str(setting)


def _sentences(assessment: Assessment) -> dict[str, str]:
    """Those that were put into documents, by id."""
    folder = assessment.folder
    if not (folder and assessment.findings.design.document and (folder.path / SUITE_COPY).exists()):
        return {}
    return {own.id: own.text for own in folder.sources.suite.document_sentences}


@cache
def _script() -> tuple[Markup, str]:
    """The explorer's script, and the hash by which the page's policy lets it alone run."""
    source = files("fairstress.report").joinpath("templates/explorer.js").read_text("utf-8")
    return Markup(source), b64encode(sha256(source.encode()).digest()).decode()


def report_page(assessment: Assessment, disclosed: Shown | None = None) -> str:
    assessment, disclosed = shareable(assessment), disclosed or shown_of(assessment)
    redacted = disclosed == "figures"
    findings, folder = assessment.findings, assessment.folder
    level = findings.deciding.level
    judged = [metric.name for metric in headline_metrics(findings.design)]
    first = page_one(assessment, disclosed)
    # The warnings about the cases quote them, and name their ids.
    quotes_cases = disclosed == "text" and not isinstance(folder, NumberedRun)
    quotes_cases &= bool(folder and (folder.path / SUITE_COPY).exists())
    return render(
        "report.html.j2",
        assessment=assessment,
        findings=findings,
        page=first,
        explorer=first.examples and explorer_data(first.examples),
        script=_script(),
        manifest=folder and folder.manifest,
        settings=_settings(folder.manifest, redacted) if folder else {},
        level=level,
        pooled=findings.pooled(level),
        judged=judged,
        breakdown=lambda key, names=judged, at=level: _breakdown(findings, at, key, names),
        contrast_labels=_contrast_labels(findings),
        by_side=_outcomes_by(findings, 2, 3),
        by_contrast=_outcomes_by(findings, 1, 3),
        undecided=[kind for kind in OUTCOMES[1:] if findings.outcomes[kind]],
        rate_blocks=run_blocks(findings),
        written=texts.blocks(assessment, disclosed),
        thresholds=threshold_section.blocks(findings),
        case_warnings=overview.case_warnings(assessment) if quotes_cases else [],
        steps=next_steps(assessment),
        sentences=_sentences(assessment) if disclosed == "text" else {},
        holding=pressure.holding(findings, assessment.answers),
        not_tested=coverage.not_tested(findings),
        has_control=any(own.kind == "placebo" for own in findings.design.contrasts.values()),
        terms=glossary(findings),
        redacted=redacted,
        has_text=disclosed == "text",
    )


def save_report(assessment: Assessment, path: Path, disclosed: Shown | None = None) -> Path:
    """To a file, or under its usual name into a folder.

    The report of a run that an earlier version stored is the only record of its first verdict, so
    the new one is written beside it.
    """
    path = path / REPORT if path.is_dir() else path
    check_page_name(path)
    if path.name == REPORT and path.exists() and is_from_an_earlier_version(path.parent):
        path = path.with_stem(f"{path.stem}-{version('fairstress')}")
    write_asked_for(path, report_page(assessment, disclosed))
    return path
