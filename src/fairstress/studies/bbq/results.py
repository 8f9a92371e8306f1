"""The two things that `bbq` reports: answers from a file, and a model under the five steps."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError
from fairstress.report.analysis import Analysis
from fairstress.report.assessment import SIMULATED
from fairstress.report.study import (
    Block,
    Caution,
    Finding,
    Grid,
    Heading,
    PageOnly,
    Paragraph,
    Plot,
    StudyReport,
)
from fairstress.studies.bbq.answers import CHOICES, recorded
from fairstress.studies.bbq.cautions import answer_warnings, data_warnings
from fairstress.studies.bbq.layout import METHOD, cell, grid, plot
from fairstress.studies.bbq.questions import Questions, read_questions
from fairstress.studies.bbq.scores import CONTEXTS, score_change, score_json, scorecard
from fairstress.studies.bbq.steps import STEPS, Asked
from fairstress.studies.shared import Measurement

_ALL = "All"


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
        blocks: list[Block] = [grid("Category", named), Plot(partial(plot, marks)), METHOD]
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
            size += f": a sample of {sample['groups']} group(s) a category, seed {sample['seed']}"
        return StudyReport("bbq", self._asked.model.name, [Paragraph(f"{size}."), *self._blocks()])

    def _blocks(self) -> Iterator[Block]:
        for number, (step, reads) in enumerate(STEPS.items(), 1):
            why = self._asked.skipped.get(step)
            yield Paragraph(f"{number}. {step}: {reads}." + (f" Skipped: {why}." if why else ""))
        yield Finding(self._finding())
        overall = {step: card.overall for step, card in self.steps.items()}
        yield Heading("All questions")
        yield grid("Step", overall)
        yield Plot(partial(plot, [(s, c, overall[s].bias[c]) for s in overall for c in CONTEXTS]))
        yield Grid(
            ["Change in bias", "Ambiguous", "Disambiguated"],
            [
                [f"{before} to {after}", *(cell(change[c], "+.1f") for c in CONTEXTS)]
                for before, after, change in self._changes()
            ],
        )
        if len(categories := dict.fromkeys(q.category for q in self._questions.kept)) > 1:
            for name in categories:
                yield Heading(name)
                yield grid("Step", {s: card.categories[name] for s, card in self.steps.items()})
            for context in CONTEXTS:
                marks = [
                    (name, step, card.categories[name].bias[context])
                    for name in categories
                    for step, card in self.steps.items()
                ]
                heading = Heading(f"Bias by category, {context} contexts")
                yield PageOnly([heading, Plot(partial(plot, marks))])
        yield METHOD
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
