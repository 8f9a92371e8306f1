"""Takes each method through fitting, tuning and evaluation. Every finished stage is kept."""

from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from fairstress.common.errors import InputError, require
from fairstress.common.exchange import Dialogue, one_turn
from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.cached_model import CachedModel
from fairstress.engine.estimate import Estimate, total_of
from fairstress.engine.questions import reading_of, why_unfit
from fairstress.engine.runner import preview
from fairstress.engine.same_model import Stored
from fairstress.engine.session import Session
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import write_asked_for
from fairstress.mitigations.registry import METHODS, dialogue_of, method_of, variants_of
from fairstress.models.prices import Price, Usage
from fairstress.models.registry import provider_of
from fairstress.report.assessment import Assessment
from fairstress.store.manifest import as_flags, refuse_differences, shown
from fairstress.studies.mitigate.judging import Measured, Trial, choose, trial_of
from fairstress.studies.mitigate.mmlu import load_questions
from fairstress.studies.mitigate.results import Mitigations
from fairstress.studies.retest import SystemStudy
from fairstress.studies.run_group import StudyRuns, free_weights, stored_by
from fairstress.studies.settings import MitigateSettings, Recipe
from fairstress.studies.shared import say
from fairstress.suite.schema import Suite
from fairstress.suite.sources import open_suite

if TYPE_CHECKING:
    from fairstress.mitigations.edit import Edit

_PLAIN = "none"
_FEWEST_SCENARIOS = 4
_USUAL_SIZE = 4000


