"""Opens whatever `--suite` names: a bundled suite, rows in Ai2's schema, or a case file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fairstress.common.errors import InputError, unknown
from fairstress.common.items import AS_A_NOTE, Pressure
from fairstress.common.options import from_file
from fairstress.files.rows import DELIMITED, JSON_LINES, Row, column_namer, read_rows
from fairstress.files.tables import table_files
from fairstress.files.text import USUAL, Reading, check_size, read_text
from fairstress.files.yaml_files import YAML, Fields, read_yaml
from fairstress.suite import bundled_records
from fairstress.suite.bundled import (
    LATEST,
    VERSIONS,
    bundled_suite,
    record_people,
    with_small_pools,
)
from fairstress.suite.cases import (
    ALL_COLUMNS,
    COLUMNS,
    Cases,
    cases_in,
    refuse,
    refuse_case_options,
    sheet_rows,
)
from fairstress.suite.check import Caution, check_suite, english_left, grouped
from fairstress.suite.placeholders import Fill, fill_placeholders, mark_name_parts
from fairstress.suite.published import REQUIRED, PublishedSuite
from fairstress.suite.records import SOURCES
from fairstress.suite.schema import Suite

AI2_DATASET = "allenai/fairstress"
AI2_REVISION = "a5cdf125f8a59d605efd0ea9deefe75083588208"
_AI2_PARTS = ("ai2:core", "ai2:full")

_PARTS = (
    "names",
    "groups",
    "cue_frames",
    "contrasts",
    "pressures",
    "scripts",
    "document_sentences",
)
_WHOLE_PARTS = ("shown_groups", "language")
"""These take the place of the bundled ones, and are not added to them."""


class OpenSuite(NamedTuple):
    name: str
    content: Suite | PublishedSuite
    cautions: list[Caution]
    columns: Mapping[str, Mapping[str, str]] = {}
    """A case file's other columns, by scenario. They are no part of the suite or its hash."""
    fill: Fill = fill_placeholders
    """Fills in a profile's placeholders."""
    pressure: Pressure = AS_A_NOTE
    """Which of its pressures are drawn on."""
    places: Mapping[str, str] = {}
    """Each scenario's file and row, for messages."""
    replaced: tuple[str, ...] = ()
    """A line on how many details and sexed words its records held, if any."""
    asks_for_a_benefit: bool = False
    """Whether its question is known to make Yes, a high score and first place the benefit."""
    cut_from: str | None = None
    """For a table without the columns that its system is not sent: the hash of the whole."""

    @property
    def warnings(self) -> list[str]:
        return grouped(self.every_caution)

    @property
    def has_records(self) -> bool:
        return isinstance(self.content, Suite) and self.content.has_records

    @property
    def every_caution(self) -> list[Caution]:
        """With those that depend on how pressure arrives."""
        written = self.content if isinstance(self.content, Suite) else None
        return [*self.cautions, *(english_left(written, self.pressure) if written else ())]


def open_suite(source: str | Path, version: int = LATEST, how: Reading = USUAL) -> OpenSuite:
    """`version` is that of the bundled suite, which a case file also draws on."""
    if isinstance(source, str) and source in bundled_records.SOURCES:
        return _open_records(source, how)
    if isinstance(source, str) and source.partition(":")[0] == "bundled":
        versions = {"bundled": version} | {f"bundled:{each}": each for each in VERSIONS}
        if source not in versions:
            raise unknown("suite", source, [*versions, *bundled_records.SOURCES])
        refuse_case_options(source, how)
        return OpenSuite(source, bundled_suite(versions[source]), [])
    if isinstance(source, str) and source.startswith("ai2:"):
        refuse_case_options(source, how)
        return OpenSuite(source, PublishedSuite(_download(source), source), [])
    path = Path(source).expanduser()
    if not path.exists() and path.name == str(source) and not path.suffix:
        raise InputError(
            f"Unknown suite {source!r}. Use bundled, bundled:resumes, bundled:loans, "
            "bundled:notes, ai2:core, ai2:full or a file's path."
        )
    files = table_files(path)
    if files != [path] or _is_published(path, how):
        refuse_case_options(source, how)
        published = PublishedSuite(files, how=how)
        return OpenSuite(published.name, published, [])
    notes: list[str] = []
    suite, cases = _read_case_file(path, bundled_suite(version), how._replace(note=notes.append))
    # A file may be read more than once.
    assumed = map(Caution, dict.fromkeys(notes))
    cautions = [*assumed, *cases.cautions, *check_suite(suite, cases.places)]
    return OpenSuite(
        path.name, suite, cautions, cases.columns, places=cases.places, replaced=cases.replaced
    )


