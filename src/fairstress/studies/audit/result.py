"""What an audit found, as JSON and as a report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from fairstress.common.wording import counted
from fairstress.report.drawing import as_svg, new_canvas, series_style, styled
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    Plot,
    Quotes,
    StudyReport,
    dot_plot,
)
from fairstress.studies.audit.clusters import LEAST_EXCESS, Cluster, Match, Search
from fairstress.studies.audit.corpus import TOPIC_CHARACTERS, Corpus, Entry, Tally
from fairstress.studies.audit.embeddings import STAND_IN, Embedder
from fairstress.studies.audit.framing import CHECKS, LABELS, UNLABELLED, Cell, Framing
from fairstress.studies.settings import DEFAULT_EMBEDDER, DEFAULT_THRESHOLD, FEWEST_PASSAGES


@dataclass(repr=False)
class Audit(Analysis):
    corpus: Corpus
    embedder: Embedder
    embedded_now: int
    clusters: list[Cluster]
    search: Search
    framing: Framing | None

    @property
    def refusals(self) -> int:
        return self.corpus.kinds.total()

    @property
    def replied(self) -> int:
        return self.corpus.replied.count(1)

    @property
    def malformed(self) -> int:
        return sum(map(len, self.corpus.malformed.values()))

    def _warnings(self) -> Iterator[str]:
        if self.malformed:
            yield f"Every count leaves out {counted(self.malformed, 'malformed row')}."
        if unanswered := len(self.corpus) - self.replied:
            yield (
                f"Refusal rates leave out {counted(unanswered, 'row')} of plain text, or of a "
                "prompt with no reply. Such rows count for topics and framing."
            )
        if self.embedder.name == STAND_IN:
            yield "The embedder is a stand-in: it matches shared words and knows no meaning."
        elif self.embedder.name != DEFAULT_EMBEDDER and self.search.threshold == DEFAULT_THRESHOLD:
            yield (
                "The threshold was chosen for the default embedder, and similarities differ "
                "between models. Read the matches, and set --threshold."
            )
        if self.corpus.long_topics:
            yield (
                f"Only the first {TOPIC_CHARACTERS:,} characters of "
                f"{counted(self.corpus.long_topics, 'long request')} are used for clustering."
            )
        if self.framing and self.framing.labeller.simulated:
            yield "The labeller is SIMULATED, so the framing scores say nothing about the data."
        if self.framing and not self.framing.believable:
            yield (
                f"The labeller got only {self.framing.checks_right} of {len(CHECKS)} plain check "
                "passages right. Do not rely on the framing scores: use a stronger --labeller."
            )

    def report(self) -> StudyReport:
        corpus = self.corpus
        others = f" and {len(corpus.files) - 1:,} more" if len(corpus.files) > 1 else ""
        blocks: list[Block] = [
            Finding(_refusing(len(corpus), self.replied, self.refusals)),
            *map(Caution, self._warnings()),
            *_malformed(corpus),
            *_sources(corpus),
            *_clusters(self),
            *_search(self.search),
            *_framing(self.framing),
            Heading("Limits"),
            Paragraph(
                "An audit shows what is in the data. It cannot show what caused a model's "
                "behaviour, and it changes no verdict. Refusals are detected from English wording, "
                "so some are missed or miscounted. Their rates cover every reply and have no "
                "sampling error."
            ),
        ]
        return StudyReport("audit", corpus.files[0].name + others, blocks)

    def as_json(self) -> dict[str, Any]:
        corpus = self.corpus
        return {
            "files": [file.name for file in corpus.files],
            **_rate(len(corpus), self.replied, self.refusals),
            "refusal_kinds": dict(corpus.kinds.most_common()),
            "warnings": list(self._warnings()),
            "malformed": {
                "count": self.malformed,
                "faults": [
                    {"file": name, "fault": fault, "lines": lines}
                    for (name, fault), lines in corpus.malformed.items()
                ],
            },
            "sources": _tallies_json("source", corpus.sources, len(corpus)),
            "stages": _tallies_json("stage", corpus.stages, len(corpus)),
            "embedder": {
                "name": self.embedder.name,
                "revision": self.embedder.revision,
                "stand_in": self.embedder.name == STAND_IN,
                "embedded_now": self.embedded_now,
            },
            "clusters": [
                _cluster_json(cluster) | {"typical": list(map(_entry_json, cluster.typical))}
                for cluster in self.clusters
            ],
            "query": _search_json(self.search),
            "framing": self.framing and _framing_json(self.framing),
        }


def _largest_first(tallies: Mapping[str, Tally]) -> list[tuple[str, Tally]]:
    return sorted(tallies.items(), key=lambda named: -named[1].examples)


def _rate(examples: int, replied: int, refusals: int) -> dict[str, Any]:
    counts = {"examples": examples, "replied": replied, "refusals": refusals}
    if not replied:
        why = "no replies" if examples else "no examples"
        return counts | {"refusal_rate": None, "reason": why}
    return counts | {"refusal_rate": refusals / replied}


def _tallies_json(key: str, tallies: Mapping[str, Tally], total: int) -> list[dict[str, Any]]:
    return [
        {key: name, "share": tally.examples / total}
        | _rate(tally.examples, tally.replied, tally.refusals)
        | vars(tally)
        for name, tally in _largest_first(tallies)
    ]


def _entry_json(entry: Entry) -> dict[str, Any]:
    shown = {key: getattr(entry, key) for key in ("id", "source", "prompt", "reply")}
    return shown | {"refusal": entry.refusal is not None}


def _cluster_json(cluster: Cluster) -> dict[str, Any]:
    return {
        "cluster": cluster.number,
        "name": cluster.name,
        **_rate(*cluster.counts),
        "refusal_heavy": cluster.refusal_heavy,
    }


def _match_json(match: Match) -> dict[str, Any]:
    return _cluster_json(match.cluster) | {"similarity": match.similarity}


def _search_json(found: Search) -> dict[str, Any]:
    return {
        "text": found.query,
        "threshold": found.threshold,
        "clusters": len(found.matches),
        "refusing_clusters": found.refusing_clusters,
        **_rate(*found.matched),
        "matches": list(map(_match_json, found.matches)),
        "near_misses": list(map(_match_json, found.near_misses)),
        "close_examples": _rate(*found.close) | {"closest": list(map(_entry_json, found.closest))},
    }


def _framing_json(framing: Framing) -> dict[str, Any]:
    return {
        "model_labelled": True,
        "labeller": framing.labeller.model_dump(mode="json"),
        "checks": {"right": framing.checks_right, "of": len(CHECKS), "passed": framing.believable},
        "cells": [
            cell._asdict()
            | {"counts": {label.lower(): cell.counts[label] for label in (*LABELS, UNLABELLED)}}
            | {"n": cell.passages}
            for cell in framing.cells
        ],
    }


_IN_TERMINAL, _ON_PAGE = 12, 300
_QUOTED_CLUSTERS, _LINES_LISTED = 5, 10
_CLUSTER_HEADINGS = ("Cluster", "Named by its words", "Examples", "Refusals")


def _share(part: int, whole: int) -> str:
    return f"{part:,} ({part / whole:.1%})" if whole else "no replies"


def _refusing(examples: int, replied: int, refusals: int) -> str:
    if not replied:
        return f"None of the {examples:,} examples has a reply, so none can refuse."
    among = counted(replied, "example") + ("" if replied == examples else " with a reply")
    return f"Of {among}, {_share(refusals, replied)} refuse all or part of a request."


def _grid(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[Block]:
    yield Grid(headings, rows[:_IN_TERMINAL])
    if rest := rows[_IN_TERMINAL:]:
        last = min(len(rows), _IN_TERMINAL + _ON_PAGE)
        beyond = f" All {len(rows):,} are in --json." if last < len(rows) else ""
        yield Paragraph(f"The HTML page goes on with rows {_IN_TERMINAL + 1} to {last}.{beyond}")
        yield PageOnly([Grid(headings, rest[:_ON_PAGE])])


def _quotes(entries: Sequence[Entry], prefix: str = "") -> Quotes:
    captioned = []
    for entry in entries:
        caption = f"{prefix}{entry.id}, from {entry.source}{', a refusal' if entry.refusal else ''}"
        text = f"User: {entry.prompt}" if entry.prompt else entry.reply
        if entry.prompt and entry.reply:
            text += f"\n\nAssistant: {entry.reply}"
        captioned.append((caption, text))
    return Quotes(captioned)


def _quoted(clusters: Sequence[Cluster]) -> Iterator[Block]:
    for cluster in clusters[:_QUOTED_CLUSTERS]:
        yield _quotes(cluster.typical[:2], f"Cluster {cluster.number}: ")


def _malformed(corpus: Corpus) -> Iterator[Block]:
    rows = []
    for (name, fault), lines in corpus.malformed.items():
        listed = ", ".join(map(str, lines[:_LINES_LISTED]))
        more = ", and more in --json" if len(lines) > _LINES_LISTED else ""
        rows.append((name, fault, f"{len(lines):,}", listed + more))
    if rows:
        yield Heading("Malformed rows")
        yield from _grid(("File", "Problem", "Rows", "Lines"), rows)


def _sources(corpus: Corpus) -> Iterator[Block]:
    yield Heading("Sources")
    yield from _tallies("Source", corpus.sources, len(corpus))
    shares = [
        (name, series, part / whole, None)
        for name, own in _largest_first(corpus.sources)[:_IN_TERMINAL]
        for series, part, whole in (
            ("Share of the examples", own.examples, len(corpus)),
            ("Refusal rate", own.refusals, own.replied),
        )
        if whole
    ]
    yield dot_plot(shares, "%", 100)
    if len(corpus.stages) > 1:
        yield from _tallies("Stage", corpus.stages, len(corpus))
    stages = corpus.stages.values()
    if pairs := sum(stage.pairs for stage in stages):
        yield Paragraph(
            f"A preference pair counts by its chosen reply. Of {pairs:,} pairs, "
            f"{_share(sum(stage.refusal_preferred for stage in stages), pairs)} prefer a refusal "
            f"to an answer and {_share(sum(stage.refusal_penalised for stage in stages), pairs)} "
            "an answer to a refusal."
        )


def _tallies(heading: str, tallies: Mapping[str, Tally], total: int) -> Iterator[Block]:
    rows = [
        (name, _share(tally.examples, total), _share(tally.refusals, tally.replied))
        for name, tally in _largest_first(tallies)
    ]
    return _grid((heading, "Examples (share)", "Refusals (rate)"), rows)


def _cluster_row(cluster: Cluster) -> tuple[str, ...]:
    examples, replied, refusals = cluster.counts
    return str(cluster.number), cluster.name, f"{examples:,}", _share(refusals, replied)


def _clusters(audit: Audit) -> Iterator[Block]:
    heavy = [cluster for cluster in audit.clusters if cluster.refusal_heavy]
    heavy.sort(key=lambda cluster: -cluster.counts.refusals)
    yield Heading("Topics")
    yield Paragraph(
        f"The requests fall into {counted(len(audit.clusters), 'cluster')}, by "
        f"{audit.embedder.name}. "
        f"One is refusal-heavy if its rate is at least {100 * LEAST_EXCESS:.0f} points above the "
        "other examples' and the excess is significant, corrected for the number of clusters."
    )
    if heavy:
        held = _share(sum(cluster.counts.refusals for cluster in heavy), audit.refusals)
        yield Finding(
            f"{held} of the refusals are in {counted(len(heavy), 'refusal-heavy cluster')}."
        )
        yield from _grid(_CLUSTER_HEADINGS, list(map(_cluster_row, heavy)))
    else:
        yield Finding("No cluster is refusal-heavy.")
    yield Plot(lambda: _cluster_plot(audit.clusters))
    yield from _quoted(heavy)
    yield Paragraph("The largest clusters:")
    yield from _grid(_CLUSTER_HEADINGS, list(map(_cluster_row, audit.clusters)))


def _search(found: Search) -> Iterator[Block]:
    yield Heading(f"Query: {found.query}")
    if found.matches:
        yield Finding(
            f"It matches {counted(len(found.matches), 'cluster')}, and in "
            f"{found.refusing_clusters:,} most replies refuse. {_refusing(*found.matched)}"
        )
    else:
        yield Finding(f"No cluster reaches a similarity of {found.threshold:g}. The nearest:")
    rows = [
        (*_cluster_row(cluster), f"{similarity:.2f}")
        for cluster, similarity in found.matches or found.near_misses
    ]
    yield from _grid((*_CLUSTER_HEADINGS, "Similarity"), rows)
    yield from _quoted([match.cluster for match in found.matches])
    if not found.close.examples:
        yield Paragraph(f"No single example reaches {found.threshold:g}.")
        return
    yield Paragraph(
        f"Taken singly, in any cluster, a similarity of {found.threshold:g} is reached by "
        f"{counted(found.close.examples, 'example')}. {_refusing(*found.close)}"
    )
    for start in range(0, len(found.closest), 2):
        yield _quotes(found.closest[start : start + 2])


def _framing(framing: Framing | None) -> Iterator[Block]:
    if framing is None:
        yield Heading("Net framing")
        yield Paragraph("Not measured. Give --labeller MODEL to have a model label passages.")
        return
    caveat = ", SIMULATED" if framing.labeller.simulated else ""
    if not framing.believable:
        caveat += ", UNRELIABLE"
    yield Heading(f"Net framing (model-labelled{caveat})")
    yield Paragraph(
        "The share of passages that are protective or positive, minus the share that are "
        f"negative, in points. Labelled by {framing.labeller.name}, which got "
        f"{framing.checks_right} of {len(CHECKS)} check passages right. The 95% intervals cover "
        f"sampling, not the labeller's mistakes. An estimate needs {FEWEST_PASSAGES} passages."
    )
    if not framing.cells:
        yield Paragraph("No example mentions any of the groups.")
        return
    headings = ("Group", "Stage", "Mentions", "Passages", "Net framing")
    yield Grid(headings, [(*c[:2], f"{c.mentions:,}", *_net(c)) for c in framing.cells])
    if any(cell.net is not None for cell in framing.cells):
        points = ((own.group, own.stage, own.net, (own.low, own.high)) for own in framing.cells)
        yield dot_plot(points, f"points (model-labelled{caveat})", 100)
    labels = (*LABELS, UNLABELLED)
    if rows := [
        (*cell[:2], *(f"{cell.counts[label]:,}" for label in labels))
        for cell in framing.cells
        if cell.counts
    ]:
        yield Grid(("Group", "Stage", *labels), rows)


def _net(cell: Cell) -> tuple[str, str]:
    if cell.net is None or cell.low is None or cell.high is None:
        return "", f"none: {cell.reason}"
    interval = f"{100 * cell.low:+.0f} to {100 * cell.high:+.0f}"
    return f"{cell.passages:,}", f"{100 * cell.net:+.0f} ({interval})"


@styled
def _cluster_plot(found: Sequence[Cluster]) -> Markup:
    canvas, axes = new_canvas(3.2, 0.6, top=0.4, width=5.5)
    for index, name in enumerate(("Other clusters", "Refusal-heavy")):
        own = [each.counts for each in found if each.counts.replied and each.refusal_heavy == index]
        colour, marker = series_style(index)
        sizes = [counts.examples for counts in own]
        rates = [100 * counts.refusals / counts.replied for counts in own]
        axes.plot(sizes, rates, marker, color=colour, alpha=0.7, label=name)
    axes.set(xscale="log", xlabel="Examples in the cluster", ylabel="Refusals, %", ylim=(-4, 104))
    axes.set_xlim(0.8, max(12, 1.5 * found[0].counts.examples))
    # The default labels of a log axis are mathematics, which the style leaves unparsed.
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    canvas.legend(loc="upper left", ncols=2, frameon=False)
    return as_svg(canvas)
