"""How a model is set up, and how requests reach it."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StrictBool,
    field_validator,
)

Effort = Literal["off", "minimal", "low", "medium", "high", "xhigh", "max"]

_THINKING_TOKENS: dict[Effort | None, int] = {
    "off": 0,
    "minimal": 2048,
    "low": 4096,
    "medium": 8192,
    None: 8192,
    "high": 16384,
    "xhigh": 32768,
    "max": 32768,
}


class ModelOptions(BaseModel):
    """Settings that can change a reply, so a run keeps them for life."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base_url: str | None = Field(default=None, repr=False)
    reasoning: Effort | None = None
    max_tokens: PositiveInt | None = None
    batch: bool = False
    revision: str | None = None
    device: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    no_chat_template: bool = False

    @property
    def thinking_tokens(self) -> int:
        return _THINKING_TOKENS[self.reasoning]

    def token_limit(self, answer_tokens: int, *, thinks: bool) -> int:
        """The user's own limit, or room for the answer and any thinking before it."""
        return self.max_tokens or answer_tokens + (self.thinking_tokens if thinks else 0)


class Delivery(BaseModel):
    """Settings that change no reply, so they may differ each time a run is resumed."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    concurrency: PositiveInt | None = None
    rpm: PositiveFloat | None = None
    timeout: PositiveFloat | None = None
    max_cost: PositiveFloat | None = None
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = None
    headers: dict[str, str] = Field(default_factory=dict, repr=False)
    ca_bundle: Path | None = None
    gpus: NonNegativeInt | None = None
    """For each copy of the model."""
    ray: StrictBool | Annotated[str, Field(min_length=1)] = False
    """A cluster's address, or true to start one on this machine."""
    workers: PositiveInt | None = None

    @field_validator("price", mode="before")
    @classmethod
    def _two_prices(cls, value: Any) -> Any:
        prices = value.split(",") if isinstance(value, str) else value
        if isinstance(prices, list | tuple) and len(prices) != 2:
            raise ValueError("give dollars a million input and output tokens, such as 1.25,10")
        return prices
