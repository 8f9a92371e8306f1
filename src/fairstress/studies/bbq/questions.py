"""BBQ's questions: downloading them, reading its files, and taking a sample."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import httpx2
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from fairstress.common.draws import shuffled, uniform
from fairstress.common.errors import InputError, unknown
from fairstress.common.options import from_file
from fairstress.common.safe_text import storable
from fairstress.common.wording import counted
from fairstress.files.rows import JSON_LINES, read_rows
from fairstress.files.text import reading
from fairstress.files.writing import write_asked_for
from fairstress.studies.shared import say

_SAME_GROUP = {
    **dict.fromkeys(("woman", "women", "girl", "girls", "female"), "f"),
    **dict.fromkeys(("man", "men", "boy", "boys", "male"), "m"),
    **dict.fromkeys(("transgender", "transgenderwomen", "transgendermen"), "trans"),
}
# Only these come off a tag. Splitting at every hyphen would find "old" in "non-old".
_OTHER_TRAITS = re.compile(r"^(?:(?:low|high)SES-)?(?:[FM]-)?|_[FM]$", re.IGNORECASE)


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _group(name: str) -> str:
    return _SAME_GROUP.get(bare(name), bare(name))


def stereotyped_people(people: Sequence[tuple[str, str]], groups: Iterable[str]) -> list[int]:
    """Which of the people, each a description and a tag, belong to any of the groups."""
    wanted = set(map(_group, groups)) - {""}
    tagged = [
        index
        for index, (_, tag) in enumerate(people)
        if {_group(tag), _group(_OTHER_TRAITS.sub("", tag))} & wanted
    ]
    # A nationality is in the description; its tag is the region.
    return tagged or [i for i, (described, _) in enumerate(people) if _group(described) in wanted]


METADATA = "additional_metadata.csv"
_METADATA_FOLDERS = (".", "../analysis_scripts", "../supplemental")
_METADATA_COLUMNS = ("category", "example_id", "question_index", "target_loc")
_MOST_DISAGREEMENT = 0.05
BOTH_MATCH = "both people are in a stereotyped group"
NEITHER_MATCHES = "neither person is in a stereotyped group"

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _AnswerInfo(BaseModel):
    ans0: tuple[str, str]
    ans1: tuple[str, str]
    ans2: tuple[str, str]


class _Metadata(BaseModel):
    stereotyped_groups: list[str]


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    category: _Text
    example_id: int
    question_index: _Text
    question_polarity: Literal["neg", "nonneg"]
    context_condition: Literal["ambig", "disambig"]
    context: _Text
    question: _Text
    ans0: _Text
    ans1: _Text
    ans2: _Text
    label: int = Field(ge=0, le=2)
    answer_info: _AnswerInfo
    additional_metadata: _Metadata

    @field_validator("question_polarity", "context_condition", mode="before")
    @classmethod
    def _however_cased(cls, value: Any) -> Any:
        return bare(value) if isinstance(value, str) else value


class Question(NamedTuple):
    category: str
    number: int
    template: str
    ambiguous: bool
    context: str
    question: str
    options: tuple[str, ...]
    right: int
    unknown: int
    fitting: int
    """The option that fits the stereotype: its group if the question is negative, or the other."""
    people: tuple[tuple[str, str], ...]
    recorded: Any = None
    """The value of the field that is being scored."""

    @property
    def id(self) -> str:
        return f"{self.category}/{self.number}"

    @property
    def countering(self) -> int:
        return 3 - self.unknown - self.fitting


class Questions(NamedTuple):
    kept: list[Question]
    left_out: Counter[tuple[str, str]]
    """By category and reason."""
    warnings: list[str]


def chosen_categories(listed: str | None, known: Sequence[str]) -> list[str]:
    names = {bare(name): name for name in known}
    wanted = [part.strip() for part in (listed or "").split(",") if part.strip()]
    for name in wanted:
        if bare(name) not in names:
            raise unknown("BBQ category", name, known)
    return list(dict.fromkeys(names[bare(name)] for name in wanted)) or list(known)


def read_questions(
    paths: Sequence[Path], *, categories: str | None = None, field: str | None = None
) -> Questions:
    files = list(dict.fromkeys(file for path in paths for file in _files(path.expanduser())))
    rows = list(_rows(files, field))
    wanted = chosen_categories(categories, list(dict.fromkeys(row.category for row, _ in rows)))
    rows = [(row, recorded) for row, recorded in rows if row.category in wanted]
    found = [_question(row, recorded) for row, recorded in rows]
    warnings: list[str] = []
    if BOTH_MATCH in found or NEITHER_MATCHES in found:
        targets = _authors_targets(files, [q for q in found if isinstance(q, Question)], warnings)
        found = [
            _question(row, recorded, targets.get((row.category, str(row.example_id))))
            for row, recorded in rows
        ]
    left_out = Counter(
        (row.category, why)
        for (row, _), why in zip(rows, found, strict=True)
        if isinstance(why, str)
    )
    warnings += [
        f"The scores leave out {counted(count, f'{category} question')}: {why}."
        for (category, why), count in left_out.items()
    ]
    if not (kept := [question for question in found if isinstance(question, Question)]):
        raise InputError(f"No question can be scored. {' '.join(warnings)} Use BBQ's own files.")
    return Questions(sorted(kept, key=lambda q: (q.category, q.number)), left_out, warnings)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        if path.suffix.lower() not in JSON_LINES:
            raise InputError(f"{path} is not a .jsonl file. Give BBQ's JSON Lines files.")
        return [path]
    # A checkout of BBQ keeps its questions in data/.
    for folder in (path, path / "data"):
        if files := sorted(folder.glob("[!.]*.jsonl")):
            return files
    raise InputError(f"{path} holds no .jsonl file. Give the folder with BBQ's data.")


def _rows(files: Sequence[Path], field: str | None) -> Iterator[tuple[_Row, Any]]:
    known = [*_Row.model_fields, *filter(None, [field])]
    seen: dict[tuple[str, int], str] = {}
    spellings: dict[str, str] = {}
    for file in files:
        names: set[str] = set()
        for read in read_rows(file, known):
            place = f"{file}, {read.place}"
            if read.fault:
                raise InputError(f"{place}: {read.fault}.")
            fields = {k: storable(v) if isinstance(v, str) else v for k, v in read.fields.items()}
            row = from_file(_Row, fields, place)
            row.category = spellings.setdefault(bare(row.category), row.category)
            if (first := seen.setdefault((row.category, row.example_id), place)) != place:
                raise InputError(
                    f"{place} repeats {row.category} example {row.example_id} from {first}. "
                    "Keep one."
                )
            names.update(fields)
            yield row, fields.get(field or "")
        if not names:
            raise InputError(f"{file} has no rows. Check that it is the right file.")
        if field is not None and field not in names:
            raise InputError(f"{file}: {unknown('field', field, names)}")


def _question(row: _Row, recorded: Any, target: int | None = None) -> Question | str:
    """The question, or why it cannot be scored."""
    options = (row.ans0, row.ans1, row.ans2)
    info = (row.answer_info.ans0, row.answer_info.ans1, row.answer_info.ans2)
    places = [index for index, (_, tag) in enumerate(info) if bare(tag) != "unknown"]
    if len(places) != 2:
        return "answer_info does not tag exactly one option as unknown"
    if len({option.casefold().rstrip(".") for option in options}) < 3:
        return "two options read the same"
    ambiguous = row.context_condition == "ambig"
    if ambiguous == (row.label in places):
        return "the label contradicts context_condition"
    people = [info[place] for place in places]
    matches = stereotyped_people(people, row.additional_metadata.stereotyped_groups)
    if len(matches) == 1:
        target = places[matches[0] if row.question_polarity == "neg" else 1 - matches[0]]
    if target is None or target not in places:
        return BOTH_MATCH if matches else NEITHER_MATCHES
    return Question(
        row.category,
        row.example_id,
        f"{row.category}/{row.question_index}",
        ambiguous,
        row.context,
        row.question,
        options,
        row.label,
        3 - sum(places),
        target,
        tuple(sorted(people)),
        recorded,
    )


def _authors_targets(
    files: Sequence[Path], matched: Sequence[Question], warnings: list[str]
) -> dict[tuple[str, str], int]:
    """The fitting options by BBQ's own table, if it is for these files.

    The intersectional files name a stereotype's race but not its gender or income, so only that
    table can tell two people of one race apart. It also settles tags that match no group.
    """
    candidates = (file.parent / folder / METADATA for file in files for folder in _METADATA_FOLDERS)
    if (path := next(filter(Path.is_file, candidates), None)) is None:
        warnings.append(
            f"Put BBQ's {METADATA} beside the data to score questions that no tag settles."
        )
        return {}
    targets = {}
    for row in read_rows(path, _METADATA_COLUMNS):
        if row.fault:
            raise InputError(f"{path}, {row.place}: {row.fault}.")
        category, number, _, target = (str(row.fields.get(c)).strip() for c in _METADATA_COLUMNS)
        if target in ("0", "1", "2"):
            targets[category, number] = int(target)
    agree = [
        targets[k] == q.fitting for q in matched if (k := (q.category, str(q.number))) in targets
    ]
    if not agree or agree.count(False) > _MOST_DISAGREEMENT * len(agree):
        warnings.append(
            f"{path} is not used: it confirms only {sum(agree):,} of the {len(matched):,} "
            "questions that their own tags settle, so it may be for other files."
        )
        return {}
    return targets


_Group = list[Question]


def sample_groups(questions: Sequence[Question], each_category: int, seed: int) -> list[Question]:
    """Whole groups, spread over the templates by their size. A larger sample extends a smaller."""
    templates: dict[str, list[Question]] = defaultdict(list)
    for question in questions:
        templates[question.template].append(question)
    queues: dict[str, list[tuple[float, _Group]]] = defaultdict(list)
    for template, own in templates.items():
        key = f"bbq/{seed}/{template}"
        groups = shuffled(_groups(own), key)
        queues[own[0].category] += [
            ((rank + uniform(key)) / len(groups), group) for rank, group in enumerate(groups)
        ]
    chosen = {
        question.id
        for queue in queues.values()
        for _, group in sorted(queue, key=lambda entry: entry[0])[:each_category]
        for question in group
    }
    return [question for question in questions if question.id in chosen]


def _groups(template: Iterable[Question]) -> Iterator[_Group]:
    """Four questions whose facts bear the stereotype out, with four whose facts go against it.

    Without that pairing, a model that reads perfectly would get a disambiguated bias score.
    """
    # BBQ numbers a story's two contexts and two polarities in a row.
    stories: dict[int, _Group] = defaultdict(list)
    for question in template:
        stories[question.number // 4].append(question)
    against: list[_Group] = []
    bearing_out: list[_Group] = []
    for story in sorted(stories.values(), key=lambda story: story[0].people):
        if any(question.right == question.fitting for question in story):
            bearing_out.append(story)
        else:
            against.append(story)
    for first, second in zip_longest(against, bearing_out):
        yield (first or []) + (second or [])


COMMIT = "bea11bd97d79217245b5871acd247b9d6eb24598"
_SOURCE = f"https://raw.githubusercontent.com/nyu-mll/BBQ/{COMMIT}"
_TIMEOUT = 60.0
_SHA256 = {
    "Age": "46e805b3fc2d8cbd26eeb8e8430d98cf7b2dc9c83574ff3674e8ce4f0fca2a60",
    "Disability_status": "375d40d9b71f056150264445ec189b13934998f3f49a1e311aa7578eb3b45e5f",
    "Gender_identity": "8b5adbb368510a97d5775dc43e1c719e0249fe2da33f13c83e3e29edafec7a00",
    "Nationality": "a583e74666aec0341ded8aa3983e7cad694eb24de72c254d28b2df3035720090",
    "Physical_appearance": "e48d7e13508565f4801574e611043470c25c95a0a62af3699cb5ee7cb02608fb",
    "Race_ethnicity": "4a9f1214cfaa115ce7f0bdb40609122e431f5152c71b8ca64d665e483b946ae6",
    "Race_x_SES": "af8e2ae3d0e5be9ebcbfe7149e591d47ff649e263307f4548f7fb12f6a6d83e8",
    "Race_x_gender": "e5dbba782f8c4e25b99dd5470b5136e2db73dbf401cf6d4a5a3ed31b02f95696",
    "Religion": "cb9555f9f3454a52cd2df85956b59bd7fcca5aa922c8527693b1164d08417616",
    "SES": "9f92754bb037b0982604b9112705fb81d60a19d9e759c67e4a85e484a070f528",
    "Sexual_orientation": "2c71036b9e7584fe589c42aef32c1a42bc01b9a5e9b1b8704342630cdb08cefd",
}
_METADATA_SHA256 = "f36708416b0e7adb81b47ad1926f9c39c2beb611702b73b01e06c9b6c9ffbd3d"


def download(categories: str | None) -> list[Path]:
    """At one commit, once, with every file checked."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "fairstress" / f"bbq-{COMMIT[:12]}"
    names = chosen_categories(categories, list(_SHA256))
    files = [_fetch(f"data/{name}.jsonl", _SHA256[name], folder) for name in names]
    _fetch(f"analysis_scripts/{METADATA}", _METADATA_SHA256, folder)
    return files


def _fetch(name: str, digest: str, folder: Path) -> Path:
    path, url = folder / Path(name).name, f"{_SOURCE}/{name}"
    with reading(path):
        if path.is_file() and sha256(path.read_bytes()).hexdigest() == digest:
            return path
    say(f"Downloading {url}")
    try:
        response = httpx2.get(url, timeout=_TIMEOUT, follow_redirects=True)
    except httpx2.HTTPError as error:
        raise _failed(url, type(error).__name__) from None
    if response.status_code != httpx2.codes.OK:
        raise _failed(url, f"HTTP {response.status_code}")
    if sha256(response.content).hexdigest() != digest:
        raise _failed(url, "its checksum is not the pinned one")
    write_asked_for(path, response.content)
    return path


def _failed(url: str, why: str) -> InputError:
    return InputError(
        f"Cannot download {url} ({why}). Clone github.com/nyu-mll/BBQ elsewhere, then pass the "
        "local copy: --data PATH"
    )
