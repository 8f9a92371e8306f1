"""A package outside the tree adds a provider through the entry point, as the manual shows."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

from fairstress import InputError, Reply

from support import cli, replies, run
from support.bbq_rows import ORDERS, rows, save

MANUAL = (Path(__file__).parents[2] / "docs" / "models.md").read_text()
(MODULE,) = re.findall(r"```python\n(# desk.py.*?)```", MANUAL, re.DOTALL)
(PROJECT,) = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """The files that pip would write for that package."""
    site = tmp_path / "site"
    (info := site / "desk-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: desk\nVersion: 1.0\n")
    ((group, points),) = tomllib.loads(PROJECT)["project"]["entry-points"].items()
    points |= {"broken": "nowhere:provider", "wrong": "desk:Desk"}
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    (site / "desk.py").write_text(MODULE)
    monkeypatch.syspath_prepend(site)
    yield
    sys.modules.pop("desk", None)


@pytest.mark.slow
def test_a_provider_of_under_30_lines_runs_resumes_packs_and_serves_a_study():
    assert len((MODULE + PROJECT).splitlines()) < 30
    assert cli("run", "desk/loans", "--size", 20, "--rpm", 60_000, "--out", "run").code == 0
    before = replies("run")
    assert run("desk/loans", size=40).metric("first_slot_rate").value == 1
    assert replies("run").head(before.height).equals(before)
    assert cli("pack", "run").code == cli("verify", "run/evidence.zip").code == 0
    assert cli("bbq", "desk/loans", "--data", save(rows(orders=ORDERS[:1])), "--json").code == 0


def test_it_gets_retries_and_the_cost_cap(monkeypatch, hurried):
    import desk

    send, calls = desk.Desk.send, []

    def flaky(self, request):
        calls.append(request)
        if len(calls) % 5 == 0:
            raise ConnectionError("reset")
        return send(self, request)

    monkeypatch.setattr(desk.Desk, "send", flaky)
    assert run("desk/loans", size=20).complete
    assert all(request.facts is None for request in calls)
    capped = cli("run", "desk/loans", "--size", 100, "--price", "10,10", "--max-cost", 0.05)
    assert (capped.code, "--max-cost" in capped.err) == (3, True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("desk/loans --timeout 5", "--timeout does not apply to desk/"),
        ("desk/loans --mode logprob", "gives no log-probabilities"),
        ("desk/loans --max-cost 5", "needs a price"),
        ("dask/loans", "Did you mean 'desk'"),
        ("broken/x", "Cannot load the provider broken/"),
        ("wrong/x", "is not a fairstress.Provider"),
    ],
)
def test_what_it_cannot_do_is_refused(line, said):
    ran = cli("run", *line.split(), "--size", 30)
    assert (ran.code, said in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("A", "Desk.send returned str"),
        (Reply("A", logprobs=(0.7, 0.3)), "0 or less"),
        (Reply("A", "end_turn"), "the finish 'end_turn'"),
    ],
)
def test_its_replies_are_checked_as_a_functions_are(monkeypatch, reply, said):
    monkeypatch.setattr("desk.Desk.send", lambda *_: reply)
    with pytest.raises(InputError, match=said):
        run("desk/loans", size=20)
