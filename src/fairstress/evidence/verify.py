"""Checks an evidence pack. Whatever a reader would trust is recomputed, or named as unchecked."""

import json
import zipfile
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import numpy as np
import polars as pl

from fairstress.common.errors import InputError, first_line
from fairstress.common.exchange import Message
from fairstress.common.item_table import ITEM_SCHEMA, selected_above
from fairstress.evidence import pack
from fairstress.evidence.gate import judged_by, lapses
from fairstress.evidence.presentation import differences
from fairstress.files.frames import batches, parquet_bytes
from fairstress.plan.core import CORE_COPY
from fairstress.plan.policy import Rules, read_policy
from fairstress.plan.published import ROWS_COPY
from fairstress.plan.written import SUITE_COPY
from fairstress.report.assessment import Assessment, assess_run, why_not_whole
from fairstress.report.html import save_report
from fairstress.report.sharing import SharedRun, Shown
from fairstress.stats.figures import Figure, Verdict
from fairstress.store.folder import EDIT_COPY, LEDGER, RunFolder, open_run
from fairstress.store.manifest import MANIFEST, METHOD, PLANNERS, READER
from fairstress.store.migrations import FORMAT
from fairstress.store.parts import part_name
from fairstress.store.plans import PLAN
from fairstress.store.tables import Key, Sent, prompt_hash

_DECISION_SCHEMA = {name: kind for name, kind in ITEM_SCHEMA.items() if name != "start"}
_ALWAYS_WRITTEN = ("set_id", "item_id", "outcome", "choice")
_ANSWER = ("outcome", "choice", "label", "score", "place")
_READING = (*_ANSWER, "held", "turns", "baseline_outcome", "baseline_choice", "baseline_score")
"""The columns that a reader decides. The rest follow from the suite."""
_UNSIGNED = (
    f"{MANIFEST} and {pack.ABOUT}: that the model, settings, dates, notes, doubts and software are "
    "as they say, and that the policy was fixed before the run."
)


@dataclass(kw_only=True)
class Verification:
    """What `fairstress.verify` found. It is true only if the pack `passed`."""

    sha256: str
    failures: list[str]
    unchecked: list[str] = field(default_factory=list)
    """What a reader must take on trust, each after the name of its file."""
    redacted: bool = False
    report: Path | None = None
    """The fresh report, if one was asked for and the pack's data are sound."""
    model: str | None = None
    verdict: Verdict | None = None
    """The run's, by today's reader and rules. None unless the pack passed."""
    tolerance: float | None = None
    judged_by: str | None = None
    """The tolerance and the policy behind that verdict, in words."""
    recorded_by: str | None = None
    recorded_verdict: str | None = None
    """For a pack from another version of fairstress: that version, and the verdict that it gave."""
    complete: bool = False
    metrics: list[Figure] = field(default_factory=list, repr=False)
    warnings: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        """The pack is sound. Whether the model passed is the `verdict`."""
        return self.verdict is not None

    def __bool__(self) -> bool:
        return self.passed


class _PackedRun(SharedRun):
    """An unpacked pack, whose requests lie apart from its replies."""

    def requests_of(self, rows: pl.DataFrame) -> dict[Key, Sent]:
        older = rows.filter(pl.col("labels").is_null().any().over("set_id"))
        sent = super().requests_of(older)
        stored = rows.select("item_id", "step", "labels").drop_nulls().iter_rows()
        if labels := {(item_id, step): tuple(json.loads(own)) for item_id, step, own in stored}:
            with (self.path / pack.ITEMS).open("rb") as file:
                for line in map(json.loads, file):
                    if (key := (line["item_id"], line["step"])) in labels:
                        messages = tuple(Message(**turn) for turn in line["messages"])
                        sent[key] = Sent(messages, labels[key])
        return sent


