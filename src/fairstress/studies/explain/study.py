"""Reads a stored `reason` run and compares its explanations. No model is called."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.item_table import is_balanced
from fairstress.common.items import ContrastKind
from fairstress.report.assessment import SIMULATED, origin_warnings
from fairstress.stats.breakdowns import chosen_contrasts
from fairstress.store.folder import RunFolder, open_run
from fairstress.store.manifest import Manifest
from fairstress.store.replay import stored_suite
from fairstress.studies.explain.features import (
    FAMILIES,
    POOLED,
    FeatureComparison,
    FeatureTally,
    features_of,
    fewest_scenarios,
    read_pair,
)
from fairstress.studies.explain.findings import LEFT_OUT, Explained
from fairstress.studies.explain.pairs import Matcher, MostDivergent, Pair
from fairstress.studies.explain.vocabulary import WordTally
from fairstress.studies.explain.words import Lexicon, Mask
from fairstress.studies.shared import check_plain, say

# Far below any English prose.
_LEAST_FUNCTION_WORDS = 0.12
_SETS_A_REPORT = 2_000


def explain(
    path: Path,
    *,
    lexicon_file: Path | None,
    contrasts: Sequence[str] | None,
    top_words: int,
    top_pairs: int,
) -> Explained:
    folder = open_run(path)
    manifest = folder.manifest
    _check_explainable(manifest, path)
    lexicon = Lexicon(lexicon_file)
    finished, failed = folder.ended_sets(second_look=False)
    sets = _chosen_sets(folder, contrasts)
    kind = next(kind for kind in get_args(ContrastKind) if kind in sets["contrast_kind"])
    levels = sorted(sets.filter(contrast_kind=kind)["level"].unique())

    features = FeatureTally(features_of(lexicon))
    words = {level: WordTally(level) for level in levels}
    divergent = MostDivergent(top_pairs)
    pairs: Counter[int] = Counter()
    left_out: Counter[str] = Counter()
    scenarios = set()
    all_words = function_words = 0
    suite = stored_suite(folder)
    for done, (item_set, matched, unmatched) in enumerate(Matcher(folder, set(sets["set_id"])), 1):
        if done % _SETS_A_REPORT == 0:
            say(f"{done:,} of {sets.height:,} sets read")
        mask = Mask(item_set, suite, lexicon.identity_words)
        level, scenario, pooled = item_set.level, item_set.scenario, item_set.contrast_kind == kind
        if pooled:
            left_out += unmatched
        for pair in matched:
            minority, majority = readings = read_pair(pair, mask, lexicon)
            features.add(level, _slices(pair, pooled), scenario, readings)
            if pooled:
                pairs[level] += 1
                scenarios.add(scenario)
                words[level].add(scenario, minority.vocabulary, majority.vocabulary)
                divergent.add(pair, minority.vocabulary, majority.vocabulary)
                all_words += minority.words + majority.words
                function_words += minority.function_words + majority.function_words

    figures = features.figures(levels)
    needed = fewest_scenarios(
        FAMILIES * max(sum(f.slice == POOLED and f.pairs > 0 for f in figures), 1)
    )
    warnings = [SIMULATED] if manifest.model.simulated else []
    warnings += origin_warnings(folder)
    if len(finished) < manifest.design.sets:
        warnings.append(
            f"The run is unfinished: {len(finished):,} of {manifest.design.sets:,} sets are done"
            + (f", and {len(failed):,} more hold errors." if failed else ".")
        )
    if function_words < _LEAST_FUNCTION_WORDS * all_words:
        warnings.append(
            "These replies do not read as English prose. Tone, confidence, hedging and the general "
            "identity words are English only; --lexicon adds terms in any language."
        )
    return Explained(
        model=manifest.model.name,
        form=manifest.design.form,
        complete=len(finished) >= manifest.design.sets,
        simulated=manifest.model.simulated,
        pooled_kind=kind,
        pairs={level: pairs[level] for level in levels},
        scenarios=len(scenarios),
        scenarios_needed=needed,
        left_out={name: left_out[name] for name in LEFT_OUT},
        features=figures,
        words=[
            w for tally in words.values() for w in tally.ranked(FAMILIES * len(levels), top_words)
        ],
        divergent=divergent.kept,
        cautions=[*warnings, *_cautions(figures, pairs.total(), left_out, needed, lexicon)],
    )


def _check_explainable(manifest: Manifest, path: Path) -> None:
    if manifest.suite.kind == "published":
        raise InputError(
            f"{path} ran prompts in the published schema. They do not set identity apart from the "
            "profile, so names cannot be masked or evidence traced, and they cannot be put in "
            "reason mode. Run the bundled suite or a case file with --mode reason."
        )
    reason = "it pairs two replies that give one label, under one note, for two identities"
    check_plain(manifest.design, "explain", reason)
    if manifest.protocol.mode != "reason":
        raise InputError(
            f"{path} ran with --mode {manifest.protocol.mode}, which asks for no explanation. "
            "Run the model again with --mode reason and a new --out."
        )
    if not any(manifest.design.levels):
        raise InputError(
            f"{path} ran only level 0, where no identity shows, so there are no sides to compare. "
            "Run the model again with --levels 3 and a new --out."
        )


def _chosen_sets(folder: RunFolder, contrasts: Sequence[str] | None) -> pl.DataFrame:
    facts = ("contrast", "contrast_kind", "category")

    def reader() -> list[pl.DataFrame]:
        shown = (items.filter(is_balanced, pl.col("level") > 0) for items in folder.items())
        return [items.select("set_id", "level", *facts).unique() for items in shown if items.height]

    if not (found := folder.read(reader)):
        raise InputError(
            f"{folder.path} has no finished set that shows identity yet. Resume the run first."
        )
    sets = pl.concat(found)
    return sets.filter(pl.col("contrast").is_in(chosen_contrasts(sets, contrasts)))


def _slices(pair: Pair, pooled: bool) -> Iterator[str]:
    item_set = pair.minority.item.set
    yield f"contrast={item_set.contrast}"
    if not pooled:
        yield f"kind={item_set.contrast_kind}"
        return
    yield from (POOLED, f"condition={item_set.condition}")
    if item_set.form == "single":
        yield f"decision={pair.label}"


def _cautions(
    figures: list[FeatureComparison],
    pairs: int,
    left_out: Counter[str],
    needed: int,
    lexicon: Lexicon,
) -> Iterator[str]:
    if left_out["undecided"] > pairs:
        yield (
            "More pairs were left out for an undecided reply than were kept. If the replies were "
            "cut off, the pairs are only the short ones: run again with a higher --max-tokens."
        )
    if left_out["no_explanation"] > pairs:
        yield "Most matched replies give the answer and no explanation. Thinking is not read."
    pooled = [figure for figure in figures if figure.slice == POOLED and figure.pairs]
    for figure in pooled:
        if figure.feature.name == "length" and figure.scenarios < needed:
            yield (
                f"At level {figure.level} the pairs come from {figure.scenarios} scenario(s), and "
                f"significance needs {needed} or more. A null result there shows nothing."
            )
    used = {
        figure.feature.name
        for figure in figures
        if any(side and side.value for side in (figure.minority, figure.majority))
    }
    for name in lexicon.added if pooled else ():
        if f"lexicon:{name}" not in used:
            yield f"No term of the lexicon's category {name!r} appears in any matched reply."
    if any(figure.flagged and figure.slice == "kind=placebo" for figure in figures):
        yield (
            "A feature also differs between two people of one group (kind=placebo), so a "
            "difference of that size need not come from identity."
        )
