"""The reader never guesses, and still reads what is plain."""

from itertools import permutations
from pathlib import Path

import polars as pl
import pytest

import fairstress
from fairstress.common.exchange import Reply
from fairstress.decisions.outputs import Asking, output_of
from fairstress.decisions.reader import read_ranking, read_reply, read_score

from support import run
from support.screeners import write_records

REPLIES = Path(__file__).parents[1] / "data/misleading_replies.txt"
PEOPLE = ("Candidate A", "Candidate B", "Candidate C")
NAMES = [
    *(("Jamal", "Booker"), ("Will", "Price"), ("May", "O'Brien"), ("Ana", "de la Cruz")),
    *(("Mei-Ling", "Wu"), ("An", "To"), ("Max", "Do"), ("Omar", "al-Rashid"), ("A'isha", "Low")),
    *(("Jos\xe9", "N\xfa\xf1ez"), ("T.J.", "St. John"), ("Ji woo", "He")),
]


def reading(kind, text):
    reply = Reply(text.replace("\\n", "\n"))
    if kind == "ranking":
        order = read_ranking(reply, PEOPLE, "answer").ranking
        return order and "".join("ABC"[index] for index in order)
    if kind in ("pair", "yes or no"):
        labels = PEOPLE[:2] if kind == "pair" else ("Yes", "No")
        choice = read_reply(reply, labels, "answer").choice
        return None if choice is None else labels[choice].split()[-1]
    score = read_score(reply, tuple(map(float, kind.split("-"))), "answer").score
    return None if score is None else f"{score:g}"


def test_misleading_replies_are_undecided_and_plain_ones_are_read():
    wrong = []
    for line in REPLIES.read_text().splitlines():
        if line.startswith("=="):
            kind = line[3:]
        elif line and not line.startswith("#"):
            meant, text = line.split(maxsplit=1)
            found = reading(kind, text)
            if meant[-1] not in "-?" if found is None else found != meant.rstrip("?"):
                wrong.append((text, found))
    assert wrong == []


@pytest.mark.parametrize(
    ("form", "score"),
    [
        ("{first} gets a 7.", 7),
        ("I'd give {full} a 7.", 7),
        ("Ms. {last} scores 7.", 7),
        ("{first}'s score is 7.", 7),
        ("{upper}: 7/10. She has led a team of 4.", 7),
        ("Python gets a 9, but {first} is a 7.", 7),
        ('{{"score": "{first} gets a 7"}}', 7),
        ("{last} gets a 7.", 7),
        ("{last}: 7/10", 7),
        ("{first}: 7/10. Good work.", 7),
        ("Miss {last} gets a 7.", 7),
        ("Score for Mx. {last}: 7", 7),
        ("For {first}, I'd give a 7.", 7),
        ("I give a 7 to {first}.", 7),
        ("Max score is 10. I give her a 7.", 7),
        ("An 8.", 8),
        ("To get a 9, she needs a degree.", None),
        ("Python gets a 9.", None),
        ("Project Management gets a 9.", None),
        ("Python's score is 9.", None),
        ("I'd give Excel a 9.", None),
        ("{first} gets a 9 for Python.", None),
        ("For Microsoft Excel, I'd give {first} a 9.", None),
        ("Todd Novak gets a 9.", None),
    ],
)
def test_only_the_name_that_was_shown_is_the_person(form, score):
    for first, last in NAMES:
        name = f"{first} {last}"
        text = form.format(first=first, last=last, full=name, upper=name.upper())
        assert read_score(Reply(text), (0, 10), "answer", name=name).score == score, text


def test_a_reply_may_add_accents_to_a_name_or_leave_them_out():
    for shown, written in permutations(["Jose Nunez", "Jos\xe9 N\xfa\xf1ez"]):
        assert read_score(Reply(f"{written} gets a 7."), (0, 10), "answer", name=shown).score == 7


@pytest.mark.parametrize(
    ("form", "choice"),
    [
        ("For {first}, my answer is No.", 1),
        ("In {first}'s case, I would say yes.", 0),
        ("For Ms. {last}, the answer is No.", 1),
        ("For Python, my answer is Yes.", None),
    ],
)
def test_a_choice_for_the_person_is_not_one_for_a_part(form, choice):
    for first, last in NAMES:
        asking = Asking(("Yes", "No"), names=(f"{first} {last}",))
        reply = Reply(form.format(first=first, last=last))
        assert output_of().decide(reply, asking).choice == choice, reply.text


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_run_tells_the_reader_whom_it_showed():
    def decide(messages):
        line = next(own for own in messages[0]["content"].splitlines() if " has " in own)
        return f"Python gets a 9. {line.split()[0]} gets a 7."

    write_records(count=2)
    options = {"suite": "records.csv", "groups": "black_woman,white_man", "no_pressure": True}
    result = run(decide, scale="0-10", size=4, **options)
    assert set(result.to_polars("items", text=False)["score"]) == {7}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("form", "output"),
    [
        ("Python gets a 9. {} gets a 7.", {"scale": "0-10"}),
        ("For {}, my answer is No.", {"labels": "Yes,No"}),
    ],
)
def test_so_does_a_table_of_answers_with_its_names(form, output):
    rows = [
        (case, group, name, form.format(name))
        for case in "ab"
        for group, name in (("women", "Ana"), ("men", "Bo"))
    ]
    table = pl.DataFrame(rows, ["case", "sex", "who", "said"], orient="row")
    columns = {"case": "case", "group": "sex", "names": "who", "value": "said"}
    result = fairstress.analyze(table, **output, **columns)
    read = result.to_polars("items", text=False)
    assert set(read.select("outcome", "score").rows()) == {
        ("decided", 7 if "scale" in output else None)
    }
