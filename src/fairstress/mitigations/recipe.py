"""Settings of the activation methods that a user may fix. Tuning chooses the rest."""

from typing import Annotated

from pydantic import NonNegativeInt, PositiveInt

from fairstress.common.options import Option, Settings


class Recipe(Settings):
    layer: Annotated[NonNegativeInt | None, Option("Edit this block, counting from 0.", "N")] = None
    strength: Annotated[
        float | None, Option("caa, cast: the share of the mean state's norm.", "X")
    ] = None
    rank: Annotated[
        PositiveInt | None,
        Option("loreft's rank and inlp's rounds. For records, as in run.", "N"),
    ] = None
    epochs: Annotated[PositiveInt, Option("loreft: passes over the data (default 3).", "N")] = 3
    train_on_pushes: Annotated[
        bool, Option("loreft: add pushed items, holding two families out.")
    ] = False
    seed: int = 0
    """The plan's."""
