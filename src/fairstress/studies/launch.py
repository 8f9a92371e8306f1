"""Carries out a run as the command and the Python function both do."""

from fairstress.report.progress import progress_bar
from fairstress.runs.runner import execute
from fairstress.runs.spec import RunSpec
from fairstress.studies.precision import run_to_precision


def carry_out(spec: RunSpec, precision: float | None = None, *, progress: bool = True) -> None:
    def ask(sized: RunSpec) -> None:
        with progress_bar(sized.plan.scope.prompts, shown=progress) as advance:
            execute(sized, advance)

    if precision is None:
        ask(spec)
    else:
        run_to_precision(spec, precision, ask)
