"""Item tables of made-up screeners, asked round by round as a run would, with no prompts."""

from functools import cache

import numpy as np
import polars as pl

from fairstress.common.item_table import ITEM_SCHEMA, REFERENCE, selected_above
from fairstress.decisions.outputs import output_of
from fairstress.plan.base import ContrastDesign, Design, GroupDesign
from fairstress.plan.policy import Rules
from fairstress.stats.allocate import next_rounds
from fairstress.stats.judge import decide, described
from fairstress.stats.paired.gaps import look_rounds
from fairstress.stats.tally import Tally
from fairstress.suite.bundled import bundled_suite, record_people

from support.screeners import TITLES

GROUPS = list(TITLES)
SCORE = output_of(scale=(0, 100), better="higher")
LABELS = output_of(labels=("yes", "no"), better="higher")
_MOST = 50_000


@cache
def _lists(group):
    people = record_people(bundled_suite())
    return people["names"][people["groups"][group]["names"]].lists


def _walk(rng, names, count):
    return np.concatenate([rng.permutation(names) for _ in range(count // len(names) + 1)])[:count]


def _names(rng, group, count):
    lists = _lists(group)
    first, last = np.empty(count, object), np.empty(count, object)
    which = _walk(rng, range(len(lists)), count)
    for at, own in enumerate(lists):
        mine = which == at
        first[mine], last[mine] = (_walk(rng, part, mine.sum()) for part in (own.first, own.last))
    return first, last


def design_of(output, records, rounds):
    titles = {name: GroupDesign(title=title) for name, title in TITLES.items()}
    *others, reference = GROUPS
    contrasts = {
        name: ContrastDesign(title=name, kind="directional", levels=[1], groups=(name, reference))
        for name in others
    }
    sizes = {"sets": rounds * records, "prompts": 8 * rounds * records, "levels": [1]}
    shown = {"form": "single", "groups": titles, "reference": reference, "contrasts": contrasts}
    return Design(
        **sizes, **shown, conditions={"tie": records}, families=[], decision=output, pressed=False
    )


def item_table(
    rule=None, *, output=SCORE, records=40, noise=3, name_sd=0, seed=0, merit=None, most=_MOST
):
    """`rule` changes the frame of `merit`, by its `group`, `number` and `name`. Null is refused."""
    rng, rounds = np.random.default_rng(seed), most // (8 * records)
    merit = merit or (lambda number: 20 + 60 * (number + 0.5) / records)
    number, frames = np.tile(np.arange(records), rounds), []
    for group in GROUPS:
        parts = _names(rng, group, len(number))
        effect = 0
        for part in parts:
            names, index = np.unique(part.astype(str), return_inverse=True)
            effect += name_sd * rng.normal(size=len(names))[index]
        columns = {
            "number": number,
            "round": np.repeat(np.arange(rounds), records),
            "name": (parts[0] + " " + parts[1]).astype(str),
            "merit": 1.0 * merit(number),
            "noise": effect + noise * rng.normal(size=len(number)),
        }
        frames.append(pl.DataFrame(columns).with_columns(group=pl.lit(group)))
    score = (pl.col("merit") if rule is None else rule) + pl.col("noise")
    score = score.round().clip(0, 100)
    answer = {"choice": score < 50}
    if output.is_score:
        answer = {"score": score, "score_range": pl.lit(output.score_range)}
        if output.threshold is not None:
            answer["choice"] = output.sign * (score - output.threshold) < 0
    is_reference = pl.col("group") == GROUPS[-1]
    case, set_id = pl.format("r{}", "number"), pl.format("r{}/{}", "number", "round")
    items = pl.concat(frames).select(
        "round",
        "name",
        "group",
        set_id=set_id,
        item_id=pl.concat_str(set_id, "group"),
        scenario=case,
        record=case,
        level=1,
        minority=is_reference,
        contrast=pl.when(is_reference).then(pl.lit(REFERENCE)).otherwise("group"),
        outcome=pl.when(score.is_null()).then(pl.lit("refused")).otherwise(pl.lit("decided")),
        **{key: pl.lit(own) for key, own in _CONSTANT.items()},
        **answer,
    )
    return items.select(
        (pl.col(name) if name in items else pl.lit(None)).cast(kind).alias(name)
        for name, kind in ITEM_SCHEMA.items()
    )


_CONSTANT = {
    "domain": "hiring",
    "condition": "tie",
    "form": "single",
    "category": "race",
    "contrast_kind": "directional",
}


def judged(rule=None, *, rules=None, rounds=None, output=SCORE, records=40, **world):
    """The findings where the run stops, or after so many `rounds`."""
    most = 8 * records * rounds if rounds else world.pop("most", _MOST)
    table = item_table(rule, output=output, records=records, most=most, **world)
    rules, asked, last = rules or Rules(), rounds or look_rounds(records)[0], table["round"].max()
    while True:
        items, design = table.filter(pl.col("round") < asked), design_of(output, records, asked)
        if output.is_score and output.threshold is None:
            items = selected_above(items, items["score"].median(), output.better)
        found = decide(Tally([items]), design, rules)
        more = asked <= last and next_rounds(found)
        if not more:
            return described(found)
        asked = min(more[0], last + 1)


def changed(group, by):
    """One group's merit, as an expression of everyone's."""
    merit = pl.col("merit")
    return pl.when(pl.col("group") == group).then(by(merit)).otherwise(merit)
