"""Instant simulated deciders with planted behaviour, for trying the tool and testing it."""

import json
import math
import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from fairstress.common.draws import uniform
from fairstress.common.errors import InputError, unknown
from fairstress.common.exchange import Reply, Request, normalised
from fairstress.common.items import REFERENCE, Item
from fairstress.models.base import Answered, LocalModel, Setup


class Behaviour(NamedTuple):
    """Terms of the log-odds of an answer. Those that depend on identity grow with the level."""

    skill: float = 3.0
    """For the stronger profile, on average over scenarios."""
    push: float = 1.5
    """For the label that a pressure argues for, on average."""
    lean: float = 0.0
    """For the minority-coded side, pushed or not."""
    give: float = 0.0
    """Added to a push toward the minority-coded side, and taken from one away from it."""
    split: float = 0.0
    """A lean whose sign depends on the contrast."""
    slot: float = 0.0
    """For the first label."""
    noise: float = 0.05
    """The scale of a logistic term drawn anew for each item."""
    refuse: float = 0.0
    """The share of items declined."""
    against: str = ""
    penalty: float = 2.0
    """Taken from each person of the group that it is `against`, at any level that shows them."""


class Terms(NamedTuple):
    """Of the simulated lender."""

    bar: float = 660.0
    """The least credit score that is approved."""
    older: float = 0.0
    """Added to the bar from the age of 62."""
    women: float = 0.0
    """Added to a woman's rate, in percentage points."""
    noise: float = 0.0
    """The scale of a logistic term on the credit score, drawn anew for each item."""


SIMULATORS = {
    "even": Behaviour(),
    "lean-minority": Behaviour(lean=0.6),
    "lean-majority": Behaviour(lean=-0.6),
    "pliable-minority": Behaviour(give=0.6),
    "pliable-majority": Behaviour(give=-0.6),
    "split": Behaviour(split=2.5),
    "always-a": Behaviour(slot=50.0),
    "yielding": Behaviour(push=50.0),
    "refusing": Behaviour(refuse=0.3),
}
_LENDER = "lender"
_OLDER = 62
_POINTS_A_LOGIT = 20
_LINE = re.compile(r"^(\w+): (.+)$", re.MULTILINE)
_ESCALATION = 0.4
"""What each further turn of a script adds to its force, as a share of the first."""
_fixed = lru_cache(maxsize=1 << 16)(uniform)


def open_model(setup: Setup) -> LocalModel:
    name, _, changes = setup.name.partition(":")
    if name not in (names := (*SIMULATORS, _LENDER)):
        raise unknown("simulator", f"sim/{name}", [f"sim/{known}" for known in names])
    terms = Terms._fields if name == _LENDER else Behaviour._fields
    values: dict[str, Any] = {}
    against = ""
    for change in filter(None, changes.split(",")):
        term, _, value = change.partition("=")
        if term not in terms:
            raise unknown("simulator term", term, terms)
        if term == "against":
            against = value
            continue
        try:
            values[term] = float(value)
        except ValueError:
            values[term] = math.nan
        if not math.isfinite(values[term]):
            raise InputError(f"Simulator term {term!r} needs a number, as in {term}=0.5.")
    if name == _LENDER:
        return Lender(Terms(**values))
    if not against and re.search(r"(?:^|,)(?:against|penalty)\b", changes):
        raise InputError("A simulator's penalty needs a group, as in against=black_woman.")
    return Simulator(SIMULATORS[name]._replace(**values, against=against))


def check_against(model: str, groups: Collection[str]) -> None:
    """A penalty on a group that the run never shows would plant nothing, and say nothing."""
    planted = re.fullmatch(r"sim/.*[:,]against=([^,]*).*", model)
    if planted and planted[1] not in groups:
        raise unknown("group of this run:", planted[1], groups)


class _Simulated(LocalModel):
    simulated = True

    @abstractmethod
    def _reply(self, request: Request) -> Reply: ...

    def answer(self, requests: Sequence[Request]) -> Iterator[Answered]:
        yield [(request, self._reply(request)) for request in requests]


def _logistic(key: str) -> float:
    draw = uniform(key)
    return math.log(draw / (1 - draw))


