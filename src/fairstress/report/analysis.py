"""What the results of the comparisons and the studies have in common."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from fairstress.files.writing import write_asked_for
from fairstress.report.assessment import JSON_FORMAT
from fairstress.report.study import StudyReport
from fairstress.report.terminal import as_plain_text


class Analysis(ABC):
    """The result of `compare`, of `leaderboard` or of a study."""

    page: Path | None = None
    """Where its HTML page was last written."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def report(self) -> StudyReport: ...

    @property
    def warnings(self) -> list[str]:
        return list(self.as_json()["warnings"])

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {"format": JSON_FORMAT, **self.as_json()}

    def summary(self) -> str:
        """What the command prints, as plain text."""
        return as_plain_text(self.report().for_terminal())

    def write_report(self, path: str | os.PathLike[str]) -> Path:
        """Write the HTML page, and return its path."""
        page = Path(path).expanduser()
        write_asked_for(page, self.report().as_page())
        self.page = page
        return page

    def __repr__(self) -> str:
        return self.summary()
