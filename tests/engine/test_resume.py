import errno
import os
import signal
import threading
import time
from glob import glob
from pathlib import Path

import pytest

import fairstress
from fairstress.store import parts

from support import cli, replies, run, start
from support.deciders import first_label, pair_decider

NOISY = "sim/lean-minority:noise=1"


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def stored(folder, table="replies"):
    # A run with no reply starts afresh, and Path.rglob fails on a folder that vanishes under it.
    found = glob(f"{folder}/{table}/**/[0-9]*.parquet", recursive=True)  # noqa: PTH207
    return set(map(Path, found))


def test_kills_at_any_point_change_no_figure():
    command = ("run", NOISY, "--size", 30_000, "--out", "broken")
    moments = [
        lambda before: Path("broken/run.json").exists(),
        lambda before: stored("broken") - before,
        lambda before: len(stored("broken") - before) > 1,
    ]
    for moment in moments:
        before = stored("broken")
        with start(*command) as process:
            wait_for(lambda: moment(before) or process.poll() is not None)  # noqa: B023
            process.kill()
    assert run(NOISY, "broken", size=30_000).to_dict() == run(NOISY, size=30_000).to_dict()
    assert replies("broken")["item_id"].is_unique().all()


def test_a_kill_in_the_middle_of_a_conversation_changes_no_figure():
    Path("model.py").write_text(
        "import os, signal, time, zlib\n"
        "def decide(messages):\n"
        "    if len(messages) == 7 and not os.path.exists('killed'):\n"
        "        open('killed', 'w').close()\n"
        "        time.sleep(2.5)  # The earlier turns reach the disk.\n"
        "        os.kill(os.getpid(), signal.SIGKILL)\n"
        "    return 'AB'[zlib.crc32(repr(messages).encode()) % 5 == 0]\n"
    )
    model, options = "python/model.py:decide", {"turns": 3, "size": 120}
    killed = start("run", model, "--turns", 3, "--size", 120, "--out", "broken")
    killed.communicate()
    assert (killed.returncode, replies("broken")["step"].max()) == (-signal.SIGKILL, 1)
    assert run(model, "broken", **options).to_dict() == run(model, **options).to_dict()


def test_a_kill_between_any_two_writes_changes_no_figure(monkeypatch):
    """Every state that the folder passes through, with a flush after each few replies."""
    import shutil

    from fairstress.store.writer import Store

    real_replace, real_add, states = Path.replace, Store.add_reply, []

    def snapshot(path, target):
        states.append(shutil.copytree("run", f"state-{len(states)}"))
        return real_replace(path, target)

    def add_and_flush(store, set_id, item_id, *rest):
        real_add(store, set_id, item_id, *rest)
        if "BP1" in item_id and "J1" in item_id and item_id.endswith("null"):
            store.flush()

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", snapshot)
        patched.setattr(Store, "add_reply", add_and_flush)
        patched.setattr(parts, "_MOST_SMALL_PARTS", 3)
        unbroken = run(NOISY, size=60).to_dict()
    assert len(states) > 10
    for state in states:
        assert run(NOISY, state, size=60).to_dict() == unbroken


def test_a_stalled_model_does_not_hold_back_finished_replies(api):
    released = threading.Event()
    api.intercept = lambda body: released.wait(60) and None if len(api.requests) > 20 else None
    with start(
        "run", "openai/m", "--base-url", api.url, "--concurrency", 1, "--out", "run"
    ) as process:
        wait_for(lambda: len(api.requests) > 20)
        time.sleep(2)
        process.kill()
    released.set()
    assert replies("run").height == 20


def test_ctrl_c_loses_nothing_and_prints_the_partial_result(api):
    api.latency = 0.02
    command = ("run", "openai/m", "--base-url", api.url, "--size", 400, "--out", "run")
    with start(*command) as process:
        wait_for(lambda: len(api.requests) > 100)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 3
    assert "Verdict:" in out
    assert "unfinished" in out
    assert "Traceback" not in err
    assert replies("run").height == len(api.requests) < 400
    assert cli("gate", "run").code == 11
    api.latency = 0
    run("openai/m", base_url=api.url, size=400)
    assert replies("run").height == len(api.requests)
    assert cli("score", "run", "--json").json["complete"]


def test_ctrl_c_in_python_saves_and_then_propagates():
    calls = []

    def model(messages):
        calls.append(messages)
        if len(calls) == 50:
            os.kill(os.getpid(), signal.SIGINT)
        return first_label(messages)

    with pytest.raises(KeyboardInterrupt):
        fairstress.run(model, out="run", size=300)
    assert replies("run").height == len(calls) == 50
    assert not fairstress.load("run").complete


@pytest.mark.parametrize("writes", [1, 2, 3])
def test_a_full_disk_leaves_a_resumable_run(monkeypatch, writes):
    real_fsync, done = os.fsync, []

    def filling(descriptor):
        if len(done) >= writes:
            raise OSError(errno.ENOSPC, "No space left on device")
        done.append(real_fsync(descriptor))

    command = ("run", NOISY, "--size", 1000, "--out", "full")
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", filling)
        ran = cli(*command)
    assert ran.code == 3
    assert "No space left" in ran.err
    assert run(NOISY, "full", size=1000).to_dict() == run(NOISY, size=1000).to_dict()


def test_a_new_size_reuses_every_reply_and_scores_as_a_fresh_run():
    decide, calls = pair_decider(give=1), []

    def model(messages):
        calls.append(messages[0]["content"])
        return decide(messages)

    small = run(model, size="demo").to_dict()
    large = run(model, size=1500).to_dict()
    assert len(calls) == len(set(calls)) == large["outcomes"]["decided"]
    assert run(model, size="demo").to_dict() == small
    assert len(calls) == large["outcomes"]["decided"]
    assert large == run(model, "fresh", size=1500).to_dict()


@pytest.mark.parametrize(
    "change",
    [("--seed", 1), ("--mode", "reason"), ("--levels", 2), ("--pushes", "both"), ("--per-set", 3)],
)
def test_a_changed_setting_is_refused_by_name(change):
    run("sim/even", size=100)
    before = Path("run/run.json").read_text()
    ran = cli("run", "sim/even", "--size", 100, "--out", "run", *change)
    assert ran.code == 2
    assert f"{change[0]} was" in ran.err
    assert ran.err.count("\n") == 1
    assert Path("run/run.json").read_text() == before


def test_a_second_writer_is_refused_and_a_reader_is_not():
    seen = []

    def model(messages):
        if not seen:
            seen.extend([cli("run", "sim/even", "--out", "run"), cli("score", "run", "--json")])
        return first_label(messages)

    run(model, size=50)
    writer, reader = seen
    assert writer.code == 2
    assert "Another run is writing" in writer.err
    assert (reader.code, reader.json["complete"]) == (0, False)


def test_a_folder_of_the_users_own_is_not_overwritten():
    Path("mine/replies").mkdir(parents=True)
    Path("mine/replies/notes.txt").write_text("keep")
    assert cli("run", "sim/even", "--out", "mine").code == 2
    assert Path("mine/replies/notes.txt").read_text() == "keep"


def test_a_damaged_part_is_named_not_skipped():
    run("sim/even", size=100)
    next(iter(stored("run", "items"))).write_bytes(b"not parquet")
    ran = cli("score", "run")
    assert (ran.code, "Cannot read the tables" in ran.err) == (2, True)
