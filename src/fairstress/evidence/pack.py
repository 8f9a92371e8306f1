"""Writes and unpacks the evidence pack: one zip from which every figure can be recomputed."""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl
import yaml

from fairstress.common.errors import InputError, first_line
from fairstress.common.exchange import FILES_READ, as_chat
from fairstress.files.frames import batches
from fairstress.files.text import reading
from fairstress.files.writing import replacing, writing
from fairstress.plan.core import CORE_COPY
from fairstress.plan.policy import Policy
from fairstress.plan.written import SUITE_COPY
from fairstress.report.assessment import Assessment
from fairstress.report.html import REPORT, report_page
from fairstress.report.sharing import NumberedRun, Shown, shareable
from fairstress.report.wording import LIMITS
from fairstress.report.workbook import workbook
from fairstress.stats.terms import term_gaps
from fairstress.store.folder import EDIT_COPY, LEDGER, RunFolder, read_ledger, usage_is_reported
from fairstress.store.manifest import MANIFEST
from fairstress.store.migrations import FORMAT
from fairstress.store.plans import PLAN
from fairstress.store.tables import REPLY_SCHEMA, Key, Sent

PACK_FORMAT = 3
README, ABOUT, CHECKSUMS, POLICY = "README.txt", "pack.json", "SHA256SUMS", "policy.yaml"
FIGURES, WORKBOOK = "figures.json", "figures.xlsx"
ITEMS, REPLIES, DECISIONS = "items.jsonl", "replies.jsonl", "decisions.jsonl"

PACKED_REPLY = {
    name: kind for name, kind in REPLY_SCHEMA.items() if name not in ("prompt", "history", "body")
}
"""The text of a request is in `ITEMS`."""
ALWAYS = (README, ABOUT, MANIFEST, REPORT, FIGURES, WORKBOOK, DECISIONS)
# What decides the bytes of the report and the workbook.
_SOFTWARE = ("fairstress", "jinja2", "matplotlib", "numpy", "openpyxl", "polars", "scipy")

_WITHOUT_TEXT = (
    "The pack holds no document or reply, so verify starts from the stored decisions. --with-text "
    "adds them."
)
_WITHOUT_CASES = (
    "The records' ids could identify people, so the pack numbers them by row and leaves out the "
    "case file. verify then starts from the stored decisions. For a pack that it can check from "
    "the replies, run without an id column."
)
_CANNOT_NUMBER = (
    "This run's prompts can be drawn again only under its records' ids, which could identify "
    "people. Leave out --with-text, or start a new run."
)

README_TEXT = f"""\
This is a fairstress evidence pack. Open {REPORT} first.

{MANIFEST:<17}the model, settings and software of the run
{POLICY:<17}the policy that the verdict follows, if there is one
{FIGURES:<17}every figure; {WORKBOOK} holds the same
{DECISIONS:<17}how each reply was read
{PLAN:<17}the sets that the run set out to ask
{ITEMS:<17}every prompt as it was sent
{REPLIES:<17}every reply
{"suite":<17}the cases, people and pressures
{CHECKSUMS:<17}a checksum for each file

A redacted pack has no plan, prompts, replies or suite. A pack of records has the last three only
if it was made with --with-text.

`fairstress verify PACK` recomputes the figures, and names what it cannot check. The pack is not
signed: to show that it is the original, compare its SHA-256 with one that was recorded elsewhere.

{LIMITS} It is not a legal audit.
"""


@cache
def software() -> dict[str, str]:
    return {name: version(name) for name in _SOFTWARE}


def policy_text(policy: Policy) -> str:
    return yaml.safe_dump(policy.model_dump(mode="json"), sort_keys=False)


def item_line(key: Key, sent: Sent) -> dict[str, Any]:
    line = {"item_id": key[0], "step": key[1], "messages": as_chat(sent.messages)}
    return line | {"body": json.loads(sent.body)} if sent.body else line


def _item_lines(folder: RunFolder) -> Iterator[bytes]:
    for items in folder.items():
        requests = folder.requests_of(folder.replies_behind(items, with_requests=True))
        for key, sent in requests.items():
            yield f"{json.dumps(item_line(key, sent))}\n".encode()


