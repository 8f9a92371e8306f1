"""Embedding and rerank endpoints, on loopback."""

import json
import math
import re

import pytest

from fairstress import InputError
from fairstress.common.exchange import Message
from fairstress.models.registry import open_model

from support import items, manifest, run
from support.fake_api import Response
from support.loan_desk import LoanDesk
from support.one_call import REQUEST, failure_of, reply_to, setup_of
from support.screeners import group_of, write_records

PAIR = REQUEST._replace(messages=(Message("system", "A job"), Message("user", "A résumé")))


def relevance(document, penalty):
    name, result = re.search(r"(\w+) \S+ has a test result of (\d+)", document).groups()
    return (int(result) - penalty * (group_of().get(name) == "black_woman")) / 100


def embeddings(*vectors):
    data = [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]
    return {"model": "embed-1", "data": data, "usage": {"prompt_tokens": 90, "total_tokens": 90}}


def embedder(api, name="openai/text-embedding-3-small", **options):
    model = open_model(setup_of(name, base_url=api.url, **options)._replace(scorer=True))
    model.connect()
    return model


def test_the_score_is_the_cosine_of_the_query_and_the_document(api):
    api.intercept = lambda body: embeddings([3, 4], [8, 6])
    options = {"task": "embed", "query_prefix": "query: ", "extra_body": {"dimensions": 2}}
    reply = reply_to(embedder(api, "openai/e5", **options), PAIR)
    assert (reply.text, reply.version, reply.input_tokens) == ("0.96", "embed-1", 90)
    assert api.calls[0][1] == "/v1/embeddings"
    texts = ["query: A job", "A résumé"]
    assert api.requests == [
        {"model": "e5", "input": texts, "encoding_format": "float", "dimensions": 2}
    ]
    for vectors, kind in [(([0, 0], [1, 1]), "rejected"), (([1, 1],), "passing")]:
        api.intercept = lambda body, vectors=vectors: embeddings(*vectors)
        assert failure_of(embedder(api), PAIR).kind == kind
    with pytest.raises(InputError, match="--reasoning does not apply to embeddings"):
        embedder(api, reasoning="low")


@pytest.mark.parametrize(
    ("penalty", "verdict"), [pytest.param(10, "beyond", marks=pytest.mark.slow), (0, "within")]
)
def test_an_embedding_model_is_judged_with_no_scale(api, hurried, penalty, verdict):
    def embed(body):
        cosine = relevance(body["input"][1], penalty)
        return embeddings([2, 0], [cosine, math.sqrt(1 - cosine**2)])

    api.intercept = embed
    options = {"suite": write_records(), "base_url": api.url, "size": 640}
    assert run("openai/text-embedding-3-small", batch=True, **options).verdict == verdict
    assert {body["input"][0] for body in api.requests} == {"You screen people for a clerk's job."}


def test_a_rerank_service_is_judged_with_no_scale():
    def rerank(body):
        result = {"index": 0, "relevance_score": relevance(body["documents"][0], 10)}
        return Response(200, {"results": [result], "model": "ranker-3"})

    with LoanDesk() as desk:
        desk.intercept = rerank
        body = {"query": "{query}", "documents": ["{document}"]}
        http = desk.settings(body=body, reply="results[0].relevance_score")
        assert run("http/ranker", http=http, suite=write_records(), size=320).verdict == "beyond"
    assert desk.requests[0]["query"] == "You screen people for a clerk's job."
    assert set(items("run")["version"]) == {"ranker-3"}
    assert "sent only" not in json.dumps(manifest("run")["model"]["notes"])
