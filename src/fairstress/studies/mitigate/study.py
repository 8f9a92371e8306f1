"""Takes each method through fitting, tuning and evaluation. Every finished stage is kept."""

import gc
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairstress.common.errors import InputError
from fairstress.common.exchange import Dialogue, one_turn
from fairstress.common.extras import require
from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.cached_model import CachedModel
from fairstress.engine.estimate import Estimate, total_of
from fairstress.engine.mitigation import why_unfit
from fairstress.engine.runner import preview
from fairstress.engine.spec import RunSpec
from fairstress.files.writing import write_asked_for
from fairstress.mitigations.recipe import Recipe
from fairstress.mitigations.registry import METHODS, dialogue_of, method_of, variants_of
from fairstress.models.registry import provider_of
from fairstress.store.manifest import as_flags, refuse_differences, shown
from fairstress.studies.mitigate.judging import Measured
from fairstress.studies.mitigate.mmlu import load_questions
from fairstress.studies.mitigate.results import Mitigations
from fairstress.studies.mitigate.tuning import Trial, choose, trial_of
from fairstress.studies.progress import say
from fairstress.studies.run_group import open_group
from fairstress.studies.settings import MitigateSettings
from fairstress.suite.schema import Suite

if TYPE_CHECKING:
    from fairstress.mitigations.edit import Edit

_PLAIN = "none"
_FEWEST_SCENARIOS = 4
_USUAL_SIZE = 4000


class MitigationStudy:
    def __init__(
        self,
        model: str,
        config: RunConfig,
        settings: MitigateSettings,
        recipe: Recipe,
    ) -> None:
        config = config.changed(mode=config.given().get("mode") or _usual_mode(model, config))
        self._group = group = open_group("mitigate", model, config, _USUAL_SIZE)
        self.out, self._fit_size = group.out, settings.fit_size
        seed = group.plain.plan.settings.seed
        self._recipe = recipe.model_copy(update={"seed": seed})
        self._questions = questions = (
            []
            if settings.mmlu == "none"
            else load_questions(settings.mmlu, settings.mmlu_size, seed)
        )
        self._mode = group.plain.protocol.mode
        self._requests = [own.request(n, self._mode) for n, own in enumerate(questions)]
        if len(group.plain.plan.scenarios) < _FEWEST_SCENARIOS:
            raise InputError("mitigate needs four scenarios or more, to keep its splits apart.")
        self._skipped: dict[str, str] = {}
        self._methods = list(self._usable(settings.methods))
        self._test = self._evaluation(_PLAIN, None)
        if "clear" not in self._test.plan.design.conditions:
            raise InputError(
                "mitigate needs cases with a stronger and a weaker profile: without them it could "
                "not see a method that ruins the model."
            )

    def _usable(self, wanted: str | None) -> Iterator[str]:
        """A method that was named and cannot run is an error; otherwise it is left out and said."""
        names = [name.strip() for name in wanted.split(",")] if wanted is not None else METHODS
        for name in dict.fromkeys(names):
            method = method_of(name)
            why = why_unfit(name, self._group.model, self._mode)
            if name == "cast" and not isinstance(self._group.suite.content, Suite):
                why = why or "cast needs each prompt without identity. Use a written suite."
            if method.needs == "weights" and not self._group.plain.protocol.opens_with_label:
                why = why or f"{name} needs replies that open with the label. Use --mode answer."
            if method.needs == "weights" and ":" in name:
                why = "mitigate fits its own files. Evaluate that one with run --mitigation."
            if why and wanted is not None:
                raise InputError(why)
            if why:
                self._skipped[name] = why
                continue
            require("studies", name, *method.packages)
            if method.needs != "weights":
                variants_of(name)
            yield name

    def _evaluation(self, name: str, mitigation: str | None) -> RunSpec:
        return self._group.spec(f"test/{name}", split="test", mitigation=mitigation)

    def _tuning(self, mitigation: str | None) -> RunSpec:
        name, size = f"tune/{mitigation or _PLAIN}", self._fit_size // 2
        return self._group.spec(name, split="tune", size=size, mitigation=mitigation)

    def _cached(self, spec: RunSpec) -> tuple[CachedModel, Dialogue]:
        group = self._group
        folder = group.out / "mmlu" / spec.out.name
        cached = CachedModel(group.model, group.config, folder, ledger=group.out, edit=spec.edit)
        return cached, dialogue_of(spec.protocol.mitigation, spec.protocol.wording) or one_turn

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
        arms = [self._measure(_PLAIN, "", self._test, None)]
        for name in self._methods:
            if name in edits:
                about = edits[name].about
                settings = {"layer": about.layer} | about.settings
                setting = ", ".join(f"{key} {shown(value)}" for key, value in settings.items())
                spec = self._evaluation(name, f"{name}:{self._file(name)}")
                arms.append(self._measure(name, setting, spec, about.tuning))
            else:
                variant, tuning = self._tuned(variants_of(name))
                spec = self._evaluation(variant, variant)
                arms.append(self._measure(name, variant.partition(":")[2], spec, tuning))
        files = {name: self._file(name) for name in edits}
        return Mitigations(arms, files, self._skipped, preview(self._test).price)

    def _measure(self, name: str, setting: str, spec: RunSpec, tuning: Any) -> Measured:
        run = self._group.run(spec)
        right: list[bool | None] = []
        if self._requests:
            say(f"mmlu/{spec.out.name}: {len(self._requests):,} questions")
            cached, dialogue = self._cached(spec)
            gc.collect()
            with progress_bar(len(self._requests)) as advance:
                replies = cached.ask(self._requests, advance, dialogue).replies
            for question, reply in zip(self._questions, replies, strict=True):
                chosen = question.chosen(reply, self._mode)
                right.append(None if chosen is None else chosen == question.answer)
        return Measured(name, setting, run, right, tuning)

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
        return self._group.out / f"{method}.safetensors"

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
    needs_text = not provider_of(model).batched or config.protocol.answer_field or thinks
    return "answer" if needs_text else "logprob"


def _hashed(text: str) -> str:
    return f"sha256:{sha256(text.encode()).hexdigest()}"
