"""Fits an activation method, and tunes it without reading any prompt twice."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from fairstress.common.errors import InputError
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import ItemSet
from fairstress.common.progress import progress_bar
from fairstress.engine.spec import RunSpec
from fairstress.mitigations.edit import About, Edit
from fairstress.mitigations.recipe import Recipe
from fairstress.mitigations.registry import module_of
from fairstress.models.base import Setup
from fairstress.models.hf.model import HFModel
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.steps import next_step
from fairstress.store.folder import SetReplies
from fairstress.store.parts import frame_of
from fairstress.studies.mitigate.material import FitSplit
from fairstress.studies.mitigate.tuning import choose, trial_of

_SETS_TOGETHER = 2


class Fitter:
    def __init__(self, fit: RunSpec, tune: RunSpec, recipe: Recipe) -> None:
        self._fit, self._tune, self._recipe = fit, tune, recipe
        name = fit.model_name.removeprefix("hf/")
        self._model = HFModel(Setup(name, fit.options, fit.delivery, scores_only=False))
        if self._model.sent()["thinking"]:
            raise InputError(
                "Activation methods are fitted where the model gives its label, and this model "
                "thinks first. Use --reasoning off, or text methods."
            )
        self._material = FitSplit(self._model, fit.plan, fit.protocol, recipe)

    def fit(self, method: str, fitted_with: dict[str, Any]) -> Edit:
        seen = sorted(self._fit.plan.scenarios | self._tune.plan.scenarios)
        edits = [
            Edit(
                About(
                    method=method,
                    layer=layer,
                    settings=settings,
                    model=self._fit.model_name,
                    fingerprint=self._model.fingerprint,
                    scenarios=seen,
                    fitted_with=fitted_with,
                ),
                {name: t.detach().float().clone().contiguous() for name, t in tensors.items()},
            )
            for layer, settings, tensors in module_of(method).fit(self._material, self._recipe)
        ]
        plain, *trials = (
            trial_of([t], self._tune.plan.design) for t in self._tables([None, *edits])
        )
        tried = [{"layer": edit.about.layer} | edit.about.settings for edit in edits]
        best, record = choose(plain, trials, tried)
        return Edit(edits[best].about.model_copy(update={"tuning": record}), edits[best].tensors)

    def _tables(self, edits: Sequence[Edit | None]) -> list[pl.DataFrame]:
        """The tuning split's item table under each edit."""
        rows: list[list[dict[str, Any]]] = [[] for _ in edits]
        plan = self._tune.plan
        slots = list(plan.slots())
        with progress_bar(plan.design.prompts) as advance:
            # Every edit in turn on a few sets, while their prompts are still in the cache.
            for start in range(0, len(slots), _SETS_TOGETHER):
                advance(plan.design.prompts * start // len(slots))
                sets = [plan.build(slot) for slot in slots[start : start + _SETS_TOGETHER]]
                for edit, own in zip(edits, rows, strict=True):
                    own += self._answered(sets, edit)
        return [frame_of(own, ITEM_SCHEMA) for own in rows]

    def _answered(self, sets: Sequence[ItemSet], edit: Edit | None) -> list[dict[str, Any]]:
        replies: SetReplies = {}
        self._model.edit = edit
        try:
            while True:
                steps = [next_step(s, replies, self._tune.protocol, both_ways=False) for s in sets]
                if not (requests := [request for step in steps for request in step.requests]):
                    break
                for burst in self._model.answer(requests):
                    replies |= {(request.item_id, request.step): reply for request, reply in burst}
        finally:
            self._model.edit = None
        pairs = zip(sets, steps, strict=True)
        return [row for item_set, step in pairs for row in item_rows(item_set, step.answers, 0)]
