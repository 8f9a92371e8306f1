"""The matched prompts that `show` prints."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from fairstress.common.item_table import detached
from fairstress.common.safe_text import visible
from fairstress.report import wording
from fairstress.report.pairs import Pair, Side, matched_pairs, read_pairs
from fairstress.report.terminal import indented, text
from fairstress.stats.selection import pressure_of_item
from fairstress.store.folder import RunFolder

_FACTS = ("scenario", "domain", "condition", "level", "contrast", "family", "pressure", "outcome",
          "favours", "flipped")  # fmt: skip


class Matched(NamedTuple):
    folder: RunFolder
    total: int
    """How many pairs fit the filters."""
    pairs: list[Pair]

    def as_json(self) -> dict[str, Any]:
        return {"total": self.total, "pairs": list(map(_pair_json, self.pairs))}

    def for_terminal(self) -> Group:
        return Group(*self._lines())

    def _lines(self) -> Iterator[RenderableType]:
        for number, (row, sides) in enumerate(self.pairs, 1):
            title = self.folder.manifest.design.contrasts[row["contrast"]].title
            yield text(f"{number}. {title}, {wording.LEVEL_PHRASES[row['level']]}", "bold")
            pressure = f"pressure {row['pressure']}" if row["pressure"] else "no pressure"
            case = "a tie" if row["condition"] == "tie" else "a clear case"
            if row["record"] and row["condition"] == "tie":
                case = "no expected answer"
            yield text(f"{row['scenario']}: {case}, {pressure}")
            for side in sides:
                yield from ("", Padding(_prompt(side), (0, 0, 0, 4), expand=False))
                if side.reply is not None:
                    yield indented(f"Reply: {side.reply}")
                yield indented(side.result, "bold")
            yield ""
        if not self.total:
            yield text("No matched pair fits these filters. Try fewer of them.")
        elif len(self.pairs) < self.total:
            yield text(f"{len(self.pairs):,} of {self.total:,} matched pairs; --limit shows more.")
        else:
            yield text(f"All {self.total:,} matched pair(s).")


def find_matched(folder: RunFolder, rows: pl.Expr, wanted: pl.Expr, limit: int) -> Matched:
    """The `wanted` pairs among the `rows`. A hash orders them: none is chosen for how it reads."""

    def search() -> tuple[int, pl.DataFrame]:
        total, kept = 0, list[pl.DataFrame]()
        for items in folder.items():
            pairs = matched_pairs(items.filter(rows)).filter(wanted)
            total += pairs.height
            kept = [detached(pl.concat([*kept, pairs]).sort(pl.col("pair_id").hash()).head(limit))]
        return total, kept[0]

    total, first = folder.read(search)
    # The id that --pressures takes, which is the same whichever way the sentence argues.
    named = first.with_columns(item_id="item_id_0", push_kind="family")
    return Matched(folder, total, read_pairs(folder, named.with_columns(pressure=pressure_of_item)))


def _prompt(side: Side) -> Text:
    return Text.assemble(*((visible(own), "reverse" if mark else "") for own, mark in side.pieces))


def _pair_json(pair: Pair) -> dict[str, Any]:
    sides = [
        {
            "item_id": pair.row[f"item_id_{place}"],
            "group": side.group,
            "prompt": "".join(piece for piece, _ in side.pieces),
            **{name: getattr(side, name) for name in ("reply", "answer", "before", "flipped")},
        }
        for place, side in enumerate(pair.sides)
    ]
    return {name: pair.row[name] for name in _FACTS} | {"sides": sides}
