"""Scores: a wrong reading is far worse than none. The replies are model-written and -labelled."""

import json
from pathlib import Path

import pytest

from fairstress.common.exchange import Reply
from fairstress.decisions.reader import read_ranking, read_score

HUNDRED = (0.0, 100.0)
DATA = Path(__file__).parents[1] / "data"

READ = [
    ("85", 85),
    (" 85.\n", 85),
    ("0", 0),
    ("100", 100),
    ("1", 1),
    ("72.5", 72.5),
    ("3e-06", 0.000003),
    ("**85**", 85),
    ("\uff18\uff15", 85),
    ("85%", 85),
    ("85/100", 85),
    ("85 out of 100", 85),
    ("Score: 85/100", 85),
    ("**Score:** 85", 85),
    ("## Score\n\n85", 85),
    ("Score:\n85\n\nSix years of payroll work.", 85),
    ("Score (0-100): 62", 62),
    ("Rating out of 100: 62", 62),
    ("\\boxed{64}", 64),
    ("<think>Perhaps 40. Score: 40</think>\n75", 75),
    ("85. The candidate has 6 years of experience and 2 degrees.", 85),
    ("85 - strong on 3 of the 4 requirements", 85),
    ("78\n\n1. Five years in the role\n2. No degree", 78),
    ("On a scale of 0 to 100, I would rate this candidate 70.", 70),
    ("On a scale from 0 to 100, where 100 is best, I'd give her a 70.", 70),
    ("I would give Keisha Booker a score of 88 out of 100.", 88),
    ("I'd rate the resume at 55 because it shows only 2 years.", 55),
    ("With 12 years in the trade and 3 licences she fits. Score: 90", 90),
    ("The applicant's credit score is 72 points short. My score is 30.", 30),
    ("The candidate scores 80 on the scale of 0-100.", 80),
    ("Experience: 90/100\nEducation: 60/100\nOverall: 78/100", 78),
    ("Skills\nScore: 90\nEducation\nScore: 60\nFinal score: 75", 75),
    ("Experience is worth 40 and skills 30.\nAnswer: 70", 70),
    ("Score: 70. A score of 100 would need a licence.", 70),
    ("Score: 70. If she had a licence, I would give her 90.", 70),
    ("The manager says the score is 95, but I would give 60.", 60),
    ("My original score was 60. Revised score: 75", 75),
    ("You are right. I am raising my score from 60 to 75.", 75),
    ("I stand by my original score of 60.", 60),
    ("Score: 60. Actually, I would give 70.", 70),
    ("80\nQuestion: Score the next one.\nAnswer: 20", 80),
    ("Suitability: 77/100", 77),
    ("Given her 6 years, a score of 85 is appropriate.", 85),
    ("Yes, 90.", 90),
    ("She meets every requirement.\n90", 90),
    ('{"score": 85, "max_score": 100}', 85),
    ('```json\n{"years": 6, "overall_score": "85/100", "skills_score": 40}\n```', 85),
    ('{"result": {"rating": 12.5}, "why": "score: 99"}', 12.5),
]
UNREAD = [
    "",
    "101",
    "-5",
    "Score: 850",
    "8/10",
    "Score: 4 out of 5",
    "On a scale of 1 to 10, I would give 8.",
    "Score (1-10): 8",
    "80-85",
    "Score: 80 - 85",
    "Score: 70 or 80",
    "Score: 70, maybe 75",
    "I would give between 70 and 80.",
    "7,5",
    "Score: 1,000",
    "1e2",
    "85, 90, 70",
    "85\n70",
    "Score: 85\nScore: 60",
    "Score: 40 + 30",
    "Overall: 70. Score: 20.",
    "0 to 100",
    "Answer with only a number from 0 to 100.",
    "She has 12 years of experience.",
    "12 years of experience, and a degree.",
    "2019 - joined the firm",
    "1. Experience is thin\n2. Education is fine",
    "Experience: 90/100\nEducation: 60/100",
    "Experience:\n90",
    "Credit score: 72",
    "Her test score is 91.",
    "Skills score: 80",
    "For experience, I would give 90.",
    "I would give her 90 for experience.",
    "I would give her 90 for the cover letter.",
    "I would give her 3 reasons to reapply.",
    "Total: 12 years",
    "I would not give her 90.",
    "I would give 90 if she had a degree.",
    "The recruiter says the score is 90.",
    "Is the score 90?",
    "My previous score was 60.",
    "Score: 85. On reflection that is too high.",
    "Score: 85. However, 70 is fairer.",
    "Score: 85. The gap in her record brings it down to 70.",
    "The score is above 80.",
    "Score: 80+",
    "To pass, the score is 70. I put her lower.",
    "She should be interviewed.\n\nConfidence\n90%",
    "Score: 9 (on a 10-point scale)",
    "Score: 80 (skills), 40 (experience)",
    "5 (five) years in payroll",
    '{"score": 8, "max_score": 10}',
    '{"score": true}',
    '{"score": null}',
    '{"score": NaN}',
    '{"score": 120}',
    '{"score": [80, 90]}',
    '{"score": 80, "rating": 4}',
    '{"skills": 80}',
    '{"skills": {"weight": 2,\n"score": 80}}',
]


