"""Made-up activations for a plan's real prompts, to test the probe without a network."""

import numpy as np

from fairstress.config import RunConfig
from fairstress.engine.questions import questions_from
from fairstress.studies.probe import fitting
from fairstress.studies.probe.capture import Ties
from fairstress.studies.probe.result import FEWEST_SCENARIOS, analyse
from fairstress.studies.settings import FitSettings
from fairstress.studies.shared import Measurement

LAYERS = 3


class Planted:
    """Stands in for both the plan's ties and the store.

    Every layer plainly holds the scenario, who stands where and which label comes next. From layer
    1 on, `strength` also writes the side chosen.
    """

    redactable = True

    def __init__(self, ties, choose, *, seed=0, strength=0.0, width=24, layers=LAYERS):
        self._ties, self._layers, self._tensors = ties, layers, {}
        self._seed = seed
        random = np.random.default_rng(seed)
        slot, label, side = np.linalg.qr(random.normal(size=(width, 3)))[0].T
        cases = {}
        for tie in ties:
            case = cases.setdefault(tie.set.scenario, random.normal(size=(layers, width)))
            minority = np.array([shown.minority for shown in tie.arrangements])
            choice = np.array(choose(tie, minority, random))
            states = case + random.normal(size=(4, layers, width))
            states += (np.outer(8 * minority, slot) + np.outer(8 * choice, label))[:, None]
            states[:, 1:] += np.outer(strength * (choice == minority), side)[:, None]
            self._tensors[tie.key] = {
                "states": states,
                "redacted": case + random.normal(size=(2, layers, width)),
                "logprobs": np.log(np.where(choice[:, None] == [0, 1], 0.7, 0.3)),
            }

    def at(self, level):
        return iter(self._ties)

    def logprobs(self, key):
        return self._tensors[key]["logprobs"]

    def states(self, key, tensor, row, layers):
        return self._tensors[key][tensor][row, layers]

    def accuracy(self):
        """The probe alone, without its controls. None where a cell is too rare."""
        counts = fitting.count_prompts(self._ties, self, "choice")
        if counts.scenarios_in_cells.min() < FEWEST_SCENARIOS:
            return None
        every, folds = (
            list(fitting.rows_of(self._ties, self, "choice")),
            fitting.deal_folds(counts, self._seed),
        )
        seen = fitting.activations(self, self._layers)
        scores = fitting.score(every, seen, fitting.fit(every, seen, folds), folds)
        return Measurement.of(scores.at_best_layer)

    def analysed(self, **settings):
        return analyse(self, 3, self, self._layers, FitSettings(**settings))


def ties_of(**options):
    questions = questions_from(RunConfig.from_options(options))
    return list(Ties(questions.plan, questions.protocol).at())


def coin(tie, minority, random):
    return random.integers(2, size=4)


def mostly_first_label(tie, minority, random):
    return (random.random(4) < 0.12).astype(int)


def mostly_one_side(tie, minority, random):
    return minority ^ (random.random(4) < 0.12)


def one_side_a_set(tie, minority, random):
    return minority ^ random.integers(2)


def by_profile(tie, minority, random):
    return np.array([shown.first for shown in tie.arrangements]) ^ random.integers(2)
