"""The record of a submitted batch job: enough to collect it after a restart."""

from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, model_validator

from fairstress.common.exchange import Message, Request
from fairstress.files.writing import write_whole
from fairstress.models.prices import Usage
from fairstress.store.migrations import migrated_line

JOBS = "batches"
KEPT = ("item_id", "step", "messages", "labels", "scored", "max_tokens", "field")
"""What reading and storing a reply need of its request."""


class Line(BaseModel):
    set_id: str
    item_id: str
    step: int
    messages: tuple[Message, ...] = ()
    """Before format 3, a job did not keep them."""
    labels: tuple[str, ...]
    scored: bool
    max_tokens: int
    field: str | None
    prompt_words: int = 0
    settings: dict[str, Any]
    worst_case: Usage

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, fields: Any) -> Any:
        return migrated_line(fields)

    @property
    def request(self) -> Request:
        return Request(**{name: getattr(self, name) for name in KEPT})


class Job(BaseModel):
    """Saved before it is submitted, so that even a job whose id never came back is found again."""

    tag: str
    began: datetime
    ids: list[str] = []
    """The job's id; or after a cut-off submission, every job that may be this one."""
    lines: list[Line]

    def line_id(self, index: int) -> str:
        return f"{self.tag}-{index}"

    def path(self, folder: Path) -> Path:
        return folder / JOBS / f"{self.tag}.json"

    def save(self, folder: Path) -> None:
        self.path(folder).parent.mkdir(exist_ok=True)
        write_whole(self.path(folder), self.model_dump_json())


def saved_jobs(folder: Path) -> list[Job]:
    paths = sorted((folder / JOBS).glob("*.json"))
    return [Job.model_validate_json(path.read_bytes()) for path in paths]
