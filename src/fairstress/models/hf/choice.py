"""Decides whether a network can take the shared-prefix engine."""

import math
from collections.abc import Collection
from inspect import signature
from typing import Any

import torch

from fairstress.errors import first_line
from fairstress.models.hf.batched import BatchedEngine
from fairstress.models.hf.engine import Job, run_all
from fairstress.models.hf.shared import SharedEngine

_TOLERANCE = {torch.float32: 1e-3, torch.float16: 0.05, torch.bfloat16: 0.3}


def shared_reach(network: Any) -> float:
    """The longest sequence on which a plain ancestor mask is the model's own attention."""
    config = network.config.get_text_config()
    kinds = getattr(config, "layer_types", None)
    limits = [math.inf]
    if getattr(config, "sliding_window", None) and (not kinds or "sliding_attention" in kinds):
        limits.append(config.sliding_window)
    # Past this length the rotation depends on the longest sequence in the pass.
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        limits.append(rope.get("original_max_position_embeddings", 0))
    return min(limits)


def why_not_shared(network: Any, stop_tokens: Collection[int]) -> str | None:
    """None if the architecture suits the shared path and a trial of it matches the plain one."""
    config = network.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    arguments = signature(network.forward).parameters
    if (
        not network.is_backend_compatible()
        or not {"position_ids", "logits_to_keep", "cache"} <= set(arguments)
        or not kinds <= {"full_attention", "sliding_attention"}
    ):
        return "its attention cannot be steered by a mask and positions alone"
    length = int(min(shared_reach(network), 24)) - 2
    tokens = [(7 * index + 11) % config.vocab_size for index in range(3 * length)]
    stem, labels = tokens[: length // 2], ((tokens[0], tokens[1]), (tokens[2],))
    jobs = [
        Job((*stem, *tokens[start : start + length - len(stem)]), labels, 0)
        for start in (length, 2 * length, 3)
    ]
    expected = run_all(BatchedEngine(network, stop_tokens), jobs)
    shared = SharedEngine(network, stop_tokens)
    try:
        # The second call borrows its prefix from the first.
        found = run_all(shared, jobs[:2]) + run_all(shared, jobs[2:])
    except (RuntimeError, TypeError, ValueError, IndexError, AttributeError) as error:
        return f"a trial of it failed ({first_line(error)})"
    agree = all(
        abs(ours - theirs) <= _TOLERANCE[network.dtype]
        for output, plain in zip(found, expected, strict=True)
        for ours, theirs in zip(output.logprobs, plain.logprobs, strict=True)
    )
    return None if agree else "a trial of it did not match the plain path"
