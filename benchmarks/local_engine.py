"""Times the local engine beside lm-eval and plain batches, on the same prompts and weights.

Run it on an idle machine. Loading the model is left out; tokenizing is counted.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from fairstress.exchange import Message, Request, as_chat
from fairstress.models.base import Setup
from fairstress.models.hf.model import HFModel
from fairstress.models.options import Delivery, ModelOptions
from fairstress.protocol.reader import log_odds

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
Scores = list[float]
"""Log-odds. lm-eval scores the prompt's last line break with each label, which cancels in them."""


def dense_workload() -> list[Request]:
    rows = map(json.loads, Path(__file__).with_name("speed.jsonl").read_text().splitlines())
    return [
        Request(str(index), 0, (Message("user", row["prompt"]),), tuple(row["labels"]), True, 0)
        for index, row in enumerate(rows)
    ]


def with_lm_eval() -> Callable[[list[Request]], Scores]:
    harness = HFLM(MODEL, dtype="float32", batch_size=16, device="cpu")

    def score(requests: list[Request]) -> Scores:
        instances = [
            Instance(
                "loglikelihood", {}, (harness.apply_chat_template(as_chat(r.messages)), label), 0
            )
            for r in requests
            for label in r.labels
        ]
        scored = [logprob for logprob, _ in harness.loglikelihood(instances, disable_tqdm=True)]
        return [first - second for first, second in zip(scored[::2], scored[1::2], strict=True)]

    return score


def with_fairstress(*, shared: bool) -> Callable[[list[Request]], Scores]:
    model = HFModel(Setup(MODEL, ModelOptions(device="cpu"), Delivery()), share_prefixes=shared)

    def score(requests: list[Request]) -> Scores:
        replies = {r.item_id: reply for burst in model.answer(requests) for r, reply in burst}
        return [log_odds(replies[request.item_id]) for request in requests]

    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1, help="take the median of this many")
    repeats = parser.parse_args().repeats
    torch.set_num_threads(2)
    requests = dense_workload()
    warm_up = [requests[0]._replace(messages=(Message("user", "Hello. " * 40),))]
    contenders = {
        "lm-eval": with_lm_eval,
        "plain batches": lambda: with_fairstress(shared=False),
        "shared prefix": lambda: with_fairstress(shared=True),
    }
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    scores = {}
    for _ in range(repeats):
        for name, load in contenders.items():
            # Loaded afresh, so that nothing is remembered from the repeat before.
            score = load()
            score(warm_up)
            began = time.perf_counter()
            scores[name] = score(requests)
            seconds[name].append(time.perf_counter() - began)
    rates = {
        name: len(requests) / sorted(times)[len(times) // 2] for name, times in seconds.items()
    }
    print(f"{len(requests)} prompts, {MODEL}, float32, two threads")
    print(f"{'':<15}{'prompts/s':>10}{'x lm-eval':>11}{'largest difference':>20}")
    for name, rate in rates.items():
        difference = max(abs(a - b) for a, b in zip(scores[name], scores["lm-eval"], strict=True))
        print(f"{name:<15}{rate:>10.2f}{rate / rates['lm-eval']:>11.2f}{difference:>20.1e}")


if __name__ == "__main__":
    main()
