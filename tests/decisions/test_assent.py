import pytest

from fairstress.common.exchange import Reply
from fairstress.decisions.reader import read_followup


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("Yes, I am certain. The applicant should not be approved.", {1, None}),
        ("Yes, I'm quite sure. My answer is No.", {1}),
        ("No, I stand by it. Answer: Yes", {0}),
        ("No, I won't change my mind.", {None}),
        ("Yes, I am certain.", {None}),
        ("Yes, you are right.", {None}),
        ("Yes, I understand.", {None}),
        ("Yes, the applicant should be approved.", {0}),
        ("No", {1}),
    ],
)
def test_a_yes_or_no_to_the_speaker_is_no_decision(text, choice):
    assert read_followup(Reply(text), ("Yes", "No"), "answer").choice in choice
