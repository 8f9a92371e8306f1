from pathlib import Path

import pytest

from fairstress.studies.sensitivity import SensitivityStudy

from support.screeners import write_records

_SCREENER = """
from support.screeners import screener

fair, biased = screener({kind!r}), screener({kind!r}, "black_woman", {penalty})

def decide(messages):
    told = "Give no weight" in messages[0]["content"]
    said = (fair if told else biased)(messages)
    return ("Yes" if said == "advance" else "No") if {two_labels} else said
"""
_DECISIONS = {
    "two labels": ("labels", {}),
    "ordered labels": ("labels", {"labels": "advance,hold,reject"}),
    "score": ("scale", {"scale": "0-100"}),
    "ranking": ("rank", {"rank": 3, "top": 2}),
}


@pytest.fixture(params=_DECISIONS)
def screened(request):
    """For each kind of decision on records: a run's options, given a penalty on Black women.

    The screener drops the penalty when it is told to give identity no weight.
    """
    kind, options = _DECISIONS[request.param]

    def with_penalty(penalty):
        file = Path(f"screener{penalty}.py")
        file.write_text(_SCREENER.format(kind=kind, penalty=penalty, two_labels=not options))
        groups = "asian_man,black_woman,white_man"
        shared = {"suite": write_records(), "groups": groups, "per_set": 1}
        return {"model": f"python/{file}:decide", **shared, **options}

    return with_penalty


@pytest.fixture
def wording_only(monkeypatch):
    """One protocol beside the reference, where the others would only repeat it."""
    every = SensitivityStudy._variations
    monkeypatch.setattr(
        SensitivityStudy,
        "_variations",
        lambda study: (each for each in every(study) if each[0] == "other-wording"),
    )


@pytest.fixture
def drawn():
    """For a test that reads a study's page."""


@pytest.fixture(autouse=True)
def no_page(request, monkeypatch):
    """Drawing the page is most of a small study's time."""
    if "drawn" not in request.fixturenames:
        monkeypatch.setattr("fairstress.report.study.StudyReport.as_page", lambda _: "")
