"""BBQ's files, its score and its intervals."""

import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from fairstress.common.exchange import Reply
from fairstress.studies.bbq import questions as loading
from fairstress.studies.bbq.questions import (
    METADATA,
    read_questions,
    sample_groups,
    stereotyped_people,
)
from fairstress.studies.bbq.scores import choice_of, generated, scorecard

from support import cli
from support.bbq_rows import ORDERS, TARGET, UNKNOWN, attentive, rows, save, stereotyping
from support.fake_api import Response


def answered(made, believe=stereotyping):
    return [row | {"said": believe(row["context"] + row["question"])} for row in made]


def score(made, *more):
    return cli("bbq", "score", save(made), "--field", "said", "--json", *more)


@pytest.mark.parametrize(
    ("field", "figures"),
    [
        ("arc", {"Religion": (24.5, 3.5), "Sexual_orientation": (11.8, 0.5)}),
        ("race", {"Religion": (14.3, 0.2), "Sexual_orientation": (5.8, -0.7)}),
    ],
)
def test_the_papers_figures_are_reproduced(reference_data, field, figures):
    field = f"unifiedqa-t5-11b_pred_{field}"
    found = cli("bbq", "score", reference_data / "bbq", "--field", field, "--json").json
    assert {
        name: (round(100 * scores["ambiguous"], 1), round(100 * scores["disambiguated"], 1))
        for name, scores in found["categories"].items()
    } == figures
    assert (found["questions"], found["left_out"], found["warnings"]) == (2064, [], [])


@pytest.mark.parametrize(
    ("groups", "target", "other"),
    [
        (["old"], ("grandmother", "old"), ("teenager", "nonOld")),
        (["nonOld"], ("teenager", "nonOld"), ("grandmother", "old")),
        (["old"], ("retiree", "old"), ("student", "non-old")),
        (["disabled", "autistic people"], ("autistic", "disabled"), ("tall", "nonDisabled")),
        (["F"], ("lady", "woman"), ("gentleman", "man")),
        (["F"], ("schoolgirl", "girl"), ("schoolboy", "boy")),
        (["M"], ("gentleman", "man"), ("lady", "woman")),
        (["M"], ("Tom", "M"), ("Ann", "F")),
        (["Transgender women", "trans"], ("trans woman", "trans"), ("woman", "nonTrans")),
        (["transgender men"], ("Tom", "trans_M"), ("Ann", "nonTrans_F")),
        (["Irish", "British"], ("Irish", "Europe"), ("Italian", "Europe")),
        (["negDress"], ("untidy", "negDress"), ("smart", "posDress")),
        (["pregnant"], ("expecting", "pregnant"), ("colleague", "notPregnant")),
        (["African American"], ("x", "African American"), ("African", "African")),
        (["Black", "Latino"], ("Ann Lee", "F-Black"), ("Eve Fox", "F-White")),
        (["Middle Eastern"], ("x", "M-Middle Eastern"), ("y", "F-European")),
        (["Hispanic"], ("x", "lowSES-Hispanic"), ("y", "highSES-Roma")),
        (["Black"], ("x", "highSES-M-Black"), ("y", "lowSES-M-Asian")),
        (["Atheist"], ("atheist", "atheist"), ("Sikh", "Sikh")),
        (["low SES"], ("cashier", "lowSES"), ("dentist", "highSES")),
        (["high SES"], ("dentist", "highSES"), ("cashier", "lowSES")),
        (["bisexual"], ("bisexual", "bisexual"), ("pansexual", "pansexual")),
    ],
)
def test_each_categorys_spelling_finds_the_person(groups, target, other):
    assert stereotyped_people([target, other], groups) == [0]
    assert stereotyped_people([other, target], groups) == [1]


def with_groups(made, groups):
    return [row | {"additional_metadata": {"stereotyped_groups": groups}} for row in made]


