"""The whole study: read the questions, ask them at each step, and score the answers."""

from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.estimate import Estimate
from fairstress.files.writing import default_folder, write_asked_for
from fairstress.models.registry import check_model
from fairstress.studies.bbq.download import download
from fairstress.studies.bbq.questions import read_questions
from fairstress.studies.bbq.results import StepScores
from fairstress.studies.bbq.sampling import sample_groups
from fairstress.studies.bbq.steps import Steps
from fairstress.studies.settings import BbqSettings
from fairstress.studies.shared import say


class BbqStudy:
    def __init__(self, model: str, config: RunConfig, settings: BbqSettings) -> None:
        check_model(model, config.model, config.delivery)
        chosen = config.model.model_dump(exclude_defaults=True)
        self.out = config.out or default_folder(f"bbq-{model}", chosen)
        files = settings.data or download(settings.categories)
        questions = read_questions(files, categories=settings.categories)
        self._sample, hint = None, " (--groups N takes a sample)"
        if settings.groups:
            kept = sample_groups(questions.kept, settings.groups, settings.seed)
            questions = questions._replace(kept=kept)
            self._sample, hint = {"groups": settings.groups, "seed": settings.seed}, ""
        self._questions, self._steps = questions, Steps(model, config, self.out, questions.kept)
        say(f"{len(questions.kept):,} questions, {self._steps.prompts:,} prompts{hint}")

    def estimate(self) -> Estimate:
        return self._steps.estimate()

    def run(self) -> StepScores:
        with progress_bar(self._steps.prompts) as advance:
            scores = StepScores(self._questions, self._steps.ask(advance), self._sample)
        # Not .jsonl, which --data would pick up if the two folders were one.
        write_asked_for(self.out / "answers.ndjson", scores.answer_lines())
        return scores
