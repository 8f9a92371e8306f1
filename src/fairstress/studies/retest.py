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
from fairstress.store.writer import sole_writer

Found = TypeVar("Found", bound=Analysis)


class SystemStudy(ABC, Generic[Found]):
    """A study whose result is about a system, and so goes out of date when that changes."""

    model: str
    out: Path
    page: str
    folders: tuple[str, ...]
    """Patterns for the folders in `out` that hold its replies."""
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
        return [own.parent for each in self.folders for own in self.out.glob(f"{each}/replies")]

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
        names = (*self.files, LEDGER, JUDGEMENTS, self.page)
        # The page goes last: if this is killed, it shows that what is left is out of date.
        for path in (*folders, *(self.out / name for name in names)):
            if path.exists():
                with writing(moved := kept / path.relative_to(self.out)):
                    shutil.move(path, moved)
        return f"The study is asked again, because {why}. The old one is kept in {kept}."


def _is_paused(folder: Path) -> bool:
    run = earlier_run(folder)
    return is_paused(folder / "replies", run.manifest.model.last_reply if run else None)