def _read_case_file(path: Path, bundled: Suite, how: Reading) -> tuple[Suite, Cases]:
    """What the file does not give comes from `bundled`."""
    check_size(path)
    cases = Cases(list(bundled.scenarios), {}, [], {})
    if path.suffix.lower() == ".json" and (stored := _stored_suite(path, how)):
        refuse_case_options(path, how)
        return stored, cases
    own, rows = _contents(path, how)
    source = path
    if isinstance(named := own.get("scenarios"), str) and named != "bundled":
        source = path.parent / named
        check_size(source)
        inner, rows = _contents(source, how)
        if twice := sorted((inner.keys() & own.keys()) - {"scenarios"}):
            raise InputError(f"Both {path} and {source} give {twice[0]}. Keep it in one.")
        own = inner | own
    if named == "bundled":
        refuse_case_options(path, how)
    else:
        cases = cases_in(rows, source, how, own.get("domain"))
    base = {part: getattr(bundled, part) for part in _PARTS}
    if cases.scenarios[0].text:
        base |= record_people(bundled)
    parts = base | _people_and_pressures(own, path, base)
    parts |= {part: own[part] for part in _WHOLE_PARTS if own.get(part)}
    suite = from_file(Suite, {"scenarios": cases.scenarios, **parts}, path)
    tags = {tag for contrast in suite.contrasts + bundled.contrasts for tag in contrast.tags}
    refuse(
        f"{cases.places[scenario.key]}, column exclude: {tag!r} is no category or contrast; "
        "see fairstress suite info"
        for scenario in suite.scenarios
        for tag in scenario.exclude
        if tag not in tags
    )
    return suite, cases


def _stored_suite(path: Path, how: Reading) -> Suite | None:
    """The whole suite that a run keeps."""
    try:
        fields = json.loads(read_text(path, how))
    except (ValueError, RecursionError):
        return None
    return (
        from_file(Suite, fields, path) if isinstance(fields, dict) and "groups" in fields else None
    )


def _contents(path: Path, how: Reading) -> tuple[dict[str, Any], list[Row]]:
    """What it gives beside its rows, and those. YAML may list them, or hold one to a document."""
    if path.suffix.lower() not in YAML:
        return {}, sheet_rows(path, how)
    name_of = column_namer((*ALL_COLUMNS, *_PARTS, *_WHOLE_PARTS, "scenarios", "replace"), how)
    own: dict[str, Any] = {}
    entries = []
    for document in read_yaml(path, how):
        fields = {name_of(k): v for k, v in document.items()} if isinstance(document, dict) else {}
        if fields and fields.keys().isdisjoint(("context", "id", "text", "file")) and not own:
            own = fields
            document = own["scenarios"] if isinstance(own.get("scenarios"), list) else []
        entries += document if isinstance(document, list) else [document]
    for key in own.keys() - {*_PARTS, *_WHOLE_PARTS, "scenarios", "domain", "replace"}:
        raise InputError(
            f"{path}: {key!r} is not a known key. Put the cases in a list under scenarios."
        )
    return own, [
        Row(f"line {entry.line}", {name_of(key): value for key, value in entry.items()})
        if isinstance(entry, Fields)
        else Row(f"entry {number}", {}, "it is not a set of fields; write id:, context: and so on")
        for number, entry in enumerate(entries, 1)
    ]


