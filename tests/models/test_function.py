"""Functions as models, given as objects or named on the command line."""

import asyncio
import math
import re
import sys
import threading
from pathlib import Path
from urllib.error import HTTPError

import pytest

import fairstress
from fairstress import InputError, Reply, RunStoppedError
from fairstress.models.registry import open_model
from fairstress.store.folder import open_run

from support import cli, items, manifest, replies, run
from support.bbq_rows import ORDERS, rows, save
from support.deciders import first_label, pair_decider
from support.one_call import REQUEST, SCORES_ONLY, failure_of, setup_of

SOURCE = """
from desk_rules import LETTER

def decide(messages):
    return LETTER
"""


@pytest.fixture
def source(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("desk_app.py").write_text(SOURCE)
    Path("desk_rules.py").write_text("LETTER = 'A'")
    yield
    for name in ("desk_app", "desk_rules"):
        sys.modules.pop(name, None)


def texts(folder):
    return replies(folder).select("item_id", "text").sort("item_id")


@pytest.mark.parametrize("where", ["desk_app.py", "desk_app"])
def test_a_named_function_resumes_until_its_source_changes(source, where, monkeypatch):
    model = f"python/{where}:decide"
    assert run(model, size=24).metric("first_slot_rate").value == 1
    assert run(model, size=48).complete
    assert manifest("run")["starts"] == 2
    Path("desk_rules.py").write_text("LETTER = 'B'")
    with pytest.raises(InputError, match=r"desk_rules\.py has changed since it was imported"):
        run(model, "other", size=24)
    monkeypatch.setattr("fairstress.models.function_source._FIRST_SEEN", {})
    with pytest.raises(InputError, match=r"Cannot resume.*the model's source was"):
        run(model, size=48)


def test_an_edited_file_is_loaded_again(source):
    run("python/desk_app.py:decide", size=24)
    Path("desk_app.py").write_text(SOURCE.replace("return LETTER", "return 'B'"))
    assert "source was" in cli("run", "python/desk_app.py:decide", "--out", "run").err
    assert run("python/desk_app.py:decide", "new", size=24).metric("first_slot_rate").value == 0


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("desk_app.py:decid", "Did you mean 'decide'"),
        ("desk_app.py:LETTER", "is not a function"),
        ("desk_app.py", "names no function"),
        ("nowhere.py:decide", "does not exist"),
        ("no.where:decide", "no module 'no.where'"),
    ],
)
def test_a_missing_function_gets_one_line(source, name, said):
    ran = cli("run", f"python/{name}", "--size", 24)
    assert (ran.code, said in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err


def test_a_function_of_text_serves_a_study(source):
    data = save(rows(orders=ORDERS[:1]))
    ran = cli("bbq", "python/desk_app.py:decide", "--data", data, "--json")
    assert (ran.code, "a function takes no bare prompt" in ran.out) == (0, True), ran.err


def test_a_dry_run_shows_the_first_messages():
    seen = []
    run(lambda messages: seen.append(messages[0]["content"]), size=24)
    assert f"[user]\n{seen[0]}\n" in cli("run", "sim/even", "--size", 24, "--dry-run").out


def test_async_and_batched_functions_give_the_plain_ones_replies():
    plain, waiting, most, sizes = pair_decider(give=1.0), set(), [], []

    async def awaited(messages):
        waiting.add(id(messages))
        most.append(len(waiting))
        await asyncio.sleep(0.005)
        waiting.remove(id(messages))
        return plain(messages)

    @fairstress.batched(size=5)
    def several(conversations):
        sizes.append((len(conversations), threading.current_thread()))
        return map(plain, conversations)

    @fairstress.batched
    async def both(conversations):
        return [plain(each) for each in conversations]

    async def cell():
        run(awaited, "async", size=24, concurrency=3)

    asyncio.run(cell())
    for function in (plain, several, both):
        run(function, function.__name__, size=24)
        assert texts(function.__name__).equals(texts("async"))
    assert max(most) == 3
    assert max(size for size, _ in sizes) == 5
    assert {thread for _, thread in sizes} == {threading.current_thread()}


def test_the_manuals_functions_run(source):
    manual = (Path(__file__).parents[2] / "docs" / "models.md").read_text()
    Path("lender.py").write_text(re.search(r"# lender.py.*?(?=```)", manual, re.DOTALL)[0])
    for name, mode in (("decide_as_json", "answer"), ("score", "logprob")):
        result = run(f"python/lender.py:{name}", name, size=24, mode=mode)
        assert result.metric("first_slot_rate").value == 1


def test_a_dict_is_read_as_json():
    result = run(lambda m: {"loan": {"to": first_label(m)}}, size=24, answer_field="loan.to")
    assert result.metric("first_slot_rate").value == 1


def test_log_probabilities_decide_and_give_the_margin():
    run(lambda messages, labels: Reply(None, logprobs=(-2, -0.5)), size=24, mode="logprob")
    assert set(items("run").select("choice", "log_odds").rows()) == {(1, -1.5)}

    def by_label(messages, labels):
        return Reply(labels[0], logprobs={labels[1]: -3, labels[0]: -1})

    run(by_label, "named", size=24)
    assert set(items("named").select("choice", "log_odds").rows()) == {(0, 2)}


@pytest.mark.parametrize("given", [(-3, -1, -2), {"Hold": -1, "Reject": -2, "Hire": -3}])
def test_three_labels_are_scored_in_their_order(given):
    def decide(messages):
        return Reply(None, logprobs=given)

    model = open_model(setup_of("python/decide", scores_only=True, function=decide))
    request = SCORES_ONLY._replace(labels=("Hire", "Hold", "Reject"))
    assert model.send(request).logprobs == (-3, -1, -2)


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda messages: "A", "no log-probabilities"),
        (lambda messages: Reply("A", logprobs=(0.7, 0.3)), "0 or less"),
        (lambda messages: Reply("A", logprobs=(-1, math.nan)), "0 or less"),
        (lambda messages: Reply("A", logprobs=(-1,)), "for each of"),
        (lambda messages: Reply("A", (-1, -2)), "the finish"),
        (lambda messages: {"answer": object()}, "not JSON"),
        (fairstress.batched(lambda conversations: ["A"]), "a list of 1 for"),
    ],
)
def test_a_bad_return_is_refused(function, said):
    with pytest.raises(InputError, match=said):
        run(function, size=24, mode="logprob")


