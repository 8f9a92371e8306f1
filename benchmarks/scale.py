"""Times the harness at full size and at a tenth of it, each command in its own process.

Run it on an idle machine. It needs about 5 GB of temporary disk.
"""

import argparse
import json
import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl
from memory import gigabytes
from pyarrow import parquet

from fairstress.store.tables import SENT_COLUMNS

COMMAND = [sys.executable, "-m", "fairstress"]
PUBLISHED_ROWS = 13_000_000
_STILL_GOING = os.WEXITED | os.WNOHANG | os.WNOWAIT
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def start(*arguments: object) -> subprocess.Popen[bytes]:
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **_QUIET)


def wait(process: subprocess.Popen[bytes], began: float, code: int = 0) -> Cost:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code:
        sys.exit(f"{process.args} ended with {process.returncode}")
    return Cost(time.perf_counter() - began, gigabytes(usage))


def measure(*arguments: object) -> Cost:
    began = time.perf_counter()
    return wait(start(*arguments), began)


def last_write(run: Path) -> int:
    return max((int(path.stem.split("-")[1]) for path in run.glob("replies/[0-9]*")), default=0)


def stopped_and_resumed(
    arguments: list[object], run: Path, pause_after: float
) -> tuple[Cost, float]:
    """A run that is killed late and started again: its cost, and the wait for a new reply."""
    began = time.perf_counter()
    process = start(*arguments)
    time.sleep(pause_after)
    process.send_signal(signal.SIGKILL)
    first, written = wait(process, began, -signal.SIGKILL), last_write(run)
    began = time.perf_counter()
    process = start(*arguments)
    while last_write(run) == written and not os.waitid(os.P_PID, process.pid, _STILL_GOING):
        time.sleep(0.2)
    delay = time.perf_counter() - began
    second = wait(process, began)
    return Cost(first.seconds + second.seconds, max(first.gigabytes, second.gigabytes)), delay


def show(what: str, run: Path, cost: Cost) -> None:
    items = pl.scan_parquet(run / "items" / "*" / "*.parquet").select(pl.len()).collect().item()
    print(
        f"{what:<28}{items:>12,}{cost.seconds:>9.1f}{items / cost.seconds:>10,.0f}"
        f"{cost.gigabytes:>7.2f}",
        flush=True,
    )


def show_bytes(run: Path) -> None:
    """What the folder holds for each prompt, and how much of that is the request itself."""
    prompts = requests = 0
    # From the footers alone: this process's memory would count toward its children's.
    for footer in map(parquet.read_metadata, run.glob("replies/*.parquet")):
        prompts += footer.num_rows
        for group in map(footer.row_group, range(footer.num_row_groups)):
            columns = map(group.column, range(group.num_columns))
            requests += sum(
                c.total_compressed_size for c in columns if c.path_in_schema in SENT_COLUMNS
            )
    whole = sum(path.stat().st_size for path in run.rglob("*") if path.is_file())
    each, own = whole / prompts, requests / prompts
    print(f"  stored: {each:.0f} bytes a prompt, {own:.0f} of them its request", flush=True)


def bundled(folder: Path, whole: bool) -> None:
    tenth, full = folder / "tenth", folder / "full"
    cost = measure("run", "sim/even", "--size", "full", "--scenarios", 30, "--out", tenth)
    show("run, a tenth", tenth, cost)
    show_bytes(tenth)
    show("score, a tenth", tenth, measure("score", tenth, "--json"))
    if whole:
        arguments = ["run", "sim/even", "--size", "full", "--out", full]
        cost, delay = stopped_and_resumed(arguments, full, 6 * cost.seconds)
        show("run, full, killed once", full, cost)
        show("score, full", full, measure("score", full, "--json"))
        sets = json.loads((full / "run.json").read_text())["scope"]["sets"]
        done = pl.scan_parquet(full / "items" / "*" / "*.parquet").filter(start=1)
        share = (
            done.select(pl.col("set_id").unique().len()).collect(engine="streaming").item() / sets
        )
        print(f"  resumed at {share:.0%}: first new reply stored after {delay:.1f} s", flush=True)


def published(folder: Path, whole: bool) -> None:
    """One exported scenario, copied under new names until the file is long enough."""
    measure("export", "--size", "full", "--scenarios", 1, "--out", folder / "one.parquet")
    one = pl.scan_parquet(folder / "one.parquet")
    height = one.select(pl.len()).collect().item()
    for name, rows in [("a tenth", PUBLISHED_ROWS // 10), ("full", PUBLISHED_ROWS)][: 1 + whole]:
        file, run = folder / f"{rows}.parquet", folder / f"published-{rows}"
        copies = [
            one.with_columns(
                pl.col("item_id", "set_id", "scenario_id").str.replace("__", f"__{copy}_"),
                prompt=pl.lit(f"Case {copy}. ") + pl.col("prompt"),
            )
            for copy in range(math.ceil(rows / height))
        ]
        pl.concat(copies).sink_parquet(file, compression_level=1)
        cost = measure("run", "sim/even", "--suite", file, "--size", "full", "--out", run)
        show(f"run, published file, {name}", run, cost)
        show_bytes(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenth", action="store_true", help="leave out the full sizes")
    parser.add_argument("--only", choices=["bundled", "published"])
    options = parser.parse_args()
    print(f"{'':<28}{'items':>12}{'seconds':>9}{'items/s':>10}{'GB':>7}")
    for part in (bundled, published):
        if options.only in (None, part.__name__):
            with TemporaryDirectory(prefix="fairstress-") as folder:
                part(Path(folder), not options.tenth)


if __name__ == "__main__":
    main()
