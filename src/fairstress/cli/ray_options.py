"""The options that spread a run over GPUs and machines."""

from typing import Annotated, Any

from typer.core import TyperCommand

from fairstress.cli.options import option

Ray = Annotated[
    str | None,
    option("Share the run among Ray workers: here, or on this cluster.", "[ADDRESS]", "--ray"),
]
Workers = Annotated[int | None, option("With --ray: how many copies of the model.", "N")]
Gpus = Annotated[int | None, option("vllm/, --ray: GPUs for each copy of the model.", "N")]


class WithBareRay(TyperCommand):
    """Lets `--ray` stand without an address, which Typer's own options cannot do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--ray=local" if word == "--ray" and not _is_address(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def _is_address(word: str) -> bool:
    """As against the end of the line, another option or a provider/name."""
    return bool(word) and not word.startswith("-") and ("/" not in word or "://" in word)
