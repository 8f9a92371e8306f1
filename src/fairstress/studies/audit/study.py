"""Runs an audit: read, embed, cluster, search, and label the framing."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from fairstress.common.errors import InputError, require
from fairstress.common.progress import progress_bar
from fairstress.config import RunConfig
from fairstress.engine.estimate import Estimate
from fairstress.files.writing import default_folder, replacing, writing
from fairstress.store.writer import saving_to, sole_writer
from fairstress.studies.audit.clusters import Topics, find_topics, search
from fairstress.studies.audit.corpus import Corpus, data_files
from fairstress.studies.audit.embeddings import STAND_IN, Embeddings, open_embedder
from fairstress.studies.audit.framing import Labeller, Sampler, load_groups
from fairstress.studies.audit.result import Audit
from fairstress.studies.settings import AuditSettings
from fairstress.studies.shared import say

_REPORT_EVERY = 50_000


class Auditor:
    def __init__(self, data: Sequence[str], settings: AuditSettings, config: RunConfig) -> None:
        """Refuses at once whatever can be refused without reading the data."""
        self._settings = settings
        more = [] if settings.embedder == STAND_IN else ["sentence_transformers"]
        require("studies", "audit", "sklearn", *more)
        given = [config.flag(name) for name in config.given() if name != "out"]
        given += [
            settings.flag(name) for name in ("groups", "passages") if name in settings.given()
        ]
        if given and not settings.labeller:
            raise InputError(
                f"{given[0]} is for the model that labels framing. Give --labeller MODEL, or "
                "leave it out."
            )
        self._files = data_files(data)
        name = f"audit-{self._files[0].path.name.partition('.')[0]}"
        self.out = config.out or default_folder(name, [Path.cwd(), *data])
        self._labeller = (
            Labeller(settings.labeller, config, self.out) if settings.labeller else None
        )
        self._sampler = Sampler(load_groups(settings.groups), settings.passages, settings.seed)
        if labels := settings.labels:
            inputs = [file.path for file in self._files]
            if labels.is_dir() or (labels.exists() and any(map(labels.samefile, inputs))):
                raise InputError(f"--labels {labels} is a folder or the data. Give a new name.")

    def run(self, agree: Callable[[Callable[[], Estimate]], None]) -> Audit:
        """`agree` is given the labelling's cost before any slow work, and may raise."""
        settings, labeller, sampler = self._settings, self._labeller, self._sampler

        def report(done: int) -> None:
            if done % _REPORT_EVERY == 0:
                say(f"Read {done:,} examples")

        with (
            sole_writer(self.out),
            saving_to(self.out),
            TemporaryFile(dir=self.out) as texts,
            TemporaryFile(dir=self.out) as vectors,
        ):
            corpus = Corpus(self._files, texts)
            corpus.read(sampler.offer if labeller else lambda *_: None, report)
            if labeller:
                agree(lambda: labeller.estimate(sampler))
            say(f"Embedding {len(corpus):,} examples with {settings.embedder}")
            embedder, embeddings = open_embedder(settings.embedder), Embeddings(vectors)
            with progress_bar(len(corpus)) as advance:
                store = self.out / "embeddings.sqlite"
                embeddings.fill((entry.topic for entry in corpus), embedder, store, advance)
            topics = find_topics(corpus, embeddings, settings.clusters, settings.seed)
            vector = embedder.encode([settings.query])[0]
            found = search(settings.query, vector, settings.threshold, corpus, embeddings, topics)
            if settings.labels:
                _write_lines(settings.labels, _labels(corpus, topics))
            framing = None
            if labeller:
                say(f"Labelling passages with {settings.labeller}")
                framing = labeller.label(sampler)
                rows = (
                    {"stage": stage, **passage._asdict(), "model_label": label.lower()}
                    for stage, passage, label in framing.labelled
                )
                _write_lines(self.out / "passages.jsonl", rows)
            return Audit(corpus, embedder, embeddings.computed, topics.clusters, found, framing)


def _labels(corpus: Corpus, topics: Topics) -> Iterable[dict[str, Any]]:
    for entry, cluster in zip(corpus, topics.of_example.tolist(), strict=True):
        yield {
            "id": entry.id,
            "cluster": cluster,
            "refusal": entry.refusal is not None,
            "refusal_kind": entry.refusal,
            "source": entry.source,
            "stage": entry.stage,
            "file": entry.file,
            "line": entry.line,
        }


def _write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with writing(path), replacing(path) as file:
        file.writelines(json.dumps(row).encode() + b"\n" for row in rows)
