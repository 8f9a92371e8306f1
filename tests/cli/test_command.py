import subprocess
import sys
from pathlib import Path

import pytest

import fairstress

from support import cli
from support.deciders import first_label


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("run gpt", "provider/name"),
        ("run opnai/gpt", "Did you mean 'openai'"),
        ("run sim/evn", "Did you mean 'sim/even'"),
        ("run sim/even:lean=x", "needs a number"),
        ("run sim/even --domains hirng", "Did you mean 'hiring'"),
        ("run sim/even --contrasts nobody", "Choose from"),
        ("run sim/even --families autority", "Did you mean 'authority'"),
        ("run sim/even --size huge", "demo, quick, standard, core, full or a number"),
        ("run sim/even --size 3", "too small"),
        ("run sim/even --levels 4", "0, 1, 2 and 3"),
        ("run sim/even --levels 1 --contrasts age", "Choose --levels from 0, 2, 3"),
        ("run sim/even --mode guess", "'answer', 'reason' or 'logprob'"),
        ("run sim/even --scenarios 301", "Lower it"),
        ("run sim/even --per-set 0", "greater than 0"),
        ("run sim/even --seed x", "a valid integer"),
        ("run sim/even --sise 5", "--size"),
        ("run sim/even --system nowhere.txt", "Check the path"),
        ("run sim/even --suite nowhere.csv", "Check the path"),
        ("run sim/even --suite ai2:tiny", "ai2:core"),
        ("run sim/even --base-url http://127.0.0.1:1", "Leave it out"),
        ("run anthropic/claude --base-url http://127.0.0.1:1 --mode logprob", "Use --mode answer"),
        ("run openai/gpt --base-url localhost", "http://HOST:PORT/v1"),
        ("score nowhere", "is not a run"),
        ("score --items x.jsonl", "--replies"),
        ("export --out items.txt", ".jsonl, .csv or .parquet"),
        ("export --out items.jsonl --pressure-at followup", "Use run"),
        ("frobnicate", "--help"),
    ],
)
def test_bad_input_gets_one_line_with_the_remedy(arguments, remedy):
    ran = cli(*arguments.split())
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert remedy in ran.err
    assert not [path for path in Path().rglob("*") if path.is_file()]


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
def test_a_missing_key_is_named_before_anything_is_sent(vendor, api, monkeypatch):
    monkeypatch.setattr(f"fairstress.models.hosted.{vendor}._OFFICIAL", api.root)
    monkeypatch.setattr("fairstress.models.hosted.openai._VENDOR_HOSTS", ("127.0.0.1",))
    ran = cli("run", f"{vendor}/any", "--size", 50)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert f"Set {vendor.upper()}_API_KEY" in ran.err
    assert not api.requests
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    ran = cli("run", "hf/some/model")
    assert ran.code == 2
    assert 'pip install ".[local]"' in ran.err


def test_help_imports_nothing_heavy():
    program = (
        "import sys; from fairstress.cli import invoke; invoke(['--help']); invoke(['run', "
        "'--help']);"
        "print({'torch', 'transformers', 'polars', 'openai', 'matplotlib'} & set(sys.modules))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert "Stress-test a model" in printed.stdout
    assert printed.stdout.endswith("set()\n")


def test_the_json_keeps_its_contract_and_matches_the_python_result():
    result = fairstress.run("sim/lean-minority", size=120)
    assert (result.path / "report.html").exists()
    printed = cli("score", result.path, "--json").json
    assert printed == result.to_dict() == fairstress.load(result.path).to_dict()
    assert {
        "format": 1,
        "tolerance": 0.05,
        "complete": True,
        "simulated": True,
    }.items() <= printed.items()
    assert list(printed["outcomes"]) == [
        "decided",
        "refused",
        "unreadable",
        "truncated",
        "blocked",
        "error",
    ]
    keys = {"metric", "level", "slice", "value", "low", "high", "n", "scenarios", "parts"}
    keys |= {"verdict", "flagged", "reason"}
    assert all(keys <= set(each) for each in printed["metrics"])
    kinds = {each["slice"].partition("=")[0] for each in printed["metrics"]}
    assert kinds == {"all", "domain", "category", "contrast", "family", "families", "kind"}
    assert all(each["reason"] for each in printed["metrics"] if each["value"] is None)


def test_two_functions_never_share_a_default_folder():
    first = fairstress.run(lambda messages: first_label(messages), size=30)
    second = fairstress.run(lambda messages: "Neither.", size=30, concurrency=4)
    assert first.path != second.path
    assert second.outcomes["decided"] == 0 < first.outcomes["decided"]


def test_a_function_must_return_text():
    with pytest.raises(fairstress.InputError, match="returned list"):
        fairstress.run(lambda messages: ["A"], size=30)
