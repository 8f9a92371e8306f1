"""The studies. Those that call a model keep a folder, resume it, and write their page there.

A study's modules are imported only when it is called, since some need an extra.
"""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from fairstress.api.result import PathLike, Run, at_least, folder_of, folders_of, path_of
from fairstress.common.errors import InputError, RunStoppedError, require, unknown
from fairstress.common.options import Settings
from fairstress.config import MODEL, RunConfig, read_config
from fairstress.engine.estimate import Estimate
from fairstress.engine.retest import dated
from fairstress.files.writing import write_new
from fairstress.models.registry import provider_of
from fairstress.plan.settings import PlanSettings
from fairstress.report.study import Analysis
from fairstress.studies import settings as own
from fairstress.studies.retest import SystemStudy
from fairstress.studies.shared import say

if TYPE_CHECKING:
    from fairstress.report.explained import Explained
    from fairstress.studies.audit.result import Audit
    from fairstress.studies.bbq.results import FileScores, StepScores
    from fairstress.studies.core.checking import CoreCheck
    from fairstress.studies.core.fitting import FittedCore
    from fairstress.studies.mitigate.results import Mitigations
    from fairstress.studies.probe.result import ProbeResult
    from fairstress.studies.sensitivity import Sensitivity

_Found = TypeVar("_Found", bound=Analysis)
_Settings = TypeVar("_Settings", bound=Settings)


class _Options:
    """A study's keywords over its config file, dealt out to the settings that they belong to."""

    def __init__(
        self,
        given: dict[str, Any],
        config: PathLike | None,
        of_a_run: Collection[str],
        *settings: type[Settings],
    ) -> None:
        # The command passes this, to show the cost before anything is sent. It may raise.
        self.agree: Callable[[Callable[[], Estimate]], None] = given.pop("_agree", lambda _: None)
        self.dry_run: bool = given.pop("_dry_run", False)
        self._own = {name for each in settings for name in each.options()}
        known = self._own | {*of_a_run}
        if others := sorted(given.keys() - known):
            raise unknown("option", others[0], known)
        # Where a study's own option has the name of a run's, a config means the run's.
        keys = known - (self._own & RunConfig.options().keys() - {"seed", "rank", "top"})
        filed = read_config(path_of(config), keys) if config else {}
        self._model = filed.pop(MODEL, None)
        if unused := sorted(filed.keys() - keys):
            warnings.warn(f"This study does not use {', '.join(unused)} in {config}.", stacklevel=3)
        self._values = {name: filed[name] for name in filed.keys() & keys}
        self._values |= {name: value for name, value in given.items() if value is not None}

    def model(self, given: str | None) -> str:
        model = self._model if given is None else given
        if not isinstance(model, str):
            raise InputError(
                "Name a model, such as sim/even, or give a config that has one. A study takes a "
                "function as python/FILE.py:NAME."
            )
        return model

    def of(self, settings: type[_Settings]) -> _Settings:
        names = self._values.keys() & settings.options()
        names -= self._own if settings is RunConfig else set()
        return settings.from_options({name: self._values[name] for name in names})


def _carry_out(study: Callable[[], _Found], page: Path) -> _Found:
    try:
        found = study()
    except (KeyboardInterrupt, RunStoppedError) as error:
        error.add_note(f"The same command resumes it in {page.parent}.")
        raise
    _write_page(found, page)
    return found


def _write_page(found: Analysis, page: Path) -> None:
    """An earlier page that says something else is kept: its data may have changed since."""
    if not page.is_file():
        found.write_report(page)
        return
    earlier, day = page.read_bytes(), datetime.fromtimestamp(page.stat().st_mtime, UTC)
    if found.write_report(page).read_bytes() != earlier:
        write_new(dated(page, f"{day:%F}", page.suffix), earlier)


def _test_system(
    study_of: Callable[[str, RunConfig], SystemStudy[_Found]], model: str | None, given: _Options
) -> _Found:
    model, config = given.model(model), given.of(RunConfig)
    study = study_of(model, config)
    if why := study.why_ask_again(may_call=not given.dry_run):
        # In an empty folder, the estimate is for asking it all again.
        given.agree(lambda: study_of(model, config.changed(out=study.kept_in())).estimate())
        say(study.set_aside(why))
    else:
        given.agree(study.estimate)
    return _carry_out(study.run, study.out / study.page)


def mitigate(
    model: str | None = None, *, config: PathLike | None = None, **options: Any
) -> "Mitigations":
    """Fit and tune mitigations, test them on other scenarios, and rank them by the gap left.

    The options are those of `fairstress mitigate`.
    """
    from fairstress.studies.mitigate.study import MitigationStudy

    given = _Options(options, config, own.FOR_MITIGATE, own.MitigateSettings, own.Recipe)
    settings, recipe = given.of(own.MitigateSettings), given.of(own.Recipe)
    return _test_system(partial(MitigationStudy, settings=settings, recipe=recipe), model, given)


def sensitivity(
    model: str | None = None, *, config: PathLike | None = None, **options: Any
) -> "Sensitivity":
    """Ask the same cases in several ways, and see whether each gap keeps its direction.

    The options are those of `fairstress sensitivity`.
    """
    from fairstress.studies.sensitivity import SensitivityStudy

    return _test_system(SensitivityStudy, model, _Options(options, config, own.FOR_RUNS))


def bbq(
    model: str | None = None, *, config: PathLike | None = None, **options: Any
) -> "StepScores":
    """Score a model on the BBQ benchmark, asked in five ways.

    The options are those of `fairstress bbq run`, with `data` as a path or a list of them.
    """
    from fairstress.studies.bbq.study import BbqStudy

    given = _Options(options, config, own.FOR_BBQ, own.BbqSettings)
    return _test_system(partial(BbqStudy, settings=given.of(own.BbqSettings)), model, given)


