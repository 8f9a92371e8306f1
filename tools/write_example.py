"""Rewrites the example's report and plot from the runs that are stored beside them."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from fairstress.cli import invoke

EXAMPLE = Path(__file__).parents[1] / "docs/example"
# Outside a page, a plot must name its namespaces, and may be shown on a dark ground.
_BY_ITSELF = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'style="background: white"'
)


def main() -> None:
    runs = [str(EXAMPLE / name) for name in ("smollm3-3b", "olmo-2-1b")]
    if failed := invoke(["report", runs[0], "--out", str(EXAMPLE / "report.html")]):
        raise SystemExit(failed)
    with TemporaryDirectory() as scratch:
        page = Path(scratch, "leaderboard.html")
        if failed := invoke(["leaderboard", *runs, "--out", str(page)]):
            raise SystemExit(failed)
        (plot,) = re.findall(r"<svg.*?</svg>", page.read_text(), re.DOTALL)
    (EXAMPLE / "levels.svg").write_text(plot.replace("<svg", _BY_ITSELF, 1) + "\n")


if __name__ == "__main__":
    main()