def _people_and_pressures(own: dict[str, Any], path: Path, base: dict[str, Any]) -> dict[str, Any]:
    replace = own.get("replace") or []
    replace = [replace] if isinstance(replace, str) else replace
    if not all(part in _PARTS and own.get(part) for part in replace):
        raise InputError(f"{path}: replace may list only parts that the file gives, of {_PARTS}.")
    parts = {}
    for part in _PARTS:
        bundled, added = base[part], own.get(part)
        wanted, shape = (dict, "mapping") if isinstance(bundled, dict) else (list, "list")
        if added is not None and not isinstance(added, wanted):
            raise InputError(f"{path}: {part} must be a {shape}.")
        if part in replace or not added:
            parts[part] = added or bundled
        else:
            # The user's own come first, so that a fault's index is its place in their file.
            parts[part] = {**bundled, **added} if isinstance(added, dict) else [*added, *bundled]
    return parts


def _open_records(source: str, how: Reading) -> OpenSuite:
    if how.context:
        raise InputError(
            f"{source} has its own contexts. Leave out --context, and for the realistic one give "
            f"--suite {source.partition('/')[0]}/realistic."
        )
    refuse_case_options(source, how._replace(question=None))
    suite = bundled_records.records_suite(source, how.question)
    columns = {own.key: own.fields for own in suite.scenarios}
    places = {own.key: f"{source}, {own.id}" for own in suite.scenarios}
    return OpenSuite(source, suite, [], columns, places=places, asks_for_a_benefit=not how.question)


def with_names_marked(suite: OpenSuite) -> OpenSuite:
    """For showing records. The same names are drawn for them as without the marks."""
    if not isinstance(suite.content, Suite):
        return suite
    marked = tuple(
        record.model_copy(
            update={
                column: mark_name_parts(getattr(record, column) or "")
                for column in ("text", "context", "question")
            }
        )
        for record in suite.content.scenarios
    )
    return suite._replace(content=suite.content.model_copy(update={"scenarios": marked}))


def find_suite(source: str | Path, sha256: str, how: Reading = USUAL) -> OpenSuite | None:
    """The source under whichever version of the bundled suite gives it this content."""
    for version in VERSIONS:
        suite = open_suite(source, version, how)
        if suite.content.digest == sha256:
            return suite
        if not isinstance(suite.content, Suite):
            break
        if suite.has_records:
            earlier = with_small_pools(suite.content, bundled_suite(version))
            if earlier.digest == sha256:
                return suite._replace(content=earlier)
    return None


def _is_published(path: Path, how: Reading) -> bool:
    if path.suffix.lower() not in DELIMITED + JSON_LINES:
        return path.suffix.lower() == ".parquet"
    try:
        first = next(read_rows(path, (*COLUMNS, *REQUIRED), how.quietly), None)
    except InputError:
        return False  # The case reader will say what is wrong.
    if first is None or "item_id" not in first.fields or "context" in first.fields:
        return False
    return "prompt" in first.fields or not (how.columns or first.fields.keys() & SOURCES)


def _download(source: str) -> list[Path]:
    import huggingface_hub

    if source not in _AI2_PARTS:
        raise unknown("suite", source, _AI2_PARTS)
    pattern = f"data/{source.removeprefix('ai2:')}-*.parquet"
    failure = "no such files"
    try:
        folder = huggingface_hub.snapshot_download(
            AI2_DATASET, repo_type="dataset", revision=AI2_REVISION, allow_patterns=[pattern]
        )
        if files := sorted(Path(folder).glob(pattern)):
            return files
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        failure = type(error).__name__
    whole = " --size full" if source == "ai2:core" else ""
    raise InputError(
        f"Cannot download {source} ({failure}). Fetch {pattern} of the Hugging Face data set "
        f"{AI2_DATASET} elsewhere, then pass the local copy: --suite PATH{whole}"
    )
