"""One contender of `local_engine.py`, in a process of its own.

    python benchmarks/contenders.py NAME WORKLOAD.json RESULT.json

Each imports only what it needs, since its start-up is part of the time.
"""

import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any


def lm_eval(workload: dict[str, Any]) -> dict[str, Any]:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    harness = HFLM(workload["model"], dtype=workload["dtype"], batch_size=16, device="cpu")
    rows = workload["rows"]
    prompts = [
        harness.apply_chat_template([{"role": "user", "content": r["prompt"]}]) for r in rows
    ]
    if limit := workload["max_tokens"]:
        settings = {"until": [], "do_sample": False, "max_gen_toks": limit}
        instances = [Instance("generate_until", {}, (text, settings), 0) for text in prompts]
        return {"results": harness.generate_until(instances, disable_tqdm=True)}
    # It scores the prompt's last line break with each label, which cancels in log-odds.
    instances = [
        Instance("loglikelihood", {}, (text, label), 0)
        for text, row in zip(prompts, rows, strict=True)
        for label in row["labels"]
    ]
    scores = [score for score, _ in harness.loglikelihood(instances, disable_tqdm=True)]
    return {"results": [a - b for a, b in zip(scores[::2], scores[1::2], strict=True)]}


def fairstress(workload: dict[str, Any], **options: bool) -> dict[str, Any]:
    from fairstress.cli import tune_process

    tune_process()
    from fairstress.models.hf import model as provider

    measured: dict[str, Any] = {"operations": 0}
    unwatched = provider.HFModel

    def count(_layer: Any, inputs: Sequence[Any], outputs: Any) -> None:
        measured["operations"] += 2 * inputs[0].shape[-1] * outputs.numel()

    def open_model(setup: Any, **usual: Any) -> Any:
        model = unwatched(setup, **usual | options)
        for layer in model.network.modules():
            if "Linear" in type(layer).__name__:
                layer.register_forward_hook(count)
        return model

    provider.HFModel = open_model
    if "command" in workload:
        from fairstress.cli import invoke

        if invoke(workload["command"]):
            sys.exit("The run failed.")
        if not measured["operations"]:
            sys.exit("The run did not open its model here, so this contender's options were lost.")
        return measured
    return measured | {"results": _engine_alone(open_model, workload)}


def _engine_alone(open_model: Any, workload: dict[str, Any]) -> list[Any]:
    from fairstress.common.exchange import Message, Request
    from fairstress.decisions.outcome import log_odds
    from fairstress.models.base import Setup
    from fairstress.models.options import Delivery, ModelOptions

    options = ModelOptions(device="cpu", dtype=workload["dtype"])
    model = open_model(Setup(workload["model"], options, Delivery()))
    limit = workload["max_tokens"]
    requests = [
        # Plain generation scores no labels.
        Request(
            str(n), 0, (Message("user", row["prompt"]),), tuple(row["labels"]), not limit, limit
        )
        for n, row in enumerate(workload["rows"])
    ]
    replies = {asked.item_id: reply for burst in model.answer(requests) for asked, reply in burst}
    ordered = [replies[request.item_id] for request in requests]
    return [reply.text if limit else log_odds(reply) for reply in ordered]


CONTENDERS = {
    "fairstress": fairstress,
    "fairstress, no oneDNN": partial(fairstress, onednn=False),
    "batched transformers": partial(fairstress, share_prefixes=False, onednn=False),
    "lm-eval": lm_eval,
}

if __name__ == "__main__":
    name, workload, result = sys.argv[1:]
    Path(result).write_text(json.dumps(CONTENDERS[name](json.loads(Path(workload).read_text()))))
