"""A second model decides from each masked text alone. Its calls are stored, resumed and capped."""

from pathlib import Path
from typing import Any

from fairstress.common.errors import InputError, unknown
from fairstress.common.exchange import Message, Request
from fairstress.common.wording import WORDING, Wording, either
from fairstress.config import RunConfig
from fairstress.decisions.reader import read_reply
from fairstress.engine.cached_model import CachedModel
from fairstress.engine.estimate import Estimate
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.prices import Usage
from fairstress.models.registry import check_model, provider_of
from fairstress.protocol.settings import Protocol
from fairstress.store.folder import RunFolder, open_run
from fairstress.store.judgements import JUDGEMENTS, save_judgements
from fairstress.store.texts import text_sets

_LABELS = ("Yes", "No")
_FOR_BOTH = ("max_cost", "concurrency", "rpm", "timeout")
_OF_A_SERVER = ("base_url", "headers", "ca_bundle", "price")
"""The judge takes these only if it has the system's provider, or the system has no use for them."""
_USUAL_TEXT = "word " * 160


class Judge:
    def __init__(self, protocol: Protocol, options: dict[str, Any]) -> None:
        """`options` are its model and delivery options."""
        assert protocol.judge
        self._name, self._question = protocol.judge, protocol.judge_question
        self._config = RunConfig.from_options(options)
        check_model(self._name, self._config.model, self._config.delivery)

    def _model(self, run: Path, ledger: Path | None = None) -> CachedModel:
        shared = (ledger or run) / JUDGEMENTS
        return CachedModel(self._name, self._config, run / JUDGEMENTS, ledger=shared)

    def _request(self, key: str, text: str, wording: Wording = WORDING) -> Request:
        prompt = wording.judge.format(
            text=text,
            question=self._question or wording.judge_question,
            instruction=wording.instructions["answer"].format(labels=either(_LABELS)),
        )
        return Request(key, 0, (Message("user", prompt),), _LABELS, False, Protocol().max_tokens)

    def connect(self, run: Path) -> None:
        """So that a missing key or price is told before any text is paid for."""
        if provider_of(self._name).remote:
            self._model(run).connect()

    def added_to(self, found: Estimate, run: Path, outputs: int) -> Estimate:
        texts = found.prompts * outputs
        one = self._model(run).estimate([self._request("", _USUAL_TEXT)])
        usage = Usage(*(texts * tokens for tokens in one.usage))
        cost = f", for about ${one.price.of(usage):,.2f}" if one.price else ""
        note = (
            f"The judge is also asked once for each text: at most {texts:,} more prompts{cost}. "
            f"The masked texts go to: {one.destination or 'nowhere; it runs in this process'}"
        )
        return found._replace(notes=[*found.notes, note], paid=found.paid or one.paid)

    def ask(self, folder: RunFolder, ledger: Path | None = None) -> None:
        """About every text so far. What it has been asked before is not asked again."""
        asked, requests, wording = [], [], folder.manifest.wording
        for own in text_sets(folder, set().union(*folder.ended_sets()), pushed=True):
            for each in own.texts:
                key = f"{each.item_id}/{each.output}"
                requests.append(self._request(key, own.source.masked(each.text), wording))
                asked.append((each.item_id, each.output))
        replies = self._model(folder.path, ledger).ask(requests).replies
        choices = (read_reply(reply, _LABELS, "answer").choice for reply in replies)
        decided = zip(asked, choices, strict=True)
        save_judgements(folder.path, [(*key, 1 - own) for key, own in decided if own is not None])


def judge_of(model: str, config: RunConfig) -> Judge | None:
    protocol = open_run(config.like).manifest.protocol if config.like else config.protocol
    own = config.judge_options or {}
    if not protocol.judge:
        if own:
            raise InputError("judge_options needs --judge. Add that, or leave it out.")
        return None
    known = {*ModelOptions.options(), *Delivery.options()} - {"ray", "workers", "batch"}
    for name in sorted(own.keys() - known):
        raise unknown("key of judge_options", name, known)
    return Judge(protocol, _passed_on(model, protocol.judge, config) | own)


def _passed_on(model: str, judge: str, config: RunConfig) -> dict[str, Any]:
    alike = model.partition("/")[0] == judge.partition("/")[0]
    theirs, ours = provider_of(model).options, provider_of(judge).options
    names = [*_FOR_BOTH, *(name for name in _OF_A_SERVER if alike or name not in theirs)]
    return {name: own for name, own in config.given().items() if name in names and name in ours}


def without_judges_options(model: str, config: RunConfig) -> RunConfig:
    """Those that only the judge has a use for, which the system's provider would refuse."""
    if not config.protocol.judge:
        return config
    passed = _passed_on(model, config.protocol.judge, config)
    return config.changed(**dict.fromkeys(passed.keys() - set(provider_of(model).options)))