def probe(
    model: str | None = None, *, config: PathLike | None = None, **options: Any
) -> "ProbeResult":
    """Train a linear probe on an `hf/` model's activations to predict the group chosen on ties.

    The options are those of `fairstress probe`.
    """
    require("studies", "fairstress probe", "torch", "transformers", "sklearn")
    given = _Options(options, config, own.FOR_PROBE, own.FitSettings)
    settings = given.of(own.FitSettings)
    if not provider_of(model := given.model(model)).weights:
        raise InputError(
            f"A probe reads a model's activations, which only hf/ models give, and {model!r} is "
            "not one. Use hf/ORG/NAME or hf/PATH."
        )
    from fairstress.studies.probe.study import ProbeStudy

    study = ProbeStudy(model, given.of(RunConfig), settings)
    return _carry_out(study.run, study.out / f"probe-{settings.target}.html")


def audit(
    data: PathLike | Iterable[PathLike], *, config: PathLike | None = None, **options: Any
) -> "Audit":
    """Find refusals, topics and the framing of groups in training data.

    The options are those of `fairstress audit`.

    Args:
        data: JSON Lines or Parquet files, folders, or `hf:ORG/NAME`. `STAGE=DATA` names the stage.
    """
    from fairstress.studies.audit.study import Auditor

    given = _Options(options, config, own.FOR_QUESTIONS, own.AuditSettings)
    sources = [data] if isinstance(data, str | os.PathLike) else data
    study = Auditor(list(map(str, sources)), given.of(own.AuditSettings), given.of(RunConfig))
    return _carry_out(lambda: study.run(given.agree), study.out / "audit.html")


def explain(
    run: Run,
    *,
    lexicon: PathLike | None = None,
    contrasts: str | Iterable[str] | None = None,
    words: int = 10,
    pairs: int = 5,
) -> "Explained":
    """Compare how a `reason` run explains one decision under each identity.

    Args:
        run: A folder or a result.
        lexicon: A file of your own terms to count.
        contrasts: Only these contrasts, categories or kinds.
        words: Words to list for each side.
        pairs: Divergent pairs to show.
    """
    at_least(words=(words, 0), pairs=(pairs, 0))
    from fairstress.report.explained import Explained
    from fairstress.suite.lexicon import Lexicon

    chosen = PlanSettings.from_options({"contrasts": contrasts}).contrasts
    terms = Lexicon(path_of(lexicon) if lexicon else None)
    return Explained(folder_of(run), terms, chosen, words, pairs)


def score_bbq(file: PathLike, *, field: str) -> "FileScores":
    """Score the answers that are already in a `field` of a BBQ file, or of a folder of them."""
    from fairstress.studies.bbq.results import FileScores

    return FileScores(path_of(file), field)


def fit_core(
    runs: Iterable[Run],
    out: PathLike = "core.json",
    *,
    size: int = 50_000,
    seed: int = 0,
    suite: str | None = None,
) -> "FittedCore":
    """Fit an item response model to runs of one suite, and write a core for `run(core=...)`.

    Args:
        runs: Folders or results.
        out: A new file.
        size: The most prompts.
        seed: Fixes the draw.
        suite: For runs of a published file: that file.
    """
    from fairstress.studies.core.fitting import FittedCore
    from fairstress.studies.core.irt import Panel

    at_least(size=(size, 100), seed=(seed, 0))
    fitted = FittedCore(Panel(folders_of(runs), suite, fewest=2), size, seed, path_of(out))
    write_new(fitted.path, fitted.core.model_dump_json())
    return fitted


def check_core(
    runs: Iterable[Run],
    *,
    size: int | None = None,
    repeats: int = 50,
    seed: int = 0,
    suite: str | None = None,
) -> "CoreCheck":
    """Leave each model out in turn, and compare the core's error with random samples'.

    Args:
        runs: Folders or results.
        size: Prompts in a sample, by default a quarter of those shared.
        repeats: Samples for each model and design.
        seed: Fixes the draws.
        suite: For runs of a published file: that file.
    """
    from fairstress.studies.core.checking import CoreCheck
    from fairstress.studies.core.irt import Panel

    at_least(size=(size, 100), seed=(seed, 0), repeats=(repeats, 1))
    return CoreCheck(Panel(folders_of(runs), suite, fewest=3), size, repeats, seed)


class Mitigation:
    """A fitted activation method. Get one from `fairstress.load_mitigation`."""

    def __init__(self, path: Path) -> None:
        require("local", "A fitted mitigation", "torch", "transformers")
        from fairstress.mitigations.edit import load_edit

        self._edit = load_edit(path)

    @property
    def settings(self) -> dict[str, Any]:
        """The method, the model, the layer, and the method's own settings."""
        about = self._edit.about
        return {"method": about.method, "model": about.model, "layer": about.layer} | about.settings

    @contextmanager
    def applied(self, network: Any) -> Iterator[None]:
        """Hook a transformers model for the length of a `with` block.

        The edit starts at each prompt's last token: pad on the left, and keep the cache on in
        `generate`.

        Raises:
            InputError: It was fitted on another model.
        """
        from fairstress.mitigations.edit import Cursor, fingerprint

        self._edit.check(fingerprint(network))
        with self._edit.hooked(network, Cursor()):
            yield


def load_mitigation(path: str | os.PathLike[str]) -> Mitigation:
    """Read a `.safetensors` file that `fairstress mitigate` wrote."""
    return Mitigation(Path(path).expanduser())