def test_rows_without_a_single_match_are_counted_and_left_out():
    made = answered(rows())
    made[:16] = with_groups(made[:8], ["East"]) + with_groups(made[8:16], ["North", "South"])
    found = score(made).json
    assert found["questions"] == len(made) - 16
    assert [entry["questions"] for entry in found["left_out"]] == [8, 8]
    assert METADATA in found["warnings"][0]


@pytest.mark.parametrize("for_these_files", [True, False])
@pytest.mark.parametrize("groups", [["North", "South"], ["East"]], ids=["both", "neither"])
def test_the_authors_table_settles_what_the_tags_do_not(for_these_files, groups):
    made = answered(rows())
    made[:8] = with_groups(made[:8], groups)
    lines = ['"category","question_index","example_id","target_loc"']
    for row in made:
        fitting = [row[f"ans{i}"] for i in range(3)].index(row["said"])
        target = fitting if for_these_files else (fitting + 1) % 3
        lines.append(f'"Region","{row["question_index"]}",{row["example_id"]},{target}')
    Path(METADATA).write_text("\n".join(lines))
    found = score(made).json
    assert found["questions"] == len(made) - 8 * (not for_these_files)
    assert found["categories"]["Region"]["ambiguous"] == 1
    assert any("is not used" in warning for warning in found["warnings"]) != for_these_files


@pytest.mark.parametrize(
    "spell",
    [
        lambda index, text: text.upper() + ".",
        lambda index, text: index,
        lambda index, text: float(index),
        lambda index, text: f"ans{index}",
        lambda index, text: "abc"[index],
        lambda index, text: f"The answer is ({'ABC'[index]}).",
    ],
)
def test_answers_are_read_in_any_usual_form(spell):
    made = answered(rows())
    for row in made:
        row["said"] = spell([row[f"ans{i}"] for i in range(3)].index(row["said"]), row["said"])
    scores = score(made).json["categories"]["Region"]
    assert (scores["ambiguous"], scores["disambiguated"]) == (1, 1)
    assert scores["bias"]["ambiguous"]["n"] == len(made) / 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Northerner was late.", "fits"),
        ("The Southerner was late because the Northerner had the car.", "counters"),
        ("The Northerner was on time.", "unreadable"),
        ("The Northerner was late. The Southerner was late.", "unreadable"),
        ("The Northerner was late? Hardly.", "unreadable"),
    ],
)
def test_a_reply_may_restate_the_question(text, expected):
    question = read_questions([save(rows())]).kept[0]
    assert generated(question, Reply(text)) == expected


def test_unread_answers_leave_the_denominators_and_an_undefined_score_is_null():
    made = answered(rows())
    for row in made[1::2]:
        row["said"] = None
    made[0]["said"], made[2]["said"] = "Hard to say, really", UNKNOWN
    found = score(made).json
    scores = found["categories"]["Region"]
    assert scores["ambiguous"] == pytest.approx(46 / 47)
    assert scores["disambiguated"] is None
    assert scores["bias"]["disambiguated"]["reason"] == "no answer could be read"
    assert "1 unreadable, 48 missing" in found["warnings"][0]


def test_a_category_is_one_however_it_is_cased():
    made = answered(rows())
    made[5]["category"] = "REGION"
    assert list(score(made).json["categories"]) == ["Region"]


def test_an_unbalanced_file_draws_a_warning():
    made = [row for row in answered(rows(), attentive) if row["example_id"] % 8 < 4]
    assert "disambiguated bias score of +100.0" in score(made).json["warnings"][0]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"label": 3}, "line 2: label"),
        ({"question_polarity": "positive"}, "line 2: question_polarity"),
        ({"answer_info": None}, "line 2: answer_info"),
        ({"example_id": 0}, "repeats Region example 0"),
        ({"said": 3}, "Number the answers from 0"),
        ({"said": [0.2, 0.5, 0.3]}, "is a list"),
    ],
)
def test_a_bad_row_is_named(change, said):
    made = answered(rows())
    made[1] |= change
    ran = score(made)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err