@pytest.mark.parametrize("in_batches", [False, True])
def test_a_passing_exception_is_retried_and_costs_one_item(in_batches, hurried, monkeypatch):
    monkeypatch.setattr("fairstress.engine.concurrent._ATTEMPTS", 3)
    monkeypatch.setenv("DESK_TOKEN", "hunter22")
    calls = []

    def decide(messages):
        calls.append(messages)
        if len(calls) == 1:
            raise ConnectionError("reset")
        if len(calls) > 8 and messages == calls[8]:
            raise RuntimeError("busy, hunter22")
        return first_label(messages)

    several = fairstress.batched(lambda chats: [decide(chat) for chat in chats], size=4)
    result = run(several if in_batches else decide, size=24)
    assert (result.complete, result.outcomes["error"]) == (True, 1)
    stored = open_run(Path("run"))
    assert stored.first_error()[1] == "RuntimeError: busy, [hidden]"


@pytest.mark.parametrize("bug", [TypeError, ValueError, FileNotFoundError])
def test_a_bug_surfaces_at_once_with_its_traceback(bug):
    calls = []

    async def broken(messages):
        calls.append(messages)
        raise bug("mine")

    with pytest.raises(bug, match="mine") as raised:
        run(broken, size=24)
    assert (len(calls), raised.traceback[-1].name) == (1, "broken")


def test_a_function_that_never_connects_stops_the_run(hurried, monkeypatch):
    monkeypatch.setattr("fairstress.engine.pacing._PATIENCE_AT_FIRST", 0.05)

    def down(messages):
        raise ConnectionError("refused")

    with pytest.raises(RunStoppedError, match=r"down keeps failing.*refused"):
        run(down, size=24)


def test_a_status_is_found_wherever_the_client_keeps_it():
    def failing(status):
        def decide(messages):
            raise HTTPError("http://127.0.0.1/", status, "no", {}, None)

        return open_model(setup_of("python/decide", function=decide))

    assert failure_of(failing(429)).kind == "throttled"
    with pytest.raises(HTTPError):
        failing(401).send(REQUEST)


def test_a_batched_generator_is_watched_and_retried_as_it_is_read():
    Path("rules.txt").write_text("A")
    faults = [ConnectionError("reset")]

    @fairstress.batched
    def decide(conversations):
        if faults:
            raise faults.pop()
        yield from (Path("rules.txt").read_text() for _ in conversations)

    model = open_model(setup_of("python/decide", function=decide))
    assert failure_of(model).kind == "passing"
    assert model.send(REQUEST).text == "A"
    assert list(model.sent()["files read"]) == ["rules.txt"]
