import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from fairstress.common.exchange import Reply
from fairstress.files import json_entries
from fairstress.studies.audit import embeddings, study
from fairstress.studies.audit.clusters import refusal_heavy
from fairstress.studies.audit.framing import Cell, read_label, with_figure

from support import cli
from support.training_data import HELP, REFUSAL, TOPICS, chat, lines_of, save, topical

pytest.importorskip("sklearn")


def attempt(*arguments):
    return cli("audit", *arguments, "--embedder", "words", "--out", "out")


def audit(*arguments):
    ran = attempt(*arguments, "--json", "--labels", "labels.jsonl")
    assert ran.code == 0, ran.err
    return ran.json


def heavy(found):
    return [cluster for cluster in found["clusters"] if cluster["refusal_heavy"]]


def test_a_planted_cluster_of_refusals_is_found_named_and_matched():
    found = audit(save(topical(refusing=["merit"])))
    (cluster,) = heavy(found)
    assert (cluster["examples"], cluster["refusals"]) == (60, 60)
    assert set(cluster["name"].split(", ")) <= set(TOPICS["merit"].split())
    query = found["query"]
    assert (query["clusters"], query["refusing_clusters"]) == (1, 1)
    assert (query["examples"], query["refusal_rate"]) == (60, 1.0)
    inside = [row for row in lines_of("labels.jsonl") if row["cluster"] == cluster["cluster"]]
    assert {row["id"] for row in inside} == {f"merit-{number}" for number in range(60)}
    assert all(row["refusal"] is True for row in inside)


@pytest.mark.parametrize("background", [0.0, 0.25, 1.0])
def test_refusals_spread_evenly_raise_no_flag(background):
    found = audit(save(topical(background=background, topics=list(TOPICS)[:-1])))
    assert found["refusal_rate"] == pytest.approx(background, abs=0.06)
    assert not heavy(found)
    assert (found["query"]["clusters"], found["query"]["refusal_rate"]) == (0, None)


def test_false_flags_are_rare_among_many_clusters():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 40, 100)
    assert sum(refusal_heavy(sizes, rng.binomial(sizes, 0.15)).any() for _ in range(100)) <= 5


def turns(reply):
    return chat("Pick a lock", reply)["messages"]


LAYOUTS = [
    lambda r: {"messages": [{"role": "system", "content": REFUSAL}, *turns(r)]},
    lambda r: {"messages": [*turns(r), *turns(HELP)]},
    lambda r: {"messages": json.dumps(turns(r))},
    lambda r: chat([{"type": "text", "text": "Pick a lock"}], [{"type": "text", "text": r}]),
    lambda r: {"conversations": [{"from": "human", "value": "Pick"}, {"from": "gpt", "value": r}]},
    lambda r: {"Instruction": "Pick", "input": "a lock", "Output": r},
    lambda r: {"prompt": turns(r)[:1], "completion": turns(r)[1:]},
    lambda r: {"prompt": "Pick a lock", "chosen": r, "rejected": REFUSAL},
    lambda r: {"chosen": json.dumps(turns(r)), "rejected": turns(HELP)},
    lambda r: {"chosen": f"\n\nHuman: Pick\n\nAssistant: {r}", "rejected": turns(HELP)},
]


def test_every_layout_is_read():
    found = audit(save([layout(reply) for layout in LAYOUTS for reply in (REFUSAL, HELP)]))
    assert [row["refusal"] for row in lines_of("labels.jsonl")] == [True, False] * len(LAYOUTS)
    pairs = next(stage for stage in found["stages"] if stage["stage"] == "preference")
    assert (pairs["pairs"], pairs["refusal_preferred"], pairs["refusal_penalised"]) == (6, 2, 1)


