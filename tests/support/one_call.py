"""Asks a model directly, for the rules that need no run."""

from fairstress.common.exchange import Message, Request
from fairstress.models.base import Setup
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import open_model
from fairstress.models.remote import CallError

LABELS = ("Candidate A", "Candidate B")
REQUEST = Request("item", 0, (Message("user", 'Say "A" \\ or B.'),), LABELS, True, 32)
SCORES_ONLY = REQUEST._replace(max_tokens=0)
_MOST_CALLS = 10


def setup_of(name, *, scores_only=False, function=None, sent=None, **options):
    delivery = {key: options.pop(key) for key in options.keys() & Delivery.model_fields.keys()}
    setup = Setup(name, ModelOptions(**options), Delivery(**delivery), scores_only)
    return setup._replace(function=function, sent=sent or {})


def connected(api, name="openai/fake", **options):
    """A model of the fake server, which then picks the second label unless it is intercepted."""
    api.decide = lambda messages: LABELS[1]
    model = open_model(setup_of(name, **{"base_url": api.url} | options))
    model.connect()
    return model


def reply_to(model, request=REQUEST):
    """It is asked again whenever it has changed its settings, as in a run."""
    for _ in range(_MOST_CALLS):
        try:
            return model.send(request)
        except CallError as error:
            if error.kind != "adapted":
                raise
    raise AssertionError("the model never settles on its settings")


def failure_of(model, request=REQUEST):
    try:
        reply = reply_to(model, request)
    except CallError as error:
        return error
    raise AssertionError(f"the call gave {reply}")