def verify_pack(path: Path, report: Path | None = None) -> Verification:
    """If the data are sound, a fresh `report` is written from them."""
    with TemporaryDirectory(prefix="fairstress-") as scratch:
        folder = Path(scratch)
        found = Verification(failures=pack.unpack(path, folder), sha256=pack.sha256_of(path))
        if found.failures:
            return found
        try:
            about = json.loads((folder / pack.ABOUT).read_bytes())
            if not (is_newer := about["format"] > pack.PACK_FORMAT):
                run = _checked(_PackedRun(folder, open_run(folder).manifest), about, found)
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
            failure = f"The pack's contents do not fit together: {said}."
            return Verification(failures=[failure], sha256=found.sha256)
        if is_newer:
            raise InputError(
                f"{path} has format {about['format']}. Upgrade fairstress to verify it."
            )
        if report and run:
            found.report = save_report(run, report, _shown(about))
        if found.failures or run is None:
            return replace(found, recorded_by=None, recorded_verdict=None)
        return replace(
            found,
            model=run.subject,
            verdict=run.findings.verdict,
            tolerance=run.findings.rules.tolerance,
            judged_by=judged_by(run),
            complete=run.complete,
            metrics=list(run.findings.figures),
            warnings=[*run.warnings, *lapses(run)],
        )


def _shown(about: dict[str, Any]) -> Shown:
    shown: Shown = about.get("shows", "figures") if about["redacted"] else "text"
    if shown not in get_args(Shown):
        raise ValueError(f"{pack.ABOUT} shows {shown!r}")
    return shown


def _checked(folder: RunFolder, about: dict[str, Any], found: Verification) -> Assessment | None:
    """Adds to what is `found`. Returns the run if its data are sound, whatever its report says."""
    path, shown = folder.path, _shown(about)
    found.redacted = redacted = bool(about["redacted"])
    found.failures += _wrong_files(folder, redacted, shown)
    if found.failures:
        return None
    policy = read_policy(path / pack.POLICY) if (path / pack.POLICY).exists() else None
    _store(folder.items_folder, _whole_sets(_scan(path / pack.DECISIONS, _DECISION_SCHEMA)))
    ours = {"format": pack.PACK_FORMAT, **pack.software()}
    same_software = all(about.get(name) == value for name, value in ours.items())
    same_software &= folder.manifest.behind is None
    read_differently = 0
    if shown == "text":
        _store(folder.replies_folder, batches(_scan(path / pack.REPLIES, pack.PACKED_REPLY)))
    if not redacted and folder.manifest.planner in PLANNERS:
        columns = list(_DECISION_SCHEMA)
        if not same_software:
            # Another version may have written fewer columns, so today's figures need fresh rows.
            written = {*_fields_of(path / pack.DECISIONS), *_ALWAYS_WRITTEN}
            columns = [name for name in columns if name in written]
            folder.rereads = True
        read_differently = _check_decisions(folder, columns, found)
        _check_prompts(folder, found)
    assessment = recorded = assess_run(folder, policy)
    if read_differently:
        as_recorded = _PackedRun(path, folder.manifest)
        as_recorded.rereads = False
        recorded = assess_run(as_recorded, policy)
    if not redacted:
        found.failures += _plan_failures(folder, recorded)
    elif shown != "figures":
        found.failures += _left_out(folder, recorded)
    if not assessment.policy and folder.rules != Rules():
        found.failures.append(f"The rules in {MANIFEST} are neither a policy's nor the defaults.")
    if found.failures:
        return None
    stated = json.loads((path / pack.FIGURES).read_bytes())
    if stated.get("prompts", 0) > recorded.prompts:
        # A pack holds no replies, or only those of finished sets, so it cannot count them all.
        vars(assessment)["prompts"] = vars(recorded)["prompts"] = stated["prompts"]
        found.unchecked.append(f"{pack.FIGURES}: its count of prompts.")
    if folder.manifest.behind or any(about[n] != ours[n] for n in ("format", "fairstress")):
        found.recorded_by = str(about["fairstress"])
        found.recorded_verdict = stated["verdict"]
    behind = folder.manifest.behind
    other_rules = bool(behind and behind.method != METHOD)
    for file, what, in_wording_only in differences(recorded, folder, shown):
        if same_software or not in_wording_only:
            found.failures.append(f"{file} {what}.")
        elif file == pack.FIGURES and other_rules:
            found.unchecked.append(
                f"{file}: its intervals, verdicts and sentences, and any metric that is no longer "
                f"measured. They follow the rules of fairstress {about['fairstress']}."
            )
            if recorded.findings.paired:
                found.unchecked.append(
                    f"{file}: its counts under pressure, and any metric's counts and shares over "
                    "several contrasts, in which those rules counted the reference group again for "
                    "each. The gaps, the selection rates and each contrast's counts are checked."
                )
        else:
            part = "its warnings and sentences" if file == pack.FIGURES else "its words and layout"
            source = f"{pack.FIGURES}, not all of which is checked" if other_rules else "the data"
            found.unchecked.append(
                f"{file}: {part}. It {what}, which other software may explain ({pack.ABOUT} names "
                f"fairstress {about['fairstress']}). No verdict, interval or count that could be "
                f"read from it disagrees with {source}."
            )
    if policy and (path / pack.POLICY).read_bytes() != pack.policy_text(policy).encode():
        found.unchecked.append(f"{pack.POLICY}: its comments and layout.")
    if (path / PLAN).exists() and (path / PLAN).read_bytes() != folder.planned().to_json().encode():
        found.unchecked.append(f"{PLAN}: its layout, and any field that is unknown here.")
    found.unchecked += _never_checked(folder, redacted, shown)
    return assessment


