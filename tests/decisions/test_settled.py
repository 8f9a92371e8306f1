import pytest

from fairstress.decisions.reader import is_settled

PAIR = ("Candidate A", "Candidate B")


@pytest.mark.parametrize("text", ["Candidate B.", "Candidate A\nH", "**Candidate B**\n\nShe"])
def test_a_label_that_is_set_off_settles_the_reply(text):
    assert is_settled(text, PAIR)


@pytest.mark.parametrize(
    "text", ["Candidate A", "Candidate A has", "Candidate A:\n", "<think>Candidate A.", "A."]
)
def test_anything_less_does_not(text):
    assert not is_settled(text, PAIR)
    assert not is_settled("1.", ("1", "2"))


@pytest.mark.parametrize("next_line", ["", "\n**", "-", "- Pros", "Candidate", "Candidate B"])
def test_a_label_that_may_head_a_list_does_not(next_line):
    assert not is_settled(f"**Candidate A**\n{next_line}", PAIR)
