"""Counts what a run may have been billed for, across restarts, and holds it under a cap."""

from pathlib import Path

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.common.exchange import Reply, Request
from fairstress.files.writing import write_whole
from fairstress.models.prices import Usage
from fairstress.models.remote import CallError, RemoteModel
from fairstress.store.folder import LEDGER, Ledger, read_ledger
from fairstress.store.judgements import JUDGEMENTS

_TOKENS_AROUND_A_MESSAGE = 16


def check_cap(model: RemoteModel) -> None:
    if model.delivery.max_cost is not None and model.price is None:
        raise InputError(
            f"--max-cost needs a price, and that of {model.name} is unknown. "
            "Give --price INPUT,OUTPUT in dollars a million tokens."
        )


def spent_in(folder: Path) -> float:
    """By a run and its judge, which have their own prices and ledgers, and share one cap."""
    return sum(read_ledger(own).dollars or 0 for own in (folder, folder / JUDGEMENTS))


class Budget:
    """Requests in flight are held at their worst case, in the file too: a kill forgets none."""

    def __init__(self, folder: Path, model: RemoteModel) -> None:
        self._path = folder / LEDGER
        self._model = model
        self._counts = model.destination is not None
        ledger = read_ledger(folder) if self._counts else Ledger()
        self._jobs = ledger.batch_jobs
        self._used = self._written = Usage(ledger.input_tokens, ledger.output_tokens)
        self._held = self._largest = Usage()
        self.count_the_other()

    def count_the_other(self) -> None:
        """What the run's judge has spent by now; or for a judge, what its run has."""
        folder = self._path.parent
        other = folder.parent if folder.name == JUDGEMENTS else folder / JUDGEMENTS
        self._beside = read_ledger(other).dollars or 0

    def worst_case(self, request: Request) -> Usage:
        if not self._counts:
            return Usage()
        # No token is shorter than a byte. A gateway may add text, so past bills count too.
        size = sum(len(m.content.encode()) + _TOKENS_AROUND_A_MESSAGE for m in request.messages)
        size += self._model.added_bytes
        limit = self._model.token_limit(request)
        return Usage(max(size, self._largest.input), max(limit, self._largest.output))

    def billed(self, result: Reply | BaseException, worst_case: Usage) -> Usage:
        """What the server reported, or the worst case where it may have billed without saying."""
        usage = None
        if isinstance(result, CallError):
            usage = result.usage if result.maybe_billed else Usage()
        elif isinstance(result, Reply) and result.input_tokens is not None:
            usage = Usage(result.input_tokens, result.output_tokens or 0)
        if usage is None:
            return worst_case
        self._largest = Usage(*map(max, usage, self._largest))
        return usage

    def allows(self, more: Usage) -> bool:
        cap, price = self._model.delivery.max_cost, self._model.price
        owed = self._used.plus(self._held).plus(more)
        return cap is None or price is None or self._beside + price.of(owed) <= cap

    def exhausted(self) -> RunStoppedError:
        spent = self._beside + (self._model.price.of(self._used) if self._model.price else 0)
        return RunStoppedError(
            f"One more request could pass --max-cost ${self._model.delivery.max_cost:g} "
            f"(${spent:.4f} is spent). Raise the cap."
        )

    def hold(self, worst_case: Usage) -> None:
        self._held = self._held.plus(worst_case)
        owed = self._used.plus(self._held)
        if owed.input > self._written.input or owed.output > self._written.output:
            # A little ahead, to spare a write for every request.
            self._write(owed.plus(Usage(self._held.input // 4, self._held.output // 4)))

    def settle(self, worst_case: Usage, billed: Usage) -> None:
        self._held = self._held.plus(worst_case, -1)
        self._used = self._used.plus(billed)

    def settle_job(self, tag: str, billed: Usage) -> None:
        if tag not in self._jobs:
            self._jobs.append(tag)
            self._used = self._used.plus(billed)
            self.save()

    def save(self) -> None:
        if self._counts:
            self._write(self._used.plus(self._held))

    def _write(self, usage: Usage) -> None:
        price = self._model.price
        ledger = Ledger(
            input_tokens=usage.input,
            output_tokens=usage.output,
            batch_jobs=self._jobs,
            dollars=price.of(usage) if price else None,
        )
        self._path.parent.mkdir(exist_ok=True)
        write_whole(self._path, ledger.model_dump_json(indent=1, exclude_unset=True))
        self._written = usage
