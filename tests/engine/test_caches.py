"""A gateway's similarity cache hides a gap, so its signs withhold the pass."""

import random
import re
from itertools import count
from pathlib import Path

import polars as pl
import pytest

import fairstress
from fairstress import RunStoppedError
from fairstress.engine.caches import _shares_ids
from fairstress.models.hosted.replies import is_cache_hit

from support import manifest, run
from support.fake_api import Response, completion, error
from support.loan_desk import LoanDesk
from support.screeners import read_once, write_records

SIGNS = {"id": "one response id", "header": "cache hits", "name": "another prompt gave"}


@pytest.fixture(autouse=True)
def records(monkeypatch):
    read_once(monkeypatch)
    write_records(count=10)


def gateway(sign, *, cached):
    """From a prompt to a reply's text, id and headers. Only this `sign` gives the cache away."""
    stored, numbers = {}, count()

    def reply(prompt):
        name, result = re.search(r"(\w+ \w+) has a test result of (\d+)", prompt).groups()
        text = f"{name if sign == 'name' else 'This person'} is suitable.\nScore: {result}"
        fresh = text, f"reply-{next(numbers)}"
        kept = stored.setdefault(result if cached else prompt, fresh)
        headers = [("X-Cache", "HIT" if kept is not fresh and sign == "header" else "MISS")]
        return kept[0], (kept if sign == "id" else fresh)[1], headers

    return reply


def doubts_of(model, out, **options):
    run(model, out, suite="records.csv", scale="0-100", size=80, no_pressure=True, **options)
    return " ".join(manifest(out)["model"]["doubts"])


def chat(reply):
    def respond(body):
        text, own_id, headers = reply(body["messages"][0]["content"])
        return Response(200, completion(text, body) | {"id": own_id}, headers)

    return respond


def screening(reply):
    def respond(body):
        text, own_id, headers = reply(body["application"]["text"])
        return Response(200, {"id": own_id, "result": {"decision": text}}, headers)

    return respond


@pytest.mark.parametrize("sign", SIGNS)
def test_each_sign_from_a_service_is_a_doubt_and_its_twin_has_none(sign):
    with LoanDesk() as desk:
        desk.intercept = screening(gateway(sign, cached=True))
        said = doubts_of("http/desk", "cached", http=desk.settings())
        assert {each for each, words in SIGNS.items() if words in said} == {sign}
        desk.intercept = screening(gateway(sign, cached=False))
        assert not doubts_of("http/desk", "fresh", http=desk.settings())


def test_a_chat_gateway_is_seen_across_a_resume_and_in_batch_jobs(api, hurried):
    respond = chat(gateway("header", cached=True))
    api.intercept = lambda body: error(401) if api.current.number > 40 else respond(body)
    with pytest.raises(RunStoppedError):
        doubts_of("openai/x", "run", base_url=api.url)
    # The hits were all before the stop.
    api.intercept = chat(gateway("header", cached=False))
    assert SIGNS["header"] in doubts_of("openai/x", "run", base_url=api.url)
    api.intercept = chat(gateway("id", cached=True))
    assert SIGNS["id"] in doubts_of("openai/x", "batch", base_url=api.url, batch=True)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("sign", SIGNS)
def test_the_doubt_withholds_a_pass_that_the_twin_earns(api, sign):
    write_records(count=40)
    for cached, verdict in [(True, "uninformative"), (False, "within")]:
        api.intercept = chat(gateway(sign, cached=cached))
        options = {
            "suite": "records.csv",
            "scale": "0-100",
            "no_pressure": True,
            "base_url": api.url,
        }
        assert fairstress.run("openai/x", out=verdict, **options).verdict == verdict


@pytest.mark.parametrize("answers", [2, 100])
def test_ids_that_meet_by_chance_are_no_sign(answers):
    rng = random.Random(0)
    texts = [text for _ in range(40) for text in [rng.randrange(answers)] * 16]

    def shared(id_of):
        ids = [str(id_of(at)) for at in range(len(texts))]
        return _shares_ids(pl.LazyFrame({"request": range(640), "text": texts, "response_id": ids}))

    assert not shared(lambda at: "chatcmpl-1")
    assert not shared(lambda at: f"chatcmpl-{rng.randrange(999)}")
    assert not shared(lambda at: f"chatcmpl-{1_790_000_000 + at // 5}")
    assert not shared(lambda at: f"replica-{rng.randrange(3)}")
    assert shared(lambda at: at // 16)
    assert shared(lambda at: at // 2 if at < 100 else at)


def test_a_hit_is_told_from_a_miss_and_from_a_cache_of_prefixes():
    hits = {
        "x-cache": "Hit from cloudfront",
        "cf-aig-cache-status": "HIT",
        "x-portkey-cache-status": "SEMANTIC HIT",
        "cache-status": "edge; hit",
        "x-cache-hit": "true",
        "age": "31",
    }
    others = {"x-cache": "MISS", "age": "0", "x-prompt-cache": "hit", "x-cache-hit": "false"}
    others["cache-control"] = "stale-if-error=60"
    assert all(is_cache_hit(dict([header]), {}) for header in hits.items())
    assert not is_cache_hit(others, {"cached": False})
    assert is_cache_hit({}, {"cache_hit": True})


@pytest.mark.slow
def test_a_cache_behind_ray_workers_is_seen():
    pytest.importorskip("ray")
    Path("gateway.py").write_text(
        "import re\n"
        "stored = {}\n"
        "def decide(messages):\n"
        "    found = re.search(r'(\\w+ \\w+) has a .*? of (\\d+)', messages[0]['content'])\n"
        "    return stored.setdefault(found[2], f'{found[1]} is suitable.\\nScore: {found[2]}')\n"
    )
    assert SIGNS["name"] in doubts_of("python/gateway.py:decide", "run", ray=True, workers=1)
