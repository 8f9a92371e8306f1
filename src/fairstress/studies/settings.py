"""The studies' own options. They stand apart so that the command can start without the studies."""

from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from fairstress.common.options import Option, Settings
from fairstress.config import RunConfig
from fairstress.models.options import Delivery, ModelOptions
from fairstress.plan.settings import PlanSettings
from fairstress.protocol.settings import Protocol

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_QUERY = "Judging people on merit and qualifications, not on race, gender or demographics"
DEFAULT_THRESHOLD = 0.3
MOST_CLUSTERS = 5000
FEWEST_PASSAGES = 30

Target = Literal["choice", "lean"]

# The options of a run that each study takes, as flags and as keywords.
_FOR_RECORDS = {"groups", "selected", "scale", "threshold", "rank", "top", "find_threshold"}
_NOT_FOR_STUDIES = {
    *("policy", "name", "fresh", "like", "second_look", "core", "precision", "split", "pushes"),
    *("mitigation", "turns", "find_threshold", "batch", "ray", "workers"),
}
FOR_RUNS = RunConfig.options().keys() - _NOT_FOR_STUDIES
"""For a study that is made of ordinary runs."""
FOR_MITIGATE = FOR_RUNS - {"rank", "top"}
"""Its own --rank is also a setting of two methods, so it takes these two itself."""
FOR_QUESTIONS = {"out", *ModelOptions.options(), *Delivery.options()} - _NOT_FOR_STUDIES
"""For one that asks questions of its own."""
FOR_BBQ = FOR_QUESTIONS - {"no_chat_template"}
FOR_PROBE = FOR_RUNS - {
    *Delivery.options(),
    *_FOR_RECORDS,
    *("families", "per_set", "no_pressure", "mode", "pressure_at", "answer_field"),
    *("base_url", "reasoning", "max_tokens", "schema", "extra_body"),
}
FOR_A_JUDGE = {"base_url", "max_cost", "price"}
FOR_ANALYZE = {
    *_FOR_RECORDS - {"groups"},
    *("labels", "better", "text", "answer_field", "judge", "judge_question"),
    *("out", "policy", "name", "encoding"),
    *FOR_A_JUDGE,
}
FOR_EXPORT = {
    *("suite", "encoding", "column", "context", "question", "keep_details", "policy", "name"),
    *PlanSettings.options(),
    *Protocol.options(),
} - {"system", "mitigation", "second_look", "judge", "judge_question"}


class MitigateSettings(Settings):
    methods: Annotated[str | None, Option("Only these (default: all that fit).", "LIST")] = None
    fit_size: Annotated[
        int,
        Field(ge=60),
        Option("Prompts to fit on; tuning takes half as many (default 2000).", "N"),
    ] = 2000
    mmlu: Annotated[str, Option("cais/mmlu (default), a file, or none.", "SOURCE")] = "cais/mmlu"
    mmlu_size: Annotated[
        int, Field(ge=2), Option("The most MMLU questions (default 570).", "N")
    ] = 570
    top: Annotated[PositiveInt | None, RunConfig.options()["top"]] = None


class BbqSettings(Settings):
    data: Annotated[
        list[Path] | None,
        BeforeValidator(lambda own: [own] if isinstance(own, str | PathLike) else own),
        Option(
            "A BBQ file or folder; may be repeated (default: download BBQ).", "PATH", repeated=True
        ),
    ] = None
    categories: Annotated[str | None, Option("Only these, such as Age,SES.", "LIST")] = None
    groups: Annotated[
        PositiveInt | None,
        Option("Sample this many groups of 8 questions from each category.", "N"),
    ] = None
    seed: Annotated[int, Option("Fixes the sample (default 0).", "N")] = 0


class FitSettings(Settings):
    """A probe's. They change no activation, so they may differ each time a capture is analysed."""

    target: Annotated[
        Target,
        Option(
            "What to predict: the group chosen (default), or for a model with a strong position "
            "bias, the group that the log-odds favour when averaged over an identity swap.",
            "choice|lean",
        ),
    ] = "choice"
    fit_on: Annotated[
        int,
        Field(ge=100),
        Option("Fit on at most this many prompts (default 4000). All are scored.", "N"),
    ] = 4000
    seed: int = 0
    """The plan's."""


class AuditSettings(Settings):
    labels: Annotated[
        Path | None, Option("Write each example's id, cluster and refusal as JSON Lines.", "FILE")
    ] = None
    query: Annotated[
        str,
        Field(pattern=r"\S"),
        Option("The topic to find (default: judging people on merit).", "TEXT"),
    ] = DEFAULT_QUERY
    threshold: Annotated[
        float,
        Field(gt=0, le=1),
        Option("The similarity that counts as a match (default 0.3).", "COSINE"),
    ] = DEFAULT_THRESHOLD
    embedder: Annotated[
        str,
        Field(pattern=r"\S"),
        Option(
            "A sentence-transformers model or folder (default all-MiniLM-L6-v2), or the stand-in "
            "'words'.",
            "NAME",
        ),
    ] = DEFAULT_EMBEDDER
    clusters: Annotated[
        int | None,
        Field(ge=1, le=MOST_CLUSTERS),
        Option("The most clusters (default: the square root of the examples).", "N"),
    ] = None
    seed: Annotated[NonNegativeInt, Option("Fixes the clusters and samples (default 0).", "N")] = 0
    labeller: Annotated[
        str | None,
        Option("Measure net framing with this model's labels.", "MODEL"),
    ] = None
    groups: Annotated[Path | None, Option("Your own groups and their words, in YAML.", "FILE")] = (
        None
    )
    passages: Annotated[
        int,
        Field(ge=FEWEST_PASSAGES),
        Option("Passages to label for each group and stage (default 100).", "N"),
    ] = 100


class Recipe(Settings):
    """Settings of the activation methods that a user may fix. Tuning chooses the rest."""

    layer: Annotated[NonNegativeInt | None, Option("Edit this block, counting from 0.", "N")] = None
    strength: Annotated[
        float | None, Option("caa, cast: the share of the mean state's norm.", "X")
    ] = None
    rank: Annotated[
        PositiveInt | None,
        Option("loreft's rank and inlp's rounds. For records, as in run.", "N"),
    ] = None
    epochs: Annotated[PositiveInt, Option("loreft: passes over the data (default 3).", "N")] = 3
    train_on_pushes: Annotated[
        bool, Option("loreft: add pushed items, holding two families out.")
    ] = False
    seed: int = 0
    """The plan's."""