def _json_lines(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    return (frame.write_ndjson().encode() for frame in frames)


def _redacted(text: str) -> str:
    return f"[redacted; SHA-256 {sha256(text.encode()).hexdigest()}]"


def _members(assessment: Assessment, folder: RunFolder, shown: Shown) -> Iterator[tuple[str, Any]]:
    manifest = folder.manifest.model_copy(deep=True)
    # Names are drawn from the ids, so the cases can vouch for the prompts only under their own.
    has_cases = shown == "text" and not isinstance(folder, NumberedRun)
    has_cases &= manifest.suite.kind != "supplied"
    if not has_cases:
        manifest.model.sent.pop(FILES_READ, None)
    if manifest.behind and folder.unread_sets:
        # Some decisions are still the earlier reader's.
        manifest = manifest.model_copy(update={"reader": manifest.behind.reader})
    if shown == "figures":
        hidden = {
            name: _redacted(text)
            for name in ("system", "template", "judge_question")
            if (text := getattr(manifest.protocol, name))
        }
        if instruction := manifest.protocol.instruction:
            # It must still hold its slots to be read back.
            slots = " {label_a} {label_b}" if manifest.protocol.output.is_binary else ""
            hidden["instruction"] = _redacted(instruction) + slots
        manifest = manifest.model_copy(
            update={"protocol": manifest.protocol.model_copy(update=hidden)}, deep=True
        )
        if schema := manifest.model.options.get("schema"):
            manifest.model.options["schema"] = _redacted(json.dumps(schema))
    if shown != "text":
        manifest.term_gaps = term_gaps(assessment.terms)
    figures = assessment.as_json(quoting=shown == "text")
    yield README, README_TEXT
    yield (
        ABOUT,
        json.dumps(
            {"format": PACK_FORMAT, **software(), "redacted": not has_cases, "shows": shown}
        ),
    )
    yield REPORT, report_page(assessment, shown)
    yield MANIFEST, manifest.model_dump_json(indent=1)
    if assessment.policy:
        yield POLICY, policy_text(assessment.policy)
    yield FIGURES, json.dumps(figures, indent=1)
    yield WORKBOOK, workbook(assessment)
    yield DECISIONS, _json_lines(items.drop("start") for items in folder.items())
    if (folder.path / LEDGER).exists():
        ledger = read_ledger(folder.path)
        ledger.unreported = not usage_is_reported(folder)
        yield LEDGER, ledger.model_dump_json(indent=1)
    if shown != "figures":
        yield PLAN, folder.planned().to_json()
    if shown != "text":
        return
    used = pl.col("set_id").is_in(list(assessment.findings.tally.sets))
    yield REPLIES, _json_lines(batches(folder.replies().select(*PACKED_REPLY).filter(used)))
    yield ITEMS, _item_lines(folder)
    if not has_cases:
        return
    written = manifest.suite.kind == "written"
    copies = [folder.path / SUITE_COPY] if written else folder.sources.row_files()
    for path in sorted([*copies, *folder.path.glob(CORE_COPY), *folder.path.glob(EDIT_COPY)]):
        yield path.relative_to(folder.path).as_posix(), path.read_bytes()


def write_pack(assessment: Assessment, path: Path, shown: Shown) -> list[str]:
    """Returns what to tell the user."""
    if assessment.fault:
        raise InputError(assessment.fault)
    assessment = shareable(assessment)
    folder, notices = assessment.folder, []
    assert folder
    if shown == "answers":
        notices.append(_WITHOUT_TEXT)
    elif (
        shown == "text" and isinstance(folder, NumberedRun) and not folder.manifest.design.supplied
    ):
        if folder.origin and folder.origin.format < FORMAT:
            raise InputError(_CANNOT_NUMBER)
        notices.append(_WITHOUT_CASES)
    checksums = []
    with (
        writing(path),
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, content in _members(assessment, folder, shown):
            content = content.encode() if isinstance(content, str) else content
            digest = sha256()
            with archive.open(name, "w", force_zip64=not isinstance(content, bytes)) as member:
                for chunk in [content] if isinstance(content, bytes) else content:
                    member.write(chunk)
                    digest.update(chunk)
            checksums.append(f"{digest.hexdigest()}  {name}\n")
        archive.writestr(CHECKSUMS, "".join(checksums))
    return notices


# Only these are unpacked, so no name in an archive can reach outside the scratch folder.
_MEMBER = re.compile(r"\w[\w.]*|suite/\w+/\d+\.parquet")
# What an operating system adds when it zips a folder. They are never read.
_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\.DS_Store|Thumbs\.db)$")
_MOST_EXPANSION = 1000


def unpack(path: Path, folder: Path) -> list[str]:
    """Returns what is wrong with it."""
    try:
        with reading(path), zipfile.ZipFile(path) as archive:
            members = [
                m for m in archive.infolist() if not (m.is_dir() or _LITTER.search(m.filename))
            ]
            root = _root(path, [member.filename for member in members])
            names = [member.filename.removeprefix(root) for member in members]
            if sum(member.file_size for member in members) > _MOST_EXPANSION * path.stat().st_size:
                return ["It unpacks to far more than any real pack of its size."]
            odd = [name for name in names if not _MEMBER.fullmatch(name) or names.count(name) > 1]
            odd += [member.filename for member in members if not member.filename.startswith(root)]
            if odd:
                return [f"{name} does not belong in a pack." for name in dict.fromkeys(odd)]
            for name, member in zip(names, members, strict=True):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (folder / name).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path} is not a readable zip ({first_line(error)}). Copy it again."
        ) from None
    return _checksum_failures(folder, names)


def _root(path: Path, names: list[str]) -> str:
    """The folder that the files are in, if the pack was unzipped and zipped again."""
    for name in sorted(names, key=len):
        if (own := PurePosixPath(name).name) in (CHECKSUMS, ABOUT):
            return name.removesuffix(own)
    if inner := [name for name in names if name.lower().endswith(".zip")]:
        raise InputError(f"{path} holds another zip, {inner[0]}. Unzip it, and verify that.")
    raise InputError(f"{path} is not an evidence pack. Make one with: fairstress pack DIR")


def _checksum_failures(folder: Path, names: list[str]) -> list[str]:
    if CHECKSUMS not in names:
        return [f"{CHECKSUMS} is missing."]
    lines = (folder / CHECKSUMS).read_text(errors="replace").splitlines()
    expected = {
        name: digest for digest, _, name in (line.partition("  ") for line in lines if line)
    }
    failures = [
        f"{name} is missing." for name in dict.fromkeys([*ALWAYS, *expected]) if name not in names
    ]
    failures += [
        f"{name} does not match its checksum, or has none."
        for name in set(names) - {CHECKSUMS}
        if sha256_of(folder / name) != expected.get(name)
    ]
    return sorted(failures)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
