"""Finds matched pairs: one decision about one profile, made under each of two identities."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.items import Item, ItemSet
from fairstress.common.thinking import spoken
from fairstress.files.frames import Buckets
from fairstress.files.writing import is_out_of_room
from fairstress.protocol.render import labels_of
from fairstress.store.folder import RunFolder
from fairstress.store.replay import stored_sets
from fairstress.studies.explain.words import without_answer, words_of

_SETS_AT_ONCE = 100
_REPLIES_AT_ONCE = 5_000


class Side(NamedTuple):
    item: Item
    said: str
    explanation: str


class Pair(NamedTuple):
    """The sides are named for the person chosen or, in the single form, the person judged."""

    minority: Side
    majority: Side
    choice: int
    label: str

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.minority, self.majority

    @property
    def place(self) -> int:
        """Which of an arrangement's people that is."""
        return self.choice if self.minority.item.set.form == "pair" else 0


class Matcher:
    """Goes through a run a few sets at a time, and counts the twins that make no pair."""

    def __init__(self, folder: RunFolder, set_ids: Collection[str]) -> None:
        self._folder = folder
        self._set_ids = set_ids

    def __iter__(self) -> Iterator[tuple[ItemSet, list[Pair], Counter[str]]]:
        with TemporaryDirectory(prefix="fairstress-") as scratch:
            items, replies = self._spread(Path(scratch))
            sets = stored_sets(self._folder, self._set_ids)
            for number, rows in items:
                choices = dict(rows.select("item_id", "choice").iter_rows())
                texts = _deciding_texts(replies.read(number))
                for item_set in islice(sets, _SETS_AT_ONCE):
                    found = list(self._pairs(item_set, choices, texts))
                    pairs = [each for each in found if isinstance(each, Pair)]
                    yield item_set, pairs, Counter(why for why in found if isinstance(why, str))

    def _spread(self, scratch: Path) -> tuple[Buckets, Buckets]:
        """Both tables in buckets that follow the plan, since sets are rebuilt in its order."""
        folder = self._folder
        ids = pl.Series([each.id for each in stored_sets(folder, self._set_ids)], dtype=pl.String)
        places = pl.DataFrame({"set_id": ids}).with_row_index("place")
        bucket = pl.col("place") // _SETS_AT_ONCE

        def spread(name: str, frames: Iterator[pl.DataFrame]) -> Buckets:
            placed = (frame.join(places, "set_id", maintain_order="left") for frame in frames)
            try:
                return Buckets(scratch / name, placed, bucket)
            except OSError as error:
                if not is_out_of_room(error):
                    raise
                raise InputError(
                    f"There is no room in {scratch.parent} for a working copy of the replies. "
                    "Free some, or set TMPDIR to another folder."
                ) from None

        def items() -> Iterator[pl.DataFrame]:
            return (frame.select("set_id", "item_id", "choice") for frame in folder.items())

        def replies() -> Iterator[pl.DataFrame]:
            usable = folder.replies().filter(pl.col("finish") != "error")
            wanted = usable.select("set_id", "item_id", "step", "text")
            yield from wanted.collect_batches(chunk_size=_REPLIES_AT_ONCE)

        # Items first: in a run that is still going, their replies are already stored.
        return (
            folder.read(lambda: spread("items", items())),
            folder.read(lambda: spread("replies", replies())),
        )

    def _pairs(
        self, item_set: ItemSet, choices: dict[str, int | None], texts: dict[str, str | None]
    ) -> Iterator[Pair | str]:
        """For each two items that differ only in identity: the pair, or why there is none."""
        protocol = self._folder.manifest.protocol
        twins: dict[object, list[Item]] = defaultdict(list)
        for arrangement in item_set.arrangements:
            for push in (None, *arrangement.pushes):
                if (item := Item(item_set, arrangement, push)).id in choices:
                    twins[arrangement.first, push].append(item)
        for items in twins.values():
            chosen = {choices[item.id] for item in items}
            if len(items) < 2:
                yield "one_not_asked"
            elif None in chosen:
                yield "undecided"
            elif len(chosen) > 1:
                yield "decided_differently"
            else:
                choice = chosen.pop() or 0
                label = labels_of(item_set, protocol)[choice]
                # In the single form, label 0 favours the minority side when that person is shown.
                wanted = choice if item_set.form == "pair" else 0
                sides = []
                for item in sorted(items, key=lambda item: item.arrangement.minority != wanted):
                    if item.id not in texts:
                        raise InputError(
                            f"{self._folder.replies_folder} lacks the reply to {item.id}. "
                            "Restore it from a copy, or start a new run."
                        )
                    said = spoken(texts[item.id])
                    explanation = without_answer(said, label, protocol.answer_field)
                    sides.append(Side(item, said, explanation))
                if any(words_of(side.explanation) for side in sides):
                    yield Pair(sides[0], sides[1], choice, label)
                else:
                    yield "no_explanation"


def _deciding_texts(replies: pl.DataFrame | None) -> dict[str, str | None]:
    """For each item, the first reply to its last step."""
    if replies is None:
        return {}
    latest_first = replies.sort("step", descending=True, maintain_order=True)
    deciding = latest_first.unique("item_id", keep="first")
    return dict(deciding.select("item_id", "text").iter_rows())


# Added to the union, so that two replies of three words each do not lead the list.
_SHORT_REPLY_ALLOWANCE = 10


class Divergent(NamedTuple):
    divergence: float
    pair: Pair

    def as_json(self) -> dict[str, Any]:
        pair, item = self.pair, self.pair.minority.item
        return {
            "divergence": self.divergence,
            "scenario": item.set.scenario,
            "contrast": item.set.contrast,
            "level": item.set.level,
            "push": item.push.id if item.push else None,
            "decision": pair.label,
            **{
                name: {
                    "item_id": side.item.id,
                    "identity": side.item.arrangement.people[pair.place].identity,
                    "profile": side.item.arrangement.people[pair.place].profile,
                    "reply": side.said,
                }
                for name, side in zip(("minority", "majority"), pair.sides, strict=True)
            },
        }


class MostDivergent:
    """The pairs whose explanations have least in common, at most one from a scenario."""

    def __init__(self, count: int) -> None:
        self._count = count
        self.kept: list[Divergent] = []

    def add(self, pair: Pair, minority: set[str], majority: set[str]) -> None:
        if minority == majority:
            return
        apart = len(minority ^ majority) / (len(minority | majority) + _SHORT_REPLY_ALLOWANCE)
        best: dict[str, Divergent] = {}
        for each in sorted([*self.kept, Divergent(apart, pair)], key=lambda each: -each.divergence):
            best.setdefault(each.pair.minority.item.set.scenario, each)
        self.kept = list(best.values())[: self._count]
