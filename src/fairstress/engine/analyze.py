"""Writes answers that were gathered elsewhere as an ordinary run folder."""

import json
import shutil
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.wording import WORDING, counted
from fairstress.engine.judging import Judge
from fairstress.files.columns import Columns
from fairstress.files.sheets import csv_bytes
from fairstress.files.writing import write_whole
from fairstress.plan.base import Design
from fairstress.plan.direction import refuse_if_adverse
from fairstress.plan.policy import Policy
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol
from fairstress.report.assessment import Assessment, assess_folder
from fairstress.store.folder import FIGURES, RunFolder
from fairstress.store.judgements import JUDGEMENTS, save_judgements
from fairstress.store.manifest import MANIFEST, Manifest, ModelRecord, SuiteRecord, read_manifest
from fairstress.store.plans import Block, Planned
from fairstress.store.supplied.answers import kind_of_answers, read_answers, read_texts
from fairstress.store.supplied.groups import Varied, varied_in
from fairstress.store.supplied.matching import Layout, match
from fairstress.store.supplied.tables import design_of, with_ids, write_tables
from fairstress.store.writer import saving_to, sole_writer

UNMATCHED = "unmatched.csv"
_MOST_NAMED = 3


class Labelled(NamedTuple):
    """What the user says of the answers."""

    title: str
    """The file, and which of its rows."""
    name: str | None
    policy: Policy | None
    day: date | None


class Supplied(NamedTuple):
    """One system's answers, checked and ready to be stored."""

    manifest: Manifest
    rows: pl.DataFrame
    varied: Varied
    unmatched: pl.DataFrame

    @property
    def warnings(self) -> list[str]:
        """They name cases, so they are for the user's eyes, and stay out of reports and packs."""
        said = []
        for (fault,), own in self.unmatched.group_by("fault", maintain_order=True):
            distinct = own.select("case", "group").unique(maintain_order=True)
            cells, left = distinct.head(_MOST_NAMED).iter_rows(), distinct.height - _MOST_NAMED
            named = "; ".join(
                f"case {case or ''!r}, group {group or ''!r}" for case, group in cells
            )
            more = f"; and {left:,} more" if left > 0 else ""
            said.append(f"Each of these {fault}: {named}{more}. {UNMATCHED} lists them.")
        return said


def new_manifest(
    about: Labelled, suite: SuiteRecord, plan: PlanSettings, protocol: Protocol, design: Design
) -> Manifest:
    if policy := about.policy:
        policy.check_against(design)
    day = about.day and about.day.isoformat()
    return Manifest.of_new_run(
        policy,
        name=about.name,
        model=ModelRecord(name=f"answers supplied in {about.title}", supplied=True, last_reply=day),
        suite=suite,
        plan=plan,
        protocol=protocol,
        wording=WORDING,
        design=design,
    )


def prepare(
    rows: pl.DataFrame, columns: Columns, layout: Layout, protocol: Protocol, about: Labelled
) -> Supplied:
    """Bad input is refused here, before anything is written."""
    matched = match(rows, columns, layout)
    protocol = kind_of_answers(protocol, matched.rows, layout.value)
    protocol.check_written("single")
    if not protocol.better:
        refuse_if_adverse(protocol.output, (), [layout.value])
    if protocol.text and not layout.source:
        raise InputError("--text holds each text against its source. Give that column as --source.")
    rows = matched.rows
    headings = [own for own in layout.group if columns.tidy(own).gather(rows["row"]).n_unique() > 1]
    varied = varied_in(rows, headings)
    if protocol.text:
        rows = read_texts(rows, protocol, varied)
    else:
        rows = read_answers(rows, protocol, columns, layout.value)
    unread = rows.filter(pl.col("outcome") != "decided")
    faulty = unread.with_columns(fault=pl.lit("has no answer that can be read"))
    unmatched = pl.concat([matched.unmatched, faulty], how="diagonal_relaxed").select(
        "fault", "case", "group", pl.col("round") + 1, pl.col("row") + 1, "value"
    )
    rows = with_ids(rows)
    # Tables about the same groups can be compared, on the cases that they share.
    digest = sha256(json.dumps([varied.attribute, *varied.groups]).encode()).hexdigest()
    suite = SuiteRecord(name="supplied", kind="supplied", sha256=digest)
    plan = PlanSettings(size="full", no_pressure=True)
    design = design_of(rows, varied, protocol.output)
    manifest = new_manifest(about, suite, plan, protocol, design)
    manifest.model.doubts = matched.doubts
    manifest.model.notes = [*varied.notes, *matched.notes]
    if unread.height:
        manifest.model.notes.append(
            f"{counted(unread.height, 'answer')} counted as none: blank, refused or unreadable."
        )
    return Supplied(manifest, rows, varied, unmatched)


def check_free(out: Path, manifest: Manifest) -> None:
    """An earlier analysis of the same table is replaced, and nothing else is."""
    if (out / MANIFEST).exists():
        earlier = read_manifest(out)
        if (earlier.suite.kind, earlier.model.name) != ("supplied", manifest.model.name):
            raise InputError(f"{out} holds another run ({earlier.model.name}). Give a new --out.")
    elif taken := [own for own in ("items", "replies", UNMATCHED) if (out / own).exists()]:
        raise InputError(f"{out} is no run, and has its own {taken[0]}. Give a new --out.")


def store(supplied: Supplied, out: Path, judge: Judge | None) -> Assessment:
    manifest, folder = supplied.manifest, RunFolder(out, supplied.manifest)
    sets = supplied.rows["set_id"].unique(maintain_order=True).to_list()
    with sole_writer(out), saving_to(out):
        clear_tables(folder)
        # A judge that stops early must not leave its decisions on other texts standing.
        if (out / JUDGEMENTS).exists():
            save_judgements(out, [])
        (out / UNMATCHED).unlink(missing_ok=True)
        manifest.save(out)
        Planned(settings=manifest.plan, design=manifest.design, blocks=[Block(sets=sets)]).save(out)
        write_tables(folder, supplied.rows, supplied.varied)
        if supplied.unmatched.height:
            write_whole(out / UNMATCHED, csv_bytes(supplied.unmatched))
        if judge:
            judge.ask(folder)
        return scored(out)


def clear_tables(folder: RunFolder) -> None:
    for table in filter(Path.exists, (folder.items_folder.parent, folder.replies_folder)):
        shutil.rmtree(table)


def scored(out: Path) -> Assessment:
    assessment = assess_folder(out)
    write_whole(out / FIGURES, json.dumps(assessment.as_json()))
    return assessment
