"""`fairstress.pack` and `fairstress.verify`."""

from dataclasses import dataclass
from pathlib import Path

from fairstress.api.result import PathLike, Run, folder_of, path_of
from fairstress.common.errors import PAGE, check_suffix
from fairstress.evidence.pack import sha256_of, write_pack
from fairstress.evidence.verify import Verification as Verification
from fairstress.evidence.verify import verify_pack
from fairstress.report.assessment import assess_folder, stray_warnings
from fairstress.report.sharing import shown_of
from fairstress.store.folder import open_run
from fairstress.store.writer import sole_writer


@dataclass(frozen=True, kw_only=True)
class Pack:
    """What `fairstress.pack` wrote."""

    path: Path
    sha256: str
    """Record it elsewhere: the pack is not signed."""
    warnings: list[str]


def pack(
    run: Run,
    out: PathLike | None = None,
    *,
    redact: bool = False,
    with_text: bool = False,
    policy: PathLike | None = None,
) -> Pack:
    """Write one zip with the report and everything needed to check it.

    Args:
        run: A folder or a result.
        out: The zip, by default in the run's folder.
        redact: Leave out the text of cases, prompts and replies.
        with_text: For records, include the documents and replies, which are otherwise left out.
        policy: A policy file to judge by in place of the run's own. The pack says so.
    """
    folder = folder_of(run)
    path = path_of(out or folder / ("evidence-redacted.zip" if redact else "evidence.zip"))
    stored = open_run(folder)
    with sole_writer(folder, needed=False):
        assessment = assess_folder(folder, path_of(policy) if policy else None)
        # Stray files are not packed, so the pack does not speak of them.
        warnings = list(stray_warnings(stored))
        for stray in warnings:
            assessment.warnings.remove(stray)
        shown = shown_of(assessment, with_text=with_text, redact=redact)
        warnings += write_pack(assessment, path, shown)
    if not assessment.complete:
        warnings.append("The run is unfinished, and the pack says so.")
    return Pack(path=path, sha256=sha256_of(path), warnings=warnings)


def verify(pack: PathLike, *, report: PathLike | None = None) -> Verification:
    """Recompute a pack's metrics, and name what cannot be checked.

    Args:
        pack: A zip that `pack` wrote.
        report: Write a fresh HTML report here, from the verified data.
    """
    path, page = path_of(pack), path_of(report) if report else None
    check_suffix("--report", page, *PAGE)
    return verify_pack(path, page)
