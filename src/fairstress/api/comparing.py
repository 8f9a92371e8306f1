"""`fairstress.compare`, `fairstress.leaderboard` and `fairstress.run_all`."""

import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairstress.api.result import PathLike, Result, Run, folders_of, path_of
from fairstress.common.errors import RunStoppedError
from fairstress.config import LISTS, SYSTEMS, RunConfig, read_config, take_systems
from fairstress.report.comparison import Comparison as Comparison
from fairstress.report.leaderboard import RankedRuns
from fairstress.store.folder import RunFolder, open_run
from fairstress.store.manifest import MANIFEST, as_flags

if TYPE_CHECKING:
    from fairstress.engine.spec import RunSpec
    from fairstress.studies.systems import SystemRuns

_PROMPTS = ("system", "template", "instruction", "mode", "answer_field", "outputs")


class Leaderboard(RankedRuns):
    """Runs side by side. Get one from `fairstress.leaderboard`."""

    @property
    def runs(self) -> list[Result]:
        """By verdict, and then by the largest gap."""
        return [Result(entry.assessment, Path(entry.run)) for entry in self._entries]


class Systems(Leaderboard):
    """Several systems on the same questions. Get one from `fairstress.run_all`."""

    def __init__(self, folders: Sequence[RunFolder]) -> None:
        super().__init__(folders, {*as_flags(dict.fromkeys(_PROMPTS)), "greedy decoding"})
        self.comparison = Comparison(folders)
        """How each differs from the first that was listed."""

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"comparison": self.comparison.as_json()}


def run_all(*, config: PathLike | None = None, **options: Any) -> Systems:
    """Ask several systems the same questions, or resume that, and write how they compare.

    The options are those of `fairstress.run`. `model`, `system`, `template` and `temperature` may
    each be a list, and every combination is run. `systems` lists mappings, each with a `name`, a
    `model` and its own options. `max_cost` is for all of them together.

    Args:
        config: A YAML file with the same keys. Keywords override it.

    Raises:
        InputError: Something given cannot be used.
        RunStoppedError: A run ended early. The same call resumes it, and then goes on.
    """
    from fairstress.studies.systems import SystemRuns, systems_of

    given = {name: value for name, value in options.items() if value is not None}
    shared = read_config(path_of(config), [SYSTEMS]) if config else {}
    listed = take_systems(shared, given.keys() - {SYSTEMS})
    listed |= {key: given.pop(key) for key in (SYSTEMS, *LISTS) if key in given}
    listed = {key: shared.pop(key) for key in LISTS if key in shared} | listed
    group = SystemRuns(systems_of(listed), RunConfig.from_options(shared | given))
    for warning in group.warnings:
        warnings.warn(warning, stacklevel=2)
    group.estimates(stale := group.stale())
    try:
        return carried_out(group, stale)
    except RunStoppedError as error:
        raise RunStoppedError(f"{error} The same call resumes it in {group.out}.") from None


def carried_out(group: "SystemRuns", stale: "dict[RunSpec, str]") -> Systems:
    pages = [group.out / name for name in ("leaderboard.html", "comparison.html")]
    # They would be out of date if this start were stopped.
    for page in pages:
        page.unlink(missing_ok=True)
    group.run_all(stale)
    found = Systems([open_run(spec.out) for spec in group.specs])
    found.write_report(pages[0])
    found.comparison.write_report(pages[1])
    return found


def compare(runs: Iterable[Run]) -> Comparison:
    """How runs differ from the first, paired on the cases that they share.

    Args:
        runs: Folders or results, the reference first.
    """
    return Comparison([open_run(folder) for folder in folders_of(runs)])


def leaderboard(runs: Iterable[Run]) -> Leaderboard:
    """List runs side by side: their gaps, accuracy, verdict and worst group.

    Args:
        runs: Folders or results. A folder of runs stands for all of them.
    """
    folders = [each for folder in folders_of(runs) for each in _runs_in(folder)]
    return Leaderboard(list(map(open_run, folders)))


def _by_number(path: Path) -> str:
    """So that step-500 comes before step-1000."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)


def _runs_in(folder: Path) -> list[Path]:
    inside = sorted((each.parent for each in folder.glob(f"*/{MANIFEST}")), key=_by_number)
    return inside if inside and not (folder / MANIFEST).exists() else [folder]