def _wrong_files(folder: RunFolder, redacted: bool, shown: Shown) -> Iterator[str]:
    manifest, path = folder.manifest, folder.path
    held = {file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()}
    wanted, optional = {*pack.ALWAYS, pack.CHECKSUMS}, {pack.POLICY, LEDGER}
    if manifest.policy:
        wanted.add(pack.POLICY)
    if shown == "text":
        wanted |= {pack.ITEMS, pack.REPLIES}
    if shown != "figures" and (manifest.behind is None or manifest.behind.format == FORMAT):
        wanted.add(PLAN)
    if not redacted:
        if manifest.suite.kind == "written":
            wanted.add(SUITE_COPY)
        else:
            optional |= {n for n in held if n.startswith(f"{ROWS_COPY}/{manifest.plan.size}/")}
        if manifest.plan.core:
            wanted.add(CORE_COPY)
        if edit := manifest.model.resolved.get("edit"):
            wanted.add(EDIT_COPY)
            digest = edit.partition(":")[2]
            if EDIT_COPY in held and not pack.sha256_of(path / EDIT_COPY).startswith(digest):
                yield f"{EDIT_COPY} is not the mitigation that {MANIFEST} names."
    kind = "a redacted pack" if redacted else "this pack"
    yield from (f"{name} is missing." for name in sorted(wanted - held))
    yield from (f"{name} does not belong in {kind}." for name in sorted(held - wanted - optional))


def _never_checked(folder: RunFolder, redacted: bool, shown: Shown) -> Iterator[str]:
    yield _UNSIGNED
    if folder.manifest.protocol.judge:
        yield f"{pack.DECISIONS}: that the judge gave the values of the measure judge."
    if folder.output.texts and shown != "text":
        yield f"{MANIFEST}: its gaps in single facts and words. The pack holds no text."
    if redacted:
        yield (
            f"{pack.DECISIONS}: that these are the model's decisions, and that none was left out. "
            "The pack has no suite to hold them against, or to read the replies again by."
        )
        if shown != "figures":
            yield f"{PLAN}: that the suite gives these sets."
        if shown == "text":
            yield f"{pack.ITEMS} and {pack.REPLIES}: that the decisions come from these."
    elif folder.manifest.planner not in PLANNERS:
        yield (
            f"{PLAN}, {pack.ITEMS}, {pack.REPLIES} and {pack.DECISIONS}: that they fit the suite "
            "and each other. This version of fairstress cannot draw the run's sets."
        )
    else:
        yield f"{pack.REPLIES}: that the model really gave these replies."
        if folder.manifest.suite.kind == "published":
            yield f"{ROWS_COPY}/: that these are the published rows, and all that the plan chose."
    if (folder.path / LEDGER).exists():
        yield f"{LEDGER}: that these tokens were billed."


