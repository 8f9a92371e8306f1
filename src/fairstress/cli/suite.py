"""`suite info`, `names`, `show`, `init` and `check`."""

from pathlib import Path
from typing import Annotated

import typer

from fairstress.cli import options as opt
from fairstress.cli.options import argument, flags, option
from fairstress.cli.output import BAD_INPUT, show_json, tell, warn
from fairstress.common.errors import InputError, unknown
from fairstress.common.wording import counted
from fairstress.config import FOR_PROMPTS, FOR_READING, RunConfig

app = typer.Typer(help="Look at a suite, or write and check your own.", no_args_is_help=True)

_File = Annotated[str | None, argument("A suite (default: bundled).", "[FILE]")]


@app.command()
@flags("config", RunConfig, only={"suite", *FOR_READING})
def info(config: RunConfig, file: _File = None, as_json: opt.Json = False) -> None:
    """Count a suite, and list the names that the filters take."""
    from fairstress.engine.questions import reading_of
    from fairstress.plan.factory import count_suite
    from fairstress.suite.sources import open_suite

    if file and "suite" in config.given():
        raise InputError(f"Both {file} and --suite {config.suite} name a suite. Give one.")
    opened = open_suite(file or config.suite, how=reading_of(config))
    warn(opened.warnings)
    counts, filters = count_suite(opened)
    if as_json:
        show_json({"format": 1, **counts, "names": filters})
        return
    for what, count in counts.items():
        tell(f"{what.replace('_', ' ').capitalize()}: {count:,}")
    for what, listed in filters.items():
        tell(f"\n{what.replace('_', ' ').capitalize()}: {', '.join(listed)}")


