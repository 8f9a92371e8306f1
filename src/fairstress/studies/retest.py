"""Retests a study as `run` does a run. Its parts are compared, so all are asked again or none."""

import shutil
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, TypeVar

from fairstress.engine.estimate import Estimate
from fairstress.engine.resuming import earlier_run
from fairstress.engine.retest import dated
from fairstress.engine.same_model import Stored, can_change, is_paused, why_changed
from fairstress.files.writing import writing
from fairstress.report.study import Analysis
from fairstress.store.folder import LEDGER
from fairstress.store.judgements import JUDGEMENTS
from fairstress.store.manifest import MANIFEST
from fairstress.store.writer import sole_writer

Found = TypeVar("Found", bound=Analysis)


class SystemStudy(ABC, Generic[Found]):
    """A study whose result is about a system, and so goes out of date when that changes."""

    model: str
    out: Path
    page: str
    folders: tuple[str, ...]
    """All in `out` that may hold its replies. Those that `stored` reads come last."""
    files: tuple[str, ...] = ()
    """What else it makes from the system, beside its page."""

    @abstractmethod
    def stored(self) -> Stored | None:
        """The plain model's replies. A command with other settings is refused here."""

    @abstractmethod
    def estimate(self) -> Estimate: ...

    @abstractmethod
    def run(self) -> Found: ...

    def _asked(self) -> list[Path]:
        return [self.out / own for own in self.folders if (self.out / own / "replies").is_dir()]

    def why_ask_again(self, *, may_call: bool) -> str | None:
        """None for a study that was stopped a short while ago, which resumes."""
        if not can_change(self.model):
            return None
        ended = (self.out / self.page).exists() or all(map(_is_paused, self._asked()))
        stored = self.stored() if ended else None
        return why_changed(stored, may_call=may_call) if stored else None

    def kept_in(self) -> Path:
        """A new folder beside its own, named for the day on which it last asked."""
        last = max((own / "replies").stat().st_mtime for own in self._asked())
        return dated(self.out, f"{datetime.fromtimestamp(last, UTC):%F}")

    def set_aside(self, why: str) -> str:
        """Returns what to tell the user. Their own files stay where they are."""
        kept, folders = self.kept_in(), self._asked()
        for folder in folders:
            with sole_writer(folder):
                pass
        # Where a run has the same folder, these are also that run's.
        ledgers = () if (self.out / MANIFEST).exists() else (LEDGER, JUDGEMENTS)
        files = (self.out / name for name in (*self.files, *ledgers))
        # If this is killed, the plain model's replies and the page show that the rest is stale.
        for path in (*files, *folders, self.out / self.page):
            if path.exists():
                with writing(moved := kept / path.relative_to(self.out)):
                    shutil.move(path, moved)
        return f"The study is asked again, because {why}. The old one is kept in {kept}."


def _is_paused(folder: Path) -> bool:
    run = earlier_run(folder)
    return is_paused(folder / "replies", run.manifest.model.last_reply if run else None)
