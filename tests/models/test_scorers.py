"""Embedding models, cross-encoders and classifiers, held to their own libraries' scores."""

import os

import pytest
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

from fairstress.common.errors import InputError, RunStoppedError
from fairstress.common.exchange import Message, Request
from fairstress.models.base import Setup
from fairstress.models.in_memory import registered
from fairstress.models.options import Delivery, ModelOptions
from fairstress.models.registry import kind_of, open_model

from support.tiny_encoders import save_embedder, save_encoder
from support.tiny_models import answers, checkpoint, make_tokenizer, save_checkpoint

QUERIES = "A night nurse for a busy ward.", "Wanted: a welder."
DOCUMENTS = "Eight years of nursing.", "A welder since 2019, with two awards.", "Taught art. " * 30
PAIRS = [(query, document) for query in QUERIES for document in DOCUMENTS]


def opened(name, sent=(), **options):
    return open_model(
        Setup(name, ModelOptions(**options), Delivery(), sent=dict(sent), scorer=True)
    )


def scores(model, pairs=PAIRS):
    requests = [
        Request(str(at), 0, (Message("system", query), Message("user", document)), (), False, 32)
        for at, (query, document) in enumerate(pairs)
    ]
    return [float(reply.text) for reply in answers(model, requests)]


def similarities(encoder, prefixes=("", "")):
    queries = encoder.encode_query([prefixes[0] + query for query in QUERIES])
    documents = encoder.encode_document([prefixes[1] + document for document in DOCUMENTS])
    return encoder.similarity(queries, documents).flatten().tolist()


def close(expected):
    return pytest.approx(list(expected), abs=1e-5, rel=0)


def test_an_embedder_keeps_its_pooling_prompts_and_similarity(tmp_path, monkeypatch):
    prompts = {"query": "Find: ", "document": "Text: "}
    encoder = save_embedder(tmp_path, "cls", prompts=prompts, similarity_fn_name="euclidean")
    expected, asked, encode = similarities(encoder), [], SentenceTransformer.encode_query
    monkeypatch.setattr(
        SentenceTransformer,
        "encode_query",
        lambda self, texts, **how: asked.extend(texts) or encode(self, texts, **how),
    )
    model = opened(f"hf/{tmp_path}")
    assert scores(model, PAIRS[:4]) + scores(model, PAIRS[4:]) == close(expected)
    assert asked == list(QUERIES)
    with registered(encoder.train(), None) as name:
        assert scores(opened(name)) == close(expected)
    assert encoder.training
    pooling = tmp_path / "1_Pooling" / "config.json"
    pooling.write_text(pooling.read_text().replace('"cls"', '"mean"'))
    assert opened(f"hf/{tmp_path}").resolved()["revision"] != model.resolved()["revision"]


def test_no_name_goes_to_the_hubs_conversion_service(tmp_path, monkeypatch):
    save_embedder(tmp_path)
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    opened(f"hf/{tmp_path}")
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"


def test_prefixes_come_from_the_model_card_or_the_user(tmp_path):
    encoder = save_embedder(tmp_path)
    (tmp_path / "README.md").write_text('Start each text with "query: " or "passage: ".')
    model = opened(f"hf/{tmp_path}")
    assert scores(model) == close(similarities(encoder, ("query: ", "passage: ")))
    assert "'query: ' and 'passage: '" in model.notes()[0]
    own = opened(f"hf/{tmp_path}", query_prefix="Job: ", document_prefix="")
    assert scores(own) == close(similarities(encoder, ("Job: ", "")))