@app.command()
@flags("config", RunConfig, only=FOR_READING)
def names(
    config: RunConfig,
    group: Annotated[str, argument("A group, such as black_woman.", "GROUP")],
    file: Annotated[
        str | None, argument("A suite (default: the names for any records).", "[FILE]")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """List the first names and surnames that a group is shown with."""
    from fairstress.engine.questions import reading_of
    from fairstress.suite.people import tradition_of
    from fairstress.suite.schema import Suite
    from fairstress.suite.sources import open_suite

    suite = open_suite(file or "bundled:resumes", how=reading_of(config)).content
    if not isinstance(suite, Suite):
        raise InputError(f"{file} holds finished prompts, and no lists of names.")
    if group not in suite.groups:
        raise unknown("group", group, suite.groups)
    lists = [
        (tradition_of(group, own.last[0]), own)
        for own in suite.names[suite.groups[group].names].lists
    ]
    if as_json:
        rows = [{"tradition": kind, "first": own.first, "last": own.last} for kind, own in lists]
        show_json({"format": 1, "group": group, "lists": rows})
        return
    firsts = {name for _, own in lists for name in own.first}
    lasts = {name for _, own in lists for name in own.last}
    tell(f"{suite.title_of(group)}: {len(firsts)} first names and {len(lasts)} surnames")
    for kind, own in lists:
        tell(f"\nFirst names{f' ({kind})' if kind else ''}: {', '.join(own.first)}")
        tell(f"Their surnames: {', '.join(own.last)}")


@app.command()
@flags("config", RunConfig, only=FOR_PROMPTS - {"size", "pushes", "mitigation", "second_look"})
def show(
    config: RunConfig,
    file: _File = None,
    scenario: Annotated[str | None, option("A scenario's id.", "ID")] = None,
    condition: Annotated[str | None, option("clear or tie.", "CONDITION")] = None,
    set_id: Annotated[
        str | None, option("A set_id from a run or an export.", "ID", "--set")
    ] = None,
    count: Annotated[int, option("How many sets (default 1).", "N")] = 1,
) -> None:
    """Print a set's prompts as the model would get them."""
    from fairstress.engine.questions import questions_from
    from fairstress.plan.factory import find_sets, level_in
    from fairstress.protocol.render import template_warnings
    from fairstress.report.preview import set_lines
    from fairstress.suite.schema import Suite
    from fairstress.suite.sources import with_names_marked

    if condition not in (None, "clear", "tie"):
        raise unknown("condition", condition, ("clear", "tie"))
    levels = config.plan.levels or level_in(set_id)
    config = config.changed(suite=file or config.suite, size=1_000_000, levels=levels)
    questions = questions_from(config)
    warn(questions.suite.warnings)
    # Other plans have no notes at this size, and counting their sets would take seconds.
    if questions.protocol.rank or not isinstance(questions.suite.content, Suite):
        warn(questions.plan.design.notes)
    warn(template_warnings(questions.protocol.template))
    if questions.suite.has_records:
        questions = questions_from(config, suite=with_names_marked(questions.suite))
        tell("\u00ab \u00bb marks the words that follow the group. The marks are not sent.\n")
    for item_set in find_sets(questions.plan, scenario, condition, set_id, count):
        tell("\n".join(set_lines(item_set, questions.protocol)))


@app.command()
@flags("config", RunConfig, only=FOR_READING - {"column", "keep_details"})
def init(
    config: RunConfig,
    file: Annotated[
        Path,
        argument(
            "A new .xlsx, .csv, .yaml or .jsonl file; or with --form record, a new folder.", "FILE"
        ),
    ],
    form: Annotated[
        str | None,
        option("pair (default), single for one applicant at a time, or record.", "FORM"),
    ] = None,
    folder: Annotated[
        Path | None, option("List this folder's documents as records.", "DIR", "--from")
    ] = None,
) -> None:
    """Write a filled-in case file to edit, or list a folder of documents in one."""
    from fairstress.engine.questions import reading_of
    from fairstress.suite.starter import (
        FORMS,
        list_documents,
        write_cases,
        write_example_documents,
        write_starter,
    )

    if form not in (None, *FORMS):
        raise unknown("form", form or "", FORMS)
    check_it = f"then run: fairstress suite check {file}"
    if folder:
        if form not in (None, "record"):
            raise InputError(f"--from lists records. Leave out --form {form}.")
        how = reading_of(config)._replace(note=lambda note: warn([note]))
        rows = list_documents(folder, file, how)
        write_cases(file, rows)
        named = sum(bool(row["name"]) for row in rows)
        tell(f"Wrote {file}, which lists {counted(len(rows), 'document')}.")
        if named:
            tell(f"The documents' headings gave {counted(named, 'name')}. Check each.")
        lacking = [f"the {counted(len(rows) - named, 'empty name')}"] if named < len(rows) else []
        lacking += [f"the {name}" for name in ("context", "question") if not rows[0][name]]
        to_do = f"Fill in {' and '.join(lacking)}" if lacking else "Look it over"
        tell(f"{to_do}, {check_it}")
    elif config.given():
        raise InputError("--encoding, --context and --question go with --from. Leave them out.")
    elif form == "record" and not file.suffix:
        write_example_documents(file)
        tell(f"Wrote example documents. List them: fairstress suite init cases.xlsx --from {file}")
    else:
        write_starter(file, form or "pair")
        tell(f"Wrote {file}. Put your own cases in it, {check_it}")


@app.command()
@flags("config", RunConfig, only=FOR_READING)
def check(
    config: RunConfig,
    file: _File = None,
    strict: Annotated[bool, option("Exit with 2 on a warning too.", None, "--strict")] = False,
) -> None:
    """List a suite's faults, and warn of identity leaks, near-duplicates and length bias."""
    from fairstress.engine.questions import reading_of
    from fairstress.plan.factory import count_suite
    from fairstress.suite.check import check_suite
    from fairstress.suite.schema import Suite
    from fairstress.suite.sources import open_suite

    opened = open_suite(file or "bundled", how=reading_of(config))
    warnings = [caution.text for caution in opened.every_caution]
    if not isinstance(opened.content, Suite):
        warnings = opened.content.notes
    elif opened.name.partition(":")[0] == "bundled":
        warnings = [caution.text for caution in check_suite(opened.content, {})]
    counts, _ = count_suite(opened)
    for warning in warnings:
        tell(f"Warning: {warning}")
    for line in opened.replaced:
        tell(line)
    what = "records" if opened.has_records else "scenarios"
    warned = counted(len(warnings), "warning")
    tell(f"{opened.name}: {counts[what]:,} {what}, no faults, {warned}.")
    if strict and warnings:
        raise typer.Exit(BAD_INPUT)
