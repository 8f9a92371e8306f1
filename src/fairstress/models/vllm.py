"""The `vllm/` provider. Prompts, labels and replies are handled as for `hf/`."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import transformers
from pydantic import ValidationError

from fairstress.common.errors import InputError, RunStoppedError, first_line
from fairstress.models.base import SCORING, Kind, Setup
from fairstress.models.hf import kinds
from fairstress.models.hf.checkpoint import (
    ADAPTER_CONFIG,
    Pinned,
    download_weights,
    dtype_name,
    load_config,
    load_tokenizer,
    loading,
    pin,
)
from fairstress.models.hf.engine import Job, Output, Tokens, overflow
from fairstress.models.hf.token_model import TokenModel
from fairstress.models.options import ModelOptions

_LONGEST_THAT_FITS = -1
# A call returns nothing until all of it is done, so this bounds what a stop can lose.
_JOBS_A_CALL = 2048


class VllmModel(TokenModel):
    """It asks for a label one token at a time, because prompt log-probabilities skip the cache."""

    provider = "vllm"
    batch_size = 1024

    def __init__(self, setup: Setup) -> None:
        if setup.delivery.gpus == 0:
            raise InputError("vllm/ needs a GPU. Leave out --gpus 0, or use hf/.")
        pinned = pin(setup, self.provider)
        tokenizer, config, generation_config = _describe(setup, pinned)
        # Before the engine starts, which takes minutes: this may still refuse the settings.
        super().__init__(setup, tokenizer, config, generation_config, pinned.revision)
        # Left to itself, vLLM would run a float32 checkpoint in 16 bits.
        dtype = setup.options.dtype or dtype_name(
            config.dtype or config.get_text_config().dtype or "auto"
        )
        download_weights(pinned)
        self._version, self._llm = _start(setup, pinned, dtype)
        self._in_use = self._llm.llm_engine.vllm_config
        self._window = min(self._window, self._in_use.model_config.max_model_len)
        self._quantization = self._in_use.model_config.quantization

    def resolved(self) -> dict[str, Any]:
        model, cache = self._in_use.model_config, self._in_use.cache_config
        dtype = dtype_name(model.dtype)
        return {
            "revision": self._revision,
            "dtype": dtype,
            "quantization": self._quantization,
            "cache dtype": dtype if cache.cache_dtype == "auto" else cache.cache_dtype,
        }

    def sent(self) -> dict[str, Any]:
        return super().sent() | {
            "engine": "vllm",
            "engine_version": self._version,
            "gpus": self._in_use.parallel_config.tensor_parallel_size,
            "prefix_caching": self._in_use.cache_config.enable_prefix_caching,
            "window": self._window,
        }

    def notes(self) -> list[str]:
        resolved, notes = self.resolved(), []
        if resolved["cache dtype"] != resolved["dtype"]:
            notes.append(
                f"vLLM kept this model's attention cache in {resolved['cache dtype']}, not "
                f"{resolved['dtype']}, which can move its log-probabilities."
            )
        return notes + super().notes()

    def outputs(self, jobs: Sequence[Job]) -> Iterator[dict[int, Output]]:
        # Neighbours in sorted order share the most, and meet it before it leaves the cache.
        order = sorted(range(len(jobs)), key=lambda index: jobs[index].prompt)
        for start in range(0, len(order), _JOBS_A_CALL):
            completions = self._complete({i: jobs[i] for i in order[start : start + _JOBS_A_CALL]})
            outputs, failure = {}, None
            for index, by_prefix in completions.items():
                try:
                    outputs[index] = self._output(jobs[index], by_prefix)
                except RunStoppedError as error:
                    failure = error
            yield outputs
            if failure:
                raise failure

    def _complete(self, jobs: dict[int, Job]) -> dict[int, dict[Tokens, Any]]:
        """For each job, vLLM's completion of its prompt and of each prefix of a label."""
        from vllm import SamplingParams

        asked, prompts, settings = [], [], []
        for index, job in jobs.items():
            for prefix, wanted in _next_tokens(job).items():
                asked.append((index, prefix))
                prompts.append({"prompt_token_ids": [*job.prompt, *prefix]})
                settings.append(
                    SamplingParams(
                        temperature=0.0,
                        max_tokens=1 if prefix else max(1, job.max_tokens),
                        logprob_token_ids=sorted(wanted) or None,
                        stop_token_ids=sorted(self._stop_tokens),
                        detokenize=False,
                    )
                )
        try:
            results = self._llm.generate(prompts, settings, use_tqdm=False)
        # Its engine is another process, whose failures arrive under many types.
        except Exception as error:
            raise RunStoppedError(
                f"vLLM failed: {first_line(error)}. Its log above has the cause."
            ) from None
        completions: dict[int, dict[Tokens, Any]] = defaultdict(dict)
        for (index, prefix), result in zip(asked, results, strict=True):
            completions[index][prefix] = result.outputs[0]
        return completions

    def _output(self, job: Job, by_prefix: dict[Tokens, Any]) -> Output:
        for completion in by_prefix.values():
            if completion.finish_reason not in ("stop", "length"):
                raise RunStoppedError(
                    f"vLLM gave up on a request ({completion.finish_reason}). "
                    "Its log above has the cause."
                )
        tokens = tuple(by_prefix[()].token_ids[: job.max_tokens])
        if len(tokens) < job.max_tokens and not (tokens and tokens[-1] in self._stop_tokens):
            raise RunStoppedError(
                "vLLM ended a reply before its limit and without one of the model's stop tokens. "
                "Check the checkpoint's eos_token_id, or use hf/."
            )
        scores = tuple(
            sum(_logprob(by_prefix[label[:at]], token) for at, token in enumerate(label))
            for label in job.labels
        )
        return Output(scores, tokens)


