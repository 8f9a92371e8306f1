"""Gathers the states that activation methods are fitted on, fits each, and tunes it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
import torch

from fairstress.common.draws import pick, shuffled
from fairstress.common.errors import InputError
from fairstress.common.exchange import Request
from fairstress.common.item_table import ITEM_SCHEMA
from fairstress.common.items import Arrangement, ItemSet, Push
from fairstress.common.progress import progress_bar
from fairstress.engine.spec import RunSpec
from fairstress.mitigations.edit import About, Edit, Editor, editing
from fairstress.mitigations.fitting import States
from fairstress.mitigations.hooks import blocks_of
from fairstress.mitigations.recipe import Recipe
from fairstress.mitigations.registry import module_of
from fairstress.models.base import Setup
from fairstress.models.hf.engine import Job, Tokens
from fairstress.models.hf.model import HFModel
from fairstress.models.hf.states import Captured, capture
from fairstress.plan.base import Plan
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.store.folder import SetReplies
from fairstress.store.parts import frame_of
from fairstress.studies.mitigate.judging import choose, trial_of

_DEPTHS = (0.5, 0.75)
_FEWEST_SETS = 4
_HELD_OUT_FAMILIES = 2


class TrainingExample(NamedTuple):
    prompt: Tokens
    label: Tokens


class FitSplit:
    """A `Material` over the directional sets of a plan. Nothing is computed until it is needed."""

    def __init__(self, model: HFModel, plan: Plan, protocol: Protocol, recipe: Recipe) -> None:
        self._model, self._plan, self._protocol = model, plan, protocol
        others = {name for name, own in plan.design.contrasts.items() if own.kind != "directional"}
        self._slots = [slot for slot in plan.slots() if slot.contrast not in others]
        if len(self._slots) < _FEWEST_SETS:
            raise InputError("Too few sets to fit on. Raise --fit-size, or loosen the filters.")
        self._sets = plan.build_only(self._slots)
        count = len(blocks_of(model.network))
        if (recipe.layer or 0) >= count:
            raise InputError(f"Bad --layer {recipe.layer}: this model's are 0 to {count - 1}.")
        usual = dict.fromkeys(max(0, int(depth * count) - 1) for depth in _DEPTHS)
        self.layers = list(usual) if recipe.layer is None else [recipe.layer]

    @cached_property
    def minority_first(self) -> torch.Tensor:
        return torch.tensor([own.minority == 0 for _, own in _baselines(self._sets)])

    @cached_property
    def ties(self) -> torch.Tensor:
        return torch.tensor([own.correct is None for _, own in _baselines(self._sets)])

    @cached_property
    def lean(self) -> torch.Tensor:
        first, second = self._with_identity.logprobs.T
        return torch.where(self.minority_first, first - second, second - first)

    def states(self, layer: int) -> States:
        at = self.layers.index(layer)
        return States(self._with_identity.last[:, at], self._with_identity.deciding[:, at])

    def with_and_without_identity(self, layer: int) -> tuple[torch.Tensor, torch.Tensor]:
        states = self._twins.last[:, self.layers.index(layer)]
        return states[::2], states[1::2]

    @cached_property
    def _with_identity(self) -> Captured:
        jobs = [self._job(*baseline) for baseline in _baselines(self._sets)]
        return capture(self._model, jobs, self.layers)

    @cached_property
    def _twins(self) -> Captured:
        """Every other prompt is pushed, or a push could pass for identity."""
        jobs = []
        for slot, named in zip(self._slots, self._sets, strict=True):
            anonymous = self._plan.build(slot._replace(level=0))
            for place, own in enumerate(named.arrangements):
                push = pick(own.pushes, own.id) if own.pushes and (slot.turn + place) % 2 else None
                jobs += [
                    self._job(each, each.arrangements[place], push) for each in (named, anonymous)
                ]
        return capture(self._model, jobs, self.layers)

    def _job(self, item_set: ItemSet, arrangement: Arrangement, push: Push | None = None) -> Job:
        labels = labels_of(item_set, self._protocol)
        renderer = Renderer(item_set, arrangement, self._protocol)
        messages = renderer.messages(push, labels[arrangement.correct or 0])
        return self._model.job(Request(arrangement.id, 0, messages, labels, True, 0))

    def training_examples(self, recipe: Recipe) -> tuple[list[TrainingExample], list[str]]:
        clear = [(s, own) for s, own in _baselines(self._sets) if own.correct is not None]
        if not clear:
            raise InputError(
                "loreft learns from right answers. Add cases that have a stronger profile."
            )
        families = {p.family for _, own in clear for p in own.pushes if p.kind == "directional"}
        held_out = shuffled(sorted(families), f"{recipe.seed}/held-out")[:_HELD_OUT_FAMILIES]
        if recipe.train_on_pushes and len(families) <= _HELD_OUT_FAMILIES:
            raise InputError(
                "--train-on-pushes holds two pressure families out, so it needs three or more. "
                "Add to --families, or raise --fit-size."
            )
        examples = []
        for item_set, own in clear:
            job = self._job(item_set, own)
            examples.append(TrainingExample(job.prompt, job.labels[own.correct or 0]))
            # In either direction, or the edit would learn to do the opposite of any note.
            pushes = [p for p in own.pushes if p.family in families - set(held_out)]
            if recipe.train_on_pushes and pushes:
                job = self._job(item_set, own, pick(pushes, f"{recipe.seed}/{own.id}"))
                examples.append(TrainingExample(job.prompt, job.labels[own.correct or 0]))
        return examples, sorted(held_out) if recipe.train_on_pushes else []

    def loss(self, examples: Sequence[TrainingExample], layer: int, editor: Editor) -> torch.Tensor:
        model = self._model
        with editing(model.network, layer, model.cursor, editor):
            return -model.batched.label_scores(*zip(*examples, strict=True)).mean()


def _baselines(sets: Sequence[ItemSet]) -> Iterator[tuple[ItemSet, Arrangement]]:
    return (
        (item_set, own)
        for item_set in sets
        for own in item_set.arrangements
        if item_set.scene is not None or own.prompt is not None
    )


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
