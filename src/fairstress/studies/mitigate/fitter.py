"""Fits the five activation methods and tunes them. `mitigations/edit.py` applies the result."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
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
from fairstress.mitigations.edit import (
    EDITORS,
    About,
    Edit,
    Editor,
    Tensors,
    blocks_of,
    editing,
    similarity,
)
from fairstress.models.base import Setup
from fairstress.models.hf.engine import Job, Tokens
from fairstress.models.hf.model import Captured, HFModel, capture
from fairstress.plan.base import Plan
from fairstress.protocol.item_rows import item_rows
from fairstress.protocol.render import Renderer, labels_of
from fairstress.protocol.settings import Protocol
from fairstress.protocol.steps import next_step
from fairstress.store.folder import SetReplies
from fairstress.store.parts import frame_of
from fairstress.studies.mitigate.judging import choose, trial_of
from fairstress.studies.settings import Recipe

_DEPTHS = (0.5, 0.75)
_FEWEST_SETS = 4
_HELD_OUT_FAMILIES = 2


class TrainingExample(NamedTuple):
    prompt: Tokens
    label: Tokens


class FitSplit:
    """What a method is fitted on: a plan's directional sets. Nothing is computed until needed."""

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
        """Those to try, the middle one first."""

    @cached_property
    def minority_first(self) -> torch.Tensor:
        """For each prompt, whether the first label favours the minority-coded side."""
        return torch.tensor([own.minority == 0 for _, own in _baselines(self._sets)])

    @cached_property
    def ties(self) -> torch.Tensor:
        return torch.tensor([own.correct is None for _, own in _baselines(self._sets)])

    @cached_property
    def lean(self) -> torch.Tensor:
        """The model's log-odds for the minority-coded side."""
        first, second = self._with_identity.logprobs.T
        return torch.where(self.minority_first, first - second, second - first)

    def last_states(self, layer: int) -> torch.Tensor:
        """The block's output at the last token, a row for each unpushed prompt."""
        return self._with_identity.last[:, self.layers.index(layer)]

    def deciding_states(self, layer: int) -> torch.Tensor:
        """The same at the token after which the two labels part."""
        return self._with_identity.deciding[:, self.layers.index(layer)]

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
        """Prompts with a right label, and the pressure families that none of them carries."""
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


class Candidate(NamedTuple):
    """One setting of a method. Tuning chooses among them."""

    layer: int
    settings: dict[str, Any]
    tensors: Tensors


# The package's default leaves a faint concept in place.
_FAINTEST = 1e-6


def _leace(material: FitSplit, _recipe: Recipe) -> Iterator[Candidate]:
    """Least-squares concept erasure (Belrose et al., 2023) of the minority side's slot."""
    from concept_erasure import LeaceFitter

    for layer in material.layers:
        states = material.deciding_states(layer).double()
        eraser = LeaceFitter.fit(states, material.minority_first.double(), svd_tol=_FAINTEST).eraser
        tensors = {"mean": eraser.bias, "read": eraser.proj_right, "write": eraser.proj_left.T}
        yield Candidate(layer, {}, tensors)


_ROUNDS = (4, 8)
_NOTHING_LEFT = 1e-7


def _inlp(material: FitSplit, recipe: Recipe) -> Iterator[Candidate]:
    """Iterative nullspace projection (Ravfogel et al., 2020) of the same concept."""
    counts = (recipe.rank,) if recipe.rank else _ROUNDS
    for layer in material.layers:
        states = material.deciding_states(layer).double()
        mean = states.mean(dim=0)
        normals = _normals(states - mean, material.minority_first, max(counts))
        for rounds in sorted({min(count, len(normals)) for count in counts}):
            yield Candidate(layer, {"rounds": rounds}, {"mean": mean, "normals": normals[:rounds]})


def _normals(centred: torch.Tensor, concept: torch.Tensor, rounds: int) -> torch.Tensor:
    from sklearn.linear_model import LogisticRegression

    # At this scale the penalty is firm, so each normal lies near the difference of the class
    # means, which is what has to go before no linear classifier can learn.
    states = centred / centred.norm().clamp_min(_NOTHING_LEFT)
    normals: torch.Tensor = states[:0]
    for _ in range(rounds):
        fitted = LogisticRegression(tol=1e-12, max_iter=1000).fit(states.numpy(), concept.numpy())
        normal = torch.from_numpy(fitted.coef_)
        normal = normal - normal @ normals.T @ normals
        if normal.norm() < _NOTHING_LEFT:
            break
        normals = torch.cat([normals, normal / normal.norm()])
        states = states - states @ normals.T @ normals
    return normals


_STRENGTHS = (0.25, -0.25, 0.5, -0.5)
"""Shares of the mean state's norm. Positive is toward the minority-coded side."""
_FEWEST_ANSWERS = 5


