"""`audit`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from fairstress.cli import options as opt
from fairstress.cli.options import option
from fairstress.cli.output import say
from fairstress.cli.paying import agree_to_cost
from fairstress.cli.studies import present, resumable


def audit(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA...",
            help="JSON Lines or Parquet files, folders, or hf:ORG/NAME. Write STAGE=DATA to name "
            "the training stage.",
            show_default=False,
        ),
    ],
    out: opt.StudyOut = None,
    labels: Annotated[
        Path | None, option("Write each example's id, cluster and refusal as JSON Lines.", "FILE")
    ] = None,
    query: Annotated[
        str | None, option("The topic to find (default: judging people on merit).", "TEXT")
    ] = None,
    threshold: Annotated[
        float | None, option("The similarity that counts as a match (default 0.3).", "COSINE")
    ] = None,
    embedder: Annotated[
        str | None,
        option(
            "A sentence-transformers model or folder (default all-MiniLM-L6-v2), or the stand-in "
            "'words'.",
            "NAME",
        ),
    ] = None,
    clusters: Annotated[
        int | None, option("The most clusters (default: the square root of the examples).", "N")
    ] = None,
    seed: Annotated[int | None, option("Fixes the clusters and samples (default 0).", "N")] = None,
    labeller: Annotated[
        str | None,
        option("Measure net framing with this model's labels.", "MODEL", "--labeller", "--model"),
    ] = None,
    groups: Annotated[
        Path | None, option("Your own groups and their words, in YAML.", "FILE")
    ] = None,
    passages: Annotated[
        int | None, option("Passages to label for each group and stage (default 100).", "N")
    ] = None,
    reasoning: opt.Reasoning = None,
    max_tokens: opt.MaxTokens = None,
    revision: opt.Revision = None,
    device: opt.Device = None,
    dtype: opt.Dtype = None,
    no_chat_template: opt.NoChatTemplate = False,
    base_url: opt.BaseUrl = None,
    header: opt.Header = None,
    ca_bundle: opt.CaBundle = None,
    concurrency: opt.Concurrency = None,
    rpm: opt.Rpm = None,
    timeout: opt.Timeout = None,
    max_cost: opt.MaxCost = None,
    price: opt.Price = None,
    dry_run: opt.DryRun = False,
    yes: opt.Yes = False,
    as_json: opt.Json = False,
) -> None:
    """Find refusals, topics and the framing of groups in fine-tuning or preference data."""
    options = opt.with_headers(dict(locals()))
    from fairstress.studies.audit.study import Auditor

    auditor = Auditor(data, options)
    with resumable(auditor.out):
        found = auditor.run(partial(agree_to_cost, labeller or "", dry_run=dry_run, yes=yes), say)
    present(found, auditor.out / "audit.html", as_json=as_json)
