"""A run whose prompts go out as a sheet, and whose replies come back in it."""

from collections.abc import Collection, Iterator
from pathlib import Path

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.exchange import Message, Reply, Request
from fairstress.common.items import Item, ItemSet
from fairstress.common.wording import counted
from fairstress.config import RunConfig
from fairstress.engine.analyze import Labelled, clear_tables, new_manifest, scored
from fairstress.engine.questions import Questions, questions_from
from fairstress.files.columns import Columns
from fairstress.files.frames import parquet_bytes
from fairstress.files.sheets import LONGEST_CELL, csv_bytes, workbook_bytes
from fairstress.files.text import Reading
from fairstress.files.writing import write_new
from fairstress.plan.base import Plan
from fairstress.plan.growth import first_rounds
from fairstress.plan.policy import read_policy
from fairstress.plan.records import RecordPlan
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.report.html import save_report
from fairstress.stats.paired.gaps import look_rounds
from fairstress.store.folder import open_run
from fairstress.store.manifest import SuiteRecord
from fairstress.store.plans import Planned
from fairstress.store.tables import Sent, prompt_hash
from fairstress.store.writer import Store, saving_to, sole_writer
from fairstress.suite.schema import Suite

_ID, _ANSWER = "item_id", "answer"
_SUFFIXES = (".xlsx", ".csv", ".jsonl", ".parquet")
_MOST_ROWS = 100_000
_PRESSING = {"families", "per_set", "pressure_at"}


def _by_hand(config: RunConfig, questions: Questions) -> Questions:
    """Unless the options ask for more, records get no pushes and the rounds of a first look."""
    if not questions.plan.in_rounds:
        return questions
    if not config.given().keys() & _PRESSING:
        config = config.changed(no_pressure=True)
        questions = questions_from(config, questions.suite)
    if "size" in config.given():
        return questions
    plan = first_rounds(questions.plan, look_rounds(questions.plan.design.cases)[0])
    return questions_from(config.changed(size=plan.design.prompts), questions.suite)


def export_sheet(config: RunConfig, questions: Questions, path: Path) -> tuple[Path, int, int]:
    """Returns the run's folder, which waits beside the sheet, and the numbers of rows and sets."""
    questions, out = _by_hand(config, questions), path.with_suffix("")
    suite, plan, protocol = questions.suite, questions.plan, questions.protocol
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot export to {path}. End its name with {', '.join(_SUFFIXES)}.")
    if protocol.pressure_at == "followup" or protocol.mode == "logprob":
        raise InputError(
            "A sheet takes one written answer to each prompt, so it cannot hold follow-ups or "
            "--mode logprob. Leave that out, or use run."
        )
    if not isinstance(suite.content, Suite):
        raise InputError("Published rows export in their own schema: to .jsonl, .csv or .parquet.")
    if plan.design.prompts > _MOST_ROWS:
        raise InputError(
            f"The plan has {plan.design.prompts:,} prompts, and a sheet holds {_MOST_ROWS:,}. Give "
            "a smaller --size."
        )
    for taken in filter(Path.exists, (path, out)):
        raise InputError(f"{taken} already exists, and may hold answers. Give a new --out.")
    policy = read_policy(config.policy) if config.policy else None
    record = SuiteRecord(name=suite.name, kind="written", sha256=suite.content.digest)
    about = Labelled(path.name, config.name, policy, None)
    manifest = new_manifest(about, record, plan.settings, protocol, plan.design)
    content, rows = _sheet_bytes(plan, protocol, path.suffix.lower())
    with sole_writer(out), saving_to(out):
        plan.keep_source(out)
        Planned.of(plan).save(out)
        manifest.save(out)
    write_new(path, content)
    return out, rows, plan.design.sets


def _asked_in(item_set: ItemSet, protocol: Protocol) -> dict[str, Request]:
    """By an id that tells nobody the group, and fits no other prompt."""
    requests = next_step(item_set, {}, protocol, both_ways=True).requests
    # The letter keeps a spreadsheet from taking it for a number.
    return {
        f"q{prompt_hash([Message('system', own.item_id), *own.messages])}": own for own in requests
    }


def _rows(item_set: ItemSet, protocol: Protocol, plan: Plan) -> Iterator[dict[str, str]]:
    for row_id, request in _asked_in(item_set, protocol).items():
        assert isinstance(request.facts, Item)
        shown, parts = request.facts.arrangement, {}
        # A push is part of the prompt, so the document alone would not ask it.
        if isinstance(plan, RecordPlan) and shown.columns is not None and not plan.design.pressed:
            person, cells = shown.people[0], {own: shown.columns[own] for own in plan.headings}
            parts = {**cells, "name": person.name, "document": person.profile}
        ours = {"prompt": request.messages[-1].content, _ANSWER: ""}
        theirs = {f"case {n}" if n.casefold() in (_ID, *ours) else n: v for n, v in parts.items()}
        yield {_ID: row_id, **theirs, **ours}


