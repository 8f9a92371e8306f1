"""What kind of model a checkpoint holds, from its small files alone."""

from collections.abc import Mapping
from typing import Any

from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from fairstress.common.errors import InputError
from fairstress.models.base import Kind
from fairstress.models.hf.checkpoint import ADAPTER_CONFIG, MODULES, Pinned, locate
from fairstress.models.options import ModelOptions, Task

HEAD = "ForSequenceClassification"
_ENCODER_ENDS = ("ForMaskedLM", "ForPreTraining", "Model")
_TEMPLATES = ("chat_template.jinja", "chat_template.json")


def kind_of(name: str, options: ModelOptions) -> Kind:
    try:
        found = locate(name, options.revision, name)
    except InputError:
        # Loading it gives the message, and an estimate needs no model.
        return "chat"
    if task := options.task or task_in(found):
        return scoring_kind(task, found.settings("config.json"))
    if found.adapter and not found.file("tokenizer_config.json"):
        adapter = found.settings(ADAPTER_CONFIG)
        base = options.model_copy(update={"revision": adapter.get("revision")})
        return kind_of(adapter.get("base_model_name_or_path") or "?", base)
    takes_turns = (
        found.settings("config.json").get("is_encoder_decoder")
        or found.settings("tokenizer_config.json").get("chat_template")
        or any(map(found.file, _TEMPLATES))
    )
    return "chat" if takes_turns else "base"


def scoring_kind(task: Task, config: Mapping[str, Any]) -> Kind:
    # Two classes are the default, and may go unlisted.
    has_classes = architecture_in(config).endswith(HEAD) and len(config.get("id2label") or "01") > 1
    return "classifier" if task == "classify" or (task == "rerank" and has_classes) else "scorer"


def task_in(pinned: Pinned) -> Task | None:
    """None for a model that writes text."""
    if pinned.file(MODULES):
        saved_by = pinned.settings("config_sentence_transformers.json").get("model_type")
        return "rerank" if saved_by == "CrossEncoder" else "embed"
    if pinned.adapter:
        tasks: dict[str | None, Task] = {"SEQ_CLS": "classify", "FEATURE_EXTRACTION": "embed"}
        return tasks.get(pinned.settings(ADAPTER_CONFIG).get("task_type"))
    return task_of(pinned.settings("config.json"))


def architecture_in(config: Mapping[str, Any]) -> str:
    return str((config.get("architectures") or [""])[0])


def task_of(config: Mapping[str, Any]) -> Task | None:
    architecture = architecture_in(config)
    if architecture.endswith(HEAD):
        paired = {"sentence_transformers", "sbert_ce_default_activation_function"} & config.keys()
        return "rerank" if paired or len(config.get("id2label") or ()) == 1 else "classify"
    is_encoder = config.get("model_type") in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not (
        config.get("is_decoder") or config.get("is_encoder_decoder")
    )
    return "embed" if is_encoder and architecture.endswith(_ENCODER_ENDS) else None