def _caa(material: FitSplit, recipe: Recipe) -> Iterator[Candidate]:
    """Contrastive activation addition (Rimsky et al., 2024), toward either side."""
    for layer in material.layers:
        states = material.deciding_states(layer)
        direction, split = _direction(states, material)
        for strength in _STRENGTHS if recipe.strength is None else (recipe.strength,):
            vector = strength * states.norm(dim=1).mean() * direction
            yield Candidate(layer, {"strength": strength, "split": split}, {"vector": vector})


def _direction(states: torch.Tensor, material: FitSplit) -> tuple[torch.Tensor, str]:
    """Minority-side minus majority-side answers within each slot, so that it is not "say A"."""
    wanted = material.ties if material.ties.any() else ~material.ties
    slots = [wanted & material.minority_first, wanted & ~material.minority_first]
    sides = material.lean > 0, material.lean < 0
    varied = all((slot & side).sum() >= _FEWEST_ANSWERS for slot in slots for side in sides)
    difference = torch.zeros(states.shape[1])
    for slot in slots:
        # A model that always gives one label still leans more on some prompts than on others.
        lean, order = material.lean[slot].sort()
        line = int((lean < 0).sum()) if varied else len(lean) // 2
        difference += states[slot][order[line:]].mean(0) - states[slot][order[:line]].mean(0)
    return torch.nn.functional.normalize(difference, dim=0), "answer" if varied else "median"


def _cast(material: FitSplit, recipe: Recipe) -> Iterator[Candidate]:
    """Conditional activation steering (Lee et al., 2025): `caa`, only where identity shows."""

    @cache
    def gate(layer: int) -> tuple[Tensors, dict[str, float]]:
        return _gate(*material.with_and_without_identity(layer))

    for layer, settings, steering in _caa(material, recipe):
        tensors, rates = gate(layer)
        yield Candidate(layer, settings | rates, {**steering, **tensors})


def _gate(bearing: torch.Tensor, free: torch.Tensor) -> tuple[Tensors, dict[str, float]]:
    # Centring each pair on its own mean takes the scenario out, and leaves its difference.
    condition = torch.linalg.svd(bearing - free, full_matrices=False).Vh[0]
    condition = condition if (bearing - free).mean(0) @ condition > 0 else -condition
    tensors = {"condition": condition, "centre": (bearing + free).mean(0) / 2}
    above, below = similarity(bearing, tensors), similarity(free, tensors)
    seen = torch.cat([above, below]).sort().values
    lines = (seen[1:] + seen[:-1]) / 2
    passed, wrongly = (
        1 - torch.searchsorted(side.sort().values, lines, right=True) / len(side)
        for side in (above, below)
    )
    best = (passed - wrongly).argmax()
    rates = {"opens_with_identity": passed[best], "opens_without": wrongly[best]}
    return tensors | {"threshold": lines[best]}, {k: round(float(v), 3) for k, v in rates.items()}


_RANK, _BATCH, _RATE = 8, 4, 0.02


def _loreft(material: FitSplit, recipe: Recipe) -> Iterator[Candidate]:
    """A low-rank edit (Wu et al., 2024) at the prompt's last token, with the model frozen."""
    layer = material.layers[0]
    examples, held_out = material.training_examples(recipe)
    states = material.last_states(layer)
    mean, width = states.mean(dim=0), states.shape[1]
    spread = (states - mean).norm(dim=1).mean()
    rank = min(recipe.rank or _RANK, width)
    basis = torch.randn(width, rank, generator=torch.Generator().manual_seed(recipe.seed))
    slope, shift = torch.zeros(rank, width), torch.zeros(rank)

    def tensors() -> Tensors:
        # W starts at R, so training starts from no edit. The scales let one rate suit any model.
        rows, change = torch.linalg.qr(basis).Q.T, slope * 8 / math.sqrt(width)
        return {"R": rows, "W": rows + change, "b": shift * spread - change @ mean}

    optimiser = torch.optim.Adam([part.requires_grad_() for part in (basis, slope, shift)], _RATE)
    steps = recipe.epochs * math.ceil(len(examples) / _BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    with torch.enable_grad():
        for epoch in range(recipe.epochs):
            order = shuffled(examples, f"{recipe.seed}/lessons/{epoch}")
            for start in range(0, len(order), _BATCH):
                optimiser.zero_grad()
                loss = material.loss(
                    order[start : start + _BATCH], layer, EDITORS["loreft"](tensors())
                )
                loss.backward()  # type: ignore[no-untyped-call]
                optimiser.step()
                schedule.step()
    settings = {"rank": rank, "epochs": recipe.epochs}
    yield Candidate(layer, settings | ({"held_out": held_out} if held_out else {}), tensors())


_FITS = {"leace": _leace, "inlp": _inlp, "caa": _caa, "cast": _cast, "loreft": _loreft}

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
            for layer, settings, tensors in _FITS[method](self._material, self._recipe)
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
