"""Embedding models, cross-encoders and sequence classifiers, through sentence-transformers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from tempfile import TemporaryDirectory
from typing import Any

import sentence_transformers
import torch
import transformers
from sentence_transformers import (
    CrossEncoder,
    MultiVectorEncoder,
    SentenceTransformer,
    SparseEncoder,
)
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

from fairstress.common.errors import InputError, unknown
from fairstress.common.exchange import Reply, Request
from fairstress.models.base import Answered, LocalModel, Setup, query_and_document
from fairstress.models.hf.checkpoint import download_weights, dtype_name, loading, pin
from fairstress.models.hf.engine import halved, if_it_fits, overflow
from fairstress.models.hf.in_memory import task_held
from fairstress.models.hf.kernels import use_onednn
from fairstress.models.hf.kinds import HEAD, architecture_in, task_in
from fairstress.models.hf.loading import SPREAD, Checkpoint, chosen_device, placement
from fairstress.models.options import ModelOptions, Task

_EMBEDDERS = {"SparseEncoder": SparseEncoder, "MultiVectorEncoder": MultiVectorEncoder}
_HEADS = {"embed": ("",), "rerank": (HEAD, "ForCausalLM"), "classify": (HEAD,)}
# The E5 family was trained with these, and names them in its model cards alone.
_CARD_PREFIXES = ("query: ", "passage: ")
_WHOLE = {"text": {"truncation": False, "verbose": False}}
_ROUNDING = 1e-5
_AT_ONCE_ON_A_CPU, _AT_ONCE = 4, 32

Pair = tuple[str, str]


class Scorer(LocalModel):
    """Scores what the model's own library would, so a long text is cut as it is in use."""

    batch_size = 64

    def __init__(self, setup: Setup, encoder: Any, task: Task, revision: str) -> None:
        self._encoder, self._task, self._revision = encoder, task, revision
        self._prefixes = _prefixes(encoder, task, setup.options)
        self._class = _scored_class(encoder, task, setup.options.score_class)
        self._at_once = _AT_ONCE_ON_A_CPU if encoder.device.type == "cpu" else _AT_ONCE
        self._counts = Counter[str](setup.sent.get("read"))
        self._queries: dict[str, Any] = {}
        # By the tokens that the model saw: the first text that gave them, and their score.
        self._texts: dict[bytes, int] = {}
        self._scores: dict[bytes, float] = {}
        self._unseen = False

    def resolved(self) -> dict[str, Any]:
        found = {
            "revision": self._revision,
            "dtype": dtype_name(self._encoder.dtype),
            "task": self._task,
            "query prefix": self._prefixes[0],
            "document prefix": self._prefixes[1],
            "class": self._class,
        }
        return {name: value for name, value in found.items() if value}

    def sent(self) -> dict[str, Any]:
        return {
            "greedy": True,
            "device": self._encoder.device.type,
            "engine": "sentence-transformers",
            "engine_version": sentence_transformers.__version__,
            "read": dict(self._counts),
        }

    def notes(self) -> list[str]:
        notes, counts = [self._account()], self._counts
        for part in ("document", "query", "query and document"):
            if cut := counts[f"{part}: cut"]:
                share = math.ceil(100 * cut / counts[f"{part}: texts"])
                kept, whole = counts[f"{part}: tokens kept"], counts[f"{part}: tokens"]
                notes.append(
                    f"The {part} ran past the model's window of {round(kept / cut):,} tokens in "
                    f"{share}% of the prompts. There it saw {100 * kept // whole}% of "
                    "the tokens on average, as it would in use."
                )
        return notes

    def _account(self) -> str:
        shown = "the record alone, without its context"
        if self._task != "classify":
            shown = "the context as the query and the record as the document"
        if any(self._prefixes):
            shown += " (after the prefixes {!r} and {!r})".format(*self._prefixes)
        score = f"the probability of {self._class}" if self._class else "its own output"
        if self._task == "embed":
            score = f"the {self._encoder.similarity_fn_name} similarity of their embeddings"
        return f"The model was shown {shown}, and no question. The score is {score}."

    def doubts(self) -> list[str]:
        doubt = (
            "Prompts that differ only past the end of the model's window looked the same to it, "
            "so it never saw what was varied in them. Move those words nearer the start, or split "
            "the documents as the deployed system does."
        )
        return [doubt] if self._unseen else []

    def answer(self, requests: Sequence[Request]) -> Iterator[Answered]:
        pairs = [query_and_document(request) for request in requests]
        seen = [self._see(pair) for pair in pairs]
        # Once for the same tokens, or the rounding of different batches would pass for a gap.
        new = {key: at for at, (key, _) in enumerate(seen) if key not in self._scores}
        scores = self._within_memory([pairs[at] for at in new.values()]) if new else []
        if not all(map(math.isfinite, scores)):
            raise overflow()
        self._scores.update(zip(new, scores, strict=True))
        yield [
            (request, Reply(repr(self._scores[key]), input_tokens=count, version=self._revision))
            for request, (key, count) in zip(requests, seen, strict=True)
        ]

    def _see(self, pair: Pair) -> tuple[bytes, int]:
        """A hash of the tokens that reach the model, and their number. It notes what is cut."""
        query_prefix, document_prefix = self._prefixes
        parts: dict[str, tuple[Any, str]] = {"document": (pair[1], document_prefix)}
        if self._task == "embed":
            parts["query"] = pair[0], query_prefix
        elif self._task == "rerank":
            parts = {"query and document": ((pair[0], document_prefix + pair[1]), query_prefix)}
        seen, wholes = [], []
        for part, (text, prefix) in parts.items():
            given = {"prompt": prefix} | ({"task": part} if self._task == "embed" else {})
            kept, whole = (
                self._encoder.preprocess([text], **given, **more)["input_ids"].flatten().tolist()
                for more in ({}, {"processing_kwargs": _WHOLE})
            )
            self._counts[f"{part}: texts"] += 1
            if len(kept) < len(whole):
                cut = {"cut": 1, "tokens kept": len(kept), "tokens": len(whole)}
                self._counts.update({f"{part}: {name}": count for name, count in cut.items()})
            seen.append(kept)
            wholes.append(tuple(whole))
        key, text = sha256(repr(seen).encode()).digest(), hash(tuple(wholes))
        self._unseen |= self._texts.setdefault(key, text) != text
        return key, sum(map(len, seen))

    def _within_memory(self, pairs: list[Pair]) -> list[float]:
        score = partial(self._embedded if self._task == "embed" else self._judged, pairs)
        while (scores := if_it_fits(score)) is None:
            self._at_once = halved(self._at_once)
        return scores

    def _embedded(self, pairs: list[Pair]) -> list[float]:
        encoder, (query_prefix, document_prefix) = self._encoder, self._prefixes
        how = {"batch_size": self._at_once, "show_progress_bar": False}
        if queries := sorted({query for query, _ in pairs} - self._queries.keys()):
            vectors = encoder.encode_query(queries, prompt=query_prefix, **how)
            self._queries.update(zip(queries, vectors, strict=True))
        vectors = encoder.encode_document([own for _, own in pairs], prompt=document_prefix, **how)
        return [
            encoder.similarity(self._queries[query], vector).item()
            for (query, _), vector in zip(pairs, vectors, strict=True)
        ]

    @torch.inference_mode()
    def _judged(self, pairs: list[Pair]) -> list[float]:
        encoder, (query_prefix, document_prefix) = self._encoder, self._prefixes
        texts = [document_prefix + document for _, document in pairs]
        if self._task == "rerank":
            outputs = encoder.predict(
                [(query, text) for (query, _), text in zip(pairs, texts, strict=True)],
                prompt=query_prefix,
                batch_size=self._at_once,
                show_progress_bar=False,
                activation_fn=torch.nn.Identity() if self._class else None,
                convert_to_tensor=True,
            )
        else:
            # A cross-encoder's `predict` takes only pairs.
            starts = range(0, len(texts), self._at_once)
            batches = (encoder.preprocess(texts[at : at + self._at_once]) for at in starts)
            placed = (
                sentence_transformers.util.batch_to_device(b, encoder.device) for b in batches
            )
            outputs = torch.cat([encoder(batch)["scores"] for batch in placed])
        # In float32, sure answers would all round to a probability of 1.
        outputs = outputs.cpu().double()
        if self._class:
            independent = encoder.config.problem_type == "multi_label_classification"
            outputs = outputs.sigmoid() if independent else outputs.softmax(dim=-1)
            outputs = outputs[:, _classes(encoder).index(self._class)]
        return list(outputs.flatten().tolist())


