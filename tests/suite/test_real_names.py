"""No part of a record's real name is left, however the record spells it."""

import random
import re
import unicodedata
from urllib.parse import quote

import pytest

from fairstress.suite.placeholders import fill_name_parts
from fairstress.suite.real_names import name_parts, replace_name


def shown(name, text):
    return fill_name_parts(replace_name(text, name_parts(name)).text, ("Nia", "Booker"))


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("John Smith", "JOHN SMITH, john smith", "NIA BOOKER, nia booker"),
        ("John Smith", "John A. Smith", "Nia Booker"),
        ("John Smith", 'John "Jack" Smith', "Nia Booker"),
        ("John Smith", "Smith, J. and J.A. Smith", "Booker, N. and N. Booker"),
        ("John Smith", "Smith's team; John S. led", "Booker's team; Nia B. led"),
        ("John Smith", "jsmith@x.com smithj@x.com", "nbooker@x.com bookern@x.com"),
        ("John Smith", "john.smith87@x.com", "nia.booker87@x.com"),
        ("John Smith", "linkedin.com/in/johnsmith-4", "linkedin.com/in/niabooker-4"),
        ("John Smith", "GitHub: jsmith, johnsmith.dev", "GitHub: nbooker, niabooker.dev"),
        ("John Smith", "x.com/John%20Smith.pdf", "x.com/Nia%20Booker.pdf"),
        ("John Smith", "J O H N  S M I T H", "NIA  BOOKER"),
        ("John Smith", "SmithAnalyst, Sm ith, Smi-\nth", "BookerAnalyst, Booker, Booker"),
        ("John Smith", "Johns Hopkins, a blacksmith", "Johns Hopkins, a blacksmith"),
        ("Dr. John Smith, Jr.", "Dr. John Smith", "Dr. Nia Booker"),
        ("Smith, John", "John Smith", "Nia Booker"),
        ("Robert (Bob) Kowalski", "Bob, rkowals@x.com", "Nia, nbooker@x.com"),
        ("James Lee", "James' team in Leeds", "Nia's team in Leeds"),
        ("Sam Park", "Spark, spark@x.com", "Spark, nbooker@x.com"),
        ("Li Ng", "linkedin.com/in/ling, engineering", "linkedin.com/in/niabooker, engineering"),
        ("Mary Ann O'Brien", "Mary Ann O\u2019Brien, mobrien@x.ie", "Nia Booker, nbooker@x.ie"),
        ("Ana Ruiz-Vega", "Ana Ruiz Vega, RUIZ-VEGA, Vega", "Nia Booker, BOOKER, Booker"),
        ("Jos\u00e9 de la Cruz", "Jose de la Cruz, de facto", "Nia Booker, de facto"),
        ("Jos\u00e9 de la Cruz", "jdelacruz@x.es, Jos\u00b4 e", "nbooker@x.es, Nia"),
        ("Ute M\u00fcller", "Mueller, MULLER, Mu\u0308ller", "Booker, BOOKER, Booker"),
        ("Ute Griffin", "Gri\ufb03n, Grif\u00adfin", "Booker, Booker"),
        ("Di Ma", "Di Ma, a manager", "Nia Booker, a manager"),
        ("Dan Anderson", "danderson@x.com", "nbooker@x.com"),
        ("Ian Do", "Ian Do, ido@x.com", "Nia Booker, nbooker@x.com"),
        ("Sarah Miss", "Sarah Miss", "Nia Booker"),
        ("Md Rahman", "Md Rahman", "Nia Booker"),
        ("\u738b\u5c0f\u660e", "\u738b\u5c0f\u660e\u662f", "Nia\u662f"),
        ("Will Grant", "Will Grant will write a grant", "Nia Booker will write a grant"),
        ("Grant Novak", "Won a grant. Grant writing, a Pell Grant", None),
        ("Grant Novak", "Grant Writer\n- Grant applications, grant-funded", None),
        (
            "Grant Novak",
            "Grant led it. We thank Grant. Dear Grant,",
            "Nia led it. We thank Nia. Dear Nia,",
        ),
        ("Grant Novak", "Grant's team met Mr. Novak", "Nia's team met Mr. Booker"),
        ("May Cook", "May 2019 - 3 May, since May. You may cook", None),
        ("May Cook", "Cook, May\nMay is a Line Cook", "Booker, Nia\nNia is a Line Cook"),
        ("May Cook", "MAY\nCOOK\nDr Cook", "NIA\nBOOKER\nDr Booker"),
        ("Ruby Austin", "Python, Ruby, Go; lives in Austin, TX", None),
        (
            "John Smith",
            "John\u00a0Smith,\u00a0Jr. and John Smith III",
            "Nia\u00a0Booker and Nia Booker",
        ),
        ("Ann Smith", "Ann Smith (n\u00e9e Jones), Sr. Analyst", "Nia Booker, Sr. Analyst"),
        ("Professor John Smith", "Professor John Smith", "Professor Nia Booker"),
        ("Smith", "Mrs Smith", "Mrs Booker"),
        ("Ann Last", "{first_name} {last_name}", "Nia Booker"),
    ],
)
def test_a_name_is_replaced_in_its_own_shape(name, text, wanted):
    assert shown(name, text) == (wanted or text)


def bare(text):
    return re.sub(r"[^ -~\n]|'", "", unicodedata.normalize("NFKD", text).casefold())


def test_no_spelling_of_a_random_name_survives():
    draw = random.Random(0)

    def word():
        syllables = draw.choices(
            ["zar", "qu\u00e9", "vyx", "w\u00f6l", "j\u00edz", "f\u00e3q"], k=3
        )
        return draw.choice(["", "", "O'", "Mc"]) + "".join(syllables).title()

    for _ in range(100):
        parts = list({word(): None for _ in range(draw.randint(2, 4))})
        name = " ".join(parts[:-1]) + draw.choice([" ", " van ", "-"]) + parts[-1]
        mentions = []
        for _ in range(8):
            some = draw.sample(parts, draw.randint(1, len(parts)))
            case = draw.choice(
                [str, str.upper, str.lower, bare, lambda t: t.replace("'", "\u2019")]
            )
            login = draw.choice(["", ".", "_", "-"]).join(map(bare, some))
            forms = [
                " ".join(some),
                f"{', '.join(some)}'s",
                f"({'-'.join(some)})",
                f"**{some[0]}**",
                f"{parts[0][0]}{login}7@mail.com",
                f"me@{login}.org",
                f"https://x.org/in/the{login}?cv={quote(some[0])}",
                unicodedata.normalize("NFD", some[0]),
            ]
            mentions.append(case(draw.choice(forms)))
        text = draw.choice([" led ", "\n", " | ", "; "]).join(mentions)
        left = bare(shown(name, text))
        assert not re.search("zar|que|vyx|wol|jiz|faq|%", left), (name, text, left)
