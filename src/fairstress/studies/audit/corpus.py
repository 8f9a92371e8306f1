"""One pass over the data: counts stay in memory, and the text goes to a scratch file."""

import json
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import IO, NamedTuple

from fairstress.common.errors import InputError
from fairstress.common.wording import counted
from fairstress.studies.audit.examples import (
    Example,
    Exchange,
    MalformedError,
    read_example,
    records,
)
from fairstress.studies.audit.refusals import Kind, refusal_kind

_HUB = re.compile(r"hf(?:://datasets/|:|/)(?P<name>[\w.-]+/[\w.-]+)(?:@(?P<revision>[^:]+))?")
_STAGED = re.compile(r"(?P<stage>[\w .-]+)=(?P<place>.+)")
_KINDS = (("*.parquet",), ("*.jsonl", "*.jsonl.gz", "*.ndjson"), ("*.json", "*.json.gz"))
"""A hub data set may hold the same rows in several formats, so only its first kind is read."""
_NOT_DATA = {"dataset_info.json", "dataset_infos.json", "state.json"}


class DataFile(NamedTuple):
    path: Path
    name: str
    source: str
    """For rows that name none."""
    stage: str | None


def data_files(arguments: Sequence[str]) -> list[DataFile]:
    """Each argument is `[STAGE=]` a file, a folder, a pattern or a hub data set."""
    files = [file for argument in arguments for file in _files(argument)]
    for path, count in Counter(file.path.resolve() for file in files).items():
        if count > 1:
            raise InputError(f"{path} is given twice, so its rows would count twice. Give it once.")
    # Two files named train.jsonl must not pass for one source.
    names = Counter(file.name for file in files)
    return [
        file._replace(name=str(file.path), source=file.source.replace(file.name, str(file.path)))
        if names[file.name] > 1
        else file
        for file in files
    ]


def _files(argument: str) -> list[DataFile]:
    stage, place = None, argument
    if not Path(argument).exists() and (staged := _STAGED.fullmatch(argument)):
        stage, place = staged["stage"], staged["place"]
    path = Path(place).expanduser()
    if path.is_dir():
        found = _under(path, [pattern for kind in _KINDS for pattern in kind])
        if not found:
            raise InputError(f"{path} holds no JSON Lines, JSON or Parquet file. Check the path.")
        names = [str(file.relative_to(path)) for file in found]
        return [DataFile(file, name, name, stage) for file, name in zip(found, names, strict=True)]
    if not path.exists() and (hub := _HUB.match(place)):
        return _downloaded(hub["name"], hub["revision"], place[hub.end() + 1 :], stage)
    # Path.glob takes no absolute pattern.
    found = [path] if path.exists() else sorted(map(Path, glob(str(path))))  # noqa: PTH207
    if not found:
        raise InputError(
            f"{place} does not exist. Check the path, or name a hub data set as hf:ORG/NAME."
        )
    return [DataFile(file, file.name, file.name, stage) for file in found]


