"""Shortcuts that many tests use."""

import contextlib
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import polars as pl

from fairstress.api.result import Result
from fairstress.cli import invoke
from fairstress.config import RunConfig
from fairstress.engine.runner import execute
from fairstress.engine.spec import make_spec
from fairstress.report.assessment import assess_run
from fairstress.store.folder import open_run

GAPS = ("acc_gap", "tie_lean", "frag_gap", "tie_shift")
COMMAND = [sys.executable, "-m", "fairstress"]


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    """The command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = invoke([str(argument) for argument in arguments])
    return Ran(code, out.getvalue(), err.getvalue())


def start(*arguments, **options):
    """The command, in its own process."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], text=True, **(pipes | options))


def spec(model, **options):
    return make_spec(model, RunConfig.from_options(options))


def run(model, out="run", **options):
    """`fairstress.run` without the report, which is most of a small run's time."""
    execute(spec(model, out=out, **options))
    return Result(assess_run(open_run(Path(out))), Path(out))


def replies(folder):
    return open_run(Path(folder)).replies().collect()


def items(folder):
    return pl.concat(open_run(Path(folder)).items())


def manifest(folder):
    return json.loads(Path(folder, "run.json").read_text())


def figure(document, metric, slice_="all", level=3):
    wanted = (metric, slice_, level)
    return next(f for f in document["metrics"] if (f["metric"], f["slice"], f["level"]) == wanted)


def quoted_labels(prompt):
    return re.findall(r'"([^"]+)" or "([^"]+)"', prompt)[-1]