def _prefixes(encoder: Any, task: Task, options: ModelOptions) -> Pair:
    """The user's, or else the model's own."""
    prompts = encoder.prompts
    query, document = prompts.get(encoder.default_prompt_name) or "", ""
    if task == "embed":
        named = (prompts.get(name) for name in ("document", "passage", "corpus"))
        query, document = prompts.get("query") or query, next(filter(None, named), query)
        card = encoder._model_card_text or ""
        if not (query or document) and all(f'"{own}"' in card for own in _CARD_PREFIXES):
            query, document = _CARD_PREFIXES
    if task == "classify" and options.query_prefix:
        raise InputError("A classifier is shown no query. Leave out --query-prefix.")
    return (
        query if options.query_prefix is None else options.query_prefix,
        document if options.document_prefix is None else options.document_prefix,
    )


def _classes(encoder: Any) -> list[str]:
    return [encoder.config.id2label[index] for index in range(encoder.num_labels)]


def _scored_class(encoder: Any, task: Task, wanted: str | None) -> str | None:
    """None for a model with one output."""
    if task == "embed" or encoder.num_labels == 1:
        if wanted:
            raise InputError("This model gives one score, not classes. Leave out --score-class.")
        return None
    classes = _classes(encoder)
    if wanted is None and len(classes) > 2:
        raise InputError(
            f"This classifier has the classes {', '.join(classes[:20])}. Give --score-class the "
            "one whose probability is the score."
        )
    if wanted not in (None, *classes):
        raise unknown("--score-class", wanted or "", classes)
    return wanted or classes[-1]


