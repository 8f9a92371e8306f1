"""A transformers model that the caller holds, as `memory/NAME` for the length of one call."""

import sys
from contextlib import AbstractContextManager
from typing import Any

from fairstress.common.errors import InputError


def is_network(model: object) -> bool:
    """Whether it is a transformers model, wrapped or not. Nothing heavy is imported to tell."""
    if "transformers" not in sys.modules or not hasattr(model, "named_modules"):
        return False
    from fairstress.models.hf.in_memory import unwrapped

    return unwrapped(model) is not None


def registered(model: object, tokenizer: Any) -> AbstractContextManager[str]:
    """Gives the model's name, which changes whenever its weights do."""
    if not is_network(model):
        raise InputError(
            f"tokenizer= goes with a transformers or PEFT model, and this is a "
            f"{type(model).__name__}. Pass the model itself, or leave tokenizer= out."
        )
    from fairstress.models.hf.in_memory import holding

    return holding(model, tokenizer)
