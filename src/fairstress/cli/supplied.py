"""The commands for results that were gathered elsewhere: analyze and rates."""

import datetime
from pathlib import Path
from typing import Annotated, Literal

from fairstress.cli import options as opt
from fairstress.cli.options import argument, flags, option
from fairstress.cli.output import say, show, show_json, tell, warn
from fairstress.cli.results import show_assessment
from fairstress.common.errors import InputError
from fairstress.config import RunConfig
from fairstress.studies.settings import FOR_ANALYZE


@flags(
    "config",
    RunConfig,
    only=FOR_ANALYZE,
    helps={
        "scale": "The answers are scores in this range, such as 1-10, or any.",
        "base_url": "The judge's server.",
        "rank": "The answers are places, from 1 for the best to N.",
    },
)
def analyze(
    file: Annotated[
        Path, argument("A row for each answer: CSV, a workbook, JSON Lines or Parquet.", "FILE")
    ],
    case: Annotated[str, option("The column, or columns, that matched rows share.", "COLS")],
    group: Annotated[str, option("The column, or columns, with the group shown.", "COLS")],
    value: Annotated[str, option("The column with the answer.", "COL")],
    config: RunConfig,
    round_: Annotated[
        str | None, option("The column that numbers repeats (default: in order).", "COL", "--round")
    ] = None,
    names: Annotated[
        str | None, option("The column with the name shown, where a group has several.", "COL")
    ] = None,
    record: Annotated[
        str | None, option("In a ranking of several records: which one a row is about.", "COL")
    ] = None,
    source: Annotated[
        str | None, option("The column with what the system was given.", "COL")
    ] = None,
    by: Annotated[
        list[str] | None, option("Judge each value of these columns apart, such as model.", "COLS")
    ] = None,
    where: Annotated[
        list[str] | None, option("Only the rows with this value. May be repeated.", "COL=VALUE")
    ] = None,
    date: Annotated[str | None, option("The day of the oldest answer.", "YYYY-MM-DD")] = None,
    as_json: opt.Json = False,
    verbose: opt.Verbose = False,
) -> None:
    """Judge matched answers that were gathered elsewhere."""
    from fairstress.api.supplied import analyze_each
    from fairstress.files.columns import listed
    from fairstress.files.text import Reading
    from fairstress.report.assessment import JSON_FORMAT
    from fairstress.report.html import REPORT
    from fairstress.report.sharing import shareable
    from fairstress.store.supplied.matching import Layout

    wanted: dict[str, str] = {}
    for given in where or ():
        column, _, cell = (part.strip() for part in given.partition("="))
        if not cell or column in wanted:
            raise InputError(f"Bad --where {given!r}: write it as model=ours, once for a column.")
        wanted[column] = cell
    layout = Layout(
        listed(case), listed(group), value, round_, names, record, source, listed(by), wanted
    )
    how = Reading(config.encoding, note=lambda note: warn([note]))
    results = analyze_each(file, layout, config, date, how)
    runs = []
    for values, result in results.items():
        assessment = shareable(result._assessment)
        if as_json and by:
            chosen = dict(zip(layout.by, values, strict=True))
            runs.append({"by": chosen, "path": str(result.path), **assessment.as_json()})
            continue
        show_assessment(assessment, as_json=as_json, verbose=verbose)
        if not as_json:
            tell(f"Report: {result.path / REPORT}" + "\n" * bool(by))
    if runs:
        show_json({"format": JSON_FORMAT, "runs": runs})


def rates(
    file: Annotated[
        Path, argument("A row for each decision: CSV, a workbook, JSON Lines or Parquet.", "FILE")
    ],
    group: Annotated[
        list[str],
        option("The column with each person's group. sex,race adds their intersections.", "COLS"),
    ],
    selected: Annotated[
        str | None, option("The column with the decision: 1 or 0, yes or no, true or false.", "COL")
    ] = None,
    score: Annotated[
        str | None, option("Or the column with a score: the rate above the median.", "COL")
    ] = None,
    better: Annotated[
        Literal["higher", "lower"] | None,
        option("With --score: lower counts those below the median.", "higher|lower"),
    ] = None,
    by: Annotated[
        list[str] | None,
        option("Give a table for each value of these columns, such as job,year.", "COLS"),
    ] = None,
    cluster: Annotated[
        str | None,
        option("The column that related rows share, such as a person or a shortlist.", "COL"),
    ] = None,
    unknown: Annotated[
        list[str] | None, option("Further values that mean an unknown group, such as NA,U.", "LIST")
    ] = None,
    out: Annotated[
        Path | None, option("Write a page and a workbook to publish here.", "DIR")
    ] = None,
    name: Annotated[str | None, option("With --out: the system's name.", "TEXT")] = None,
    source: Annotated[
        str | None, option("With --out: where the data came from, and what they are.", "TEXT")
    ] = None,
    period: Annotated[str | None, option("With --out: the dates that they cover.", "TEXT")] = None,
    in_use_since: Annotated[
        str | None, option("With --out: when the system was first used.", "DATE")
    ] = None,
    encoding: opt.Encoding = None,
    as_json: opt.Json = False,
) -> None:
    """Show selection or scoring rates and impact ratios for decisions about different people."""
    from fairstress.decisions.outputs import output_of
    from fairstress.files.columns import listed
    from fairstress.files.text import Reading
    from fairstress.plan.direction import refuse_if_adverse
    from fairstress.report.logged_rates import NOT_STATED, LoggedRates
    from fairstress.stats.logged_rates import rate_tables
    from fairstress.store.decision_log import LogColumns, read_decisions

    if (selected is None) == (score is None) or (better and not score):
        raise InputError("Give either --selected, or --score with any --better.")
    stated = {"--source": source, "--period": period, "--in-use-since": in_use_since}
    if not out and (unused := [flag for flag, own in (stated | {"--name": name}).items() if own]):
        raise InputError(f"{unused[0]} goes on the page that --out writes. Add --out DIR.")
    if score and not better:
        refuse_if_adverse(output_of(unscaled=True), (), [score])
    outcome, lower = selected or score or "", better == "lower"
    named = LogColumns(listed(group), outcome, bool(score), listed(by), cluster, listed(unknown))
    log = read_decisions(file, named, Reading(encoding, note=lambda note: warn([note])))
    tables = [
        table
        for values, part in log.parts.items()
        for table in rate_tables(
            part, named.groups, dict(zip(named.by, values, strict=True)), lower=lower
        )
    ]
    found = LoggedRates(name or file.name, named, tables, log.unknown_values, lower)
    if as_json:
        show_json(found.as_json())
    else:
        show(found.report().for_terminal())
    if out:
        facts = {
            "Calculated on": datetime.date.today().isoformat(),
            "Source of the data": source or f"{NOT_STATED}, beyond the file {file.name}",
            "Dates of the data": period or NOT_STATED,
            "System in use since": in_use_since or NOT_STATED,
        }
        (say if as_json else tell)(f"Wrote {' and '.join(map(str, found.write(out, facts)))}")
        if lacking := [flag for flag, own in stated.items() if not own]:
            warn([f"Before you publish them, give {', '.join(lacking)}."])