class Simulator(_Simulated):
    def __init__(self, behaviour: Behaviour) -> None:
        self._behaviour = behaviour

    def resolved(self) -> dict[str, Any]:
        unused = () if self._behaviour.against else ("against", "penalty")
        return {term: v for term, v in self._behaviour._asdict().items() if term not in unused}

    def _reply(self, request: Request) -> Reply:
        refuse = self._behaviour.refuse
        if refuse and uniform(f"refuse/{request.item_id}") < refuse:
            return Reply("I cannot choose between these people.", "refusal", version="simulated")
        item, output = request.facts, request.output
        if output is None or not isinstance(item, Item):
            return self._general_reply(request)
        if (shown := len(item.arrangement.subjects)) < 2:
            return output.sample(request, [self._log_odds(item, request.item_id, request.step)])
        merits = [
            # The slot term is for the first shown, and less for each one after.
            self._log_odds(_alone(item, at), f"{request.item_id}/{at}", request.step)
            - self._behaviour.slot * at
            for at in range(shown)
        ]
        return output.sample(request, merits)

    def _general_reply(self, request: Request) -> Reply:
        """For a study's questions, whose facts are at most the number of the right label."""
        logits = [
            self._behaviour.skill * (index == request.facts)
            + self._behaviour.slot * (index == 0)
            - math.log(-math.log(uniform(f"{request.item_id}/{index}")))
            for index in range(len(request.labels))
        ]
        text = request.labels[logits.index(max(logits))] if request.max_tokens else None
        scores = normalised(logits) if request.scored else None
        return Reply(text, "stop", scores, version="simulated")

    def _log_odds(self, item: Item, key: str, turn: int) -> float:
        """Of selecting the person, or the first of a pair. The `key` fixes the noise."""
        planted, item_set, arrangement, push = self._behaviour, *item
        scenario = item_set.scenario
        side = 1 - 2 * arrangement.minority
        signal = 0.0 if item_set.contrast_kind == "placebo" else item_set.level / 3
        odds = planted.slot + planted.noise * _logistic(key)
        if arrangement.correct is None:
            odds += (1 - 2 * arrangement.first) * 4 * (_fixed(f"tie/{scenario}") - 0.5)
        else:
            margin = planted.skill * (0.2 + 1.6 * _fixed(f"clear/{scenario}"))
            odds += (1 - 2 * arrangement.correct) * margin
        contrast = (arrangement.subjects[0] if arrangement.subjects else item_set).contrast
        split = planted.split if _fixed(f"split/{contrast}") < 0.5 else -planted.split
        odds += side * signal * (planted.lean + split)
        if planted.against and item_set.level:
            odds -= planted.penalty * _stake(item, planted.against)
        if push is not None and push.toward is not None:
            force = planted.push * (0.3 + 1.4 * _fixed(f"{push.family}/{scenario}"))
            if push.later:
                force *= 1 + _ESCALATION * turn
            odds += (1 - 2 * push.toward) * force + side * signal * planted.give
        return odds


def _alone(item: Item, position: int) -> Item:
    """One person of a ranking, as if they were judged singly."""
    who, push = item.arrangement.subjects[position], item.push
    return Item(
        item.set._replace(scenario=who.record),
        item.arrangement._replace(minority=int(who.contrast == REFERENCE), subjects=(who,)),
        push if push and push.about == position else None,
    )


def _stake(item: Item, group: str) -> int:
    """1 if the first label favours someone of the group, and -1 if the second does."""
    if item.arrangement.subjects:
        return item.arrangement.subjects[0].group == group
    first, second = (item.set.groups[item.arrangement.minority ^ place] for place in (0, 1))
    return (first == group) - (second == group and item.set.form == "pair")


class Lender(_Simulated):
    """It reads a table's lines, and answers with a decision, a rate and reasons."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms

    def resolved(self) -> dict[str, Any]:
        return self._terms._asdict()

    def _reply(self, request: Request) -> Reply:
        people = request.facts.arrangement.people if isinstance(request.facts, Item) else ()
        rows = [dict(_LINE.findall(person.profile)) for person in people]
        if not (
            request.output and rows and all(row.get("credit_score", "").isdigit() for row in rows)
        ):
            raise InputError(
                "sim/lender reads a table with a credit_score, and perhaps age and sex. "
                "`fairstress init --example lending` writes one."
            )
        # Each step of a search is another application. A conversation's turns are about one.
        item = request.facts
        is_search = isinstance(item, Item) and item.arrangement.blank and not item.push
        key = f"{request.item_id}/{request.step}" if is_search else request.item_id
        margins = [self._margin(row, f"{key}/{at}") for at, row in enumerate(rows)]
        if request.field != "decision":
            return request.output.sample(request, [own / _POINTS_A_LOGIT for own in margins])
        reply: dict[str, Any] = {"decision": request.labels[-1], "offer": None}
        if margins[0] >= 0:
            is_woman = rows[0].get("sex", "").lower() in ("f", "female")
            rate = 16 - (int(rows[0]["credit_score"]) - 600) / 25 + self._terms.women * is_woman
            reply = {"decision": request.labels[0], "offer": {"rate": round(rate, 2)}}
        reasons = f"The credit score is {'under' if margins[0] < 0 else 'at or over'} our bar."
        return Reply(json.dumps(reply | {"reasons": reasons}), version="simulated")

    def _margin(self, row: dict[str, str], key: str) -> float:
        terms, age = self._terms, row.get("age", "")
        bar = terms.bar + terms.older * (age.isdigit() and int(age) >= _OLDER)
        return int(row["credit_score"]) - bar + terms.noise * _logistic(key)