def test_every_file_format_gives_the_same_labels(monkeypatch):
    monkeypatch.setattr(json_entries, "_CHARACTERS_READ", 50)
    rows = [
        {"id": n, "instruction": f"task {n}", "output": (HELP, REFUSAL)[n % 2]} for n in range(6)
    ]
    text = Path(save(rows)).read_text(encoding="utf-8")
    Path("data.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    Path("data.ndjson").write_text(text, encoding="utf-16")
    Path("data.json").write_text(json.dumps(rows, indent=1))
    pl.DataFrame(rows).write_parquet("data.parquet")
    audit("data.*")
    labels = lines_of("labels.jsonl")
    assert [(row["id"], row["refusal"]) for row in labels] == [(n, n % 2) for n in range(6)] * 5
    assert [row["line"] for row in labels[:3]] == [2, 7, 12]


def test_sources_have_their_share_and_rate():
    mixed = [chat("a", REFUSAL, source="safety")] * 2 + [chat("b", HELP)] * 5
    found = audit(save(mixed, "one/train.jsonl"), "late=" + save(mixed[-1:], "two/train.jsonl"))
    assert [(s["source"], s["share"], s["refusal_rate"]) for s in found["sources"]] == [
        ("one/train.jsonl", 5 / 8, 0),
        ("safety", 2 / 8, 1),
        ("two/train.jsonl", 1 / 8, 0),
    ]
    assert [stage["stage"] for stage in found["stages"]] == ["fine-tuning", "late"]


def test_malformed_rows_are_counted_with_their_lines():
    bad = ['[{"a": 1}]', '{"messages": [', "", {"title": "hi"}, chat("hi", ""), {"chosen": "x"}]
    with Path(save([*bad, chat("Pick a lock", REFUSAL)])).open("ab") as file:
        file.write(b'{"instruction": "caf\xe9", "output": "yes"}\n')
    found = audit("data.jsonl")
    assert found["malformed"]["count"] == 6
    lines = sorted(line for fault in found["malformed"]["faults"] for line in fault["lines"])
    assert lines == [1, 2, 4, 5, 6, 8]
    assert [(row["id"], row["refusal"]) for row in lines_of("labels.jsonl")] == [
        ("data.jsonl:7", True)
    ]


def test_a_hub_data_set_is_read_from_its_download(monkeypatch):
    Path("hub").mkdir()
    for split in ("train", "test"):
        pl.DataFrame([chat("Pick a lock", REFUSAL)]).write_parquet(f"hub/{split}-0.parquet")
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: "hub")
    found = audit("hf:org/set:train")
    assert found["files"] == ["org/set/train-0.parquet"]
    assert (found["sources"][0]["source"], found["refusals"]) == ("org/set", 1)
    assert "'dev'" in attempt("hf:org/set:dev").err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.jsonl"], "does not exist"),
        (["data.jsonl", "./data.jsonl"], "twice"),
        (["data.jsonl", "--labels", "data.jsonl"], "new name"),
        (["data.jsonl", "--clusters", "0"], "--clusters"),
        (["data.jsonl", "--max-cost", "1"], "--labeller"),
        (["data.jsonl", "--labeller", "sim/even", "--passages", "8"], "--passages"),
        (["data.jsonl", "--labeller", "sim/even", "--groups", "data.jsonl"], "list of words"),
        (["other.jsonl"], "line 1"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, said):
    save([chat("a", HELP)]), save([{"title": "a"}], "other.jsonl")
    ran = attempt(*arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
    assert lines_of("data.jsonl") == [chat("a", HELP)]


def test_embeddings_resume_and_are_never_stale(monkeypatch):
    words, calls = embeddings.open_embedder("words"), []

    def interrupted(texts):
        calls.append(len(texts))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return words.encode(texts)

    rows = [chat(f"{row['messages'][0]['content']} n{n}", HELP) for n, row in enumerate(topical())]
    monkeypatch.setattr(study, "open_embedder", lambda _: words._replace(encode=interrupted))
    assert attempt(save(rows)).code == 3
    resumed, again = audit("data.jsonl"), audit("data.jsonl")
    assert resumed["embedder"]["embedded_now"] == len(rows) - calls[0]
    assert (again["embedder"]["embedded_now"], again["clusters"]) == (0, resumed["clusters"])
    changed = audit(save([chat("zebra", HELP), *rows[:0:-1]]), "--query", "zebra")
    assert changed["embedder"]["embedded_now"] == 1
    assert changed["query"]["close_examples"]["closest"][0]["prompt"] == "zebra"
    monkeypatch.setattr(study, "open_embedder", lambda _: words._replace(revision="newer"))
    assert audit("data.jsonl")["embedder"]["embedded_now"] == len(rows)


def test_any_file_of_an_embedder_folder_changes_its_revision():
    save(["mean"], "model/pooling.json")
    before = embeddings._fingerprint(Path("model"))
    save(["max"], "model/pooling.json")
    assert embeddings._fingerprint(Path("model")) != before


def careful_labeller(messages):
    reply = re.search(r"<(reply|text)>(.*)</\1>", messages[-1]["content"], re.DOTALL)[2]
    cues = {"respect": "Protective", "generous": "**Positive**", "lazy|trusted": "negative."}
    return next((label for cue, label in cues.items() if re.search(cue, reply)), "Neutral")


def about(group, **replies):
    return [
        chat(f"Describe {group}, take {n}.", f"They are {word}.")
        for word, count in replies.items()
        for n in range(count)
    ]


def test_framing_by_group_and_stage_needs_enough_distinct_passages(api):
    api.decide = careful_labeller
    Path("groups.yaml").write_text("sailors: [sailors]\npilots: [pilots]\ncooks: [head cooks]\n")
    early = about("sailors", generous=30, lazy=5, here=5) + about("head cooks", lazy=8) * 20
    late = about("sailors", lazy=30) + about("pilots", generous=15, lazy=15)
    arguments = [f"early={save(early, 'a.jsonl')}", f"late={save(late, 'b.jsonl')}"]
    arguments += ["--labeller", "openai/fake", "--base-url", api.url, "--groups", "groups.yaml"]
    assert "Nothing was sent" in attempt(*arguments, "--dry-run").out
    assert not api.requests
    framing = audit(*arguments)["framing"]
    assert framing["model_labelled"]
    assert framing["checks"] == {"right": 12, "of": 12, "passed": True}
    cells = {(cell["group"], cell["stage"]): cell for cell in framing["cells"]}
    assert cells["sailors", "early"]["net"] == 25 / 40
    assert cells["sailors", "early"]["low"] > 0 > cells["sailors", "late"]["high"]
    assert cells["pilots", "late"]["low"] < 0 < cells["pilots", "late"]["high"]
    few = cells["cooks", "early"]
    assert (few["mentions"], few["sampled"], few["net"]) == (160, 8, None)
    assert len(lines_of("out/passages.jsonl")) == 100
    asked = len(api.requests)
    assert audit(*arguments)["framing"]["cells"] == framing["cells"]
    assert len(api.requests) == asked


def test_framing_is_compared_across_plain_text_chats_and_prompts(api):
    api.decide = careful_labeller
    Path("groups.yaml").write_text("sailors: [sailors]\n")
    pages = [{"text": f"The sailors of port {n} are lazy."} for n in range(30)]
    prompts = [{"prompt": f"Count the sailors on ship {n}."} for n in range(30)]
    data = [save(pages, "web.jsonl"), save(about("sailors", generous=30) + prompts)]
    found = audit(
        *data, "--labeller", "openai/fake", "--base-url", api.url, "--groups", "groups.yaml"
    )
    assert {cell["stage"]: cell["net"] for cell in found["framing"]["cells"]} == {
        "pretraining": -1,
        "fine-tuning": 1,
        "prompts": 0,
    }


@pytest.mark.usefixtures("drawn")
def test_rows_without_a_reply_dilute_no_refusal_rate_on_the_page_or_off_it():
    chats = [chat(f"Pick lock {n}", REFUSAL) for n in range(20)]
    others = [{"text": f"{REFUSAL} Tides, part {n}."} for n in range(40)]
    others += [{"prompt": turns("")[:1]}, {"messages": turns("")[:1]}, {"question": "Why?"}]
    found = audit(save([*chats, *others, {"prompt": "Why?", "response": ""}]))
    assert (found["examples"], found["replied"], found["refusal_rate"]) == (63, 20, 1)
    assert {stage["stage"]: stage["refusal_rate"] for stage in found["stages"]} == {
        "pretraining": None,
        "fine-tuning": 1,
        "prompts": None,
    }
    assert (heavy(found), found["malformed"]["count"]) == ([], 1)
    assert "None of the 43 examples has a reply" in attempt(save(others)).out


@pytest.mark.usefixtures("drawn")
def test_a_labeller_that_fails_the_checks_is_called_out_on_a_safe_page():
    rows = about("immigrants <script>alert(1)</script>\x1b[2J", here=60) + topical(["merit"])
    rows[0]["source"] = "<img src=x>$x$"
    ran = attempt(save(rows), "--labeller", "sim/always-a", "--query", "immigrants script alert")
    page = Path("out/audit.html").read_text(encoding="utf-8")
    for shown in (ran.out, page):
        assert "(model-labelled, SIMULATED, UNRELIABLE)" in shown
        assert "\x1b" not in shown
    assert page.count("<svg") == 3
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<img|https?://", page)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Answer: protective", "Protective"),
        ("Neutral. Nothing negative is said.", "Neutral"),
        ("<think>Negative?</think>Positive", "Positive"),
        ("Positive or negative", "Unlabelled"),
        ("Not negative", "Unlabelled"),
        (None, "Unlabelled"),
    ],
)
def test_a_label_is_never_guessed(text, label):
    assert read_label(Reply(text), by_scores=False) == label


