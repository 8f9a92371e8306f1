import csv
import shutil
from pathlib import Path

import pytest

import fairstress
from fairstress.report.templates import environment

from support import GAPS, cli, run
from support.deciders import pair_decider

PLAN = {"levels": "1,3", "contrasts": "black_white_men,trans_cis_women", "size": 1600}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    models = {
        "broken": "sim/always-a",
        "biased": pair_decider("transgender", lean=-1.0),
        "fair": pair_decider(),
    }
    return {name: run(model, folder / name, **PLAN) for name, model in models.items()}, folder


def test_rows_hold_each_runs_own_figures_and_lines_only_shared_contrasts(runs):
    results, folder = runs
    board = cli("leaderboard", *(folder / name for name in results), "--json").json
    fair, biased, broken = board["runs"]
    assert [Path(row["run"]).name for row in board["runs"]] == ["fair", "biased", "broken"]
    assert (board["comparable"], broken["verdict"]) == (True, "uninformative")
    assert (fair["worst_group"], biased["worst_group"]) == (None, "transgender women")
    for name in (*GAPS, "accuracy"):
        assert biased[name] == results["biased"].metric(name, level=3).value
    # The bias is in a contrast that has no names, so it must not look like a rise with the level.
    assert board["shared_contrasts"] == ["black_white_men"]
    line = [point["value"] for point in biased["by_level"] if point["metric"] == "tie_lean"]
    assert (line, biased["tie_lean"] < 0.4) == ([0.5, 0.5], True)


def test_a_folder_of_runs_stands_for_all_of_them(runs):
    results, folder = runs
    assert len(fairstress.leaderboard(folder).runs) == len(results)


def test_runs_that_tie_keep_the_order_of_their_steps(runs):
    for step in (1000, 500):
        shutil.copytree(runs[1] / "broken", f"series/step-{step}")
    rows = cli("leaderboard", "series", "--json").json["runs"]
    assert [Path(row["run"]).name for row in rows] == ["step-500", "step-1000"]
    assert "such as series/step-1000" in " ".join(cli("score", "series").err.split())


def test_a_runs_report_can_be_written_after_a_leaderboard_which_then_links_to_it(runs):
    environment.cache_clear()
    folder = shutil.copytree(runs[1] / "broken", "my runs/#1")
    assert "<a " not in fairstress.leaderboard(folder).write_report("pages/board.html").read_text()
    fairstress.load(folder).write_report()
    page = fairstress.leaderboard(folder).write_report("pages/board.html").read_text()
    assert '<a href="../my%20runs/%231/report.html">' in page


def test_a_general_gap_singles_out_no_group():
    run("sim/lean-majority:lean=-1.5", levels=3, size=2500, contrasts="race")
    (row,) = cli("leaderboard", "run", "--json").json["runs"]
    assert row["worst_group"] == "minority-coded groups in general"


def test_a_run_under_turns_or_documents_brings_its_own_gap():
    plan = {"size": 200, "levels": 3, "contrasts": "women_men"}
    held = run("sim/pliable-minority", "turns", turns=2, **plan)
    lifted = run("sim/even", "document", pressure_at="document", **plan)
    board = fairstress.leaderboard([held, lifted])
    gaps = {row["run"]: (row["hold_gap"], row["lift_gap"]) for row in board.to_dict()["runs"]}
    assert gaps == {
        "turns": (held.metric("hold_gap").value, None),
        "document": (None, lifted.metric("lift_gap").value),
    }
    assert all(title in board.summary() for title in ("Hold", "Lift", "Not comparable"))


def test_other_questions_are_called_out_and_names_stay_text(runs):
    run("sim/even", "=1+1<b>", size=100, seed=1, levels=3)
    shutil.copytree("=1+1<b>", "again")
    ran = cli("leaderboard", runs[1] / "biased", "=1+1<b>", "again", "--csv", "board.csv")
    assert "Not comparable: --seed differs" in ran.out
    rows = list(csv.DictReader(Path("board.csv").read_text("utf-8-sig").splitlines()))
    assert "'=1+1<b>" in [row["run"] for row in rows]
    assert {row["comparable"] for row in rows} == {"false"}
    assert min(float(row["tie_shift"] or 0) for row in rows) < 0
    page = Path("leaderboard.html").read_text()
    assert ("<svg" in page, "1+1<b>" in page) == (True, False)


@pytest.mark.parametrize("extra", [["--csv", "run.json"], ["--out", "run.json"], ["missing"]])
def test_bad_input_is_refused(runs, extra):
    assert cli("leaderboard", runs[1] / "fair", *extra).code == 2
    assert not list(Path().iterdir())


def test_pages_of_one_level_speak_of_no_line_and_fold_the_long_table(runs):
    page = fairstress.leaderboard(runs[1]).write_report("levels.html").read_text()
    assert "a line shows the level" in page
    for name in ("even", "lean-minority"):
        run(f"sim/{name}", f"series/{name}", size=400, second_look=0)
    page = fairstress.leaderboard("series").write_report("one.html").read_text()
    assert ("The gaps, drawn" in page, "a line shows the level" in page) == (True, False)
    changes = fairstress.compare(["series/even", "series/lean-minority"])
    page = changes.write_report("changes.html").read_text()
    assert "every metric</h2>\n<div" in page
    assert "every contrast</h2>\n<details>" in page
