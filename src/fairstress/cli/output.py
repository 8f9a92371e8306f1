"""Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from fairstress.safe_text import visible

FAILED, BAD_INPUT, STOPPED = 1, 2, 3
_MOST_WARNINGS = 20


def say(message: str) -> None:
    print(visible(message), file=sys.stderr, flush=True)


def tell(message: str) -> None:
    """A line of the result that is never wrapped, so that a command in it can be copied."""
    print(visible(message))


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        say(f"Warning: {warning}")
    if len(warnings) > _MOST_WARNINGS:
        say(
            f"... and {len(warnings) - _MOST_WARNINGS} more; fairstress suite check lists them all."
        )


def show(renderable: Any) -> None:
    from rich.console import Console

    from fairstress.report.terminal import as_plain_text

    if sys.stdout.isatty():
        Console().print(renderable)
    else:
        tell(as_plain_text(renderable).rstrip())


def show_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))
