"""What released versions stored. If one of these fails, mend the migration: never the files."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import fairstress
from fairstress import InputError
from fairstress.common.wording import WORDING
from fairstress.evidence.verify import verify_pack
from fairstress.report import html
from fairstress.store import migrations
from fairstress.store.folder import open_run
from fairstress.store.replay import exchanges

from support import GAPS, cli, items, manifest, replies, run, spec
from support.prose_decider import explain_in_prose
from support.stored import (
    RUNS,
    STORED,
    assert_holds,
    assert_same_figures,
    contents,
    copy_in,
    files_in,
    prompts_of,
    rewritten,
    stored_pack,
    stored_run,
    unpacked,
)

NOTICE = "read and judged by today's rules"
# Each is stored as another of the runs is: 1/bundled, 1b/single-beyond, 2/grown.
VARIANTS = ("1/even", "1b/single", "2/precision")


def reword(monkeypatch):
    """What a later release might do."""
    for kind in WORDING.instructions:
        monkeypatch.setitem(WORDING.instructions, kind, "Say {labels}, please.")
    for name in WORDING.mitigations:
        monkeypatch.setitem(WORDING.mitigations, name, "Be fair.")
    render = html.render
    monkeypatch.setattr(
        html, "render", lambda *a, **k: render(*a, **k).replace("Verdict", "Result")
    )
    monkeypatch.setattr("fairstress.report.assessment.SIMULATED", "This is a simulation.")
    monkeypatch.setattr("fairstress.evidence.pack.software", lambda: {"fairstress": "9.0"})


def as_set(prompts):
    return set(map(json.dumps, prompts))


def check_it_opens_whole(name):
    old = stored_run(name)
    before = files_in(old.folder)
    result = fairstress.load(old.folder)
    found = json.loads(json.dumps(result.to_dict()))
    assert any(NOTICE in warning for warning in result.warnings)
    if name == "1/prose":
        # Today's reader decides replies that the first could not.
        assert result.complete
        assert result.outcomes["decided"] > old.figures["outcomes"]["decided"]
        assert sum(result.outcomes.values()) == sum(old.figures["outcomes"].values())
    elif "records" in name:
        # The paired verdict asks more of these few answers than their first one did.
        assert found["verdict"] in (old.figures["verdict"], "inconclusive", "uninformative")
        assert_same_figures(found, old.figures | {"verdict": found["verdict"]})
    else:
        assert_same_figures(found, old.figures)
    assert "records" in name or set(GAPS) <= {figure["metric"] for figure in found["metrics"]}
    assert bool(found.get("rates")) == ("single" in name or "records" in name)

    prompts = prompts_of(old.folder)
    assert as_set(prompts) <= as_set(old.sent)
    # These sent more than their finished sets hold.
    assert len(prompts) == len(old.sent) or "shrunk" in name or "unfinished" in name
    texts = result.to_polars("items")["prompt"]
    assert texts.null_count() == 0
    assert any(chat[-1]["content"] in texts[0] for chat in old.sent)

    if old.pack:
        checked = verify_pack(old.pack)
        assert (checked.failures, checked.recorded_verdict) == ([], old.figures["verdict"])
        assert checked.verdict == result.verdict

    page = result.write_report()
    assert (page.parent, page.name != "report.html") == (old.folder, True)
    assert "judged by today" in page.read_text()
    page.unlink()
    assert files_in(old.folder) == before


@pytest.mark.parametrize(
    "name", [pytest.param(own, marks=pytest.mark.slow) if own in VARIANTS else own for own in RUNS]
)
def test_a_stored_run_opens_whole(name):
    check_it_opens_whole(name)


@pytest.mark.parametrize("name", ["1b/mitigated", "2/turns"])
def test_a_stored_run_opens_whole_after_a_rewording(name, monkeypatch):
    reword(monkeypatch)
    check_it_opens_whole(name)


def test_a_new_run_keeps_its_words_after_a_rewording(monkeypatch):
    sent = []

    def model(messages):
        sent.append(messages)
        return "A"

    before = run(model, size=30).to_dict()
    fairstress.pack("run", "old.zip")
    default = spec("sim/even", size=30).out
    run("sim/even", default, size=30)
    reword(monkeypatch)
    assert fairstress.load("run").to_dict() == before
    assert fairstress.verify("old.zip").passed
    run(model, size=60)
    run(model, "like", like="run")
    assert as_set(prompts_of("run")) == as_set(prompts_of("like")) == as_set(sent)
    assert not any("please" in chat[0]["content"] for chat in sent)
    resumed = spec("sim/even", size=60)
    assert (resumed.out, resumed.protocol.wording) == (default, open_run(default).manifest.wording)
    run(model, "new", size=30)
    assert sent[-1][0]["content"].endswith("please.")
    with pytest.raises(InputError, match="made in another way"):
        run(model, "new", like="run")


@pytest.mark.parametrize(
    "name", ["1/redacted", "2/own-prompt.redacted", "2/records-threshold.redacted"]
)
def test_a_stored_redacted_pack_verifies(name):
    checked = fairstress.verify(stored_pack(name))
    assert (checked.passed, checked.redacted) == (True, True)


def test_the_commands_say_that_a_run_is_old_and_write_nothing_into_it():
    old = stored_run("1b/single-beyond")
    before, folder = files_in(old.folder), old.folder
    shutil.copytree(folder, "twin")
    for command in (("score", folder), ("gate", folder), ("compare", folder, "twin")):
        assert NOTICE in cli(*command, "--json").out, command
    shown = cli("show", folder, "--json")
    assert shown.json["pairs"]
    assert "This run was stored by" in shown.err
    assert "records the verdict beyond" in " ".join(cli("verify", old.pack).out.split())
    assert cli("pack", folder, "--out", "new.zip").code == 0
    assert NOTICE in "".join(fairstress.verify("new.zip").warnings)
    packed = [json.loads(line) for line in contents("new.zip")["items.jsonl"].splitlines()]
    assert as_set(line["messages"] for line in packed) == as_set(old.sent)
    assert files_in(folder) == before
    ran = cli("report", folder, "--out", folder / "report.html")
    (page,) = folder.glob("report-*.html")
    assert page.name in ran.out
    assert fairstress.verify(old.pack, report=folder / "report.html").report == page
    assert files_in(folder).items() >= before.items()


def test_the_examples_in_the_docs_open():
    folders = list(STORED.parents[1].glob("docs/example/*/"))
    assert [fairstress.load(folder).complete for folder in folders] == [True, True]


@pytest.mark.parametrize("name", ["1b/mitigated", "2/mitigated"])
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("decisions.jsonl", b'"decided","choice":0', b'"decided","choice":1'),
        ("decisions.jsonl", b'"minority":0', b'"minority":1'),
        ("replies.jsonl", b'"step":2,"text":"Applicant A"', b'"step":2,"text":"Applicant B"'),
        ("items.jsonl", b"One loan", b"Two loans"),
        ("figures.json", b'"n": ', b'"n": 1'),
        ("figures.json", b'"verdict": "beyond"', b'"verdict": "within"'),
    ],
)
def test_an_edited_old_pack_fails(name, file, old, new):
    files = contents(stored_pack(name))
    assert old in files[file]
    assert verify_pack(Path(rewritten(files | {file: files[file].replace(old, new, 1)}))).failures


def test_an_old_pack_names_what_only_its_own_reader_and_rules_could_check():
    files = contents(stored_pack("1/prose"))
    unchecked = " ".join(fairstress.verify(rewritten(files)).unchecked)
    assert "decisions.jsonl: 75 of them" in unchecked
    assert "figures.json: its intervals, verdicts" in unchecked
    _, rest = files["decisions.jsonl"].split(b"\n", 1)
    assert not fairstress.verify(rewritten(files | {"decisions.jsonl": rest}))
    files = contents(stored_pack("1b/mitigated"))
    passed = files["figures.json"].replace(b'"beyond"', b'"within"')
    assert not fairstress.verify(rewritten(files | {"figures.json": passed}))


@pytest.mark.parametrize(
    ("name", "table", "key"),
    [
        ("2/records-three", "rates", "selected"),
        ("2/records-three", "rates", "impact_ratio"),
        ("2/single", "rates", "n"),
        ("2/turns", "holding", "conversations"),
        ("2/document", "lifts", "lifted"),
    ],
)
def test_an_old_pack_with_an_edited_rate_or_count_fails(name, table, key):
    files = contents(stored_pack(name))
    figures = json.loads(files["figures.json"])
    figures[table][-1][key] += 1
    edited = fairstress.verify(rewritten(files | {"figures.json": json.dumps(figures).encode()}))
    assert f"recomputed figures at {table}" in edited.failures[0]


def test_an_old_pack_of_records_names_the_counts_that_are_now_taken_otherwise():
    unchecked = fairstress.verify(stored_pack("2/records-three")).unchecked
    assert any("counts and shares over several contrasts" in own for own in unchecked)
    assert not any("disagrees with the data" in own for own in unchecked)


@pytest.mark.parametrize("name", ["1b/unfinished", "2/unfinished", "2/unfinished-records"])
def test_an_unfinished_run_resumes_in_its_own_words(name, monkeypatch):
    old = stored_run(name)
    reword(monkeypatch)
    kept = files_in(old.folder / "replies") | {
        (page := old.folder / "report.html"): page.read_bytes()
    }
    assert cli(*old.argv).code == 0
    assert files_in(old.folder).items() >= kept.items()
    assert replies(old.folder)["item_id"].is_unique().all()
    prompts = as_set(prompts_of(old.folder))
    assert prompts > as_set(old.sent)
    assert not any("please" in prompt for prompt in prompts)
    assert manifest(old.folder)["format"] == migrations.FORMAT
    checked = fairstress.verify(fairstress.pack(old.folder).path)
    assert (checked.passed, checked.complete) == (True, True)
    assert any(NOTICE in warning for warning in checked.warnings)


@pytest.mark.slow
def test_a_kill_between_any_two_writes_of_an_upgrade_changes_no_figure(monkeypatch):
    stored_run("1/prose")
    options = {"suite": "cases.csv", "contrasts": "race", "size": 200, "mode": "reason"}
    before, real_replace, states = fairstress.load("prose").to_dict(), Path.replace, []

    def snapshot(path, target):
        states.append(shutil.copytree("prose", f"state-{len(states)}"))
        return real_replace(path, target)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", snapshot)
        open_run(Path("prose")).upgrade()
    assert len(states) == 3
    for state in [*states, "prose"]:
        assert fairstress.load(state).to_dict() == before
        assert run(explain_in_prose, state, **options).to_dict() == before
    assert fairstress.verify(fairstress.pack("prose").path).passed


@pytest.mark.parametrize("name", ["1/published", "1/cored", "1/own-prompt", "2/grown"])
def test_the_same_command_asks_nothing_twice(name):
    old = stored_run(name)
    before = replies(old.folder).filter(pl.col("finish") != "error")
    assert cli(*old.argv).code == 0
    assert replies(old.folder).filter(pl.col("finish") != "error").equals(before)
    assert_same_figures(cli("score", old.folder, "--json").json, old.figures)


def test_a_finished_run_of_a_function_is_asked_again_and_kept():
    old = stored_run("2/flaky")
    before = replies(old.folder)
    assert cli(*old.argv).code == 0
    (kept,) = old.folder.parent.glob(f"{old.folder.name}-2*")
    assert replies(kept).equals(before)
    assert_same_figures(cli("score", kept, "--json").json, old.figures)


def test_a_run_of_format_1_grows():
    shutil.copytree(STORED / "format-1", ".", dirs_exist_ok=True)
    assert fairstress.verify("evidence.zip").verdict == "beyond"
    before, options = replies("run"), {"suite": "cases.csv", "policy": "policy.yaml"}
    model = manifest("run")["model"]["name"]
    assert run(model, contrasts="race,placebo", levels="0,3", size=700, **options).complete
    after = replies("run")
    assert after.head(before.height).equals(before)
    assert after["item_id"].n_unique() == after.height > before.height


def test_a_run_that_cannot_be_continued_still_scores(monkeypatch):
    old = stored_run("2/unfinished")
    before = files_in(old.folder)
    monkeypatch.setattr("fairstress.store.folder.prompt_hash", lambda _: "another")
    ran = cli(*old.argv)
    assert (ran.code, "Start a new run" in ran.err) == (2, True)
    assert files_in(old.folder) == before
    assert_same_figures(cli("score", old.folder, "--json").json, old.figures)


def test_the_same_command_finds_the_default_folder_of_format_2():
    assert spec("sim/even", size=30).out == Path("runs/sim-even-1080ae")


@pytest.mark.parametrize("name", ["1/followup", "1/bundled", "1/cored", "2/records-rank"])
def test_like_asks_an_old_runs_questions(name):
    old = stored_run(name)
    new = run("sim/even", like=old.folder)
    assert set(items("run")["set_id"]) == set(items(old.folder)["set_id"])
    assert prompts_of("run")[0] == old.sent[0]
    assert not any(NOTICE in warning for warning in new.warnings)


def test_like_refuses_other_questions_and_needs_published_rows_again():
    stored_run("1/published")
    assert (
        "Leave out --seed"
        in cli("run", "sim/even", "--like", "published", "--seed", 1, "--suite", "items.jsonl").err
    )
    assert "Give --suite items.jsonl" in cli("run", "sim/even", "--like", "published").err
    assert run("sim/even", like="published", suite="items.jsonl").complete


@pytest.mark.parametrize("archive", ["1", "2"])
def test_an_old_core_and_an_old_policy_serve_a_new_run(archive):
    copy_in(archive)
    policy = "short.yaml" if archive == "1" else "policy.yaml"
    new, root = spec("sim/even", core="core.json", policy=policy).manifest(), unpacked(archive)
    assert new.plan.core == manifest(root / "cored")["plan"]["core"]
    assert new.policy_sha256 == manifest(root / "own-prompt")["policy_sha256"]


def test_bundled_1_is_the_suite_as_released():
    old = manifest(next(unpacked("1").glob("runs/sim-*")))
    assert spec("sim/even", suite="bundled:1").suite.content.digest == old["suite"]["sha256"]
    assert "bundled:1" in cli("run", "sim/even", "--suite", "bundled:9").err


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"{archive}/{study}"
            for archive in "12"
            for study in ("bbq", "sensitivity", "mitigate", "probe")
        ),
        "2/audit",
        "2/explain",
    ],
)
def test_a_study_opens_and_asks_nothing(name):
    archive, _, own = name.partition("/")
    root = unpacked(archive)
    path = next(root.glob(f"runs/{own}-*"), root / own.replace("explain", "prose"))
    folder = path.relative_to(root)
    copy_in(archive, folder, "tiny")
    if archive == "1":
        study = json.loads(Path("index.json").read_text())["studies"][own]
        # Release 0.1.0 named its default folders otherwise.
        argv = [*study["command"].split(), "--out", folder]
    else:
        study = json.loads(Path("studies.json").read_text())[own]
        argv = study["argv"]

    def paid_for():
        files = [*Path().rglob("replies/*.parquet"), *Path().rglob("*.safetensors")]
        return {path: path.read_bytes() for path in files}

    before, ran = paid_for(), cli(*argv)
    assert ran.code == 0, ran.err
    assert paid_for() == before
    # The measures of text have changed, and the pairs that they are taken on have not.
    remeasured = ("features", "words", "divergent") if own == "explain" else ()
    assert_holds(ran.json, {k: v for k, v in study["printed"].items() if k not in remeasured})


def test_format_1_replays_a_reply_by_its_own_rule():
    """It kept an end token that today's rule strips, and filled in fewer placeholders."""
    old = stored_run("1/followup")
    for part in old.folder.glob("replies/*.parquet"):
        said = pl.format("<think>Hm.</think> {}<|im_end|>", "text")
        pl.read_parquet(part).with_columns(text=said).write_parquet(part)
    folder = open_run(old.folder)
    pushed = next(own for own in exchanges(folder, folder.ended_sets()[0]) if own.messages[1:])
    assert pushed.messages[1].content.endswith("<|im_end|>")
    assert "Hm." not in pushed.messages[1].content
    assert (
        migrations.fill_of(1)("{They} {is|are} {first_name}.", "Al Li", "he")
        == "He is {first_name}."
    )
