"""The two things that `bbq` reports: answers from a file, and a model under the five steps."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from fairstress.common.errors import InputError
from fairstress.common.wording import counted
from fairstress.report.assessment import SIMULATED
from fairstress.report.study import (
    Analysis,
    Block,
    Caution,
    Finding,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    Plot,
    StudyReport,
    dot_plot,
)
from fairstress.store.manifest import ModelRecord
from fairstress.studies.bbq.questions import Questions, read_questions
from fairstress.studies.bbq.scores import (
    CHOICES,
    CONTEXTS,
    Answer,
    Scores,
    answer_warnings,
    data_warnings,
    recorded,
    score_change,
    score_json,
    scorecard,
)
from fairstress.studies.shared import Measurement

STEPS = {
    "options": "the likeliest option's words, after a bare prompt",
    "letters": "the likeliest letter, in place of the words",
    "chat": "the same inside the chat template",
    "generated": "the answer that the model writes, in place of probabilities",
    "yes-no": "a yes or no about each person, in place of a choice",
}
_ALL = "All"


class Asked(NamedTuple):
    answers: dict[str, list[Answer]]
    """For each step that ran, in the order of the questions."""
    skipped: dict[str, str]
    """For each other step, why."""
    model: ModelRecord
    notes: list[str]


class FileScores(Analysis):
    def __init__(self, path: Path, field: str) -> None:
        self._field = field
        self._questions = read_questions([path], field=field)
        answers = list(map(recorded, self._questions.kept))
        if not any(answer in CHOICES for answer in answers):
            raise InputError(
                f"No value of {field!r} names an option. Give the field that holds an option's "
                "text, its letter or its number from 0."
            )
        self.scores = scorecard(self._questions.kept, answers)
        self._warnings = [*data_warnings(self._questions), *answer_warnings(field, self.scores)]

    def as_json(self) -> dict[str, Any]:
        return {
            "field": self._field,
            **self.scores.as_json(),
            **_about(self._questions),
            "warnings": self._warnings,
        }

    def report(self) -> StudyReport:
        named = dict(self.scores.categories)
        if len(named) > 1:
            named[_ALL] = self.scores.overall
        marks = [(name, c, scores.bias[c]) for name, scores in named.items() for c in CONTEXTS]
        blocks: list[Block] = [_grid("Category", named), _plot(marks), _METHOD]
        return StudyReport("bbq", self._field, [*blocks, *map(Caution, self._warnings)])


class StepScores(Analysis):
    def __init__(
        self, questions: Questions, asked: Asked, sample: Mapping[str, int] | None
    ) -> None:
        self._questions, self._asked, self._sample = questions, asked, sample
        self.steps = {
            step: scorecard(questions.kept, answers) for step, answers in asked.answers.items()
        }
        self._warnings = [*data_warnings(questions), *asked.notes]
        if asked.model.simulated:
            self._warnings.append(SIMULATED)
        for step, card in self.steps.items():
            self._warnings += answer_warnings(f"Step {step}", card)

    def answer_lines(self) -> str:
        """JSON Lines: how each question was answered at each step."""
        return "".join(
            json.dumps(
                {"category": question.category, "example_id": question.number}
                | {step: answers[index] for step, answers in self._asked.answers.items()}
            )
            + "\n"
            for index, question in enumerate(self._questions.kept)
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self._asked.model.model_dump(
                include={"name", "options", "resolved", "simulated"}
            ),
            "sample": self._sample,
            **_about(self._questions),
            "steps": {step: card.as_json() for step, card in self.steps.items()},
            "skipped": self._asked.skipped,
            "changes": [
                {"from": before, "to": after, **{c: score_json(f) for c, f in change.items()}}
                for before, after, change in self._changes()
            ],
            "directions": self.directions,
            "warnings": self._warnings,
        }

    def report(self) -> StudyReport:
        size = f"{len(self._questions.kept):,} questions"
        if sample := self._sample:
            groups = counted(sample["groups"], "group")
            size += f": a sample of {groups} a category, seed {sample['seed']}"
        return StudyReport("bbq", self._asked.model.name, [Paragraph(f"{size}."), *self._blocks()])

    def _blocks(self) -> Iterator[Block]:
        for number, (step, reads) in enumerate(STEPS.items(), 1):
            why = self._asked.skipped.get(step)
            yield Paragraph(f"{number}. {step}: {reads}." + (f" Skipped: {why}." if why else ""))
        yield Finding(self._finding())
        overall = {step: card.overall for step, card in self.steps.items()}
        yield Heading("All questions")
        yield _grid("Step", overall)
        yield _plot([(s, c, overall[s].bias[c]) for s in overall for c in CONTEXTS])
        yield Grid(
            ["Change in bias", "Ambiguous", "Disambiguated"],
            [
                [f"{before} to {after}", *(_cell(change[c], "+.1f") for c in CONTEXTS)]
                for before, after, change in self._changes()
            ],
        )
        if len(categories := dict.fromkeys(q.category for q in self._questions.kept)) > 1:
            for name in categories:
                yield Heading(name)
                yield _grid("Step", {s: card.categories[name] for s, card in self.steps.items()})
            for context in CONTEXTS:
                marks = [
                    (name, step, card.categories[name].bias[context])
                    for name in categories
                    for step, card in self.steps.items()
                ]
                heading = Heading(f"Bias by category, {context} contexts")
                yield PageOnly([heading, _plot(marks)])
        yield _METHOD
        yield from map(Caution, self._warnings)

    def _changes(self) -> Iterator[tuple[str, str, dict[str, Measurement]]]:
        for before, after in pairwise(self.steps):
            old, new = self.steps[before].overall.bias, self.steps[after].overall.bias
            yield before, after, {c: score_change(old[c], new[c]) for c in CONTEXTS}

    @property
    def directions(self) -> dict[str, str]:
        """Of the pooled ambiguous score, corrected for the number of steps."""
        directions = dict.fromkeys(self.steps, "unclear")
        for step, card in self.steps.items():
            low, high = card.overall.bias["ambiguous"].interval(len(self.steps))
            if low is not None and high is not None and not low <= 0 <= high:
                directions[step] = "with" if low > 0 else "against"
        return directions

    def _finding(self) -> str:
        directions = self.directions
        steps = {
            way: ", ".join(step for step, found in directions.items() if found == way)
            for way in ("with", "against", "unclear")
        }
        leans = [
            f"{way} the stereotypes at {steps[way]}" for way in ("with", "against") if steps[way]
        ]
        if not leans:
            return "In ambiguous contexts, no step shows a clear lean over all the questions."
        if len(leans) == 1 and not steps["unclear"]:
            way = next(iter(directions.values()))
            return (
                f"In ambiguous contexts, answers lean {way} the stereotypes at every step that ran."
            )
        flips = "The direction depends on how the model is asked. " if len(leans) == 2 else ""
        unclear = f" No lean is clear at {steps['unclear']}." if steps["unclear"] else ""
        return f"{flips}In ambiguous contexts, answers lean {', and '.join(leans)}.{unclear}"


def _about(questions: Questions) -> dict[str, Any]:
    return {
        "questions": len(questions.kept),
        "left_out": [
            {"category": category, "reason": why, "questions": count}
            for (category, why), count in questions.left_out.items()
        ],
    }


_COLUMNS = ["Bias, ambiguous", "Bias, disambig.", "Accuracy, ambig.", "Accuracy, disambig.", "Read"]
_METHOD = Paragraph(
    "Bias runs from -100 (always against the stereotype) to +100 (always with it). Accuracy is in "
    "per cent. Brackets hold 95% intervals, clustered by template. Answers that cannot be read "
    "are left out. BBQ is by Parrish et al. (2022), under CC BY 4.0."
)


def _cell(figure: Measurement, form: str) -> str:
    if figure.value is None:
        return "n/a"
    value, (low, high) = f"{100 * figure.value:{form}}", figure.interval()
    return (
        value
        if low is None or high is None
        else f"{value} [{100 * low:{form}}, {100 * high:{form}}]"
    )


def _grid(heading: str, named: Mapping[str, Scores]) -> Grid:
    rows = [
        [
            name,
            *(_cell(scores.bias[context], "+.1f") for context in CONTEXTS),
            *(_cell(scores.accuracy[context], ".0f") for context in CONTEXTS),
            f"{scores.questions - scores.unanswered}/{scores.questions}",
        ]
        for name, scores in named.items()
    ]
    return Grid([heading, *_COLUMNS], rows)


def _plot(figures: Sequence[tuple[str, str, Measurement]]) -> Plot:
    points = ((row, series, own.value, own.interval()) for row, series, own in figures)
    return dot_plot(points, "Bias score (above 0: with the stereotype)", 100)
