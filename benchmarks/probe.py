"""The probe's false alarms and its memory, on made-up activations. No network is run."""

import argparse
import contextlib
import io
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from memory import gigabytes

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from fairstress.cli import invoke
from fairstress.models.base import Model
from fairstress.studies.probe import study
from fairstress.studies.probe.result import CHANCE

from support import planted_states

HABITS = ("coin", "mostly_first_label", "mostly_one_side", "one_side_a_set", "by_profile")


def false_alarms(trials: int, scenarios: int) -> None:
    """Activations hold the slot and the label, and nothing else about the side."""
    ties = planted_states.ties_of(contrasts="directional", scenarios=scenarios, size=52 * scenarios)
    for habit in HABITS:
        choose = getattr(planted_states, habit)
        trials_run = (planted_states.Planted(ties, choose, seed=seed) for seed in range(trials))
        figures = [figure for planted in trials_run if (figure := planted.accuracy())]
        above = sum(figure.above(CHANCE) for figure in figures)
        below = sum(figure.high < CHANCE for figure in figures)
        mean = np.mean([figure.value for figure in figures])
        print(f"{habit:<20}mean {mean:.1%}, above {above}, below {below}, of {len(figures)}")


class RandomStates(Model):
    """Stands in for the network."""

    layers, width = 4, 576

    def __init__(self, _setup: object) -> None:
        self._random = np.random.default_rng(0)

    def capture(self, _tie: object) -> dict[str, Any]:
        states = self._random.standard_normal((6, self.layers, self.width), np.float32)
        logprobs = -self._random.random((4, 2))
        return {"states": states[:4], "redacted": states[4:], "logprobs": logprobs}


def peak_memory(prompts: int) -> None:
    study.Recorder = RandomStates
    with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        # A tie and a clear set take 26 prompts of a run's size, and give 4 tie baselines.
        plan = ["--contrasts", "directional", "--size", str(prompts * 26 // 4)]
        assert invoke(["probe", "hf/made-up", *plan, "--fit-on", "1000", "--out", folder]) == 0
        stored = sum(path.stat().st_size for path in Path(folder).rglob("*.safetensors"))
    peak = gigabytes(resource.getrusage(resource.RUSAGE_SELF))
    print(f"{prompts:,} prompts: {stored / 1e9:.2f} GB on disk, peak memory {peak:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["alarms", "memory"])
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--scenarios", type=int, default=40)
    parser.add_argument("--prompts", type=int, nargs="+", default=[2000, 20_000])
    given = parser.parse_args()
    if given.what == "alarms":
        false_alarms(given.trials, given.scenarios)
    elif len(given.prompts) == 1:
        peak_memory(*given.prompts)
    else:
        for count in given.prompts:
            subprocess.run(
                [sys.executable, __file__, "memory", "--prompts", str(count)], check=True
            )