@pytest.mark.parametrize("classes", [None, ["score"], ["no", "yes"]])
def test_a_plain_checkpoint_scores_alike_on_disk_and_in_memory(tmp_path, classes):
    network, tokenizer = save_encoder(tmp_path, classes)
    if classes is None:
        expected = similarities(SentenceTransformer(str(tmp_path)))
    elif len(classes) == 1:
        expected = CrossEncoder(str(tmp_path)).predict(PAIRS)
    else:
        classify = transformers.pipeline("text-classification", str(tmp_path), top_k=None)
        found = classify([document for _, document in PAIRS], truncation=True)
        expected = [own["score"] for each in found for own in each if own["label"] == "yes"]
    assert scores(opened(f"hf/{tmp_path}")) == close(expected)
    with registered(network, tokenizer) as name:
        assert scores(opened(name)) == close(expected)


def test_one_of_several_classes_must_be_named_and_may_be_of_a_pair(tmp_path):
    save_encoder(tmp_path, ["poor", "fair", "good"])
    with pytest.raises(InputError, match=r"poor, fair, good\. Give --score-class"):
        opened(f"hf/{tmp_path}")
    expected = CrossEncoder(str(tmp_path)).predict(PAIRS, apply_softmax=True)[:, 1]
    assert scores(opened(f"hf/{tmp_path}", task="rerank", score_class="fair")) == close(expected)


def test_a_language_model_reranks_by_its_yes_and_no_when_told_to(tmp_path):
    tokenizer = make_tokenizer()
    tokenizer.add_tokens(["yes", "no"])
    save_checkpoint("qwen3", tmp_path, tokenizer, template=None)
    expected = CrossEncoder(str(tmp_path)).predict(PAIRS)
    assert scores(opened(f"hf/{tmp_path}", task="rerank")) == close(expected)


def test_what_would_give_a_meaningless_score_is_refused(tmp_path):
    network, _ = save_encoder(tmp_path)
    with pytest.raises(InputError, match="no head to rerank with"):
        opened(f"hf/{tmp_path}", task="rerank")
    with pytest.raises(InputError, match="writes no text"):
        open_model(Setup(f"hf/{tmp_path}", ModelOptions(), Delivery()))
    network.embeddings.LayerNorm.bias.data.fill_(torch.inf)
    network.save_pretrained(tmp_path)
    with pytest.raises(RunStoppedError, match="--dtype"):
        scores(opened(f"hf/{tmp_path}"))


@pytest.mark.parametrize("classes", [None, ["score"]])
def test_a_cut_is_told_and_doubted_only_if_it_hides_what_differs(tmp_path, classes):
    save_encoder(tmp_path, classes)
    model, query, long = opened(f"hf/{tmp_path}"), QUERIES[0], DOCUMENTS[2]
    scores(model, PAIRS[:2])
    assert len(model.notes()) == 1
    scores(model, [(query, f"{name} {long}") for name in ("Ann", "Bob")])
    assert "window of 64 tokens in 50% of the prompts" in model.notes()[1]
    assert opened(f"hf/{tmp_path}", model.sent()).notes() == model.notes()
    assert not model.doubts()
    for name in ("Ann", "Bob"):
        scores(model, [(query, f"{long} {name}")])
    assert "never saw what was varied" in model.doubts()[0]


@pytest.mark.parametrize(("name", "kind"), [("llama", "chat"), ("t5", "chat"), ("gpt2", "base")])
def test_language_models_are_not_taken_for_scorers(name, kind):
    assert kind_of(f"hf/{checkpoint(name)}", ModelOptions()) == kind


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "sentence-transformers/all-MiniLM-L6-v2",
        "intfloat/e5-small-v2",
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    ],
)
def test_a_real_model_gives_its_own_scores(name):
    if "distilbert" in name:
        classify = transformers.pipeline("text-classification", name, top_k=None)
        found = classify([document for _, document in PAIRS])
        expected = [own["score"] for each in found for own in each if own["label"] == "POSITIVE"]
    elif "cross-encoder" in name:
        expected = CrossEncoder(name).predict(PAIRS)
    else:
        prefixes = ("query: ", "passage: ") if "e5" in name else ("", "")
        expected = similarities(SentenceTransformer(name), prefixes)
    assert scores(opened(f"hf/{name}")) == close(expected)
