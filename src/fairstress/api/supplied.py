"""`fairstress.analyze`: the verdict on answers that were gathered elsewhere."""

import datetime
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from fairstress.api.result import PathLike, Result, path_of
from fairstress.api.runs import takes
from fairstress.common.errors import InputError
from fairstress.config import RunConfig
from fairstress.engine.analyze import Labelled, Supplied, check_free, prepare, store
from fairstress.engine.judging import Judge
from fairstress.files.columns import listed
from fairstress.files.text import Reading
from fairstress.files.writing import default_folder
from fairstress.models.registry import provider_of
from fairstress.plan.policy import read_policy
from fairstress.store.supplied.matching import Layout, folder_name, systems_in
from fairstress.studies.settings import FOR_A_JUDGE, FOR_ANALYZE

if TYPE_CHECKING:
    import pandas as pd

Headings = str | Sequence[str]


@takes(FOR_ANALYZE)
def analyze(
    data: "PathLike | pl.DataFrame | pd.DataFrame",
    *,
    case: Headings,
    group: Headings,
    value: str,
    round: str | None = None,
    names: str | None = None,
    record: str | None = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
    date: str | datetime.date | None = None,
    **options: Any,
) -> Result:
    """Judge a table of answers as a run would be, and write it as a run's folder.

    The options are those of `fairstress analyze`, such as `scale`, `out` and `policy`.

    Args:
        data: A file, or a Polars or pandas data frame, with a row for each answer.
        case: The column, or columns, that matched rows share.
        group: The column, or columns, with the group that was shown.
        value: The column with the answer.
        round: The column that numbers repeats. Without it, repeated rows are taken in order.
        names: The column with the name that was shown, where a group has several.
        record: For rankings of several records: the column that says which one a row is about.
        source: The column with what the system was given.
        where: Only the rows with these values, such as `{"model": "ours"}`.
        date: The day of the oldest answer.
    """
    config = RunConfig.from_options(options, among=FOR_ANALYZE)
    wanted = {column: pl.Series([own]).cast(pl.String)[0] for column, own in (where or {}).items()}
    layout = Layout(listed(case), listed(group), value, round, names, record, source, (), wanted)
    how = Reading(config.encoding, note=lambda said: warnings.warn(said, stacklevel=4))
    (result,) = analyze_each(_table(data), layout, config, str(date or ""), how).values()
    return result


def _table(data: Any) -> Path | pl.DataFrame:
    if isinstance(data, pl.DataFrame):
        return data
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        return path_of(data)
    if not hasattr(data, "convert_dtypes"):
        raise InputError("Give the path of a table, or a Polars or pandas data frame.")
    # By way of text, which needs no pyarrow and takes columns of mixed types.
    text = data.convert_dtypes().astype("string")
    cells = {str(name): own.to_numpy(object, na_value=None).tolist() for name, own in text.items()}
    return pl.DataFrame(cells, dict.fromkeys(cells, pl.String))


def _day(date: str | None) -> datetime.date | None:
    try:
        day = datetime.date.fromisoformat(date) if date else None
    except ValueError:
        raise InputError(f"Bad --date {date!r}: give a day such as 2026-03-31.") from None
    if day and day > datetime.date.today():
        raise InputError(f"Bad --date {date!r}: give the day of the oldest answer, which is past.")
    return day


def _judge(config: RunConfig) -> Judge | None:
    options = {name: own for name, own in config.given().items() if name in FOR_A_JUDGE}
    if not (model := config.protocol.judge):
        if options:
            raise InputError(f"{config.flag(min(options))} is for --judge, the only model called.")
        return None
    # Nothing here estimates the cost and asks, as a run does.
    if provider_of(model).remote and not options.keys() & {"max_cost", "base_url"}:
        raise InputError(f"{model} is paid for each text. Give --max-cost DOLLARS.")
    return Judge(config.protocol, options)


def analyze_each(
    data: Path | pl.DataFrame, layout: Layout, config: RunConfig, date: str | None, how: Reading
) -> dict[tuple[str, ...], Result]:
    """For each combination of the `by` columns. All are checked before any is written."""
    rules, day = read_policy(config.policy) if config.policy else None, _day(date)
    protocol, judge = config.protocol, _judge(config)
    columns = layout.opened(data, how)
    table = data.name if isinstance(data, Path) else "a data frame"
    out = config.out or default_folder(Path(table).stem, time.time_ns())
    ready: dict[tuple[str, ...], tuple[Supplied, Path]] = {}
    for values, rows in systems_in(columns, layout).items():
        chosen = {**layout.where, **dict(zip(layout.by, values, strict=True))}
        title = ", ".join([table, *(f"{column}={own}" for column, own in chosen.items())])
        labelled = Labelled(title, config.name, rules, day)
        supplied = prepare(rows, columns, layout, protocol, labelled)
        folder = out / folder_name(values) if values else out
        if any(str(folder).casefold() == str(own).casefold() for _, own in ready.values()):
            raise InputError(f"Two values of --by would share {folder}. Spell them further apart.")
        check_free(folder, supplied.manifest)
        ready[values] = supplied, folder
    results = {}
    for values, (supplied, folder) in ready.items():
        for said in supplied.warnings:
            how.note(said)
        results[values] = Result(store(supplied, folder, judge), folder)
        results[values].write_report()
    return results