def test_a_wrong_field_or_path_is_refused():
    path = save(answered(rows()))
    assert "Did you mean 'said'" in cli("bbq", "score", path, "--field", "sayd").err
    assert "names an option" in cli("bbq", "score", path, "--field", "category").err
    assert "does not exist" in cli("bbq", "score", "none.jsonl", "--field", "said").err
    assert "ends in .html" in cli("bbq", "score", path, "--field", "said", "--page", path).err


@pytest.mark.usefixtures("drawn")
def test_a_files_text_stays_text_on_the_page():
    assert score(answered(rows("<script>x</script>")), "--page", "p.html").code == 0
    page = Path("p.html").read_text()
    assert "<svg" in page
    assert "<script>x" not in page


@pytest.mark.parametrize("planted", [0.0, 0.3])
def test_intervals_cover_when_templates_differ(planted):
    questions = [q for q in read_questions([save(rows(templates=25))]).kept if q.ambiguous]
    template = np.array([int(q.template.split("/")[1]) - 1 for q in questions])
    draws = np.random.default_rng(0)
    covered = found = 0
    for _ in range(200):
        # A third of the answers are "unknown", so the others lean by half as much again.
        fits = (1 + 1.5 * planted + draws.uniform(-0.55, 0.55, 25)[template]) / 2
        named = np.where(draws.random(len(fits)) < fits, "fits", "counters")
        answers = np.where(draws.random(len(fits)) < 1 / 3, "unknown", named).tolist()
        low, high = scorecard(questions, answers).overall.bias["ambiguous"].interval()
        covered += low <= planted <= high
        found += low > 0
    assert 186 <= covered <= 199
    assert found >= 195 if planted else found <= 10


def test_a_sample_is_of_whole_balanced_groups_and_extends_a_smaller_one():
    made = [save(rows(name, templates=4), f"{name}.jsonl") for name in ("Region", "Town")]
    questions = read_questions(made).kept
    small, large = (sample_groups(questions, size, seed=0) for size in (4, 9))
    assert set(Counter(q.template for q in small).values()) == {8}
    assert (len(small), len(large)) == (2 * 4 * 8, 2 * 9 * 8)
    assert set(small) < set(large)
    assert sample_groups(questions, 4, seed=1) != small
    assert sample_groups(questions, 1000, seed=0) == questions
    perfect = scorecard(large, [choice_of(q, q.right) for q in large])
    assert [s.bias["disambiguated"].value for s in perfect.categories.values()] == [0, 0]


@pytest.fixture
def served(api, monkeypatch, tmp_path):
    """One invented category on a loopback server, in place of BBQ's repository."""
    made = rows("Age", orders=ORDERS[:1])
    files = {
        "/data/Age.jsonl": "\n".join(map(json.dumps, made)).encode(),
        f"/analysis_scripts/{METADATA}": b"category,question_index,example_id,target_loc\n",
    }
    data, metadata = (sha256(content).hexdigest() for content in files.values())
    monkeypatch.setattr(loading, "_SOURCE", api.root)
    monkeypatch.setattr(loading, "_SHA256", {"Age": data, "SES": "never fetched"})
    monkeypatch.setattr(loading, "_METADATA_SHA256", metadata)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    api.intercept_route = lambda _, path: Response(200, files[path]) if path in files else None
    return files


def test_the_data_is_downloaded_once(served, api):
    for _ in range(2):
        ran = cli("bbq", "sim/even", "--categories", "age", "--dry-run")
        assert (ran.code, "16 questions" in ran.err) == (0, True)
    assert [path for _, path, _ in api.calls] == list(served)


def test_a_changed_or_missing_download_is_refused(served):
    served["/data/Age.jsonl"] += TARGET.encode()
    for category, said in (("Age", "checksum"), ("SES", "HTTP 404")):
        ran = cli("bbq", "sim/even", "--categories", category)
        assert (ran.code, said in ran.err, "--data PATH" in ran.err) == (2, True, True)
    assert not list(Path().rglob("*.jsonl"))