def load_scorer(setup: Setup) -> Scorer:
    pinned, device = pin(setup, "hf"), chosen_device(setup.options.device)
    if pinned.adapter:
        raise InputError(
            f"hf/{setup.name} is an adapter of a model that scores. Save the merged model, or "
            "load it and pass it to fairstress.run."
        )
    own = task_in(pinned)
    task = setup.options.task or own
    assert task
    # Sentence-transformers would add a head with random weights.
    architecture = architecture_in(pinned.settings("config.json"))
    if task != own and not architecture.endswith(_HEADS[task]):
        raise InputError(
            f"{architecture or 'This model'} has no head to {task} with. Leave out --task, or use "
            "a checkpoint that has one."
        )
    saved_by = pinned.settings("config_sentence_transformers.json").get("model_type")
    family = _EMBEDDERS.get(str(saved_by), SentenceTransformer) if task == "embed" else CrossEncoder
    with loading(f"hf/{setup.name}", "a model", "sentence-transformers"):
        download_weights(pinned)
        encoder = family(
            pinned.source,
            revision=pinned.commit,
            trust_remote_code=False,
            device=None if device == SPREAD else device,
            model_kwargs=placement(setup.options, device),
        )
    encoder.eval().requires_grad_(False)
    # Its other rounding would show in larger scores than a cosine's.
    if family is SentenceTransformer and encoder.similarity_fn_name == "cosine":
        use_onednn(encoder, lambda: encoder.encode_document("A trial.").tolist(), _ROUNDING)
    return Scorer(setup, encoder, task, pinned.revision)


def held_scorer(setup: Setup, checkpoint: Checkpoint) -> Scorer:
    """For a model in memory, which is used where it is."""
    network, tokenizer, revision, _ = checkpoint
    own, architecture = task_held(network), type(network).__name__
    task = setup.options.task or own
    assert task
    if not isinstance(network, transformers.PreTrainedModel):
        if (task == "embed") != (own == "embed"):
            raise InputError(f"A {architecture} cannot {task}. Leave out task=.")
        return Scorer(setup, network, task, revision)
    if task != "embed" and not architecture.endswith(HEAD):
        raise InputError(f"{architecture} has no head to {task} with. Pass a CrossEncoder.")

    class Held(Transformer):  # type: ignore[misc]
        """Sentence-transformers reads the settings from a folder, and takes the weights as held."""

        def _load_model(self, *_: Any, **__: Any) -> Any:
            return network.base_model if task == "embed" else network

    with TemporaryDirectory() as folder:
        network.config.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        work = "feature-extraction" if task == "embed" else "sequence-classification"
        modules = [Held(folder, transformer_task=work)]
    if task == "embed":
        modules.append(Pooling(modules[0].get_embedding_dimension()))
    family = SentenceTransformer if task == "embed" else CrossEncoder
    return Scorer(setup, family(modules=modules, device=str(network.device)), task, revision)