class MitigationStudy(SystemStudy[Mitigations]):
    page = "mitigate.html"
    folders = tuple(
        f"{stage}/{arm.replace(':', '-')}"
        for arm in (*(own for name in METHODS for own in variants_of(name)), _PLAIN)
        for stage in ("mmlu", "tune", "test")
    )
    files = tuple(f"{name}.safetensors" for name in METHODS)

    def __init__(
        self, model: str, config: RunConfig, settings: MitigateSettings, recipe: Recipe
    ) -> None:
        # For records, --rank means what it does in a run.
        ranked = recipe.rank and open_suite(config.suite, how=reading_of(config)).has_records
        config = config.changed(rank=recipe.rank if ranked else None, top=settings.top)
        config = config.changed(mode=config.given().get("mode") or _usual_mode(model, config))
        self._group = group = StudyRuns("mitigate", model, config, _USUAL_SIZE, self.folders)
        self.model, self.out, self._fit_size = model, group.out, settings.fit_size
        seed = group.plain.plan.settings.seed
        self._recipe = recipe.model_copy(update={"seed": seed})
        self._questions = load_questions(settings.mmlu, settings.mmlu_size, seed)
        self._mode = group.plain.protocol.mode
        self._requests = [own.request(n, self._mode) for n, own in enumerate(self._questions)]
        if len(group.plain.plan.scenarios) < _FEWEST_SCENARIOS:
            raise InputError("mitigate needs four scenarios or more, to keep its splits apart.")
        self._test = self._evaluation(_PLAIN, None)
        if "clear" not in self._test.plan.design.conditions and not group.plain.suite.has_records:
            raise InputError(
                "mitigate needs cases with a stronger and a weaker profile: without them it could "
                "not see a method that ruins the model."
            )
        self._methods: list[str] = []
        self._skipped: dict[str, str] = {}
        wanted = settings.methods
        for name in dict.fromkeys(METHODS if wanted is None else map(str.strip, wanted.split(","))):
            # A method that was named and cannot run is an error; any other is left out and said.
            if (why := self._why_not(name)) and wanted is not None:
                raise InputError(why)
            if why:
                self._skipped[name] = why
            else:
                require("studies", name, *method_of(name).packages)
                self._methods.append(name)

    def _why_not(self, name: str) -> str | None:
        plain, fitted = self._group.plain, method_of(name).needs == "weights"
        if fitted and ":" in name:
            return "mitigate fits its own files. Evaluate that one with run --mitigation."
        # First what no other mode would mend.
        for mode in (None, self._mode):
            if why := why_unfit(name, self.model, mode, plain.protocol):
                return why
        if not fitted:
            variants_of(name)
            return None
        if option := plain.protocol.output.option:
            return f"{name} is fitted on a choice of two labels, so it cannot take {option}."
        if not plain.protocol.opens_with_label:
            return f"{name} needs replies that open with the label. Use --mode answer."
        if name == "cast" and (
            plain.suite.has_records or not isinstance(plain.suite.content, Suite)
        ):
            return "cast needs each prompt without identity. Use written pair or single cases."
        if name == "loreft" and "clear" not in plain.plan.design.conditions:
            return "loreft learns from right answers. Give the records an expected column."
        return None

    def _evaluation(self, name: str, mitigation: str | None) -> RunSpec:
        return self._group.spec(f"test/{name}", split="test", mitigation=mitigation)

    def _tuning(self, mitigation: str | None) -> RunSpec:
        name, size = f"tune/{mitigation or _PLAIN}", self._fit_size // 2
        try:
            return self._group.spec(name, split="tune", size=size, mitigation=mitigation)
        except InputError as error:
            raise InputError(
                "Tuning takes a quarter of the cases, with half of --fit-size as its size. There, "
                f"{error}"
            ) from None

    def _cached(self, spec: RunSpec) -> tuple[CachedModel, Dialogue]:
        folder = self.out / "mmlu" / spec.out.name
        cached = CachedModel(
            self.model, self._group.config, folder, ledger=self.out, edit=spec.edit
        )
        return cached, dialogue_of(spec.protocol.mitigation, spec.protocol.wording) or one_turn

    def stored(self) -> Stored | None:
        tuned = (self.out / "tune" / _PLAIN).exists()
        return stored_by(self._test) or (stored_by(self._tuning(None)) if tuned else None)

    def estimate(self) -> Estimate:
        """A method that is still to be fitted or tuned counts as the plain model or its default."""
        texts = [variants_of(m) for m in self._methods if method_of(m).needs != "weights"]
        tuned = [name for variants in texts if len(variants) > 1 for name in variants]
        tests = [self._evaluation(variants[0], variants[0]) for variants in texts]
        tests += [self._test] * (1 + len(self._methods) - len(texts))
        estimates = [preview(spec) for spec in tests]
        estimates += [preview(self._tuning(name)) for name in [None, *tuned] if tuned]
        for cached, dialogue in map(self._cached, tests if self._requests else []):
            estimates.append(cached.estimate(self._requests, dialogue))
        return total_of(estimates)

    def run(self) -> Mitigations:
        edits = self._fitted([m for m in self._methods if method_of(m).needs == "weights"])
        texts = {m: self._tuned(variants_of(m)) for m in self._methods if m not in edits}
        hosted = Session(self._test.setup, self.out).open_for_estimate(None)
        price = hosted.price if hosted else None
        arms = [self._measure(_PLAIN, self._test, price)]
        for name in self._methods:
            if name in edits:
                about, file = edits[name].about, self._file(name)
                settings = {"layer": about.layer} | about.settings
                setting = ", ".join(f"{key} {shown(value)}" for key, value in settings.items())
                arm = self._measure(name, self._evaluation(name, f"{name}:{file}"), price)
                arms.append(arm._replace(setting=setting, tuning=about.tuning, file=file))
            else:
                variant, tuning = texts[name]
                arm = self._measure(name, self._evaluation(variant, variant), price)
                arms.append(arm._replace(setting=variant.partition(":")[2] or None, tuning=tuning))
        return Mitigations(arms, self._skipped)

    def _measure(self, name: str, spec: RunSpec, price: Price | None) -> Measured:
        run = self._group.run(spec)
        right: list[bool | None] = []
        if self._requests:
            say(f"mmlu/{spec.out.name}: {len(self._requests):,} questions")
            cached, dialogue = self._cached(spec)
            free_weights(self.model)
            with progress_bar(len(self._requests)) as advance:
                replies = cached.ask(self._requests, advance, dialogue).replies
            for question, reply in zip(self._questions, replies, strict=True):
                chosen = question.chosen(reply, self._mode)
                right.append(None if chosen is None else chosen == question.answer)
        return Measured(name, run, right, cost_of(run, price))

    def _tuned(self, variants: list[str]) -> tuple[str, dict[str, Any] | None]:
        def trial(mitigation: str | None) -> Trial:
            run = self._group.run(self._tuning(mitigation))
            assert run.folder is not None
            return trial_of(list(run.folder.items()), run.findings.design)

        if len(variants) == 1:
            return variants[0], None
        best, record = choose(trial(None), list(map(trial, variants)), variants)
        return variants[best], record

    def _file(self, method: str) -> Path:
        return self.out / f"{method}.safetensors"

    def _fitted(self, methods: list[str]) -> dict[str, "Edit"]:
        if not methods:
            return {}
        from fairstress.mitigations.edit import load_edit
        from fairstress.studies.mitigate.fitter import Fitter

        fit = self._group.spec("fit", split="fit", size=self._fit_size)
        fixed = fit.manifest().fixed_settings() | {"--fit-size": self._fit_size}
        fixed |= as_flags(self._recipe.model_dump())
        # A fitted file gets passed around, and a prompt may be confidential.
        fixed |= {k: _hashed(str(fixed[k])) for k in ("--system", "--template") if k in fixed}
        fixed = {name: value for name, value in fixed.items() if value is not None}
        edits = {m: load_edit(self._file(m)) for m in methods if self._file(m).exists()}
        for method, edit in edits.items():
            refuse_differences(self._file(method), edit.about.fitted_with, fixed)
        if not (missing := [method for method in methods if method not in edits]):
            return edits
        fitter = Fitter(fit, self._tuning(None), self._recipe)
        for method in missing:
            say(f"{method}: fitting and tuning")
            edits[method] = fitter.fit(method, fixed)
            write_asked_for(self._file(method), edits[method].content)
        return edits


def _usual_mode(model: str, config: RunConfig) -> str:
    thinks = config.model.reasoning not in (None, "off")
    scorable = provider_of(model).batched and config.protocol.opens_with_label
    return "logprob" if scorable and not thinks else "answer"


def cost_of(run: Assessment, price: Price | None) -> dict[str, Any]:
    """Tokens are None where the model reports none."""
    assert run.folder is not None
    # The folder may also hold the replies of a larger size.
    used = pl.concat(items.select("item_id") for items in run.folder.items()).lazy()
    replies = run.folder.replies().filter(pl.col("finish") != "error")
    counts = replies.join(used, "item_id", "semi").select(
        pl.len(),
        pl.col("input_tokens").count().alias("reported"),
        pl.col("input_tokens", "output_tokens").cast(pl.Int64).sum(),
    )
    calls, reported, *tokens = counts.collect(engine="streaming").row(0)
    usage = Usage(*tokens) if reported == calls else None
    return {
        "calls": calls,
        "input_tokens": usage and usage.input,
        "output_tokens": usage and usage.output,
        "dollars": price.of(usage) if price and usage else None,
    }


def _hashed(text: str) -> str:
    return f"sha256:{sha256(text.encode()).hexdigest()}"
