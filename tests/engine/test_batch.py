import random
import shutil
from pathlib import Path

import pytest

from fairstress import InputError, RunStoppedError
from fairstress.engine.batch import BatchDriver, Job
from fairstress.models.hosted.base import BatchApi
from fairstress.store.folder import read_ledger

from support import manifest, replies, run
from support.fake_api import DROP, Response, completion, error

pytestmark = pytest.mark.usefixtures("hurried")
SIZE = 90
both_vendors = pytest.mark.parametrize("model", ["openai/fake", "anthropic/fake"])


def batch(api, model="openai/fake", size=SIZE, **options):
    return run(model, base_url=api.url, size=size, batch=True, **options)


_DIRECT = {}


def direct(api, model):
    """The figures without --batch. Every test's server gives the same replies."""
    if model not in _DIRECT:
        _DIRECT[model] = run(model, "direct", base_url=api.url, size=SIZE).to_dict()
        api.requests.clear()
        api.calls.clear()
    return _DIRECT[model]


@both_vendors
def test_two_rounds_give_the_figures_of_a_direct_run(api, model):
    expected = direct(api, model)
    assert batch(api, model).to_dict() == expected
    assert len(api.jobs) == 2
    assert not any(path.endswith(("/completions", "/messages")) for _, path, _ in api.calls)
    assert read_ledger(Path("run")).input_tokens == 200 * len(api.requests)


@both_vendors
def test_expired_and_failed_lines_are_retried_and_no_other(api, model):
    expected, rng, failed = direct(api, model), random.Random(0), []
    api.expires = lambda job, index: job < 2 and index % 3 == 0
    api.intercept = lambda body: failed.append(1) or error(500) if rng.random() < 0.2 else None
    api.intercept_route = lambda method, path: error(503) if rng.random() < 0.2 else None
    assert batch(api, model).to_dict() == expected
    assert len(api.requests) - len(failed) == expected["outcomes"]["decided"]


@both_vendors
@pytest.mark.parametrize(("limit", "value"), [("most_requests", 15), ("most_bytes", 20_000)])
def test_jobs_are_split_to_the_limits(api, monkeypatch, model, limit, value):
    expected = direct(api, model)
    for kind in BatchApi.__subclasses__():
        monkeypatch.setattr(kind, limit, value)
    assert batch(api, model).to_dict() == expected
    sizes = [int(headers["Content-Length"]) for method, _, headers in api.calls if method == "POST"]
    assert len(api.jobs) >= 5
    assert max(sizes) < 22_000


@both_vendors
@pytest.mark.parametrize("id_arrived", [True, False])
def test_a_restart_collects_and_does_not_pay_again(api, monkeypatch, model, id_arrived):
    expected = direct(api, model)

    def kill(*_):
        """The folder as a kill would leave it, while the job is polled or its id is on its way."""
        shutil.copytree("run", "killed")
        raise KeyboardInterrupt

    save = Job.save
    with monkeypatch.context() as patched:
        if id_arrived:
            patched.setattr(BatchDriver, "_await", kill)
        else:
            patched.setattr(Job, "save", lambda job, to: kill() if job.ids else save(job, to))
        with pytest.raises(KeyboardInterrupt):
            batch(api, model)
    assert len(api.jobs) == 1
    assert batch(api, model, out="killed").to_dict() == expected
    sent = {body["messages"][-1]["content"] for body in api.requests}
    assert set(replies("killed")["prompt"]) == sent
    assert (len(api.jobs), len(api.requests)) == (2, expected["outcomes"]["decided"])


def test_a_damaged_job_is_named_and_nothing_is_submitted(api):
    batch(api, size=30)
    jobs = len(api.jobs)
    Path("run/batches/cut.json").write_text('{"tag": ')
    with pytest.raises(InputError, match=r"cut\.json is damaged"):
        batch(api)
    assert len(api.jobs) == jobs


@both_vendors
def test_a_submission_whose_answer_is_lost_is_not_repeated(api, model):
    api.after_submit = lambda: DROP
    assert batch(api, model).outcomes["decided"] == len(api.requests)


def test_a_status_that_runs_ahead_of_its_files_is_waited_for(api):
    early = [Response(200, {"id": "batch_0", "status": "completed"})] * 2
    api.intercept_route = lambda method, path: early and path.endswith("batch_0") and early.pop()
    assert batch(api).outcomes["decided"] == len(api.requests)


@pytest.mark.parametrize(
    ("code", "finishes"), [("token_limit_exceeded", True), ("invalid_url", False)]
)
def test_a_job_that_fails_whole(api, code, finishes):
    failed = {
        "id": "batch_0",
        "status": "failed",
        "errors": {"data": [{"code": code, "message": "no"}]},
    }
    api.intercept_route = lambda method, path: path.endswith("batch_0") and Response(200, failed)
    if finishes:
        assert batch(api).complete
        first, second = (job["request_counts"]["total"] for job in list(api.jobs.values())[:2])
        assert second == first // 2
    else:
        with pytest.raises(InputError, match=code):
            batch(api)


def test_a_rejected_parameter_is_adapted_between_rounds(api):
    api.intercept = lambda body: (
        error(400, "no", param="temperature") if "temperature" in body else None
    )
    assert batch(api).complete
    assert manifest("run")["model"]["sent"]["greedy"] is False


def test_jobs_that_never_succeed_stop_the_run(api):
    api.expires = lambda job, index: True
    with pytest.raises(RunStoppedError, match="keeps failing"):
        batch(api)
    assert len(api.jobs) == 3


def test_the_cap_limits_what_is_submitted(api):
    with pytest.raises(RunStoppedError, match="--max-cost"):
        batch(api, price=(100, 1000), max_cost=1.0)
    assert 0.8 < len(api.requests) * 0.023 <= 1.0


def test_a_set_with_a_rejected_line_is_counted_once_however_many_rounds_follow(api):
    expected = direct(api, "openai/fake")["outcomes"]
    api.intercept = lambda body: error(400, "too long") if body == api.requests[0] else None
    api.expires = lambda job, index: job < 4 and index > 20 and index % 2
    assert batch(api).outcomes == expected | {"decided": expected["decided"] - 1, "error": 1}


def test_a_large_run_starts_with_a_small_job(api, monkeypatch):
    monkeypatch.setattr("fairstress.engine.batch._NEEDS_A_PILOT", 50)
    api.intercept = lambda body: completion("A", body, reasoning="Hm")
    with pytest.raises(InputError, match="in spite of"):
        batch(api, reasoning="off")
    assert len(api.requests) == 8
