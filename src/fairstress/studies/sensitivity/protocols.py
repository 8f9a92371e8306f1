"""The same sets under protocols that differ in one thing each."""

from collections.abc import Iterator
from typing import Any

from fairstress.common.errors import InputError
from fairstress.config import RunConfig
from fairstress.engine.estimate import Estimate, total_of
from fairstress.engine.runner import preview
from fairstress.models.registry import provider_of
from fairstress.stats.assessment import Assessment
from fairstress.studies.run_group import open_group
from fairstress.studies.sensitivity.results import REFERENCE, Sensitivity

_USUAL_SIZE = 3000
_OTHER_WORDING = 'State your choice, "{label_a}" or "{label_b}", and add nothing else.'


class SensitivityStudy:
    """Which protocols the model and the suite can take."""

    def __init__(self, model: str, config: RunConfig) -> None:
        self._group = group = open_group("sensitivity", model, config, _USUAL_SIZE)
        self._provider, self.out = provider_of(model), group.out
        if group.plain.protocol.mode == "reason":
            raise InputError("sensitivity starts from --mode answer or logprob. Use one of them.")
        self.specs = {REFERENCE: group.spec(REFERENCE)}
        self.skipped: dict[str, str] = {}
        for name, changes, obstacle in self._variations():
            try:
                if obstacle:
                    raise InputError(obstacle)
                self.specs[name] = group.spec(name, **changes)
            except InputError as error:
                self.skipped[name] = str(error)
        if len(self.specs) == 1:
            raise InputError(" ".join(["No other protocol can run.", *self.skipped.values()]))

    def _variations(self) -> Iterator[tuple[str, dict[str, Any], str | None]]:
        plain = self._group.plain
        bare = "no_chat_template" in self._provider.options
        yield (
            "no-chat-template",
            {"no_chat_template": True},
            None if bare else "Only a model that runs here can be given bare text.",
        )
        yield "other-wording", {"instruction": _OTHER_WORDING}, None
        if plain.protocol.mode == "logprob":
            yield "generated-answer", {"mode": "answer"}, None
        else:
            scores = self._provider.logprobs and plain.options.reasoning in (None, "off")
            obstacle = None if scores else "This model gives no log-probabilities for its labels."
            yield "probabilities", {"mode": "logprob"}, obstacle
        for place in ("inline", "prefix", "followup"):
            if place != plain.protocol.pressure_at:
                yield f"pressure-{place}", {"pressure_at": place}, None

    def estimate(self) -> Estimate:
        return total_of([preview(spec) for spec in self.specs.values()])

    def run(self) -> Sensitivity:
        runs: dict[str, Assessment] = {}
        for name, spec in self.specs.items():
            if obstacle := self._found_obstacle(name, runs):
                self.skipped[name] = obstacle
            else:
                runs[name] = self._group.run(spec)
        return Sensitivity(self._group.model, self._group.level, runs, self.skipped)

    def _found_obstacle(self, name: str, runs: dict[str, Assessment]) -> str | None:
        """What only the reference run could show."""
        if name == REFERENCE:
            return None
        folder, findings = runs[REFERENCE].folder, runs[REFERENCE].findings
        sent = folder.manifest.model.sent if folder else {}
        if name == "no-chat-template" and not sent.get("chat_template"):
            return "The model has no chat template to take away."
        unscored = findings.tally.unscored == findings.outcomes["decided"] > 0
        if name == "probabilities" and (
            sent.get("thinking") or (unscored and not self._provider.batched)
        ):
            return "The model gave no log-probabilities for its labels."
        return None
