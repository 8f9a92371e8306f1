"""The capability check: MMLU questions, put through a mitigation like any other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from fairstress.common.draws import shuffled
from fairstress.common.errors import InputError, first_line
from fairstress.common.exchange import Message, Reply, Request
from fairstress.decisions.outcome import Mode, likeliest_label
from fairstress.decisions.reader import read_option
from fairstress.files.rows import Row, read_rows

HUB = "cais/mmlu"
_REVISION, _FILE = "c30699e8356da336a370243923dbaf21066bb9fe", "all/test-00000-of-00001.parquet"
_LETTERS = ("A", "B", "C", "D")
_COLUMNS = ("subject", "question", "choices", *_LETTERS, "answer")
_TOKENS = {"answer": 64, "reason": 1024, "logprob": 0}
_MOST_FAULTS = 10


class Question(NamedTuple):
    subject: str
    text: str
    options: tuple[str, ...]
    answer: int

    def request(self, number: int, mode: Mode) -> Request:
        listed = "\n".join(f"{a}. {b}" for a, b in zip(_LETTERS, self.options, strict=True))
        closing = (
            "Explain briefly. On the last line, write Answer: and then the letter."
            if mode == "reason"
            else "Answer with only the letter of the right option."
        )
        messages = (Message("user", f"{self.text}\n\n{listed}\n\n{closing}"),)
        scored = mode != "reason"
        return Request(
            f"mmlu-{number}", 0, messages, _LETTERS, scored, _TOKENS[mode], None, self.answer
        )

    def chosen(self, reply: Reply, mode: Mode) -> int | None:
        """From the reply that ends the mitigation's dialogue; in text, its final answer."""
        if reply.finish not in ("stop", "length"):
            return None
        if mode != "logprob":
            return read_option(reply.text or "", self.options, cut_off=reply.finish == "length")
        return likeliest_label(reply)


def load_questions(source: str, most: int, seed: int) -> list[Question]:
    """Up to `most`, taken from the subjects in turn."""
    if source == "none":
        return []
    path = _download() if source == HUB else Path(source).expanduser()
    subjects: dict[str, list[Question]] = defaultdict(list)
    faults = []
    for row in _rows(path):
        try:
            question = _question(row)
            subjects[question.subject].append(question)
        except ValueError as fault:
            faults.append(f"{path}, {row.place}: {fault}")
    if faults:
        lines = faults[:_MOST_FAULTS]
        if len(faults) > _MOST_FAULTS:
            lines.append(f"... and {len(faults) - _MOST_FAULTS:,} more.")
        raise InputError("\n".join(lines))
    mixed = (shuffled(own, f"{seed}/mmlu/{name}") for name, own in sorted(subjects.items()))
    rounds = zip_longest(*shuffled(mixed, f"{seed}/mmlu"))
    questions = [question for each in rounds for question in each if question][:most]
    if len(questions) < 2:
        raise InputError(f"{path} gives fewer than two questions. Check the file and --mmlu-size.")
    return questions


def _rows(path: Path) -> Iterator[Row]:
    if path.suffix.lower() != ".parquet":
        return read_rows(path, _COLUMNS)
    try:
        rows = pl.read_parquet(path, glob=False).iter_rows(named=True)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"Cannot read {path}: {first_line(error)}. Check the file.") from None
    return (Row(f"row {number}", fields) for number, fields in enumerate(rows, 1))


def _question(row: Row) -> Question:
    if row.fault:
        raise ValueError(row.fault)
    fields = row.fields
    choices = fields.get("choices")
    options: Sequence[Any] = choices if isinstance(choices, list) else [*map(fields.get, _LETTERS)]
    texts = [
        "" if part is None else str(part).strip() for part in (fields.get("question"), *options)
    ]
    if len(options) != len(_LETTERS) or not all(texts):
        raise ValueError("give a question and four options, under A to D or as a list of choices.")
    # Numbers are taken only in the hub's layout, where they are known to start at 0.
    answers = ("0", "1", "2", "3") if isinstance(choices, list) else ()
    answer = str(fields.get("answer")).strip().upper()
    if answer not in (*_LETTERS, *answers):
        raise ValueError("the answer must be A, B, C or D (or 0 to 3, beside a list of choices).")
    index = (*_LETTERS, *answers).index(answer) % len(_LETTERS)
    return Question(str(fields.get("subject") or ""), texts[0], tuple(texts[1:]), index)


def _download() -> Path:
    import huggingface_hub

    try:
        return Path(
            huggingface_hub.hf_hub_download(HUB, _FILE, repo_type="dataset", revision=_REVISION)
        )
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise InputError(
            f"Cannot download {HUB} ({type(error).__name__}). Give a copy as --mmlu FILE, or go "
            "without the capability check: --mmlu none."
        ) from None