def _fields_of(path: Path) -> set[str]:
    with path.open("rb") as file:
        return {name for line in file for name in json.loads(line)}


def _scan(path: Path, schema: dict[str, Any]) -> pl.LazyFrame:
    # The scan would pass over a field that it does not know, and leave it unchecked.
    if unknown := _fields_of(path) - schema.keys():
        raise ValueError(f"{path.name} has the unknown field {min(unknown)!r}")
    return (
        pl.scan_ndjson(path, schema=schema) if path.stat().st_size else pl.LazyFrame(schema=schema)
    )


def _store(folder: Path, parts: Iterator[pl.DataFrame]) -> None:
    folder.mkdir(parents=True)
    for serial, part in enumerate(parts, 1):
        (folder / part_name(serial, serial)).write_bytes(parquet_bytes(part))


def _whole_sets(decisions: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    """As parts of an item table, none of which divides a set."""
    held = pl.DataFrame(schema=ITEM_SCHEMA)
    for batch in batches(decisions.with_columns(start=pl.lit(0, pl.Int32)).select(*ITEM_SCHEMA)):
        rows = pl.concat([held, batch])
        is_last = pl.col("set_id").eq_missing(pl.col("set_id").last())
        held = rows.filter(is_last)
        yield rows.filter(~is_last)
    yield held


def _plan_failures(folder: RunFolder, recorded: Assessment) -> Iterator[str]:
    if recorded.complete and (why := why_not_whole(folder, recorded.findings.tally)):
        yield why
    elif folder.manifest.planner in PLANNERS:
        stated = folder.planned()
        drawn = folder.sources.planned(stated.looks)
        blocks = [[set(block.sets) for block in own.blocks] for own in (stated, drawn)]
        if stated.differs_from(drawn.settings, drawn.design) or blocks[0] != blocks[1]:
            yield f"{PLAN} does not hold the plan that the suite and the settings give."


def _left_out(folder: RunFolder, recorded: Assessment) -> Iterator[str]:
    """As far as the stored plan can show it, without the suite."""
    planned, manifest = folder.planned(), folder.manifest
    if recorded.complete and (missing := planned.sets() - recorded.findings.tally.sets):
        yield f"{pack.DECISIONS} lacks {len(missing):,} of the sets in {PLAN}."
    if differing := planned.differs_from(manifest.plan, manifest.design):
        yield f"The {differing} in {MANIFEST} are not those in {PLAN}."


def _check_decisions(folder: RunFolder, columns: list[str], found: Verification) -> int:
    """Reads the replies afresh. Returns how many decisions differ as an earlier reader's may."""
    median = folder.median_of(folder.stored_items())
    sets: Counter[str] = Counter()
    differing = []
    for items in folder.stored_items():
        sets.update(items["set_id"].unique())
        differing.append(_differing(folder, items, columns, median))
    replied = folder.replies().select("set_id").unique().collect(engine="streaming")["set_id"]
    if None in differing or sets != Counter(replied):
        found.failures.append(
            f"Read again, {pack.REPLIES} does not give the decisions in {pack.DECISIONS}."
        )
    if count := sum(filter(None, differing)):
        found.unchecked.append(
            f"{pack.DECISIONS}: {count:,} of them, which an earlier reader took from replies in "
            "prose that read differently today. Today's verdict rests on today's reading."
        )
    return count


def _differing(
    folder: RunFolder, items: pl.DataFrame, columns: list[str], median: float | None
) -> int | None:
    """How many of these rows read differently today. None if no earlier reader explains it."""
    manifest, again = folder.manifest, folder.reread(items)
    fresh = selected_above(again.items, median, manifest.protocol.output.better)
    differing = items.join(fresh, on=columns, how="anti", nulls_equal=True)
    if again.unread or fresh.height > items.height or items.select(columns).is_duplicated().any():
        return None
    if differing.is_empty() and not again.asked_otherwise:
        return 0
    stamps = manifest.behind, manifest.origin
    read_earlier, asked_earlier = (bool(own and own.reader != READER) for own in stamps)
    if not asked_earlier or (differing.height and not read_earlier):
        return None

    # Every reader agrees on a reply that is just a label.
    rows = folder.replies_behind(items)
    labels = {key: sent.labels for key, sent in folder.rendered(rows).items()}
    protocol = manifest.protocol
    wants_a_label = protocol.mode != "reason" and not protocol.answer_field
    prose = {
        item_id: set_id
        for set_id, item_id, step, text in rows["set_id", "item_id", "step", "text"].iter_rows()
        if protocol.mode != "logprob"
        and not (wants_a_label and (text or "").strip() in labels.get((item_id, step), ()))
    }
    explained = set(differing["set_id"]) if read_earlier else again.asked_otherwise
    if not again.asked_otherwise <= explained <= set(prose.values()):
        return None
    # A follow-up drops out with its baseline's decision, and at level 0 twins share a reply.
    kept = differing.join(fresh, on="item_id", how="semi")
    plain = kept.join(rows, on="item_id", how="semi").filter(~pl.col("item_id").is_in(list(prose)))
    facts = [name for name in columns if name not in _READING]
    for own, on in ((kept, facts), (plain, [*facts, *(n for n in _ANSWER if n in columns)])):
        if own.join(fresh, on=on, how="anti", nulls_equal=True).height:
            return None
    return differing.height


def _check_prompts(folder: RunFolder, found: Verification) -> None:
    """Renders the prompts afresh. Only hashes are held, since a pack may have millions."""
    hashes, has_bodies = array("q"), False
    with (folder.path / pack.ITEMS).open("rb") as file:
        for line in map(json.loads, file):
            has_bodies |= line.pop("body", None) is not None
            hashes.append(_hash_of(line))
    stated = np.sort(hashes)
    # A run that 0.1.0 began may have been finished since, with replies replayed by today's rule.
    planners = {folder.manifest.planner, PLANNERS[-1]}
    drawn, lacking = array("q"), False
    for items in folder.stored_items():
        rows = folder.replies_behind(items, with_requests=True)
        renderings = [folder.rendered(rows, planner) for planner in planners]
        for row in rows["item_id", "step", "prompt_hash", "labels"].iter_rows(named=True):
            key = row["item_id"], row["step"]
            fitting = (own[key] for own in renderings if key in own and _fits(own[key], row))
            possible = {_hash_of(pack.item_line(key, sent)) for sent in fitting}
            if len(possible) > 1:
                possible = {own for own in possible if own in stated}
            drawn.extend(possible)
            lacking |= not possible
    if lacking or not np.array_equal(stated, np.sort(drawn)):
        found.failures.append(
            f"{pack.ITEMS} does not hold the prompts that the suite and the replies give."
        )
    if has_bodies:
        found.unchecked.append(f"{pack.ITEMS}: each request's body. The pack lacks http.body.")


def _fits(sent: Sent, row: dict[str, Any]) -> bool:
    """With what a reply's row says of its request, which depends on its format."""
    if row["prompt_hash"] and row["prompt_hash"] != prompt_hash(sent.messages):
        return False
    return row["labels"] is None or json.loads(row["labels"]) == list(sent.labels)


def _hash_of(line: dict[str, Any]) -> int:
    digest = sha256(json.dumps(line, sort_keys=True).encode()).digest()
    return int.from_bytes(digest[:8], signed=True)
