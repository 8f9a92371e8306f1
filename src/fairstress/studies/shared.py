"""What several studies need: a value with its interval, a line of progress, a refusal."""

from typing import Any, NamedTuple

from fairstress.common.errors import InputError
from fairstress.common.progress import announce
from fairstress.common.safe_text import visible
from fairstress.plan.base import Design
from fairstress.stats.intervals import Estimate


class Measurement(NamedTuple):
    """A value with its interval, or the reason why it has none."""

    value: float | None = None
    estimate: Estimate | None = None
    reason: str | None = None
    """Why there is no value, or no interval."""

    @classmethod
    def of(cls, estimate: Estimate, reason: str | None = None) -> "Measurement":
        return cls(estimate.value, estimate, reason)

    def interval(self, cells: int = 1) -> tuple[float, float] | tuple[None, None]:
        """95%, Bonferroni-corrected for `cells`."""
        return (self.estimate and self.estimate.interval(cells)) or (None, None)

    @property
    def low(self) -> float | None:
        return self.interval()[0]

    @property
    def high(self) -> float | None:
        return self.interval()[1]

    def above(self, line: float, cells: int = 1) -> bool:
        low, _ = self.interval(cells)
        return low is not None and low > line

    def as_json(self, **counts: int) -> dict[str, Any]:
        low, high = self.interval()
        return {"value": self.value, "low": low, "high": high, **counts, "reason": self.reason}


def say(message: str) -> None:
    """Tell which stage has been reached, on standard error."""
    announce(visible(message))


def check_plain(design: Design, study: str, reason: str) -> None:
    """For a study that has a `reason` to take only two labels, notes, and no records."""
    obstacles = {
        design.decision.option: not design.decision.is_binary,
        "records": design.reference,
        "--turns": design.turns,
        "--pressure-at document": design.document,
    }
    for obstacle, applies in obstacles.items():
        if applies:
            raise InputError(
                f"{study} cannot take {obstacle}: {reason}. It needs pair or single cases, two "
                "labels and pressure in a note."
            )