def _under(folder: Path, patterns: Sequence[str]) -> list[Path]:
    return sorted(
        path
        for pattern in patterns
        for path in folder.rglob(pattern)
        if path.is_file()
        and path.name not in _NOT_DATA
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _downloaded(name: str, revision: str | None, part: str, stage: str | None) -> list[DataFile]:
    """Those files whose path holds `part`, by way of the hub's own cache."""
    import huggingface_hub

    failure = "no Parquet or JSON file"
    if part:
        failure += f" with {part!r} in its path"
    try:
        for kind in _KINDS:
            patterns = [f"*{part}{pattern}" for pattern in kind]
            if part.endswith(tuple(pattern[1:] for pattern in kind)):
                patterns.append(part)
            folder = Path(
                huggingface_hub.snapshot_download(
                    name, repo_type="dataset", revision=revision, allow_patterns=patterns
                )
            )
            inside = {str(path.relative_to(folder)): path for path in _under(folder, kind)}
            if files := [
                DataFile(path, f"{name}/{place}", name, stage)
                for place, path in inside.items()
                if part in place
            ]:
                return files
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        failure = type(error).__name__
    raise InputError(
        f"Cannot download the data set {name} ({failure}). Check the name and the network; "
        "a gated one needs HF_TOKEN. Or fetch its files elsewhere and give their folder."
    )


TOPIC_CHARACTERS = 1000
"""About as much as the default embedder reads."""
_QUOTED_CHARACTERS = 600


class Entry(NamedTuple):
    id: str | int
    file: str
    line: int
    source: str
    stage: str
    refusal: Kind | None
    topic: str
    """What is embedded. Replies are left out, or refusals would cluster by their wording."""
    prompt: str
    reply: str


@dataclass
class Tally:
    examples: int = 0
    replied: int = 0
    """Examples with a reply, which refusal rates are out of."""
    refusals: int = 0
    pairs: int = 0
    refusal_preferred: int = 0
    """Pairs in which only the chosen reply refuses."""
    refusal_penalised: int = 0
    """Pairs in which only the rejected reply refuses."""


class Corpus:
    def __init__(self, files: Sequence[DataFile], scratch: IO[bytes]) -> None:
        self.files = files
        self.sources: defaultdict[str, Tally] = defaultdict(Tally)
        self.stages: defaultdict[str, Tally] = defaultdict(Tally)
        self.kinds: Counter[str] = Counter()
        self.refused, self.replied = bytearray(), bytearray()
        self.long_topics = 0
        self.malformed: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        """Line numbers, by file and fault."""
        self._scratch, self._offsets = scratch, array("q", [0])

    def read(self, also: Callable[[str, Example], None], progress: Callable[[int], None]) -> None:
        """`also` is shown each example and its stage."""
        for file in self.files:
            for line, value, fault in records(file.path):
                try:
                    if fault:
                        raise MalformedError(fault)
                    example = read_example(value)
                except MalformedError as error:
                    self.malformed[file.name, str(error)].append(line)
                    continue
                also(self._add(file, line, example), example)
                progress(len(self))
        self._scratch.flush()
        if not self:
            raise InputError(self._why_empty())

    def __len__(self) -> int:
        return len(self.refused)

    def __getitem__(self, index: int) -> Entry:
        self._scratch.seek(self._offsets[index])
        return Entry(*json.loads(self._scratch.readline()))

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self)))

    def _add(self, file: DataFile, line: int, example: Example) -> str:
        judged = ((_kind(exchange), exchange) for exchange in example.taught if example.replied)
        kind, shown = next((pair for pair in judged if pair[0]), (None, example.taught[0]))
        entry = Entry(
            f"{file.name}:{line}" if example.id is None else example.id,
            file.name,
            line,
            example.source or file.source,
            file.stage or example.stage or example.usual_stage,
            kind,
            example.requests[:TOPIC_CHARACTERS],
            _excerpt(shown.prompt),
            _excerpt(shown.reply),
        )
        written = self._scratch.write(json.dumps(entry).encode() + b"\n")
        self._offsets.append(self._offsets[-1] + written)
        self.refused.append(bool(kind))
        self.replied.append(example.replied)
        self.long_topics += len(example.requests) > TOPIC_CHARACTERS
        if kind:
            self.kinds[kind] += 1
        rejected_kind = example.rejected and _kind(example.rejected)
        for tally in (self.sources[entry.source], self.stages[entry.stage]):
            tally.examples += 1
            tally.replied += example.replied
            tally.refusals += bool(kind)
            if example.rejected:
                tally.pairs += 1
                tally.refusal_preferred += bool(kind and not rejected_kind)
                tally.refusal_penalised += bool(rejected_kind and not kind)
        return entry.stage

    def _why_empty(self) -> str:
        layouts = "messages, conversations, prompt, text, or chosen and rejected"
        if not self.malformed:
            return f"{self.files[0].name} has no rows. Check that it is the right file."
        (name, fault), lines = next(iter(self.malformed.items()))
        count = sum(map(len, self.malformed.values()))
        return (
            f"{counted(count, 'row')} found, and none can be read. {name}, line {lines[0]}: "
            f"{fault}. Give JSON Lines or Parquet whose rows have {layouts}."
        )


def _kind(exchange: Exchange) -> Kind | None:
    return "outright" if exchange.marked_refusal else refusal_kind(exchange.prompt, exchange.reply)


def _excerpt(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS]}\u2026"