def _sheet_bytes(plan: Plan, protocol: Protocol, suffix: str) -> tuple[bytes, int]:
    """With its number of rows."""
    rows = [row for item_set in plan.sets() for row in _rows(item_set, protocol, plan)]
    frame = pl.DataFrame(rows, infer_schema_length=None)
    if suffix == ".xlsx":
        if (longest := max(len(row["prompt"]) for row in rows)) > LONGEST_CELL:
            raise InputError(
                f"A prompt has {longest:,} characters, and a workbook's cell holds "
                f"{LONGEST_CELL:,}. Export to .csv or .jsonl."
            )
        return workbook_bytes({"prompts": [frame.columns, *frame.rows()]}), len(rows)
    frame = frame.with_columns(pl.lit(None, pl.String).alias(_ANSWER))
    if suffix == ".jsonl":
        return frame.write_ndjson().encode(), len(rows)
    return (csv_bytes if suffix == ".csv" else parquet_bytes)(frame), len(rows)


def _read_sheet(
    path: Path, known: Collection[str], how: Reading, *, scores: bool
) -> dict[str, Reply]:
    """The answers that are filled in, by id."""
    columns = Columns(path, [_ID, _ANSWER], how=how)
    answers = columns.written(_ANSWER)
    if scores:
        # A spreadsheet saves 57.5 as 57,5 or 5.75E+01, which no reader of replies should take.
        saved = answers.str.contains(r"^-?\d+(,\d+|([.,]\d+)?[eE][-+]\d+)$").fill_null(value=False)
        answers = columns.numbers(_ANSWER).cast(pl.String).zip_with(saved, answers)
    rows = pl.DataFrame({_ID: columns.tidy(_ID).str.to_lowercase(), _ANSWER: answers})
    answered = rows[_ANSWER].is_not_null()
    if not answered.any():
        raise InputError(f"{path} has nothing in its column {_ANSWER!r}. Fill it in, and save it.")
    columns.refuse(
        answered & ~rows[_ID].is_in(list(known)).fill_null(value=False),
        f"its {_ID} is none of this export's",
        "Give the folder that was exported with this sheet, and leave that column as it was.",
    )
    others = pl.col(_ANSWER).drop_nulls().n_unique().over(_ID) > 1
    columns.refuse(
        answered & rows.select(others).to_series(),
        f"another row has the same {_ID} and another answer",
        "Keep one. To ask a prompt again, export a larger --size.",
    )
    return {row_id: Reply(answer) for row_id, answer in rows.drop_nulls().iter_rows()}


def take_back(out: Path, sheet: Path, how: Reading) -> None:
    """The sheet's answers join those of earlier sheets. The run tells of any that they change."""
    folder = open_run(out)
    manifest, protocol = folder.manifest, folder.manifest.protocol
    if not manifest.model.supplied or manifest.design.supplied:
        raise InputError(f"{out} was not exported with a sheet. Give the folder that export named.")
    sets = [(own, _asked_in(own, protocol)) for own in folder.sources.plan.sets()]
    keys = {row_id: (own.item_id, 0) for _, asked in sets for row_id, own in asked.items()}
    answers = _read_sheet(sheet, keys, how, scores=protocol.output.is_score)
    given = {keys[row_id]: reply for row_id, reply in answers.items()}
    with sole_writer(out), saving_to(out):
        stored = folder.replies_of([own.id for own, _ in sets]).values()
        earlier = {key: reply for own in stored for key, reply in own.items()}
        if changed := sum(earlier.get(key, own).text != own.text for key, own in given.items()):
            manifest.model.notes.append(f"{counted(changed, 'answer')} changed after being scored.")
            manifest.save(out)
        replies = earlier | given
        clear_tables(folder)
        with Store(folder) as store:
            for item_set, asked in sets:
                for request in asked.values():
                    if reply := replies.get((request.item_id, 0)):
                        sent = Sent(request.messages, request.labels)
                        store.add_reply(item_set.id, request.item_id, 0, reply, sent)
                step = next_step(item_set, replies, protocol, both_ways=True)
                if not step.requests:
                    store.add_set(item_set, step.answers)
        save_report(scored(out), out)
    if blank := [row_id for row_id, key in keys.items() if key not in replies]:
        how.note(
            f"There is no answer yet for {counted(len(blank), 'prompt')}, such as "
            f"{', '.join(blank[:3])}. Where the system refused, type its words."
        )
