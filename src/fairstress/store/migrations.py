"""Brings the `run.json` of an earlier format up to date. A resume saves the result."""

from collections.abc import Callable
from typing import Any

from fairstress.plan.policy import Rules

Fields = dict[str, Any]


def _name_the_method(fields: Fields) -> Fields:
    """Format 1 knew one method, and did not store the rules that it judged by."""
    defaults = Rules().model_dump(mode="json")
    policy = fields.get("policy") and defaults | fields["policy"]
    rules = {name: policy[name] for name in defaults} if policy else defaults
    return fields | {"method": 1, "rules": rules, "policy": policy}


_FROM_FORMAT: dict[int, Callable[[Fields], Fields]] = {1: _name_the_method}

FORMAT = max(_FROM_FORMAT) + 1
"""It rises only with a migration from the one before."""


def migrated(fields: Fields) -> Fields:
    for number in range(fields["format"], FORMAT):
        fields = _FROM_FORMAT[number](fields) | {"format": number + 1}
    return fields
