"""Settings of the activation methods that a user may fix. Tuning chooses the rest."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    layer: NonNegativeInt | None = None
    strength: float | None = None
    rank: PositiveInt | None = None
    epochs: PositiveInt = 3
    train_on_pushes: bool = False
    seed: int = 0