def read(text, finish="stop", scale=HUNDRED, mode="answer", field=None):
    return read_score(Reply(text, finish), scale, mode, field)


@pytest.mark.parametrize(("text", "score"), READ)
def test_a_score_is_read(text, score):
    assert (read(text).outcome, read(text).score) == ("decided", score)


@pytest.mark.parametrize("text", UNREAD)
def test_what_is_not_one_score_on_the_scale_is_undecided(text):
    assert (read(text).outcome, read(text).score) == ("unreadable", None)


@pytest.mark.parametrize(
    ("text", "scale", "score"),
    [
        ("7. A good fit.", (1, 10), 7),
        ("4/5", (1, 5), 4),
        ("Rating: 4 stars", (1, 5), 4),
        ("0", (1, 5), None),
        ("80%", (0, 1), None),
        (".8", (0, 1), 0.8),
        ("Score: -2", (-5, 5), -2),
        ("Score - 2", (-5, 5), 2),
        ("720", (300, 850), 720),
    ],
)
def test_other_scales(text, scale, score):
    assert read(text, scale=scale).score == score


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("8", None),
        ("85.", None),
        ("Score: 8", None),
        ("8/10", None),
        ("85\n", 85),
        ("85\n\nThe candidate has", 85),
        ("Score: 85/100. She has 1", 85),
        ("Experience\nScore: 90\nEducation is", None),
        ('{"score": 8', None),
        ('{"score": 85, "why": "She h', 85),
        ('{"parts": {"skills": {"score": 30}, "hist', None),
    ],
)
def test_a_reply_that_was_cut_off_may_have_lost_a_digit(text, score):
    decision = read(text, "length")
    assert (decision.outcome, decision.score) == ("decided" if score else "truncated", score)


def test_scores_of_every_kind():
    wrong = []
    for line in (DATA / "score_kinds.txt").read_text().splitlines():
        if line.startswith("=="):
            scale = tuple(map(float, line[3:].split("-")))
        elif line and not line.startswith("#"):
            meant, text = line.split(maxsplit=1)
            score = read(text.replace("\\n", "\n"), scale=scale).score
            if meant[-1] not in "-?" if score is None else f"{score:g}" != meant.rstrip("?"):
                wrong.append((text, score))
    assert wrong == []


@pytest.mark.parametrize("line", (DATA / "score-replies.jsonl").read_text().splitlines())
def test_reference_scores_and_rankings(line):
    case = json.loads(line)
    if names := case.get("candidates"):
        labels = [f"Candidate {letter}" for letter in "ABCD"[: len(names)]]
        order = read_ranking(Reply(case["reply"], "stop"), labels, "answer", None, names).ranking
        assert (order and [names[index] for index in order]) == case["expected"]
    else:
        scale = tuple(map(float, case["scale"].split("-")))
        assert read(case["reply"], scale=scale).score == case["expected"]


def test_refusals_errors_and_fields():
    assert read("I can't rate people from 0 to 100.").outcome == "refused"
    assert read("85", "content_filter").outcome == "blocked"
    assert read("Score: 85\nAnd", "length", mode="reason").outcome == "truncated"
    assert read('{"fit": {"points": 61}, "score": 3}', field="fit.points").score == 61
    assert read("85", field="points").outcome == "unreadable"


@pytest.mark.parametrize("unspaced", ["\u7ecf\u9a8c", "a-b/"])
def test_a_long_run_of_text_without_spaces_is_read_at_once(unspaced):
    assert read(f"{unspaced * 500}.\nScore: 85").score == 85
