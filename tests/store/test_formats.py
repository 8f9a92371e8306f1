"""What stays the same in stored files when the code around them grows."""

import json
from pathlib import Path

from pydantic import Field

from fairstress.common.digests import digest_of
from fairstress.common.exchange import Message, Request
from fairstress.engine.batch import Line
from fairstress.engine.cached_model import _key
from fairstress.plan import core, policy
from fairstress.plan.settings import PlanSettings

from support import cli, manifest, run

TEXTS = {"intended_use": "Loans.", "fairness_definition": "Symmetry.", "on_failure": "Withdraw."}


def test_every_field_of_a_policy_and_a_core_is_hashed():
    assert policy.HASHED.keys() == policy.Policy.model_fields.keys()
    assert policy.HASHED["floors"].keys() == policy.Floors.model_fields.keys()
    assert core.HASHED.keys() == core.Core.model_fields.keys()
    assert core.HASHED["pool"].keys() == PlanSettings.model_fields.keys()


def test_a_new_default_or_field_changes_no_digest():
    class Later(policy.Policy):
        floors: policy.Floors = policy.Floors(min_accuracy=0.8)
        reviewers: int = Field(default=2)

    now = policy.Policy(**TEXTS)
    assert digest_of(Later(**now.model_dump()), policy.HASHED) == now.digest
    assert digest_of(Later(**TEXTS), policy.HASHED) != now.digest


def test_a_new_field_of_a_request_changes_no_cache_key():
    class Later:
        def __init__(self, request):
            self.__dict__ |= request._asdict() | {"schema": None}

    request = Request("a", 0, (Message("user", "Which?"),), ("A", "B"), True, 8)
    assert _key(Later(request)) == _key(request) != _key(request._replace(max_tokens=9))


def test_a_batch_job_of_format_1_is_still_collected():
    request = ["item", 1, [], ["A", "B"], True, 32, "verdict", None]
    line = {"set_id": "set", "request": request, "settings": {}, "worst_case": [9, 32]}
    read = Line.model_validate_json(json.dumps(line))
    assert read.request == Request("item", 1, (), ("A", "B"), True, 32, "verdict")
    assert Line.model_validate_json(read.model_dump_json()) == read


def test_a_later_format_or_method_asks_for_an_upgrade():
    run("sim/even", size=30)
    stored = manifest("run")
    for key in ("format", "method"):
        Path("run/run.json").write_text(json.dumps(stored | {key: 99}))
        ran = cli("score", "run")
        assert (ran.code, "upgrade fairstress" in ran.err.lower()) == (2, True)
