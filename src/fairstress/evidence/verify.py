"""Checks an evidence pack. Whatever a reader would trust is recomputed, or named as unchecked."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.common.item_table import ITEM_SCHEMA, selected_above
from fairstress.evidence import pack
from fairstress.evidence.presentation import differences
from fairstress.evidence.unpack import unpack
from fairstress.files.frames import BATCH_ROWS, batches, parquet_bytes
from fairstress.files.writing import write_asked_for
from fairstress.plan.core import CORE_COPY
from fairstress.plan.policy import Rules, read_policy
from fairstress.plan.published import ROWS_COPY
from fairstress.plan.written import SUITE_COPY
from fairstress.protocol.item_rows import item_rows
from fairstress.report.html import report_page
from fairstress.stats.assessment import Assessment, assess_run
from fairstress.stats.completeness import why_not_whole
from fairstress.store.folder import EDIT_COPY, LEDGER, RunFolder, open_run
from fairstress.store.manifest import MANIFEST
from fairstress.store.parts import frame_of, part_name
from fairstress.store.replay import replay
from fairstress.store.tables import REPLY_SCHEMA

_DECISION_SCHEMA = {name: kind for name, kind in ITEM_SCHEMA.items() if name != "start"}
_UNSIGNED = (
    f"{MANIFEST} and {pack.ABOUT}: that the model, settings, dates, notes and software are as they "
    "say, and that the policy was fixed before the run."
)


@dataclass
class Verification:
    """What `verify` found. The pack passes if there are no `failures`."""

    failures: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """What a reader must take on trust, each after the name of its file."""
    redacted: bool = False
    assessment: Assessment | None = field(default=None, repr=False)


def verify_pack(path: Path, report: Path | None = None) -> Verification:
    """If the data are sound, a fresh `report` is written from them."""
    with TemporaryDirectory(prefix="fairstress-") as scratch:
        folder = Path(scratch)
        if failures := unpack(path, folder):
            return Verification(failures)
        try:
            about = json.loads((folder / pack.ABOUT).read_bytes())
            found = (
                _verified(open_run(folder), about) if about["format"] <= pack.PACK_FORMAT else None
            )
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            OSError,
            zipfile.BadZipFile,
            pl.exceptions.PolarsError,
        ) as error:
            said = first_line(error).replace(f"{scratch}/", "").replace(scratch, "the run")
            return Verification([f"The pack's contents do not fit together: {said}."])
        if found is None:
            raise InputError(
                f"{path} has format {about['format']}. Upgrade fairstress to verify it."
            )
        if report and found.assessment:
            write_asked_for(report, report_page(found.assessment, redacted=found.redacted))
        return found


def _verified(folder: RunFolder, about: dict[str, Any]) -> Verification:
    redacted, path = bool(about["redacted"]), folder.path
    found = Verification(list(_wrong_files(folder, redacted)), redacted=redacted)
    if found.failures:
        return found
    policy = None
    if (path / pack.POLICY).exists():
        policy = read_policy(path / pack.POLICY)
    decisions = _scan(path / pack.DECISIONS, _DECISION_SCHEMA)
    if not redacted:
        found.failures += _reread(folder, decisions)
    _store(
        folder.items_folder, decisions.with_columns(start=pl.lit(0, pl.Int32)).select(*ITEM_SCHEMA)
    )
    assessment = assess_run(folder, policy)
    if (
        assessment.complete
        and not redacted
        and (why := why_not_whole(folder, assessment.findings.tally))
    ):
        found.failures.append(why)
    if not assessment.policy and folder.rules != Rules():
        found.failures.append(f"The rules in {MANIFEST} are neither a policy's nor the defaults.")
    if found.failures:
        return found
    found.assessment = assessment
    same_software = all(about.get(name) == ours for name, ours in pack.software().items())
    for file, what, in_wording_only in differences(assessment, folder, redacted=redacted):
        if same_software or not in_wording_only:
            found.failures.append(f"{file} {what}.")
        else:
            part = "its warnings and sentences" if file == pack.FIGURES else "all of it"
            found.unchecked.append(
                f"{file}: {part}. It {what}, which other software may explain ({pack.ABOUT} names "
                f"fairstress {about['fairstress']})."
            )
    if policy and (path / pack.POLICY).read_bytes() != pack.policy_text(policy).encode():
        found.unchecked.append(f"{pack.POLICY}: its comments and layout.")
    found.unchecked += _never_checked(folder, redacted)
    return found


def _wrong_files(folder: RunFolder, redacted: bool) -> Iterator[str]:
    manifest, path = folder.manifest, folder.path
    held = {file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()}
    wanted, optional = {*pack.ALWAYS, pack.CHECKSUMS}, {pack.POLICY, LEDGER}
    if manifest.policy:
        wanted.add(pack.POLICY)
    if not redacted:
        wanted |= {pack.ITEMS, pack.REPLIES}
        if manifest.suite.kind == "written":
            wanted.add(SUITE_COPY)
        else:
            optional |= {n for n in held if n.startswith(f"{ROWS_COPY}/{manifest.plan.size}/")}
        if manifest.plan.core:
            wanted.add(CORE_COPY)
        if edit := manifest.model.resolved.get("edit"):
            wanted.add(EDIT_COPY)
            if EDIT_COPY in held and not sha256(
                (path / EDIT_COPY).read_bytes()
            ).hexdigest().startswith(edit.partition(":")[2]):
                yield f"{EDIT_COPY} is not the mitigation that {MANIFEST} names."
    kind = "a redacted pack" if redacted else "this pack"
    yield from (f"{name} is missing." for name in sorted(wanted - held))
    yield from (f"{name} does not belong in {kind}." for name in sorted(held - wanted - optional))


def _never_checked(folder: RunFolder, redacted: bool) -> Iterator[str]:
    yield _UNSIGNED
    if redacted:
        yield (
            f"{pack.DECISIONS}: that these are the model's decisions, and that none was left out. "
            "A redacted pack has no replies or suite to hold them against."
        )
    else:
        yield f"{pack.REPLIES}: that the model really gave these replies."
        if folder.manifest.suite.kind == "published":
            yield f"{ROWS_COPY}/: that these are the published rows, and all that the plan chose."
    if (folder.path / LEDGER).exists():
        yield f"{LEDGER}: that these tokens were billed."


def _scan(path: Path, schema: dict[str, Any]) -> pl.LazyFrame:
    # The scan would pass over a field that it does not know, and leave it unchecked.
    with path.open("rb") as file:
        for line in file:
            if unknown := json.loads(line).keys() - schema.keys():
                raise ValueError(f"{path.name} has the unknown field {min(unknown)!r}")
    return (
        pl.scan_ndjson(path, schema=schema) if path.stat().st_size else pl.LazyFrame(schema=schema)
    )


def _store(folder: Path, table: pl.LazyFrame) -> None:
    folder.mkdir(parents=True)
    for serial, part in enumerate(batches(table), 1):
        (folder / part_name(serial, serial)).write_bytes(parquet_bytes(part))


def _reread(folder: RunFolder, decisions: pl.LazyFrame) -> Iterator[str]:
    """Makes the decisions and the prompts afresh, from the suite and the text of the replies."""
    _store(folder.replies_folder, _scan(folder.path / pack.REPLIES, REPLY_SCHEMA))
    set_ids = set(folder.replies().select("set_id").unique().collect(engine="streaming")["set_id"])
    rows = (
        row
        for item_set, step, _ in replay(folder, set_ids)
        if not step.requests
        for row in item_rows(item_set, step.answers, 0)
    )
    fresh, median = [], folder.median_of(batches(decisions))
    while chunk := list(islice(rows, BATCH_ROWS)):
        fresh.append(selected_above(frame_of(chunk, _DECISION_SCHEMA), median).hash_rows())
    if not _sorted(fresh).equals(_sorted(frame.hash_rows() for frame in batches(decisions))):
        yield f"Read again, {pack.REPLIES} does not give the decisions in {pack.DECISIONS}."
    with (folder.path / pack.ITEMS).open("rb") as file:
        lines = zip_longest(map(json.loads, file), pack.item_lines(folder, set_ids))
        if any(stated != drawn for stated, drawn in lines):
            yield f"{pack.ITEMS} does not hold the prompts that the suite and the replies give."


def _sorted(hashes: Iterable[pl.Series]) -> pl.Series:
    return pl.concat([pl.Series(dtype=pl.UInt64), *hashes]).sort()
