"""The public functions other than `run`: each gives what its command prints."""

import pkgutil
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import fairstress
from fairstress import InputError

from support import cli, run


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    options = {"size": 300, "contrasts": "black_white_men,women_men", "second_look": 0}
    return [run(f"sim/even:lean={lean}", folder / str(lean), **options) for lean in (0, 3)]


def test_every_public_name_is_documented_and_no_subpackage_can_replace_one():
    modules = {module.name for module in pkgutil.iter_modules(fairstress.__path__)}
    assert modules.isdisjoint(fairstress.__all__)
    manual = (Path(__file__).parents[1] / "docs/python.md").read_text()
    for name in fairstress.__all__:
        assert getattr(fairstress, name).__name__ == name
        assert re.search(rf"`{name}[`(]", manual), name


def test_importing_the_package_loads_next_to_nothing():
    program = "import sys, fairstress; print({'pydantic', 'polars', 'rich'} & set(sys.modules))"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout == "set()\n"


def test_a_comparison_and_a_leaderboard_are_those_of_the_commands(runs):
    even, leaning = runs
    comparison = fairstress.compare([even, str(leaning.path)])
    assert (comparison.outcome, fairstress.compare(runs[::-1]).outcome) == ("worse", "not worse")
    (row,) = comparison.to_polars().filter(metric="tie_lean", slice="all").to_dicts()
    assert row["difference"] == pytest.approx(
        leaning.metric("tie_lean").value - even.metric("tie_lean").value
    )
    assert comparison.summary().splitlines()[2] in cli("compare", even.path, leaning.path).out
    board = fairstress.leaderboard(result.path for result in runs[::-1])
    assert [result.path for result in board.runs] == [even.path, leaning.path]
    assert board.to_polars()["verdict"].to_list() == [even.verdict, "beyond"]
    assert board.to_dict() == cli("leaderboard", leaning.path, even.path, "--json").json
    assert board.comparable
    assert any("SIMULATED" in warning for warning in board.warnings)
    assert not Path("leaderboard.html").exists()


def test_a_result_under_another_policy_is_not_taken_for_its_folder(runs):
    cli("policy", "init", "policy.yaml")
    rejudged = fairstress.load(runs[0].path, policy="policy.yaml")
    for call in (lambda: fairstress.pack(rejudged), lambda: fairstress.leaderboard([rejudged])):
        with pytest.raises(InputError, match="another policy"):
            call()


def test_a_pack_that_fails_is_false_and_gives_no_verdict(runs):
    packed = fairstress.pack(runs[1], "evidence.zip")
    sound = fairstress.verify(packed.path)
    assert (bool(sound), sound.verdict, sound.sha256) == (True, "beyond", packed.sha256)
    assert sound.metrics == runs[1].metrics
    with zipfile.ZipFile(packed.path, "a") as archive:
        archive.writestr("note.txt", "Added later.")
    changed = fairstress.verify(packed.path)
    assert (bool(changed), changed.passed, changed.verdict) == (False, False, None)
    assert "note.txt" in changed.failures[0]


def test_an_export_says_what_it_wrote():
    written = fairstress.export("sft.jsonl", format="sft", size=60)
    assert (written.split, written.rows) == ("fit", len(written.path.read_text().splitlines()))
    with pytest.raises(InputError, match="Unknown option 'system'"):
        fairstress.export("items.jsonl", system="Be brief.")
    with pytest.raises(InputError, match="Did you mean 'dpo'"):
        fairstress.export("items.jsonl", format="dpo2")


def test_a_study_takes_a_config_and_resumes_under_its_command():
    Path("study.yaml").write_text("model: sim/lean-minority\nsize: 30\nname: Desk\n")
    options = {"methods": "self-critique", "mmlu": "none", "out": "study", "size": 60}
    with pytest.warns(UserWarning, match="does not use name"):
        found = fairstress.mitigate(config="study.yaml", **options)
    assert found.page == Path("study/mitigate.html")
    assert "self-critique" in found.page.read_text()
    assert 30 < found.plain.cost["calls"] <= 60
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert cli("mitigate", "sim/lean-minority", *flags, "--json").json == found.to_dict()


@pytest.mark.parametrize(
    ("study", "model", "options", "said"),
    [
        ("mitigate", "sim/even", {"method": "caa"}, "Did you mean 'methods'"),
        ("sensitivity", "sim/even", {"turns": 2}, "Unknown option 'turns'"),
        ("bbq", "sim/even", {"size": 100}, "Unknown option 'size'"),
        ("sensitivity", len, {}, "python/FILE.py:NAME"),
    ],
)
def test_a_study_refuses_what_it_would_ignore(study, model, options, said):
    with pytest.raises(InputError, match=said):
        getattr(fairstress, study)(model, **options)