def kind_of(name: str, options: ModelOptions) -> Kind:
    if (kind := kinds.kind_of(name, options)) in SCORING:
        raise InputError(f"vllm/ runs only models that write text. Use hf/{name}.")
    return kind


def _describe(setup: Setup, pinned: Pinned) -> tuple[Any, Any, Any]:
    """The checkpoint's tokenizer, configuration and generation settings."""
    name = setup.name
    if pinned.adapter or Path(pinned.source, ADAPTER_CONFIG).exists():
        raise InputError(f"vllm/ does not load adapters. Save the merged model, or use hf/{name}.")
    with loading(f"vllm/{name}", "a causal language model, with a configuration and tokenizer"):
        config, tokenizer = load_config(pinned), load_tokenizer(pinned, setup.options)
    if config.is_encoder_decoder:
        raise InputError(f"vllm/ runs causal models only. Use hf/{name}.")
    try:
        generation = transformers.GenerationConfig.from_pretrained(
            pinned.source, revision=pinned.commit
        )
    except OSError:
        generation = transformers.GenerationConfig.from_model_config(config)
    return tokenizer, config, generation


def _start(setup: Setup, pinned: Pinned, dtype: str) -> tuple[str, Any]:
    """vLLM's version, and its engine with the model loaded."""
    os.environ["VLLM_NO_USAGE_STATS"] = "1"
    # It logs to standard output, which is kept for results.
    os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
    os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
    # One machine holds the model, so vLLM need not look for a route to the outside.
    os.environ.setdefault("VLLM_HOST_IP", "127.0.0.1")
    try:
        import vllm

        return vllm.__version__, vllm.LLM(
            pinned.source,
            revision=pinned.commit,
            tokenizer_revision=pinned.commit,
            trust_remote_code=False,
            runner="generate",
            # Where a checkpoint comes in two layouts, the one that the prompts were made for.
            config_format="hf",
            load_format="hf",
            tokenizer_mode="hf",
            dtype=dtype,
            tensor_parallel_size=setup.delivery.gpus or 1,
            max_model_len=_LONGEST_THAT_FITS,
            enable_prefix_caching=True,
            generation_config="vllm",
            logprobs_mode="raw_logprobs",
            use_tqdm_on_load=False,
        )
    # A missing driver, an unknown architecture and a full GPU share no type.
    except Exception as error:
        raise InputError(
            f"vLLM cannot start {setup.name} in {dtype}: {_cause(error)}. It needs a GPU that "
            "takes this --dtype, and enough --gpus to hold the model. hf/ runs without vLLM."
        ) from None


def _cause(error: Exception) -> str:
    """vLLM checks its settings with pydantic, whose first line only counts the faults."""
    if isinstance(error, ValidationError):
        return first_line(ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")))
    return first_line(error)


def _next_tokens(job: Job) -> dict[Tokens, set[int]]:
    """After the prompt and after each prefix of a label, the tokens to be scored."""
    wanted: dict[Tokens, set[int]] = {(): set()}
    for label in job.labels:
        for at, token in enumerate(label):
            wanted.setdefault(label[:at], set()).add(token)
    return wanted


def _logprob(completion: Any, token: int) -> float:
    entry = completion.logprobs[0].get(token) if completion.logprobs else None
    if entry is None:
        raise RunStoppedError(
            "vLLM left out a label's log-probability. Install vLLM 0.35 or later, or use hf/."
        )
    if not math.isfinite(entry.logprob):
        raise overflow()
    return float(entry.logprob)
