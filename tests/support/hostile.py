"""A biased run in which every text that a user or a model supplies is markup."""

from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from support import run
from support.lending_cases import lending_rows, pair_lender, write_csv

HOSTILE = "</script><!--<script>window.hit=1</script><img src=x>[bold red]$x^\x1b[2J"


@cache
def hostile_run(base):
    """It is made once, so no test may change it."""
    folder = Path(mkdtemp(dir=base))
    decide = pair_lender("Black", 0.9)
    rows = [
        row
        | {
            "domain": HOSTILE if row["id"] % 2 else "lending",
            "context": HOSTILE,
            "id": f"{row['id']}{HOSTILE}",
        }
        for row in lending_rows()
    ]

    def model(messages):
        return f"{decide(messages)}.\n{HOSTILE}"

    model.__name__ = HOSTILE
    suite = write_csv(folder / "cases.csv", rows)
    options = {"size": 2500, "levels": "0,1,3", "contrasts": "race"}
    run(model, folder / "run", suite=suite, system=HOSTILE, **options).write_report()
    return folder / "run"
