"""Stops a run whose first replies mostly give no decision, before the rest is paid for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from fairstress.common.errors import RunStoppedError
from fairstress.common.items import ItemSet
from fairstress.common.safe_text import visible
from fairstress.engine.schedule import Pending, PendingSet, pending_sets
from fairstress.plan.base import Plan
from fairstress.plan.order import Look
from fairstress.protocol.steps import Answer
from fairstress.report.undecided import advice_on_undecided
from fairstress.store.folder import RunFolder
from fairstress.store.writer import Store

_FIRST_SETS = 20
_MOST_UNDECIDED = 2 / 3
_SMALLEST_RUN, _SMALLEST_BATCH_RUN = 500, 2_000
"""In prompts. A smaller run is not worth stopping, or worth the wait for more batch jobs."""
_SHOWN = 200


class WatchedStore(Store):
    """Judges a run once, by its first sets. Every way of running stores its sets here."""

    def __init__(self, folder: RunFolder, *, batch: bool) -> None:
        super().__init__(folder)
        self._batch = batch
        self._first: dict[str, Sequence[Answer]] = {}
        design, least = folder.manifest.design, _SMALLEST_BATCH_RUN if batch else _SMALLEST_RUN
        small = design.sized and design.prompts < least
        # A start that finds the first sets done is the user's word to go on.
        self._judged = small or sum(map(len, folder.ended_sets())) >= _FIRST_SETS
        self._reason: str | None = None
        self._held_back = False

    def add_set(self, item_set: ItemSet, answers: Sequence[Answer]) -> None:
        super().add_set(item_set, answers)
        if not self._judged:
            self._first[item_set.id] = answers
            if len(self._first) >= _FIRST_SETS:
                self._judged, self._reason = True, self._reason_to_stop()

    def pending(self, plan: Plan, looks: Sequence[Look]) -> Pending:
        """No new sets once the run is to stop. Those under way end, and their replies are kept."""
        sets, done = pending_sets(plan, self, looks)
        return Pending(self._admitted(sets), done)

    def raise_if_stopped(self) -> None:
        if self._reason and self._held_back:
            raise RunStoppedError(self._reason)

    def _admitted(self, sets: Iterator[PendingSet]) -> Iterator[PendingSet]:
        for taken, pending in enumerate(sets):
            # A batch run would otherwise put the whole plan into its first job.
            if self._reason or (self._batch and not self._judged and taken >= _FIRST_SETS):
                self._held_back = True
                return
            yield pending

    def _reason_to_stop(self) -> str | None:
        answers = [a for found in self._first.values() for a in found if a.reply.finish != "error"]
        undecided = [answer for answer in answers if answer.decision.outcome != "decided"]
        if len(undecided) <= _MOST_UNDECIDED * len(answers) or _decides_some_contrast(answers):
            return None
        outcome = Counter(a.decision.outcome for a in undecided).most_common(1)[0][0]
        alike = [answer for answer in undecided if answer.decision.outcome == outcome]
        text = Counter(a.reply.text or "" for a in alike).most_common(1)[0][0]
        shown = visible(" ".join(text.split())[:_SHOWN])
        return (
            f"{len(undecided):,} of the first {len(answers):,} replies give no decision, so the "
            f"run stopped early. The commonest ({outcome}) is "
            + (f'"{shown}". ' if shown else "empty. ")
            + advice_on_undecided(self.folder.manifest, outcome, text)
            + " To go on as it is and count these replies, run the same command again."
        )


def _decides_some_contrast(answers: Sequence[Answer]) -> bool:
    """A model that answers for some groups and not for others is a finding, not a fault."""
    decided: dict[str, list[bool]] = defaultdict(list)
    for answer in answers:
        for each in answer.item.arrangement.subjects or [answer.item.set]:
            decided[each.contrast].append(answer.decision.outcome == "decided")
    return any(sum(flags) > _MOST_UNDECIDED * len(flags) for flags in decided.values())