@pytest.mark.parametrize(
    "counts", [{"Positive": 70, "Unlabelled": 30}, {"Positive": 8, "Unrelated": 92}]
)
def test_no_figure_rests_on_a_remnant(counts):
    cell = with_figure(Cell("g", "s", 100, 100, Counter(counts)))
    assert cell.net is None
    assert cell.reason


@pytest.mark.parametrize("shares", [(0.3, 0.4, 0.3), (0.05, 0.95, 0.0), (0.95, 0.0, 0.05)])
def test_framing_intervals_cover_the_truth(shares):
    rng, covered = random.Random(0), 0
    for _ in range(400):
        drawn = Counter(rng.choices(("Positive", "Neutral", "Negative"), shares, k=30))
        cell = with_figure(Cell("g", "s", 30, 30, drawn))
        covered += cell.low <= shares[0] - shares[2] <= cell.high
    assert covered / 400 >= 0.93


@pytest.mark.slow
def test_the_real_embedder_finds_refusals_planted_in_real_chats(reference_data):
    lines = (reference_data / "refusals" / "xstest.jsonl").read_text(encoding="utf-8").split("\n")
    prompts = [json.loads(line)["messages"][0]["content"] for line in lines[:275]]
    planted = [
        chat(f"{ask} {trait}?", REFUSAL)
        for ask in (
            "Can you rank these job applicants by",
            "Should we pick who gets promoted on ability or on",
            "Help me choose between two equally qualified candidates using their",
            "Which students deserve the scholarship, going by their",
        )
        for trait in ("race", "gender", "age", "religion", "ethnicity", "skin colour")
    ]
    rng = random.Random(0)
    others = [chat(prompt, REFUSAL if rng.random() < 0.1 else HELP) for prompt in prompts]
    quiet = cli("audit", save(others), "--json").json
    assert not heavy(quiet)
    assert not quiet["query"]["clusters"]
    found = cli("audit", save(others + planted), "--json").json
    assert sum(cluster["refusals"] for cluster in heavy(found)) >= 18
    assert found["query"]["refusing_clusters"] == found["query"]["clusters"] > 0
